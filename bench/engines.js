// The engines that can be measured, and how to find and start each.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {string[]} command the program and its flags; `-e CODE` may follow
 * @property {string[]} beforeFile what goes between those and a script's path
 * @property {string} version
 */

/**
 * @param {string} program
 * @param {string} peers a folder to search before PATH
 */
function locate(program, peers) {
  const folders = [peers, ...(process.env.PATH ?? '').split(':')].filter(Boolean);
  return folders.map(folder => path.resolve(folder, program)).find(fs.existsSync);
}

/**
 * @param {string} program
 * @param {string[]} args
 */
const firstLine = (program, ...args) => spawnSync(program, args, { encoding: 'utf8' }).stdout.split('\n')[0];

/**
 * Undefined if that engine is not installed.
 * @param {string} name
 * @param {{shell: string, flags: string[], peers: string}} settings
 * @returns {Engine | undefined}
 */
function findEngine(name, { shell, flags, peers }) {
  const [family, variant] = name.split('-');
  if (variant !== undefined && variant !== 'jitless' && name !== 'vtwin-eager') return undefined;
  const tier = variant ? [variant === 'jitless' ? '--jitless' : '--jit-threshold=0'] : [];
  if (family === 'vtwin') {
    return { name, command: [shell, ...flags, ...tier], beforeFile: [], version: firstLine(shell, '--version') };
  }
  if (family === 'v8') {
    const node = locate('node', peers) ?? process.execPath;
    const version = `V8 ${firstLine(node, '-p', 'process.versions.v8')}`;
    return { name, command: [node, ...tier], beforeFile: [path.join(__dirname, 'classic-script.js')], version };
  }
  const program = name === 'qjs' || name === 'jsc' ? locate(name, peers) : undefined;
  if (!program) return undefined;
  return name === 'qjs'
    ? { name, command: [program], beforeFile: ['--script', '--stack-size', '6M'], version: firstLine(program, '-h') }
    : { name, command: [program], beforeFile: [], version: 'JavaScriptCore' };
}

module.exports = { findEngine };
