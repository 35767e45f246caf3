// Random changes to a chain of objects, read through sites whose caches stay warm, against a model of Maps.
const NAMES = ['a', 'b', 'c', 'd', '0', '1', '5000'];
const readers = NAMES.map(name => new Function('o', /\d/.test(name) ? `return o[${name}]` : `return o.${name}`));
const writers = NAMES.map(name => new Function('o', 'v', /\d/.test(name) ? `o[${name}] = v` : `o.${name} = v`));
const testers = NAMES.map(name => new Function('o', `return '${name}' in o`));

function makeNode(parent) {
  return { object: Object.create(parent && parent.object), own: new Map(), parent, extensible: true };
}

function find(node, name) {
  for (; node; node = node.parent) if (node.own.has(name)) return node.own.get(name);
  return undefined;
}

function assign(node, name, value) {
  const found = find(node, name);
  if (found && (found.isAccessor || !found.writable)) return;
  if (node.own.has(name)) found.value = value;
  else if (node.extensible) node.own.set(name, { value, writable: true, configurable: true });
}

function define(node, name, value, isAccessor, writable) {
  const current = node.own.get(name);
  if (current ? !current.configurable : !node.extensible) return;
  const shared = { configurable: true, enumerable: true };
  Object.defineProperty(node.object, name, isAccessor ? { get: () => value, ...shared } : { value, writable, ...shared });
  node.own.set(name, { value, isAccessor, writable, configurable: true });
}

function freeze(node) {
  Object.freeze(node.object);
  node.extensible = false;
  for (const property of node.own.values()) property.writable = property.configurable = false;
}

function expectedKeys(node) {
  const keys = [...node.own.keys()];
  return keys.filter(key => /\d/.test(key)).sort((x, y) => x - y).concat(keys.filter(key => !/\d/.test(key)));
}

forAll(30, random => {
  const nodes = [makeNode(null)];
  while (nodes.length < 5) nodes.push(makeNode(random.pick(nodes)));
  for (let step = 0; step < 60; step++) {
    const position = random(nodes.length), node = nodes[position];
    const which = random(NAMES.length), name = NAMES[which], action = random(40);
    if (action < 22) {
      writers[which](node.object, step);
      assign(node, name, step);
    } else if (action < 29) {
      if (delete node.object[name]) node.own.delete(name);
    } else if (action < 36) {
      define(node, name, step, random(2) === 0, random(2) === 0);
    } else if (action < 39 && node.extensible) {
      node.parent = position ? nodes[random(position)] : null;
      Object.setPrototypeOf(node.object, node.parent && node.parent.object);
    } else {
      freeze(node);
    }
    for (const each of nodes) {
      assertEqual(readers[which](each.object), find(each, name)?.value);
      assertEqual(testers[which](each.object), find(each, name) !== undefined);
    }
    assertEqual(Object.keys(node.object), expectedKeys(node));
  }
});
