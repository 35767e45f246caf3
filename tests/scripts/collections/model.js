// Map and Set against a list model, with iterators that stay live across deletion, growth and clearing.
const objects = [{}, {}, () => {}, Symbol(), Symbol.iterator, Symbol.for('a')];
function randomKey(random) {
  const n = random(24);
  switch (random(7)) {
    case 0: return n;
    case 1: return n / 2 + 0.5 - 0.5;
    case 2: return `a key that is long enough to be a rope ` + n;
    case 3: return BigInt(n) << 70n;
    case 4: return random.pick(objects);
    case 5: return `\u0100k${n}`.slice(1);
    default: return random.pick([NaN, 0 / 0, -0, 0, null, undefined, true, '', 'k1', 2 ** 31, -(2 ** 31)]);
  }
}

forAll(12, random => {
  const map = new Map(), set = new Set(), model = [], cursors = [];
  const find = key => model.find(entry => entry.live && [entry.key].includes(key));
  for (let step = 0; step < 400; step++) {
    const key = randomKey(random), entry = find(key), action = random(100);
    assertEqual(map.get(key), entry?.value);
    assertEqual(set.has(key), entry !== undefined);
    if (action < (step < 200 ? 60 : 10)) {
      map.set(key, step);
      set.add(key);
      if (entry) entry.value = step;
      else model.push({key: key === 0 ? 0 : key, value: step, live: true});
    } else if (action < 80) {
      const victim = model.find(candidate => candidate.live && random(4) === 0) ?? entry;
      assertEqual(map.delete(victim ? victim.key : key), victim !== undefined);
      set.delete(victim ? victim.key : key);
      if (victim) victim.live = false;
    } else if (action === 80 && random(3) === 0) {
      map.clear();
      set.clear();
      for (const dead of model) dead.live = false;
    } else if (action < 84) {
      cursors.push({entries: map.entries(), values: set.values(), position: 0});
    } else if (cursors.length) {
      const cursor = random.pick(cursors);
      while (model[cursor.position]?.live === false) cursor.position++;
      const expected = model[cursor.position++];
      if (!expected) cursor.position = Infinity;
      assertEqual(cursor.entries.next().value, expected && [expected.key, expected.value]);
      assertEqual(cursor.values.next(), {value: expected?.key, done: !expected});
    }
  }
  const live = model.filter(entry => entry.live);
  assertEqual([...new Map(map)], live.map(entry => [entry.key, entry.value]));
  assertEqual([...new Set(set)], live.map(entry => entry.key));
  assertEqual([map.size, set.size], [live.length, live.length]);
});
