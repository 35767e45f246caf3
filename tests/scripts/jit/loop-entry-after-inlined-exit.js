// Flags: --jit-threshold=50
// A frame that is rebuilt from an inlined call with extra arguments may enter compiled code again at a loop.
var round = 0, value;
function spin(first, ...rest) {
  for (let i = 0; i < 60; i++) value = (round > 5 ? Math.trunc(1) : 0.1) - 7;
  return new.target;
}
for (; round < 30; round++) assertEqual(spin(7, round / 4), undefined);
