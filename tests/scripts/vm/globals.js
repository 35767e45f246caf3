// Flags: --test262
// Cached globals follow deletion, redefinition and shadowing.
globalThis.setting = 1;
const read = new Function('return setting'), write = new Function('v', 'setting = v');
assertEqual(read(), 1);
write(2);
write(3);
assertEqual([read(), globalThis.setting], [3, 3]);
Object.defineProperty(globalThis, 'setting', { writable: false });
write(4);
assertEqual(read(), 3);
Object.defineProperty(globalThis, 'setting', { get: () => 'computed' });
assertEqual(read(), 'computed');
delete globalThis.setting;
assertThrows(ReferenceError, read, 'setting is not defined');
write(5);
assertEqual(read(), 5);
$262.evalScript('let setting = "lexical"');
assertEqual([read(), globalThis.setting], ['lexical', 5]);

// An alias is the original function even if that was replaced before either was looked at.
const other = $262.createRealm();
assertEqual(other.evalScript('Set.prototype.values = 1; Set.prototype.keys.name'), 'values');
