// A small reactive store: proxies note what each effect reads, and run it again when that changes.

const readers = new WeakMap();
const proxies = new WeakMap();
let running = null;

function readersOf(target, key) {
  if (!readers.has(target)) readers.set(target, new Map());
  const byKey = readers.get(target);
  if (!byKey.has(key)) byKey.set(key, new Set());
  return byKey.get(key);
}

const handler = {
  get(target, key, receiver) {
    if (running) readersOf(target, key).add(running);
    const value = Reflect.get(target, key, receiver);
    return typeof value === 'object' && value !== null ? reactive(value) : value;
  },
  set(target, key, value, receiver) {
    const isSet = Reflect.set(target, key, value, receiver);
    for (const reader of readersOf(target, key)) effect(reader);
    return isSet;
  },
  has: (target, key) => Reflect.has(target, key),
};

function reactive(target) {
  if (!proxies.has(target)) proxies.set(target, new Proxy(target, handler));
  return proxies.get(target);
}

function effect(action) {
  running = action;
  action();
  running = null;
}

const random = workload.randomSource();
const newLine = () => ({ count: 1, product: { cents: random(5000) } });
const carts = reactive(Array.from({ length: 200 }, () => ({ lines: Array.from({ length: 8 }, newLine), discount: 0 })));
const totals = [];
carts.forEach((cart, id) =>
  effect(() => (totals[id] = cart.lines.reduce((sum, line) => sum + line.count * line.product.cents, -cart.discount))),
);
for (let step = 0; step < 80000; step++) {
  const cart = carts[random(200)];
  if (step % 5 === 0) cart.discount = Object.keys(cart.lines[0]).length * random(50);
  else cart.lines[random(8)].count++;
}
workload.report('totals', totals.join());
