// Closures, dead zones and dynamic scopes, in functions that are compiled only when first called.

// A function and its closures see one variable, whichever of them writes it.
(function (a) {
  const read = () => a;
  a = 2;
  assertEqual([a, read()], [2, 2]);
  a++;
  [a] = [a + 1];
  assertEqual([a, read()], [4, 4]);
})(1);
(function () {
  let count = 0;
  const outer = () => () => ({ count } = { count: count + 1 });
  assertEqual(count + outer()().count + count, 2);
})();
assertEqual((function (a, a) { return [a, (() => a)()]; })(1, 2), [2, 2]);
assertEqual((function (a) { arguments[0] = 2; return [a, (() => a)()]; })(1), [2, 2]);
assertEqual((function (a) { a = 2; return [arguments[0], arguments.length]; })(1), [2, 1]);
assertEqual((function (a) { eval('a = 2'); return a; })(1), 2);
assertEqual((function (a = 1, read = () => a) { var a = 2; return [a, read()]; })(), [2, 1]);

const perIteration = [];
for (let i = 0; i < 3; i++) perIteration.push(() => i);
for (const i of [3, 4]) perIteration.push(() => i);
assertEqual(perIteration.map(f => f()), [0, 1, 2, 3, 4]);

// A check may be dropped only where the declaration has surely run.
const early = source => assertThrows(ReferenceError, new Function(source), 'before initialization');
early('f(); let x; function f() { return x; }');
early('f(); let x; function f() { return (() => { { let y = () => y; return x; } })(); }');
early('const x = (() => x)();');
early('switch (1) { case 0: let x; case 1: x; }');
early('switch (1) { case 0: let x; case 1: (() => x)(); }');
early('for (let x of [x]);');
early('for (let i = 0; i < 2; i++) { if (i) x = 1; let x; }');
early(`eval("${' '.repeat(200)}(() => x)()"); let x;`);
early('class A extends (() => A)() {}');
early('((a = b, b) => {})()');

// Skipping an inner function must leave the parser where parsing it would.
assertEqual((function () { const x = 4; return (function () { return x; }, 8) / 2 / x; })(), 1);
assertEqual((function () { const a\u0062 = 1; return (() => () => ab + \u0061b)()(); })(), 2);
assertEqual((function () { return `${(() => `${(x => x)(1)}`)()}}`; })(), '1}');
assertEqual((function () { return ((f = (g = () => 1) => g) => f)()()(); })(), 1);
assertEqual((function () { class A { x = () => this.#y; #y = 2; static z = () => A; } return new (A.z())().x(); })(), 2);

// `super` belongs to the method that holds it.
const inner = {
  __proto__: { name: 'outer' },
  make() { return { __proto__: { name: 'inner' }, early: super.name, late() { return (() => eval('super.name'))(); } }; },
}.make();
assertEqual([inner.early, inner.late()], ['outer', 'inner']);

// What `with` and eval put in front of a variable.
(function () {
  var x = 'variable';
  const object = { self() { return this; } };
  with (object) var read = () => x, self = null;
  assertEqual(read(), 'variable');
  object.x = 'property';
  assertEqual([read(), object.self], ['property', null]);
  assertEqual((function () { const before = x; eval('var x = "eval"'); return [before, x, delete x, x]; })(),
              ['variable', 'eval', true, 'variable']);
})();
assertEqual((function f() { eval('var f = 1'); return f; })(), 1);
assertThrows(SyntaxError, () => { let x; eval('var x'); }, 'already been declared');

// A call that looks like Function.prototype.apply may be another, which writes to the arguments object.
const writer = { apply(receiver, list) { list[0] = 'new'; list.length = 9; } };
for (const body of [
  'writer.apply(0, arguments); return arguments[0];',
  'writer.apply(0, arguments); return arguments.length === 9 && "new";',
  'writer.apply(0, arguments); return a;',
  'const read = () => a; writer.apply(0, arguments); return read();',
  'for (var i = 0, seen; i < 2; i++) { seen = a; writer.apply(0, arguments); } return seen;',
  'try { return writer.apply(0, arguments); } finally { return a; }',
  'return writer.apply(0, arguments), a;',
]) assertEqual(new Function('a', 'writer', body)('old', writer), 'new', body);
