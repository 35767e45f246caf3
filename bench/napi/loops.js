// Prints the nanoseconds that each use of the addon takes, in its best round.

const { nothing, add, makeObject, makeArray, copyString, copyBuffer, callBack, Counter } = loadAddon('addon.node');
const [bytes, counter, increment] = [new Uint8Array(64), new Counter(), x => x + 1];

// Each has a loop of its own, so that every call site sees one function.
const loops = {
  'empty call': n => { for (let i = 0; i < n; i++) nothing(); },
  'call': n => { for (let i = 0, sum = 0.5; i < n; i++) sum = add(sum, i); },
  'object': n => { for (let i = 0; i < n; i++) makeObject(); },
  'array': n => { for (let i = 0; i < n; i++) makeArray(); },
  'string': n => { for (let i = 0; i < n; i++) copyString('a string of thirty characters.'); },
  'buffer': n => { for (let i = 0; i < n; i++) copyBuffer(bytes); },
  'callback': n => { for (let i = 0; i < n; i++) callBack(increment, i); },
  'instance': n => { for (let i = 0; i < n; i++) new Counter(); },
  'method': n => { for (let i = 0; i < n; i++) counter.next(); },
};

const [ROUNDS, COUNT] = [10, 100000];
for (const [name, loop] of Object.entries(loops)) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    loop(COUNT);
    best = Math.min(best, performance.now() - start);
  }
  print(`${name}: ${(best * 1e6) / COUNT}`);
}
