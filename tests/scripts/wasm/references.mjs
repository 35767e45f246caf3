// Skip: interpreted (WebAssembly needs executable memory)
// Structs survive collection, and casts tell every kind of reference apart.
import { ANY, EMPTY, EXTERN, F32, F64, I32, instantiate, int, op } from './fixtures/assembler.mjs';

const [NODE, BASE, CHILD, GRANDCHILD, SIBLING, I31] = [0, 1, 2, 3, 4, 0x6c];
const struct = (supers, fieldCount) => [0x50, supers.length, supers, 0x5f, fieldCount, Array(fieldCount).fill([I32, 0])];
const [make, makeDefault, field] = [0, 1, 2].map(code => [op.gc, code]);
const maker = type => ({ params: [], results: [ANY], code: [makeDefault, type] });
const tester = type => ({ params: [EXTERN], code: [op.get, 0, op.gc, 26, op.gc, 20, type] });
const e = instantiate({
  types: [[0x5f, 2, I32, 0, 0x63, NODE, 0], struct([], 1), struct([BASE], 2), struct([CHILD], 3), struct([BASE], 4)],
  imports: { f: {} },
  functions: {
    // Builds a list of that many nodes, calls the host, and reads the second node's number.
    list: {
      locals: [[0x63, NODE]],
      code: [op.loop, EMPTY, op.get, 0, op.get, 1, make, NODE, op.set, 1, op.get, 0, int(1), op.sub, op.tee, 0, op.brIf, 0, op.end,
        int(0), op.call, 0, op.drop, op.get, 1, field, NODE, 1, field, NODE, 0],
    },
    base: maker(BASE), child: maker(CHILD), grandchild: maker(GRANDCHILD), sibling: maker(SIBLING), node: maker(NODE),
    isBase: tester(BASE), isChild: tester(CHILD), isNode: tester(NODE), isI31: tester(I31),
  },
}, { f: () => Array.from({ length: 200 }, () => ({})).length });

assertEqual(e.list(3000), 2);
const things = [e.base(), e.child(), e.grandchild(), e.sibling(), e.node(), 5, -(2 ** 30), 2 ** 30, 0.5, null, undefined, 'text', {}, 1n];
assertEqual([e.isBase, e.isChild, e.isNode, e.isI31].map(test => things.map(thing => test(thing)).join('')),
  ['11110000000000', '01100000000000', '00001000000000', '00000110000000']);

// Fields of every size keep their values in structs that never leave their function, through loops and merges.
const fieldTypes = [0x78, 0x77, I32, F32, I32, F64];
const toField = { [F32]: 0xb2, [F64]: 0xb7 }, fromField = { [F32]: 0xa8, [F64]: 0xaa };
const written = (i, code) => [code, toField[fieldTypes[i]] ?? []];
const read = (local, i) => [op.get, local, op.gc, i < 2 ? 3 : 2, 0, i, fromField[fieldTypes[i]] ?? []];
forAll(40, random => {
  const start = fieldTypes.map(() => random(100)), [a, b, c, d] = [0, 0, 0, 0].map(() => random(fieldTypes.length));
  const step = (to, from) => [op.get, 1, written(to, [read(1, from), int(77), op.add]), op.gc, 5, 0, to];
  const renew = [fieldTypes.map((_, i) => written(i, read(1, (i + 1) % fieldTypes.length))), make, 0, op.set, 1];
  const renews = random(2);
  const { f } = instantiate({
    types: [[0x5f, fieldTypes.length, fieldTypes.map(type => [type, 1])]],
    functions: {
      f: {
        locals: [[0x63, 0]],
        code: [start.map((value, i) => written(i, int(value))), make, 0, op.set, 1,
          op.loop, EMPTY, step(a, b), op.get, 0, int(1), op.and, op.if, EMPTY, renews ? renew : step(c, d), op.end,
          op.get, 0, int(1), op.sub, op.tee, 0, op.brIf, 0, op.end,
          int(0), fieldTypes.map((_, i) => [int(31), op.mul, read(1, i), op.add])],
      },
    },
  });
  const packed = (value, i) => (i < 2 ? (value << (24 - 8 * i)) >> (24 - 8 * i) : value);
  let model = start;
  for (let round = 9; round > 0; round--) {
    model[a] = packed(model[b] + 77, a);
    if (round & 1 && renews) model = model.map((_, i, old) => packed(old[(i + 1) % old.length], i));
    else if (round & 1) model[c] = packed(model[d] + 77, c);
  }
  assertEqual(f(9), model.reduce((sum, value) => (Math.imul(sum, 31) + value) | 0, 0));
});
