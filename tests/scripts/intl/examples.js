// What scripts commonly ask of Intl, with V8's results.
if (globalThis.Intl) {
  const TIME = Date.UTC(2023, 10, 14, 22, 13, 20, 123);
  const date = (locale, options, time = TIME) => new Date(time).toLocaleString(locale, { timeZone: 'UTC', ...options });
  const flat = parts => parts.map(part => Object.values(part).join(':')).join('|');

  assertEqual(date('en-US'), '11/14/2023, 10:13:20 PM');
  assertEqual(date('de-DE', { dateStyle: 'full' }), 'Dienstag, 14. November 2023');
  assertEqual(date('ru', { month: 'long', day: 'numeric' }), '14 ноября');
  assertEqual(date('ru', { month: 'long' }), 'ноябрь');
  assertEqual(date('en', { timeStyle: 'short', hour12: false }, 0), '00:00');
  assertEqual(date('en', { hour: 'numeric', hourCycle: 'h24' }, 0), '24');
  assertEqual(date('ko', { dateStyle: 'long', timeStyle: 'short', hourCycle: 'h23' }), '2023년 11월 14일 22:13');
  assertEqual(date('en', { timeStyle: 'long', timeZone: 'America/New_York' }), '5:13:20 PM EST');
  assertEqual(date('en', { timeStyle: 'long', timeZone: '+05:30' }), '3:43:20 AM GMT+5:30');
  assertEqual(date('en', { year: 'numeric', era: 'short' }, Date.UTC(-43, 2, 15)), '44 BC');
  assertEqual(date('en', { dateStyle: 'medium' }, Date.UTC(1500, 0, 1)), 'Jan 1, 1500');
  assertEqual(date('en', { dateStyle: 'medium' }, 8.64e15), 'Sep 13, 275760');
  assertEqual(date('ja-u-ca-japanese', { dateStyle: 'long' }, Date.UTC(2019, 4, 1)), '令和元年5月1日');
  assertEqual(date('ja-u-ca-japanese', { dateStyle: 'long' }, Date.UTC(2019, 3, 30)), '平成31年4月30日');
  assertEqual(date('en-u-ca-hebrew', { dateStyle: 'long' }, Date.UTC(2024, 2, 15)), '5 Adar II 5784');
  assertEqual(date('en-u-ca-hebrew', { dateStyle: 'long' }, Date.UTC(2023, 2, 15)), '22 Adar 5783');
  assertEqual(date('zh-u-ca-chinese', { dateStyle: 'long' }, Date.UTC(2020, 4, 23)), '2020庚子年闰四月初一');
  assertEqual(date('zh-u-ca-chinese', { month: 'long' }, Date.UTC(1987, 7, 10)), '闰六月'); // ICU 72 has the seventh
  assertEqual(date('en-u-nu-adlm', { day: 'numeric' }), '𞥑𞥔');
  assertEqual(new Date(NaN).toLocaleDateString('bad locale'), 'Invalid Date');

  const days = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
  assertEqual(flat(days.formatToParts(TIME)), 'month:Nov|literal: |day:14');
  assertEqual(days.formatRange(TIME, TIME + 2e8), 'Nov 14\u2009–\u200917');
  assertEqual(flat(days.formatRangeToParts(TIME, TIME + 1)), 'month:Nov:shared|literal: :shared|day:14:shared');
  const juarez = new Intl.DateTimeFormat('en', { hour: 'numeric', timeZoneName: 'shortOffset', timeZone: 'America/Ciudad_Juarez' });
  assert(/3 PM GMT-7.+5 PM GMT-6/.test(juarez.formatRange(TIME, Date.UTC(2024, 6, 1, 23)))); // newer than ICU 72

  assertEqual((1234567.891).toLocaleString('en-IN'), '12,34,567.891');
  assertEqual((1234.5).toLocaleString('es'), '1234,5');
  assertEqual((-0.001).toLocaleString('en', { style: 'currency', currency: 'usd' }), '-$0.00');
  assertEqual((1.005).toLocaleString('en', { maximumFractionDigits: 2 }), '1.01');
  const quarters = new Intl.NumberFormat('en', { roundingIncrement: 25, minimumFractionDigits: 2, maximumFractionDigits: 2 });
  assertEqual([1.125, -0, 1.7e308].map(quarters.format), ['1.25', '-0.00', `170${',000'.repeat(102)}.00`]);
  assertEqual((999999).toLocaleString('en', { notation: 'compact' }), '1M');
  assertEqual((10n ** 21n + 1n).toLocaleString('de'), '1.000.000.000.000.000.000.001');
  assertEqual([1e3, 2e3].toLocaleString('de', { minimumFractionDigits: 1 }), '1.000,0,2.000,0');
  assertEqual(new Intl.NumberFormat('en', { maximumFractionDigits: 0, roundingMode: 'halfEven' }).format(` 2.5${'0'.repeat(2000)}1 `), '3');
  assertEqual(new Intl.NumberFormat('en').format('0x20000000000001'), '9,007,199,254,740,993');

  assertEqual(['z', 'ä', 'A', 'a'].sort(new Intl.Collator('de').compare), ['a', 'A', 'ä', 'z']);
  assertEqual(['z', 'ä', 'A', 'a'].sort((a, b) => a.localeCompare(b, 'sv')), ['a', 'A', 'z', 'ä']);
  assertEqual('file 10'.localeCompare('file 9', undefined, { numeric: true }), 1);
  assertEqual('i'.repeat(200).toLocaleUpperCase('tr'), 'İ'.repeat(200));

  assertEqual(new Intl.ListFormat('en').format(['a', 'b', 'c', 'd', 'e']), 'a, b, c, d, and e');
  assertEqual(new Intl.ListFormat('es').format(['Pedro', 'Isabel']), 'Pedro e Isabel');
  assertEqual(new Intl.RelativeTimeFormat('en', { numeric: 'auto' }).format(-1, 'day'), 'yesterday');
  assertEqual(new Intl.PluralRules('en', { type: 'ordinal' }).select(22), 'two');
  assertEqual(new Intl.DisplayNames('es', { type: 'language' }).of('de'), 'alemán');
  assertEqual(new Intl.DurationFormat('en', { style: 'digital' }).format({ hours: -1, milliseconds: -500 }), '-1:00:00.5');
  assertEqual(Intl.getCanonicalLocales(['iw-il-u-kn-true-ca-islamicc', 'SH']), ['he-IL-u-ca-islamic-civil-kn', 'sr-Latn']);

  // Two texts take turns at one break iterator.
  const words = new Intl.Segmenter('en', { granularity: 'word' });
  const [first, second] = ['one two', 'x, y'].map(text => words.segment(text)[Symbol.iterator]());
  assertEqual([first, second, first, second, first].map(iterator => iterator.next().value.segment), ['one', 'x', ' ', ',', 'two']);
  assertEqual(Array.from(new Intl.Segmenter().segment('a\r\ne\u0301👩‍💻b'), part => part.index), [0, 1, 3, 5, 10]);

  assertThrows(RangeError, () => new Intl.Collator('en_US'), 'Invalid language tag: en_US');
  assertThrows(RangeError, () => date('en', { timeZone: 'Mars/Olympus' }), 'Invalid time zone specified: Mars/Olympus');
  assertThrows(RangeError, () => date('en', { month: 'tiny' }), 'Value tiny out of range for Date.prototype.toLocaleString options property month');
  assertThrows(RangeError, () => new Intl.NumberFormat('en', { currency: 'euro' }), 'Invalid currency code : euro');
}
