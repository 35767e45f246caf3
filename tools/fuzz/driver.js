// The script that runs generated programs inside an engine, each in a realm of its own.
'use strict';

/**
 * Prints one line for each program: a digest of all that it reported, or with `isVerbose` the reports.
 * This function is sent to the engine as text, so it uses nothing outside itself.
 * @param {string[]} programs
 * @param {boolean} isVerbose
 */
function drive(programs, isVerbose) {
  const MAX_JOB_ROUNDS = 2000;
  const host = /** @type {any} */ (globalThis);

  /** Runs none of the program's code. @param {any} value @param {number} depth @returns {string} */
  function describe(value, depth) {
    if (typeof value === 'function') return 'function';
    if (typeof value === 'string') return `"${value.slice(0, 40)}"${value.length}`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
    if (/** @type {any} */ (Error).isError(value)) return value.name;
    if (depth === 0 || Object.hasOwn(value, 'globalThis')) return 'object';
    const show = (/** @type {string} */ key) => `${key}:${describe(Object.getOwnPropertyDescriptor(value, key)?.value, depth - 1)}`;
    return `{${Object.getOwnPropertyNames(value).slice(0, 16).map(show)}}`;
  }

  /** @returns {{global: any, evalScript: (source: string) => void}} */
  function createRealm() {
    if (host.$262) return host.$262.createRealm();
    const vm = host.process.getBuiltinModule('node:vm');
    const global = vm.createContext(vm.constants.DONT_CONTEXTIFY);
    return { global, evalScript: source => vm.runInContext(source, global) };
  }

  const digests = programs.map(() => 0);
  programs.forEach((source, index) => {
    const realm = createRealm();
    /** @param {unknown} value */
    const out = value => {
      const text = describe(value, 2);
      if (isVerbose) console.log(text);
      let digest = digests[index] + 1;
      for (let i = 0; i < text.length; i++) digest = Math.imul(digest ^ text.charCodeAt(i), 0x01000193);
      digests[index] = digest;
    };
    realm.global.out = out;
    try {
      realm.evalScript(source);
    } catch (error) {
      out(error);
    }
  });

  let jobs = Promise.resolve();
  for (let i = 0; i < MAX_JOB_ROUNDS; i++) jobs = jobs.then();
  jobs.then(() => console.log(digests.join('\n')));
}

/** @param {string[]} programs @param {boolean} isVerbose */
const driverScript = (programs, isVerbose) => `(${drive})(${JSON.stringify(programs)}, ${isVerbose});\n`;

module.exports = { driverScript };
