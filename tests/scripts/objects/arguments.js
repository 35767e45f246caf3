(function (a, b, c) {
  a = 10;
  arguments[1] = 20;
  arguments[2] = 30;
  assertEqual([arguments[0], b, c, arguments.length, Object.keys(arguments)], [10, 20, undefined, 2, ['0', '1', '2']]);
  Object.defineProperty(arguments, 0, {writable: false});
  delete arguments[1];
  a = b = 0;
  assertEqual([arguments[0], 1 in arguments], [10, false]);
})(1, 2);

// The mapping outlives sealing, and elements that go sparse and fill up again.
(function (a) {
  arguments[2000] = 0;
  for (let i = 1; i < 300; i++) arguments[i] = i;
  Object.seal(arguments);
  arguments[0] = 'new';
  assertEqual(a, 'new');
})(1);

const list = (...values) => values;
(function () {
  'use strict';
  const object = arguments;
  assertEqual(list.apply(null, object), [1, 2, 3]);
  object.length = 2;
  delete object[0];
  assertEqual(list.apply(null, object), [undefined, 2]);
  assertThrows(TypeError, () => object.callee);
})(1, 2, 3);
