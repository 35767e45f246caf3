// BigInt's operations agree with each other, above all at the edges of limbs.
function randomBigInt(random) {
  let value = 0n;
  for (let halves = random(7); halves > 0; halves--) {
    value = value * 0x100000000n + BigInt(random.pick([0, 0, 1, 0x80000000, 0xffffffff, 0xffffffff, random(2 ** 32)]));
  }
  return random(2) ? -value : value;
}

forAll(400, random => {
  const a = randomBigInt(random), b = randomBigInt(random), bits = random.pick([0, 1, 63, 64, 65, 128, random(200)]);
  const shift = BigInt(bits), scale = 2n ** shift, low = ((a % scale) + scale) % scale;
  assertEqual(a + b - b, a);
  assertEqual((a + b) * (a - b), a ** 2n - b ** 2n);
  if (b) assertEqual((a / b) * b + (a % b), a);
  assertEqual((a & b) + (a | b), a + b);
  assertEqual(a ^ b, (a | b) & ~(a & b));
  assertEqual(a << shift, a * scale);
  assertEqual(a >> shift, (a - low) / scale);
  assertEqual(a << -shift, a >> shift);
  assertEqual(BigInt.asUintN(bits, a), low);
  assertEqual(BigInt.asIntN(bits, a), low * 2n >= scale ? low - scale : low);
  assertEqual(a < b, a - b < 0);
  assertEqual(BigInt(String(a)), a);
  assertEqual(BigInt('0x' + low.toString(16)), low);
  const rounded = Number(a);
  assertEqual(rounded, Number(String(a)));
  assertEqual([a < rounded, a == rounded], [a < BigInt(rounded), a === BigInt(rounded)]);
});

// Long text is converted in pieces, some of which are all zeros.
const digits = '7' + '0'.repeat(150000) + '123456789'.repeat(8000);
assert(String(BigInt('-' + digits)) === '-' + digits);
assertThrows(RangeError, () => 1n << 2n ** 40n, 'Maximum BigInt size exceeded');
assertThrows(RangeError, () => 1n % 0n, 'Division by zero');
assertThrows(SyntaxError, () => BigInt('1n'), 'Cannot convert 1n to a BigInt');
assertThrows(TypeError, () => 1n + 1, 'Cannot mix BigInt');
