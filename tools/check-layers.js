#!/usr/bin/env node
// Checks that each C file includes only from its own layer and those below it.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');

// The folders of src/, lowest first.
const LAYERS = common.words('base unicode heap codegen regexp syntax bytecode vm interpreter builtins jit wasm snapshot api');
// These layers are used without the heap.
const WITHOUT_HEAP = ['regexp', 'syntax', 'bytecode'];
// What is outside the engine sees only the public API.
const CLIENTS = { include: ['..', 'parts'], host: ['host'], shell: ['host', 'shell'], examples: [] };
const SYSTEM_HEADER = /^(?:unistd\.h|fcntl\.h|pthread\.h|signal\.h|dlfcn\.h|sys\/|linux\/)/;

/**
 * Why `file` may not include `header`, or undefined if it may.
 * @param {string} file
 * @param {string} header
 * @param {boolean} isSystem
 */
function objection(file, header, isSystem) {
  const [top, layer] = file.split('/');
  if (isSystem) {
    return top === 'src' && layer !== 'base' && SYSTEM_HEADER.test(header) ? 'only src/base calls the OS' : undefined;
  }
  const target = header.includes('/') ? header.split('/')[0] : undefined;
  if (target === undefined || target === 'vtwin') return undefined;
  if (top !== 'src') {
    const allowed = /** @type {Record<string, string[]>} */ (CLIENTS)[top];
    return allowed.includes(target) ? undefined : 'it may use only the public API';
  }
  if (!LAYERS.includes(layer) || !LAYERS.includes(target)) return 'that is not a known layer';
  if (LAYERS.indexOf(target) > LAYERS.indexOf(layer)) return `${target} is above ${layer}`;
  return target === 'heap' && WITHOUT_HEAP.includes(layer) ? `${layer} knows no heap` : undefined;
}

const files = ['src', ...Object.keys(CLIENTS)]
  .flatMap(folder => common.listFiles(path.join(common.root, folder)))
  .filter(file => /\.(?:c|h|inc)$/.test(file));
let failed = 0;
for (const file of files) {
  const name = path.relative(common.root, file);
  const faults = [...fs.readFileSync(file, 'utf8').matchAll(/^#\s*include ([<"])([^>"]+)/gm)].flatMap(match => {
    const reason = objection(name, match[2], match[1] === '<');
    return reason ? `${name} includes ${match[2]}, but ${reason}` : [];
  });
  for (const fault of faults) console.log(fault);
  if (faults.length > 0) failed++;
}
common.finish(files.length - failed, failed);
