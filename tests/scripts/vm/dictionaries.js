// Deleting most keys compacts a dictionary, which moves the slots that warm caches point at.
const readLast = o => o.last;
const table = {};
for (let i = 0; i < 400; i++) table['key' + i] = i;
table.last = 'kept';
for (let i = 0; i < 400; i++) {
  delete table['key' + i];
  assertEqual(readLast(table), 'kept');
}
assertEqual(Object.keys(table), ['last']);

// A name that was absent, and cached as absent, appears.
const readLater = o => o.later;
for (let i = 0; i < 3; i++) assertEqual(readLater(table), undefined);
table.later = 1;
assertEqual(readLater(table), 1);
