// Flags: --jit-threshold=100
// Compiled code notices changes to all that it treats as constant, even while it is running.

// Calls `change` in the middle of a hot loop around `read`, and gives the values before and after.
function around(read, change) {
  return new Function('read', 'change', `
    let before;
    for (let i = 0; i < 200; i++) {
      if (i === 199) { before = read(); change(); }
      var after = read();
    }
    return [before, after];`)(read, change);
}

var globalValue = 1;
assertEqual(around(() => globalValue, () => (globalValue = 2)), [1, 2]);
assertEqual(around(() => globalValue, () => (globalValue = 3)), [2, 3]);

globalThis.removable = 1;
assertEqual(around(() => typeof removable, () => delete globalThis.removable), ['number', 'undefined']);

function Shape() {}
Shape.prototype.sides = () => 3;
Shape.count = 0;
const shape = new Shape();
assertEqual(around(() => shape.sides(), () => (Shape.prototype.sides = () => 4)), [3, 4]);
assertEqual(around(() => Shape.count, () => Shape.count++), [0, 1]);
assertEqual(around(() => ++Shape.count > 0, () => Object.defineProperty(Shape, 'count', { get: () => -5, set() {} })), [true, false]);
assertEqual(around(() => shape instanceof Shape, () => (Shape.prototype = { fresh: 1 })), [true, false]);
assertEqual(around(() => new Shape().fresh, () => (Shape.prototype = { fresh: 2 })), [1, 2]);
assertEqual(around(() => ({}) instanceof Shape, () => Object.defineProperty(Shape, Symbol.hasInstance, { value: () => true })), [false, true]);

const space = { f: () => 1, inner: { g: () => 1 } };
assertEqual(around(() => space.f(), () => (space.f = () => 2)), [1, 2]);
assertEqual(around(() => space.inner.g?.(), () => delete space.inner.g), [1, undefined]);

class Base { tag = 'base'; }
class Other { tag = 'other'; }
class Derived extends Base {}
assertEqual(around(() => new Derived().tag, () => Object.setPrototypeOf(Derived, Other)), ['base', 'other']);

const bytes = new Uint8Array(20000).fill(7);
assertEqual(around(() => [bytes[5], bytes.length], () => bytes.buffer.transfer()), [[7, 20000], [undefined, 0]]);

const capture = (value) => () => value;
const first = capture(1);
let current = first;
assertEqual(around(() => current(), () => (current = capture(2))), [1, 2]);

const holey = [1, , 3];
assertEqual(around(() => holey[1], () => (Array.prototype[1] = 'inherited')), [undefined, 'inherited']);
delete Array.prototype[1];
assertEqual(around(() => Math.abs(-2), () => (Math.abs = () => 'replaced')), [2, 'replaced']);
