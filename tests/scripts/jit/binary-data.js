// Flags: --jit-threshold=100
// Compiled access to typed arrays and DataViews agrees with the builtins.

const VALUES = [0, 1, -1, 127, 128, 255, 256, 0x1234, -0x8000, 0x89abcdef, 1.5, 2.5, -0, NaN, 2 ** 70 + 2 ** 20];

for (const type of ['Int8', 'Uint8', 'Int16', 'Uint16', 'Int32', 'Uint32', 'Float32', 'Float64']) {
  for (const order of ['true', 'false', 'little']) {
    const roundTrip = new Function('view', 'at', 'value', 'little', `view.set${type}(at, value, ${order}); return view.get${type}(at, ${order});`);
    const actual = new DataView(new ArrayBuffer(16), 3);
    const expected = new DataView(new ArrayBuffer(16), 3);
    for (let i = 0; i < 45; i++) {
      const little = order === 'little' ? i % 2 === 0 : order === 'true';
      const value = VALUES[i % VALUES.length];
      Reflect.apply(expected[`set${type}`], expected, [i % 5, value, little]);
      assertEqual(roundTrip(actual, i % 5, value, little), Reflect.apply(expected[`get${type}`], expected, [i % 5, little]));
      if (!Number.isNaN(value)) assertEqual(new Uint8Array(actual.buffer), new Uint8Array(expected.buffer));
      new Uint8Array(actual.buffer).set(new Uint8Array(expected.buffer));
    }
    assertThrows(RangeError, () => roundTrip(actual, 14 - globalThis[`${type}Array`].BYTES_PER_ELEMENT, 0, true));
  }
}

// A NaN with a payload must never be taken for another kind of value.
const floats = new Float64Array(new BigUint64Array([0xfffe000000000007n, 0xffffffffffffffffn]).buffer);
const read = (i) => [floats[i & 1] * 1, -floats[i & 1], floats[i & 1]];
for (let i = 0; i < 100; i++) assertEqual(read(i), [NaN, NaN, NaN]);
