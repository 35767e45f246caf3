// ICU gets long texts in windows, in pieces or through an iterator, which must make no difference.
// Skip: stress (too slow there)
if (globalThis.Intl) {
  const PARAGRAPH = 'It costs $3.50, e.g. today. 今日は晴れです。 ภาษาไทยง่าย 👩‍💻🇨🇭🇫🇷 e\u0301! Done.\n';
  const COUNT = 700;
  const text = PARAGRAPH.repeat(COUNT);

  for (const granularity of ['grapheme', 'word', 'sentence']) {
    const segmenter = new Intl.Segmenter('en', { granularity });
    const pattern = [...segmenter.segment(PARAGRAPH)];
    const segments = segmenter.segment(text);
    let count = 0;
    for (const { segment, isWordLike } of segments) {
      const expected = pattern[count++ % pattern.length];
      assert(segment === expected.segment && isWordLike === expected.isWordLike, `${granularity} ${count}`);
    }
    assertEqual(count, pattern.length * COUNT);
    forAll(30, random => {
      const position = random(text.length);
      const expected = segmenter.segment(PARAGRAPH).containing(position % PARAGRAPH.length);
      assertEqual(segments.containing(position).segment, expected.segment);
    });
  }

  const giant = new Intl.Segmenter('en', { granularity: 'word' }).segment(`a ${'b'.repeat(1e5)} c`);
  assertEqual(Array.from(giant, ({ index }) => index), [0, 1, 2, 100002, 100003]);
  assertEqual(giant.containing(7e4).segment.length, 1e5);

  assertEqual('ΟΔΟΣ I '.repeat(2e4).toLocaleLowerCase('tr'), 'οδος ı '.repeat(2e4));
  assertEqual(`${text}ä`.localeCompare(`${text}z`, 'sv'), 1);
  assertEqual(text.localeCompare(text.normalize('NFD')), 0);
  assertThrows(RangeError, () => `a${'\u0301\u0316'.repeat(1e5)}`.localeCompare(`a${'\u0316\u0301'.repeat(1e5)}`), 'combining marks');
  assertThrows(RangeError, () => `a${'\u{1d16d}\u{1d165}'.repeat(1e5)}`.localeCompare('\0a'), 'combining marks');
  assertEqual(new Intl.ListFormat('en').format(Array(1e4).fill('x')), `${'x, '.repeat(9999)}and x`);
}
