// Builds C++ programs against vtwin's v8.h, or against a peer.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./common');

/** @typedef {{compile: string[], link: string[]}} Flags */

/** @param {string} build the folder with libvtwin.so @returns {Flags} */
function vtwinFlags(build) {
  const folder = path.dirname(common.requireShell(path.join(build, 'libvtwin.so')));
  return {
    compile: ['-std=c++17', `-I${common.root}/include/vtwin/compat`],
    link: [`-L${folder}`, '-lvtwin', `-Wl,-rpath,${folder}`],
  };
}

/**
 * Undefined if the prefix has no Node.js with a shared library.
 * @param {string} prefix
 * @returns {Flags | undefined}
 */
function v8Flags(prefix) {
  const folder = path.resolve(prefix, 'lib');
  const library = fs.existsSync(folder) && fs.readdirSync(folder).find(name => name.startsWith('libnode.so'));
  if (!library) return undefined;
  return {
    compile: ['-std=c++20', '-fno-rtti', '-isystem', `${prefix}/include/node`],
    link: [path.join(folder, library), '-Wl,--allow-shlib-undefined', `-Wl,-rpath,${folder}`],
  };
}

/** @param {string} prefix @returns {Flags | undefined} */
function quickjsFlags(prefix) {
  const library = path.resolve(prefix, 'lib/quickjs/libquickjs.a');
  return fs.existsSync(library) ? { compile: ['-isystem', `${prefix}/include/quickjs`], link: [library] } : undefined;
}

/**
 * Returns the compiler's complaints, or undefined if it succeeds.
 * @param {string} output
 * @param {string[]} inputs sources and more flags
 * @param {Flags} flags
 */
async function buildProgram(output, inputs, { compile, link }) {
  fs.mkdirSync(path.dirname(output), { recursive: true });
  const command = [process.env.CXX ?? 'c++', ...compile, ...inputs, '-o', output, ...link, '-pthread'];
  const { status, stderr } = await common.run(command, { seconds: 300 });
  return status === 0 ? undefined : stderr;
}

module.exports = { vtwinFlags, v8Flags, quickjsFlags, buildProgram };
