// The fast paths for untouched promises take as many turns as the general ones.
class Derived extends Promise {}
const thenable = value => ({then: resolve => resolve(value)});
const cases = {
  awaitValue: async () => await 1,
  awaitPromise: async () => await Promise.resolve(1),
  awaitDerived: async () => await Derived.resolve(1),
  awaitThenable: async () => await thenable(1),
  returnPromise: async () => Promise.resolve(1),
  finally: () => Promise.resolve(1).finally(() => 2),
  all: () => Promise.all([1, Promise.resolve(2), thenable(3)]),
  allDerived: () => Derived.all([1, Promise.resolve(2)]),
  allEmpty: () => Promise.all([]),
  allSettled: () => Promise.allSettled([1, Promise.reject(2)]),
  any: () => Promise.any([Promise.reject(1), Promise.reject(2)]).catch(error => error.errors),
  race: () => Promise.race([new Promise(() => {}), 2]),
  asyncGenerator: () => (async function* () { yield 1; })().next(),
  returnAtStart: () => (async function* () {})().return(Promise.resolve(1)),
  delegate: () => (async function* () { yield* [Promise.resolve(1)]; })().next(),
  async forAwait() { let sum = 0; for await (const n of [1, Promise.resolve(2)]) sum += n; return sum; },
  async usingNull() { await using a = null, b = null; },
  async usingSync() { await using a = {[Symbol.dispose]() {}}; },
};

(async () => {
  for (const [name, start] of Object.entries(cases)) {
    let turns = 0, result, settled = false;
    start().then(value => { result = value; settled = true; });
    for (; !settled; turns++) await 0;
    print(`${name} ${turns} ${JSON.stringify(result)}`);
  }
})();
