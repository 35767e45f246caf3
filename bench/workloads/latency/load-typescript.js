// Parses typescript.js and runs its top level.
const start = performance.now();
const loaded = (0, eval)(`${TEXTS['typescript.js']}\nts`);
if (typeof loaded.createProgram !== 'function') throw new Error('TypeScript did not load');
print(`milliseconds ${performance.now() - start}`);
