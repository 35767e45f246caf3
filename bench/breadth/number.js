// Number, Math and BigInt.

row('integer-arithmetic', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum = (sum * 31 + (i ^ (i >> 3))) % 1000003;
  return sum;
});

row('float-arithmetic', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i * 1.5 + 0.25) / (i + 1);
  return sum;
});

row('float-remainder', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i * 1.7) % 0.3;
  return sum;
});

row('integer-to-string', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String(i * 37).length;
  return sum;
});

row('float-to-string', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String(i / 7).length;
  return sum;
});

row('radix', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i * 37).toString(16).length;
  return sum;
});

row('toFixed', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i / 7).toFixed(2).length;
  return sum;
});

row('toPrecision', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += (i / 7).toPrecision(5).length;
  return sum;
});

row('parseInt', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += parseInt(list[i], 10);
  return sum;
}, n => shuffled(n).map(String));

row('parseFloat', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += parseFloat(list[i]) + Number(list[i]);
  return sum;
}, n => range(n).map(i => String(i / 7)));

row('predicates', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (Number.isInteger(i / 2) && !isNaN(i)) sum++;
  return sum;
});

row('rounding', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.floor(i / 3) + Math.round(i / 7) + Math.abs(-i);
  return sum;
});

row('min-max', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.max(i, 5) - Math.min(i / 2, 100);
  return sum;
});

row('transcendental', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.sin(i) + Math.log(i + 1) + Math.sqrt(i) + Math.pow(1.0001, i & 255);
  return Math.round(sum);
});

row('random', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.random();
  return sum < n;
});

row('bigint-small', n => {
  let total = 0n;
  for (let i = 0; i < n; i++) total = (total * 31n + BigInt(i)) % 1000000007n;
  return total;
});

row('bigint-64-bit', n => {
  let state = 1n;
  for (let i = 0; i < n; i++) state = BigInt.asUintN(64, (state ^ (state >> 33n)) * 0xff51afd7ed558ccdn);
  return state;
});

row('bigint-modular', n => {
  const modulus = 2n ** 521n - 1n;
  let power = 3n;
  for (let i = 0; i < n; i++) power = (power * power + 1n) % modulus;
  return power % 1000n;
});

row('bigint-text', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += String(BigInt('123456789012345678901234567890' + i)).length;
  return sum;
});
