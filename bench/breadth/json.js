// JSON.

const records = n => words(n).map((name, id) => ({ id, name, score: id / 8, tags: ['a', 'b'], owner: { active: true } }));
const recordText = n => JSON.stringify(records(n));

row('parse-records', text => JSON.parse(text).length, recordText);
row('parse-numbers', text => JSON.parse(text).length, n => JSON.stringify(range(n).map(i => i / 7)));
row('parse-escapes', text => JSON.parse(text).length, n => JSON.stringify('a "line"\n'.repeat(n)));
row('parse-map', text => typeof JSON.parse(text), n => JSON.stringify(Object.fromEntries(words(n).map(word => [word, 1]))));
row('reviver', text => JSON.parse(text, (key, value) => value).length, recordText);
row('stringify-records', list => JSON.stringify(list).length, records);
row('stringify-indented', list => JSON.stringify(list, null, 2).length, records);
row('stringify-escapes', text => JSON.stringify(text).length, n => 'a "line"\n'.repeat(n));
row('replacer', list => JSON.stringify(list, (key, value) => value).length, records);

row('small-round-trips', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += JSON.parse(JSON.stringify({ id: i, kind: 'point' })).id;
  return sum;
});
