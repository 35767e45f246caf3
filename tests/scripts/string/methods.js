const rows = [
  ['abcabc'.lastIndexOf('bc', NaN), 4],
  ['abc'.indexOf('', 9), 3],
  ['abc'.endsWith('b', 2), true],
  ['abc'.slice(-Infinity, -1), 'ab'],
  ['abc'.substring(2, -1), 'ab'],
  ['abc'.substr(-2, 1), 'b'],
  ['abc'.at(-4), undefined],
  ['a,b,'.split(','), ['a', 'b', '']],
  ['abc'.split('', 2), ['a', 'b']],
  ['ab'.replaceAll('', '$`'), 'aabab'],
  [('x' + 'y'.repeat(300)).replace('x', 'z'), 'z' + 'y'.repeat(300)],
  ['a'.padStart(6, 'xĀ'), 'xĀxĀxa'],
  ['abc'.repeat(50001).slice(-4), 'cabc'],
  ['\ufeff a\u2028'.trim(), 'a'],
  ['@AZ[`az{ Mixed Case'.toLowerCase(), '@az[`az{ mixed case'],
  ['straße ÿ ŉ'.toUpperCase(), 'STRASSE Ÿ ʼN'],
  ['ΣΑΣ. İ'.toLowerCase(), 'σας. i̇'],
  ['\u1e9b\u0323'.normalize('NFKC'), '\u1e69'],
  ['한'.normalize('NFD').normalize(), '한'],
  [('a' + '\u0301\u0323'.repeat(20)).normalize('NFD'), 'a' + '\u0323'.repeat(20) + '\u0301'.repeat(20)],
  [['b', 'B', 'é', '_', 'f', '1', 'a', 'e'].sort((a, b) => a.localeCompare(b)).join(''), '_1abBeéf'],
  ['a\ud800😀'.toWellFormed(), 'a\ufffd😀'],
  [[...'a😀\ud800'], ['a', '😀', '\ud800']],
  ['a'.link('"'), '<a href="&quot;">a</a>'],
  [Reflect.ownKeys(Object.assign(new String('ab'), { x: 1, 5: 1 })), ['0', '1', '5', 'length', 'x']],
  [encodeURIComponent('é/😀'), '%C3%A9%2F%F0%9F%98%80'],
  [decodeURI('%c3%a9%2f%41'), 'é%2fA'],
  [unescape(escape('é Ā%u')), 'é Ā%u'],
];
rows.forEach(([actual, expected], row) => assertEqual(actual, expected, `row ${row}`));

for (const malformed of ['%', '%C3', '%C3%41', '%ED%A0%80', '%C0%80', '%80'])
  assertThrows(URIError, () => decodeURIComponent(malformed), 'URI malformed');
assertThrows(TypeError, () => ''.slice.call(null), 'String.prototype.slice called on null or undefined');
assertThrows(RangeError, () => 'ab'.repeat(2 ** 29), 'Invalid string length');
