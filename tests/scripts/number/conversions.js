// Numbers to text and back, operators on mixed types, and the corners of Math.
for (const [text, number] of [['', 0], [' \n1e3\t', 1000], ['0x1F', 31], ['0b11', 3], ['-0x1', NaN], ['0x', NaN], ['1_0', NaN],
  ['-Infinity', -Infinity], ['Inf', NaN], ['.5', 0.5], ['5.', 5], ['.', NaN], ['-0', -0], ['+', NaN], ['\u20281', 1]]) {
  assertEqual(Number(text), number, text);
}
assertEqual([parseInt('  -0x1g'), parseInt('-0'), parseInt(1e21), parseInt(-0.5), parseInt('z', 36), parseInt('1', 1)], [-1, -0, 1, -0, 35, NaN]);
assertEqual([parseFloat('1e'), parseFloat('-.5.5'), parseFloat('Infinityx'), parseFloat(-0), parseFloat('e1')], [1, -0.5, Infinity, 0, NaN]);
assertEqual([(1.005).toFixed(2), (0.5).toFixed(0), (1e21).toFixed(2), (1.25).toPrecision(2), (1.45).toExponential(1)], ['1.00', '1', '1e+21', '1.3', '1.4e+0']);
assertEqual((5e-324).toString(2).length, 1076);
assertEqual([(-1234567.8915).toLocaleString(), (123456n).toLocaleString()], ['-1,234,567.892', '123,456']);

forAll(300, random => {
  const number = (random() - 0.5) * 10 ** random.int(-320, 308);
  assertEqual(Number(String(number)), number + 0);
  assertEqual(number | 0, Number(BigInt.asIntN(32, BigInt(Math.trunc(number)))));
});

assertEqual([-4 % 2, 5.5 % -2, -0.5 % 3, 2 ** 70 % 3, 1 % 0, 1 % Infinity], [-0, 1.5, -0.5, 1, NaN, 1]);
assertEqual([1 ** Infinity, (-Infinity) ** 0.5, (-0) ** 0.5, NaN ** 0], [NaN, Infinity, 0, 1]);
assertEqual([null == 0, null >= 0, '1' == true, [] == '', 1n == '1', 1n < 'x', 2n > true, Infinity <= Infinity],
  [false, true, true, true, true, false, true, true]);
assertEqual([Math.round(-0.5), Math.round(0.49999999999999994), Math.round(2 ** 52 + 1), Math.round(2.5)], [-0, 0, 2 ** 52 + 1, 3]);
assertEqual([Math.max(-0, 0), Math.min(0, -0), Math.max(NaN, 1), Math.hypot(NaN, Infinity), Math.hypot(3, '4')], [0, -0, NaN, Infinity, 5]);
assertEqual([Math.f16round(65519.99), Math.f16round(65520), Math.f16round(2 ** -25), Math.f16round(1.337)], [65504, Infinity, 0, 1.3369140625]);
for (let root = 1; root < 200; root++) assertEqual(Math.cbrt(root ** 3), root);
assertEqual([Math.sumPrecise([1e308, 1e308, -1e308, 0.1, -1e308]), Math.sumPrecise([]), Math.sumPrecise([-1, -(2 ** -53), -5e-324])],
  [0.1, -0, -1 - 2 ** -52]);
assertEqual((-Infinity).toLocaleString(), '-∞');
assertEqual([1.7 % 0.3, 1e308 % 0.1, -(2 ** 80) % 7, 2 ** -1021 % (1.5 * 2 ** -1022)], [0.2, 0.06093288384329992, -4, 2 ** -1023]);
