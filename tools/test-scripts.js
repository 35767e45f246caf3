#!/usr/bin/env node
// Runs the script tests in each execution mode. A test passes by exiting with 0 and printing its .out, if it has one.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');

const USAGE = `Usage: tools/test-scripts.js [OPTION]... [FOLDER | FILE]...

Paths may be relative to tests/scripts. The default is all of it, and ../shared/cases and ../shared/limits.

  --shell=FILE     the shell to test (build/vtwin)
  --modes=A,B      of interpreted, compiled, stress and default (the first three)
  --flags='...'    more flags for the shell
  --own            leave out ../shared
  --verbose        print each failure's command and whole output
  --jobs=N         tests at a time
  --timeout=S      seconds for each run (60)

A test may have these comments among its first lines:
  // Flags: --test262          more flags for the shell
  // Skip: stress (why)        modes in which it does not run
Files in a folder named fixtures are not tests.`;

/** @type {Record<string, string[]>} */
const MODES = {
  interpreted: ['--jitless'],
  compiled: ['--jit-threshold=0'],
  stress: ['--gc-stress', '--verify-heap'],
  default: [],
};
const SCRIPTS = path.join(common.root, 'tests/scripts');
const HARNESS = path.join(SCRIPTS, 'harness.js');

const options = common.parseCommandLine(USAGE, {
  shell: common.defaultShell,
  modes: 'interpreted,compiled,stress',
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
 * Each run of one test.
 * @param {string} file
 */
function planRuns(file) {
  const head = fs.readFileSync(file, 'utf8').slice(0, 2000);
  const isOwn = file.startsWith(SCRIPTS);
  const flags = common.words(`${/^\/\/ Flags:(.*)/m.exec(head)?.[1] ?? ''} ${options.flags}`);
  // The shared scripts are about size, which collecting at every turn would multiply.
  const skipped = isOwn ? (/^\/\/ Skip:([^(\n]*)/m.exec(head)?.[1] ?? '') : 'stress';
  return options.modes
    .split(',')
    .filter(mode => !skipped.includes(mode))
    .map(mode => {
      const modeFlags = MODES[mode] ?? common.refuse(`There is no mode ${mode}`);
      return { file, mode, args: [...modeFlags, ...flags, ...(isOwn ? [HARNESS] : []), file] };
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
  await common.inParallel(runs, options.jobs, async ({ file, mode, args }) => {
    const outcome = await common.run([shell, ...args], { seconds: options.timeout, cwd: path.dirname(file) });
    const fault = judge(file, outcome);
    if (fault === undefined) return;
    failed++;
    console.log(`${path.relative(common.root, file)} (${mode})  ${fault}`);
    if (options.verbose) console.log(`${[shell, ...args].join(' ')}\n${outcome.stdout}${outcome.stderr}`);
  });
  common.finish(runs.length - failed, failed);
}

main();
