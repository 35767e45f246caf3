const a = new Set([1, 2, 3]), b = new Set([4, 3]);
assertEqual([a.union(b), a.intersection(b), a.difference(b), a.symmetricDifference(b)].map(set => [...set]),
            [[1, 2, 3, 4], [3], [1, 2], [1, 2, 4]]);
assertEqual([a.isSubsetOf(a), a.isSupersetOf(b), a.isDisjointFrom(new Map([[9, 1]]))], [true, false, true]);
assertEqual([...Map.groupBy([1, 2, 3], n => (n % 2 ? 1 : -0))], [[1, [1, 3]], [0, [2]]]);
assertEqual(Object.keys(Object.groupBy([1, 2], n => (n > 1 ? 2 ** 32 - 2 : 'x'))), ['4294967294', 'x']);
assertEqual(new Map().getOrInsertComputed(-0, key => 1 / key), Infinity);
assertThrows(TypeError, () => Map.prototype.get.call({}), 'Map.prototype.get called on incompatible receiver #<Object>');
assertThrows(TypeError, () => new Map([1]), 'Iterator value 1 is not an entry object');
assertThrows(TypeError, () => new Set(1), 'number 1 is not iterable');

// Copying takes a short cut only while nobody could tell.
const iteratorPrototype = Object.getPrototypeOf(a.values()), next = iteratorPrototype.next;
iteratorPrototype.next = () => ({done: true});
const copy = new Set(a);
iteratorPrototype.next = next;
assertEqual(copy.size, 0);
