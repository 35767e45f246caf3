// Long inputs are worked on in slices, whose edges must not show.
const EDGE = 3 << 15;
for (const place of [EDGE - 3, EDGE - 1, EDGE, EDGE + 1, 2 * EDGE - 1, 2 * EDGE]) {
  const text = 'a'.repeat(place) + 'xyz' + 'a'.repeat(place);
  assertEqual([text.indexOf('xyz'), text.lastIndexOf('xyz'), text.split('xyz').length], [place, place, 2]);
  assertEqual([text.indexOf('xyy'), text.lastIndexOf('xyy'), text.lastIndexOf('xyz', place - 1)], [-1, -1, -1]);

  const bytes = new Uint8Array(place).fill(7, 1);
  bytes[place - 1] = 9;
  const hex = '00' + '07'.repeat(place - 2) + '09';
  assert(bytes.toHex() === hex && Uint8Array.fromHex(hex).toHex() === hex);
  assert(Uint8Array.fromBase64(` ${bytes.toBase64()} `).toHex() === hex);
  bytes.set(bytes.subarray(0, -1), 1);
  assert(bytes.toHex() === '00' + hex.slice(0, -2));
  assert(bytes.reverse().toHex() === '07'.repeat(place - 2) + '0000');
}
