// Skip: interpreted (WebAssembly needs executable memory)
// A memory's buffer of either kind follows its growth.
const PAGE = 65536;
const memory = new WebAssembly.Memory({ initial: 1, maximum: 4 });
const fixed = memory.buffer, resizable = memory.toResizableBuffer(), view = new Uint8Array(resizable);
assertEqual([fixed.detached, resizable.maxByteLength, memory.buffer === resizable], [true, 4 * PAGE, true]);
assertEqual([memory.grow(1), view.length, memory.toResizableBuffer() === resizable], [1, 2 * PAGE, true]);
for (const length of [PAGE, 2 * PAGE + 1, 5 * PAGE]) assertThrows(RangeError, () => resizable.resize(length));
assertThrows(TypeError, () => resizable.transfer());
resizable.resize(3 * PAGE);
view[3 * PAGE - 1] = 7;
const again = memory.toFixedLengthBuffer();
assertEqual([resizable.detached, view.length, again.resizable, again.maxByteLength, new Uint8Array(again).at(-1)], [true, 0, false, 3 * PAGE, 7]);
assertEqual([memory.grow(0), again.detached], [3, true]);
assertThrows(TypeError, () => new WebAssembly.Memory({ initial: 1 }).toResizableBuffer(), 'must have a maximum');

const shared = new WebAssembly.Memory({ initial: 1, maximum: 4, shared: true });
const before = shared.buffer, growable = shared.toResizableBuffer();
shared.grow(1);
growable.grow(3 * PAGE);
assertEqual([before.byteLength, growable.byteLength, shared.grow(0), Object.isFrozen(growable)], [PAGE, 3 * PAGE, 3, true]);
assertEqual([shared.toFixedLengthBuffer().byteLength, shared.buffer.growable], [3 * PAGE, false]);
