// Flags: --jit-threshold=100
// Checks that ranges remove are needless, and those at the edges of the ranges stay.

const MAX = 2 ** 31 - 1;
const loops = [
  'for (let i = from; i < to; i++)', 'for (let i = from; i <= to; i++)', 'for (let i = from; i < to; i += 2)',
  'for (let i = to; i > from; i--)', 'for (let i = to; i >= from; i--)', 'for (let i = 0; i < a.length; i++)',
  'for (let i = 0; i <= a.length; i++)', 'for (let i = a.length - 1; i >= 0; i--)', 'for (let i = 0; i < 8; i++)',
];
const uses = ['a[i]', 'a[i - 1]', 'a[i + 1]', 'a[i & 7]', 'a[i >> 1]', 'i + 1', 'i - 1', 'i * 2'];
const cases = [[8, 1, 6], [8, -2, 10], [3, 0, 4], [0, 0, 1], [8, MAX - 3, MAX], [8, -MAX - 1, -MAX + 2]];

let turn = 0;
for (const loop of loops) {
  for (const use of uses) {
    const source = `const seen = []; ${loop} seen.push(${use}); return seen;`;
    const [length, from, to] = cases[turn++ % 7 % cases.length];
    const items = Int32Array.from({ length }, (_, i) => i + 1);
    // Within `with`, the counter is a property, which has no range.
    const expected = Function('a', 'from', 'to', `with ({ i: 0 }) { ${source.replace('let i', 'i')} }`);
    const hot = Function('a', 'from', 'to', source);
    for (let i = 0; i < 12; i++) hot(new Int32Array(16), 1, 6);
    assertEqual(hot(items, from, to), expected([...items], from, to));
  }
}
