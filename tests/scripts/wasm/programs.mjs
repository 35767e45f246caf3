// Skip: interpreted (WebAssembly needs executable memory)
// Random functions compute what their twins in JavaScript do. They have many locals, loops, branches and calls.
import { EMPTY, I32, I64, V128, instantiate, int, leb, op, vector } from './fixtures/assembler.mjs';

const operators = [[op.add, (a, b) => `(${a} + ${b} | 0)`], [op.sub, (a, b) => `(${a} - ${b} | 0)`], [op.xor, (a, b) => `(${a} ^ ${b})`],
  [op.mul, (a, b) => `Math.imul(${a}, ${b})`], [op.shr, (a, b) => `(${a} >>> ${b} | 0)`], [op.below, (a, b) => `+(${a} >>> 0 < ${b} >>> 0)`]];

// Each part is a pair: its code and its source. Local 1 is fuel, which every loop spends.
function generate(random, index, localCount, size) {
  const local = () => random.int(2, localCount - 1);
  function expression(depth) {
    const kind = random(depth > 0 ? 9 : 2), n = random.pick([random(9), random(2 ** 32) | 0, 2 ** random(31)]), v = random(4) ? local() : 0;
    if (kind < 2) return kind ? [[op.get, leb(v)], `v${v}`] : [int(n), `(${n})`];
    const [a, x] = expression(depth - 1);
    if (kind === 2) return [[a, int(n & 3), op.shl], `(${x} << ${n & 3})`];
    if (kind === 3 && n) return random(2) ? [[a, int(n), op.divide], `((${x} >>> 0) / ${n >>> 0} | 0)`] : [[a, int(n), op.remainder], `((${x} >>> 0) % ${n >>> 0} | 0)`];
    if (kind === 4) return index > 0 ? (callee => [[a, op.call, callee], `f${callee}(${x})`])(random(Math.min(index, 3))) : [[a, op.extend8], `(${x} << 24 >> 24)`];
    const [b, y] = expression(depth - 1), [code, write] = random.pick(operators);
    return [[a, b, code], write(x, y)];
  }
  // `labels` has the statement that branches to each, innermost first.
  function statements(labels) {
    const parts = Array.from({ length: random.int(1, 5) }, () => statement(labels));
    return [parts.map(part => part[0]), parts.map(part => part[1]).join('\n')];
  }
  function statement(labels) {
    const kind = size-- > 0 && labels.length < 6 ? random(9) : 0, [a, x] = expression(random(3)), label = `l${labels.length}`;
    const forward = labels.flatMap((text, depth) => (text ? [depth] : [])), target = () => random.pick(forward);
    const nest = (text, wrap) => wrap(...statements([text, ...labels]));
    if (kind === 3) return nest(`break ${label};`, (code, source) => [[op.block, EMPTY, code, op.end], `${label}: { ${source} }`]);
    if (kind === 4 || kind === 5) return nest('', (b, y) => nest('', (c, z) => [[a, int(1), op.and, op.if, EMPTY, b, op.else, c, op.end], `if (${x} & 1) { ${y} } else { ${z} }`]));
    if (kind === 6) {
      const repeat = [op.get, 1, int(200), op.below, op.if, EMPTY, op.get, 1, int(1), op.add, op.tee, 1, int(3), op.and, op.brIf, 1, op.end];
      return nest('', (code, source) => [[op.loop, EMPTY, code, repeat, op.end], `do { ${source} } while (v1 < 200 && ++v1 & 3);`]);
    }
    if (kind === 7 && forward.length > 0) return (depth => [[a, int(1), op.and, op.brIf, depth], `if (${x} & 1) ${labels[depth]}`])(target());
    if (kind === 8 && forward.length > 0) {
      const depths = [target(), target(), target()];
      return [[op.block, EMPTY, a, int(7), op.and, op.brTable, vector(depths.map(depth => depth + 1)), 0, op.end],
        `switch (${x} & 7) { ${depths.map((depth, i) => `case ${i}: ${labels[depth]}`).join(' ')} }`];
    }
    if (kind === 2 && random(8) === 0) return [[a, int(15), op.and, op.eqz, op.if, EMPTY, a, op.return, op.end], `if (!(${x} & 15)) return ${x};`];
    return (v => [[a, op.set, leb(v)], `v${v} = ${x};`])(local());
  }
  const body = [];
  do body.push(statement([])); while (size > 0);
  const others = Array.from({ length: localCount - 1 }, (_, i) => i + 1), kept = others.filter(() => random(3));
  return {
    locals: others.map(() => I32),
    code: [body.map(part => part[0]), op.get, 0, kept.map(v => [int(31), op.mul, op.get, leb(v), op.add])],
    source: `function f${index}(v0) { let ${others.map(v => `v${v} = 0`)};\n${body.map(part => part[1]).join('\n')}
      return [${kept.map(v => `v${v}`)}].reduce((sum, v) => Math.imul(sum, 31) + v | 0, v0); }`,
  };
}

forAll(globalThis.ROUNDS ?? 12, random => {
  const functions = [[3, 1], [4, 3], [6, 8], [random.pick([8, 25, 90]), 120]].map((shape, index) => generate(random, index, ...shape));
  const compiled = instantiate({ functions: { ...functions } })[3];
  const twin = new Function(`${functions.map(f => f.source).join('\n')} return f3;`)();
  for (const input of [0, 1, random(2 ** 31)]) assertEqual(compiled(input), twin(input));
});

// Shuffles of whole lanes, runs, and interleavings each have instructions of their own.
const memory = new WebAssembly.Memory({ initial: 1 });
new Uint8Array(memory.buffer).set([...Array(32).keys()]);
forAll(10 * (globalThis.ROUNDS ?? 12), random => {
  const size = 1 << random(4), count = 16 / size, start = random(2 * count), flip = random(2) * count, second = random(4) ? 16 : 0;
  const choose = random.pick([() => random(2 * count), () => random(count), i => i + random(2) * count, i => (start + i) % (2 * count),
    i => (i % 2) * count + (i >> 1) + (start % 2) * (count / 2), i => random(count) + (i < count / 2 ? 0 : count)]);
  const picks = Array.from({ length: count }, (_, i) => choose(i) ^ flip).flatMap(lane => Array.from({ length: size }, (_, i) => lane * size + i));
  const load = address => [int(address), op.simd, 0, 0, 0];
  const code = [int(32), load(0), op.tee, 0, second ? load(16) : [op.get, 0], op.simd, 13, picks, op.simd, 11, 0, 0];
  instantiate({ memory: [0, 1], functions: { f: { params: [], results: [], locals: [V128], code } } }, { memory }).f();
  assertEqual([...new Uint8Array(memory.buffer, 32, 16)], picks.map(pick => (second ? pick : pick % 16)));
});

// A division of 64 bits by a constant becomes a multiplication.
const divisions = [[0x7f, BigInt.asIntN, (a, b) => a / b], [0x80, BigInt.asUintN, (a, b) => a / b],
  [0x81, BigInt.asIntN, (a, b) => a % b], [0x82, BigInt.asUintN, (a, b) => a % b]];
const sleb = n => (n < 64n ? [Number(n)] : [Number(n & 127n) | 128, ...sleb(n >> 7n)]);
forAll(5 * (globalThis.ROUNDS ?? 12), random => {
  const number = () => ((BigInt(random(2 ** 32)) << 32n) + BigInt(random(2 ** 32))) >> BigInt(random(63));
  const divisor = random.pick([(number() >> 1n) + 1n, 2n ** BigInt(random(63)), 2n ** 63n - 1n, 7n]);
  const [opcode, read, divide] = random.pick(divisions);
  const { f } = instantiate({ functions: { f: { params: [I64], results: [I64], code: [op.get, 0, op.const64, sleb(divisor), opcode] } } });
  for (const dividend of [0n, -1n, 2n ** 63n, 2n ** 63n - 1n, divisor, divisor - 1n, -divisor, number(), -number()]) {
    assertEqual(f(dividend), BigInt.asIntN(64, divide(read(64, dividend), divisor)));
  }
});
