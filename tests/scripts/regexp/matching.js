// Each row is a pattern, a subject, and the groups of the match.
const rows = [
  [/a|ab/, 'abc', ['a']],
  [/(z)((a+)?(b+)?(c))*/, 'zaacbbbcac', ['zaacbbbcac', 'z', 'ac', 'a', undefined, 'c']],
  [/(a*)*/, 'b', ['', undefined]],
  [/(a*)b\1+/, 'baaaac', ['b', '']],
  [/(?=(a+))a*b\1/, 'baaabac', ['aba', 'a']],
  [/(?!(a)b)a(.)/, 'abac', ['ac', undefined, 'c']],
  [/(?<=(\d+)(\d+))$/, '1053', ['', '1', '053']],
  [/(?<=\1(a))b/, 'aab', ['b', 'a']],
  [/a[a-z]{2,4}?/, 'abcdefghi', ['abc']],
  [/(?:ab|a){40,}c/, 'a'.repeat(41) + 'c', ['a'.repeat(41) + 'c']],
  [/([ab])*b/, 'aabb', ['aabb', 'b']],
  [/(.){0,2}?c/, 'c', ['c', undefined]],
  [/\s+$/, 'a  b  ', ['  ']],
  [/..x/, 'a', null],
  [/\w:/, '', null],
  [/(?i:a)b/, 'AB Ab', ['Ab']],
  [/^b$/m, 'a\u2028b\rc', ['b']],
  [/\u212a/i, 'k', null],
  [/\u212a/iu, 'k', ['k']],
  [/\P{Ll}/iu, 'a', ['a']],
  [/\P{Ll}/iv, 'a', null],
  [/^.$/u, '😀', ['😀']],
  [/\ude00/u, '😀', null],
  [/(.+)./u, '😀😀', ['😀😀', '😀']],
  [/[\p{L}--[a-z]]+/v, 'abÉé', ['Éé']],
  [/[\q{a|abc|ab|}]c/v, 'abc', ['abc']],
  [/(?<=([\q{c|bc|abc}]))$/v, 'abc', ['', 'abc']],
  [/\p{RGI_Emoji}/v, 'x👩🏽‍🚀', ['👩🏽‍🚀']],
  [/(?:(?<n>a)|(?<n>b))\k<n>/, 'abb', ['bb', undefined, 'b']],
  [/\8\c[\c_]\01{/, '8\\c\x1f\x01{', ['8\\c\x1f\x01{']],
];
for (const [pattern, subject, groups] of rows) {
  const match = pattern.exec(subject);
  assertEqual(match && [...match], groups, String(pattern));
}

const errors = [
  ['(', '', 'Unterminated group'],
  ['a**', '', 'Nothing to repeat'],
  ['[z-a]', '', 'Range out of order in character class'],
  ['\\p{Nope}', 'u', 'Invalid property name'],
  ['(?<a>)(?<a>)', '', 'Duplicate capture group name'],
  ['[^\\q{ab}]', 'v', 'Negated character class may contain strings'],
];
for (const [source, flags, reason] of errors)
  assertThrows(SyntaxError, () => RegExp(source, flags), `Invalid regular expression: /${source}/${flags}: ${reason}`);

const dated = /(?<year>\d{4})(?<rest>-)?/d.exec('in 2027');
assertEqual({ ...dated.groups }, { year: '2027', rest: undefined });
assertEqual(dated.indices.groups.year, [3, 7]);

/(b)(x)?/.test('abc');
/(((((((((((z)))))))))))/.test('abc');
assertEqual([RegExp.$1, RegExp.$2, RegExp.leftContext, RegExp["$'"], RegExp.input], ['b', '', 'a', 'c', 'abc']);

assertEqual(RegExp('/[/]\n').source, '\\/[/]\\n');
assertEqual(RegExp.escape('a.b-\n'), '\\x61\\.b\\x2d\\n');
