// Skip: interpreted (WebAssembly needs executable memory)
// Structs survive collection, and casts tell every kind of reference apart.
import { ANY, EMPTY, EXTERN, I32, instantiate, int, op } from './fixtures/assembler.mjs';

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
