// Any time survives being split into fields or printed, and put together again.
forAll(300, (random, round) => {
  const time = Math.floor((random() - 0.5) * (round % 2 ? 1.7e16 : 8e12)) + random(1000);
  const date = new Date(time);
  assertEqual(Date.parse(date.toISOString()), time);
  const copy = new Date(0);
  copy.setUTCFullYear(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate());
  copy.setUTCHours(date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds(), date.getUTCMilliseconds());
  assertEqual(+copy, time);
  if (time < 4e11) return; // older offsets have seconds, which are not printed
  assertEqual(Date.parse(date.toString()), time - date.getMilliseconds());
  assertEqual(Date.parse(date.toUTCString()), time - date.getMilliseconds());
});

const noon = Date.UTC(2014, 2, 9, 12);
for (const text of ['2014-03-09T12:00Z', '2014-03-09T13:30:00.0001+01:30', 'Mar 9 2014 7:00 AM EST', '9-Mar-14 12:00 UTC',
                    'Sun, 09 March 2014 04:00:00 GMT-0800 (a (nested) comment)', '3/9/2014 12:00 pm Z']) {
  assertEqual(Date.parse(text), noon, text);
}
for (const text of ['2014-03-09T12', '2014-03-09T24:00:01Z', '-000000-01-01T00:00Z', 'Mar 9 2014 13:00 PM', 'Mar 9 2014 x']) {
  assertEqual(Date.parse(text), NaN, text);
}
