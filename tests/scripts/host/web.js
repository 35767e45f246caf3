// TextEncoder, TextDecoder, atob, btoa, structuredClone, queueMicrotask and performance. Node passes this too.
const bytes = (...values) => new Uint8Array(values);
const failure = action => assertThrows(Error, action).name;

assertEqual(new TextEncoder().encode('aé😀\ud800'), bytes(97, 195, 169, 240, 159, 152, 128, 239, 191, 189));
assertEqual(new TextEncoder().encode(), bytes());
assertEqual({ ...new TextEncoder().encodeInto('a😀', new Uint8Array(4)) }, { read: 1, written: 1 });
assertEqual(String(new TextDecoder()), '[object TextDecoder]');
assertEqual([' UTF8\n', 'utf-16', 'UTF-16BE', 'latin1'].map(label => new TextDecoder(label).encoding), ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252']);
assertThrows(RangeError, () => new TextDecoder('utf'), 'The "utf" encoding is not supported');
assertThrows(TypeError, () => TextDecoder());
assertThrows(TypeError, () => TextDecoder.prototype.decode.call(new TextEncoder()));
assertThrows(TypeError, () => new TextDecoder().decode('text'));
assertThrows(TypeError, () => new TextDecoder('utf-8', { fatal: true }).decode(bytes(0xe2, 0x82)), 'not valid for encoding utf-8');
assertEqual(new TextDecoder().decode(bytes(0xef, 0xbb, 0xbf, 0xe0, 0x80, 0xf0, 0x9f, 97, 0xed, 0xa0, 0xff, 0xc3)), '���a����');
assertEqual(new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes(0xef, 0xbb, 0xbf).buffer), '\ufeff');
assertEqual(new TextDecoder('utf-16be').decode(bytes(0xfe, 0xff, 0xd8, 0x3d, 0xde, 0, 0xdc, 0, 0xd8, 0, 0, 97, 1)), '😀��a�');
assertEqual(new TextDecoder('latin1').decode(new DataView(bytes(1, 0x80, 0x81, 0x9f, 0xe9).buffer, 1)), '€\x81Ÿé');

// Where the chunks end makes no difference.
forAll(150, random => {
  const data = Uint8Array.from({ length: random(12) }, () => random.pick([0, 97, 0x80, 0x9f, 0xbb, 0xbf, 0xc3, 0xd8, 0xdc, 0xef, 0xf0]));
  const decoder = new TextDecoder(random.pick(['utf-8', 'utf-16le'])), whole = decoder.decode(data);
  let text = '';
  for (let start = 0, end; start < data.length; start = end) text += decoder.decode(data.subarray(start, (end = start + random(4))), { stream: true });
  assertEqual(text + decoder.decode(), whole);
  const binary = String.fromCharCode(...data);
  assertEqual(atob(btoa(binary)), binary);
});

assertEqual([btoa(''), btoa('a'), btoa('ab'), btoa('\xff\xfe\xfd'), atob(' Y Q\n'), atob('YWI=')], ['', 'YQ==', 'YWI=', '//79', 'a', 'ab']);
for (const text of ['Y', 'YQ=', 'YQ=a', '====', 'Y-Q']) assertEqual(failure(() => atob(text)), 'InvalidCharacterError');
assertEqual(failure(() => btoa('λ')), 'InvalidCharacterError');
assertThrows(TypeError, () => btoa());

const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
const original = { list: [1, , -0, 2n ** 70n], when: new Date(5), pattern: /a/dy, map: new Map([[{}, new Set(['λ'])]]), boxed: Object('s'),
  error: new RangeError('m', { cause: 1 }), views: [new Uint16Array(buffer, 2), new DataView(buffer, 1, 2)], get computed() { return 1; } };
const copy = structuredClone(original);
assertEqual(copy, { ...original });
assert(copy.views[0].buffer === copy.views[1].buffer && copy.views[0].buffer !== buffer);
copy.views[0].buffer.resize(16);
assertEqual([copy.views[0].length, copy.error.cause, copy.error.stack], [7, 1, original.error.stack]);
const cycle = [];
cycle.push(cycle);
assert((clone => clone[0] === clone)(structuredClone(cycle)));

const sent = bytes(1, 2), received = structuredClone(sent, { transfer: [sent.buffer] });
assertEqual([sent.buffer.detached, received], [true, bytes(1, 2)]);
const shared = new Int8Array(new SharedArrayBuffer(1));
structuredClone(shared)[0] = 7;
assertEqual(shared[0], 7);
for (const value of [Symbol(), () => {}, new WeakMap(), new Proxy({}, {}), sent]) assertEqual(failure(() => structuredClone([value])), 'DataCloneError');
assertEqual(failure(() => structuredClone(1, { transfer: [received.buffer, received.buffer] })), 'DataCloneError');
assertEqual(failure(() => structuredClone(() => {}, { transfer: [received.buffer] })), 'DataCloneError');
assert(!received.buffer.detached);

assert(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 1000);
assertThrows(TypeError, () => queueMicrotask(1));
const order = [];
Promise.resolve().then(() => order.push(1));
queueMicrotask(function () { order.push(2 + arguments.length); });
Promise.resolve().then(() => assertEqual(order, [1, 2]));
