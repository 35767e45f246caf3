// Random nests of loops, labels and cleanups, against a model that walks the same tree.

function generate(random, depth, labels, loops) {
  const kind = depth === 0 ? random(3) : random.int(1, 9);
  const child = (more = labels, moreLoops = loops) => generate(random, depth - 1, more, moreLoops);
  const name = `l${depth}`;
  if (kind === 0) return { type: 'log', id: random(100) };
  if (kind <= 2) {
    const jumps = [['return'], ['throw'], ...labels.map(l => ['break', l]), ...loops.map(l => ['continue', l])];
    const [type, label] = random.pick(jumps);
    return { type, label, every: random.int(1, 3) };
  }
  if (kind === 3) return { type: 'label', name, body: child([...labels, name]) };
  if (kind <= 5) return { type: kind === 4 ? 'for' : 'of', name, body: child([...labels, name], [...loops, name]) };
  if (kind === 6) return { type: 'using', body: child() };
  return { type: ['sequence', 'catch', 'finally'][kind - 7], first: child(), second: child() };
}

function sourceOf(node) {
  const { type, name, body, first, second } = node;
  switch (type) {
    case 'log': return `log.push(${node.id});`;
    case 'label': return `${name}: { ${sourceOf(body)} log.push('end'); }`;
    case 'for': return `${name}: for (let i = 0; i < 2; i++) { log.push(i); ${sourceOf(body)} }`;
    case 'of': return `${name}: for (const i of count()) { log.push(i); ${sourceOf(body)} }`;
    case 'using': return `{ using r = resource; ${sourceOf(body)} }`;
    case 'sequence': return sourceOf(first) + sourceOf(second);
    case 'catch': return `try { ${sourceOf(first)} } catch (e) { log.push(e); ${sourceOf(second)} }`;
    case 'finally': return `try { ${sourceOf(first)} } finally { log.push('finally'); ${sourceOf(second)} }`;
    default: return `if (log.length % ${node.every} === 0) ${type} ${node.label ?? 'log.length'};`;
  }
}

// Gives the abrupt completion, if any.
function model(node, log) {
  const { type, name, body, first, second } = node;
  const unless = (completion, ending) => (completion?.type === ending && completion.label === name ? undefined : completion);
  switch (type) {
    case 'log': return void log.push(node.id);
    case 'label': return unless(model(body, log) ?? void log.push('end'), 'break');
    case 'for':
    case 'of':
      for (let i = 0; i < 2; i++) {
        log.push(i);
        const completion = unless(model(body, log), 'continue');
        if (completion && type === 'of') log.push('close');
        if (completion) return unless(completion, 'break');
      }
      return undefined;
    case 'using': return [model(body, log), log.push('dispose')][0];
    case 'sequence': return model(first, log) ?? model(second, log);
    case 'catch': {
      const completion = model(first, log);
      return completion?.type === 'throw' ? (log.push(completion.value), model(second, log)) : completion;
    }
    case 'finally': {
      const completion = model(first, log);
      log.push('finally');
      return model(second, log) ?? completion;
    }
    default: return log.length % node.every === 0 ? { type, label: node.label, value: log.length } : undefined;
  }
}

forAll(300, random => {
  const tree = generate(random, 5, [], []);
  const expectedLog = [], log = [];
  const expected = model(tree, expectedLog);
  const count = () => ({
    index: 0,
    [Symbol.iterator]() { return this; },
    next() { return { done: this.index === 2, value: this.index++ }; },
    return: () => (log.push('close'), {}),
  });
  const resource = { [Symbol.dispose]: () => log.push('dispose') };
  let outcome;
  try {
    outcome = ['return', new Function('log', 'count', 'resource', sourceOf(tree))(log, count, resource)];
  } catch (thrown) {
    outcome = ['throw', thrown];
  }
  assertEqual([outcome, log], [[expected?.type ?? 'return', expected?.value], expectedLog], sourceOf(tree));
});

// A jump table must treat every value as strict equality does.
function classify(value) {
  switch (value) {
    case -1: return 'a';
    case 0: return 'b';
    default: return 'default';
    case 2:
    case 3: return 'c';
    case 0: return 'never';
  }
}
assertEqual([-1, -0, 1, 2.5, 1.5 * 2, '2', null, NaN, 2 ** 32].map(classify),
            ['a', 'b', 'default', 'default', 'c', 'default', 'default', 'default', 'default']);
