// Bulk operations must agree with reading and writing one element at a time.
const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array];
const numbers = [0, -0, 1, -1, 0.5, 1.5, 2.5, 127, 128, 255, 256, -129, 65504, 65520, 2 ** 31, 2 ** 32 + 5, 1e-7, 1e300, NaN, -NaN, Infinity, -Infinity];
const byNumber = (a, b) => (a !== a) - (b !== b) || a - b || Object.is(b, -0) - Object.is(a, -0);

function oneByOne(Type, values) {
  const array = new Type(values.length);
  for (let i = 0; i < values.length; i++) array[i] = values[i];
  return array;
}

forAll(25, random => {
  const From = random.pick(types), To = random.pick(types), wanted = random.pick(numbers);
  const values = Array.from({ length: random.pick([1, 9, 140]) }, () => random.pick(numbers));
  const array = new From(values), plain = [...array];
  assertEqual(array, oneByOne(From, values));
  assertEqual(new To(array), oneByOne(To, plain));
  assertEqual([...array.toSorted()], plain.toSorted(byNumber));
  assertEqual([...array.toReversed()], plain.toReversed());
  for (const name of ['indexOf', 'lastIndexOf', 'includes']) assertEqual(array[name](wanted), plain[name](wanted), name);
  assertEqual(array.fill(wanted, 1), oneByOne(From, plain.fill(wanted, 1)));
});

assertEqual([...new Uint8ClampedArray([0.5, 1.5, 2.5, 254.6, -3, NaN])], [0, 2, 2, 255, 0, 0]);
assertEqual([...new Float16Array([65519.99, 65520, 2 ** -25, 2 ** -25 * 1.01, 1 + 2 ** -11])], [65504, Infinity, 0, 2 ** -24, 1]);
assertEqual([...new BigInt64Array([3n, -1n, 2n ** 63n]).sort()], [-(2n ** 63n), -1n, 3n]);
assertEqual(new BigUint64Array([-1n]).includes(-1n), false);

// Overlapping views of different types.
const bytes = new Uint8Array([1, 2, 3, 4, 0, 0, 0, 0]), words = new Uint16Array(bytes.buffer);
words.set(bytes.subarray(0, 4));
assertEqual([...words], [1, 2, 3, 4]);

// No bit pattern of a NaN may pass for another kind of value.
assertEqual(new Float64Array(new BigInt64Array([-1n]).buffer)[0], NaN);
assertEqual(new DataView(new Int32Array([-1]).buffer).getFloat32(0), NaN);

forAll(20, random => {
  const data = Uint8Array.from({ length: random(12) }, () => random(256));
  const options = { alphabet: random.pick(['base64', 'base64url']), omitPadding: random() < 0.5 };
  assertEqual(Uint8Array.fromBase64(data.toBase64(options).replace(/.../, '$& '), options), data);
  assertEqual(Uint8Array.fromHex(data.toHex().toUpperCase()), data);
});
