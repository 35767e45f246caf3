// The quick ways through JSON agree with the general ones, and errors say where they are.
const names = ['a', 'b', 'ab', '', '0', '12', 'a"', 'a\\', '\n', 'é', 'λ', '\ud800', '😀', '__proto__', 'a longer name than most'];

function randomValue(random, depth) {
  const some = make => Array.from({ length: random(5) }, make);
  switch (random(depth ? 7 : 3)) {
    case 0: return random.pick([null, true, false, 0, -7, 2 ** 31, 1e21, -1.5e-7]);
    case 1: return random() * 1000;
    case 2: return some(() => random.pick(names)).join('');
    case 3: return some(() => randomValue(random, depth - 1));
    default: return Object.fromEntries(some((_, i) => [random(3) ? names[i] : random.pick(names), randomValue(random, depth - 1)]));
  }
}

forAll(120, random => {
  const value = randomValue(random, 3), text = JSON.stringify(value);
  assertEqual(JSON.stringify(value, (key, item) => item), text);
  assertEqual(JSON.parse(text), value);
  assertEqual(JSON.parse(JSON.stringify(value, null, '\t')), value);
  assertEqual(JSON.stringify(JSON.parse(text, (key, item, { source }) => (source ? JSON.rawJSON(source) : item))), text);
});

// A predicted key matches only the same key.
assertEqual(JSON.parse('[{"a":1,"b":2},{"a":1},{"ab":1},{"a":1,"a":2}]'), [{ a: 1, b: 2 }, { a: 1 }, { ab: 1 }, { a: 2 }]);
assertThrows(SyntaxError, () => JSON.parse('[{"a\\"":1},{"a"":1}]'));
assertEqual(JSON.parse('-0'), -0);

// What is known of a shape is forgotten when a prototype or the object changes.
class Item {}
const changer = { toJSON: () => ((Item.prototype.toJSON = () => 'new'), 0) };
assertEqual(JSON.stringify([new Item(), changer, new Item()]), '[{},0,"new"]');
const shrinking = { a: { toJSON: () => delete shrinking.b }, b: 1, c: 2 };
assertEqual(JSON.stringify(shrinking), '{"a":true,"c":2}');

for (const [text, message] of [
  ['[1,', 'Unexpected end of JSON input'],
  ['{"a":1,}', 'Expected double-quoted property name in JSON at position 7 (line 1 column 8)'],
  ['\r\r\n[1\n2]', "Expected ',' or ']' after array element in JSON at position 6 (line 4 column 1)"],
  ['"\\u12g4"', 'Bad Unicode escape in JSON at position 5'],
  ['1.5e+', 'Exponent part is missing a number in JSON at position 5'],
  ['1e5e', 'Unexpected non-whitespace character after JSON at position 3'],
  ['01', 'Unexpected number in JSON at position 1'],
  ['[object Object]', '"[object Object]" is not valid JSON'],
  ['[1,2,3,444,x,6,7,8,99]', 'Unexpected token \'x\', ..."1,2,3,444,x,6,7,8,99"... is not valid JSON'],
]) assertThrows(SyntaxError, () => JSON.parse(text), message);

const cycle = { list: [{}] };
cycle.list[0].back = cycle;
assertThrows(TypeError, () => JSON.stringify(cycle), `starting at object with constructor 'Object'
    |     property 'list' -> object with constructor 'Array'
    |     index 0 -> object with constructor 'Object'
    --- property 'back' closes the circle`);
