function visit(o, action = () => {}) {
  const keys = [];
  for (const key in o) {
    keys.push(key);
    action(o);
  }
  return keys;
}
assertEqual(visit({a: 1, b: 2, c: 3}, o => { delete o.b; o.d = 4; }), ['a', 'c']);
assertEqual(visit([1, 2, 3], array => array.pop()), ['0', '1']);
assertEqual([visit(null), visit(5), visit('ab'), visit(new Uint8Array(1))], [[], [], ['0', '1'], ['0']]);
assertEqual(visit(Object.create({hidden: 1, shown: 2}, {hidden: {value: 3}, own: {enumerable: true}})), ['own', 'shown']);
Object.prototype.late = 1;
const keys = visit({a: 1});
delete Object.prototype.late;
assertEqual(keys, ['a', 'late']);

const endless = new Proxy({}, {getPrototypeOf: () => endless});
assertThrows(RangeError, () => endless instanceof Object);
