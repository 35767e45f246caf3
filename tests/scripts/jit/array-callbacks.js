// Flags: --jit-threshold=100
// An inlined array method goes on correctly wherever compiled code has to leave it.

const METHODS = ['forEach', 'map', 'filter', 'some', 'every', 'find', 'findIndex', 'reduce'];
const SURPRISES = [
  'v = "text"',
  'throw new Error(v)',
  'all.length = 3',
  'delete all[3]',
  'all.push(9)',
  'all[3] = 0.5',
  'Object.defineProperty(all, 3, { get: () => 77 })',
  'log.push(new Error().stack.includes("at outer"))',
  'helper = (x) => x - 1',
];

function program(method, surprise, call) {
  const parameters = method === 'reduce' ? 'total, v, i, all' : 'v, i, all';
  const outcome = { reduce: 'total + helper(v)', map: 'helper(v)', every: 'helper(v) < 9' }[method] ?? 'helper(v) > 7';
  return new Function(`
    let helper = (x) => x * 2;
    const log = [];
    function outer(list, late) {
      const callback = (${parameters}) => { log.push(i); if (late && i === 1) { ${surprise}; } return ${outcome}; };
      try { return ${call}; } catch (error) { return error.message; }
    }
    for (let i = 0; i < 40; i++) outer([1, 2, 3, 4, 5], false);
    log.length = 0;
    return [outer([1, 2, 3, 4, 5], true), outer([1, , 3, 4], false), outer([], false), log];`)();
}

for (const method of METHODS) {
  for (const surprise of SURPRISES) {
    const expected = program(method, surprise, `Reflect.apply([].${method}, list, [callback, 0])`);
    assertEqual(program(method, surprise, `list.${method}(callback, 0)`), expected, `${method}: ${surprise}`);
  }
}

function nested(rows) {
  let total = 0;
  for (let i = 0; i < 100; i++) total += rows[i === 90 ? 1 : 0].reduce((sum, row) => sum + row.map((v) => v + 1).length + row[0], 0);
  return total;
}
assertEqual(nested([[[1, 2], [3]], [[0.5, 'a'], [3]]]), 699.5);
