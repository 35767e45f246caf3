// Flags: --test262 --verify-heap
// Every way of storing a new object into an old one keeps it alive.
class Box { #value; set(value) { this.#value = value; } get() { return this.#value; } }
function* echo() { for (let held; ; ) held = (yield held) ?? held; }
const big = () => new Array(2000).fill(0);

const containers = [
  [() => ({a: 0}), (o, v) => { o.a = v; }, o => o.a],
  [() => ({}), (o, v, i) => { o['key' + i] = v; }, (o, i) => o['key' + i]],
  [() => [], (o, v) => o.push(v), o => o.at(-1)],
  [() => [0], (o, v) => o.unshift(v), o => o[0]],
  [big, (o, v) => { o.shift(); o[1500] = v; }, o => o[1500]],
  [big, (o, v) => { o[0] = v; o.reverse(); }, o => o.at(-1)],
  [big, (o, v) => { o[0] = v; o.copyWithin(1900, 0, 1); }, o => o[1900]],
  [big, (o, v) => { o[1000] = v; o.splice(500, 0, ...new Array(80).fill(0)); }, o => o[1080]],
  [big, (o, v) => o.fill(v, 700, 900), o => o[899]],
  [() => [], (o, v, i) => { o[1e9 + i] = v; }, (o, i) => o[1e9 + i]],
  [() => new Map(big().map((_, i) => [i, i])), (o, v, i) => o.set(i * 99, v), (o, i) => o.get(i * 99)],
  [() => new Set(), (o, v) => o.add(v), o => [...o].pop()],
  [() => new WeakMap(), (o, v) => o.set(o, v), o => o.get(o)],
  [() => new Box(), (o, v) => o.set(v), o => o.get()],
  [() => ({}), (o, v) => Object.setPrototypeOf(o, v), o => Object.getPrototypeOf(o)],
  [() => ({}), (o, v) => Object.defineProperty(o, 'a', {get: () => v, configurable: true}), o => o.a],
  [() => { let held; return v => (v ? (held = v) : held); }, (o, v) => o(v), o => o()],
  [() => { const g = echo(); g.next(); return g; }, (o, v) => o.next(v), o => o.next().value],
];

for (const [make, store, load] of containers) {
  const container = make();
  for (let i = 0; i < 4; i++) {
    store(container, {text: 'value ' + i}, i);
    $262.gc();
    assertEqual(load(container, i).text, 'value ' + i, String(store));
  }
}
