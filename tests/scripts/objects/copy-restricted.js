// A copy of a frozen or sealed object is an ordinary one.

const symbol = Symbol();
const freely = { writable: true, enumerable: true, configurable: true };
for (const restrict of [Object.freeze, Object.seal, Object.preventExtensions, (o) => Object.freeze(Object.seal(o))]) {
  const source = restrict({ a: 1, [symbol]: 2, b: 3 });
  const { a, ...rest } = source;
  assertEqual([a, Reflect.ownKeys(rest)], [1, ['b', symbol]]);
  for (const copy of [{ ...source }, { b: 0, ...source }, Object.assign({}, source), rest]) {
    assertEqual(Object.isExtensible(copy), true);
    assertEqual(Object.getOwnPropertyDescriptor(copy, 'b'), { value: 3, ...freely });
    assertEqual(copy[symbol], 2);
  }
  const hidden = restrict(Object.defineProperty({ a: 1 }, 'b', { value: 2 }));
  assertEqual(Reflect.ownKeys({ ...hidden }), ['a']);
}
const changedLater = Object.defineProperty(Object.preventExtensions({ a: 1, b: 2 }), 'a', { enumerable: false });
assertEqual({ ...changedLater }, { b: 2 });

for (const source of [{ 1: 'a', 3: {}, x: 1 }, Object.freeze({ 1: 'a', 3: {}, x: 1 })]) {
  const { 1: first, ...rest } = source;
  assertEqual([first, Object.keys(rest)], ['a', ['3', 'x']]);
  for (const copy of [{ ...source }, Object.assign({}, source), { 3: 0, ...source }]) {
    assertEqual(Object.entries(copy), Object.entries(source));
    assertEqual(Object.getOwnPropertyDescriptor(copy, 1), { value: 'a', ...freely });
    copy[2] = copy[3] = 0;
    assertEqual([2 in source, source[3]], [false, {}]);
  }
}
let assigned;
Object.assign(Object.create({ set 1(value) { assigned = value; } }), { 1: 'a' });
assertEqual(assigned, 'a');
