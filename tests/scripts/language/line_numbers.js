// Positions in stack traces, for lines of many lengths and with every kind of line break.
const breaks = ['\n', '\r\n', '\r', '\u2028'];
let seed = 1;
const below = limit => (seed = (seed * 48271) % 2147483647) % limit;

for (let round = 0; round < 40; round++) {
  let source = '[';
  const expected = [];
  for (let line = 1; line <= 60; line++) {
    const indent = 1 + below(round % 2 ? 4 : 70);
    source += ' '.repeat(indent);
    if (line > 1 && below(3) === 0) {
      source += 'new Error,';
      expected.push(`${line}:${indent + 1}`);
    }
    source += breaks[below(breaks.length)];
  }
  const found = eval(source + ']').map(error => /<anonymous>:(\d+:\d+)\)/.exec(error.stack)[1]);
  assertEqual(found.join(), expected.join());
}
