// Doubles are formatted without ICU where that is simple. A numeral in a string always goes to ICU, and must give
// the same.
if (globalThis.Intl) {
  const LOCALES = 'en en-IN de-CH de-AT es fr it pt-PT pl ru ar-EG he fa hi ja ko cy lv sl sw bn my zh-u-nu-hanidec en-u-nu-adlm'.split(' ');
  const MODES = 'ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven'.split(' ');

  function randomDigitOptions(random) {
    const least = random(3);
    return {
      ...random.pick([
        {},
        { minimumFractionDigits: least, maximumFractionDigits: least + random(4) },
        { minimumSignificantDigits: least + 1, maximumSignificantDigits: least + 1 + random(4) },
        { maximumFractionDigits: least, maximumSignificantDigits: 1 + random(4), roundingPriority: random.pick(['morePrecision', 'lessPrecision']) },
      ]),
      roundingMode: random(2) ? undefined : random.pick(MODES),
      trailingZeroDisplay: random(4) ? 'auto' : 'stripIfInteger',
      minimumIntegerDigits: random(4) ? 1 : random.int(1, 5),
    };
  }

  function randomOptions(random) {
    return {
      ...randomDigitOptions(random),
      style: random.pick(['decimal', 'percent', 'currency', 'unit']),
      currency: random.pick(['USD', 'EUR', 'JPY', 'PTE']),
      currencyDisplay: random.pick(['symbol', 'code', 'name', 'narrowSymbol']),
      currencySign: random.pick(['standard', 'accounting']),
      unit: random.pick(['hour', 'percent', 'mile-per-hour', 'celsius']),
      unitDisplay: random.pick(['long', 'short', 'narrow']),
      notation: random.pick(['standard', 'standard', 'compact']),
      compactDisplay: random.pick(['short', 'long']),
      signDisplay: random.pick(['auto', 'never', 'always', 'exceptZero', 'negative']),
      useGrouping: random.pick([undefined, false, true, 'min2']),
    };
  }

  function randomNumber(random) {
    const digits = random.pick([1, 2, 5, 15, 25, 995, 9995, 1 + random(30), 1 + random(2000), 1 + random(1e9)]);
    return Number(`${random(3) ? '' : '-'}${digits}e${random(3) ? random.int(-4, 4) : random.int(-12, 20)}`);
  }

  forAll(LOCALES.length * 5, (random, round) => {
    const [locale, options] = [LOCALES[round % LOCALES.length], randomOptions(random)];
    const format = new Intl.NumberFormat(locale, options);
    for (let i = 0; i < 30; i++) {
      const number = randomNumber(random);
      const expected = format.formatToParts(String(number));
      const label = `${number} in ${locale} ${JSON.stringify(options)}`;
      assertEqual(JSON.stringify(format.formatToParts(number)), JSON.stringify(expected), label);
      assertEqual(format.format(number), expected.map(part => part.value).join(''), label);
    }
  });

  forAll(LOCALES.length * 2, (random, round) => {
    const [locale, options] = [LOCALES[round >> 1], { ...randomDigitOptions(random), type: round % 2 ? 'ordinal' : 'cardinal' }];
    const rules = new Intl.PluralRules(locale, options);
    for (let i = 0; i < 50; i++) {
      const number = randomNumber(random);
      assertEqual(rules.select(number), rules.select(String(number)), `${number} in ${locale} ${JSON.stringify(options)}`);
    }
  });
}
