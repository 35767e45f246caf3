// The calendars other than ISO's.
const { PlainDate, PlainMonthDay } = Temporal;

const fieldsOf = date => [date.era, date.eraYear, date.year, date.monthCode, date.day].join(' ').trim();
// ICU has the tables of Umm al-Qura.
const EXPECTED = {
  buddhist: 'be 2567 2567 M03 15',
  chinese: '2024 M02 6',
  coptic: 'am 1740 1740 M07 6',
  dangi: '2024 M02 6',
  ethioaa: 'aa 7516 7516 M07 6',
  ethiopic: 'am 2016 2016 M07 6',
  gregory: 'ce 2024 2024 M03 15',
  hebrew: 'am 5784 5784 M06 5',
  indian: 'shaka 1945 1945 M12 25',
  'islamic-civil': 'ah 1445 1445 M09 5',
  'islamic-tbla': 'ah 1445 1445 M09 6',
  ...(globalThis.Intl && { 'islamic-umalqura': 'ah 1445 1445 M09 5' }),
  japanese: 'reiwa 6 2024 M03 15',
  persian: 'ap 1402 1402 M12 25',
  roc: 'roc 113 113 M03 15',
};
const CALENDARS = Object.keys(EXPECTED);
for (const calendar of CALENDARS) {
  assertEqual(fieldsOf(new PlainDate(2024, 3, 15, calendar)), EXPECTED[calendar], calendar);
}

// New moons within minutes of midnight, and the leap month that follows a winter solstice.
const newYear = (calendar, year) => PlainDate.from({ calendar, year, month: 1, day: 1 }).toString({ calendarName: 'never' });
assertEqual([2027, 2030].map(year => newYear('chinese', year)), ['2027-02-06', '2030-02-03']);
assertEqual(newYear('dangi', 2027), '2027-02-07');
assertEqual(new PlainDate(2033, 12, 22, 'chinese').monthCode, 'M11L');

const adarOne = PlainDate.from({ calendar: 'hebrew', year: 5784, monthCode: 'M05L', day: 30 });
assertEqual(fieldsOf(adarOne.add({ years: 1 })), 'am 5785 5785 M06 29');
assertThrows(RangeError, () => adarOne.add({ years: 1 }, { overflow: 'reject' }), 'The year 5785 has no month M05L');
assertThrows(RangeError, () => adarOne.with({ era: 'ce', eraYear: 1 }), 'no era ce');
assertEqual(String(PlainMonthDay.from({ calendar: 'coptic', monthCode: 'M13', day: 9 })), '1971-09-11[u-ca=coptic]');

const epoch = new PlainDate(1970, 1, 1);
const randomDate = (random, calendar, reach) => epoch.add({ days: random.int(-reach, reach) }).withCalendar(calendar);

// Fields lead back to their day, and years and months follow each other with no gap.
forAll(600, random => {
  const calendar = random.pick(CALENDARS);
  const date = randomDate(random, calendar, random.pick([5e4, 1e6, 9.9e7]));
  const { era, eraYear, year, month, monthCode, day } = date;
  assert(PlainDate.from({ calendar, year, month, day }, { overflow: 'reject' }).equals(date), `${date}`);
  assert(PlainDate.from({ calendar, ...(era ? { era, eraYear } : { year }), monthCode, day }).equals(date), `${date}`);
  const nextYear = date.add({ days: date.daysInYear - date.dayOfYear + 1 });
  assertEqual([nextYear.year, nextYear.month, nextYear.day], [year + 1, 1, 1], `${date}`);
  assert(date.with({ day: 1 }).add({ months: 1 }).equals(date.add({ days: date.daysInMonth - day + 1 })), `${date}`);
  if (calendar === 'chinese' || calendar === 'dangi') {
    assert([29, 30].includes(date.daysInMonth) && date.monthsInYear === 12 + date.inLeapYear, `${date}`);
  }
});

forAll(600, random => {
  const calendar = random.pick(CALENDARS);
  const reach = random.pick([800, 5e4, 9e7]);
  const [a, b] = [randomDate(random, calendar, reach), randomDate(random, calendar, reach)];
  const span = a.until(b, { largestUnit: random.pick(['years', 'months']) });
  assert(a.add(span).equals(b), `${a} until ${b}`);
  assert(Math.abs(span.days) <= 31 && span.sign === PlainDate.compare(b, a), `${a} until ${b}`);
});

// Intl shows the same fields.
if (globalThis.Intl) {
  for (const calendar of ['coptic', 'ethiopic', 'indian', 'islamic-civil', 'islamic-tbla', 'islamic-umalqura', 'persian']) {
    const format = new Intl.DateTimeFormat('en', { calendar, timeZone: 'UTC' });
    forAll(30, random => {
      const date = randomDate(random, calendar, 4e4);
      const parts = format.formatToParts(date.toZonedDateTime('UTC').epochMilliseconds);
      const numbers = ['year', 'month', 'day'].map(type => Number(parts.find(part => part.type === type).value));
      assertEqual(numbers, [date.eraYear, date.month, date.day], `${date}`);
    });
  }
}
