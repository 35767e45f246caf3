// console.log shows values as Node does: inspect.out is Node's output.
const withStack = (error, stack) => Object.assign(error, { stack });
const tagged = (object, tag) => Object.defineProperty(object, Symbol.toStringTag, { value: tag });
const bare = object => Object.setPrototypeOf(object, null);
const count = (n, make = i => i) => Array.from({ length: n }, (_, i) => make(i));
const also = (value, change) => (change(value), value);
class Point { constructor() { this.x = 1; this.y = 2; } }
class Point3 extends Point { static origin = 0; }
class Stack extends Array {}
class Registry extends Map {}
class ValidationError extends Error {}
const rejected = also(Promise.reject(3), promise => promise.catch(() => {}));

const values = [
  undefined, null, true, 0, -0, 1.5, NaN, -Infinity, 1e21, 5n, -(2n ** 70n), 'plain', '', Symbol('s'), Symbol(), Symbol.iterator,
  ["it's", 'say "x"', `'"`, '\'"`', '\'"${}', 'a\\b'], ['\n\t\b\f\r\v\0\x7f\x9f\xa0'], ['\ud800', '😀', 'é'], ['long line\n'.repeat(9)],
  { text: 'x'.repeat(90) }, { nested: { text: 'first line\n'.repeat(8) } }, [-0, 5n, Symbol('s'), null, undefined],
  {}, { a: 1 }, { a: [1, 'x'], m: new Map([[1, 2]]) }, { 'a-b': 1, 1: 2, $: 3, _x1: 4, '': 5 }, { [Symbol('k')]: 1 }, { ['__proto__']: 1 },
  { a: { b: { c: { d: 1 } } } }, { a: { b: { c: {} } } }, { a: { b: { c: [1], d: new Point(), e: bare({ f: 1 }), g: new Map([[1, 2]]) } } },
  { a: { b: { c: 1 } }, d: 2 }, [[[[1]]]], [[1, [2, [3]]], 4], { get a() { return 1; }, set b(v) {}, get c() { return 1; }, set c(v) {} },
  Object.fromEntries(count(9, i => ['key' + i, i])), { a: 'x'.repeat(30), b: 'y'.repeat(24) }, { a: 'x'.repeat(30), b: 'y'.repeat(25) },
  Object.defineProperty({}, 'hidden', { value: 1 }), bare({}), bare({ a: 1 }), Object.create(bare({})), Object.create({ a: 1 }),
  tagged({ a: 1 }, 'Tag'), tagged(new Point(), 'Tag'), { [Symbol.toStringTag]: 'Own' }, Math, JSON, new Point(), new Point3(), new (class {})(),
  Point.prototype, Point3.prototype, { constructor: 1 },
  [], [1], [1, , 3], [, ,], new Array(1000), also([], a => (a[4e9] = 1)), Object.assign([1], { extra: true }), Object.assign([], { '-1': 0 }),
  count(6), count(7), count(30), count(100), count(101), count(250, i => i * 1000), count(26, i => 'abcdefghijklmnopqrstuvwxyz'[i]),
  count(12, i => 'word'.repeat(1 + (i % 3))), count(8, i => ({ i })), count(8, i => [i, i]), count(10, i => i / 7), count(9, () => '日本語'),
  [...count(8), 'x'.repeat(40)], { list: count(40) }, Object.assign(count(8), { extra: 1 }), Stack.from([1, 2]), new Stack(), bare([1]),
  (function () { return arguments; })(1, 'a'),
  function named() {}, () => {}, async function wait() {}, function* walk() {}, async function* stream() {}, Point, Point3, class {},
  Math.max, function bound() {}.bind(), Object.assign(() => {}, { a: 1 }), bare(function orphan() {}), { method() {} },
  new Map(), new Map([['a', { b: 1 }], [{}, [1]]]), new Set(), new Set([1, 'a', [2]]), new Set(count(102)), new Registry([[1, 2]]),
  Object.assign(new Set([1]), { extra: 1 }), bare(new Map([[1, 2]])), new Map([[1, 2]]).keys(), new Map([[1, 2]]).entries(), new Set([1]).values(),
  new Set([1]).entries(), new Set().values(), new WeakMap(), new WeakSet(), new WeakRef(Point), [].values(), (function* () {})(),
  new Date(0), new Date(NaN), Object.assign(new Date(0), { a: 1 }), new (class Moment extends Date {})(0), /a\/b/gi, new RegExp(''), Object.assign(/a/, { a: 1 }),
  'abc'.match(/(?<x>b)/), Object(1), Object(-0), Object('ab'), Object(true), Object(1n), Object(Symbol('s')), Object.assign(Object('a'), { b: 1 }),
  Promise.resolve({ a: 1 }), new Promise(() => {}), rejected, new Proxy({ a: 1 }, {}), [new Proxy([1], {})], new Proxy(function f() {}, {}),
  also(Proxy.revocable({}, {}), pair => pair.revoke()).proxy,
  new Uint8Array(0), new Uint8Array([1, 2]), new Float64Array([0.5, -0]), new BigInt64Array(2), new Int32Array(120), new ArrayBuffer(0),
  new Uint8Array([1, 255]).buffer, new ArrayBuffer(120), new SharedArrayBuffer(1), also(new ArrayBuffer(1), b => b.transfer()), new DataView(new ArrayBuffer(2), 1),
  withStack(new Error('m'), 'Error: m\n    at f (a.js:1:1)'), withStack(new TypeError('m'), 'TypeError: m'), withStack(new RangeError('m'), undefined),
  { error: withStack(new Error('m'), 'Error: m\n    at f (a.js:1:1)') }, Object.assign(withStack(new Error('m'), 'Error: m\n    at f (a.js:1:1)'), { code: 'E' }),
  withStack(new ValidationError('m'), 'Error: m\n    at f (a.js:1:1)'), withStack(new Error('m', { cause: withStack(new Error('c'), 'Error: c') }), 'Error: m'),
  withStack(new AggregateError([1], 'm'), 'AggregateError: m'), Object.assign(withStack(new Error('m'), 'Custom: m'), { name: 'Custom' }),
  also({ name: 'a' }, a => (a.self = a)), also([1], a => a.push({ a, again: a })), also(new Map(), m => m.set(m, m)),
  also({ a: {}, b: {} }, o => ((o.a.a = o.a), (o.b.o = o))), also(function f() {}, f => (f.f = f)), count(2, () => Point),
  { [Symbol.for('nodejs.util.inspect.custom')]: () => 'custom\ntext' }, [{ [Symbol.for('nodejs.util.inspect.custom')]: depth => ({ depth }) }],
];
for (const value of values) console.log(value);

console.log();
console.log('%s|%s|%s|%s|%s|%s|%s', 'a', -0, 5n, Symbol('s'), { a: { b: 1 } }, { toString: () => 'own' }, new (class { toString() { return 'class'; } })());
console.log('%d|%d|%d|%d|%i|%i|%f|%f', '1.5', 'x', 5n, Symbol(), '12px', -0.5, '1.5em', {});
console.log('%j|%j|%O|%c|%%|%z|%s', { a: 1 }, also({}, a => (a.a = a)), { a: { b: { c: { d: 1 } } } }, 'color: red');
console.log('%o', [1, { a: { b: { c: 1 } } }]);
console.log('100%', 'a', 1, ['b']);
console.log('%%');
console.log(1, '%s', 'a');
console.dir({ a: { b: { c: { d: 1 } } } }, { depth: null });
console.dir({ a: { b: 1 } }, { depth: 0 });
console.dir({ a: [1, 'x', null, undefined, Symbol('s'), new Date(0), () => {}], 'b-c': true }, { colors: true });
console.dir('quoted');
console.group('outer');
console.info('two\nlines');
console.groupCollapsed();
console.debug({ text: 'x'.repeat(40), more: 'y'.repeat(40) });
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count('a');
console.count();
console.countReset();
console.count();
console.table([{ a: 1, b: 'x' }, { a: [1, 2, 3, 4], c: { d: { e: 1 } } }, 5, { a: { p: 1, q: 2, r: 3 } }]);
console.table({ first: { a: '日本', b: 2 }, second: [1, 2] }, ['a', '0']);
console.table(new Map([['k', { v: 1 }]]));
console.table(new Set(['a']));
console.table([]);
console.table('not tabular');
