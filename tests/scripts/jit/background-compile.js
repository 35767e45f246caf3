// Assumptions break while their code may still be compiling on the worker.
for (let round = 0; round < 40; round++) {
  const holder = { step() { return round; } };
  const object = Object.create(holder);
  const sum = new Function('o', 'n', `let s = 0; for (let i = 0; i < n; i++) s += o.step(); return s; // ${round}`);
  assertEqual(sum(object, 100 * round), 100 * round * round);
  holder.step = () => -1;
  assertEqual(sum(object, 3001), -3001);
}
