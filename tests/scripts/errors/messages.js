// Showing a value in a message runs none of its code.
const shown = value => assertThrows(TypeError, () => Map.prototype.get.call(value)).message.split('receiver ')[1];
class Point {}
assertEqual([1.5, 'text', 10n, Symbol('s'), null, new Point(), [1], Object.create(null), new RangeError('r'), x => x].map(shown),
            ['1.5', 'text', '10', 'Symbol(s)', 'null', '#<Point>', '[object Array]', '[object Object]', 'RangeError: r', 'x => x']);
const loud = new Proxy({}, {get() { throw new Error('ran'); }});
assertEqual(shown(loud), '#<Object>');
assertEqual(shown({get toString() { throw new Error('ran'); }}), '[object Object]');

assertThrows(TypeError, () => Object.create(1), 'Object prototype may only be an Object or null: 1');
assertThrows(TypeError, () => Reflect.ownKeys(1), 'Reflect.ownKeys called on non-object');
assertThrows(TypeError, () => Reflect.apply({}), 'was called on #<Object>, which is an object and not a function');
assertThrows(TypeError, () => new Proxy(Object.freeze({a: 1}), {get: () => 2}).a, "(expected '1' but got '2')");
