// Regular expressions.

const log = n => words(n).map((word, i) => `${word}@example.org ${i}`).join('\n');

row('test', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (/^w[a-k]\w*$/.test(list[i])) sum++;
  return sum;
}, words);

row('exec', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += /(\w)(\w+)/.exec(list[i])[2].length;
  return sum;
}, words);

row('named-groups', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += /(?<head>\w)(?<tail>\w+)/.exec(list[i]).groups.tail.length;
  return sum;
}, words);

row('construct', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new RegExp('a+b' + (i & 7)).source.length;
  return sum;
});

row('sticky', text => {
  const token = /\w+|\s+|./y;
  let count = 0;
  while (token.exec(text)) count++;
  return count;
}, log);

row('match', text => text.match(/\w+@\w+\.\w+/g).length, log);
row('matchAll', text => [...text.matchAll(/ (\d+)$/gm)].length, log);
row('replace', text => text.replace(/(\w+)@/g, '<$1>').length, log);
row('replace-function', text => text.replace(/\d+/g, digits => digits.length).length, log);
row('split', text => text.split(/\s+/).length, log);
row('search', text => text.search(/absent|missing/i), log);
row('unicode', text => text.match(/\p{L}+/gu).length, log);
row('lookaround', text => text.match(/(?<=@)\w+(?=\.)/g).length, log);
row('backtrack', text => /^(?:\w|\W)*!/.test(text), log);
