// Map, Set and their weak forms.

const objects = n => range(n).map(id => ({ id }));

row('map-integers', n => {
  const map = new Map();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    map.set(i, i);
    sum += map.get(i >> 1);
  }
  return sum;
});

row('map-strings', (list, n) => {
  const map = new Map();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    map.set(list[i], i);
    sum += map.get(list[i >> 1]);
  }
  return sum;
}, words);

row('map-objects', (list, n) => {
  const map = new Map();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    map.set(list[i], i);
    sum += map.get(list[i >> 1]);
  }
  return sum;
}, objects);

row('map-churn', n => {
  const map = new Map();
  for (let i = 0; i < n; i++) {
    map.set(i, i);
    if (map.size > 8) map.delete(map.keys().next().value);
  }
  return map.size;
});

row('map-iterate', map => {
  let sum = 0;
  for (const [key, value] of map) sum += key + value;
  return sum;
}, n => new Map(range(n).entries()));

row('small-maps', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Map([[1, i], [2, i]]).size;
  return sum;
});

row('set-from-array', list => [...new Set(list)].length, words);
row('set-methods', set => set.union(set).intersection(set).size, n => new Set(range(n)));

row('weak-map', (list, n) => {
  const map = new WeakMap();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    map.set(list[i], i);
    sum += map.get(list[i >> 1]);
  }
  return sum;
}, objects);

row('weak-ref', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new WeakRef(list[i]).deref().id;
  return sum;
}, objects);
