// Typed arrays, buffers and views.

const doubles = n => Float64Array.from(shuffled(n));

row('bytes', (bytes, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    bytes[i] = i;
    sum += bytes[i >> 1];
  }
  return sum;
}, n => new Uint8Array(n));

row('doubles', (array, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += array[i] * 0.5;
  return sum;
}, doubles);

row('allocate', n => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += new Uint8Array(16).length;
  return sum;
});

row('subarray', (array, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += array.subarray(i).length;
  return sum;
}, doubles);

row('data-view', (view, n) => {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    view.setUint32(i * 4, i);
    sum += view.getUint16(i * 4 + 2);
  }
  return sum;
}, n => new DataView(new ArrayBuffer(n * 4)));

row('atomics', n => {
  const cells = new Int32Array(4);
  for (let i = 0; i < n; i++) Atomics.add(cells, i & 3, 1);
  return cells[0];
});

row('from-array', list => new Int32Array(list).length, range);
row('convert', array => new Int32Array(array).length, doubles);
row('slice-and-fill', array => array.slice().fill(1).length, doubles);
row('map', array => array.map(x => x * 2).length, doubles);
row('indexOf', array => array.indexOf(-1), doubles);
row('sort', array => array.toSorted()[3], doubles);
