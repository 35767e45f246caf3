// Generators, iterators, promises and async functions.

function* upTo(n) {
  for (let i = 0; i < n; i++) yield i;
}

function* delegate(n) {
  yield* upTo(n);
}

async function* slowlyUpTo(n) {
  for (let i = 0; i < n; i++) yield i;
}

const identity = async x => x;

row('generator', n => {
  let sum = 0;
  for (const x of upTo(n)) sum += x;
  return sum;
});

row('short-generators', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += upTo(2).next().value;
  return sum;
});

row('delegation', n => [...delegate(n)].length);

row('custom-iterator', n => {
  let i = 0;
  const iterator = { next: () => ({ value: i, done: i++ >= n }) };
  return Array.from({ [Symbol.iterator]: () => iterator }).length;
});

row('iterator-helpers', n => upTo(n).map(x => x * 2).filter(x => x % 3).reduce((sum, x) => sum + x, 0));

row('then', n => {
  let promise = Promise.resolve(0);
  for (let i = 0; i < n; i++) promise = promise.then(x => x + 1);
  return promise;
});

row('new-promise', async n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await new Promise(resolve => resolve(i));
  return sum;
});

row('await', async n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await i;
  return sum;
});

row('async-call', async n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await identity(i);
  return sum;
});

row('rejection', async n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += await Promise.reject(i).catch(x => x);
  return sum;
});

row('all', async list => (await Promise.all(list.map(identity))).length, range);

row('async-generator', async n => {
  let sum = 0;
  for await (const x of slowlyUpTo(n)) sum += x;
  return sum;
});
