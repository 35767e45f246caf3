#!/usr/bin/env node
// Runs the commands of tests/shell/cases.js, each in a fresh folder, and checks their exit codes and output.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const common = require('./lib/common');
const cases = require('../tests/shell/cases');

const USAGE = `Usage: tools/test-shell.js [--build=FOLDER] [PART OF A NAME]...`;
const options = common.parseCommandLine(USAGE, { build: path.join(common.root, 'build') });

/**
 * @param {string} text
 * @param {string | RegExp} expected
 */
const matches = (text, expected) => (typeof expected === 'string' ? text === expected : expected.test(text));

/** @param {(typeof cases)[number]} test */
async function passes({ name, command, files = {}, status = 0, stdout = '', stderr = '' }) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'vtwin-')));
  for (const [file, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), contents);
  }
  const script = `BUILD=$1 ROOT=$2 PATH=$1:$PATH; ${command}`;
  const outcome = await common.run(['sh', '-c', script, 'sh', path.resolve(options.build), common.root], {
    seconds: 60,
    cwd: folder,
  });
  fs.rmSync(folder, { recursive: true });
  const [out, err] = [outcome.stdout, outcome.stderr].map(text => text.replaceAll(folder, '/here'));
  if (outcome.status === status && matches(out, stdout) && matches(err, stderr)) return true;
  console.log(`${name}: ${command}`);
  console.log({ expected: { status, stdout, stderr }, got: { status: outcome.status, stdout: out, stderr: err } });
  return false;
}

async function main() {
  common.requireShell(path.join(options.build, 'vtwin'));
  const chosen = cases.filter(test => options.names.length === 0 || options.names.some(part => test.name.includes(part)));
  let failed = 0;
  await common.inParallel(chosen, common.coreCount, async test => {
    if (!(await passes(test))) failed++;
  });
  common.finish(chosen.length - failed, failed);
}

main();
