#!/usr/bin/env node
// Builds the libFuzzer targets with ASan and UBSan, runs them, and prints how much of each parser they reach.
'use strict';

const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');

const usage = `Usage: tools/libfuzzer.js [OPTION...] [TARGET...]

Needs Clang with libFuzzer, and LLVM's tools. Works in build-libfuzzer/, where each corpus grows from run to run.

  --seconds=N  for each target (60)
  --jobs=N     processes for building (one for each core)`;

const options = common.parseCommandLine(usage, { seconds: 60, jobs: common.coreCount });

/** @type {Record<string, RegExp>} the files of each target's parser */
const parsers = {
  script: /src\/syntax\/.*\.c$/,
  pattern: /src\/regexp\/(parse.*|factor)\.c$/,
  json: /src\/builtins\/json\/(parse|errors)\.c$/,
  date: /src\/builtins\/date\/parse\.c$/,
  code_cache: /src\/bytecode\/(code_cache|transfer)\.c$/,
  wasm: /src\/wasm\/(decoder|reader|types|body|control)\.c$/,
  serialized: /src\/api\/deserialize\.c$/,
};
const REQUIRED_PERCENT = 80;

const root = path.join(__dirname, '..');
const build = path.join(root, 'build-libfuzzer');
const targets = options.names.length ? options.names : Object.keys(parsers);
for (const target of targets) if (!parsers[target]) common.refuse(`There is no target ${target}`);

/** @param {string} program @param {string[]} args */
const output = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });

/** @param {string} target @returns {string} the folder */
function prepareCorpus(target) {
  const corpus = path.join(build, 'corpus', target);
  fs.mkdirSync(corpus, { recursive: true });
  const lines = fs.readFileSync(path.join(root, 'tests/fuzz/seeds', `${target}.txt`), 'latin1').split('\n');
  lines.forEach((line, index) => {
    const bytes = line.replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    fs.writeFileSync(path.join(corpus, `seed-${index}`), bytes, 'latin1');
  });
  return corpus;
}

/** @param {string} program @param {string} profile @param {RegExp} files */
function linePercent(program, profile, files) {
  output('llvm-profdata', 'merge', profile, '-o', `${profile}.merged`);
  const report = JSON.parse(output('llvm-cov', 'export', '-summary-only', program, `-instr-profile=${profile}.merged`));
  let covered = 0, count = 0;
  for (const { filename, summary } of report.data[0].files) {
    if (!files.test(filename)) continue;
    covered += summary.lines.covered;
    count += summary.lines.count;
  }
  return (100 * covered) / count;
}

/** @param {string} target @returns {boolean} whether it found nothing and reached enough */
function fuzz(target) {
  const program = path.join(build, 'tests', `${target}_fuzz`);
  const profile = path.join(build, `${target}.profile`);
  const flags = [`-max_total_time=${options.seconds}`, '-max_len=1024', '-timeout=20', '-verbosity=0', '-print_final_stats=1',
    `-artifact_prefix=${build}/${target}-`];
  const { status, stderr } = spawnSync(program, [...flags, prepareCorpus(target)],
    { encoding: 'utf8', maxBuffer: 1 << 28, env: { ...process.env, LLVM_PROFILE_FILE: profile } });
  if (status !== 0) {
    console.log(`${target}: a finding\n${stderr.slice(-6000)}`);
    return false;
  }
  const percent = linePercent(program, profile, parsers[target]);
  console.log(`${target}: ${/executed_units: (\d+)/.exec(stderr)?.[1]} inputs, ${percent.toFixed(1)}% of the parser's lines`);
  return percent >= REQUIRED_PERCENT;
}

output('cmake', '-B', build, '-DCMAKE_C_COMPILER=clang', '-DCMAKE_BUILD_TYPE=Debug', '-DVTWIN_SANITIZE=ON', '-DVTWIN_LIBFUZZER=ON');
output('cmake', '--build', build, '-j', String(options.jobs), '--target', 'fuzz_targets');
const passed = targets.filter(fuzz).length;
common.finish(passed, targets.length - passed);
