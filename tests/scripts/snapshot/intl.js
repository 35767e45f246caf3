// Formatters that have been used give the same results after a restore, which has to open ICU again.

function formatters() {
  const words = Array.from({ length: 300 }, (_, i) => 'äzaÅ'[i % 4] + (i * 7) % 100);
  const collator = new Intl.Collator('sv', { numeric: true });
  const number = new Intl.NumberFormat('de', { style: 'currency', currency: 'EUR' });
  const date = new Intl.DateTimeFormat('fr', { dateStyle: 'full', timeStyle: 'long', timeZone: 'Europe/Paris' });
  const plural = new Intl.PluralRules('pl'), relative = new Intl.RelativeTimeFormat('es'), list = new Intl.ListFormat('en');
  const names = new Intl.DisplayNames('it', { type: 'region' }), duration = new Intl.DurationFormat('en');
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment('one two'), locale = new Intl.Locale('ja');
  const zoned = Temporal.ZonedDateTime.from('2020-03-08T00:00[America/New_York]');
  const { format } = number, iterator = segments[Symbol.iterator]();
  iterator.next();
  const results = () => [
    words.toSorted(collator.compare).join(), format(1234.5), number.formatRange(1, 2), date.format(0), date.formatRange(0, 1e9),
    plural.select(5), relative.format(-1, 'day'), list.format(['a', 'b']), names.of('DE'), duration.format({ hours: 1 }),
    segments.containing(5).segment, String(locale.maximize()), String(zoned.add({ hours: 3 })),
  ];
  return { results, iterator, before: results() };
}
const saved = typeof Intl === 'object' && formatters();

// Snapshot: the rest runs after a restore.

if (saved) {
  assertEqual(saved.results(), saved.before);
  assertEqual([...saved.iterator].map(each => each.segment), [' ', 'two']);
  assertEqual(formatters().before, saved.before);
}
