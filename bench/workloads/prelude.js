// Comes before each program: evens out the engines' globals, and gives the workloads their helpers.

globalThis.print ??= console.log;
globalThis.self ??= globalThis;
// Octane's zlib mentions it, but never calls it.
globalThis.read ??= undefined;

globalThis.workload = {
  // Prints the length and the FNV-1a hash of a result, for comparison between engines.
  report(label, text) {
    let hash = 0x811c9dc5;
    for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
    print(`${label}: ${text.length} characters, hash ${(hash >>> 0).toString(16)}`);
  },

  // The bytes of one of the program's files.
  binary(name) {
    const files = globalThis.process?.getBuiltinModule('fs');
    return new Uint8Array(files ? files.readFileSync(BINARIES[name]) : read(BINARIES[name], 'binary'));
  },

  // A function that gives the same integers in [0, bound) on every run.
  randomSource() {
    let state = 1;
    return bound => (state = (state * 48271) % 2147483647) % bound;
  },
};
