// Flags: --jit-threshold=100
// A site that reads through namespaces tells them apart, and sees their live bindings.
import * as own from './namespace-in-a-loop.mjs';
import * as counter from './fixtures/counter.mjs';

const read = (namespace) => { try { return namespace.count; } catch (error) { return error.name; } };
for (let i = 0; i < 200; i++) assertEqual(read(own), 'ReferenceError');
export let count = 1000;
for (let i = 0; i < 600; i++) {
  if (i >= 300) count++;
  assertEqual(read(own), count);
  if (i >= 500) assertEqual(read(counter), counter.count);
}
assertEqual([count, counter.count < 1000, read(Object.create(own))], [1300, true, 1300]);
