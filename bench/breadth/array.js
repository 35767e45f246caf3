// Array and its methods.

row('push', n => {
  const list = [];
  for (let i = 0; i < n; i++) list.push(i);
  return list.length;
});

row('pop', list => {
  const stack = list.slice();
  let sum = 0;
  while (stack.length) sum += stack.pop();
  return sum;
}, range);

row('shift', (list, n) => {
  const queue = list.slice();
  let sum = 0;
  for (let i = 0; i < n; i++) {
    queue.push(i);
    sum += queue.shift();
  }
  return sum;
}, range);

row('unshift', n => {
  const list = [];
  for (let i = 0; i < n; i++) {
    list.unshift(i);
    if (list.length > 20) list.length = 0;
  }
  return list.length;
});

row('splice', n => {
  const list = range(8);
  let sum = 0;
  for (let i = 0; i < n; i++) sum += list.splice(3, 1, i)[0];
  return sum;
});

row('fill-by-index', n => {
  const list = new Array(n);
  for (let i = 0; i < n; i++) list[i] = i / 2;
  return list.length;
});

row('fill-backwards', n => {
  const list = [];
  for (let i = 0; i < n; i++) list[n - 1 - i] = i;
  return list.length;
});

row('sparse', n => {
  const list = [];
  for (let i = 0; i < n; i++) list[i * 1000] = i;
  return Object.keys(list).length;
});

row('literal', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += [i, 1, 2].length;
  return sum;
});

row('map', list => list.map(x => x + 1).length, range);
row('filter', list => list.filter(x => x & 1).length, range);
row('reduce', list => list.reduce((sum, x) => sum + (x & 7), 0), range);
row('find', list => list.find(x => x < 0), range);
row('every', list => list.every(x => x >= 0), range);
row('indexOf', list => list.indexOf(-1), range);
row('includes', list => list.includes(-1), range);
row('slice', list => list.slice(1).length, range);
row('concat', list => list.concat(list, 1).length, range);
row('join', list => list.join(',').length, range);
row('reverse', list => list.reverse().length, range);
row('fill', list => list.fill(1).length, range);
row('copyWithin', list => list.copyWithin(0, 1).length, range);
row('flatMap', list => list.flatMap(x => [x, x]).length, range);
row('from', list => Array.from(list, x => x * 2).length, range);
row('spread', list => [0, ...list].length, range);
row('with', list => list.with(1, 0).toReversed().length, range);
row('flat', list => list.flat(2).length, n => range(n).map(i => [i, [i]]));
row('indexOf-strings', list => list.indexOf('absent'), words);
row('join-strings', list => list.join(' ').length, words);
row('sort-numbers', list => list.toSorted((a, b) => a - b)[3], shuffled);
row('sort-strings', list => list.toSorted()[3], words);
row('sort-sorted', list => list.toSorted((a, b) => a - b)[3], range);

row('forEach', list => {
  let sum = 0;
  list.forEach(x => (sum += x & 7));
  return sum;
}, range);

row('entries', list => {
  let sum = 0;
  for (const [i, x] of list.entries()) sum += i + x;
  return sum;
}, range);
