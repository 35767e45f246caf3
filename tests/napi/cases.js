// What tools/test-napi.js checks of the shell alone: failures to load, exit codes, containment and workers.
'use strict';

/** @param {string} cause */
const refusal = cause => new RegExp(`Uncaught Error: Cannot load the addon '[\\w.]+': ${cause}`);
/** @param {string} code */
const inWorker = code => `new Worker(${JSON.stringify(`const addon = loadAddon('addon.node'); ${code}`)}, { type: 'string' })`;

/**
 * Each runs after harness.js, and frees the isolate unless it has `flags`. Unless it says otherwise it prints nothing
 * and exits with 0.
 * @type {{name: string, code: string, flags?: string[], status?: number | string, stdout?: string | RegExp,
 *         stderr?: RegExp}[]}
 */
module.exports = [
  { name: 'a missing file', code: `loadAddon('absent.node')`, status: 1, stderr: refusal('No such file or directory') },
  { name: 'a file that is no library', code: `loadAddon('text.node')`, status: 1, stderr: refusal('(file too short|invalid ELF)') },
  { name: 'a library that is no addon', code: `loadAddon('empty.node')`, status: 1, stderr: refusal('it is no Node-API addon') },
  { name: 'a missing symbol', code: `loadAddon('needy.node')`, status: 1, stderr: refusal('undefined symbol: napi_of_the_future') },
  { name: 'a later version', code: `loadAddon('future.node')`, status: 1, stderr: refusal('it needs Node-API version 11') },
  { name: 'an initializer that throws', code: `attempt('load', () => loadAddon('throws.node'))`, stdout: 'load: throws RangeError: no exports today\n' },
  {
    name: 'each context loads an addon once',
    code: `const other = Realm.eval(Realm.createAllowCrossRealmAccess(), 'loadAddon("addon.node")');
      print(loadAddon('./addon.node') === addon, other === addon, other.own('x') instanceof Object)`,
    stdout: 'true false false\nfreed the x\n',
  },
  {
    name: 'a global Buffer is the class of the buffers that addons make',
    code: `globalThis.Buffer = class extends Uint8Array {}; print(must('create_buffer', 1) instanceof Buffer)`,
    stdout: 'true\n',
  },

  {
    name: 'an exception in a completion is uncaught',
    code: `addon.squareLater(1, 1, () => { throw new Error('late') }); setTimeout(print, 5000, 'not reached')`,
    status: 1,
    stderr: /^\[eval\]:1:\d+\n[^]*Uncaught Error: late/,
  },
  {
    name: 'so is one in a thread-safe function, and no further call is made',
    code: `const c = addon.channel(0, item => { print(item); throw new Error('late') });
      for (const item of [1, 2]) must('call_threadsafe_function', c, item, 0)`,
    flags: [],
    status: 1,
    stdout: '1\n',
    stderr: /Uncaught Error: late/,
  },
  {
    name: 'an older addon only gets a warning for that',
    code: `const c = loadAddon('legacy.node').channel(0, () => { throw new Error('late') });
      must('call_threadsafe_function', c, 1, 0); must('release_threadsafe_function', c, 0)`,
    stdout: 'the channel has ended\n',
    stderr: /warning: .* Error: late/,
  },
  {
    name: 'a fatal exception ends the script',
    code: `try { probe('fatal_exception', [new Error('fatal')]) } finally { print('not reached') }`,
    status: 1,
    stderr: /Uncaught Error: fatal/,
  },
  { name: 'a fatal error aborts', code: 'addon.die()', status: 'SIGABRT', stderr: /here\W+it is over/ },
  { name: 'quit runs no cleanup', code: 'addon.addHook(1); quit(3)', status: 3 },
  {
    name: 'waiting for room on the thread that would make it',
    code: `const c = addon.channel(1, () => {});
      must('call_threadsafe_function', c, 1, 1); trace('call_threadsafe_function', c, 2, 1); must('release_threadsafe_function', c, 0)`,
    stdout: 'call_threadsafe_function(address, 2, 1): would_deadlock\nthe channel has ended\n',
  },

  {
    name: 'an addon cannot turn the time limit into an error',
    code: `try { addon.persist(() => { for (;;); }) } catch { print('not reached') }`,
    flags: ['--timeout=1000'],
    status: 124,
    stdout: 'the addon returns\n',
    stderr: /time limit/,
  },
  {
    name: 'the heap limit ends an addon that only allocates',
    code: `try { addon.persist() } catch { print('not reached') }`,
    flags: ['--max-heap-size=16'],
    status: 125,
    stdout: 'the addon returns\n',
    stderr: /heap limit/,
  },
  {
    name: 'references count towards the heap limit',
    code: `for (;;) must('create_reference', globalThis, 1)`,
    flags: ['--max-heap-size=6'],
    status: 125,
    stderr: /heap limit/,
  },
  {
    name: 'finalizers keep a script that never yields under the heap limit',
    code: `for (let i = 0; i < 2e5; i++) addon.litter(0); for (let i = 0; i < 2e3; i++) addon.litter(1e5)`,
    flags: ['--max-heap-size=16', '--verify-heap'],
  },
  {
    name: 'garbage reaches the heap limit where its finalizers cannot run',
    code: `addon.persist(() => addon.litter(1e5))`,
    flags: ['--max-heap-size=16'],
    status: 125,
    stdout: 'the addon returns\n',
    stderr: /heap limit/,
  },
  { name: 'the time limit ends a wait for an addon', code: 'addon.channel(0, print)', flags: ['--timeout=300'], status: 124, stderr: /time limit/ },
  {
    name: 'runaway recursion through an addon',
    code: `const again = () => addon.persist(again); try { again() } catch (error) { quit(error instanceof RangeError ? 7 : 8) }`,
    status: 7,
    stdout: /^(the addon returns\n)+$/,
  },

  {
    name: 'a worker loads addons of both kinds, and cleans up',
    code: `loadAddon('legacy.node');
      ${inWorker(`addon.addHook(1); loadAddon('legacy.node').squareLater(7, 1, (status, square) => print(square))`)}`,
    stdout: '49\ncleanup hook 1\n',
  },
  {
    name: 'a worker that still listens cleans up at exit',
    code: inWorker(`addon.addAsyncHook(); globalThis.kept = addon.own('buffer'); onmessage = print`),
    stdout: 'the async hook begins\nthe async hook finishes\nfreed the buffer\n',
  },
  {
    name: 'a worker is terminated while threads wait on it',
    code: `const worker = ${inWorker(`addon.stream(1e9, 1, () => { postMessage(0); for (;;); })`)};
      worker.onmessage = () => worker.terminate()`,
    stdout: 'the stream has ended\n',
  },
  {
    name: 'a worker is terminated with work queued',
    code: `const worker = ${inWorker(`for (let i = 0; i < 99; i++) addon.squareLater(1, 1e9, print); postMessage(0); for (;;);`)};
      worker.onmessage = () => worker.terminate()`,
  },
];
