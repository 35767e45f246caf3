// Date and Intl follow the host's choices, and agree with each other where ICU's copy of the zone is out of date.
// Flags: --locale=de-ch --time-zone=America/Mexico_City
const summer = new Date(2024, 6, 1, 12, 30);
assertEqual(summer.toISOString(), '2024-07-01T18:30:00.000Z');
assertEqual(new Date(2020, 6, 1).getTimezoneOffset(), 300);
assertEqual(summer.toTimeString(), '12:30:00 GMT-0600 (Central Standard Time)');

if (globalThis.Intl) {
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  assertEqual([locale, timeZone], ['de-CH', 'America/Mexico_City']);
  assertEqual(summer.toLocaleTimeString(), '12:30:00');
  assertEqual(summer.toLocaleTimeString('en', { timeZoneName: 'shortOffset' }), '12:30:00 PM GMT-6');
  assertEqual(new Intl.NumberFormat('tlh').resolvedOptions().locale, 'de-CH');
} else {
  assertEqual(summer.toLocaleString(), '7/1/2024, 12:30:00 PM');
  assertEqual((1234.5).toLocaleString('de'), '1,234.5');
  assertEqual('a'.localeCompare('B'), -1);
  assert(!('Intl' in globalThis));
}
