// Skip: stress (it is about the time that large tables take)
// Each of these loops is quadratic in a table that handles deleted entries carelessly.
const size = 100000, map = new Map();
for (let i = 0; i < size; i++) map.set(i, i);
for (let i = 0; i < size; i++) {
  map.set('same', i);
  map.delete('same');
}
for (let i = 0; i < size; i++) {
  map.delete(map.keys().next().value);
  map.set(size + i, {i});
}
assertEqual([map.size, map.keys().next().value, map.get(2 * size - 1)], [size, size, {i: size - 1}]);
for (let i = 1; i < size - 1; i++) map.delete(size + i);
for (let i = 0; i < size; i++) for (const key of map.keys()) assert(key >= size);
