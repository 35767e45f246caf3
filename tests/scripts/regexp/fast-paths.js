// An untouched RegExp and an instance of a subclass take different paths to the same results.
class Subclass extends RegExp {}

const sources = ['a', 'a*', '(a)|(b)', '(?<x>a)(b)?', '', '\\b', '(?=(a))', '.', '$', '('.repeat(17) + 'a' + ')'.repeat(17)];
const operations = [
  (subject, pattern) => pattern.test(subject),
  (subject, pattern) => subject.match(pattern),
  (subject, pattern) => subject.search(pattern),
  (subject, pattern) => subject.split(pattern),
  (subject, pattern) => subject.split(pattern, 2),
  (subject, pattern) => [...pattern[Symbol.matchAll](subject)],
  (subject, pattern) => subject.replace(pattern, '-'),
  (subject, pattern) => subject.replace(pattern, "[$1$02$10$<x>$&$`$'$$$]"),
  (subject, pattern) => subject.replace(pattern, (...parts) => JSON.stringify(parts) + /b/.exec(subject)),
];

forAll(300, (random) => {
  const source = random.pick(sources);
  const flags = random.pick(['', 'g', 'y', 'gy', 'gu', 'gd']);
  const subject = Array.from({ length: random(6) }, () => random.pick(['a', 'b', ' ', '😀'])).join('');
  const operation = random.pick(operations);
  const lastIndex = random.pick([0, 0, 99, subject.length]);
  const [fast, slow] = [RegExp, Subclass].map((Constructor) => {
    const pattern = new Constructor(source, flags);
    pattern.lastIndex = lastIndex;
    return [operation(subject, pattern), pattern.lastIndex];
  });
  assertEqual(fast, slow, `/${source}/${flags} on '${subject}' by ${operation}`);
});

assertThrows(TypeError, () => 'a'.replace(Object.freeze(/a/g), ''), 'lastIndex');

const { exec } = RegExp.prototype;
RegExp.prototype.exec = () => null;
assertEqual(['a'.replace(/a/, 'b'), /a/.test('a')], ['a', false]);
RegExp.prototype.exec = exec;
