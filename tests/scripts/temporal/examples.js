// Temporal's types at work, with the ISO calendar and fixed offsets.
const { Duration, Instant, Now, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime } =
  Temporal;
const prints = (value, text) => assertEqual(String(value), text);

prints(PlainDate.from('20240131').add({ months: 1 }), '2024-02-29');
prints(PlainDate.from('2024-01-31').until('2025-03-01', { largestUnit: 'years' }), 'P1Y1M1D');
prints(PlainDate.from({ year: 2023, month: 13, day: 40 }), '2023-12-31');
prints(new PlainDate(-1, 1, 1), '-000001-01-01');
assertEqual([new PlainDate(2021, 1, 3).weekOfYear, new PlainDate(2021, 1, 3).yearOfWeek], [53, 2020]);
prints(PlainTime.from('T2359').add({ minutes: 2 }), '00:01:00');
prints(PlainTime.from('01:02').round({ smallestUnit: 'minute', roundingIncrement: 4, roundingMode: 'halfEven' }), '01:00:00');
prints(PlainDateTime.from('2016-12-31 23:59:60,5').toString({ smallestUnit: 'second', roundingMode: 'ceil' }), '2017-01-01T00:00:00');
prints(PlainYearMonth.from('2024-11').since('2020-12'), 'P3Y11M');
prints(PlainMonthDay.from('--02-29').toPlainDate({ year: 2023 }), '2023-02-28');
prints(new Instant(-1n).round({ smallestUnit: 'second', roundingMode: 'trunc' }), '1969-12-31T23:59:59Z');
prints(Instant.from('2000-01-01T00:00+05:30').toString({ timeZone: '-01' }), '1999-12-31T17:30:00-01:00');
prints(ZonedDateTime.from('2000-01-01T00:00Z[+0530]').with({ hour: 0 }), '2000-01-01T00:30:00+05:30[+05:30]');
prints(new Date(1).toTemporalInstant(), '1970-01-01T00:00:00.001Z');
assertEqual(JSON.stringify([new PlainTime(1), new Duration(0, 0, -1)]), '["01:00:00","-P1W"]');

prints(Duration.from('PT1.5H'), 'PT1H30M');
prints(Duration.from({ hours: 100 }).round({ largestUnit: 'days' }), 'P4DT4H');
prints(Duration.from('P45D').round({ largestUnit: 'months', relativeTo: '2024-02-01' }), 'P1M16D');
assertEqual(Duration.from('P1M15D').total({ unit: 'months', relativeTo: '2023-03-01' }), 1.5);
assertEqual(Duration.compare('P1M', 'P30D', { relativeTo: '2023-02-01' }), -1);

// The ends of the range, where counts need more than 64 bits.
const [first, last] = [new Instant(-8640000000000000000000n), new Instant(8640000000000000000000n)];
prints(first, '-271821-04-20T00:00:00Z');
prints(first.add({ nanoseconds: 1 }).until(last), 'PT17279999999999.999999999S');
prints(new PlainDate(-271821, 4, 19).until(new PlainDate(275760, 9, 13), { largestUnit: 'months' }), 'P6570976M25D');
prints(new Duration(0, 0, 0, 0, 0, 0, 2 ** 53 - 1, 0, 0, 999999999), 'PT9007199254740991.999999999S');

const before = Date.now();
const now = Now.instant().epochMilliseconds;
assert(before <= now && now <= Date.now());
assertEqual(Now.zonedDateTimeISO().timeZoneId, Now.timeZoneId());

class Birthday extends PlainDate {}
assert(new Birthday(2000, 1, 1) instanceof Birthday);
assertEqual(Object.getPrototypeOf(new Birthday(2000, 1, 1).add('P1D')), PlainDate.prototype);

// An error names the value at fault.
const date = new PlainDate(2023, 1, 31);
for (const [ErrorType, action, part] of [
  [RangeError, () => PlainDate.from('2023-02-29'), 'Invalid Temporal.PlainDate string: 2023-02-29'],
  [RangeError, () => PlainDate.from('2023-01-01[!x=y]'), '[!x=y]'],
  [RangeError, () => PlainDate.from('2023-01-01' + '[a=b]'.repeat(300000)), '1500010 characters'],
  [RangeError, () => new PlainDate(2023, 2, 29), 'day must be from 1 to 28, not 29'],
  [RangeError, () => new PlainDate(1e300, 1, 1), '1e+300'],
  [RangeError, () => date.withCalendar('mayan'), 'mayan'],
  [RangeError, () => date.toZonedDateTime('Mars/Olympus'), 'Mars/Olympus'],
  [RangeError, () => date.add({ months: 1 }, { overflow: 'reject' }), 'no day 31'],
  [RangeError, () => date.add({ days: 1 }, { overflow: 'wrap' }), 'wrap'],
  [RangeError, () => date.add({ years: 2 ** 32 - 1 }), '4294967295 years'],
  [RangeError, () => date.until(date, { largestUnit: 'hours' }), 'from year to day here, not hour'],
  [RangeError, () => last.add({ seconds: 1 }), '+275760-09-13T00:00:01Z'],
  [RangeError, () => last.add({ days: 1 }), 'Cannot add days'],
  [RangeError, () => Duration.from({ days: 1, hours: -2 }), 'hours is -2'],
  [RangeError, () => Duration.from({ days: 1.5 }), '1.5'],
  [RangeError, () => Duration.from('P1M').total('days'), 'months'],
  [TypeError, () => PlainDate.from({ year: 2023, month: 1 }), 'day is required'],
  [TypeError, () => PlainDate.from(20230101), 'number 20230101'],
  [TypeError, () => date < date, 'compare()'],
  [TypeError, () => PlainTime.prototype.add.call(date, 'PT1H'), 'Temporal.PlainTime.prototype.add'],
]) {
  assertThrows(ErrorType, action, part);
}
