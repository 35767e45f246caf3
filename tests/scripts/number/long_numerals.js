// Numerals far longer than a double can tell apart, which are not read digit by digit.
for (let count = 1090; count < 1115; count++) {
  const zeros = '0'.repeat(count), ones = '1'.repeat(count);
  assertEqual(parseInt(zeros + '17'), 17);
  assertEqual(parseInt(zeros + 'x17'), 0);
  assertEqual(parseInt('0x' + zeros + '1f'), 31);
  assertEqual(parseInt('12 ' + ones), 12);
  assertEqual(parseInt(zeros + ones, 2), Infinity);
  assertEqual(parseInt(zeros + '1' + '0'.repeat(1023), 2), 2 ** 1023);
  assertEqual(Number(`${ones}e-${count - 1}`), 10 / 9);
  assertEqual(Number(`1.${ones}`), 10 / 9);
  assertEqual(parseFloat(`${ones}.5e-${count - 1}:${ones}`), 10 / 9);
  for (const stray of ':/\xb1\xff') assertEqual(Number(ones + stray + ones), NaN);
}
