// Flags: --test262
const map = new WeakMap(), set = new WeakSet(), kept = [];
for (let i = 0; i < 600; i++) {
  const key = i % 3 ? {} : Symbol();
  map.set(key, {key, i});
  set.add(key);
  if (i % 5 === 0) kept.push(key);
  if (i % 10 === 0) assert(map.delete(key));
  if (i % 200 === 0) $262.gc();
}
// A value keeps the next key alive.
let tail = kept;
for (let i = 0; i < 100; i++) map.set(tail, (tail = {}));
tail = null;
$262.gc();
kept.forEach((key, n) => assertEqual([map.get(key)?.i, set.has(key)], [n % 2 ? n * 5 : undefined, true]));
let links = 0;
for (let key = kept; map.has(key); key = map.get(key)) links++;
assertEqual(links, 100);
assertEqual([map.has(1), map.get({}), set.delete('x')], [false, undefined, false]);
assertThrows(TypeError, () => map.set(Symbol.for('registered'), 1), 'Invalid value used as weak map key');
