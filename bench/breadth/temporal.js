// Temporal. A peer that lacks it shows no figures.

const instants = n => shuffled(n).map(i => Temporal.Instant.fromEpochMilliseconds(1e12 + i * 1e6 + (i % 1000)));
const zonedTimes = n => instants(n).map(instant => instant.toZonedDateTimeISO('Europe/Paris'));
const dates = n => zonedTimes(n).map(zoned => zoned.toPlainDate());

row('construct', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Temporal.PlainDate(2020, 1 + (i % 12), 1 + (i % 28)).dayOfWeek;
  return sum;
});

row('from-fields', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Temporal.PlainDateTime.from({ year: 2020, month: 1 + (i % 12), day: 31, hour: 9 }).day;
  return sum;
});

row('fields', list => {
  let sum = 0;
  for (const zoned of list) sum += zoned.year + zoned.month + zoned.day + zoned.hour;
  return sum;
}, zonedTimes);

row('parse-instant', list => {
  let sum = 0;
  for (const text of list) sum += Temporal.Instant.from(text).epochMilliseconds % 1000003;
  return sum;
}, n => instants(n).map(String));

row('parse-zoned', list => {
  let sum = 0;
  for (const text of list) sum += Temporal.ZonedDateTime.from(text).hour;
  return sum;
}, n => zonedTimes(n).map(String));

row('format', list => {
  let sum = 0;
  for (const zoned of list) sum += zoned.toString().length;
  return sum;
}, zonedTimes);

row('add', list => {
  let sum = 0;
  for (const date of list) sum += date.add({ months: 1, days: 3 }).dayOfWeek;
  return sum;
}, dates);

row('add-zoned', list => {
  let sum = 0;
  for (const zoned of list) sum += zoned.add({ days: 1, hours: 2 }).hour;
  return sum;
}, zonedTimes);

row('until', list => {
  let sum = 0;
  for (const date of list) sum += list[0].until(date, { largestUnit: 'years' }).months;
  return sum;
}, dates);

row('compare', list => {
  let sum = 0;
  for (let i = 1; i < list.length; i++) sum += Temporal.ZonedDateTime.compare(list[i - 1], list[i]);
  return sum;
}, zonedTimes);

row('to-zone', list => {
  let sum = 0;
  for (const instant of list) sum += instant.toZonedDateTimeISO('America/New_York').hour;
  return sum;
}, instants);

row('calendar', list => {
  let sum = 0;
  for (const date of list) sum += date.withCalendar('hebrew').day + date.withCalendar('chinese').day;
  return sum;
}, dates);
