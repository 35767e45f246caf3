// Each of these formats has its own object in ICU, which counts as over 60 KB. They fit only if they are closed again.
// Flags: --max-heap-size=12
// Skip: stress (the limit is the point)
if (globalThis.Intl) {
  for (let i = 0; i < 400; i++) {
    const currency = String.fromCharCode(65 + (i % 26), 65 + Math.floor(i / 26), 65);
    const format = new Intl.NumberFormat('en', { notation: 'compact', style: 'currency', currency, currencyDisplay: 'code' });
    assertEqual(format.format('2000'), `${currency}\xa02K`);
  }
}
