// Flags: --jit-threshold=100
// Handlers that have run are compiled, and see the variables as they were at the throw.

function local(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    try {
      sum += 0.5;
      if (i & 1) throw i;
      sum += 0.5;
    } catch (thrown) {
      sum += thrown;
    }
  }
  return sum;
}
assertEqual(local(400), 40300);

function failOnOdd(i) {
  if (i & 1) throw { i };
  return i;
}
const callees = [failOnOdd, i => failOnOdd(i), new Proxy(failOnOdd, {}), i => [i].map(failOnOdd)[0]];
for (const callee of callees) {
  const run = Function('callee', `
    let sum = 0, finished = 0;
    for (let i = 0; i < 300; i++) {
      const box = { step: 1 };
      try {
        try {
          box.step = 2;
          sum += callee(i);
          box.step = 3;
        } finally {
          finished += box.step;
        }
      } catch (thrown) {
        sum -= thrown.i;
      }
    }
    return [sum, finished];`);
  assertEqual(run(callee), [-150, 750]);
}

// The handler first runs after the loop is compiled, and later the thrower breaks an assumption.
var scale = 1;
const late = new Proxy(i => {
  if (i === 900) scale = 2;
  if (i >= 300) throw 1;
}, {});
function catchLate() {
  let sum = 0;
  for (let i = 0; i < 1000; i++) {
    try {
      late(i);
    } catch (thrown) {
      sum += thrown * scale;
    }
  }
  return sum;
}
assertEqual(catchLate(), 800);

function* surviving() {
  for (let i = 0; i < 300; i++) {
    try {
      yield failOnOdd(i);
    } catch {
      yield 0;
    }
  }
}
assertEqual([...surviving()].reduce((a, b) => a + b), 22350);
