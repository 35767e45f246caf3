// A short tour: classes, generators, regular expressions, BigInt, promises and a hot loop.

class Tally {
  #counts = new Map();

  add(word) {
    this.#counts.set(word, (this.#counts.get(word) ?? 0) + 1);
  }

  top(count) {
    return [...this.#counts].toSorted((a, b) => b[1] - a[1]).slice(0, count);
  }
}

const tally = new Tally();
for (const [word] of 'to be or not to be, that is the question to ask'.matchAll(/\p{L}+/gu)) tally.add(word);
console.log('Commonest words:', Object.fromEntries(tally.top(2)));

function* fibonacci() {
  for (let [a, b] = [0n, 1n]; ; [a, b] = [b, a + b]) yield a;
}
console.log('Fibonacci number 200:', fibonacci().drop(200).next().value);

async function countPrimes(limit) {
  const composite = new Uint8Array(limit);
  let count = 0;
  for (let n = 2; n < limit; n++) {
    if (composite[n]) continue;
    count++;
    for (let multiple = n * n; multiple < limit; multiple += n) composite[multiple] = 1;
  }
  return count;
}
countPrimes(10_000_000).then(count => console.log('Primes below ten million:', count));
