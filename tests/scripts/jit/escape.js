// Flags: --jit-threshold=100
// Objects whose allocation was removed come back whole when compiled code is left.

function warm(f, ...args) {
  for (let i = 0; i < 60; i++) f(...args);
  return f;
}

function Pair(a, b) {
  this.a = a;
  this.b = b;
}

function cyclic(x, show) {
  const inner = new Pair(x * 0.5, [x, 2]);
  const outer = { inner, self: null, again: inner };
  outer.self = outer;
  return show ? outer : inner.a + outer.again.b[1];
}
assertEqual(warm(cyclic, 3, false)(4, false), 4);
const shown = cyclic(5, true);
assert(shown.self === shown && shown.inner === shown.again);
assertEqual(shown.inner, new Pair(2.5, [5, 2]));

// The guard fails between the constructor's two stores.
function Half(a, b) {
  this.a = a;
  this.b = b + 1;
}
const half = (b) => new Half(1, b).b;
assertEqual(warm(half, 1)('x'), 'x1');

function branchy(flag, late) {
  const p = new Pair(1, 2);
  if (flag) p.a = 10;
  return p.a + late;
}
warm(warm(branchy, true, 1), false, 1);
assertEqual([branchy(true, 'x'), branchy(false, 'y')], ['10x', '1y']);

function counter(step) {
  let count = 0;
  const add = () => (count += step);
  add();
  add();
  return count;
}
assertEqual(warm(counter, 2)('a'), '0aa');

function sharedInLoop(n) {
  const p = new Pair(0, 0);
  const seen = [];
  let alias = new Pair(0, 0);
  for (let i = 0; i < n; i++) {
    alias.a = i + 1;
    seen.push(p.a);
    alias = p;
  }
  return seen;
}
assertEqual(warm(sharedInLoop, 4)(4), [0, 2, 3, 4]);

const sum = (a, b, c) => a + b + c;
function spread(edit, ...rest) {
  if (edit) rest.push(5);
  return sum(1, ...rest);
}
const viaSpread = (edit) => spread(edit, 2);
assertEqual([warm(viaSpread, false)(false), warm(viaSpread, true)(true)], [NaN, 8]);

// The array is filled by a loop in the bytecode.
function tail(items) {
  const [, ...others] = items;
  return others;
}
assertEqual(warm(tail, new Set([1, 2, 3]))(new Set([4, 5, 6, 7])), [5, 6, 7]);

function sloppyArguments() {
  return arguments;
}
function strictArguments() {
  'use strict';
  return arguments;
}
const [sloppy, strict] = warm((x) => [sloppyArguments(x, 0.5, 'a'), strictArguments()], 1)(2);
assertEqual([[...sloppy], sloppy.callee, strict.length], [[2, 0.5, 'a'], sloppyArguments, 0]);
assertThrows(TypeError, () => strict.callee);
