// Skip: interpreted, stress (WebAssembly needs executable memory, and these are large)
// Huge functions, frames and numbers of memories work, and damaged modules are refused.
import { EMPTY, I32, assemble, instantiate, int, leb, op } from './fixtures/assembler.mjs';

const COUNT = 6000;
const each = make => Array.from({ length: COUNT }, (_, i) => make(leb(i + 1), i));
const locals = each(() => I32);
const sum = [int(0), each(local => [op.get, local, op.add])];
const e = instantiate({
  functions: {
    // All its locals outlive the call, so its frame is larger than the stack's reserve.
    recursive: { locals, code: [each((local, i) => [op.get, 0, int(i), op.xor, op.set, local]),
      op.get, 0, op.if, EMPTY, op.get, 0, int(1), op.sub, op.call, 0, op.drop, op.end, sum] },
    // It has too many locals and branches to give each local a value on each edge.
    branching: { locals, code: [each((local, i) => [op.get, 0, int(i), op.below, op.if, EMPTY, int(2), op.set, local, op.end]), sum] },
  },
});
assertEqual([e.recursive(3), e.branching(999)], [(COUNT * (COUNT - 1)) / 2, 2 * (COUNT - 1000)]);
assertThrows(RangeError, () => e.recursive(-1), 'Maximum call stack');

// More memories than the address space holds at once.
for (let i = 0; i < 20000; i++) new WebAssembly.Memory({ initial: 0 });

// The first error is the one reported, whichever thread finds it.
const filler = Array(1500).fill([int(1), op.drop]);
const large = bad => assemble({ functions: { ...Array.from({ length: 60 }, (_, i) => [filler, bad.includes(i) ? [op.const64, 0] : int(0)]) } });
assert(WebAssembly.validate(large([])));
for (const bad of [[59], [3, 50]]) {
  assertThrows(WebAssembly.CompileError, () => new WebAssembly.Module(large(bad)), `function #${bad[0]} failed: type mismatch: expected i32, got i64 @+`);
}

const bytes = assemble({ imports: { f: {} }, memory: [0, 1], functions: { f: [op.try, I32, op.get, 0, op.load, 2, 0, op.call, 0, op.catch, 0, op.end] } });
forAll(300, random => {
  const damaged = bytes.slice(0, random(4) ? undefined : random.int(1, bytes.length));
  damaged[random(damaged.length)] = random(256);
  if (WebAssembly.validate(damaged)) assert(new WebAssembly.Module(damaged) instanceof WebAssembly.Module);
  else assertThrows(WebAssembly.CompileError, () => new WebAssembly.Module(damaged), '@+');
});
