// Flags: --jit-threshold=100
// An empty array gets its first storage in line, whatever the value and however old the array.

function pushed(array, value) {
  array.push(value);
  return array;
}
function stored(array, index, value) {
  array[index] = value;
  return array;
}
const values = [1, 0.5, -0, 'text', undefined, true];
const old = Array.from({ length: 120 }, () => []);
old.forEach((array, i) => {
  const value = values[i % values.length];
  pushed(array, { i });
  assertEqual(pushed(pushed([], value), i), [value, i]);
  assert(stored([], 0, value).includes(value));
  assertEqual(Object.keys(stored([], i % 3, value)), [`${i % 3}`]);
});
old.forEach((array, i) => assertEqual(array, [{ i }]));
assertThrows(TypeError, () => pushed(Object.freeze([]), 1));
assertEqual([].length, 0);
