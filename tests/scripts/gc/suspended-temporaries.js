// Flags: --test262
// A suspended function keeps no temporary of an earlier statement. A stale word on the stack may keep a few, so this
// counts.
const refs = [];
const track = (a, b, c, target) => void refs.push(new WeakRef(target));
function* suspended() {
  track(1, 2, 3, {});
  yield;
}
const generators = Array.from({length: 100}, suspended);
generators.forEach(generator => generator.next());
setTimeout(() => {
  $262.gc();
  assert(refs.filter(ref => ref.deref()).length < 10, 'the arguments are collected');
  assert(generators.every(generator => generator.next().done));
});
