// Hand-written iterators, the builtin ones, and the iterator helpers.

class Range {
  constructor(start, end) {
    this.start = start;
    this.end = end;
  }
  [Symbol.iterator]() {
    let next = this.start;
    const { end } = this;
    return { next: () => (next < end ? { value: next++, done: false } : { value: undefined, done: true }) };
  }
}

function zip(left, right) {
  const [a, b] = [left[Symbol.iterator](), right[Symbol.iterator]()];
  return {
    [Symbol.iterator]() {
      return this;
    },
    next() {
      const [x, y] = [a.next(), b.next()];
      return x.done || y.done ? { value: undefined, done: true } : { value: [x.value, y.value], done: false };
    },
  };
}

const words = 'the quick brown fox jumps over the lazy dog'.split(' ');
const totals = [];
for (let round = 0; round < 4000; round++) {
  let total = 0;
  for (const n of new Range(round, round + 2000)) total += n & 7;
  const squares = Array.from(new Range(0, 300), n => n * n);
  for (const [n, square] of zip(new Range(round, Infinity), squares)) total += n ^ square;
  for (const [index, square] of squares.entries()) total += square % (index + 1);
  for (const word of words) for (const letter of word) total += letter.codePointAt(0);
  const helped = squares.values().filter(n => n % 3 === 1).map(n => n + round).drop(5).take(150);
  totals.push(helped.reduce((sum, n) => sum + n, total));
}
workload.report('totals', totals.join());
