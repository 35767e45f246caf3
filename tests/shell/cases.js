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

  { name: 'a malformed locale', command: 'vtwin --locale=de_DE -e 1', status: 2, stderr: /'de_DE' is no language tag/ },
  { name: 'an unknown time zone', command: 'vtwin --time-zone=../UTC -e 1', status: 2, stderr: /is no time zone/ },
  {
    name: 'ICU is not opened by Date, or by listing the globals',
    command: `LD_DEBUG=libs vtwin --time-zone=Asia/Tokyo -p 'Reflect.ownKeys(globalThis), new Date(0).getHours()' 2>&1 | grep -e libicu -e '^9$'`,
    stdout: '9\n',
  },
  {
    name: 'an ICU that cannot be opened',
    command: `for version in $(seq 72 99); do : >libicui18n.so.$version; done
      LD_LIBRARY_PATH=. vtwin -p '[typeof Intl, "Intl" in globalThis, (1e3).toLocaleString("de"), Intl = 1].join()'`,
    stdout: 'undefined,false,1,000,1\n',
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
  {
    name: 'the class example',
    command: '"$BUILD/examples/wrap_struct"',
    stdout: '5 1\nTypeError\nfreed an account of 1\nfreed an account of 5\n',
  },
  {
    name: 'the requests example',
    command: '"$BUILD/examples/requests"',
    stdout: '{"path":"/first","visits":1}\n{"path":"/second","visits":1}\n',
  },
  { name: 'the thread pool example', command: '"$BUILD/examples/thread_pool"', stdout: /^610 987 (\d+ ){9}121393\n$/ },
  { name: 'the modules example', command: '"$BUILD/examples/modules"', stdout: '12.56\n' },
  { name: 'the async example', command: '"$BUILD/examples/async_function"', stdout: 'waiting\n81\n' },
  { name: 'the tour', command: 'vtwin "$ROOT/examples/tour.js"', stdout: /\{ to: 3, be: 2 \}[^]*664579\n$/ },
  {
    name: 'the libraries export only the API',
    command: `{ nm -g --defined-only "$BUILD"/libvtwin.a "$BUILD"/libvtwin_host.a; nm -D --defined-only "$BUILD/libvtwin.so"; } | awk 'NF == 3 && $3 !~ /^(vt|napi|node_api)_/'`,
  },

  {
    name: 'timers fire in order, with jobs between them',
    files: {
      'a.js': `setTimeout(print, 400, 'last', 2);
        setTimeout(() => { print('first'); Promise.resolve().then(() => print('job')); clearTimeout(dropped) });
        setTimeout(() => print('second'));
        const dropped = setTimeout(() => print('never'), 1e6);
        let count = 0;
        const id = setInterval(() => ++count == 3 && (clearInterval(id), print('thrice')), 1);`,
    },
    command: 'vtwin --verify-heap a.js',
    stdout: 'first\njob\nsecond\nthrice\nlast 2\n',
  },
  {
    name: 'exactly the timers that were not cleared fire',
    files: {
      'a.js': `let seed = 1, left = 5000;
        const random = n => (seed = (seed * 48271) % 2147483647) % n, pending = new Set();
        function add() {
          const id = setTimeout(() => { pending.delete(id) || print('cleared', id); left > 0 && (add(), add()) }, random(20));
          const victim = id - random(50);
          pending.add(id);
          if (left-- % 3 == 0) clearTimeout(victim), pending.delete(victim);
        }
        for (let i = 0; i < 100; i++) add();
        const watch = setInterval(() => pending.size || (clearInterval(watch), print(left <= 0)), 1);`,
    },
    command: 'vtwin --verify-heap a.js',
    stdout: 'true\n',
  },
  {
    name: 'Atomics.waitAsync ends when a worker notifies',
    files: {
      'a.js': `const cell = new Int32Array(new SharedArrayBuffer(4));
        Atomics.waitAsync(cell, 0, 0).value.then(print);
        new Worker('onmessage = e => Atomics.notify(e.data, 0)', { type: 'string' }).postMessage(cell);`,
    },
    command: 'vtwin a.js',
    stdout: 'ok\n',
  },
  {
    name: 'an error in a timer stops the loop',
    command: `vtwin -e 'setTimeout(() => { throw new Error("late") }); setTimeout(print, 1e6)'`,
    status: 1,
    stderr: /Uncaught Error: late/,
  },
  { name: 'the time limit reaches a sleeping loop', command: `vtwin --timeout=50 -e 'setTimeout(print, 1e6)'`, status: 124, stderr: /time limit/ },
  { name: 'the time limit reaches the report of an error', command: `vtwin --timeout=50 -e 'throw {toString() { for (;;); }}'`, status: 124, stderr: /time limit/ },
  { name: 'the time limit without other threads', command: `vtwin --single-threaded --timeout=50 -e 'for (;;);'`, status: 124, stderr: /time limit/ },
  { name: 'workers count towards the heap limit', command: `vtwin --max-heap-size=8 -e 'for (;;) new Worker("", {type: "string"})'`, status: 125, stderr: /heap limit/ },
  {
    name: 'messages that wait are bounded',
    command: `vtwin --max-heap-size=8 -e 'w = new Worker("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)", {type: "string"}); for (;;) w.postMessage(1)'`,
    status: 1,
    stderr: /RangeError: Too many messages/,
  },
  { name: 'an endless file', command: `vtwin --max-heap-size=8 -e 'read("/dev/zero")'`, status: 1, stderr: /File too large/ },
  { name: 'a huge path', command: `vtwin -e 'read("x".repeat(1e8))'`, status: 1, stderr: /path is too long/ },
  {
    name: 'timers count towards the heap limit',
    command: `vtwin --max-heap-size=8 -e 'for (;;) setTimeout(print, 1e6)'`,
    status: 125,
    stderr: /heap limit/,
  },
  {
    name: 'packages resolve by name',
    files: {
      'node_modules/@s/p/package.json': JSON.stringify({
        name: '@s/p',
        exports: { '.': { require: './no.js', import: [{ node: './no.js' }, './a.js'] }, './x/*.js': './lib/*.js', './x/secret.js': null },
        imports: { '#old': 'old' },
      }),
      'node_modules/@s/p/a.js': 'export { default as b } from "@s/p/x/b.js"; export { default as old } from "#old"',
      'node_modules/@s/p/lib/b.js': 'export default "b"',
      'node_modules/old/package.json': '{"main": "entry"}',
      'node_modules/old/entry.js': 'export default "old"',
      'a b/main.mjs': `import { b, old } from '@s/p'; print(b, old, (await import('old/entry.js')).default);
        for (const name of ['@s/p/x/secret.js', '@s/p/a.js', 'nope', 'node:fs', import.meta.url + '.gone'])
          await import(name).catch(error => print(error.message.split("': ").slice(1).join(': ')));`,
    },
    command: `vtwin 'a b/main.mjs'`,
    stdout:
      "b old old\n'/here/node_modules/@s/p/package.json' hides './x/secret.js'\n" +
      `the "exports" of '/here/node_modules/@s/p/package.json' have no './a.js' for import\n` +
      "there is no 'node_modules/nope' in '/here/a b' or any folder above it\n" +
      'only paths, file: URLs and the names of packages can be imported\n' +
      "'/here/a b/main.mjs.gone: No such file or directory\n",
  },
  {
    name: 'a worker gets copies, transfers and shared memory',
    files: {
      'w.mjs': 'onmessage = ({ data }) => { data.shared[0] = 7; postMessage([data.map.get(1), data.moved.byteLength]) }',
      'a.js': `const worker = new Worker('w.mjs'), moved = new ArrayBuffer(8), shared = new Int32Array(new SharedArrayBuffer(4));
        worker.postMessage({ map: new Map([[1, 'one']]), moved, shared }, [moved]);
        worker.onmessage = ({ data }) => print(data, shared[0], moved.detached);`,
    },
    command: 'vtwin --verify-heap a.js',
    stdout: 'one,8 7 true\n',
  },
  {
    name: 'a worker keeps the shell alive through its own workers and timers',
    files: {
      'outer.js': `onmessage = () => {}; new Worker('inner.js').onmessage = event => postMessage(event.data)`,
      'inner.js': `setInterval(() => { close(); postMessage('deep') }, 30)`,
    },
    command: `vtwin -e 'new Worker("outer.js").onmessage = event => print(event.data)'`,
    stdout: 'deep\n',
  },
  {
    name: 'a worker can be terminated at any time',
    files: {
      'a.js': `for (const code of ['for (;;);', 'setTimeout(print, 1e6)', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)']) {
          new Worker(code, { type: 'string' }).terminate();
          new Worker('postMessage(1); postMessage(2);' + code, { type: 'string' }).onmessage = function ({ data }) {
            print(data);
            this.terminate();
            this.postMessage(0);
          };
        }`,
    },
    command: 'vtwin --verify-heap a.js',
    stdout: '1\n1\n1\n',
  },
  {
    name: "a worker's error goes to onerror",
    files: { 'w.js': '\nthrow new RangeError("bad")' },
    command: `vtwin -e 'new Worker("w.js").onerror = e => print(e.message, e.filename, e.lineno, e.error instanceof RangeError)'`,
    stdout: 'RangeError: bad w.js 2 true\n',
  },
  { name: "a worker's error without onerror fails", command: `vtwin -e 'new Worker("gone.js")'`, status: 1, stderr: /Cannot read 'gone.js'/ },
  {
    name: "a worker's heap limit is its own",
    command: `vtwin --max-heap-size=8 -e 'new Worker("for (let a = []; ; ) a = [a]", { type: "string" }).onerror = e => print(e.message)'`,
    stdout: 'A worker exceeded the heap limit\n',
  },
  {
    name: 'realms',
    files: {
      'a.js': `const closed = Realm.create(), open = Realm.createAllowCrossRealmAccess();
        print(Realm.eval(open, 'var x = Realm.current(); []') instanceof Array, Realm.global(open).x);
        Realm.dispose(open);
        for (const action of [() => Realm.global(closed).Array, () => Realm.eval(open, '1'), () => Realm.eval(closed, 'null.x')])
          try { action() } catch (error) { print(error.name) }`,
    },
    command: 'vtwin --verify-heap a.js',
    stdout: 'false 2\nTypeError\nTypeError\nTypeError\n',
  },
  {
    name: 'a snapshot is made, used and extended',
    files: { 'a.mjs': 'globalThis.seen = [...globalThis.arguments]; setTimeout(() => seen.push("timer")); print("once")' },
    command: `vtwin a.mjs --make-snapshot=s -- x && vtwin --snapshot=s --make-snapshot=s a.mjs -e 'seen.push(...arguments)' -- y &&
      vtwin --snapshot=s --verify-heap -p 'seen.join() + arguments.length' && ls`,
    stdout: 'once\nx,timer,y0\na.mjs\ns\n',
  },
  {
    name: 'each run from a snapshot has its own random numbers',
    command: `vtwin -e 'Math.random()' --make-snapshot=s && for i in 1 2; do vtwin --snapshot=s -p 'Math.random()'; done | uniq | wc -l`,
    stdout: '2\n',
  },
  {
    name: 'a failed save leaves the old snapshot whole',
    files: { 'a.js': 'var app = [{ memory: new WebAssembly.Memory({ initial: 1 }) }]' },
    command: `vtwin -e 'var old = 1' --make-snapshot=s; vtwin a.js --make-snapshot=s; echo $?; vtwin -e 'throw 1' --make-snapshot=s 2>&-;
      (trap '' XFSZ; ulimit -f 1; vtwin -e 1 --make-snapshot=s); vtwin -e 1 --make-snapshot=.; vtwin --snapshot=s -p old; ls`,
    stdout: '1\n1\na.js\ns\n',
    stderr: /^.*'s': Cannot save an object of class WasmMemory, at globalThis\.app\[0\]\.memory\n.*File too large\n.*Is a directory\n$/,
  },
  {
    name: 'a snapshot that is missing, cut short or no snapshot is refused',
    command: `vtwin -e 1 --make-snapshot=s; head -c 1000 s >cut; : >empty; for file in missing cut empty; do vtwin --snapshot=$file -p 1; done`,
    status: 1,
    stderr: /'missing': No such file.*\n.*'cut': The snapshot is truncated\n.*'empty': It is not a snapshot\n$/,
  },
  {
    name: 'a snapshot past the heap limit',
    command: `vtwin -e 'var data = new ArrayBuffer(9e6)' --make-snapshot=s; vtwin --max-heap-size=8 --snapshot=s -p 1`,
    status: 125,
    stderr: /heap limit/,
  },
  {
    name: 'the snapshot example',
    command: '"$BUILD/examples/snapshot_requests"',
    stdout: '{"path":"/first","prime":17,"visits":1,"server":"example"}\n{"path":"/second","prime":19,"visits":1,"server":"example"}\n',
  },
  { name: 'the REPL, through a terminal', command: 'node "$ROOT/tests/shell/repl.js"' },
  { name: '-i without a terminal', command: 'vtwin -i </dev/null', status: 2, stderr: /needs a terminal/ },
  {
    name: '--print-bytecode shows source lines',
    files: { 'a.js': 'print(1);\n  print(2);' },
    command: 'vtwin --print-bytecode a.js',
    stdout: /; 1: print\(1\);\n[^]*; 2: print\(2\);\n/,
  },
  {
    name: '--perf-map',
    command: `vtwin --perf-map --jit-threshold=0 -e 'function hot() { /a+/.test("a") } hot()' & wait; cat /tmp/perf-$!.map; rm /tmp/perf-$!.map`,
    stdout: /^[0-9a-f]+ [0-9a-f]+ JS:hot:1\n[0-9a-f]+ [0-9a-f]+ RegExp:a\+$/m,
  },
  {
    name: 'the man page has every flag',
    command: `vtwin --help | grep -o '^  -[a-z0-9-]*' | while read -r flag; do sed 's/\\\\-/-/g' "$ROOT/shell/vtwin.1" | grep -q -e "^.B.* \\"*$flag" || echo "$flag"; done`,
  },
];
