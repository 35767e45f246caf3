// Skip: stress (thousands of allocations that show nothing new)
// Generated code has no small limits, and flat chains take no stack.

const count = 5000;
const list = (item, separator = ',') => Array.from({ length: count }, (_, i) => item(i)).join(separator);
const run = (body, argument) => new Function('x', body)(argument);
const last = count - 1;

assertEqual(run(`return ${list(() => 'x', '+')}`, 1), count);
assertEqual(run(`return ${list(i => `x === ${i}`, '||')}`, last), true);
assertEqual(run(`${list(i => `if (x === ${i}) return ${i};`, ' else ')}`, last), last);
assertEqual(run(`switch (x) { ${list(i => `case ${i * 1000}: return ${i};`, '')} }`, last * 1000), last);
assertEqual(run(`switch (x) { ${list(i => `case "${i}": return ${i};`, '')} }`, `${last}`), last);
assertEqual(run(`let ${list(i => `v${i} = ${i}`)}; v${last}++; return v${last}`), count);
assertEqual(run(`return ((${list(i => `p${i}`)}) => p${last})(${list(i => i)})`), last);
assertEqual(run(`return [${list(() => 'x')}].length`), count);
assertEqual(run(`const { ${list(i => `k${i}`)}, ...rest } = { ${list(i => `k${i}: x`)}, extra: 1 }; return rest`), { extra: 1 });
assertEqual(run(`return \`${list(() => '${x}', '')}\`.length`, 1), count);
