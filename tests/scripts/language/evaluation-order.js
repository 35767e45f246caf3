// Variables serve directly as operands and destinations, which must never show.

const run = (body, ...values) => new Function('a', 'b', body)(...values);

// An operand keeps its value while what follows it assigns to the variable.
assertEqual(run('return a + (a = 5)', 1), 6);
assertEqual(run('return a + a++ + a', 1), 4);
assertEqual(run('return (a = 2) * (a = 3)'), 6);
assertEqual(run('a += a *= 3; return a', 2), 8);
assertEqual(run('return [a, a = 2, a, [a] = [3], a]', 1), [1, 2, 2, [3], 3]);
assertEqual(run('return { x: a, y: ++a, z: a }', 1), { x: 1, y: 2, z: 2 });
assertEqual(run('return Array.of(a, a--, a)', 1), [1, 1, 0]);
assertEqual(run('return a < (a = 9) ? "less" : "not"', 1), 'less');
assertEqual(run('return a(a = 1)', x => x + 1), 2);
assertEqual(run('return a.concat(a = "y")', 'x'), 'xy');
assertEqual(run('b = a; a.x = a = 1; return b', {}), { x: 1 });
assertEqual(run('a[b] = b = 1; return a', [], 0), [1]);
assertEqual(run('a[b++] = b++; return [a, b]', [], 0), [[1], 2]);
assertEqual(run('switch (a) { case a = 2: return "new"; case 1: return "old"; }', 1), 'old');
assertEqual(run('({ x: a, y: b } = a); return [a, b]', { x: 1, y: 2 }), [1, 2]);
assertEqual(run('let { x = (a = null), y } = a; return y', { y: 2 }), 2);
assertEqual(run(`return a + (${'b = 0, '.repeat(100)} a = 5)`, 1), 6);

// A destination is written last.
assertEqual(run('a = b || a; return a', 1, 0), 1);
assertEqual(run('a = [0, ...a, a]; return a', [1]), [0, 1, [1]]);
assertEqual(run('a = { [b]: a, a }; return a', 1, 'k'), { k: 1, a: 1 });
assertEqual(run('a = `${b}${a}`; return a', 1, 2), '21');
assertEqual(run('a = a++; return a', 1), 1);
assertEqual(run('b = a; a = a.x = 2; return [a, b]', {}), [2, { x: 2 }]);
assertEqual(run('try { a = b.x = 2; } catch {} return a', 1, null), 1);
assertEqual(run('try { a = 2 && b.x; } catch {} return a', 1, null), 1);
assertEqual(run('try { a = c; let c; (() => c); } catch {} return a', 1), 1);
assertEqual(run('try { return a; } finally { a = 2; }', 1), 1);

// A key is converted once, and not at all for a nullish object.
let conversions = 0;
const key = { toString: () => (conversions++, 'k') };
assertEqual(run('a[b] += 1; a[b]++; a[b] &&= a[b + ""]; return a', { k: 1 }, key), { k: 3 });
assertEqual(conversions, 4);
assertThrows(TypeError, () => run('a[b] += 1', null, key));
assertEqual(conversions, 4);

// A `var` is undefined on every path that does not assign it.
assertEqual(run('var x; if (a) x = 1; return x', false), undefined);
assertEqual(run('var x; try { a.p; x = 1; } catch {} return x', null), undefined);
assertEqual(run('var r = []; for (var i = 0; i < 2; i++) { r.push(x); var x = i; } return r'), [undefined, 0]);
assertEqual(run('var r = []; for (var i = 0; i < 2; i++) { let x; r.push(x); x = i; } return r'), [undefined, undefined]);

// A test that a loop repeats keeps its operands in order.
assertEqual(run('var n = 0; while (0 < a-- && 1 !== a) n++; return n', 5), 3);
assertEqual(run('var r = []; while (r.push((s => s)`x`) < 3); return r[0] === r[2]'), true);
