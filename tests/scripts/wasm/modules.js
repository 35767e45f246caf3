// Skip: interpreted (WebAssembly needs executable memory)
// What the specification's suite leaves out: legacy try, atomics, what traps do, and references under collection.
const leb = n => (n < 128 ? [n] : [(n & 127) | 128, ...leb(n >> 7)]);
const vector = items => [...leb(items.length), ...items.flat()];
const name = text => vector([...text].map(c => c.charCodeAt(0)));
const section = (id, items) => (items.length > 0 ? [id, ...vector(vector(items))] : []);
const I32 = 0x7f;
const op = {
  unreachable: 0x00, loop: 0x03, try: 0x06, catch: 0x07, throw: 0x08, rethrow: 0x09, end: 0x0b, brIf: 0x0d, call: 0x10,
  delegate: 0x18, catchAll: 0x19, drop: 0x1a, get: 0x20, set: 0x21, tee: 0x22, load: 0x28, grow: 0x40, const: 0x41,
  add: 0x6a, sub: 0x6b, gc: 0xfb, atomic: 0xfe,
};

// Every function takes and gives an i32. Function 0 is the import, tag 0 carries an i32, and type 2 is a list node.
function assemble(functions) {
  const bodies = Object.values(functions).map(code => vector([1, 1, 0x63, 2, ...code, op.end]));
  return new Uint8Array([
    0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
    ...section(1, [[0x60, 1, I32, 1, I32], [0x60, 1, I32, 0], [0x5f, 2, I32, 0, 0x63, 2, 0]]),
    ...section(2, [[...name('host'), ...name('f'), 0, 0]]),
    ...section(3, bodies.map(() => 0)),
    ...section(5, [[3, 1, 3]]),
    ...section(13, [[0, 1]]),
    ...section(7, [[...name('memory'), 2, 0], [...name('tag'), 4, 0], ...Object.keys(functions).map((key, i) => [...name(key), 0, i + 1])]),
    ...section(10, bodies),
  ]);
}

let host = x => x;
const bytes = assemble({
  raise: [op.get, 0, op.throw, 0],
  trap: [op.unreachable],
  forever: [op.get, 0, op.call, 3],
  guarded: [op.try, I32, op.get, 0, op.call, 0, op.catch, 0, op.const, 1, op.add, op.catchAll, op.const, 0x7f, op.end],
  delegating: [op.try, I32, op.try, I32, op.try, I32, op.get, 0, op.call, 1, op.delegate, 1, op.catchAll, op.const, 0, op.end, op.catch, 0, op.end],
  rethrowing: [op.try, I32, op.get, 0, op.call, 0, op.catchAll, op.rethrow, 0, op.end],
  load: [op.get, 0, op.load, 2, 0],
  grow: [op.get, 0, op.grow, 0],
  fetchAdd: [op.get, 0, op.const, 5, op.atomic, 0x1e, 2, 0],
  wait: [op.const, 8, op.get, 0, 0x42, 1, op.atomic, 1, 2, 0],
  // Builds a list of that many nodes, calls the host, and reads the second node's number.
  list: [op.loop, 0x40, op.get, 0, op.get, 1, op.gc, 0, 2, op.set, 1, op.get, 0, op.const, 1, op.sub, op.tee, 0, op.brIf, 0, op.end,
    op.const, 0, op.call, 0, op.drop, op.get, 1, op.gc, 2, 2, 1, op.gc, 2, 2, 0],
});
const { exports: e } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { host: { f: x => host(x) } });

assertEqual([e.guarded(4), e.delegating(9)], [4, 9]);
host = e.raise;
assertEqual(e.guarded(4), 5);
host = () => { throw null; };
assertEqual(e.guarded(4), -1);
host = () => { throw new URIError('from the host'); };
assertThrows(URIError, () => e.rethrowing(0), 'from the host');

// No handler sees a trap, even one that has passed through JavaScript.
host = () => e.trap();
assertThrows(WebAssembly.RuntimeError, () => e.guarded(0), 'unreachable');
assertThrows(RangeError, () => e.forever(0), 'Maximum call stack');

assertEqual([e.fetchAdd(8), e.fetchAdd(8), new Int32Array(e.memory.buffer)[2], e.wait(0), e.wait(10)], [0, 5, 10, 1, 2]);
assertThrows(WebAssembly.RuntimeError, () => e.fetchAdd(2), 'unaligned');
assertThrows(WebAssembly.RuntimeError, () => e.load(65533), 'out of bounds');
assertEqual([e.grow(1), e.load(65533), e.grow(2), e.memory.buffer.byteLength], [1, 0, -1, 131072]);

host = () => Array.from({ length: 200 }, () => ({})).length;
assertEqual(e.list(300), 2);

// A damaged module is refused with its offset, or is still valid.
assertThrows(WebAssembly.CompileError, () => new WebAssembly.Module(bytes.subarray(0, 20)), '@+');
forAll(200, random => {
  const damaged = bytes.slice();
  damaged[random(bytes.length)] = random(256);
  if (WebAssembly.validate(damaged)) assert(new WebAssembly.Module(damaged) instanceof WebAssembly.Module);
  else assertThrows(WebAssembly.CompileError, () => new WebAssembly.Module(damaged));
});

// Two threads add to one word of a shared memory, and no update is lost.
const counter = new WebAssembly.Module(new Uint8Array([
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
  ...section(1, [[0x60, 1, I32, 0]]),
  ...section(2, [[...name('host'), ...name('memory'), 2, 3, 1, 3]]),
  ...section(3, [0]),
  ...section(7, [[...name('count'), 0, 0]]),
  ...section(10, [vector([0, op.loop, 0x40, op.const, 0, op.const, 1, op.atomic, 0x1e, 2, 0, op.drop,
    op.get, 0, op.const, 1, op.sub, op.tee, 0, op.brIf, 0, op.end, op.end])]),
]));
const count = ({ counter, memory }) => new WebAssembly.Instance(counter, { host: { memory } }).exports.count(200000);
const worker = new Worker(`onmessage = ({ data }) => { (${count})(data); postMessage(data.memory.grow(1)); }`, { type: 'string' });
worker.postMessage({ counter, memory: e.memory });
count({ counter, memory: e.memory });
worker.onmessage = ({ data }) => {
  print(new Int32Array(e.memory.buffer)[0], data, e.memory.buffer.byteLength);
  worker.terminate();
};
