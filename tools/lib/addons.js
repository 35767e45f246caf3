// Builds native addons against Node's own headers, for the tests and the benchmark of Node-API.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./common');

const headers = path.join(common.root, 'node_modules/node-api-headers');

/**
 * Runs the C compiler, and ends the process if it complains.
 * @param {string[]} args
 */
async function compile(args) {
  if (!fs.existsSync(headers)) common.refuse('node-api-headers is missing: run `npm ci`');
  const flags = ['-std=gnu11', '-D_GNU_SOURCE', '-Wall', '-Werror', `-I${headers}/include`];
  const { status, stderr } = await common.run([process.env.CC ?? 'cc', ...flags, ...args], { seconds: 120 });
  if (status !== 0) common.refuse(stderr);
}

/**
 * @param {string} output
 * @param {string[]} args sources and flags
 */
const buildAddon = (output, args) => compile(['-shared', '-fPIC', '-o', output, ...args]);

module.exports = { headers, compile, buildAddon, nodeRunner: path.join(__dirname, 'node-as-shell.js') };
