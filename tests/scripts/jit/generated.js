// Flags: --jit-threshold=200
// Seeded random programs print the same checksums in every tier. Each is warmed up on a few kinds of value and then
// meets others, so that its speculations fail. For more: vtwin generated.js -- FIRST COUNT [show]

const [FIRST = 0, COUNT = 12, SHOW] = globalThis.arguments ?? [];

let state;
function below(limit) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % limit;
}
const pick = (list) => list[below(list.length)];
const choose = (makers) => pick(makers)();

const KINDS = [
  ['0', '1', '2', '3', '7', '-1', '-6', '255'],
  ['0', '1', '5', '2147483647', '-2147483648', '65536', '1073741824'],
  ['0.5', '-0', '2.5', '-1.5', 'NaN', '4294967295', '1e21', 'Infinity', '3'],
  ['""', '"a"', '"7"', '"x"', '"\\u20acuro"', '"abc".repeat(9) + "d".repeat(30)'],
  ['true', 'false', 'null', 'undefined'],
  ['new Point(1, 2)', 'new Derived(3)', '({x: 1.5})', '({y: 2, x: 4})', '[1, 2]', '[0.5, , "q"]', 'counted'],
];
const BINARY = '+ - * / % + - & | ^ << >> >>> < <= > >= == != === !== && || ??'.split(' ');
const VARIABLES = ['a', 'b', 'c', 'd', 'e', 'captured', 'shared'];
const ARRAYS = ['list', 'bytes', 'words', 'floats', 'clamped', 'singles'];
const PRELUDE = `
  let effects = 0;
  const counted = { valueOf() { return ++effects; } };
  function Point(x, y) { this.x = x; this.y = y; }
  Point.prototype.sum = function (k) { return this.x + k; };
  class Derived extends Point {
    #hidden = 1;
    constructor(x) { super(x, 0); this.z = x; }
    sum(k) { return super.sum(k) - this.#hidden++; }
    get w() { return this.z; }
    set w(v) { this.z = v; }
  }
  const list = [1, 2, 3, 4], bytes = new Int8Array(8), words = new Uint32Array(8), floats = new Float64Array(8);
  const clamped = new Uint8ClampedArray(8), singles = new Float32Array(8), points = [new Point(1, 2), new Derived(2)];
  const small = (v) => typeof v === 'string' && v.length > 99 ? v.length : v;
  const second = function () { return arguments.length > 1 ? arguments[1] : -1; };
  const forward = function () { return second.apply(this, arguments); };
  const risky = (v) => { if (v === 3) throw v; return v; };
  const rest = (first, ...others) => others.length + first;
`;

let callable, depthOfLoops, inGenerator;

function index() {
  return below(4) ? `${expression(1)} & ${pick([3, 3, 7, 15])}` : pick(VARIABLES) + ' % 9';
}

function expression(depth) {
  if (depth === 0) return below(4) ? pick(VARIABLES) : `(${pick(KINDS[below(4) ? 0 : below(5)])})`;
  const e = () => expression(below(depth));
  if (below(2)) return `(${e()} ${pick(BINARY)} ${e()})`;
  return choose([
    () => `(${pick(['-', '+', '~', '!', 'typeof '])}${e()})`,
    () => `(${e()} ? ${e()} : ${e()})`,
    () => `((${e()} + ${e()}) | 0)`,
    () => `(${pick(VARIABLES)}${pick(['++', '--'])})`,
    () => `Math.${pick(['floor', 'round', 'ceil', 'trunc', 'abs', 'sqrt', 'fround', 'clz32'])}(${e()})`,
    () => `Math.${pick(['min', 'max', 'imul'])}(${e()}, ${e()})`,
    () => `${pick(ARRAYS)}[${index()}]`,
    () => `${pick(VARIABLES)}?.${pick(['x', 'y', 'length', 'w'])}`,
    () => `points[${e()} & 1].${pick(['x', 'w', `sum(${e()})`])}`,
    () => `new ${pick(['Point', 'Derived'])}(${e()}, ${e()}).${pick(['x', 'y', 'sum(1)'])}`,
    () => `({p: ${e()}, q: ${e()}}).${pick(['p', 'q'])}`,
    () => `[${e()}, ${e()}][${index()}]`,
    () => `"hello"${pick([`[${index()}]`, `.charCodeAt(${index()})`, `.charAt(${index()})`])}`,
    () => `(typeof ${e()} === "${pick(['number', 'string', 'object', 'undefined', 'boolean', 'function'])}")`,
    () => `(${e()} instanceof ${pick(['Point', 'Derived', 'Array'])})`,
    () => `${pick(['second', 'forward', 'risky', 'rest', ...callable, ...callable])}(${e()}${below(4) ? `, ${e()}` : ''})`,
    () => `second.call(${e()}, ${e()}, ${e()})`,
    () => `((v) => v + ${e().replace(/yield/g, '')})(${e()})`,
    () => (inGenerator ? `(yield ${e()})` : 'list.pop()'),
  ]);
}

function loop(head, depth) {
  depthOfLoops++;
  const body = statements(depth - 1);
  depthOfLoops--;
  return `${head} { ${body} }`;
}

function statement(depth) {
  const e = () => expression(1 + below(3));
  const assignment = () => `${pick(VARIABLES)} = ${below(3) ? e() : `small(${e()})`};`;
  const block = () => `{ ${statements(depth - 1)} }`;
  if (depth === 0 || below(2)) return assignment();
  return choose([
    () => `${pick(VARIABLES)} ${pick(['-=', '*=', '|=', '>>>='])} ${e()};`,
    () => `${pick(ARRAYS)}[${index()}] = ${e()};`,
    () => `points[${below(2)}].${pick(['x', 'y', 'w', 'extra'])} = small(${e()});`,
    () => `if (list.length < 20) list.push(small(${e()}));`,
    () => `if (${e()}) ${block()} else ${block()}`,
    () => `if (${e()}) ${depthOfLoops ? pick(['break', 'continue']) : `return ${e()}`};`,
    () => loop(`for (let i = 0; i < ${1 + below(5)}; i++, ${pick(VARIABLES)} = ${pick(['i', 'i / 2', 'a', 'b'])})`, depth),
    () => loop(`for (${pick(VARIABLES)} of [${e()}, 2, 3])`, depth),
    () => loop(`for (${pick(VARIABLES)} in points[0])`, depth),
    () => `switch (${e()}) { case 0: ${block()} case 1: case 2: ${block()} break; case 3: case 5: ${assignment()} default: }`,
    () => `try ${block()} catch (error) { ${pick(VARIABLES)} = typeof error; }`,
    () => `try ${block()} finally { ${assignment()} }`,
    () => `[${pick(VARIABLES)}, ${pick(VARIABLES)}] = [${e()}, ${e()}];`,
  ]);
}

function statements(depth) {
  return Array.from({ length: 1 + below(3) }, () => statement(depth)).join('\n') + '\nshared = small(shared);';
}

function program() {
  let source = PRELUDE;
  callable = [];
  for (let i = 0; i < 3; i++) {
    depthOfLoops = 0;
    inGenerator = below(5) === 0;
    const body = `var c = 1, d = a, e = 0.5, captured = 2; ${statements(i + 1)} return ${expression(2)};`;
    source += inGenerator
      ? `function* g${i}(a, b) { ${body} }
         function f${i}(a, b) { for (const g = g${i}(a, b); ; ) { const r = g.next(a); a = small(r.value); if (r.done) return a; } }\n`
      : `function f${i}(a, b) { ${body} }\n`;
    callable.push(`f${i}`);
  }
  const values = (kinds) => `[${kinds.flatMap(() => KINDS[pick(kinds)])}]`;
  const phases = [[below(3)], [below(3), below(6)], [0, 1, 2, 3, 4, 5]].map(values);
  return `${source}
    for (const values of [${phases}]) {
      for (let i = 0; i < 60; i++) {
        shared = values[0];
        try { record(f2(values[i % values.length], values[(i * 7 + 1) % values.length])); } catch (error) { record(typeof error); }
        record(shared);
      }
    }
    [effects, ...list, ...bytes, ...words, ...floats, ...clamped, ...singles].forEach(record);`;
}

for (let seed = Number(FIRST); seed < Number(FIRST) + Number(COUNT); seed++) {
  state = Math.imul(seed + 1, 0x9e3779b1);
  const source = program();
  let checksum = 0;
  if (SHOW) print(source);
  new Function('record', source)((value) => {
    const text = typeof value === 'object' ? typeof value : Object.is(value, -0) ? '-0' : typeof value + value;
    if (SHOW) print(text.slice(0, 99));
    for (let i = 0; i < Math.min(text.length, 99); i++) checksum = (Math.imul(checksum, 31) + text.charCodeAt(i)) | 0;
  });
  print(seed, checksum);
}
