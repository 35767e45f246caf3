// Temporal against Date, against arithmetic on BigInts, and against itself.
const { Duration, Instant, PlainDateTime } = Temporal;

const LENGTHS = { hours: 3600n * 10n ** 9n, minutes: 60n * 10n ** 9n, seconds: 10n ** 9n, milliseconds: 10n ** 6n, microseconds: 1000n, nanoseconds: 1n };
const TIME_UNITS = Object.keys(LENGTHS);
const UNITS = ['years', 'months', 'weeks', 'days', ...TIME_UNITS];

const randomMilliseconds = random => Math.round((random() * 2 - 1) * random.pick([1e5, 1e11, 1e13, 4e15]));
const randomInstant = random => new Instant(BigInt(randomMilliseconds(random)) * 10n ** 6n + BigInt(random(1e6)));
const randomDateTime = random => randomInstant(random).toZonedDateTimeISO('UTC').toPlainDateTime();

forAll(300, random => {
  const date = new Date(randomMilliseconds(random));
  const instant = date.toTemporalInstant();
  assertEqual(instant.toString({ smallestUnit: 'millisecond' }), date.toISOString());
  assertEqual(Instant.from(date.toISOString()).epochMilliseconds, date.getTime());
  const utc = instant.toZonedDateTimeISO('UTC');
  assertEqual(
    [utc.year, utc.month - 1, utc.day, utc.dayOfWeek % 7, utc.hour, utc.millisecond],
    [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), date.getUTCDay(), date.getUTCHours(), date.getUTCMilliseconds()],
  );
});

// Every type reads what it prints.
forAll(200, random => {
  const zoned = randomInstant(random).toZonedDateTimeISO(random.pick(['UTC', '+05:45', '-23:59']));
  const date = zoned.toPlainDate();
  const values = [zoned, zoned.toInstant(), zoned.toPlainDateTime(), zoned.toPlainTime(), date, date.toPlainYearMonth(), date.toPlainMonthDay()];
  for (const value of values) {
    const text = value.toString({ calendarName: random.pick(['auto', 'always', 'critical']) });
    assert(value.constructor.from(text).equals(value), text);
  }
});

// Adding undoes until(), which since() mirrors.
forAll(400, random => {
  const [a, b] = [randomDateTime(random), randomDateTime(random)];
  // Smaller units can need more digits than a number has.
  const largestUnit = random.pick(UNITS.slice(0, 7));
  const span = a.until(b, { largestUnit });
  assert(a.add(span).equals(b), `${a} until ${b} in ${largestUnit}`);
  assertEqual(String(a.since(b, { largestUnit }).negated()), String(span));
  assertEqual(String(Duration.from(String(span))), String(span));
  assertEqual(span.sign, PlainDateTime.compare(b, a));
});

// Rounding down and up brackets the end, and the total lies between them.
forAll(400, random => {
  const [a, b] = [randomDateTime(random), randomDateTime(random)];
  const unit = random.pick(UNITS.slice(0, 6));
  const [low, high] = ['floor', 'ceil'].map(roundingMode => a.until(b, { largestUnit: unit, smallestUnit: unit, roundingMode }));
  assert(PlainDateTime.compare(a.add(low), b) <= 0 && PlainDateTime.compare(b, a.add(high)) <= 0, `${a} until ${b} in ${unit}`);
  const total = a.until(b).total({ unit, relativeTo: a });
  // relativeTo drops the time of day, which may move the end past the start of a month.
  assert(high[unit] - low[unit] <= 1 && low[unit] - 1 <= total && total <= high[unit] + 1, `${a} until ${b} in ${unit}`);
});

// Which of the two neighbours each mode takes. `half` compares the distance from the lower one with half a step.
const TAKES_UPPER = {
  ceil: () => true,
  floor: () => false,
  expand: ({ isNegative }) => !isNegative,
  trunc: ({ isNegative }) => isNegative,
  halfCeil: ({ half }) => half >= 0n,
  halfFloor: ({ half }) => half > 0n,
  halfExpand: ({ half, isNegative }) => (half === 0n ? !isNegative : half > 0n),
  halfTrunc: ({ half, isNegative }) => (half === 0n ? isNegative : half > 0n),
  halfEven: ({ half, isOdd }) => (half === 0n ? isOdd : half > 0n),
};

function roundModel(ns, step, mode, isNegative) {
  const part = ((ns % step) + step) % step;
  const lower = ns - part;
  const isOdd = (lower / step) % 2n !== 0n;
  return part !== 0n && TAKES_UPPER[mode]({ half: part * 2n - step, isNegative, isOdd }) ? lower + step : lower;
}

forAll(800, random => {
  const options = { smallestUnit: random.pick(TIME_UNITS), roundingIncrement: random.pick([1, 2, 4]), roundingMode: random.pick(Object.keys(TAKES_UPPER)) };
  const step = LENGTHS[options.smallestUnit] * BigInt(options.roundingIncrement);
  let ns = randomInstant(random).epochNanoseconds;
  if (random(2)) ns += step / 2n - (ns % step);
  const [zero, instant] = [new Instant(0n), new Instant(ns)];
  assertEqual(instant.round(options).epochNanoseconds, roundModel(ns, step, options.roundingMode, false));
  assertEqual(zero.add(zero.until(instant, options)).epochNanoseconds, roundModel(ns, step, options.roundingMode, ns < 0n));
  // Parsing decimal digits rounds correctly, as total() must.
  assertEqual(zero.until(instant).total('seconds'), Number(`${ns}e-9`));
});

// A damaged string either is refused or means something that prints and reads back.
forAll(1500, random => {
  const [type, sample] = random.pick([
    [Temporal.ZonedDateTime, '2024-02-29T23:59:59.123456789-03:30[!-03:30][u-ca=hebrew][_x=y]'],
    [Instant, '-271821-04-20T00:00:00Z'],
    [Temporal.PlainTime, 'T123456,7+01'],
    [Temporal.PlainMonthDay, '--12-31'],
    [Temporal.PlainYearMonth, '+275760-09'],
    [Duration, '-P1Y2M3W4DT5H6M7.8S'],
  ]);
  const at = random(sample.length);
  const text = sample.slice(0, at) + random.pick([...'09-+:.[]!TZ\0\u2212', '']) + sample.slice(at + random(3));
  let value;
  try {
    value = type.from(text);
  } catch (error) {
    return assert(error instanceof RangeError, text);
  }
  assertEqual(String(type.from(String(value))), String(value), text);
});
