// Skip: interpreted (WebAssembly needs executable memory)
// A module and a shared memory cross to workers, which count under a lock of their own, wait, grow and fault.
import { EMPTY, assemble, int, op } from './fixtures/assembler.mjs';

const [LOCK, GUARDED, ADDED] = [0, 4, 8].map(int);
const [notify, wait, store, add, compareExchange] = [0x00, 0x01, 0x17, 0x1e, 0x48].map(code => [op.atomic, code, 2, 0]);
const module = new WebAssembly.Module(assemble({
  memory: [3, 1, 9],
  functions: {
    count: [op.loop, EMPTY,
      op.loop, EMPTY, LOCK, int(0), int(1), compareExchange, op.if, EMPTY, LOCK, int(1), op.const64, 0x7f, wait, op.drop, op.br, 1, op.end, op.end,
      GUARDED, GUARDED, op.load, 2, 0, int(1), op.add, op.store, 2, 0,
      LOCK, int(0), store, LOCK, int(1), notify, op.drop,
      ADDED, int(2), add, op.drop,
      op.get, 0, int(1), op.sub, op.tee, 0, op.brIf, 0, op.end, int(1), op.grow, 0],
    fetchAdd: [op.get, 0, int(5), add],
    waitBriefly: [int(16), op.get, 0, op.const64, 1, wait],
    load: [op.get, 0, op.load, 2, 0],
  },
}));
const memory = new WebAssembly.Memory({ initial: 1, maximum: 9, shared: true });
const e = new WebAssembly.Instance(module, { host: { memory } }).exports;
assertEqual([e.fetchAdd(16), e.fetchAdd(16), e.waitBriefly(0), e.waitBriefly(10)], [0, 5, 1, 2]);
assertThrows(WebAssembly.RuntimeError, () => e.fetchAdd(2), 'unaligned');
assertThrows(WebAssembly.RuntimeError, () => e.fetchAdd(65536), 'out of bounds');

function work({ module, memory }) {
  const { count, load } = new WebAssembly.Instance(module, { host: { memory } }).exports;
  count(20000);
  try {
    load(-4);
  } catch (error) {
    return error.message;
  }
}

const replies = [1, 2].map(() => new Promise(resolve => {
  const worker = new Worker(`onmessage = ({ data }) => postMessage((${work})(data))`, { type: 'string' });
  worker.onmessage = ({ data }) => (worker.terminate(), resolve(data));
  worker.postMessage({ module, memory });
}));
print([work({ module, memory }), ...(await Promise.all(replies))].join());
print(new Int32Array(memory.buffer, 0, 3).join(), memory.buffer.byteLength, e.load(3 * 65536));
