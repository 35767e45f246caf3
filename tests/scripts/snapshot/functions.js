// Closures, classes, coroutines and compiled code go on where they were saved.

const counters = Array.from({ length: 3 }, (_, start) => {
  let count = start;
  return { up: () => ++count, read: () => count };
});
counters[1].up();

class Account {
  static #opened = 0;
  static label = 'accounts';
  #balance;
  constructor(balance) {
    this.#balance = balance;
    Account.#opened++;
  }
  get balance() { return this.#balance; }
  #add(amount) { this.#balance += amount; }
  deposit(amount) { this.#add(amount); return this; }
  static owns(value) { return #balance in value; }
  static get opened() { return Account.#opened; }
}
class Savings extends Account {
  rate = 2;
  deposit(amount) { return super.deposit(amount * this.rate); }
}
const savings = new Savings(1);

function hot(points) {
  let sum = 0;
  for (const point of points) sum += point.x * scale;
  return sum;
}
var scale = 2;
const points = Array.from({ length: 100 }, (_, x) => ({ x }));
for (let i = 0; i < 300; i++) hot(points);

function* numbers() {
  try {
    for (const key in { a: 1, b: 2, c: 3 }) yield key;
  } finally {
    numbers.isClosed = true;
  }
}
const started = numbers(), unstarted = numbers();
started.next();

let release;
const gate = new Promise(resolve => (release = resolve));
const waiting = (async function awaitsGate() { return [await gate, new Error().stack]; })();
const stream = (async function* () { yield 1; yield await gate; })();
stream.next();
const all = Promise.all([Promise.resolve('early'), gate]);
const rejected = Promise.reject(new RangeError('no'));
rejected.catch(() => {});

const bound = function (a, b) { return [this.name, a, b]; }.bind({ name: 'self' }, 1);
const mapped = (function (a) { return { args: arguments, read: () => a }; })(1);
const tag = strings => strings;
const siteMaker = () => () => tag`a${0}b`;
const site = siteMaker()();

function evaluates(secret) {
  eval('var added = secret + 1');
  return { direct: code => eval(code), inner: eval('code => eval(code)') };
}
const evaluator = evaluates(41);
const dynamic = new Function('a', 'return a + scale');
const withScope = (scope => { with (scope) return () => value; })({ value: 'found' });

function fails() { return new TypeError('saved'); }
const error = fails();
function neverCalled(a, /* as written */ b = 'ā') { return () => null.x; }
function Pair(left, right) { this.sum = left + right; }

// Snapshot: the rest runs after a restore.

assertEqual(counters.map(counter => (counter.up(), counter.read())), [1, 3, 3]);
assertEqual([savings.deposit(2).balance, new Savings(0).rate, Account.opened], [5, 2, 2]);
assertEqual([Account.owns(savings), Account.owns({}), Savings.label], [true, false, 'accounts']);

assertEqual(hot(points), 9900);
scale = 0.5;
points[0] = { y: 0, get x() { return 2; } };
assertEqual(hot(points), 2476);

assertEqual([started.next().value, started.return(1), numbers.isClosed], ['b', { value: 1, done: true }, true]);
assertEqual([...unstarted], ['a', 'b', 'c']);

for (let i = 0; i < 20000; i++) assert(new Pair(i, 1).sum === new (Pair.bind(null, i))(1).sum);
assertEqual(bound(2), ['self', 1, 2]);
mapped.args[0] = 7;
assertEqual(mapped.read(), 7);
assert(siteMaker()() === site);

assertEqual([evaluator.direct('added'), evaluator.inner('secret = 1'), evaluator.direct('secret')], [42, 1, 1]);
assertEqual([dynamic(1), withScope()], [1.5, 'found']);

assert(/^TypeError: saved\n    at fails \(.*:71:27\)/.test(error.stack), error.stack);
assertEqual(String(neverCalled), `function neverCalled(a, /* as written */ b = 'ā') { return () => null.x; }`);
assertEqual([neverCalled.name, neverCalled.length, new neverCalled() instanceof Function], ['neverCalled', 1, true]);
assert(assertThrows(TypeError, neverCalled(), "reading 'x'").stack.includes(':73:'));

release('open');
Promise.all([waiting, stream.next(), all, rejected.catch(String)]).then(([[value, stack], ...rest]) => {
  assert(stack.includes('awaitsGate'));
  print(JSON.stringify([value, ...rest]));
});
