// Drives the REPL through a pseudo-terminal, which script(1) provides. Run from a case, in an empty folder.
'use strict';

const { spawn } = require('node:child_process');

const UP = '\x1b[A';
const CTRL_C = '\x03';
const CTRL_U = '\x15';
const PATIENCE_MS = 20000;

/**
 * Types each step's keys, and waits for its output. The session must then end well.
 * @param {Record<string, string>} environment
 * @param {[string, RegExp][]} steps
 */
async function session(environment, steps) {
  const env = { ...process.env, TERM: 'xterm', NO_COLOR: '1', VTWIN_HISTORY: 'history', ...environment };
  const child = spawn('script', ['--quiet', '--return', '--command', 'exec vtwin', '/dev/null'], { env });
  const exit = new Promise(resolve => child.on('exit', resolve));
  let output = '';
  child.stdout.setEncoding('utf8').on('data', text => (output += text.replaceAll('\r', '')));
  for (const [keys, expected] of steps) {
    output = '';
    child.stdin.write(keys);
    for (const start = Date.now(); !expected.test(output); await new Promise(resolve => setTimeout(resolve, 5))) {
      if (Date.now() - start < PATIENCE_MS) continue;
      child.kill('SIGKILL');
      throw new Error(`after ${JSON.stringify(keys)}, expected ${expected} but got ${JSON.stringify(output)}`);
    }
  }
  child.stdin.write('\x04');
  if ((await exit) !== 0) throw new Error(`the session failed: ${output}`);
}

async function main() {
  await session({}, [
    ['', /> $/],
    ['let answer = 6 * 7\n', /\nundefined\n> $/],
    ['answer + 1\n', /\n43\n> $/],
    ['_ * 2\n', /\n86\n> $/],
    ['{ a: "é" }\n', /\n\{ a: 'é' \}\n> $/],
    ['function twice(x) {\n', /\n\.\.\. $/],
    ['return `${x}\n', /\n\.\.\. $/],
    ['${x}` }\n', /\nundefined\n> $/],
    ['twice(1)\n', /\n'1\\n1'\n> $/],
    ['let )\n', /\[repl \d+\]:1:5\n[^]*SyntaxError[^]*\n> $/],
    ['null.x\n', /Uncaught TypeError[^]*\n> $/],
    ['const late = await new Promise(r => setTimeout(r, 1, 5)); late + 1\n', /\n6\n> $/],
    ['late\n', /\n5\n> $/],
    ['await (late)\n', /\n5\n> $/],
    ['await Promise.reject(new RangeError("no"))\n', /Uncaught RangeError: no[^]*\n> $/],
    ['ans\t\n', /\n42\n> $/],
    ['Math.SQ\t\t', /SQRT1_2 +SQRT2[^]*Math\.SQRT$/],
    [`${CTRL_U}void setTimeout(() => print("ti" + "ck"), 20)\n`, /tick\n/],
    ['print("spin" + "ning"); for (;;) answer++\n', /spinning\n/],
    [CTRL_C, /Interrupted\n> $/],
    ['print("spin" + "ning"); (function again() { Promise.resolve().then(again) })()\n', /spinning\n/],
    [CTRL_C, /Interrupted\n> $/],
    ['[1,\n', /\n\.\.\. $/],
    [CTRL_C, /\n> $/],
    ['answer >= 42\n', /\ntrue\n> $/],
    ['1 + 2\n', /\n3\n> $/],
  ]);
  await session({ NO_COLOR: '' }, [
    ['', /> $/],
    [`${UP}\n`, /\n.\[33m3.\[39m\n> $/],
  ]);
}

main();
