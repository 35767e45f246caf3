// Alternatives that are joined by their first characters match as they do one by one.

let seed = 1;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
const pick = (list) => list[below(list.length)];
const repeat = (most, make) => Array.from({ length: below(most + 1) }, make);
const ATOMS = ['a', 'a', 'b', 'b', 'c', 'A', '[ab]', '[bc]', '.', 'a?', 'b+', '(a)', '(?=b)', '\\ud83d', '\\ud83d\\ude00'];

for (let round = 0; round < 400; round++) {
  const words = ['ab', ...repeat(8, () => repeat(4, () => pick(ATOMS)).join(''))];
  const [before, after] = pick([['', ''], ['', 'c'], ['^', '+$'], ['(?<=', ')c'], ['(?<!b', ')']]);
  const flags = pick(['', 'i', 'u']);
  const make = (start) => new RegExp(`${before}(${words.map((word) => start + word).join('|')})${after}`, flags);
  const joined = make('');
  const oneByOne = make('(?=)');
  for (let i = 0; i < 8; i++) {
    const subject = repeat(7, () => pick(['a', 'a', 'b', 'c', 'A', '\ud83d\ude00'])).join('');
    assertEqual(joined.exec(subject), oneByOne.exec(subject), `${joined} on ${subject}`);
  }
}
