#!/usr/bin/env node
// Measures what snapshots save, beside V8, and checks that the libraries work from one.
'use strict';

const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const common = require('../tools/lib/common');
const cxx = require('../tools/lib/cxx');
const { findEngine } = require('./engines');
const { PROGRAMS, assembleInTwo } = require('./programs');

const usage = `Usage: bench/snapshot.js [OPTION]... [start | contexts | libraries]...

  start      the shell loads typescript.js and transpiles one line: from a snapshot, from source, and on Node.js
  contexts   a fresh context with lodash and marked, through v8.h, beside V8's
  libraries  each library's start from a snapshot and from source, and its workload's output from the snapshot

Fails if a figure misses its target, or an output differs.

  --build=FOLDER   where vtwin and libvtwin.so are (build)
  --peers=FOLDER   the bin folder of an installation of Node.js with its library ($VTWIN_PEERS)
  --inputs=FOLDER  a folder whose node_modules has the inputs ($VTWIN_BENCH_INPUTS, or else those of make bench)
  --runs=N         keep the best of N starts (5)`;

const options = common.parseCommandLine(usage, {
  build: path.join(common.root, 'build'),
  peers: process.env.VTWIN_PEERS ?? '',
  inputs: process.env.VTWIN_BENCH_INPUTS ?? path.join(common.root, 'build/bench/inputs'),
  runs: 5,
});
const shell = common.requireShell(path.join(options.build, 'vtwin'));
const node = /** @type {import('./engines').Engine} */ (findEngine('v8', { shell, flags: [], peers: options.peers }));
const modules = path.join(options.inputs, 'node_modules');
const scratch = path.resolve(options.build, 'bench/snapshot');
const snapshotFile = path.join(scratch, 'heap.snapshot');

/** @param {string} label @param {string[]} cells */
const printRow = (label, cells) => console.log(label.padEnd(24) + cells.map(cell => cell.padStart(12)).join(''));

/** @param {number} ratio @param {number} target */
function judge(ratio, target) {
  if (ratio < target) process.exitCode = 1;
  return `${ratio.toFixed(1)}x${ratio < target ? ' (!)' : ''}`;
}

/** Returns its path. @param {string} name @param {string} text */
function writeScript(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

/** The output, and the least milliseconds of the whole process. @param {string[]} command */
function time([program, ...args], runs = options.runs) {
  const results = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(program, args, { encoding: 'utf8', env: { ...process.env, TZ: 'UTC' } });
    if (status !== 0) common.refuse(`${[program, ...args].join(' ')}\n${stderr}`);
    return { stdout, milliseconds: performance.now() - start };
  });
  return results.sort((a, b) => a.milliseconds - b.milliseconds)[0];
}

/**
 * Saves the set-up, and then times it with the job: from the snapshot, from source, and on Node.js.
 * @param {string} name
 * @param {string} setUp
 * @param {string} job
 * @param {number[]} targets the least ratios to the last two
 */
function compareStarts(name, setUp, job, targets) {
  time([shell, writeScript('set-up.js', setUp), `--make-snapshot=${snapshotFile}`], 1);
  const whole = writeScript('whole.js', `${setUp}\n;\n${job}`);
  const commands = [[shell, `--snapshot=${snapshotFile}`, writeScript('job.js', job)], [shell, whole], [...node.command, ...node.beforeFile, whole]];
  const [restored, ...others] = commands.map(command => time(command));
  if (others.some(other => other.stdout !== restored.stdout)) common.refuse(`${name}: the outputs differ`);
  printRow(name, [
    ...[restored, ...others].map(result => result.milliseconds.toFixed(1)),
    ...others.map((other, i) => judge(other.milliseconds / restored.milliseconds, targets[i])),
    (fs.statSync(snapshotFile).size / 2 ** 20).toFixed(1),
  ]);
}

/** @param {string} title */
const printStartHeading = title => printRow(`\n${title} (ms)`.padEnd(25), ['snapshot', 'source', 'node', 'vs source', 'vs node', 'file (MB)']);

function measureStart() {
  printStartHeading('One line');
  const setUp = `globalThis.print ??= console.log;\n${fs.readFileSync(path.join(modules, 'typescript/lib/typescript.js'), 'utf8')}`;
  compareStarts('typescript', setUp, 'print(ts.transpileModule("let answer: number = 42", {}).outputText)', [2, 4]);
}

function checkLibraries() {
  printStartHeading('Loading alone');
  for (const program of PROGRAMS.filter(each => ['libraries', 'kept-aside'].includes(each.group))) {
    const [setUp, work] = assembleInTwo(program, modules, scratch);
    compareStarts(program.name, setUp, '', [0, 0]);
    const expected = time([...node.command, ...node.beforeFile, writeScript('whole.js', `${setUp}\n;\n${work}`)], 1);
    if (time([shell, `--snapshot=${snapshotFile}`, writeScript('job.js', work)], 1).stdout === expected.stdout) continue;
    console.log(`${program.name} has the wrong output from its snapshot`);
    process.exitCode = 1;
  }
}

/** Nanoseconds and kilobytes. @param {string} name @param {import('../tools/lib/cxx').Flags} flags */
async function contextCosts(name, flags) {
  const program = path.join(scratch, `contexts-${name}`);
  const complaints = await cxx.buildProgram(program, ['-O2', path.join(__dirname, 'embedding/from_snapshot.cc')], flags);
  if (complaints) common.refuse(complaints);
  const { stdout } = time([program, ...['lodash/lodash.js', 'marked/lib/marked.umd.js'].map(file => path.join(modules, file))], 1);
  return Object.fromEntries(stdout.trim().split('\n').map(common.words).map(([cost, value]) => [cost, Number(value)]));
}

async function measureContexts() {
  const peerFlags = options.peers && cxx.v8Flags(path.dirname(options.peers));
  if (!peerFlags) console.log('v8 is missing: see --peers');
  const own = await contextCosts('vtwin', cxx.vtwinFlags(options.build));
  const peer = peerFlags && (await contextCosts('v8', peerFlags));
  printRow('\nA fresh context'.padEnd(25), ['vtwin', ...(peer ? ['v8', 'vs v8'] : [])]);
  for (const cost of Object.keys(own)) {
    const [unit, scale] = cost.endsWith('memory') ? ['KB', 1] : ['µs', 1000];
    const beside = peer ? [(peer[cost] / scale).toFixed(1), judge(peer[cost] / own[cost], cost.startsWith('context') ? 2 : 1)] : [];
    printRow(`${cost} (${unit})`, [(own[cost] / scale).toFixed(1), ...beside]);
  }
}

async function main() {
  if (!fs.existsSync(modules)) common.refuse(`${modules} is missing: run bench/run.js --prepare, or see --inputs`);
  fs.mkdirSync(scratch, { recursive: true });
  /** @type {Record<string, () => unknown>} */
  const parts = { start: measureStart, contexts: measureContexts, libraries: checkLibraries };
  for (const name of options.names.length ? options.names : Object.keys(parts)) await (parts[name] ?? common.refuse(usage))();
}

main();
