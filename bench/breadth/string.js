// String, concatenation, and the URI functions.

const prose = n => words(n).join(' ');

row('append', n => {
  let text = '';
  for (let i = 0; i < n; i++) text += 'piece ';
  return text.charCodeAt(n);
});

row('append-characters', n => {
  let text = '';
  for (let i = 0; i < n; i++) text += String.fromCharCode(97 + (i & 15));
  return text.charCodeAt(3);
});

row('prepend', n => {
  let text = '';
  for (let i = 0; i < n; i++) text = 'piece ' + text;
  return text.charCodeAt(n);
});

row('append-and-read', n => {
  let text = '';
  let sum = 0;
  for (let i = 0; i < n; i++) {
    text += 'ab';
    sum += text.charCodeAt(i);
  }
  return sum;
});

row('template', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += `<li id="${i}">${list[i]}</li>`.length;
  return sum;
}, words);

row('charCodeAt', (text, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += text.charCodeAt(i);
  return sum;
}, prose);

row('index', (text, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (text[i] === ' ') sum++;
  return sum;
}, prose);

row('slice', (text, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += text.slice(i, i + 8).length + text.substring(i).length;
  return sum;
}, prose);

row('compare', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (list[i] < list[n - 1 - i] || list[i] === list[0]) sum++;
  return sum;
}, words);

row('localeCompare', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.sign(list[i].localeCompare(list[0]));
  return sum;
}, words);

row('startsWith', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (list[i].startsWith('w1') || list[i].endsWith('z')) sum++;
  return sum;
}, words);

row('pad-and-trim', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += list[i].padStart(12).trim().length;
  return sum;
}, words);

row('replace', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += list[i].replace('w', 'word').length;
  return sum;
}, words);

row('switch', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    switch (list[i][1]) {
      case 'a': sum += 1; break;
      case 'b': sum += 2; break;
      default: sum += 3;
    }
  }
  return sum;
}, words);

row('indexOf', text => text.indexOf('w absent'), prose);
row('lastIndexOf', text => text.lastIndexOf('w absent'), prose);
row('split', text => text.split(' ').length, prose);
row('split-characters', text => text.split('').length, prose);
row('replaceAll', text => text.replaceAll(' ', ', ').length, prose);
row('case', text => text.toUpperCase().toLowerCase().length, prose);
row('iterate', text => [...text].length, prose);
row('encodeURIComponent', text => decodeURIComponent(encodeURIComponent(text)).length, prose);
row('repeat', n => 'abc'.repeat(n).charCodeAt(n));
row('normalize', text => text.normalize('NFD').normalize('NFC').length, n => 'café '.repeat(n));
row('wide-case', text => text.toUpperCase().length, n => 'λόγος '.repeat(n));
