#!/usr/bin/env node
// Tests Node-API: the headers against Node's, the test addon and prebuilt addons against their output on Node, and
// the cases of tests/napi/cases.js.
'use strict';

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const addons = require('./lib/addons');
const common = require('./lib/common');
const cases = require('../tests/napi/cases');

const USAGE = `Usage: tools/test-napi.js [OPTION]... [PART OF A NAME]...

  --shell=FILE  the shell to test (build/vtwin)
  --own         leave out the prebuilt addons, one of which leaks
  --node=FILE   also check that this Node, 26 or later, prints what is expected of the shell`;
const options = common.parseCommandLine(USAGE, { shell: common.defaultShell, own: false, node: '' });

const tests = path.join(common.root, 'tests/napi');
const harness = path.join(tests, 'scripts/harness.js');
const ownHeaders = path.join(common.root, 'include/vtwin');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'vtwin-'));
const libraries = path.join(folder, 'libraries');

/**
 * `check` gives what went wrong, if anything did.
 * @typedef {{name: string, check: () => Promise<string | undefined>}} Test
 */

async function buildLibraries() {
  const sources = common.words('addon probe lifetime threads').map(name => `${tests}/${name}.c`);
  const faulty = `${tests}/faulty.c`;
  const recipes = Object.entries({
    addon: [...sources, '-DNAPI_VERSION=10'],
    legacy: [...sources, '-DLEGACY'],
    plain: [`${tests}/plain.c`],
    empty: [faulty],
    needy: [faulty, '-DNEEDS_SYMBOL'],
    throws: [faulty, '-DTHROWS'],
    future: [faulty, '-DNAPI_VERSION=11'],
  });
  fs.mkdirSync(libraries);
  await common.inParallel(recipes, common.coreCount, ([name, args]) => addons.buildAddon(`${libraries}/${name}.node`, args));
  fs.writeFileSync(`${libraries}/text.node`, 'text');
  fs.symlinkSync(path.join(common.root, 'node_modules'), `${libraries}/node_modules`);
}

/**
 * Runs the command in a folder of its own, beside the libraries.
 * @param {string[]} command
 * @param {{status?: number | string, stdout?: string | RegExp, stderr?: RegExp}} expected
 */
async function expect(command, { status = 0, stdout = '', stderr = /^$/ }) {
  const cwd = fs.mkdtempSync(`${folder}/run-`);
  for (const name of fs.readdirSync(libraries)) fs.symlinkSync(`${libraries}/${name}`, `${cwd}/${name}`);
  const got = await common.run(command, { seconds: 120, cwd });
  if (got.status !== status || !stderr.test(got.stderr)) return `it ended with ${got.status}:\n${got.stderr}`;
  if (typeof stdout !== 'string') return stdout.test(got.stdout) ? undefined : `it printed:\n${got.stdout}`;
  const [wanted, printed] = [stdout, got.stdout].map(text => [...text.split('\n'), '(the end)']);
  const line = wanted.findIndex((text, i) => text !== printed[i]);
  return line < 0 ? undefined : `line ${line + 1} is\n  ${printed[line]}\nand not\n  ${wanted[line]}`;
}

/**
 * Prints each constant and each struct's layout that our header declares, as `header` has them.
 * @param {string} header
 */
async function describeAbi(header) {
  const own = fs.readFileSync(`${ownHeaders}/napi_types.h`, 'utf8').replace(/\/\/.*/g, '');
  const facts = [...own.matchAll(/typedef (enum|struct) \w* ?\{([^}]*)\} (\w+);/g)].flatMap(([, kind, body, type]) => [
    `sizeof(${type})`,
    ...(kind === 'enum'
      ? (body.match(/napi_\w+/g) ?? [])
      : (body.match(/\w+(?=(\[\d\])?[,;])/g) ?? []).map(field => `offsetof(${type}, ${field})`)),
  ]);
  const program = path.join(folder, path.basename(header, '.h'));
  const lines = facts.map(fact => `printf("${fact} %d\\n", (int)${fact});`);
  fs.writeFileSync(`${program}.c`, `#include <stdio.h>\n#include "${header}"\nint main(void) {\n${lines.join('\n')}\n}\n`);
  await addons.compile(['-DNAPI_VERSION=10', '-o', program, `${program}.c`]);
  return program;
}

/** @type {Test[]} */
const headerTests = [
  {
    name: "the types are Node's",
    async check() {
      const { stdout } = await common.run([await describeAbi('node_api.h')], { seconds: 10 });
      return expect([await describeAbi(`${ownHeaders}/napi.h`)], { stdout });
    },
  },
  {
    name: "the functions are Node's, and the test addon calls them all",
    async check() {
      // A second declaration that differs from the first is an error.
      const includes = ['node_api.h', `${ownHeaders}/napi.h`, `${ownHeaders}/napi_functions.h`].flatMap(file => ['-include', file]);
      await addons.compile(['-DNAPI_VERSION=10', '-fsyntax-only', ...includes, '-xc', '/dev/null']);
      const declared = fs.readFileSync(`${ownHeaders}/napi_functions.h`, 'utf8').match(/\b(napi|node_api)_\w+(?=\()/g) ?? [];
      const required = Object.values(require(addons.headers).symbols.v10).flat();
      const lacking = required.filter(name => !declared.some(own => own === name));
      if (lacking.length > 0) return `${lacking} are not declared`;
      // The probe cannot call these two, which have no status.
      const probed = [...declared].filter(name => name !== 'napi_module_register' && name !== 'napi_fatal_error');
      const code = `for (const symbol of Object.values(SIGNATURES).map(row => row.symbol).sort()) print(symbol)`;
      return expect([options.shell, harness, '-e', code], { stdout: `${probed.sort().join('\n')}\n` });
    },
  },
];

/** @returns {Test[]} */
function scriptTests() {
  const modes = { default: ['--verify-heap'], compiled: ['--jit-threshold=0'], stressed: ['--gc-stress', '--verify-heap'] };
  const commands = Object.entries(modes).map(([mode, flags]) => ({ mode, command: [options.shell, '--test262', '-e', 'gc = $262.gc', ...flags] }));
  if (options.node) commands.push({ mode: 'Node', command: [path.resolve(options.node), '--expose-gc', addons.nodeRunner] });
  const outputs = common.listFiles(`${tests}/scripts`).filter(file => file.endsWith('.out'));
  // The prebuilt addons that the script names are those for x86-64.
  const hasPrebuilt = os.arch() === 'x64' && !options.own;
  return outputs.filter(file => hasPrebuilt || !file.endsWith('packages.out')).flatMap(file =>
    commands.map(({ mode, command }) => ({
      name: `${path.basename(file, '.out')}, ${mode}`,
      check: () => expect([...command, harness, file.replace(/out$/, 'js')], { stdout: fs.readFileSync(file, 'utf8') }),
    })),
  );
}

/** @type {Test[]} */
const caseTests = cases.map(({ name, code, flags = ['--verify-heap'], ...expected }) => ({
  name,
  check: () => expect([options.shell, ...flags, harness, '-e', code], expected),
}));

/** @returns {Test[]} */
function exampleTests() {
  const program = path.join(path.dirname(options.shell), 'examples/load_addon');
  const code = 'addon(12).then(square => console.log(square, twice(square)))';
  return fs.existsSync(program) ? [{ name: 'the example', check: () => expect([program, 'plain.node', code], { stdout: '144 288\n' }) }] : [];
}

async function main() {
  options.shell = common.requireShell(options.shell);
  await buildLibraries();
  const all = [...headerTests, ...scriptTests(), ...caseTests, ...exampleTests()];
  const chosen = all.filter(test => options.names.length === 0 || options.names.some(part => test.name.includes(part)));
  let failed = 0;
  await common.inParallel(chosen, common.coreCount, async ({ name, check }) => {
    const fault = await check();
    if (fault === undefined) return;
    failed++;
    console.log(`${name}: ${fault}`);
  });
  common.finish(chosen.length - failed, failed);
}

process.on('exit', () => fs.rmSync(folder, { recursive: true }));
main();
