#!/usr/bin/env node
// Times a short program for each family of builtins and each language feature, at three sizes.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('../tools/lib/common');
const { findEngine } = require('./engines');

const USAGE = `Usage: bench/breadth.js [OPTION]... [FAMILY | FAMILY/ROW]...

Prints nanoseconds for each unit of work, at 10, 10,000 and 100,000 units. Fails if the first engine is slower
than QuickJS on a row, if its cost for each unit grows with the size, or if its result is not V8's.

  --engines=A,B    as for bench/run.js. Ratios are the first one's speed over each other's, at the size
                   where it does worst (vtwin,qjs,v8)
  --shell=FILE     vtwin's shell (build/vtwin)
  --flags='...'    more flags for it
  --peers=FOLDER   where node, qjs and jsc are, before PATH ($VTWIN_PEERS)
  --reuse          take the peers' figures from earlier runs, where there are any
  --timeout=S      seconds for each row (20)`;

// A job ten times as large may cost this much more for each unit: it outgrows the caches, and some sort.
// A quadratic one costs ten times as much.
const MAX_GROWTH = 4;
const SOURCES = path.join(__dirname, 'breadth');
const OUTPUT = path.join(common.root, 'build/bench/breadth');
const SAVED_FIGURES = path.join(OUTPUT, 'figures.json');

const options = common.parseCommandLine(USAGE, {
  engines: 'vtwin,qjs,v8',
  shell: common.defaultShell,
  flags: '',
  peers: process.env.VTWIN_PEERS ?? '',
  reuse: false,
  timeout: 20,
});

/** @typedef {import('./engines').Engine} Engine */
/** @typedef {{name: string, script: string}} Row */
/** @typedef {{costs: number[], results: string[]} | string} Measurement A string says what went wrong. */

/** @returns {Row[]} */
function listRows() {
  const harness = fs.readFileSync(path.join(SOURCES, 'harness.js'), 'utf8');
  return common.listFiles(SOURCES).flatMap(file => {
    const source = fs.readFileSync(file, 'utf8');
    return Array.from(source.matchAll(/^row\('([^']+)'/gm), ([, row]) => ({
      name: `${path.basename(file, '.js')}/${row}`,
      script: `${harness}\n${source}\nmeasureRow('${row}').catch(error => console.log(String(error)));\n`,
    }));
  });
}

/**
 * Each row has a process of its own, so that none inherits another's heap or feedback.
 * @param {Engine} engine
 * @param {Row} row
 * @returns {Promise<Measurement>}
 */
async function measure({ command, beforeFile }, { name, script }) {
  const file = path.join(OUTPUT, `${name.replace('/', '.')}.js`);
  fs.writeFileSync(file, script);
  const { status, stdout, stderr } = await common.run([...command, ...beforeFile, file], { seconds: options.timeout });
  return status === 0 && stdout.startsWith('{') ? JSON.parse(stdout) : common.describeFailure(status, stdout + stderr);
}

/**
 * @param {number[]} ours
 * @param {number[]} theirs
 */
const worstRatio = (ours, theirs) => Math.min(...ours.map((cost, size) => theirs[size] / cost));

/**
 * @param {Engine[]} engines
 * @param {Measurement[]} measurements
 * @returns {string[]}
 */
function findFaults(engines, [first, ...others]) {
  if (typeof first === 'string') return [first];
  const faults = first.costs[2] > first.costs[1] * MAX_GROWTH ? ['grows'] : [];
  others.forEach((other, index) => {
    const { name } = engines[index + 1];
    if (typeof other === 'string') return;
    if (name.startsWith('v8') && String(other.results) !== String(first.results)) faults.push(`differs from ${name}`);
    if (name === 'qjs' && worstRatio(first.costs, other.costs) < 1) faults.push('slower than qjs');
  });
  return faults;
}

/** @param {number} number */
const short = number => number.toFixed(number >= 100 ? 0 : number >= 10 ? 1 : 2);

/**
 * @param {string} name
 * @param {string[]} figures
 * @param {string[]} ratios
 * @param {string[]} faults
 */
function printLine(name, figures, ratios, faults = []) {
  const cells = [...figures.map(cell => cell.padStart(21)), ...ratios.map(cell => cell.padStart(9))];
  console.log(`${name.padEnd(28)}${cells.join('')}  ${faults.join(', ')}`.trimEnd());
}

async function main() {
  const settings = { shell: options.shell, flags: common.words(options.flags), peers: options.peers };
  if (options.engines.includes('vtwin')) common.requireShell(options.shell);
  const engines = options.engines.split(',').flatMap(name => findEngine(name, settings) ?? (console.log(`${name} is missing`), []));
  const rows = listRows().filter(({ name }) => !options.names.length || options.names.some(wanted => `${name}/`.startsWith(`${wanted}/`)));
  if (rows.length === 0) common.refuse(`No such row.\n\n${USAGE}`);
  fs.mkdirSync(OUTPUT, { recursive: true });
  /** @type {Record<string, Measurement>} */
  const saved = fs.existsSync(SAVED_FIGURES) ? JSON.parse(fs.readFileSync(SAVED_FIGURES, 'utf8')) : {};

  printLine('', engines.map(engine => engine.name), engines.slice(1).map(engine => `vs ${engine.name}`));
  let failed = 0;
  for (const row of rows) {
    const measurements = [];
    for (const engine of engines) {
      const key = `${engine.name} ${row.name}`;
      if (!options.reuse || engine.name.startsWith('vtwin') || !saved[key]) saved[key] = await measure(engine, row);
      measurements.push(saved[key]);
    }
    const [ours, ...theirs] = measurements.map(measurement => (typeof measurement === 'string' ? undefined : measurement.costs));
    const faults = findFaults(engines, measurements);
    failed += Number(faults.length > 0);
    printLine(
      row.name,
      [ours, ...theirs].map(costs => costs?.map(cost => short(cost).padStart(6)).join('') ?? '-'),
      theirs.map(costs => (ours && costs ? `${short(worstRatio(ours, costs))}x` : '-')),
      faults,
    );
    fs.writeFileSync(SAVED_FIGURES, JSON.stringify(saved));
  }
  common.finish(rows.length - failed, failed);
}

main();
