// Skip: stress (too many objects)
// Helpers step each other without calls, so they check the stack themselves.
let iterator = [1].values();
for (let i = 0; i < 200000; i++) iterator = iterator.take(1);
assertThrows(RangeError, () => iterator.next());
