// The benchmark programs. Each is assembled into one classic script that any engine can run.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const GROUPS = {
  octane: 'Octane',
  libraries: 'Libraries',
  // These are timed and never profiled, so they show what a program that nobody tuned for can expect.
  'kept-aside': 'Libraries kept aside',
  modern: 'Modern style',
  wasm: 'WebAssembly',
  // These time a part of themselves.
  latency: 'Latency',
};

/**
 * @typedef {object} Program
 * @property {string} name
 * @property {keyof typeof GROUPS} group
 * @property {string[]} [scripts] paths under node_modules, run in order; a workload with imports is bundled instead
 * @property {string[]} [texts] paths under node_modules, which the workload finds in TEXTS by base name
 * @property {string[]} [binaries] paths under node_modules, which it reads with `workload.binary()` by base name
 */

/**
 * @param {string} name
 * @param {string[]} files
 * @returns {Program}
 */
function octane(name, files = [name]) {
  return { name, group: 'octane', scripts: ['base', ...files].map(file => `benchmark-octane/lib/octane/${file}.js`) };
}

/**
 * @param {Program['group']} group
 * @param {Record<string, string[]>} textsByName
 * @returns {Program[]}
 */
const programsIn = (group, textsByName) => Object.entries(textsByName).map(([name, texts]) => ({ name, group, texts }));

/**
 * @param {string} name
 * @param {string[]} binaries
 * @param {string[]} texts
 * @returns {Program}
 */
const wasm = (name, binaries = [], texts = []) => ({ name, group: 'wasm', binaries, texts });

/** @type {Program[]} */
const PROGRAMS = [
  ...['richards', 'deltablue', 'crypto', 'raytrace', 'earley-boyer', 'regexp', 'splay'].map(name => octane(name)),
  ...['navier-stokes', 'pdfjs', 'mandreel'].map(name => octane(name)),
  octane('gbemu', ['gbemu-part1', 'gbemu-part2']),
  octane('code-load'),
  octane('box2d'),
  octane('zlib', ['zlib', 'zlib-data']),
  octane('typescript', ['typescript', 'typescript-input', 'typescript-compiler']),
  {
    name: 'tsc',
    group: 'libraries',
    scripts: ['typescript/lib/typescript.js'],
    texts: ['typescript/lib/lib.es5.d.ts', 'marked/lib/marked.esm.js'],
  },
  { name: 'lodash', group: 'libraries', scripts: ['lodash/lodash.js'] },
  {
    name: 'marked',
    group: 'libraries',
    scripts: ['marked/lib/marked.umd.js'],
    texts: ['acorn/CHANGELOG.md', 'marked/README.md', 'marked/LICENSE.md', 'typescript/SECURITY.md'],
  },
  {
    name: 'acorn',
    group: 'libraries',
    scripts: ['acorn/dist/acorn.js'],
    texts: ['lodash/lodash.js', 'react-dom/umd/react-dom.development.js', 'marked/lib/marked.umd.js'],
  },
  {
    name: 'react-dom',
    group: 'libraries',
    scripts: ['react/umd/react.production.min.js', 'react-dom/umd/react-dom-server-legacy.browser.production.min.js'],
  },
  ...programsIn('libraries', {
    babel: ['marked/lib/marked.esm.js', 'acorn/dist/acorn.js'],
    prettier: ['acorn/dist/acorn.js', 'katex/dist/katex.css'],
    terser: ['marked/lib/marked.umd.js', 'acorn/dist/acorn.js'],
    'js-yaml': [],
    immutable: [],
    rxjs: [],
    handlebars: [],
    highlight: ['acorn/dist/acorn.js', 'typescript/lib/lib.es5.d.ts', 'katex/dist/katex.css', 'terser/README.md'],
    pako: ['react-dom/umd/react-dom.development.js'],
    decimal: [],
    zod: [],
    'date-fns': [],
    immer: [],
    semver: [],
  }),
  ...programsIn('kept-aside', {
    postcss: ['katex/dist/katex.css'],
    'markdown-it': ['terser/README.md', 'acorn/CHANGELOG.md'],
    graphql: [],
    mobx: [],
    three: [],
    katex: [],
    ajv: [],
  }),
  ...programsIn('latency', { 'load-typescript': ['typescript/lib/typescript.js'], 'gc-pause': [] }),
  { name: 'first-query', group: 'latency', binaries: ['sql.js/dist/sql-wasm.wasm'] },
  ...['c-integer', 'c-float', 'c-memory', 'c-calls', 'c-simd', 'hashes', 'merkle'].map(name => wasm(name)),
  wasm('sqlite', ['sql.js/dist/sql-wasm.wasm']),
  wasm('webp', ['@jsquash/webp/codec/enc/webp_enc_simd.wasm']),
  wasm('brotli', ['brotli-wasm/pkg.web/brotli_wasm_bg.wasm'], ['react-dom/umd/react-dom.development.js']),
  wasm('swc', ['@swc/wasm-web/wasm_bg.wasm'], ['marked/lib/marked.esm.js', 'acorn/dist/acorn.js', 'lodash/lodash.js']),
  wasm('esbuild', ['esbuild-wasm/esbuild.wasm'], ['acorn/dist/acorn.js', 'react-dom/umd/react-dom.development.js']),
  ...fs
    .readdirSync(path.join(__dirname, 'workloads/modern'))
    .map(file => /** @type {Program} */ ({ name: path.basename(file, '.js'), group: 'modern' })),
];

/**
 * A workload, with all that it imports.
 * @param {string} stem its path under workloads/, with no extension
 * @param {string} modules the node_modules folder
 * @param {boolean} hidesNode
 */
function readWorkload(stem, modules, hidesNode = false) {
  const file = path.join(__dirname, 'workloads', stem);
  if (fs.existsSync(`${file}.js`)) return fs.readFileSync(`${file}.js`, 'utf8');
  return require(path.resolve(modules, 'esbuild')).buildSync({
    stdin: { contents: fs.readFileSync(`${file}.mjs`, 'utf8'), resolveDir: path.resolve(modules) },
    absWorkingDir: path.resolve(modules),
    bundle: true,
    // Packages must take their path for browsers on Node too.
    define: { 'process.env.NODE_ENV': '"production"', ...(hidesNode && { process: 'undefined', 'globalThis.process': 'undefined' }) },
    external: hidesNode ? ['node:*', 'fs', 'path', 'crypto'] : [],
    logLevel: 'error',
    write: false,
  }).outputFiles[0].text;
}

/**
 * Builds a C kernel, and returns the module's path.
 * @param {string} name
 * @param {string} output a folder
 */
function compileKernel(name, output) {
  const module = path.join(output, `${name}.wasm`);
  const features = ['-mbulk-memory', '-msign-ext', '-mnontrapping-fptoint', ...(name === 'c-simd' ? ['-msimd128'] : [])];
  const source = path.join(__dirname, 'workloads/wasm', `${name}.c`);
  execFileSync('clang', ['--target=wasm32', '-O2', '-nostdlib', '-Wl,--no-entry', ...features, '-o', module, source]);
  return module;
}

/**
 * The sources of a program, of which the last is its workload. With `isFixed`, one of Octane's does a set amount of work, not a set time's.
 * @param {Program} program
 * @param {string} modules the node_modules folder
 * @param {string} output a folder for what has to be built
 * @param {boolean} isFixed
 */
function assembleParts({ name, group, scripts = [], texts = [], binaries = [] }, modules, output, isFixed) {
  /** @param {string} file */
  const input = file => fs.readFileSync(path.join(modules, file), 'utf8');
  const named = Object.fromEntries(texts.map(file => [path.basename(file), input(file)]));
  const paths = Object.fromEntries(binaries.map(file => [path.basename(file), path.resolve(modules, file)]));
  const isKernel = name.startsWith('c-');
  if (isKernel) paths['kernel.wasm'] = compileKernel(name, output);
  const data = `var FIXED_WORK = ${isFixed}, TEXTS = ${JSON.stringify(named)}, BINARIES = ${JSON.stringify(paths)};`;
  const workload = readWorkload(group === 'octane' ? 'octane' : `${group}/${isKernel ? 'kernel' : name}`, modules, binaries.length > 0);
  return [data, readWorkload('prelude', modules), ...scripts.map(input), workload];
}

/** @type {(program: Program, modules: string, output: string, isFixed: boolean) => string} */
const assemble = (...args) => assembleParts(...args).join('\n;\n');

/**
 * Two scripts: one that loads the program's libraries, and one that does its work.
 * @param {Program} program
 * @param {string} modules
 * @param {string} output
 */
function assembleInTwo(program, modules, output) {
  const parts = assembleParts(program, modules, output, true);
  const workload = parts.pop() ?? '';
  // A bundle is one function, which ends with the workload's own code. That part becomes a closure.
  const [start, end] = [workload.lastIndexOf('// <stdin>'), workload.lastIndexOf('})();')];
  if (start < 0) return [parts.join('\n;\n'), workload];
  const deferred = `${workload.slice(0, start)}globalThis.work = () => {${workload.slice(start, end)}};${workload.slice(end)}`;
  return [[...parts, deferred].join('\n;\n'), 'work();'];
}

module.exports = { GROUPS, PROGRAMS, assemble, assembleInTwo };
