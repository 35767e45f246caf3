class Point {
  x = 1;
}
console.log('text', -0, 1n, null, undefined, Symbol('s'));
console.log({ a: [1, 'x'], m: new Map([[1, 2]]), 'b-c': new Set(["it's"]) });
console.log([1, , , 4], [], {}, new Point(), Object.create(null), new Uint8Array(2));
console.log({ a: { b: { c: { d: 1 } } }, get g() {}, f() {} });
console.log(new Date(0), new Date(NaN), /a/g, Promise.resolve(1), Object.assign(() => {}, { n: 1 }));
console.log('%s is %d%%, %i and %j', 'it', '5.5', 5.5, { a: 1 }, 'more');
console.log('100%', ['line\n']);
