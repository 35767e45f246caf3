// Iteration stops at an array's length, so it sees inherited elements in holes but never past the end.
function declared(list) {
  const [a, b] = list;
  return [a, b];
}
function assigned(list) {
  let a, b;
  [a, b] = list;
  return [a, b];
}
const parameter = ([a, b]) => [a, b];
const readers = [declared, assigned, parameter];
for (let i = 0; i < 5000; i++) for (const read of readers) read([i]);

Array.prototype[0] = 'array';
Object.prototype[1] = 'object';
const results = readers.map(read => [[], [7], [,], [7, ,]].map(list => read(list).map(String).join()).join(' '));
delete Array.prototype[0];
delete Object.prototype[1];
for (const result of results) assertEqual(result, 'undefined,undefined 7,undefined array,undefined 7,object');
