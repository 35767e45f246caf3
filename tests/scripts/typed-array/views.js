// Flags: --test262
// Views follow their buffer through resizing and detaching, also after other views have been collected.
for (const maxByteLength of [64, 1 << 20]) {
  const buffer = new ArrayBuffer(16, { maxByteLength }), kept = [];
  for (let i = 0; i < 40; i++) {
    const view = new Uint16Array(buffer, 4, i % 2 ? 4 : undefined);
    if (i % 5 === 0) kept.push(view);
  }
  $262.gc();
  const lengths = () => kept.slice(0, 2).map(view => view.length);
  kept[0].fill(7);
  buffer.resize(8);
  assertEqual([lengths(), kept[1][0]], [[2, 0], undefined]);
  buffer.resize(maxByteLength);
  assertEqual([lengths(), [...kept[1]]], [[maxByteLength / 2 - 2, 4], [7, 7, 0, 0]]);
  const moved = buffer.transfer();
  assert(kept.every(view => view.length === 0 && view[0] === undefined));
  assertEqual([moved.resizable, new Uint16Array(moved)[2]], [true, 7]);
}

// A small array gets its buffer only when asked.
const small = new Int32Array([1, 2, 3]), alias = new Int32Array(small.buffer);
alias[1] = 9;
assertEqual([small[1], small.buffer === alias.buffer], [9, true]);
const other = $262.createRealm().global;
assert(Reflect.get(Int8Array.prototype, 'buffer', new other.Int8Array(1)) instanceof other.ArrayBuffer);

// A conversion may detach the buffer that is being written.
const target = new Float64Array(4);
assertThrows(TypeError, () => target.fill({ valueOf: () => (target.buffer.transfer(), 1) }), 'detached');
assertThrows(RangeError, () => new ArrayBuffer(2 ** 50), 'Array buffer allocation failed');

const shared = new Int32Array(new SharedArrayBuffer(4, { maxByteLength: 16 }));
shared.buffer.grow(16);
assertEqual([shared.length, Atomics.add(shared, 3, 5), shared[3]], [4, 0, 5]);
assertEqual([Atomics.waitAsync(shared, 3, 0).value, Atomics.waitAsync(shared, 3, 5, 0).value], ['not-equal', 'timed-out']);
assertEqual([Atomics.waitAsync(shared, 0, 0).async, Atomics.notify(shared, 1), Atomics.notify(shared, 0)], [true, 0, 1]);
