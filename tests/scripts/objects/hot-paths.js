// What compiled code does in line, on inputs that change once it is hot.
function sumOwn(from, to, action) {
  let sum = 0;
  for (const key in from) {
    action(from);
    sum += Object.prototype.hasOwnProperty.call(to, key) ? to[key] : 1000;
    sum += to[key] === undefined ? 0.5 : 0;
  }
  return sum;
}
function listEntries(iterator, action) {
  const items = [];
  for (const item of iterator) items.push(item, action());
  return items.join(' ');
}
const wide = () => Object.assign({}, {a: 1, b: 2, c: 3, d: 4, e: 5, f: 6}), idle = () => '';
const bound = function (a, b) { return this.base + a + b; }.bind({base: 1}, 10);
const weak = new WeakMap([[idle, 1]]);

for (let round = 0; round < 150; round++) {
  const o = wide(), map = new Map([[1, 'a'], [2, 'b'], [3, 'c']]);
  assertEqual([sumOwn(o, o, idle), sumOwn(o, wide(), idle), bound(round)], [21, 21, 11 + round]);
  assertEqual([listEntries(map, idle), listEntries(map.keys(), idle)], ['1,a  2,b  3,c ', '1  2  3 ']);
  assertEqual([weak.get(idle), weak.has(o), Object(o) === o, Object.hasOwn([0], round % 2)], [1, false, true, round % 2 === 0]);
  if (round < 140) continue;
  assertEqual(sumOwn(o, {f: 1, a: 2}, idle), 4005);
  assertEqual(sumOwn(o, 'text', idle), 6003);
  assertEqual(sumOwn(o, o, from => delete from.b), 19);
  assertEqual(sumOwn([5], {0: 7}, idle), 7);
  assertEqual(listEntries(map.values(), () => map.delete(2)), 'a true c false');
  assertEqual(listEntries(map.keys(), () => (map.size < 6 ? map.set(map.size * 10, 0).size : 0)), '1 3 3 4 20 5 30 6 40 0 50 0');
  assertEqual(listEntries(new Set('ab').entries(), idle), 'a,a  b,b ');
}

// Loops as transpilers write them, and `instanceof` with a constructor that varies.
function drain(iterable) {
  const iterator = iterable[Symbol.iterator](), items = [];
  for (let step = iterator.next(); !step.done; step = iterator.next()) items.push(step.value);
  return [items, iterator.next()];
}
const drainArray = new Function(`return ${drain}`)(), isInstance = (value, Class) => value instanceof Class;
function Base() {}
function Other() {}
const instance = Object.create(Base.prototype), end = {value: undefined, done: true};
for (let round = 0; round < 150; round++) {
  assertEqual([drainArray([round, 'a']), drain(new Set([round]))], [[[round, 'a'], end], [[round], end]]);
  if (round === 140) [Base.prototype, Other.prototype] = [Other.prototype, Base.prototype];
  assertEqual([isInstance(instance, Base), isInstance(instance, Other), Boolean(round)], [round < 140, round >= 140, round > 0]);
}
assertEqual(drainArray([1, , 3])[0], [1, undefined, 3]);
Base.prototype = 1;
assertThrows(TypeError, () => isInstance(instance, Base), 'non-object prototype');

// A rest element is filled by a loop.
const rotate = ([head, ...tail]) => [...tail, head];
for (let round = 0; round < 150; round++) assertEqual(rotate([round, 1, 2]), [1, 2, round]);
