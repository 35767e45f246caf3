// What runs when the process ends, and in which order.

const kept = [addon.own('wrap'), addon.own('instance data'), addon.own('external')];
for (const id of [1, 2, 3]) addon.addHook(id);
addon.removeHook(2);
addon.addAsyncHook();
addon.addHook(4);
addon.whenDead(kept, () => print('not reached'));
kept.push(addon.own('object'));
must('unref_threadsafe_function', addon.channel(0, () => {}));
trace('remove_async_cleanup_hook', NULL);
print('the script ends');
