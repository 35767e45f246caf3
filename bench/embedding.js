#!/usr/bin/env node
// Measures what embedding costs through v8.h, beside V8 and QuickJS.
'use strict';

const path = require('node:path');
const common = require('../tools/lib/common');
const cxx = require('../tools/lib/cxx');

const usage = `Usage: bench/embedding.js [OPTION]...

Prints the six embedding costs, and how many times less each is than the better peer's. Fails if one is more,
or if their geometric mean is under 2.

  --build=FOLDER  where libvtwin.so is (build)
  --peers=FOLDER  the bin folder of an installation of Node.js and QuickJS with their libraries ($VTWIN_PEERS)`;

const options = common.parseCommandLine(usage, { build: path.join(common.root, 'build'), peers: process.env.VTWIN_PEERS ?? '' });
const REQUIRED_MEAN = 2;

/**
 * Each cost's unit, and what divides the programs' figure to give it.
 * @type {Record<string, [string, number]>}
 */
const costs = {
  memory: ['KB', 1], isolate: ['µs', 1000], context: ['µs', 1000], 'call-in': ['ns', 1], 'call-out': ['ns', 1], object: ['ns', 1],
};

/** @param {string} name @param {string} source @param {import('../tools/lib/cxx').Flags} flags */
async function measure(name, source, flags) {
  const program = path.resolve(options.build, `bench/embedding-${name}`);
  const complaints = await cxx.buildProgram(program, ['-O2', path.join(__dirname, 'embedding', source)], flags);
  if (complaints) common.refuse(complaints);
  const { status, stdout, stderr } = await common.run([program], { seconds: 300 });
  if (status !== 0) common.refuse(`${name}: ${common.describeFailure(status, stderr)}`);
  return Object.fromEntries(stdout.trim().split('\n').map(common.words).map(([cost, value]) => [cost, Number(value) / costs[cost][1]]));
}

/** @param {string} label @param {string[]} cells */
const printRow = (label, cells) => console.log(label.padEnd(16) + cells.map(cell => cell.padStart(12)).join(''));

async function main() {
  const prefix = options.peers && path.dirname(options.peers);
  const engines = [
    { name: 'vtwin', source: 'through_v8.cc', flags: cxx.vtwinFlags(options.build) },
    { name: 'v8', source: 'through_v8.cc', flags: prefix && cxx.v8Flags(prefix) },
    { name: 'quickjs', source: 'through_quickjs.cc', flags: prefix && cxx.quickjsFlags(prefix) },
  ];
  /** @type {Map<string, Record<string, number>>} */
  const figures = new Map();
  for (const { name, source, flags } of engines) {
    if (flags) figures.set(name, await measure(name, source, flags));
    else console.log(`${name} is missing: see --peers`);
  }
  const [own, ...peers] = figures.values();
  printRow('', [...figures.keys(), peers.length ? 'vs better' : '']);
  const ratios = Object.entries(costs).map(([cost, [unit]]) => {
    const ratio = Math.min(...peers.map(peer => peer[cost])) / own[cost];
    printRow(`${cost} (${unit})`, [...[own, ...peers].map(each => each[cost].toFixed(1)), peers.length ? `${ratio.toFixed(2)}x` : '']);
    return ratio;
  });
  if (!peers.length) return;
  const mean = ratios.reduce((a, b) => a * b) ** (1 / ratios.length);
  console.log(`geometric mean: ${mean.toFixed(2)}x`);
  process.exitCode = mean >= REQUIRED_MEAN && ratios.every(ratio => ratio >= 1) ? 0 : 1;
}

main();
