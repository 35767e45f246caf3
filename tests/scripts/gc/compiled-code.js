// Flags: --test262 --jit-threshold=50
// Compiled code keeps no object alive, unless it is running.

function makeReader() {
  const table = { value: 1 };
  return [() => table.value, new WeakRef(table)];
}

function heatAndDrop() {
  const [read, reference] = makeReader();
  for (let i = 0; i < 200; i++) read();
  return reference;
}

const reference = heatAndDrop();
setTimeout(() => {
  $262.gc();
  assertEqual(reference.deref(), undefined);
  assertEqual(makeReader()[0](), 1);
});

// Here only the running code knows the object.
let current = { value: 5 };
function sumAcrossCollection(late) {
  const object = current;
  if (late) current = null;
  $262[late ? 'gc' : 'valueOf']();
  return Array.from({ length: 50 }, () => ({ value: 0 })).length + object.value;
}
for (let i = 0; i < 200; i++) sumAcrossCollection(false);
assertEqual(sumAcrossCollection(true), 55);
