// ArrayBuffers, views and Buffers.

const [address, buffer] = trace('create_arraybuffer', 24);
const bytes = new Uint8Array(buffer).map((_, i) => i);
new Uint8Array(buffer).set(bytes);
print(show(addon.peek(address, 3)), probe('get_arraybuffer_info', [buffer]).results[0] === address);

for (let type = 0; type <= 12; type++) {
  const [array] = trace('create_typedarray', type, 1, buffer, 8);
  if (array) trace('get_typedarray_info', array);
}
trace('create_typedarray', 5, 1, buffer, 2);
trace('create_typedarray', 5, 6, buffer, 4);
trace('create_typedarray', 1, 0, buffer, 24);
trace('create_typedarray', 1, 0, buffer, 25);
const [view] = trace('create_dataview', 4, buffer, 20);
print(trace('get_dataview_info', view)[1] - address);
trace('create_dataview', 5, buffer, 20);
print(trace('get_buffer_info', new Uint16Array(buffer, 6, 2))[0] - address);

// Bytes stay where they are, whatever happens to their buffer.
const small = new Uint8Array([1, 2, 3]);
const [place] = trace('get_buffer_info', small);
new TextDecoder().decode(small.buffer);
structuredClone(small);
gc();
small[0] = 9;
print(show(addon.peek(place, 3)));

const [start, made] = probe('create_buffer', [2]).results;
made.set([7, 8]);
print(made instanceof Uint8Array, show(addon.peek(start, 2)));
trace('create_buffer_copy', 2, 'abc');
trace('create_buffer_copy', 0, NULL);
trace('create_buffer', 0);
trace('create_arraybuffer', 0);
trace('get_buffer_info', new Uint8Array(0));
trace('create_buffer_from_arraybuffer', buffer, 2, 3);
trace('create_buffer_from_arraybuffer', buffer, 22, 3);
trace('create_sharedarraybuffer', 8);
trace('create_external_sharedarraybuffer', addon.memory, 8, NULL, NULL);

trace('create_external_buffer', 6, addon.memory, NULL, NULL);
trace('create_external_buffer', 0, NULL, NULL, NULL);
trace('is_detached_arraybuffer', ...trace('create_external_arraybuffer', NULL, 0, NULL, NULL));
const [external] = trace('create_external_arraybuffer', addon.memory, 6, NULL, NULL);
attempt('sending it', () => {
  try {
    return structuredClone(external, { transfer: [external] });
  } catch (error) {
    return error.name;
  }
});
for (const each of [external, buffer, buffer, new WebAssembly.Memory({ initial: 1 }).buffer]) {
  trace('detach_arraybuffer', each);
  trace('is_detached_arraybuffer', each);
}
trace('get_arraybuffer_info', buffer);
print(showOutcome(probe('get_dataview_info', [view])));
