#!/usr/bin/env node
// Runs test262, Ecma's conformance suite, against the shell and the list of known failures.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');
const { Launcher } = require('./lib/launcher');

const USAGE = `Usage: tools/test262.js [OPTION]... [FOLDER | FILE]...

Paths are relative to the suite's test/ folder, such as built-ins/Array/from. The default is all that is covered.

  --shell=FILE     the shell to test (build/vtwin)
  --flags='...'    more flags for the shell, such as --flags='--gc-stress --verify-heap'
  --suite=FOLDER   an unpacked suite ($TEST262, or else ../shared/suites unpacked into build/)
  --failed         only the tests that failed when they last ran
  --one-mode       skip the strict run of tests that run in both modes
  --sample=N       only every Nth test
  --show=N         print at most N failures, then the commonest messages (40)
  --verbose        print each failure's command and whole output
  --prune          remove the tests that now pass from the known failures
  --jobs=N         tests at a time
  --timeout=S      seconds for each run (20)`;

const COVERED_FOLDERS = ['harness', 'language', 'built-ins', 'annexB', 'intl402'];
const EXCLUDED_FEATURES = new Set(
  common.words(`ShadowRealm decorators source-phase-imports source-phase-imports-module-source
    import-defer export-defer import-text import-bytes immutable-arraybuffer nonextensible-applies-to-private
    await-dictionary error-stack-accessor Iterator.prototype.join tail-call-optimization IsHTMLDDA`),
);
const KNOWN_FAILURES = path.join(common.root, 'tests/test262/known-failures.txt');

const options = common.parseCommandLine(USAGE, {
  shell: common.defaultShell,
  flags: '',
  suite: process.env.TEST262 ?? '',
  failed: false,
  'one-mode': false,
  sample: 1,
  show: 40,
  verbose: false,
  prune: false,
  jobs: common.coreCount,
  timeout: 20,
});

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {string[]} flags
 * @property {string[]} features
 * @property {string[]} includes
 * @property {string | undefined} expectedError
 */

/** The suite's folder, or undefined if there is none. */
const findSuite = () => (options.suite ? path.resolve(options.suite) : common.unpackSuite('test262'));

/**
 * Reads the little of YAML that the tests' front matter uses.
 * @param {string} suite
 * @param {string} name
 * @returns {Test}
 */
function readTest(suite, name) {
  const source = fs.readFileSync(`${suite}/test/${name}`, 'latin1');
  const matter = source.slice(source.indexOf('/*---'), source.indexOf('---*/')).replaceAll('\r', '\n');
  /** @param {string} key */
  const list = key => {
    const match = new RegExp(`^${key}:\\s*(?:\\[([^\\]]*)\\]|((?:\\s*- .*)+))`, 'm').exec(matter);
    return common.words((match?.[1] ?? match?.[2] ?? '').replace(/,|(^|\s)- |#.*/g, ' '));
  };
  const expectedError = /^negative:[^]*?type: *(\w+)/m.exec(matter)?.[1];
  return { name, flags: list('flags'), features: list('features'), includes: list('includes'), expectedError };
}

/** @param {Test} test */
function isInScope({ flags, features }) {
  return !flags.includes('CanBlockIsFalse') && !features.some(feature => EXCLUDED_FEATURES.has(feature));
}

/**
 * The shell's arguments for each mode in which the test runs.
 * @param {string} suite
 * @param {Test} test
 */
function argumentLists(suite, { name, flags, includes }) {
  const file = `${suite}/test/${name}`;
  const needed = ['assert.js', 'sta.js', ...(flags.includes('async') ? ['doneprintHandle.js'] : []), ...includes];
  const harness = flags.includes('raw') ? [] : [...new Set(needed)].map(part => `${suite}/harness/${part}`);
  const sloppy = [...harness, file];
  const strict = [...harness, '--strict', file];
  if (flags.includes('module')) return [[...harness, '--module', file]];
  if (flags.includes('onlyStrict')) return [strict];
  return flags.includes('noStrict') || flags.includes('raw') || options['one-mode'] ? [sloppy] : [sloppy, strict];
}

/**
 * What went wrong, or undefined if nothing did.
 * @param {Test} test
 * @param {{status: number | string, output: string}} outcome
 */
function judge({ flags, expectedError }, { status, output }) {
  const description = () => common.describeFailure(status, output);
  if (expectedError) {
    if (status === 1 && new RegExp(`^Uncaught ${expectedError}\\b`, 'm').test(output)) return undefined;
    return `expected ${expectedError}: ${status === 0 ? 'nothing was thrown' : description()}`;
  }
  if (status !== 0 || output.includes('Test262:AsyncTestFailure')) return description();
  return flags.includes('async') && !output.includes('Test262:AsyncTestComplete') ? 'never called $DONE' : undefined;
}

/**
 * @param {string} file
 * @returns {string[]}
 */
const readLines = file => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').filter(Boolean) : []);

/** @param {string} line */
const firstWord = line => line.split(' ')[0];

function readKnownFailures() {
  const lines = readLines(KNOWN_FAILURES).filter(line => !line.startsWith('#'));
  const bare = lines.find(line => !/^\S+ +# \S/.test(line));
  if (bare) common.refuse(`${KNOWN_FAILURES}: no reason is given for ${bare}`);
  return new Set(lines.map(firstWord));
}

/**
 * @param {string} suite
 * @param {string[]} lastFailures
 */
function selectNames(suite, lastFailures) {
  const base = `${suite}/test/`;
  const starts = (options.names.length > 0 ? options.names : COVERED_FOLDERS).map(name => {
    const start = path.resolve(base, name.replace(/^test\//, ''));
    return fs.existsSync(start) ? start : common.refuse(`${start} does not exist`);
  });
  const files = options.failed
    ? lastFailures.map(name => base + name).filter(file => starts.some(start => `${file}/`.startsWith(`${start}/`)))
    : starts.flatMap(common.listFiles);
  return files
    .filter(file => file.endsWith('.js') && !file.includes('_FIXTURE'))
    .filter((_, index) => index % options.sample === 0)
    .map(file => file.slice(base.length));
}

/**
 * Maps the name of each test that ran to what went wrong with it, if anything did.
 * @param {string} suite
 * @param {string[]} names
 */
async function runTests(suite, names) {
  const shell = [common.requireShell(options.shell), '--test262', ...common.words(options.flags)];
  const launchers = Array.from({ length: options.jobs }, () => new Launcher());
  const stopAll = () => launchers.forEach(launcher => launcher.stop());
  process.on('exit', stopAll);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

  /** @type {Map<string, string | undefined>} */
  const results = new Map();
  await common.inParallel(names, options.jobs, async (name, lane) => {
    const test = readTest(suite, name);
    if (!isInScope(test)) return;
    results.set(name, undefined);
    for (const args of argumentLists(suite, test)) {
      const outcome = await launchers[lane].run([...shell, ...args], options.timeout);
      const fault = judge(test, outcome);
      if (fault === undefined) continue;
      results.set(name, args.includes('--strict') ? `(strict) ${fault}` : fault);
      if (options.verbose) console.log(`${[...shell, ...args].join(' ')}\n${outcome.output}`);
      break;
    }
  });
  stopAll();
  return results;
}

/** @param {[string, string][]} failures */
function printFailures(failures) {
  for (const [name, fault] of failures.slice(0, options.show)) console.log(`${name}  ${fault}`);
  if (failures.length <= options.show) return;
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const [name, fault] of failures) {
    if (!groups.get(fault)?.push(name)) groups.set(fault, [name]);
  }
  console.log('\nThe commonest messages:');
  for (const [fault, names] of [...groups].sort((a, b) => b[1].length - a[1].length).slice(0, 25)) {
    console.log(`${String(names.length).padStart(6)}  ${fault}  (${names[0]})`);
  }
}

async function main() {
  const suite = findSuite();
  if (!suite) {
    console.log(`Skipping test262: ${common.sharedFolder} does not hold it, and TEST262 is not set`);
    return;
  }
  const known = readKnownFailures();
  const log = path.join(path.dirname(common.requireShell(options.shell)), 'test262-failures.txt');
  const logged = readLines(log);
  const results = await runTests(suite, selectNames(suite, logged.map(firstWord)));

  /** @type {[string, string][]} */
  const failures = [];
  const fixed = new Set();
  let expected = 0;
  for (const [name, fault] of results) {
    if (!known.has(name)) {
      if (fault !== undefined) failures.push([name, fault]);
    } else if (fault !== undefined) {
      expected++;
    } else if (!options['one-mode']) {
      fixed.add(name);
    }
  }
  if (options.prune) {
    const lines = fs.readFileSync(KNOWN_FAILURES, 'utf8').split('\n');
    fs.writeFileSync(KNOWN_FAILURES, lines.filter(line => !fixed.has(firstWord(line))).join('\n'));
  } else {
    for (const name of fixed) failures.push([name, 'passes, but is listed as a known failure: use --prune']);
  }
  const untouched = logged.filter(line => !results.has(firstWord(line)));
  fs.writeFileSync(log, [...untouched, ...failures.map(failure => failure.join('  '))].sort().join('\n') + '\n');

  printFailures(failures);
  if (failures.length > options.show) console.log(`All failures are in ${log}`);
  if (expected > 0) console.log(`${expected} known failures`);
  common.finish(results.size - failures.length - expected, failures.length);
}

main();
