// Large slices get memory that is not zeroed first, so every byte must be written.

const source = Uint8Array.from({length: 300000}, (_, i) => i % 251 + 1);
for (let start = 0; start < 12; start++) {
  const copy = source.slice(start, -start - 1);
  assertEqual([copy.length, copy.buffer.byteLength], Array(2).fill(source.length - 2 * start - 1));
  assertEqual([copy[0], copy.at(-1), copy.indexOf(255)], [source[start], source.at(-start - 2), -1]);
  copy.fill(255);
}

// What the source no longer has reads as zero.
const buffer = new ArrayBuffer(300000, {maxByteLength: 300000});
const shrinking = new Uint8Array(buffer).fill(7);
const copy = shrinking.slice({valueOf: () => (buffer.resize(100000), 0)});
assertEqual([copy.length, copy.lastIndexOf(7), copy.indexOf(255)], [300000, 99999, -1]);

// A new buffer is zero, even in the memory of a dead one.
for (let i = 0; i < 20; i++) {
  const bytes = new Uint8Array(300000);
  assertEqual(bytes.indexOf(255), -1);
  bytes.fill(255);
}
