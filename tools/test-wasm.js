#!/usr/bin/env node
// Runs the WebAssembly specification's tests against a list of known failures that can only shrink.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const common = require('./lib/common');

const USAGE = `Usage: tools/test-wasm.js [OPTION]... [FOLDER | FILE]...

Paths are within the suite; the default is core and js-api.

  --shell=FILE   the shell to test (build/vtwin)
  --flags='...'  more flags for it
  --jobs=N       how many to run at once`;

const KNOWN_FAILURES = path.join(common.root, 'tests/wasm/known-failures.txt');
// It takes minutes and gigabytes, so it runs only when it is named.
const ON_REQUEST = /limits\.any/;
// The harness needs `self`, and reports through a callback. Two tests call helpers that they do not include.
const BEFORE_HARNESS = `globalThis.self = globalThis;
  var nulls = count => Array(count).fill(null);
  var assertEquals = (expected, actual) => assert_equals(actual, expected);
  var assert_throws = (error, action) => assert_throws_js(error.constructor, action);
  var promise_rejects = (test, error, promise) => promise_rejects_js(test, error.constructor, promise);`;
const REPORTER = `add_result_callback(t => print((t.status ? 'FAIL ' : 'PASS ') + t.name + (t.status ? '\\t' + t.message : '')))`;

const options = common.parseCommandLine(USAGE, { shell: common.defaultShell, flags: '', jobs: common.coreCount });

/**
 * The scripts to run for a test of the JavaScript API.
 * @param {string} suite
 * @param {string} file
 */
function harnessed(suite, file) {
  const includes = [...fs.readFileSync(file, 'utf8').matchAll(/^\/\/ META: script=(.*)/gm)].map(([, script]) =>
    path.resolve(path.dirname(file), script.replace('/wasm/jsapi', `${suite}/js-api`)),
  );
  return [...(ON_REQUEST.test(file) ? ['--max-heap-size=10000'] : []), '-e', BEFORE_HARNESS, `${suite}/harness/testharness.js`, '-e', REPORTER, ...includes, file];
}

async function main() {
  const suite = common.unpackSuite('wasm-spec');
  if (!suite) return console.log(`Skipping the WebAssembly suite: ${common.sharedFolder} does not have it`);
  const command = [common.requireShell(options.shell), ...common.words(options.flags)];
  const known = new Set(fs.readFileSync(KNOWN_FAILURES, 'utf8').split('\n').map(line => line.split('  #')[0]));
  const files = (options.names.length > 0 ? options.names : ['core', 'js-api'])
    .flatMap(name => common.listFiles(`${suite}/${name}`))
    .filter(file => /\/core\/.*\.js$|\.any\.js$/.test(file) && (!ON_REQUEST.test(file) || ON_REQUEST.test(options.names.join())));
  const counts = { passed: 0, failed: 0, known: 0 };

  /**
   * @param {string} name
   * @param {string | undefined} failure
   */
  function record(name, failure) {
    if (Boolean(failure) === known.has(name)) return counts[failure ? 'known' : 'passed']++;
    console.log(`${name}: ${failure ?? 'passes, so take it off the list of known failures'}`);
    return counts.failed++;
  }

  await common.inParallel(files, options.jobs, async file => {
    const name = path.relative(suite, file);
    const isCore = name.startsWith('core');
    const { status, stdout, stderr } = await common.run([...command, ...(isCore ? [file] : harnessed(suite, file))], { seconds: ON_REQUEST.test(file) ? 900 : 120 });
    const results = isCore ? [] : [...stdout.matchAll(/^(?:PASS|FAIL) ([^\t\n]*)(?:\t(.*))?/gm)];
    for (const [, title, message] of results) record(`${name} ${title}`, message);
    if (isCore || status !== 0 || results.length === 0) record(name, isCore && status === 0 ? undefined : common.describeFailure(status, stderr) || 'no results');
  });
  console.log(`${counts.known} known failures`);
  return common.finish(counts.passed, counts.failed);
}

main();
