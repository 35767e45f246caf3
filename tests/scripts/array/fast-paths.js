// Each method must do to an array what it does through a proxy, which takes the general path.
const marker = {};
const values = [0, -0, 1, 2, 1.5, 0.5 + 0.5, NaN, 'a', 'ab', ['a', 'b'].join(''), 3n, null, undefined, marker, [1, , 2]];

function sample(random) {
  const array = [], palette = values.slice(0, random.pick([3, 7, values.length])), holes = random.pick([0, 0, 0.3]);
  for (let i = 0, length = random.pick([0, 1, 2, 5, 9, 40]); i < length; i++) {
    if (random() < holes) array.length++;
    else array.push(random.pick(palette));
  }
  return array;
}

const index = random => random.pick([undefined, 0, 1, 2, 3, -1, -3, 8, 100, 1.7]);
const value = random => random.pick(values);
const some = random => Array.from({ length: random(4) }, () => value(random));
const callback = random => random.pick([x => x, (x, i) => i % 3, x => typeof x === 'number']);
const methods = {
  at: r => [index(r)], push: some, unshift: some, pop: () => [], shift: () => [], reverse: () => [], toReversed: () => [],
  slice: r => [index(r), index(r)], splice: r => [index(r), index(r), ...some(r)], toSpliced: r => [index(r), index(r), ...some(r)],
  fill: r => [value(r), index(r), index(r)], copyWithin: r => [index(r), index(r), index(r)], concat: r => [sample(r), value(r)],
  indexOf: r => [value(r), index(r)], lastIndexOf: r => [value(r)], includes: r => [value(r), index(r)],
  join: r => [r.pick([undefined, '', '\u20ac-'])], sort: () => [], toSorted: () => [], flat: () => [],
  map: r => [callback(r)], filter: r => [callback(r)], findLast: r => [callback(r)], some: r => [callback(r)],
};

forAll(60, random => {
  const array = sample(random), twin = array.slice(), proxy = new Proxy(twin, {});
  for (let step = 0; step < 8; step++) {
    const name = random.pick(Object.keys(methods)), args = methods[name](random);
    assertEqual(array[name](...args), proxy[name](...args), name);
    assertEqual(array, twin, name);
  }
});

// Both ends move in constant time, and keep young objects alive.
const deque = [], model = new Map();
let low = 0, high = 0;
forAll(1500, (random, round) => {
  const choice = random(round < 1000 ? 5 : 9);
  if (choice < 3) deque.unshift(model.set(--low, { round }).get(low));
  else if (choice < 4) deque.push(model.set(high, { round }).get(high++));
  else if (low < high) assertEqual(choice % 2 ? deque.pop() : deque.shift(), model.get(choice % 2 ? --high : low++));
  assertEqual(deque.length, high - low);
});

// Converting an argument may shrink the array.
const shrinking = array => ({ valueOf: () => ((array.length = 1), 0) });
let a = [1, 2, 3];
assertEqual(a.slice(shrinking(a)), [1, , ,]);
a = [1, 2, 3];
assertEqual(a.fill(7, shrinking(a)), [7, 7, 7]);
a = [1, 2, 3];
assertEqual(a.includes(undefined, shrinking(a)), true);
a = [1, 2, 3];
assertEqual([a.splice(shrinking(a), 1), a], [[1], [, ,]]);

assert([Infinity - Infinity, 1].includes(NaN) && [-(Infinity - Infinity)].includes(NaN));
assertThrows(TypeError, () => Object.freeze([1]).push(2));
assertThrows(TypeError, () => Object.seal([1, 2]).shift());

// Holes show what the prototype has.
Array.prototype[1] = 'inherited';
assertEqual([[0, , 2].indexOf('inherited'), [0, , 2].join(), Object.keys([0, , 2].slice())], [1, '0,inherited,2', ['0', '1', '2']]);
delete Array.prototype[1];
