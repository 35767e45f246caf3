// BigInts of one word, of a few, and of thousands: a hash, a primality test, and the digits of pi.

let hash = 0xcbf29ce484222325n;
for (let i = 0n; i < 1000000n; i++) hash = BigInt.asUintN(64, (hash ^ (i & 255n)) * 0x100000001b3n);
workload.report('hash', hash.toString(16));

function modularPower(base, exponent, modulus) {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n, base = (base * base) % modulus) {
    if (exponent & 1n) result = (result * base) % modulus;
  }
  return result;
}
const primes = [];
for (let n = 2n ** 255n + 1n; primes.length < 30; n += 2n) if (modularPower(2n, n - 1n, n) === 1n) primes.push(n);
workload.report('probable primes', primes.join());

let digits = '';
for (let [q, r, t, i] = [1n, 180n, 60n, 2n]; digits.length < 2500; i++) {
  const u = 3n * (3n * i + 1n) * (3n * i + 2n);
  const digit = (q * (27n * i - 12n) + 5n * r) / (5n * t);
  [q, r, t] = [10n * q * i * (2n * i - 1n), 10n * u * (q * (5n * i - 2n) + r - digit * t), t * u];
  digits += digit;
}
workload.report('pi', digits);
