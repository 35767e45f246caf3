function list(a, b, c) { return [this, ...arguments]; }
const many = Array.from({length: 30}, (_, i) => i), self = {};
assertEqual(list.bind(self, ...many)(...many), [self, ...many, ...many]);
assertEqual([list.bind(null, 1).length, list.bind().bind().name], [2, 'bound bound list']);
assertEqual(list.apply(self, [1, , 3]), [self, 1, undefined, 3]);

class Point { constructor(x, y) { Object.assign(this, {x, y, target: new.target}); } }
const Bound = Point.bind(null, 1);
assertEqual({...new Bound(2)}, {x: 1, y: 2, target: Point});
assert(new Point() instanceof Bound);

assertEqual(String(new Function('a', 'b', 'return a')), 'function anonymous(a,b\n) {\nreturn a\n}');
assertThrows(SyntaxError, () => new Function('/*', '*/){'));

function callee() { return callee.caller; }
function caller() { const result = callee(); return result; }
assertEqual([caller(), callee.caller], [caller, null]);
assertThrows(TypeError, () => Point.caller, 'may not be accessed');
