// Scopes, references and finalizers.

print(addon.useScopes(), addon.holdHandles(gc));
for (const name of ['open_handle_scope', 'open_escapable_handle_scope']) print(showOutcome(probe(name, [], { nullAt: 1 })));
for (const name of ['handle_scope', 'escapable_handle_scope', 'callback_scope']) trace(`close_${name}`, NULL);
trace('close_callback_scope', 1);
trace('escape_handle', NULL, 1);

const legacy = loadAddon('legacy.node');
for (const value of [1, 'a', Symbol('s'), {}]) print(showOutcome(probe('create_reference', [value, 1], { through: legacy })));
must('set_instance_data', 1, addon.announce, 1);
must('set_instance_data', 2, NULL, NULL);
print(must('get_instance_data'), showOutcome(probe('get_instance_data', [], { through: legacy })));

async function references() {
  const handles = [{ kept: 1 }, Symbol('local'), 'text'].map(value => must('create_reference', value, 1));
  const traceAll = name => handles.forEach(handle => trace(name, handle));
  await collect();
  traceAll('get_reference_value');
  for (const name of ['reference_ref', 'reference_unref', 'reference_unref', 'reference_unref']) traceAll(name);
  await collect();
  for (const name of ['get_reference_value', 'reference_ref', 'delete_reference']) traceAll(name);
}

async function finalizers() {
  for (const kind of ['external', 'buffer', 'array buffer', 'wrap', 'object']) {
    addon.own(kind);
    print(`dropped the ${kind}`);
    await collect();
  }
  addon.whenDead({}, () => print('a finalizer may run scripts'));
  await collect();

  print('none runs for a wrap that is removed, or a reference that is deleted');
  (() => {
    const [unwrapped, unwatched] = [{}, {}];
    const handle = must('wrap', unwrapped, 1, addon.announce, 2);
    must('remove_wrap', unwrapped);
    must('delete_reference', handle);
    must('delete_reference', must('add_finalizer', unwatched, 1, addon.announce, 3));
  })();
  const handle = must('wrap', {}, 1, addon.announce, 4);
  await collect();
  trace('get_reference_value', handle);
  trace('delete_reference', handle);

  must('detach_arraybuffer', (globalThis.detached = addon.own('array buffer')));
  await collect();
  must('create_external_string_latin1', addon.memory, 13, addon.announce, 5);
  await collect();
  trace('post_finalizer', addon.announce, 0, 6);
  await nextTurn();
  await nextTurn();
}

references().then(finalizers).then(() => print('done'));
