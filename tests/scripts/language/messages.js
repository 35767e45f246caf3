// Errors that the front end words, in V8's words.

const syntax = (source, message) => assertThrows(SyntaxError, () => (0, eval)(source), message);
syntax('a b', "Unexpected identifier 'b'");
syntax('1 +', 'Unexpected end of input');
syntax('f(1 2)', 'missing ) after argument list');
syntax('/(/', 'Invalid regular expression: /(/: Unterminated group');
syntax('function never() { let a; { var a; } }', "Identifier 'a' has already been declared");
syntax('() => () => this.#a', "Private field '#a' must be declared in an enclosing class");
syntax('function f() { await x; }', 'await is only valid in async functions');
syntax('function f(a, a) { "use strict"; }', 'Duplicate parameter name');
syntax('({ a = 1 }).b', 'Invalid shorthand property initializer');
syntax('[{ a = 1 }.b] = []', 'Invalid shorthand property initializer');
syntax('"\\01"; "use strict";', 'Octal escape sequences are not allowed in strict mode');
assertThrows(SyntaxError, () => Function('/*', '*/) {'));
assertThrows(SyntaxError, () => Function('}); (function () {'));

const type = (source, message) => assertThrows(TypeError, () => Function('o', source)({ f: () => ({}) }), message);
type('o.f(1, 2)\n  .save()', 'o.f(...).save is not a function');
type('o["g"]()', 'o.g is not a function');
type('(0, o.g)()', '(0 , o.g) is not a function');
type('new o.G', 'o.G is not a constructor');
type('for (const x of o);', 'o is not iterable');
type('for (const x of o.f());', 'o.f is not a function or its return value is not iterable');
type('const { a } = o.g', "Cannot destructure property 'a' of 'o.g' as it is undefined.");
type('class A {} A()', "Class constructor A cannot be invoked without 'new'");
type('class A extends null {} new A', 'Super constructor null of A is not a constructor');
type('const c = 1; c++', 'Assignment to constant variable.');
