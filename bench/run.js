#!/usr/bin/env node
// Measures vtwin beside each peer that is installed, and checks each program's result.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const common = require('../tools/lib/common');
const { findEngine } = require('./engines');
const { GROUPS, PROGRAMS, assemble } = require('./programs');

const USAGE = `Usage: bench/run.js [OPTION]... [PROGRAM | GROUP]...

Groups: ${Object.keys(GROUPS).join(', ')}, startup. The default is all of them.
Programs: ${PROGRAMS.map(program => program.name).join(' ')}

  --engines=A,B    of vtwin, vtwin-jitless, vtwin-eager (all compiled at once), v8, v8-jitless, qjs and jsc.
                   Ratios are the first one's speed over each other's (vtwin,vtwin-jitless,v8,qjs,jsc)
  --shell=FILE     vtwin's shell (build/vtwin)
  --flags='...'    more flags for it
  --peers=FOLDER   where node, qjs and jsc are, before PATH ($VTWIN_PEERS)
  --inputs=FOLDER  a folder whose node_modules has the inputs ($VTWIN_BENCH_INPUTS, or else installed in build/)
  --runs=N         keep the best of N runs (1)
  --fixed          Octane does a fixed amount of work, and is timed like the libraries
  --cpu            report processor time, which a busy machine disturbs less
  --prepare        only write the programs, to build/bench/NAME.js and NAME.fixed.js
  --timeout=S      seconds for each run (300)`;

const GNU_TIME = '/usr/bin/time';
const STARTUP_RUNS = 200;
const OUTPUT = path.join(common.root, 'build/bench');

const options = common.parseCommandLine(USAGE, {
  engines: 'vtwin,vtwin-jitless,v8,qjs,jsc',
  shell: common.defaultShell,
  flags: '',
  peers: process.env.VTWIN_PEERS ?? '',
  inputs: process.env.VTWIN_BENCH_INPUTS ?? '',
  runs: 1,
  fixed: false,
  cpu: false,
  prepare: false,
  timeout: 300,
});
const settings = { shell: options.shell, flags: common.words(options.flags), peers: options.peers };

/** @typedef {import('./engines').Engine} Engine */
/** @typedef {import('./programs').Program} Program */
/** @typedef {{figure: number, speed: number, megabytes?: number}} Measurement A higher `speed` is better. */
/** @typedef {{name: string, results: (Measurement | undefined)[]}} Row */

/** Returns the node_modules folder. */
function installInputs() {
  if (options.inputs) return path.join(options.inputs, 'node_modules');
  const folder = path.join(OUTPUT, 'inputs');
  const stamp = path.join(folder, 'installed.json');
  const lock = fs.readFileSync(path.join(__dirname, 'package-lock.json'), 'utf8');
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, 'utf8') !== lock) {
    fs.mkdirSync(folder, { recursive: true });
    for (const file of ['package.json', 'package-lock.json']) fs.copyFileSync(`${__dirname}/${file}`, `${folder}/${file}`);
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'inherit' });
    fs.writeFileSync(stamp, lock);
  }
  return path.join(folder, 'node_modules');
}

/**
 * Returns the script's path.
 * @param {Program} program
 * @param {boolean} isFixed
 */
function writeProgram(program, isFixed) {
  const file = path.join(OUTPUT, `${program.name}${isFixed && program.group === 'octane' ? '.fixed' : ''}.js`);
  fs.mkdirSync(OUTPUT, { recursive: true });
  fs.writeFileSync(file, assemble(program, installInputs(), OUTPUT, isFixed));
  return file;
}

/**
 * @param {Engine} engine
 * @param {string} file
 */
async function runScript({ command, beforeFile }, file) {
  const start = performance.now();
  const limited = ['timeout', String(options.timeout), ...command, ...beforeFile, file];
  const outcome = await common.run([GNU_TIME, '-f', '\n%U %S %M', ...limited], { seconds: options.timeout + 5 });
  const elapsed = performance.now() - start;
  const [user, system, kilobytes] = common.words(outcome.stderr).slice(-3).map(Number);
  return { ...outcome, milliseconds: options.cpu ? (user + system) * 1000 : elapsed, megabytes: kilobytes / 1024 };
}

/**
 * The best of the runs, or undefined if one went wrong.
 * @param {Engine} engine
 * @param {Program} program
 * @param {string} file
 * @param {string | undefined} expected the output, for programs that do not measure themselves
 */
async function measure(engine, program, file, expected) {
  /** @type {Measurement | undefined} */
  let best;
  for (let run = 0; run < options.runs; run++) {
    const { status, stdout, stderr, milliseconds, megabytes } = await runScript(engine, file);
    const score = Number(/^(?:score|milliseconds) (\S+)/m.exec(stdout)?.[1]);
    if (status !== 0 || (expected === undefined ? !(score > 0) : stdout !== expected)) {
      const fault = status === 0 ? `wrong output:\n${stdout}` : common.describeFailure(status, stderr);
      console.log(`${engine.name} fails ${program.name}: ${fault}`);
      if (engine.name.startsWith('vtwin')) process.exitCode = 1;
      return undefined;
    }
    const isScored = program.group === 'octane' && !options.fixed;
    const figure = isScored || program.group === 'latency' ? score : milliseconds;
    const speed = isScored ? figure : 1 / figure;
    if (!best || speed > best.speed) best = { figure, speed, megabytes };
  }
  return best;
}

/**
 * What V8 prints.
 * @param {string} file
 */
async function expectedOutput(file) {
  const { status, stdout, stderr } = await runScript(/** @type {Engine} */ (findEngine('v8', settings)), file);
  return status === 0 ? stdout : common.refuse(`V8 fails ${file}:\n${stderr}`);
}

/**
 * Starts the engine many times from `sh`, which forks more cheaply than Node.
 * @param {Engine} engine
 * @returns {Promise<Measurement | undefined>}
 */
async function measureStartup({ name, command }) {
  const count = name.startsWith('v8') ? STARTUP_RUNS / 20 : STARTUP_RUNS;
  const loop = `i=0; while [ $i -lt ${count} ]; do "$@" -e 1 || exit 1; i=$((i + 1)); done`;
  let least = Infinity;
  for (let run = 0; run < 5 * options.runs; run++) {
    const start = performance.now();
    const { status } = await common.run(['sh', '-c', loop, 'sh', ...command], { seconds: options.timeout });
    if (status !== 0) return undefined;
    least = Math.min(least, (performance.now() - start) / count);
  }
  return { figure: least, speed: 1 / least };
}

/** @param {string[]} cells */
const printCells = ([name, ...cells]) => console.log(name.padEnd(16) + cells.map(cell => cell.padStart(17)).join(''));

/** @param {number} number */
const short = number => number.toFixed(number >= 100 ? 0 : 2);

/**
 * @param {string} title
 * @param {Engine[]} engines
 */
function printHeading(title, engines) {
  console.log(`\n${title}`);
  printCells(['', ...engines.map(engine => engine.name), ...engines.slice(1).map(engine => `vs ${engine.name}`)]);
}

/** @param {Row} row */
function printRow({ name, results }) {
  const [first, ...others] = results;
  const figures = results.map(result => {
    if (!result) return '-';
    return short(result.figure) + (result.megabytes ? `${result.megabytes.toFixed(0)} MB` : '').padStart(8);
  });
  printCells([name, ...figures, ...others.map(other => (first && other ? `${short(first.speed / other.speed)}x` : '-'))]);
}

/**
 * @param {string} name
 * @param {Row[]} rows
 * @returns {Row}
 */
function geometricMean(name, rows) {
  const results = rows[0].results.map((_, column) => {
    /** @param {'figure' | 'speed'} field */
    const mean = field =>
      Math.exp(rows.reduce((sum, row) => sum + Math.log(row.results[column]?.[field] ?? NaN), 0) / rows.length);
    return Number.isNaN(mean('speed')) ? undefined : { figure: mean('figure'), speed: mean('speed') };
  });
  return { name, results };
}

/**
 * @param {string} title
 * @param {Program[]} programs
 * @param {Engine[]} engines
 */
async function runGroup(title, programs, engines) {
  if (programs.length === 0) return;
  printHeading(title, engines);
  /** @type {Row[]} */
  const rows = [];
  for (const program of programs) {
    const file = writeProgram(program, options.fixed);
    const expected = ['octane', 'latency'].includes(program.group) ? undefined : await expectedOutput(file);
    /** @type {Row} */
    const row = { name: program.name, results: [] };
    const needsWasm = program.binaries !== undefined;
    for (const engine of engines) {
      const lacksWasm = engine.name === 'qjs' || engine.name.endsWith('jitless');
      row.results.push(needsWasm && lacksWasm ? undefined : await measure(engine, program, file, expected));
    }
    printRow(row);
    rows.push(row);
  }
  if (rows.length > 1) printRow(geometricMean('geometric mean', rows));
  // Engines differ most on zlib, which is asm.js.
  const others = rows.filter(row => row.name !== 'zlib');
  if (others.length > 1 && others.length < rows.length) printRow(geometricMean('  without zlib', others));
}

function findEngines() {
  if (!fs.existsSync(GNU_TIME)) common.refuse(`${GNU_TIME} is missing. On Debian: apt-get install time`);
  if (options.engines.includes('vtwin')) common.requireShell(options.shell);
  return options.engines.split(',').flatMap(name => {
    const engine = findEngine(name, settings);
    console.log(`${name.padEnd(16)}${engine?.version ?? 'not found, so it is left out'}`);
    return engine ?? [];
  });
}

async function main() {
  const names = options.names.length > 0 ? options.names : [...Object.keys(GROUPS), 'startup'];
  /** @param {string} name */
  const programsOf = name => PROGRAMS.filter(program => program.name === name || program.group === name);
  const unknown = names.find(name => name !== 'startup' && programsOf(name).length === 0);
  if (unknown) common.refuse(`There is no program or group ${unknown}\n\n${USAGE}`);
  const programs = names.flatMap(programsOf);
  if (options.prepare) {
    for (const program of programs) {
      for (const isFixed of program.group === 'octane' ? [false, true] : [false]) writeProgram(program, isFixed);
    }
    return;
  }

  const engines = findEngines();
  const timed = `milliseconds of ${options.cpu ? 'processor time for ' : ''}the whole process`;
  for (const [group, title] of Object.entries(GROUPS)) {
    const figure = group === 'octane' && !options.fixed ? 'score, higher is better' : group === 'latency' ? 'milliseconds' : timed;
    await runGroup(`${title}: ${figure}; peak memory`, programs.filter(program => program.group === group), engines);
  }
  if (names.includes('startup')) {
    printHeading('Start-up: milliseconds', engines);
    const results = [];
    for (const engine of engines) results.push(await measureStartup(engine));
    printRow({ name: '-e 1', results });
  }
}

main();
