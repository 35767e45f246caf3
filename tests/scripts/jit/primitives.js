// Flags: --jit-threshold=50
// Operators and builtins on primitives give the same results once they are compiled, for any operands.
const values = [0, 7, -3, 2 ** 31, 1.5, -0, NaN, Infinity, '', '12', '0x1f', ' 3px', 'λ12', 'ab'.repeat(20) + '12', 5n, -(2n ** 70n),
  null, undefined, { valueOf: () => 2, toString: () => '1' }];
const expressions = ['"s" + a', 'a + "s"', '`${a}-${b}`', 'a + b', 'a * b', 'a >> b', '-a', 'a < b', 'a >= b', 'a == b', 'a !== b',
  'isNaN(a)', 'isFinite(a)', 'Number.isNaN(a)', 'Number.isFinite(a)', 'Number.isInteger(a)', 'Number.isInteger((b | 0) / 2)',
  'Number(a)', 'String(a)', 'String(b | 0)', 'parseInt(a)', 'parseInt(a, 10)', 'parseInt((b | 0) / 2)', '"" + (b === 1)',
  '"abcdefghij".slice(a, b)', '"abcdefghij".substring(a, b)', 'a.slice(b)', 'a.indexOf(b)', 'a.includes(b)',
  'a.startsWith(b)', 'a.endsWith(b)'];

function outcome(action, a, b) {
  try {
    return action(a, b);
  } catch (error) {
    return error.name;
  }
}

let copies = 0;
const warmUps = [[7, -3], ['12', '1'], [5n, 3n]];
expressions.forEach((expression, index) => {
  warmUps.forEach((operands, kind) => {
    const hot = new Function('a', 'b', `return ${expression}; // ${kind}`);
    // A new function runs once, so it is interpreted.
    const plain = (a, b) => new Function('a', 'b', `return ${expression}; // ${++copies}`)(a, b);
    for (let i = 0; i < 30; i++) outcome(hot, ...operands);
    const alike = values.filter(value => typeof value === typeof operands[0]);
    for (const a of alike) for (const b of alike) assertEqual(outcome(hot, a, b), outcome(plain, a, b), expression);
    values.forEach((a, i) => {
      const b = values[(i * 7 + index + kind) % values.length];
      assertEqual(outcome(hot, a, b), outcome(plain, a, b), expression);
    });
  });
});
