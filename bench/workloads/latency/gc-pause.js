// The longest that a script stands still while it keeps about 500 MB of small objects and replaces them steadily.
const LIVE_COUNT = 3200000;
const make = i => ({ id: i, left: { value: i }, right: [i, i] });
const live = [];
for (let i = 0; i < LIVE_COUNT; i++) live.push(make(i));

let longest = 0;
let last = performance.now();
for (let i = 0; i < 16e6; i++) {
  const fresh = make(i);
  if (i % 2 === 0) live[(i * 7919) % LIVE_COUNT] = fresh;
  if (i % 1024 === 0) {
    const now = performance.now();
    longest = Math.max(longest, now - last);
    last = now;
  }
}
print(`milliseconds ${longest}`);
