// acorn parses three libraries, and the kinds of node in each tree are counted.

(() => {
  function countNodes(node, counts) {
    if (typeof node.type === 'string') counts[node.type] = (counts[node.type] ?? 0) + node.end - node.start;
    for (const key in node) {
      if (key !== 'loc' && typeof node[key] === 'object' && node[key] !== null) countNodes(node[key], counts);
    }
    return counts;
  }

  for (const [name, text] of Object.entries(TEXTS)) {
    let tree;
    for (let round = 0; round < 4; round++) tree = acorn.parse(text, { ecmaVersion: 2022, locations: round % 2 === 1 });
    workload.report(name, JSON.stringify(countNodes(tree, {})));
  }
})();
