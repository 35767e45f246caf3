// Properties, Object, Reflect, Proxy and Symbol.

const point = { x: 1, y: 2, z: 3, name: 'point' };
const dictionary = n => Object.fromEntries(words(n).map((word, i) => [word, i]));

row('literal', n => {
  const list = [];
  for (let i = 0; i < n; i++) list[i & 7] = { x: i, y: i };
  return list.length;
});

row('add-properties', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const made = {};
    made.a = made.b = made.c = i;
    sum += made.c;
  }
  return sum;
});

row('polymorphic', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += list[i].x;
  return sum;
}, n => range(n).map(i => ({ ['k' + (i % 3)]: 0, x: 1 })));

row('megamorphic', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += list[i].x;
  return sum;
}, n => range(n).map(i => ({ ['k' + (i % 40)]: 0, x: 1 })));

row('accessors', n => {
  const box = { held: 0, get value() { return this.held; }, set value(x) { this.held = x; } };
  let sum = 0;
  for (let i = 0; i < n; i++) {
    box.value = i;
    sum += box.value;
  }
  return sum;
});

row('dictionary-insert', (list, n) => {
  const table = {};
  for (let i = 0; i < n; i++) table[list[i]] = i;
  return table[list[3]];
}, words);

row('dictionary-look-up', ([table, list], n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += table[list[i]];
  return sum;
}, n => [dictionary(n), words(n)]);

row('dictionary-delete', (list, n) => {
  const table = {};
  for (let i = 0; i < n; i++) {
    table[list[i]] = i;
    if (i >= 5) delete table[list[i - 5]];
  }
  return Object.keys(table).length;
}, words);

row('computed-keys', n => {
  const table = {};
  for (let i = 0; i < n; i++) table['key' + (i & 63)] = i;
  return table.key3;
});

row('integer-keys', (list, n) => {
  const table = {};
  for (let i = 0; i < n; i++) table[list[i]] = i;
  return table[list[3]];
}, shuffled);

row('hasOwnProperty', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (Object.prototype.hasOwnProperty.call(point, 'x') && !('w' in point)) sum++;
  return sum;
});

row('for-in', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) for (const key in point) sum += key.length;
  return sum;
});

row('for-in-dictionary', table => {
  let sum = 0;
  for (const key in table) sum += table[key];
  return sum;
}, dictionary);

row('keys', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.keys(point).length + Object.values(point).length;
  return sum;
});

row('entries', table => Object.entries(table).length, dictionary);
row('groupBy', list => Object.groupBy(list, x => x % 5)[1].length, range);

row('assign', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.assign({}, point).x;
  return sum;
});

row('spread', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += { ...point, y: i }.y;
  return sum;
});

row('rest', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const { x, ...others } = point;
    sum += x + others.y;
  }
  return sum;
});

row('create', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.create(point).x;
  return sum;
});

row('defineProperty', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.defineProperty({}, 'x', { value: i, enumerable: true }).x;
  return sum;
});

row('descriptor', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.getOwnPropertyDescriptor(point, 'x').value;
  return sum;
});

row('freeze', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.freeze({ x: i }).x;
  return sum;
});

row('setPrototypeOf', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.setPrototypeOf({ w: i }, point).x;
  return sum;
});

row('toString', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Object.prototype.toString.call(point).length;
  return sum;
});

row('to-primitive', n => {
  const amount = { valueOf: () => 2 };
  let sum = 0;
  for (let i = 0; i < n; i++) sum += amount * 2;
  return sum;
});

row('reflect', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Reflect.get(point, 'x') + Reflect.ownKeys(point).length;
  return sum;
});

row('proxy', n => {
  const proxy = new Proxy({}, { get: (target, key) => target[key], set: Reflect.set });
  let sum = 0;
  for (let i = 0; i < n; i++) {
    proxy.x = i;
    sum += proxy.x;
  }
  return sum;
});

row('symbol', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Symbol('s').description.length + Symbol.for('s').description.length;
  return sum;
});
