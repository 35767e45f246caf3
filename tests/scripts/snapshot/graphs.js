// Random graphs, with cycles, read the same after a restore, and change as newly built ones do.

function randomGraph(random) {
  const nodes = [];
  const name = () => random.pick(['a', 'b', 'length2', 'ā', `k${random(40)}`, random(20), Symbol.for(`s${random(3)}`)]);
  const text = () => random.pick(['x', 'é', 'Ā', '\ud800']).repeat(random(40)) + random(100);
  const primitives = [() => random(1000), () => random() - 0.5, text, () => text() + text(), () => 7n ** BigInt(random(40)), () => Symbol(text()), () => null, () => undefined];
  const value = () => (nodes.length && random(3) ? random.pick(nodes) : random.pick(primitives)());
  const some = make => Array.from({ length: random(12) }, make);
  const makers = [
    () => Object.fromEntries(some(() => [name(), value()])),
    () => Object.create(nodes.findLast(node => !(node instanceof Object.getPrototypeOf(Int8Array))) ?? null),
    () => some(value),
    () => new Map(some(() => [value(), value()])),
    () => new Set(some(value)),
    () => Int32Array.from({ length: random.pick([3, 2500]) }, (_, i) => i ^ nodes.length),
    () => (captured => () => captured)(value()),
    () => new Date(random(1e9)),
    () => new RegExp(`a{${random(9)}}`, random.pick(['', 'g', 'iu'])),
  ];
  const changes = [
    node => Reflect.defineProperty(node, name(), { value: value(), writable: !random(2), enumerable: !!random(4), configurable: true }),
    node => Reflect.defineProperty(node, name(), { get: random.pick(nodes.filter(each => typeof each === 'function')), configurable: true }),
    node => Reflect.deleteProperty(node, name()),
    node => Array.isArray(node) && Reflect.set(node, random(30), value()),
    node => kindOf(node) === 'Map' && Map.prototype.set.call(node, value(), value()),
    node => kindOf(node) === 'Set' && Set.prototype.delete.call(node, value()),
    node => random(8) || Reflect.preventExtensions(node),
  ];
  const typed = changes.slice(2);
  function change(count) {
    for (let i = 0; i < count; i++) {
      const node = random.pick(nodes);
      random.pick(ArrayBuffer.isView(node) ? typed : changes)(node);
    }
  }
  for (let i = 5 + random(40); i > 0; i--) nodes.push(random.pick(makers)());
  change(150);
  return { nodes, change };
}

function kindOf(node) {
  const is = method => { try { method.call(node); return true; } catch { return false; } };
  return is(Map.prototype.has) ? 'Map' : is(Set.prototype.has) ? 'Set' : is(Date.prototype.getTime) ? 'Date' : typeof node;
}

function dump({ nodes }) {
  const show = value => (Object(value) === value ? `#${nodes.indexOf(value)}` : `${typeof value} ${String(value)}`);
  return nodes.map(node => {
    const parts = [kindOf(node), show(Object.getPrototypeOf(node)), Object.isExtensible(node)];
    if (ArrayBuffer.isView(node)) return [...parts, node.length, node.at(-1)].join();
    for (const key of Reflect.ownKeys(node)) {
      parts.push(show(key), ...Object.values(Object.getOwnPropertyDescriptor(node, key)).map(show));
    }
    if (parts[0] === 'Map') Map.prototype.forEach.call(node, (_, key) => parts.push(show(key), show(Map.prototype.get.call(node, key))));
    if (parts[0] === 'Set') Set.prototype.forEach.call(node, key => parts.push(show(key), Set.prototype.has.call(node, key)));
    if (parts[0] === 'Date') parts.push(Date.prototype.getTime.call(node));
    if (parts[0] === 'function') parts.push(show(node()));
    return parts.join();
  }).join('\n');
}

function randomGraphs() {
  const graphs = [];
  forAll(12, random => graphs.push(randomGraph(random)));
  return graphs;
}
const saved = randomGraphs();

// Snapshot: the rest runs after a restore.

const fresh = randomGraphs();
for (const count of [0, 100]) {
  saved.forEach((graph, i) => {
    graph.change(count);
    fresh[i].change(count);
    assertEqual(dump(graph), dump(fresh[i]), `graph ${i} after ${count} changes`);
  });
}
