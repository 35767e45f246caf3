// Any text is a RangeError or has a canonical form, which stays as it is, and which every service accepts.
if (globalThis.Intl) {
  const SUBTAGS = `en DE zh sh und sgn art cmn Latn hant Qaai US su 419 810 lojban heploc hepburn 1996 posix u t x a
    ca nu co kn kf hc rg sd tz m0 true yes islamicc arab phonebk upper h23 no23 cn11 gbzzzz names`.split(/\s+/);
  const SERVICES = ['Collator', 'NumberFormat', 'DateTimeFormat', 'PluralRules', 'Segmenter'];

  function check(text, random) {
    let tag;
    try {
      [tag] = Intl.getCanonicalLocales(text);
    } catch (error) {
      assertEqual(error.message, `Invalid language tag: ${text}`);
      return false;
    }
    assertEqual(Intl.getCanonicalLocales(tag), [tag], text);
    const locale = new Intl.Locale(text, { numeric: true });
    assertEqual([locale.numeric, locale.baseName], [true, new Intl.Locale(tag).baseName], text);
    assertEqual(String(locale.minimize().maximize()), String(locale.maximize()), text);
    assert(locale.getWeekInfo().firstDay <= 7 && locale.getCalendars().length > 0, text);
    const Service = Intl[random.pick(SERVICES)];
    const resolved = new Service(text).resolvedOptions().locale;
    assertEqual(Service.supportedLocalesOf(resolved), [resolved], text);
    return true;
  }

  let accepted = 0;
  forAll(600, random => {
    const rest = Array.from({ length: random(7) }, () => random.pick(SUBTAGS));
    accepted += check([SUBTAGS[random(8)], ...(random(2) ? ['u'] : []), ...rest].join('-'), random);
  });
  assert(accepted > 100);

  forAll(1, random => {
    assert(check(`de-x${'-abcdefgh'.repeat(100)}`, random));
    assert(check(`de${Array.from({ length: 140 }, (_, i) => `-${90000 - i}`).join('')}`, random));
    assert(!check(`de-x${'-abcdefgh'.repeat(120)}`, random));
  });
}
