// The benchmark programs. Each is assembled into one classic script that any engine can run.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const GROUPS = {
  octane: 'Octane',
  libraries: 'Libraries',
  // These are timed and never profiled, so they show what a program that nobody tuned for can expect.
  'kept-aside': 'Libraries kept aside',
  modern: 'Modern style',
  // These time a part of themselves.
  latency: 'Latency',
};

/**
 * @typedef {object} Program
 * @property {string} name
 * @property {keyof typeof GROUPS} group
 * @property {string[]} [scripts] paths under node_modules, run in order; a workload with imports is bundled instead
 * @property {string[]} [texts] paths under node_modules, which the workload finds in TEXTS by base name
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
  ...fs
    .readdirSync(path.join(__dirname, 'workloads/modern'))
    .map(file => /** @type {Program} */ ({ name: path.basename(file, '.js'), group: 'modern' })),
];

/**
 * A workload, with all that it imports.
 * @param {string} stem its path under workloads/, with no extension
 * @param {string} modules the node_modules folder
 */
function readWorkload(stem, modules) {
  const file = path.join(__dirname, 'workloads', stem);
  if (fs.existsSync(`${file}.js`)) return fs.readFileSync(`${file}.js`, 'utf8');
  return require(path.resolve(modules, 'esbuild')).buildSync({
    stdin: { contents: fs.readFileSync(`${file}.mjs`, 'utf8'), resolveDir: path.resolve(modules) },
    absWorkingDir: path.resolve(modules),
    bundle: true,
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'error',
    write: false,
  }).outputFiles[0].text;
}

/**
 * The whole source of a program. With `isFixed`, one of Octane's does a set amount of work, not a set time's.
 * @param {Program} program
 * @param {string} modules the node_modules folder
 * @param {boolean} isFixed
 */
function assemble({ name, group, scripts = [], texts = [] }, modules, isFixed) {
  /** @param {string} file */
  const input = file => fs.readFileSync(path.join(modules, file), 'utf8');
  const named = Object.fromEntries(texts.map(file => [path.basename(file), input(file)]));
  const data = `var FIXED_WORK = ${isFixed}, TEXTS = ${JSON.stringify(named)};`;
  const workload = readWorkload(group === 'octane' ? 'octane' : `${group}/${name}`, modules);
  return [data, readWorkload('prelude', modules), ...scripts.map(input), workload].join('\n;\n');
}

module.exports = { GROUPS, PROGRAMS, assemble };
