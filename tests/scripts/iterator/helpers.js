// Any chain of lazy helpers gives what the same chain of array methods does, and closes its source at most once.
const stages = [
  [it => it.map((x, i) => x * 2 + i), list => list.map((x, i) => x * 2 + i)],
  [it => it.filter(x => x % 3), list => list.filter(x => x % 3)],
  [it => it.flatMap(x => [x, -x]), list => list.flatMap(x => [x, -x])],
  [it => it.take(5), list => list.slice(0, 5)],
  [it => it.drop(2), list => list.slice(2)],
  [it => Iterator.concat(it, [7]), list => [...list, 7]],
  [it => it.chunks(3).flatMap(chunk => chunk), list => list],
  [it => it.windows(2).map(([a, b]) => a - b), list => list.slice(1).map((b, i) => list[i] - b)],
  [it => Iterator.zip([it, [1, 2, 3]]).map(([a, b]) => a + b), list => list.slice(0, 3).map((a, i) => a + i + 1)],
];

forAll(200, random => {
  let list = Array.from({length: random(10)}, () => random(100));
  let closes = 0;
  let iterator = Object.assign(list.values(), {return() { closes++; return {}; }});
  for (let count = random(5); count--;) {
    const [lazy, eager] = random.pick(stages);
    iterator = lazy(iterator);
    list = eager(list);
  }
  assertEqual(iterator.toArray(), list);
  assert(closes <= 1);
});
