// Builtin objects keep their state, and whatever is hashed is found again under another seed.

const key = {}, local = Symbol('local'), registered = Symbol.for('registered');
const keys = ['text', 'wide Ā', 'x'.repeat(50) + 'y'.repeat(50), 1, 2.5, NaN, 10n ** 30n, key, local, registered, Symbol.iterator, null];
const map = new Map(keys.map((each, i) => [each, i]));
const set = new Set(Array.from({ length: 100 }, (_, i) => `item ${i}`));
const cursor = set.values();
cursor.next();
for (let i = 0; i < 90; i++) set.delete(`item ${i}`);
const weak = new WeakMap([[key, 1], [local, 2], [Symbol.iterator, 3]]), reference = new WeakRef(key);
const registry = new FinalizationRegistry(() => {});
registry.register(key, 'held', Symbol.species);

const dictionary = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`k${i}`, i]));
delete dictionary.k7;
const walked = Object.assign(Object.create({}), { a: 1, b: 2, c: 3, d: 4 });
delete walked.a;
const walk = (function* () { for (const name in walked) yield name; })();
walk.next();
const namespace = { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, [local]: 9, last: 10 };
const siblings = Array.from({ length: 40 }, (_, i) => ({ first: 0, [`second${i}`]: i }));
const bySymbol = { [local]: 1, [registered]: 2, __proto__: null };
const sparse = Object.assign([], { 5: 'five', 1e9: 'far' });
const shifted = Array.from({ length: 100 }, (_, i) => ({ i }));
for (let i = 0; i < 60; i++) shifted.shift();
const frozen = Object.freeze({ list: Object.freeze([]) });

let built = '';
const prefixes = Array.from({ length: 2000 }, (_, i) => (built += i % 10));
const suffixes = Array.from({ length: 2000 }, (_, i) => built.slice(i));
const rope = 'ā'.repeat(30) + 'b'.repeat(30);

const sticky = /(?<digit>\d)/y;
sticky.test('12');
const matches = 'a1b2'.matchAll(/[a-z]/g);
matches.next();

const small = new Uint16Array([1, 2, 3]), large = new Float64Array(5000).fill(0.5);
const resizable = new ArrayBuffer(8, { maxByteLength: 64 });
const views = [new Uint8Array(resizable), new Uint8Array(resizable, 4, 4), new DataView(resizable)];
views[1][0] = 9;
const shared = new SharedArrayBuffer(8), sameMemory = structuredClone(shared);
const detached = new ArrayBuffer(8), detachedView = new Uint8Array(detached);
const moved = detached.transfer();

const proxy = new Proxy(() => 'called', { get: (_, name) => name }), revocable = Proxy.revocable({}, {});
const helper = [1, 2, 3, 4].values().map(n => n * n).drop(1);
helper.next();
const date = new Date(86400000), wrappers = [Object(1n), Object('ab'), Object(local)];
const zoned = Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO('+05:30');
const decoder = new TextDecoder();
decoder.decode(new Uint8Array([0xc4]), { stream: true });

Array.prototype[3] = 'inherited';
delete Math.abs;
const random = Math.random();
/(last) match/.test('last match');

// Snapshot: the rest runs after a restore.

assertEqual(RegExp.$1, 'last');
assertEqual(keys.map(each => map.get(each)), keys.map((_, i) => i));
assertEqual([map.get(['te', 'xt'].join('')), map.get(10n ** 30n), map.get(Symbol.for('registered'))], [0, 6, 9]);
set.add('item 95').add('new');
assertEqual([set.size, set.has('item 3'), [...cursor].length], [11, false, 11]);
assertEqual([key, local, Symbol.iterator].map(each => weak.get(each)), [1, 2, 3]);
assert(reference.deref() === key && registry.unregister(Symbol.species));

assertEqual([dictionary['k' + 499], 'k7' in dictionary, Object.keys(dictionary).length], [499, false, 499]);
delete walked.c;
assertEqual([...walk], ['d']);
delete namespace.last;
Object.defineProperty(namespace, 'b', { enumerable: false }).added = 11;
assertEqual([Object.keys(namespace).join(''), namespace[local]], ['acdefghadded', 9]);
siblings.forEach((sibling, i) => assertEqual({ first: 0, [`second${i}`]: i }, sibling));
siblings[0].third = 3;
assertEqual([Object.keys(siblings[0]), siblings[1].third], [['first', 'second0', 'third'], undefined]);
assertEqual([bySymbol[local], bySymbol[Symbol.for('registered')], Symbol.keyFor(registered)], [1, 2, 'registered']);
assertEqual([sparse[5], sparse[1e9], sparse.length], ['five', 'far', 1e9 + 1]);
shifted.unshift({ i: -1 });
assertEqual([shifted.length, shifted[0].i, shifted[40].i], [41, -1, 99]);
assert(Object.isFrozen(frozen) && Object.isFrozen(frozen.list));

prefixes.forEach((prefix, i) => assertEqual(prefix + suffixes[i].slice(1), built));
assertEqual([(prefixes[1500] + '!').at(-1), prefixes[1501].at(-1), rope.indexOf('b')], ['!', '1', 30]);

assertEqual([sticky.lastIndex, sticky.exec('12').groups.digit, matches.next().value.index], [1, '2', 2]);

assertEqual([[...small], small.buffer.byteLength, large[4999]], [[1, 2, 3], 6, 0.5]);
assertEqual([views[0][4], views[2].getUint8(4)], [9, 9]);
resizable.resize(6);
assertEqual([views[0].length, views[1].length, views[2].byteLength], [6, 0, 6]);
new Uint8Array(shared)[1] = 5;
assertEqual(new Uint8Array(sameMemory)[1], 5);
assertEqual([detached.detached, detachedView.length, moved.byteLength], [true, 0, 8]);

assertEqual([proxy(), proxy.anything], ['called', 'anything']);
revocable.revoke();
assertThrows(TypeError, () => revocable.proxy.x, 'revoked');
assertEqual([...helper], [9, 16]);
assertEqual([date.toISOString(), wrappers.map(each => each.valueOf())], ['1970-01-02T00:00:00.000Z', [1n, 'ab', local]]);
assertEqual(zoned.add({ days: 1 }).toString(), '1970-01-02T05:30:00+05:30[+05:30]');
assertEqual(decoder.decode(new Uint8Array([0x81])), 'ā');

assertEqual([[][3], Math.abs, Math.sign(-2), typeof Reflect.ownKeys], ['inherited', undefined, -1, 'function']);
assert(Math.random() !== random);
