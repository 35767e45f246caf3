import unnamed, { count, increment } from './fixtures/counter.mjs';
import * as counter from './fixtures/counter.mjs';
import * as stars from './fixtures/stars.mjs';
import * as self from './bindings.mjs';

const read = () => count + counter['the count'];
for (let i = 0; i < 50; i++) {
  assertEqual(read(), 2 * i);
  increment();
}
assertEqual(unnamed.name, 'default');
assertThrows(TypeError, () => count++);
assertThrows(TypeError, () => (counter.count = 1), 'Cannot assign to property');

assertEqual(Object.keys(counter), ['10', '9', 'count', 'default', 'increment', 'the count']);
assertEqual(['count', 'default', 'increment'].map(name => name in stars), [false, false, true]);
assert(stars.counter === counter);

assertEqual(self.hoisted(), 1);
assertThrows(ReferenceError, () => self.late);
export const late = 2;
export function hoisted() {
  return 1;
}
assertEqual(self.late, 2);
