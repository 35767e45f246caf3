// A collator's first 10,000 comparisons go to ICU. Then it derives a table, which must give the same answers.
// Skip: stress (it allocates nothing of its own)
if (globalThis.Intl) {
  const LOCALES = ['en', 'de-u-co-phonebk', 'sv', 'cs', 'es-u-co-trad', 'fr-CA', 'da', 'hu', 'tr', 'lt', 'vi', 'ru', 'el', 'ja', 'th'];
  const OPTIONS = [
    {}, { sensitivity: 'base' }, { sensitivity: 'accent' }, { sensitivity: 'case' }, { numeric: true },
    { caseFirst: 'upper' }, { ignorePunctuation: true }, { usage: 'search' }, { numeric: true, ignorePunctuation: true },
  ];
  const ALPHABETS = ['aAbB', 'cChHlL·sz', 'aäÄeéÉèoöåæß', '0019 a.-', '12٣²½$', 'iIıİyYjg', 'ийЙеёαάΑ', 'aeи\u0301\u0308\u0306\u0323\xad'];

  function randomPair(random) {
    const alphabet = random.pick(ALPHABETS);
    const character = () => (random(8) ? random.pick(alphabet) : String.fromCharCode(random(random(2) ? 0x100 : 0x520)));
    const text = most => Array.from({ length: random(most + 1) }, character).join('');
    const prefix = text(random(4) ? 2 : 10);
    return [prefix + text(5), prefix + text(5)];
  }

  // No two rounds share a collator.
  forAll(LOCALES.length * 2, (random, round) => {
    const [locale, options] = [LOCALES[round >> 1], OPTIONS[round % OPTIONS.length]];
    const { compare } = new Intl.Collator(locale, options);
    const pairs = Array.from({ length: 1000 }, () => randomPair(random));
    const expected = pairs.map(([a, b]) => compare(a, b));
    for (let i = 0; i < 10000; i++) compare('a', 'b');
    pairs.forEach(([a, b], i) => {
      if (compare(a, b) !== expected[i]) throw new Error(`${locale} ${JSON.stringify(options)}: ${escape(a)}, ${escape(b)}`);
    });
  });
}
