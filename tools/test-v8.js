#!/usr/bin/env node
// Tests v8.h: the suite in tests/v8, misuse, and the programs of the articles in ../shared/seeds.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');
const cxx = require('./lib/cxx');

const usage = `Usage: tools/test-v8.js [OPTION]... [suite | programs | misuse | headers]...

  --build=FOLDER  where libvtwin.so is (build)
  --v8=PREFIX     build the suite against the V8 of this Node.js installation instead
  --update        with --v8, rewrite tests/v8/expected.out
  --jobs=N        compilers at a time (one for each core)`;

const options = common.parseCommandLine(usage, { build: path.join(common.root, 'build'), v8: '', update: false, jobs: common.coreCount });
const flags = (options.v8 ? cxx.v8Flags(options.v8) : cxx.vtwinFlags(options.build)) ?? common.refuse(`${options.v8} has no libnode.so`);
const sources = path.join(common.root, 'tests/v8');
const scratch = path.resolve(options.build, options.v8 ? 'tests/v8-peer' : 'tests/v8');
const WARNINGS = options.v8 ? [] : ['-Wall', '-Wextra', '-Wpedantic', '-Werror'];
const STRESS_FLAGS = ['--gc-stress', '--verify-heap', '--jit-threshold=0'];
// These count collections, or would take minutes under stress.
const UNSTRESSED = ['isolate_state', 'isolate_heap_limit'];
let passed = 0;
let failed = 0;

/** @param {string} name @param {string | undefined | false} fault */
function report(name, fault) {
  if (!fault) return void passed++;
  failed++;
  console.log(`${name}: ${fault}`);
}

/** Undefined after reporting a failure. @param {string} name @param {string} text @param {string[]} more flags */
async function build(name, text, more = []) {
  const program = path.join(scratch, name);
  fs.writeFileSync(`${program}.cc`, text);
  const complaints = await cxx.buildProgram(program, [`${program}.cc`, ...more], flags);
  if (complaints) report(name, complaints.slice(0, 3000));
  return complaints ? undefined : program;
}

/** @param {string[]} files */
const including = files => files.map(file => `#include "${file}"\n`).join('');

/** @param {string} name @param {string[]} command @param {string} expected */
async function checkOutput(name, command, expected) {
  const { status, stdout, stderr } = await common.run(command, { seconds: 20, cwd: scratch });
  const [want, got] = [expected.split('\n'), stdout.split('\n')];
  const differences = [...want.filter(line => !got.includes(line)).map(line => `\n  - ${line}`), ...got.filter(line => !want.includes(line)).map(line => `\n  + ${line}`)];
  report(name, status === 0 ? stdout !== expected && `differs${differences.join('')}` : `[${status}] ${stderr.trim()}\n  after ${got.at(-2)}`);
}

async function testSuite() {
  const files = fs.readdirSync(sources).filter(name => name.endsWith('.cc') && name !== 'main.cc');
  const program = await build('suite', including(files.map(name => path.join(sources, name))), [path.join(sources, 'main.cc'), ...WARNINGS]);
  if (!program) return;
  const expectedFile = path.join(sources, 'expected.out');
  if (options.update && options.v8) fs.writeFileSync(expectedFile, (await common.run([program], { seconds: 60 })).stdout);
  for (const expected of fs.readFileSync(expectedFile, 'utf8').split(/^(?=## )/m)) {
    const name = expected.slice(3, expected.indexOf('\n'));
    await checkOutput(name, [program, name], expected);
    if (!options.v8 && !UNSTRESSED.includes(name)) await checkOutput(`${name} under stress`, [program, ...STRESS_FLAGS, name], expected);
  }
}

// The program prints the message that each case must end with.
async function testMisuse() {
  const program = await build('misuse', including([path.join(sources, 'misuse/cases.cc')]), WARNINGS);
  if (!program) return;
  for (const [index, message] of (await common.run([program], { seconds: 20 })).stdout.trim().split('\n').entries()) {
    const { status, stderr } = await common.run([program, String(index)], { seconds: 20 });
    report(`misuse ${index}`, (status !== 'SIGABRT' || !new RegExp(message).test(stderr)) && `expected "${message}", got [${status}] ${stderr}`);
  }
}

async function testHeaders() {
  const headers = common.listFiles(path.join(common.root, 'include/vtwin/compat'));
  await build('headers', `${including(headers.reverse())}int main() {}\n`, ['-fno-rtti', '-fno-exceptions', '-Wshadow', ...WARNINGS]).then(program => program && passed++);
}

/** The text of an article, or undefined without ../shared. @param {string} number */
function readArticle(number) {
  const folder = path.join(common.sharedFolder, 'seeds');
  const name = fs.existsSync(folder) && fs.readdirSync(folder).find(file => file.startsWith(number));
  return name ? fs.readFileSync(path.join(folder, name), 'utf8').replace(/(#include ["<])include\//g, '$1') : undefined;
}

/** @returns {{name: string, text: string, output: string, args?: string[]}[]} */
function listPrograms() {
  const own = ['values', 'set_up', 'older_forms'].map(name => ({
    name,
    text: including([path.join(sources, `programs/${name}.cc`)]),
    output: fs.readFileSync(path.join(sources, `programs/${name}.out`), 'utf8'),
  }));
  const articles = ['000', '004', '001'].map(readArticle);
  if (!articles[0] || !articles[1] || !articles[2]) {
    console.log('skipping the programs of ../shared/seeds, which is missing');
    return own;
  }
  const whole = (articles[0] + articles[1]).match(/^#include <stdio\.h>\n[^]*?^}$/gm) ?? [];
  const hello = ['256\n', '1.44\n', 'Hello, World!\n'].map((output, i) => ({ name: `hello${i}`, text: whole[i], output }));
  // This article gives its headers and declarations, and then its functions one by one, with prose between.
  const pieces = articles[2].match(/^#include <v8\.h>[^]*?handler\);$|^(?:int|void|bool|v8::\S+) \w+\([^;{]*\{$[^]*?^}$/gm) ?? [];
  const script = 'console.log(1 + 2);\nconsole.log(readfile("script.js"));';
  fs.writeFileSync(path.join(scratch, 'script.js'), script);
  const runner = { name: 'runner', text: `${including([path.join(sources, 'programs/runner_helpers.h')])}${pieces.join('\n')}\n`, output: `3\n${script}\n`, args: ['script.js'] };
  return [...own, ...hello, runner];
}

async function main() {
  fs.mkdirSync(scratch, { recursive: true });
  const wanted = options.names.length ? options.names : options.v8 ? ['suite'] : ['suite', 'misuse', 'headers', 'programs'];
  /** @type {Record<string, () => (() => Promise<void>)[]>} */
  const groups = {
    suite: () => [testSuite],
    misuse: () => [testMisuse],
    headers: () => [testHeaders],
    programs: () =>
      listPrograms().map(({ name, text, output, args = [] }) => async () => {
        const program = await build(name, text, [`-I${sources}/programs`]);
        if (program) await checkOutput(name, [program, ...args], output);
      }),
  };
  await common.inParallel(wanted.flatMap(name => (groups[name] ?? common.refuse(usage))()), options.jobs, test => test());
  common.finish(passed, failed);
}

main();
