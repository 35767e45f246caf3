// The shell's contract, the examples and the libraries, as commands for tools/test-shell.js.
'use strict';

/**
 * A command for `sh`, which finds the build in $BUILD and the project in $ROOT. Unless the case says otherwise
 * it prints nothing and exits with 0. Its folder appears in the output as /here.
 * @type {{name: string, command: string, files?: Record<string, string | Buffer>, status?: number,
 *         stdout?: string | RegExp, stderr?: string | RegExp}[]}
 */
module.exports = [
  {
    name: 'inputs run in order, in one context, before jobs',
    files: { 'a.js': 'let x = 1; Promise.resolve().then(() => print("job"))', 'b.js': 'print(x++)' },
    command: `vtwin a.js b.js -e 'print(x, arguments.join("+"))' -- x --y`,
    stdout: '1\n2 x+--y\njob\n',
  },
  { name: '-p prints the value', command: `vtwin -p '[1, "a"]' -p '"a"'`, stdout: "[ 1, 'a' ]\na\n" },
  { name: 'piped input is a script', command: `echo 'print(6 * 7)' | vtwin`, stdout: '42\n' },
  { name: '--version', command: 'vtwin --version', stdout: /^vtwin \d+\.\d+\.\d+\n$/ },
  { name: '--help', command: 'vtwin --help', stdout: /^Usage: vtwin[^]*--jit-threshold=N/ },
  { name: 'an unknown flag names the nearest', command: 'vtwin --jitles', status: 2, stderr: /'--jitless'/ },
  { name: 'a flag without its value', command: 'vtwin -e', status: 2, stderr: /-e needs a value/ },
  { name: 'a bad number', command: 'vtwin --timeout=soon -e 1', status: 2, stderr: /takes a whole number/ },
  { name: 'quit flushes', command: `vtwin -e 'print(1); quit(7); print(2)'`, status: 7, stdout: '1\n' },
  { name: 'printErr keeps the order', command: `vtwin -e 'print(1); printErr(2); print(3)' 2>&1`, stdout: '1\n2\n3\n' },
  { name: 'a closed pipe is quiet', command: `vtwin -e 'for (;;) print(1)' | head -n 1`, stdout: '1\n' },
  { name: 'a full disk fails', command: `vtwin -e 'print(1)' >/dev/full`, status: 1, stderr: /cannot write/ },

  {
    name: 'an uncaught error shows its place and stack',
    files: { 'a.js': 'function f(user) {\n\treturn user.id;\n}\nf();\n' },
    command: `vtwin a.js -e 'print("not reached")'`,
    status: 1,
    stderr:
      "a.js:2:14\n\treturn user.id;\n\t            ^\nUncaught TypeError: Cannot read properties of undefined (reading 'id')\n" +
      '    at f (a.js:2:14)\n    at a.js:4:1\n',
  },
  {
    name: 'a syntax error shows its place',
    files: { 'a.js': 'print(1);\r\nlet é = "𝒳" +;\r\n' },
    command: 'vtwin a.js',
    status: 1,
    stderr: `a.js:2:15\nlet é = "𝒳" +;\n             ^\nUncaught SyntaxError: Unexpected token ';'\n`,
  },
  {
    name: 'a long line is cut',
    files: { 'a.js': `${'0;'.repeat(5000)}missing;${'0;'.repeat(5000)}` },
    command: 'vtwin a.js',
    status: 1,
    stderr: /^a\.js:1:10001\n\.\.\.(0;){50}missing;.{52}\.\.\.\n {103}\^\nUncaught ReferenceError/,
  },
  { name: 'any value can be thrown', command: `vtwin -e 'throw {code: 1}'`, status: 1, stderr: /Uncaught \{ code: 1 \}/ },
  {
    name: 'an exception whose text throws',
    command: `vtwin -e 'throw {toString() { throw 1 }}'`,
    status: 1,
    stderr: /Uncaught \{ toString: \[Function: toString\] \}/,
  },
  {
    name: 'runaway recursion',
    command: `vtwin -e 'function f() { f() } f()'`,
    status: 1,
    stderr: /Uncaught RangeError: Maximum call stack size exceeded/,
  },
  {
    name: 'runaway recursion on a small stack',
    command: `ulimit -s 256; vtwin -e 'const o = {get x() { return [0].map(() => this.x) }}; o.x'`,
    status: 1,
    stderr: /Uncaught RangeError: Maximum call stack size exceeded/,
  },
  {
    name: 'an unhandled rejection fails',
    command: `vtwin -e '(async () => { throw new Error("lost") })()'`,
    status: 1,
    stderr: /^\[eval\]:1:22\n[^]*Uncaught Error: lost/,
  },
  {
    name: 'rejections that get handlers later do not',
    command: `vtwin -e 'const all = Array.from({length: 5000}, Promise.reject, Promise); Promise.resolve().then(() => Promise.allSettled(all))'`,
  },
  { name: '--test262 ignores rejections', command: `vtwin --test262 -e 'Promise.reject(1)'` },
  { name: 'the time limit', command: `vtwin --timeout=50 -e 'try { for (;;); } finally { print(1) }'`, status: 124, stderr: /time limit/ },
  {
    name: 'the time limit reaches jobs',
    command: `vtwin --timeout=50 -e '(async () => { for (;;) await 0 })()'`,
    status: 124,
    stderr: /time limit/,
  },
  {
    name: 'the time limit passes through load',
    files: { 'a.js': 'for (;;);' },
    command: `vtwin --timeout=50 -e 'try { load("a.js") } catch {} print(1)'`,
    status: 124,
    stderr: /time limit/,
  },
  {
    name: 'the heap limit',
    command: `vtwin --max-heap-size=16 -e 'for (let list;;) try { list = {list} } catch {}'`,
    status: 125,
    stderr: /heap limit/,
  },

  { name: 'a missing file', command: 'vtwin a.js', status: 1, stderr: /Cannot read 'a\.js': No such file/ },
  { name: 'a directory', command: 'vtwin .', status: 1, stderr: /Is a directory/ },
  {
    name: 'a UTF-16 file',
    files: { 'a.js': Buffer.from('\ufeffprint(1)', 'utf16le') },
    command: 'vtwin a.js',
    status: 1,
    stderr: /UTF-16/,
  },
  {
    name: 'a byte-order mark, #!, CRLF and a non-ASCII path',
    files: { 'é.js': '\ufeff#!/usr/bin/env vtwin\r\nprint(`é\r\n`.length, (function () { return !this })())\r\n' },
    command: 'vtwin é.js --strict é.js',
    stdout: '2 false\n2 true\n',
  },
  {
    name: 'read, readfile and load',
    files: { 'a.js': 'var s = "é"' },
    command: `vtwin -e 'load("a.js"); print(s, readfile("a.js").length, read("a.js", "binary").byteLength)'`,
    stdout: 'é 11 12\n',
  },

  {
    name: 'modules resolve against the importing file',
    files: {
      'app/main.mjs': 'import {n} from "./lib/n.js"; print(n, import.meta.url, (await import("./lib/n.js")).n)',
      'app/lib/n.js': 'import data from "../data.json" with {type: "json"}; export const {n} = data',
      'app/data.json': '{"n": 3}',
      'app/script.js': 'import("./lib/n.js").then(({n}) => print(n))',
    },
    command: 'vtwin app/main.mjs app/script.js',
    stdout: '3 file:///here/app/main.mjs 3\n3\n',
  },
  {
    name: 'a missing module names the importer',
    files: { 'a.js': 'import "./b.js"' },
    command: 'vtwin --module a.js',
    status: 1,
    stderr: /Cannot find module '\.\/b\.js' imported from '\/here\/a\.js'/,
  },
  {
    name: 'a missing export shows the import',
    files: { 'a.mjs': '\nimport {x} from "./b.mjs"', 'b.mjs': '' },
    command: 'vtwin a.mjs',
    status: 1,
    stderr: /^\/here\/a\.mjs:2:9\n[^]*SyntaxError: The requested module '\.\/b\.mjs' does not provide an export named 'x'/,
  },
  {
    name: 'a module that throws after await',
    files: { 'a.mjs': 'await 0; throw new RangeError("late")' },
    command: 'vtwin --test262 a.mjs',
    status: 1,
    stderr: /Uncaught RangeError: late/,
  },
  {
    name: 'an await that never ends',
    files: { 'a.mjs': 'await new Promise(() => {})' },
    command: 'vtwin a.mjs',
    status: 1,
    stderr: /never ended/,
  },

  { name: '--print-bytecode', command: `vtwin --print-bytecode -e 'a = 1' 2>&1`, stdout: /SetGlobal/ },
  { name: '--trace-gc', command: `vtwin --trace-gc --test262 -e '$262.gc()' 2>&1`, stdout: /./ },

  { name: 'the hello example', command: '"$BUILD/examples/hello"', stdout: 'Hello, World!\n' },
  {
    name: 'the file runner example',
    files: { 'a.js': 'console.log(readfile("a.js")); readfile("b.js")' },
    command: '"$BUILD/examples/run_file" a.js',
    status: 1,
    stdout: 'console.log(readfile("a.js")); readfile("b.js")\n',
    stderr: /^a\.js:1:32\n[^]*Cannot read 'b\.js'/,
  },
  { name: 'the tour', command: 'vtwin "$ROOT/examples/tour.js"', stdout: /\{ to: 3, be: 2 \}[^]*664579\n$/ },
  {
    name: 'the libraries export only the API',
    command: `{ nm -g --defined-only "$BUILD/libvtwin.a"; nm -D --defined-only "$BUILD/libvtwin.so"; } | awk 'NF == 3 && $3 !~ /^vt_/'`,
  },
];
