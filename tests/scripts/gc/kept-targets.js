// Flags: --max-heap-size=16
// Only the target is kept until the jobs are done, so references to one object do not pile up.
const target = { id: 1 };
let sum = 0;
for (let i = 0; i < 600000; i++) sum += new WeakRef(target).deref().id;
assertEqual(sum, 600000);
