// The shell's modules, realms, timers and clock.

let counter;
const loaded = import('./fixtures/counter.mjs').then(module => (counter = module).increment());
const other = Realm.createAllowCrossRealmAccess();
Realm.eval(other, 'var list = [1]; function last() { return list.at(-1); }');
Realm.dispose(Realm.create());
const { now } = performance, firstTimer = setTimeout(() => {});

// Snapshot: the rest runs after a restore.

assertEqual([Realm.eval(other, 'list.push(2), last()'), Realm.current(), Realm.create()], [2, 0, 3]);
assertThrows(TypeError, () => Realm.global(2), 'Invalid realm');
assert(Realm.global(other).list instanceof Realm.global(other).Array);
assert(now() >= 0 && Math.abs(performance.timeOrigin + now() - Date.now()) < 1000);

const secondTimer = setTimeout(async () => {
  await loaded;
  const again = await import('./fixtures/counter.mjs');
  const settings = await import('./fixtures/settings.json', { with: { type: 'json' } });
  console.log(again === counter, again.increment(), counter.lookUp('count'), settings.default === counter.settings);
});
assert(secondTimer > firstTimer);
