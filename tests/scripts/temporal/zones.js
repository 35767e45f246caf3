// Named time zones: their names, their transitions, and the days that are not 24 hours long.
const { Instant, PlainDateTime, ZonedDateTime } = Temporal;
const prints = (value, text) => assertEqual(String(value), text);
const at = zone => new ZonedDateTime(0n, zone);

const skipped = PlainDateTime.from('2024-03-10T02:30');
prints(skipped.toZonedDateTime('America/New_York'), '2024-03-10T03:30:00-04:00[America/New_York]');
prints(skipped.toZonedDateTime('America/New_York', { disambiguation: 'earlier' }).toPlainTime(), '01:30:00');
assertThrows(RangeError, () => skipped.toZonedDateTime('America/New_York', { disambiguation: 'reject' }), 'does not occur');
const repeated = PlainDateTime.from('2024-11-03T01:30');
assertEqual(repeated.toZonedDateTime('America/New_York').offset, '-04:00');
assertEqual(repeated.toZonedDateTime('America/New_York', { disambiguation: 'later' }).offset, '-05:00');
assertThrows(RangeError, () => ZonedDateTime.from('2024-07-01T00:00+01:00[Europe/Paris]'), 'Offset +01:00 is invalid');

const eve = ZonedDateTime.from('2024-03-30T12:00[Europe/Paris]');
prints(eve.until(eve.add({ days: 1 })), 'PT23H');
prints(eve.until(eve.add({ hours: 24 }), { largestUnit: 'days' }), 'P1DT1H');
assertEqual(ZonedDateTime.from('2020-10-04[Australia/Lord_Howe]').hoursInDay, 23.5);
prints(ZonedDateTime.from('2018-11-04[America/Sao_Paulo]').toPlainTime(), '01:00:00');
// Samoa had no 2011-12-30.
prints(ZonedDateTime.from('2011-12-29T12:00[Pacific/Apia]').add({ days: 1 }).toPlainDate(), '2011-12-31');
assertEqual(at('Africa/Monrovia').offset, '-00:44:30');
assert(ZonedDateTime.from(at('Africa/Monrovia').toString()).equals(at('Africa/Monrovia')));

// Far beyond the listed transitions, the yearly rules go on.
prints(ZonedDateTime.from('+100000-01-01[Europe/Paris]').getTimeZoneTransition('next').toPlainDate(), '+100000-03-26');
assertEqual(ZonedDateTime.from('+100000-01-01[Asia/Tokyo]').getTimeZoneTransition('previous').year, 1951);
assertEqual(at('Asia/Tokyo').getTimeZoneTransition('next'), null);
assertEqual(at('UTC').getTimeZoneTransition('previous'), null);

for (const name of ['PST', 'SystemV/EST5', 'posixrules', 'posix/Europe/Paris', 'Europe', '../zoneinfo/UTC', 'Europe//Paris', '+01:00:01', 'A'.repeat(64), '']) {
  assertThrows(RangeError, () => at(name), `Invalid time zone specified: ${name}`);
}
assert(at('Asia/Calcutta').equals(at('Asia/Kolkata')));
assert(at('Etc/UTC').equals(at('utc')) && !at('UTC').equals(at('+00:00')));
assert(!at('Europe/Oslo').equals(at('Europe/Berlin')));
// ICU has the list of names.
if (globalThis.Intl) assertEqual(at('asia/CALCUTTA').timeZoneId, 'Asia/Calcutta');

const ZONES = ['Europe/London', 'America/St_Johns', 'Australia/Lord_Howe', 'Africa/Casablanca', 'Pacific/Apia', 'America/Mexico_City'];
const randomZoned = random =>
  Instant.fromEpochMilliseconds(random.int(-3e9, 5e9) * 1000).toZonedDateTimeISO(random.pick(ZONES));

// A transition is where the offset changes, and no other lies before it.
forAll(300, random => {
  const start = randomZoned(random);
  const next = start.getTimeZoneTransition('next');
  if (next === null) return;
  assertEqual(next.subtract({ nanoseconds: 1 }).offset, start.offset);
  assert(next.offset !== start.offset);
  assert(next.add({ nanoseconds: 1 }).getTimeZoneTransition('previous').equals(next));
});

// Around transitions, clock readings and strings lead back to their instants, and adding undoes until().
forAll(300, random => {
  const base = randomZoned(random);
  const near = () => (base.getTimeZoneTransition('previous') ?? base).add({ minutes: random.int(-3000, 3000) });
  const [a, b] = [near(), random(2) ? near() : base];
  const readings = ['earlier', 'later'].map(disambiguation => a.toPlainDateTime().toZonedDateTime(a, { disambiguation }));
  assert(readings.some(reading => reading.equals(a)), `${a}`);
  assert(ZonedDateTime.from(a.toString()).equals(a), `${a}`);
  assert(ZonedDateTime.compare(a.startOfDay(), a) <= 0, `${a}`);
  const largestUnit = random.pick(['years', 'weeks', 'days', 'hours']);
  // The specification counts days from the first of two equal readings.
  const [start] = readings;
  assert(start.add(start.until(b, { largestUnit })).equals(b), `${start} until ${b}`);
});

if (globalThis.Intl) {
  const formats = new Map(
    ZONES.map(timeZone => [timeZone, new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' })]),
  );
  forAll(200, random => {
    const zoned = randomZoned(random);
    const expected = zoned.toPlainDateTime().toString().replace('T', ' ');
    assertEqual(formats.get(zoned.timeZoneId).format(zoned.epochMilliseconds), expected, `${zoned}`);
  });
}
