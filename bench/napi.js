#!/usr/bin/env node
// Measures what calls through Node-API cost, with one addon, in the shell and in Node.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const addons = require('../tools/lib/addons');
const common = require('../tools/lib/common');

const usage = `Usage: bench/napi.js [OPTION]...

Prints the nanoseconds that each use of an addon takes, and the shell's share of Node's time. Fails if that is over
a half for a call or for building an object.

  --shell=FILE    the shell to measure (build/vtwin)
  --peers=FOLDER  where Node is ($VTWIN_PEERS); by default it is the one that runs this`;

const options = common.parseCommandLine(usage, { shell: common.defaultShell, peers: process.env.VTWIN_PEERS ?? '' });
const LARGEST_SHARES = { call: 0.5, object: 0.5 };

/**
 * @param {string[]} command
 * @param {string} cwd
 * @returns {Promise<Record<string, number>>}
 */
async function measure(command, cwd) {
  const { status, stdout, stderr } = await common.run([...command, path.join(__dirname, 'napi/loops.js')], { seconds: 300, cwd });
  if (status !== 0) common.refuse(`${command[0]}: ${common.describeFailure(status, stderr)}`);
  return Object.fromEntries(stdout.trim().split('\n').map(line => line.split(': ')).map(([name, time]) => [name, Number(time)]));
}

async function main() {
  const shell = common.requireShell(options.shell);
  const folder = path.join(path.dirname(shell), 'bench');
  fs.mkdirSync(folder, { recursive: true });
  await addons.buildAddon(`${folder}/addon.node`, ['-O2', path.join(__dirname, 'napi/addon.c')]);
  const own = await measure([shell], folder);
  const node = await measure([options.peers ? path.resolve(options.peers, 'node') : process.execPath, addons.nodeRunner], folder);
  const rows = Object.keys(own).map(name => [name, own[name].toFixed(1), node[name].toFixed(1), (own[name] / node[name]).toFixed(2)]);
  for (const [label, ...cells] of [['ns', 'vtwin', 'node', 'share'], ...rows]) {
    console.log(label.padEnd(12) + cells.map(cell => cell.padStart(10)).join(''));
  }
  process.exitCode = Object.entries(LARGEST_SHARES).every(([name, share]) => own[name] <= share * node[name]) ? 0 : 1;
}

main();
