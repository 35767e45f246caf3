// Generators walk a tree, split a text into tokens, and list permutations.

function insert(node, key) {
  if (!node) return { key, left: null, right: null };
  if (key < node.key) node.left = insert(node.left, key);
  else node.right = insert(node.right, key);
  return node;
}

function* inOrder(node) {
  if (node.left) yield* inOrder(node.left);
  yield node.key;
  if (node.right) yield* inOrder(node.right);
}

function* tokens(text) {
  for (let start = 0, end; start < text.length; start = end + 1) {
    for (end = start; end < text.length && text[end] !== ' '; ) end++;
    yield text.slice(start, end);
  }
}

function* batches(items, size) {
  let batch = [];
  for (const item of items) {
    if (batch.push(item) < size) continue;
    yield batch;
    batch = [];
  }
}

function* permutations(items) {
  if (items.length < 2) yield items;
  else for (const item of items) for (const rest of permutations(items.filter(other => other !== item))) yield [item, ...rest];
}

const random = workload.randomSource();
let root = null;
for (let i = 0; i < 10000; i++) root = insert(root, random(1000000));
for (let round = 0; round < 8; round++) {
  const text = [...inOrder(root)].join(' ');
  let total = 0;
  for (let size = 2; size < 40; size++) for (const batch of batches(tokens(text), size)) total += batch[1].length;
  for (const order of permutations([1, 2, 3, 4, 5, 6, 7, round + 8])) total += order[3];
  workload.report(`round ${round}: ${total}`, text);
}
