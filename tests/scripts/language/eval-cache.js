// Text that is evaluated again and again shares its code, and nothing else.

const results = [];
for (let i = 0; i < 4; i++) {
  const local = i * 10;
  results.push({
    value: eval('local + 1'),
    closure: eval('let count = 0; () => ++count + local'),
    template: eval('(strings => strings)`a`'),
    made: new Function('return 1'),
    instance: eval('new class { #secret; has(other) { return #secret in other; } }'),
  });
}
assertEqual(results.map(result => result.value), [1, 11, 21, 31]);
assertEqual(results.map(result => result.closure()), [1, 11, 21, 31]);
assertEqual(new Set(results.map(result => result.template)).size, 4);
assertEqual(new Set(results.map(result => result.made)).size, 4);
assertEqual(results.map(result => results[3].instance.has(result.instance)), [false, false, false, true]);

// The same text means something else at another site.
function sloppy() { return eval('(function () { return this; })()'); }
function strict() { 'use strict'; return eval('(function () { return this; })()'); }
for (let i = 0; i < 4; i++) assertEqual([sloppy() === globalThis, strict()], [true, undefined]);

// These join into one source, in which only the first is well formed.
const make = (parameters, body) => new Function(parameters, body);
for (let i = 0; i < 4; i++) assertEqual(make('a', '/*\n) {\n*/ return a')(1), 1);
assertThrows(SyntaxError, () => make('a\n) {\n/*', '*/ return a'));
