// Arrays move between dense and sparse storage; a Map says what they should hold.
forAll(20, random => {
  const array = [], model = new Map();
  let length = 0;
  const reach = random.pick([8, 3000, 200000]);
  for (let step = 0; step < 150; step++) {
    const index = random(reach), action = random(20);
    if (action < 15) {
      const value = random.pick([step, step + 0.5, 'text' + step, { step }]);
      array[index] = value;
      model.set(index, value);
      length = Math.max(length, index + 1);
    } else if (action < 19) {
      delete array[index];
      model.delete(index);
    } else {
      array.length = length = index;
      for (const key of [...model.keys()]) if (key >= length) model.delete(key);
    }
    assertEqual(array.length, length);
    assert(array[index] === model.get(index));
  }
  assertEqual(Object.keys(array).map(Number), [...model.keys()].sort((a, b) => a - b));
  for (const [index, value] of model) assert(array[index] === value);
});

const backwards = [];
for (let i = 4999; i >= 0; i--) backwards[i] = i;
assert(backwards.every((value, i) => value === i) && backwards.length === 5000);

const pinned = [1, 2, 3, 4];
Object.defineProperty(pinned, 1, { configurable: false });
assertThrows(TypeError, () => { 'use strict'; pinned.length = 0; }, "Cannot delete property '1'");
assertEqual(pinned, [1, 2]);
