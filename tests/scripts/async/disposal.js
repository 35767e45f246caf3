// Resources are disposed of last first, and each failure suppresses the one before.
const log = [];
const failing = name => ({[Symbol.dispose]() { log.push(name); throw name; }});

const error = assertThrows(SuppressedError, () => {
  using a = failing('a'), b = failing('b');
  throw 'body';
});
assertEqual([error.error, error.suppressed.error, error.suppressed.suppressed], ['a', 'b', 'body']);
assertEqual(log, ['b', 'a']);

(async () => {
  const stack = new AsyncDisposableStack();
  stack.defer(() => print('deferred'));
  stack.adopt('adopted', async value => print(await value));
  stack.use(failing('used'));
  const moved = stack.move();
  assertThrows(ReferenceError, () => stack.use(null), 'already-disposed');
  print(await moved.disposeAsync().catch(reason => reason));
})();
