// Sorting is stable, uses the order in its input, and loses nothing whatever the comparator does.
const byNumber = (a, b) => a - b;

forAll(12, (random, round) => {
  const length = random.pick([2, 7, 33, 64, 65, 130, 400]), range = random.pick([3, 50, 1e6]);
  const items = Array.from({ length }, (_, position) => ({ key: round % 3 ? random(range) : position % 70, position }));
  const sorted = items.toSorted((a, b) => a.key - b.key);
  assert(sorted.every((item, i) => i === 0 || (item.key - sorted[i - 1].key || item.position - sorted[i - 1].position) > 0));
  const shuffled = items.toSorted(() => random() - 0.5);
  assertEqual(new Set(shuffled).size, length);
});

let calls = 0;
Array.from({ length: 500 }, (_, i) => -i).sort((a, b) => (calls++, a - b));
assertEqual(calls, 499);

// Without a comparator, integers sort as their texts do.
forAll(6, random => {
  const integers = [0, -2147483648, 2147483647, 1, 10, 100];
  for (let count = random.pick([5, 200]); count > 0; count--) integers.push(random.int(-9, 9) * 10 ** random(9) + random(2) | 0);
  assertEqual(integers.toSorted().map(String), integers.map(String).sort());
});
assertEqual([undefined, 'b', , 10, 9, { toString: () => 'a' }].sort().map(String), ['10', '9', 'a', 'b', 'undefined', ,]);

const array = [3, 2, 1];
assertThrows(Error, () => array.sort(() => assert(false)));
assertEqual(array, [3, 2, 1]);
assertEqual(array.sort((a, b) => ((array.length = 0), byNumber(a, b))), [1, 2, 3]);
