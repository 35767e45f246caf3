#!/usr/bin/env node
// Runs generated programs in the interpreter, the JIT and optionally V8, and reports any that differ.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const common = require('./lib/common');
const { driverScript } = require('./fuzz/driver');
const { generate } = require('./fuzz/generate');
const { reduce } = require('./fuzz/reduce');

const usage = `Usage: tools/fuzz.js [OPTION...] [FILE]

Compares each engine with the interpreter, on generated programs or on FILE, and prints the seeds that differ.

  --seed=N        the first seed (1)
  --count=N       how many programs (500)
  --thresholds=L  the JIT thresholds to try (0,200,3000)
  --v8=NODE       also compare with this Node.js, version 24 or later
  --flags=FLAGS   more flags for the JIT's runs, such as --gc-stress
  --reduce        shrink each program that differs, and save it in the shell's folder
  --coverage      count opcodes, compilations, optimizations and deoptimizations; fail if one never occurs
  --print         only print the programs
  --shell=FILE    the shell (build/vtwin)
  --jobs=N        processes at a time (one for each core)`;

const options = common.parseCommandLine(usage, {
  seed: 1, count: 500, thresholds: '0,200,3000', v8: '', flags: '', reduce: false, coverage: false, print: false,
  shell: common.defaultShell, jobs: common.coreCount,
});

const BATCH_SIZE = 50;
const COVERAGE_PROGRAMS = 500;

/**
 * @typedef {{name: string, command: string[]}} Engine
 * @typedef {{name: string, source: string}} Program
 */

/** @param {string[]} flags @returns {Engine} */
const shellWith = flags => ({ name: flags.join(' '), command: [options.shell, '--test262', ...flags] });

const interpreter = shellWith(['--jitless']);
const compilers = options.thresholds.split(',').filter(Boolean).map(n => shellWith([`--jit-threshold=${n}`, ...common.words(options.flags)]));
const rivals = options.v8 ? [...compilers, { name: 'V8', command: [options.v8, '--unhandled-rejections=none'] }] : compilers;

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vtwin-fuzz-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
let fileCount = 0;

/** @param {Engine} engine @param {string[]} sources @param {{isVerbose?: boolean, seconds?: number}} settings */
async function execute(engine, sources, { isVerbose = false, seconds = 10 + sources.length } = {}) {
  const file = path.join(folder, `${fileCount++}.js`);
  fs.writeFileSync(file, driverScript(sources, isVerbose));
  const outcome = await common.run([...engine.command, file], { seconds });
  fs.rmSync(file);
  return outcome;
}

/**
 * One result for each program. A failed process is split until the program at fault stands alone.
 * @param {Engine} engine
 * @param {string[]} sources
 * @returns {Promise<string[]>}
 */
async function resultsOf(engine, sources) {
  const { status, stdout, stderr } = await execute(engine, sources);
  if (status === 0) return stdout.trim().split('\n');
  if (sources.length === 1) return [`[${status}] ${common.describeFailure(0, stderr)}`];
  const half = sources.length >> 1;
  return [...(await resultsOf(engine, sources.slice(0, half))), ...(await resultsOf(engine, sources.slice(half)))];
}

/** @param {string} result */
const isFailure = result => result.startsWith('[');

/** Saves a smaller program that differs in the same way, and shows where. @param {Program} program @param {Engine} engine */
async function reduceAndSave({ name, source }, engine) {
  /** @param {string} candidate */
  async function symptom(candidate) {
    const expected = await execute(interpreter, [candidate], { seconds: 2 });
    if (expected.status !== 0) return `interpreter ${expected.status}`;
    const actual = await execute(engine, [candidate], { seconds: 4 });
    return `${actual.status} ${actual.stdout === expected.stdout}`;
  }
  const original = await symptom(source);
  if (original === '0 true') return console.log('  differs only after other programs');
  const reduced = await reduce(source, async candidate => (await symptom(candidate)) === original);
  const file = path.join(path.dirname(options.shell), `fuzz-${path.basename(name, '.js')}.js`);
  fs.writeFileSync(file, `${reduced}\n`);
  const [expected, actual] = await Promise.all(
    [interpreter, engine].map(async each => (await execute(each, [reduced], { isVerbose: true })).stdout.split('\n')),
  );
  const at = expected.findIndex((line, i) => line !== actual[i]);
  console.log(`  reduced to ${file}; report ${at + 1} is ${actual[at]}, and ${expected[at]} in the interpreter`);
}

/** Returns how many of the programs differ. @param {Program[]} programs */
async function compare(programs) {
  const sources = programs.map(program => program.source);
  const expected = await resultsOf(interpreter, sources);
  const results = [];
  for (const engine of rivals) results.push(await resultsOf(engine, sources));
  let differing = 0;
  for (const [i, program] of programs.entries()) {
    const rival = results.findIndex(result => result[i] !== expected[i]);
    if (rival < 0 && !isFailure(expected[i])) continue;
    differing++;
    const [engine, result] = isFailure(expected[i]) ? [interpreter, expected[i]] : [rivals[rival], results[rival][i]];
    console.log(`${program.name}: ${engine.name}: ${isFailure(result) ? result : 'differs'}`);
    if (options.reduce) await reduceAndSave(program, engine);
  }
  return differing;
}

/** The names that the compiler's sources give to ir_note(). */
function listOptimizations() {
  const files = ['src/jit', 'src/codegen'].flatMap(layer => common.listFiles(path.join(common.root, layer)));
  return files.flatMap(file => Array.from(fs.readFileSync(file, 'utf8').matchAll(/ir_note\(.*"(.*)"/g), match => match[1]));
}

/**
 * Prints what the programs make the engine do, and returns how many of the expected events never happen.
 * An opcode counts when a function that has it is first called.
 * @param {string[]} sources
 */
async function checkCoverage(sources) {
  const table = fs.readFileSync(path.join(common.root, 'src/bytecode/opcodes.h'), 'utf8');
  const opcodes = [...table.matchAll(/^ +X\((\w+),/gm)].map(match => match[1]);
  const events = ['compile: call', 'compile: loop', 'compile: resume', 'exit: guard', 'exit: unreached', 'exit: invalidated'];
  const optimizations = listOptimizations();
  const counts = new Map([...opcodes, ...events, ...optimizations].map(name => [name, 0]));
  const { stdout, stderr } = await execute(shellWith(['--jit-threshold=200', '--print-bytecode', '--trace-deopt']), sources);
  for (const [, opcode, event] of (stdout + stderr).matchAll(/^ +\d+ {2}(\w+)|^\[(.*?) at line/gm)) {
    counts.set(opcode ?? event, (counts.get(opcode ?? event) ?? 0) + 1);
  }
  for (const [, names] of stderr.matchAll(/^\[optimized: (.*)\]$/gm)) {
    for (const name of names.split(', ')) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const missing = [...counts].filter(([, count]) => count === 0).map(([name]) => name);
  console.log(`in ${sources.length} programs: ${opcodes.filter(name => counts.get(name)).length} of ${opcodes.length} opcodes`);
  for (const names of [events, optimizations]) console.log(names.map(name => `${name} ${counts.get(name)}`).join(', '));
  if (missing.length) console.log(`never reached: ${missing.join(', ')}`);
  return missing.length;
}

async function main() {
  const seeds = Array.from({ length: options.count }, (_, i) => options.seed + i);
  if (options.print) return seeds.forEach(seed => console.log(generate(seed)));
  options.shell = common.requireShell(options.shell);
  if (options.names.length) {
    const differing = await compare(options.names.map(name => ({ name, source: fs.readFileSync(name, 'utf8').trimEnd() })));
    return common.finish(options.names.length - differing, differing);
  }
  let differing = 0;
  const starts = seeds.map((_, i) => i).filter(i => i % BATCH_SIZE === 0);
  await common.inParallel(starts, options.jobs, async start => {
    const found = await compare(seeds.slice(start, start + BATCH_SIZE).map(seed => ({ name: String(seed), source: generate(seed) })));
    differing += found;
  });
  const unreached = options.coverage ? await checkCoverage(seeds.slice(0, COVERAGE_PROGRAMS).map(generate)) : 0;
  common.finish(seeds.length - differing, differing + unreached);
}

main();
