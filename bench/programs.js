// The benchmark programs. Each is assembled into one classic script that any engine can run.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {object} Program
 * @property {string} name
 * @property {'octane' | 'libraries'} group
 * @property {string[]} scripts paths under node_modules, run in order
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
];

/**
 * The whole source of a program. With `isFixed`, one of Octane's does a set amount of work, not a set time's.
 * @param {Program} program
 * @param {string} modules the node_modules folder
 * @param {boolean} isFixed
 */
function assemble({ name, group, scripts, texts = [] }, modules, isFixed) {
  /** @param {string} file */
  const input = file => fs.readFileSync(path.join(modules, file), 'utf8');
  /** @param {string} workload */
  const own = workload => fs.readFileSync(path.join(__dirname, 'workloads', `${workload}.js`), 'utf8');
  const named = Object.fromEntries(texts.map(file => [path.basename(file), input(file)]));
  const data = `var FIXED_WORK = ${isFixed}, TEXTS = ${JSON.stringify(named)};`;
  return [data, own('prelude'), ...scripts.map(input), own(group === 'octane' ? 'octane' : name)].join('\n;\n');
}

module.exports = { PROGRAMS, assemble };
