// What the test runners and the benchmarks share: paths, running commands in parallel, the closing line.
'use strict';

const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const util = require('node:util');

const root = path.resolve(__dirname, '../..');
const sharedFolder = process.env.VTWIN_SHARED ?? path.resolve(root, '../shared');
const defaultShell = path.join(root, 'build/vtwin');
const coreCount = os.availableParallelism?.() ?? os.cpus().length;

/**
 * Ends the process because it was used wrongly.
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

/**
 * Parses the command line. `options` maps each name to its default, whose type is the option's type.
 * @template {Record<string, string | number | boolean>} T
 * @param {string} usage
 * @param {T} options
 * @returns {{[K in keyof T]: T[K] extends boolean ? boolean : T[K]} & {names: string[]}}
 */
function parseCommandLine(usage, options) {
  /** @type {Record<string, {type: 'boolean' | 'string'}>} */
  const types = { help: { type: 'boolean' } };
  for (const [name, value] of Object.entries(options)) {
    types[name] = { type: typeof value === 'boolean' ? 'boolean' : 'string' };
  }
  let parsed;
  try {
    parsed = util.parseArgs({ options: types, allowPositionals: true });
  } catch (error) {
    refuse(`${/** @type {Error} */ (error).message}\n\n${usage}`);
  }
  if (parsed.values.help) {
    console.log(usage);
    process.exit(0);
  }
  /** @type {any} */
  const result = { ...options, names: parsed.positionals };
  for (const [name, value] of Object.entries(parsed.values)) {
    result[name] = typeof options[name] === 'number' ? Number(value) : value;
    if (Number.isNaN(result[name])) refuse(`--${name} takes a number`);
  }
  return result;
}

/** @param {string} text */
const words = text => text.split(/\s+/).filter(Boolean);

/** @param {string} file */
function requireShell(file) {
  if (!fs.existsSync(file)) refuse(`${file} is missing: build it, or name another with --shell`);
  return path.resolve(file);
}

/**
 * The files at or under `start`, in order.
 * @param {string} start
 * @returns {string[]}
 */
function listFiles(start) {
  if (!fs.statSync(start).isDirectory()) return [start];
  return fs
    .readdirSync(start, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(entry => (entry.isDirectory() ? listFiles(`${start}/${entry.name}`) : [`${start}/${entry.name}`]));
}

/**
 * @typedef {object} Outcome
 * @property {number | string} status the exit code, the name of a signal, or 'timeout'
 * @property {string} stdout
 * @property {string} stderr
 */

/**
 * Runs a command under TZ=UTC.
 * @param {string[]} command
 * @param {{seconds: number, cwd?: string}} options
 * @returns {Promise<Outcome>}
 */
function run([program, ...args], { seconds, cwd }) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: { ...process.env, TZ: 'UTC' }, stdio: ['ignore', 'pipe', 'pipe'] });
    let stdout = '';
    let stderr = '';
    let timedOut = false;
    const timer = setTimeout(() => (timedOut = child.kill('SIGKILL')), seconds * 1000);
    child.stdout.setEncoding('utf8').on('data', text => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', text => (stderr += text));
    child.on('error', reject);
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      resolve({ status: timedOut ? 'timeout' : (code ?? String(signal)), stdout, stderr });
    });
  });
}

/**
 * Calls `work` for every item, `jobs` at a time. A lane runs one item at a time.
 * @template T
 * @param {T[]} items
 * @param {number} jobs
 * @param {(item: T, lane: number) => Promise<void>} work
 */
async function inParallel(items, jobs, work) {
  let next = 0;
  const lanes = Array.from({ length: Math.max(jobs, 1) }, async (_, lane) => {
    while (next < items.length) await work(items[next++], lane);
  });
  await Promise.all(lanes);
}

/**
 * The line of a failed run that says most about the failure.
 * @param {number | string} status
 * @param {string} output
 */
function describeFailure(status, output) {
  const line = /^Uncaught .*|^Test262:AsyncTestFailure.*|^.*(?:Sanitizer|runtime error|[fF]atal).*/m.exec(output);
  const text = (line?.[0] ?? output.trim().split('\n')[0]).slice(0, 240);
  return status === 0 || status === 1 ? text : `[${status}] ${text}`;
}

/**
 * Prints the closing line and sets the exit code.
 * @param {number} passed
 * @param {number} failed
 */
function finish(passed, failed) {
  console.log(`${passed} passed, ${failed} failed`);
  process.exitCode = failed > 0 ? 1 : 0;
}

/**
 * The folder of a suite from the shared material, unpacked into build/, or undefined if there is none.
 * @param {string} name
 */
function unpackSuite(name) {
  const build = path.join(root, 'build');
  const archive = path.join(sharedFolder, `suites/${name}.tar.xz`);
  if (!fs.existsSync(`${build}/${name}`)) {
    if (!fs.existsSync(archive)) return undefined;
    fs.mkdirSync(build, { recursive: true });
    const staging = fs.mkdtempSync(`${build}/unpack-`);
    execFileSync('tar', ['-xf', archive, '--no-same-owner', '-C', staging]);
    fs.renameSync(`${staging}/${name}`, `${build}/${name}`);
    fs.rmdirSync(staging);
  }
  return `${build}/${name}`;
}

module.exports = {
  unpackSuite,
  root,
  sharedFolder,
  defaultShell,
  coreCount,
  refuse,
  parseCommandLine,
  words,
  requireShell,
  listFiles,
  run,
  inParallel,
  describeFailure,
  finish,
};
