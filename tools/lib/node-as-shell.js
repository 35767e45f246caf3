// Runs scripts on Node with the shell's `print` and `loadAddon`: `node node-as-shell.js FILE...`.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

Object.assign(globalThis, {
  /** @param {unknown[]} values */
  print: (...values) => void fs.writeSync(1, `${values.map(String).join(' ')}\n`),
  /** @param {string} file */
  loadAddon: file => require(path.resolve(file)),
});
for (const filename of process.argv.slice(2)) vm.runInThisContext(fs.readFileSync(filename, 'utf8'), { filename });
