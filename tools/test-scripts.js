#!/usr/bin/env node
// Runs the script tests in each execution mode. A test passes by exiting with 0 and printing its .out, if it has one.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const common = require('./lib/common');

const USAGE = `Usage: tools/test-scripts.js [OPTION]... [FOLDER | FILE]...

Paths may be relative to tests/scripts. The default is all of it, and ../shared/cases and ../shared/limits.

  --shell=FILE     the shell to test (build/vtwin)
  --modes=A,B      of interpreted, compiled, stress, snapshot and default (the first four)
  --flags='...'    more flags for the shell
  --own            leave out ../shared
  --verbose        print each failure's command and whole output
  --jobs=N         tests at a time
  --timeout=S      seconds for each run (60)

A test may have these comments among its first lines:
  // Flags: --test262          more flags for the shell
  // Skip: stress (why)        modes in which it does not run
In the mode snapshot, the harness is saved and the test runs from that. A line that starts with "// Snapshot:" ends a
set-up that is saved too; such a test runs that way in every mode.
Files in a folder named fixtures are not tests.`;

/** @type {Record<string, string[]>} */
const MODES = {
  interpreted: ['--jitless'],
  compiled: ['--jit-threshold=0'],
  stress: ['--gc-stress', '--verify-heap'],
  snapshot: [],
  default: [],
};
const SCRIPTS = path.join(common.root, 'tests/scripts');
const HARNESS = path.join(SCRIPTS, 'harness.js');

const options = common.parseCommandLine(USAGE, {
  shell: common.defaultShell,
  modes: 'interpreted,compiled,stress,snapshot',
  flags: '',
  own: false,
  verbose: false,
  jobs: common.coreCount,
  timeout: 60,
});

function selectStarts() {
  if (options.names.length > 0) {
    return options.names.map(name => {
      const candidates = [path.resolve(SCRIPTS, name), path.resolve(name), path.resolve(common.sharedFolder, name)];
      return candidates.find(fs.existsSync) ?? common.refuse(`${name} does not exist`);
    });
  }
  if (options.own) return [SCRIPTS];
  const shared = ['cases', 'limits'].map(name => path.join(common.sharedFolder, name)).filter(fs.existsSync);
  if (shared.length === 0) console.log(`Skipping the cases and limits of ${common.sharedFolder}, which is missing`);
  return [SCRIPTS, ...shared];
}

/**
 * The shell's inputs for a test's set-up, and those for the rest. Both parts keep their line numbers.
 * @param {string} file
 * @param {string} source
 * @param {boolean} isOwn
 */
function splitInputs(file, source, isOwn) {
  const harness = isOwn ? [HARNESS] : [];
  const end = source.search(/^\/\/ Snapshot:/m);
  if (end < 0) return [harness, [file]];
  const setUp = source.slice(0, end);
  return [[...harness, '-e', setUp], ['-e', setUp.replace(/.+/g, '') + source.slice(end)]];
}

/**
 * Each run of one test.
 * @param {string} file
 */
function planRuns(file) {
  const source = fs.readFileSync(file, 'utf8');
  const head = source.slice(0, 2000);
  const isOwn = file.startsWith(SCRIPTS);
  const flags = common.words(`${/^\/\/ Flags:(.*)/m.exec(head)?.[1] ?? ''} ${options.flags}`);
  // The shared scripts are about size, which collecting at every turn would multiply, and have no set-up.
  const skipped = isOwn ? (/^\/\/ Skip:([^(\n]*)/m.exec(head)?.[1] ?? '') : 'stress snapshot';
  return options.modes
    .split(',')
    .filter(mode => !skipped.includes(mode))
    .map(mode => {
      const modeFlags = MODES[mode] ?? common.refuse(`There is no mode ${mode}`);
      const [setUp, test] = splitInputs(file, source, isOwn);
      const isSaved = mode === 'snapshot' || test[0] !== file;
      return { file, mode, flags: [...modeFlags, ...flags], setUp, test, isSaved };
    });
}

/**
 * What went wrong, or undefined if nothing did.
 * @param {string} file
 * @param {common.Outcome} outcome
 */
function judge(file, { status, stdout, stderr }) {
  if (status !== 0) return common.describeFailure(status, stderr);
  const expectedFile = file.replace(/\.m?js$/, '.out');
  if (!fs.existsSync(expectedFile)) return undefined;
  const expected = fs.readFileSync(expectedFile, 'utf8');
  if (stdout === expected) return undefined;
  const [wanted, got] = [expected, stdout].map(text => [...text.split('\n'), '(the end)']);
  const line = wanted.findIndex((text, index) => text !== got[index]);
  return `line ${line + 1}: expected "${wanted[line]}", got "${got[line]?.slice(0, 200)}"`;
}

async function main() {
  const shell = common.requireShell(options.shell);
  const runs = selectStarts()
    .flatMap(common.listFiles)
    .filter(file => /\.m?js$/.test(file) && file !== HARNESS && !file.includes('/fixtures/'))
    .flatMap(planRuns);
  let failed = 0;
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'vtwin-'));
  await common.inParallel([...runs.entries()], options.jobs, async ([number, { file, mode, flags, setUp, test, isSaved }]) => {
    const snapshot = path.join(scratch, String(number));
    const settings = { seconds: options.timeout, cwd: path.dirname(file) };
    let args = [...flags, ...setUp, ...(isSaved ? [`--make-snapshot=${snapshot}`] : test)];
    let outcome = await common.run([shell, ...args], settings);
    if (isSaved && outcome.status === 0) {
      args = [...flags, `--snapshot=${snapshot}`, ...test];
      outcome = await common.run([shell, ...args], settings);
    }
    const fault = judge(file, outcome);
    if (fault === undefined) return;
    failed++;
    console.log(`${path.relative(common.root, file)} (${mode})  ${fault}`);
    if (options.verbose) console.log(`${[shell, ...args].join(' ')}\n${outcome.stdout}${outcome.stderr}`);
  });
  fs.rmSync(scratch, { recursive: true });
  common.finish(runs.length - failed, failed);
}

main();
