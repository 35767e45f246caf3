// Flags: --max-heap-size=64
// Indices that keep growing, as bit flags do, must not keep an array dense.
const byFlags = [], byStride = [];
for (let index = 1; index < 2 ** 27; index = Math.ceil(index * 1.5)) byFlags[index] = index;
for (let i = 0; i < 12000; i++) byStride[i * 1000] = i;
assertEqual([Object.keys(byFlags).length, byStride[5000], byStride.length], [45, 5, 11999001]);
