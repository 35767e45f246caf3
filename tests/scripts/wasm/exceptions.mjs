// Skip: interpreted (WebAssembly needs executable memory)
// The legacy `try`, which the specification's suite leaves out, and what traps do to the frames that they leave.
import { EMPTY, I32, instantiate, int, op } from './fixtures/assembler.mjs';

let host = x => x;
const [HOST, RAISE, FOREVER, NESTED] = [0, 1, 2, 3];
const e = instantiate({
  imports: { f: {} },
  functions: {
    raise: [op.get, 0, op.throw, 0],
    forever: [op.get, 0, op.call, FOREVER],
    // Each level has values in the registers that its callee must restore.
    nested: [op.get, 0, op.if, I32, op.get, 0, int(3), op.mul, op.get, 0, int(1), op.sub, op.call, NESTED, op.add, op.get, 0, op.xor,
      op.else, int(7), op.call, HOST, op.end],
    trap: [op.unreachable],
    guarded: [op.try, I32, op.get, 0, op.call, HOST, op.catch, 0, int(1), op.add, op.catchAll, int(-1), op.end],
    delegating: [op.try, I32, op.try, I32, op.try, I32, op.get, 0, op.call, RAISE, op.delegate, 1, op.catchAll, int(0), op.end, op.catch, 0, op.end],
    rethrowing: [op.try, I32, op.get, 0, op.call, HOST, op.catchAll, op.rethrow, 0, op.end],
    summing: {
      locals: [I32],
      code: [op.loop, EMPTY, op.get, 1, op.try, I32, op.get, 0, op.call, NESTED, op.catch, 0, op.end, op.add, op.set, 1,
        op.get, 0, int(1), op.sub, op.tee, 0, op.brIf, 0, op.end, op.get, 1],
    },
  },
}, { f: x => host(x) });

assertEqual([e.guarded(4), e.delegating(9)], [4, 9]);
host = e.raise;
assertEqual([e.guarded(4), e.summing(20)], [5, 140]);
assertEqual(assertThrows(WebAssembly.Exception, () => e.nested(9)).getArg(e.tag, 0), 7);
host = () => { throw null; };
assertEqual(e.guarded(4), -1);
host = () => { throw new URIError('from the host'); };
assertThrows(URIError, () => e.rethrowing(0), 'from the host');
assertThrows(URIError, () => e.summing(5), 'from the host');

// No handler sees a trap, even one that has passed through JavaScript.
host = () => e.trap();
assertThrows(WebAssembly.RuntimeError, () => e.guarded(0), 'unreachable');
assertThrows(RangeError, () => e.forever(0), 'Maximum call stack');
