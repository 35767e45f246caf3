// Flags: --test262
// A stale word on the native stack may keep a few targets alive, so this counts rather than lists.
const COUNT = 100;
const cleaned = [];
const registry = new FinalizationRegistry(held => cleaned.push(held));
const token = {}, survivor = {};

const refs = Array.from({length: COUNT}, (_, i) => {
  const target = {i};
  registry.register(target, i, i % 2 ? token : undefined);
  return new WeakRef(target);
});
registry.register(survivor, 'survivor');
$262.gc();
assert(refs.every((ref, i) => ref.deref().i === i), 'targets last until the jobs are done');
assertEqual([registry.unregister(token), registry.unregister(token)], [true, false]);

// Its callback runs once the job queue is empty.
const ticker = new FinalizationRegistry(() => {
  ticker.unregister(ticker);
  assert(!cleaned.includes('survivor') && cleaned.every(i => i % 2 === 0));
  print('cleanup ran');
});
for (let i = 0; i < COUNT; i++) ticker.register({}, i, ticker);
$262.gc();
