// Date.

row('now', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) if (Date.now() > 0) sum++;
  return sum;
});

row('construct', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Date(2020, i % 12, 1 + (i % 28)).getTime() % 1000003;
  return sum;
});

row('fields', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const date = new Date(i * 1e7);
    sum += date.getFullYear() + date.getMonth() + date.getUTCHours();
  }
  return sum;
});

row('set', n => {
  const date = new Date(0);
  let sum = 0;
  for (let i = 0; i < n; i++) sum += date.setDate(1 + (i % 28)) % 1000003;
  return sum;
});

row('format', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Date(i * 1e7).toISOString().length;
  return sum;
});

row('parse', (list, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Date.parse(list[i]) % 1000003;
  return sum;
}, n => range(n).map(i => new Date(i * 1e7).toISOString()));
