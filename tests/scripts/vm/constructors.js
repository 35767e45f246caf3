// Instances shrink to fit after the first few, and later ones may still need more room.
function Point(extra) {
  this.x = 1;
  for (let i = 0; i < extra; i++) this['extra' + i] = i;
}
const points = [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 50, 2, 300].map(extra => [extra, new Point(extra)]);
for (const [extra, point] of points) {
  assertEqual(Object.keys(point).length, extra + 1);
  if (extra) assertEqual(point['extra' + (extra - 1)], extra - 1);
}

// A warm site sees each new `prototype`.
const make = () => new Point(0);
for (let i = 0; i < 5; i++) {
  const before = make();
  Point.prototype = { generation: i };
  assertEqual([make().generation, before instanceof Point, make() instanceof Point], [i, false, true]);
}
Point.prototype = 3;
assert(Object.getPrototypeOf(make()) === Object.prototype);

// Lazy properties keep their order whatever is touched first.
function untouched(a, b) { return a + b; }
untouched.extra = 1;
assertEqual(Reflect.ownKeys(untouched), ['length', 'name', 'prototype', 'extra']);
