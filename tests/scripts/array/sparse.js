// Methods cost by the number of elements, however long the array is.
const far = 4_000_000_000;
const sparse = () => Object.assign([], { 3: 'a', 2_000_000_000: 'b', [far]: 'c' });
const entries = array => Object.entries(array).join(' ');

const seen = [];
sparse().forEach((value, index) => seen.push(index));
assertEqual(seen, [3, 2_000_000_000, far]);
assertEqual([sparse().indexOf('c'), sparse().lastIndexOf('a'), sparse().includes('d')], [far, 3, false]);
assertEqual([sparse().join(''), sparse().reduceRight((a, b) => a + b), sparse().flat()], ['abc', 'cba', ['a', 'b', 'c']]);
assertEqual(entries(sparse().map(x => x + x)), `3,aa 2000000000,bb ${far},cc`);
assertEqual(entries(sparse().slice(4)), `1999999996,b ${far - 4},c`);
assertEqual(entries([0].concat(sparse())), `0,0 4,a 2000000001,b ${far + 1},c`);
assertEqual(entries(sparse().reverse()), `0,c 2000000000,b ${far - 3},a`);
assertEqual(entries(sparse().sort()), '0,a 1,b 2,c');

let array = sparse();
array.unshift('z');
assertEqual(entries(array), `0,z 4,a 2000000001,b ${far + 1},c`);
array.splice(1, 5);
assertEqual(entries(array), `0,z 1999999996,b ${far - 4},c`);

// An element that a callback adds ahead is visited, and one that it deletes is not.
array = sparse();
assertEqual(array.filter(value => value !== 'b' || ((array[3_000_000_000] = 'new'), delete array[far])), ['a', 'b', 'new']);

assertEqual(new Array(far).indexOf(undefined), -1);
assertThrows(RangeError, () => new Array(far).join(), 'Invalid string length');
