// Flags: --jit-threshold=100
// What is compiled in line gives what its first, interpreted run gave, also for unusual operands.

// Runs the body hot on `usual` operands, and then compares it with a fresh copy on all pairs of `operands`.
function check(body, usual, operands, runs = 60) {
  let copies = 0;
  const make = () => new Function('a', 'b', `try { ${body} } catch (error) { return error.name; } // ${copies++}`);
  const hot = make();
  for (let i = 0; i < runs; i++) hot(...usual);
  for (const a of operands) {
    for (const b of operands) assertEqual(hot(a, b), make()(a, b), `${body} with ${assertEqual.show([a, b])}`);
  }
}

const NUMBERS = [1, -2, 0, -0, 0.5, NaN, 2 ** 53, 2 ** 53 - 1, Infinity, '1'];
for (const body of ['Object.is(a, b)', 'Number.isSafeInteger(a)', 'Math.sign(a)', 'Math.max(a, 1, b)', 'new Date(a).getTime()']) {
  check(`return ${body}`, [1.5, 2], NUMBERS);
}

const STRINGS = ['', 'a', 'ab', 'b', '\u20ac', 'a'.repeat(30) + 'b', 1];
for (const body of ['a < b', 'a[0] >= b[0]', 'a[0] === "a"', 'a.startsWith(b, 1)', 'a.endsWith(b)', 'a.indexOf(b, 1)', '`${a}-${b}`', '+a']) {
  check(`return ${body}`, ['ab', 'b'], STRINGS);
}
for (const body of ['"abcd".substr(a, b)', '"abcd".endsWith("bc", a)', 'String.fromCodePoint(a)', 'a in [1, , 3]', '"ab"[a]', '2 ** a', 'new Array(a).length']) {
  check(`return ${body}`, [1, 2], [0, 1, 3, -1, -9, 9, 0x10000, 2 ** 31 - 1]);
}

const BIGINTS = [0n, 5n, -5n, 2n ** 63n, -(2n ** 63n), 2n ** 64n - 1n, 2n ** 128n - 1n, -(2n ** 200n), 1];
for (const body of [
  'BigInt.asUintN(64, a * b + 1n)', 'BigInt.asIntN(64, a - b) >> 7n', 'BigInt.asUintN(64, a) >> 7n', '(a ^ b) & 0xffffffffffffffffn',
  'Number(a & b & 0xffffffffn)', 'a * b * a * b * a', '-a >> 3n', '~a << 3n', '++a', 'new BigUint64Array([a])[0] + b',
]) {
  check(`return ${body}`, [3n, 4n], BIGINTS);
}

const OBJECTS = [{ x: 1 }, Object.create({ x: 1 }), Object.create(null), [1, 2], new Proxy({}, { has: () => true, getPrototypeOf: () => null }), 'ab'];
for (const body of ['"x" in a', 'Object.getPrototypeOf(a) === Object.prototype', 'a.__proto__ === Array.prototype']) {
  check(`return ${body}`, [{ x: 1 }], OBJECTS);
}

const LISTS = [[1, 2], [1, , 3], new Uint8Array([1, 2]), new Float64Array([NaN, 0.5]), new BigInt64Array([-1n]), []];
check('const all = []; for (const x of a) all.push(x, 0); return all', [new Uint8Array([3, 4])], LISTS);
check('const all = []; for (const x of a.keys()) all.push(x); return all', [[3, 4]], LISTS);
check('const all = []; for (const x of a) all.push(x); return all', [new Set([1])], [new Set([2]), new Map([[1, 2]]), 'ab', {}]);
const DICTIONARY = 'const o = { x: 0, p: 1, q: 2, r: 3 }, all = []; delete o.x; for (let i = 0; i < 40; i++) o[`k${i}`] = i;';
check(`${DICTIONARY} for (const k in o) { delete o[a]; o[b] = 9; all.push(k, o[k]); } return all`, ['z', 'p'], ['p', 'r', 'k9', 'z']);
check('const all = [], o = { a, b, c: 3 }; let last = "c"; for (const k in o) { all.push(o[last], o[k]); last = k; } return [all, o[last]]', [1, 2], [4, 5]);
for (const change of ['set.add(x + 10)', 'set.delete(x + 1)', 'set.clear()', 'break']) {
  const body = `const set = new Set([1, 2, 3, 4]), all = []; for (const x of set) { all.push(x); if (x <= a) ${change}; } return all`;
  check(body, [change === 'break' ? 2 : 0], [0, 1, 4, 30]);
}
check('const sum = { value: 0 }; for (let i = 0; i < 4; i++) if (i !== 1) sum.value += i < 2 ? a : b; return sum.value', [1, 2], NUMBERS);
check('return (a > 1) + b', [1, 2], [...NUMBERS, true, undefined]);
check('return a[7]', [{ 1: 1 }], [[], { 7: 1 }, Object.create({ 7: 2 }), Object.create(null), new String('12345678'), { 1e6: 0, 7: 3 }]);
const DEFINE = 'const define = (o, k, v) => (k in o ? 0 : (o[k] = v)), o = {};';
check(`${DEFINE} define(o, "p", a); define(o, "q", b); define(o, "p", b); define(o, "valueOf", a); return o`, [1, 2], [3, 'x']);
check('return [/(a)b/.test(a), RegExp.$1, /b/g.test(b)]', ['ab', 'b'], ['ab', 'xab'.repeat(9) + 'y']);
check('const r = /a/; if (b) r.compile("b"); return r.test(a)', ['a', 0], ['a', 'b', 0, 1]);
check('const o = { a, b }; [o.a, o.b, o.c] = [o.b, o.a]; return o', [1, 2], NUMBERS);
check('let sum = 0; for (const x of [a, b]) sum += x; return sum', [1, 2], NUMBERS);
check('let list, sum = 0; for (const x of (list = [a, b])) { list[1] = 7; sum += x; } return sum', [1, 2], NUMBERS);
check('const list = new Array(2); list[1] = a; return list', [1], NUMBERS);

// A bound function keeps the name and length that its target had.
function target(a, b, c) { return [this, a, b, c]; }
const bind = x => target.bind('this', x);
for (let i = 0; i < 60; i++) assertEqual(bind(i)(1).slice(1), [i, 1, undefined]);
const early = bind(0);
Object.defineProperties(target, { name: { value: 'renamed' }, length: { value: 9 } });
assertEqual([early.name, early.length, bind(0).name, bind(0).length], ['bound target', 2, 'bound renamed', 8]);

const exported = Object.defineProperty({}, 'value', { get: () => 1, configurable: true });
const read = () => exported.value;
for (let i = 0; i < 60; i++) assertEqual(read(), 1);
Object.defineProperty(exported, 'value', { get: () => 2 });
assertEqual(read(), 2);

const past = text => text[2];
for (let i = 0; i < 60; i++) assertEqual(past('ab'), undefined);
String.prototype[2] = 'inherited';
assertEqual(past('ab'), 'inherited');

const WORDS = [0, -1, 2 ** 31, 2 ** 32 - 1, 2 ** 32, -(2 ** 31) - 1, -0, 0.5, NaN, '7'];
for (const step of ['(h * 33 ^ b) >>> 0', 'i & 1 ? h >>> 0 : ~h', 'i < 2 ? h : h >>> 0', 'i == b ? h + h : (h + 2 ** 31) >>> 0']) {
  check(`let h = a; const seen = []; for (let i = 0; i < 4; i++) seen.push(h = ${step}, h > 9, h % 7); return seen`, [5, 9], [...WORDS, 2]);
}

const TIMES = [0, -1, 951782400123, 8.64e15, -8.64e15, NaN];
for (const zone of ['', 'UTC']) {
  const fields = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds', 'Day'].map((name) => `d.get${zone}${name}()`);
  check(`const d = new Date(a), before = [${fields}, d.getUTCDay(), d.getDay()]; d.setTime(b); return [before, ${fields}]`, [1e12, 2e12], TIMES);
}

globalThis.hasOwn = Function.prototype.call.bind(Object.prototype.hasOwnProperty);
check('return hasOwn(a, b)', [{ x: 1 }, 'x'], [{ x: 1 }, 'x', 0, null]);
check('return a[1] === "\u20ac" ? a[0] : b[0]', ['\u20ac\u20ac', '\u0100'], ['\u0100\u20ac', 'ab', '']);

const KEYS = [0, 2, 3, -1, -0, 1.5, 2 ** 32, NaN, '1', 'length', true, undefined];
for (const list of ['new Int16Array([5, 6, 7])', '[5, 6, 7]', '"abc"']) {
  for (const usual of [-1, 0.5, '1']) {
    check(`const list = ${list}, found = []; for (const key of [1, a]) { list[key] = b; found.push(list[key], list[key * 0.5 * 2]); } return [found, ...list]`, [usual, 1], KEYS);
  }
}
for (const body of ['return (a % b + b) % b', 'return a % b === 0 ? 1 : 2', 'const r = a % b; return r === 0 ? r : 2', 'return a ^ b']) {
  check(body, body.includes('^') ? [2 ** 32 - 1, 0.5] : [-6, 3], [0, -6, -7, 3, -1, -(2 ** 31), 2 ** 32 - 1, 2 ** 64 + 2 ** 12, NaN]);
}
const SPREADABLES = [[], [1, 2], [1, , 3], 'ab', new Set([1]), null, Object.assign([1], { [Symbol.iterator]: () => [7].values() })];
check('return Array.of(...a).concat(new Array(...b))', [[1], [2, 3]], SPREADABLES);
check('const list = [...a]; return ((x, y) => (list.length = 0, [x, y, ...b])).call(...(list.reverse()))', [[1, 2, 3], []], SPREADABLES);

// Sites that have left their speculative form.
const ROUNDED = [0.5, -0.5, -0.2, -2.5, 2.5, 0.49999999999999994, 2 ** 52 + 1, -(2 ** 31), -0, NaN, -Infinity, '1.5', undefined];
for (const call of ['round(a)', 'floor(a)', 'ceil(a)', 'trunc(a)', 'abs(a)', 'max(a, b)', 'imul(a, b)', 'hypot(a, b)']) {
  for (const usual of [1e12 + 0.5, '2']) check(`return Math.${call}`, [usual, 1], ROUNDED, 600);
}
for (const usual of [['a', 'b'], [1n, 2n], [{}, 1]]) {
  for (const operator of ['+', '-', '*', '>>>']) check(`return a ${operator} b`, usual, [1, -1, 0, 2 ** 31 - 1, 0.5, '1', 1n, null]);
}
for (const type of ['Uint8Array', 'Uint8ClampedArray', 'Float32Array']) {
  check(`const list = new ${type}(2); list[a] = b; return [...list]`, [1, true], [0, 1, 2.5, true, false, undefined, '7']);
}
const ITERABLES = [[], [1, , 3], new Set([1]), 'ab', Uint8Array.of(1), { length: 1, [Symbol.iterator]: [].keys }, null];
for (const usual of [[[1], 'a'], [[1, , 3], []]]) {
  check('const seen = []; for (const list of [a, b]) for (const item of list) seen.push(item); return seen', usual, ITERABLES, 600);
}
for (const text of ['a', 'ab', 'abc', 'abcd', 'abcde\xff', 'abcdefgh', 'abcdefghi', '\xe9'.repeat(24)]) {
  const variants = [text, `${text.slice(0, -1)}z`, `z${text.slice(1)}`, `${text.slice(0, -1)}\u20ac`, `\u20ac${text}`.slice(1), 1];
  check(`return (a + b) === '${text}'`, [text.slice(1), 'z'], [...variants, '', text[0], text.slice(1)]);
}
const outOfBounds = new Int16Array(new ArrayBuffer(8, { maxByteLength: 8 }), 2, 2);
outOfBounds.buffer.resize(2);
globalThis.views = [new Float64Array(3).subarray(1), new Uint8Array(0), outOfBounds, new DataView(new ArrayBuffer(5), 2), {}];
for (const usual of [0, 3]) check('return [views[a].byteLength, views[b].byteOffset]', [usual, usual], [0, 1, 2, 3, 4]);
globalThis.BoundPair = class { constructor(x, y) { this.parts = [x, y, new.target.name]; } }.bind(null, 1);
check('return new BoundPair(a).parts', [2], [3]);
check('const seen = []; for (const c of a) seen.push(c); const [x, y] = b; return [seen, x, y]', ['ab', 'cd'], ['', 'a\u20ac', '\ud83d\ude00b\ud83d', '\ude00', [1]]);
check('return (a + a + b + b) | 0', [2 ** 31 - 1, 5], [1, 2 ** 31 - 1, 2 ** 32 - 1, 2 ** 53, -0.5, 0.5, NaN, '1']);
