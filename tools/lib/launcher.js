// Starts short commands through a long-lived `sh`, because forking Node costs more than most tests do.
'use strict';

const { spawn } = require('node:child_process');
const os = require('node:os');

const END = /\n@@exit (\d+)@@\n$/;
const KEPT_OUTPUT = 1 << 16;

/** @param {string} word */
const quote = word => `'${word.replaceAll("'", "'\\''")}'`;

/** @param {number} code */
function statusOf(code) {
  return Object.entries(os.constants.signals).find(([, number]) => number === code - 128)?.[0] ?? code;
}

class Launcher {
  /** @type {import('node:child_process').ChildProcessWithoutNullStreams | undefined} */
  #shell;

  /**
   * Runs one command under TZ=UTC. `output` is its stdout and stderr together.
   * @param {string[]} command
   * @param {number} seconds
   * @returns {Promise<{status: number | string, output: string}>}
   */
  run(command, seconds) {
    // A process group of its own, so that stop() ends the command too.
    const shell = (this.#shell ??= spawn('sh', { detached: true, env: { ...process.env, TZ: 'UTC' } }));
    return new Promise(resolve => {
      let output = '';
      /** @param {number | string} status */
      const settle = status => {
        clearTimeout(timer);
        shell.stdout.removeAllListeners('data');
        resolve({ status, output: output.replace(END, '') });
      };
      const timer = setTimeout(() => {
        this.stop();
        settle('timeout');
      }, seconds * 1000);
      shell.stdout.on('data', chunk => {
        output = output.slice(-KEPT_OUTPUT) + chunk;
        const end = END.exec(output.slice(-20));
        if (end) settle(statusOf(Number(end[1])));
      });
      shell.stdin.write(`{ ${command.map(quote).join(' ')}; } </dev/null 2>&1; printf '\\n@@exit %d@@\\n' $?\n`);
    });
  }

  stop() {
    if (this.#shell?.pid) process.kill(-this.#shell.pid, 'SIGKILL');
    this.#shell = undefined;
  }
}

module.exports = { Launcher };
