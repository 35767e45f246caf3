// Intl, and the locale methods. A row named `new-` makes one formatter for every ten units.

// An engine without Intl has only the fallbacks, which do less.
if (typeof Intl === 'undefined') throw new Error('no Intl');

const SYLLABLES = 'an ber co da el fi gor ha in jo ka lu mi nor os pe qua ri son ta ul ve wil xa yo zu'.split(' ');
const ACCENTED = [...SYLLABLES, 'é', 'ñe', 'ök', 'ça', 'ås', 'ří'];
const ZONES = ['UTC', 'America/New_York', 'Europe/Berlin', 'Asia/Tokyo', 'Australia/Sydney', 'America/Sao_Paulo'];
const MONEY = { style: 'currency', currency: 'EUR' };
const LONG_DATE = { weekday: 'long', year: 'numeric', month: 'long', day: 'numeric' };
const CLOCK = { year: 'numeric', month: '2-digit', day: '2-digit', hour: '2-digit', minute: '2-digit', hour12: false };

function name(number, syllables) {
  let text = '';
  for (let rest = number + 700; rest; rest = Math.floor(rest / syllables.length)) text += syllables[rest % syllables.length];
  return number % 3 ? text : text[0].toUpperCase() + text.slice(1);
}

const names = n => shuffled(n).map(i => name(i, SYLLABLES));
const accentedNames = n => shuffled(n).map(i => name(i, ACCENTED));
const amounts = n => shuffled(n).map(i => (i - 200000) * 1.37);
const dates = n => shuffled(n).map(i => new Date(1.2e12 + i * 4.3e5));
const tenth = list => list.slice(0, list.length / 10);
const prose = syllables => n => shuffled(n).map(i => name(i % 5000, syllables) + (i % 9 ? ' ' : '. ')).join('').slice(0, n);

function checksum(list, format) {
  let sum = 0;
  for (let i = 0; i < list.length; i++) {
    const text = format(list[i], i);
    sum = (sum * 31 + text.length + text.charCodeAt(text.length >> 1)) | 0;
  }
  return sum;
}

const sorted = compare => list => checksum(list.toSorted(compare), text => text);
const formatted = format => list => checksum(list, format);
const formattedAnew = format => list => checksum(tenth(list), format);

row('sort-collator', sorted(new Intl.Collator('en').compare), names);
row('sort-collator-accents', sorted(new Intl.Collator('de', { sensitivity: 'base' }).compare), accentedNames);
row('sort-collator-numeric', sorted(new Intl.Collator('en', { numeric: true }).compare), n => shuffled(n).map(i => `file ${i}.txt`));
row('sort-compare', sorted((a, b) => a.localeCompare(b)), names);
row('sort-compare-accents', sorted((a, b) => a.localeCompare(b, 'fr')), accentedNames);

row('number', formatted(new Intl.NumberFormat('en-US').format), amounts);
row('number-money', formatted(new Intl.NumberFormat('de-DE', MONEY).format), amounts);
row('number-compact', formatted(new Intl.NumberFormat('en', { notation: 'compact' }).format), amounts);
row('number-unit', formatted(new Intl.NumberFormat('en', { style: 'unit', unit: 'kilometer' }).format), amounts);
row('number-method', formatted(x => x.toLocaleString()), amounts);
row('new-number', formattedAnew(x => new Intl.NumberFormat('de-DE', MONEY).format(x)), amounts);
row('new-number-method', formattedAnew(x => x.toLocaleString('en-US', { maximumFractionDigits: 1 })), amounts);

row('date', formatted(new Intl.DateTimeFormat('en-US').format), dates);
row('date-styles', formatted(new Intl.DateTimeFormat('fr', { dateStyle: 'full', timeStyle: 'medium' }).format), dates);
row('date-method', formatted(date => date.toLocaleString()), dates);
row('new-date', formattedAnew(date => new Intl.DateTimeFormat('en-US', LONG_DATE).format(date)), dates);
row('new-date-method', formattedAnew(date => date.toLocaleDateString('de-DE', LONG_DATE)), dates);

function partsAcrossZones(options) {
  const formats = ZONES.map(timeZone => new Intl.DateTimeFormat('en-US', { ...options, timeZone }));
  return formatted((date, i) => formats[i % formats.length].formatToParts(date).at(-1).value);
}

row('parts', partsAcrossZones(CLOCK), dates);
row('parts-zone-name', partsAcrossZones({ ...CLOCK, timeZoneName: 'short' }), dates);

function segmented(granularity) {
  const segmenter = new Intl.Segmenter('en', { granularity });
  return text => {
    let sum = 0;
    for (const { segment, index } of segmenter.segment(text)) sum = (sum + segment.length * index) | 0;
    return sum;
  };
}

row('graphemes', segmented('grapheme'), prose(SYLLABLES));
row('graphemes-mixed', segmented('grapheme'), prose([...ACCENTED, '日本', '👩‍💻', 'при', 'e\u0301']));
row('words', segmented('word'), prose(SYLLABLES));
row('sentences', segmented('sentence'), prose(SYLLABLES));
