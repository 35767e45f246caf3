// Skip: interpreted (WebAssembly needs executable memory)
// Calls both ways convert alike from the interpreter and from compiled code, whatever they are given.
import { EXTERN, F32, F64, I32, I64, V128, instantiate, op } from './fixtures/assembler.mjs';

const conversions = [[I32, x => x | 0], [F32, Math.fround], [F64, x => +x], [EXTERN, x => x]];
const oddities = [0.5, -0, NaN, 2 ** 31, -(2 ** 53), Infinity, '7', null, undefined, true, { valueOf: () => 3 }];
for (const [type, convert] of conversions) {
  let reply;
  const signature = { params: [type], results: [type] };
  const { same, ask } = instantiate({
    imports: { f: signature },
    functions: { same: { ...signature, code: [op.get, 0] }, ask: { ...signature, code: [op.get, 0, op.call, 0] } },
  }, { f: x => (assertEqual(x, convert(reply)), reply) });
  const check = new Function('same', 'ask', 'convert', 'return x => Object.is(same(x), convert(x)) && Object.is(ask(x), convert(x))')(same, ask, convert);
  for (const value of [...Array(3000).keys(), ...oddities]) assert(check((reply = value)), `${type} with ${value}`);
  assertEqual(same(), convert(undefined));
}

// More values than registers, in and out.
const params = Array(12).fill([I32, F64, I64, F32]).flat();
const gets = params.map((_, i) => [op.get, i]);
const many = instantiate({
  imports: { f: { params, results: params } },
  functions: { pass: { params, results: params, code: [gets, op.call, 0] }, vectors: { params: [V128], results: [], code: [] } },
}, { f: (...values) => values });
const values = params.map((type, i) => (type === I64 ? -BigInt(i) : type === I32 ? i : i + 0.5));
assertEqual(many.pass(...values), values);
assertThrows(TypeError, () => many.pass(1, 2, 3));
assertThrows(TypeError, () => many.vectors(0), 'type incompatibility');

// A trap reaches the handler of a hot loop, whose variables survive it.
const { divide } = instantiate({ functions: { divide: { params: [I32, I32], code: [op.get, 0, op.get, 1, op.divide] } } });
let sum = 0, traps = 0;
for (let i = 0; i < 30000; i++) {
  try {
    sum += divide(i, i % 1000 ? i : 0);
  } catch {
    traps++;
  }
}
assertEqual([sum, traps], [29970, 30]);
