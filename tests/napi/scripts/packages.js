// Prebuilt addons from npm, called as their packages call them.

const prebuilt = (name, file) => loadAddon(`node_modules/${name}/${file}`);

const { mask, unmask } = prebuilt('bufferutil', 'prebuilds/linux-x64/bufferutil.node');
const [key, masked] = [new Uint8Array([1, 2, 4, 8]), new Uint8Array(24)];
mask(utf8('a text of twenty bytes'), key, masked.subarray(1), 3, 20);
print(show(masked));
unmask(masked.subarray(4), key);
print(new TextDecoder().decode(masked.subarray(4)));

const { crc32, crc32c } = prebuilt('@node-rs/crc32-linux-x64-gnu', 'crc32.linux-x64-gnu.node');
print(crc32('hello'), crc32c(utf8('é')), crc32('lo', crc32('hel')));
attempt('crc32 of a number', () => crc32(5));

async function bcrypt() {
  const binding = prebuilt('bcrypt', 'prebuilds/linux-x64/bcrypt.glibc.node');
  const later = (name, ...inputs) =>
    new Promise((resolve, reject) => binding[name](...inputs, (error, result) => (error ? reject(error) : resolve(result))));
  const salt = binding.gen_salt_sync('b', 4, new Uint8Array(16).fill(7));
  const hash = binding.encrypt_sync('secret', salt);
  print(hash, binding.compare_sync('secret', hash), binding.get_rounds(hash));
  attempt('a bad salt', () => binding.encrypt_sync('secret', 'salt'));
  print(await later('gen_salt', 'a', 5, new Uint8Array(16)), await later('encrypt', utf8('bytes'), salt));
  print(await Promise.all([later('compare', 'secret', hash), later('compare', 'guess', hash)]));
  print(await later('encrypt', 'secret', 'salt').catch(show));
}

async function level() {
  const binding = prebuilt('classic-level', 'prebuilds/linux-x64/classic-level.node');
  const [db, rival] = [binding.db_init(), binding.db_init()];
  const text = { keyEncoding: 'utf8', valueEncoding: 'utf8' };
  await binding.db_open(db, 'level', { createIfMissing: true });
  print(await binding.db_open(rival, 'level', {}).catch(error => error.code));
  await binding.db_put(db, 'a', 'é', {});
  await binding.batch_do(db, [{ type: 'put', key: 'b', value: utf8('2') }, { type: 'put', key: 'c', value: '3' }], {});
  const batch = binding.batch_init(db);
  binding.batch_put(batch, 'd', '4');
  binding.batch_del(batch, 'c');
  await binding.batch_write(batch, {});
  print(show(await binding.db_get_many(db, ['a', 'c', 'd'], text, undefined)));
  const iterator = binding.iterator_init(db, new Uint8Array(1), { keys: true, values: true, limit: -1, keyEncoding: 'utf8', valueEncoding: 'buffer' }, undefined);
  print(show(await binding.iterator_nextv(iterator, 10)));
  // The addon's cleanup hook closes the iterator and the database.
}

bcrypt().then(level);
