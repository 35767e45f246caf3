// Primitives, strings, errors and scripts.

for (const name of ['get_undefined', 'get_null', 'get_global', 'get_version', 'is_exception_pending']) trace(name);
trace('get_and_clear_last_exception');
for (const truth of [0, 1]) trace('get_boolean', truth), trace('get_value_bool', !truth);
trace('create_int32', -5);
trace('create_uint32', 2 ** 32 - 1);
trace('create_int64', -(2n ** 53n) - 3n);
for (const number of [-0, NaN, 0.1]) trace('create_double', number), trace('get_value_double', number);
for (const number of [-1.9, 2 ** 31, 2 ** 32 + 5, 2 ** 53, 2 ** 63, -(2 ** 63), 1e30, -1e30, Infinity, -Infinity, NaN]) {
  print(`${number} as integers: ${['int32', 'uint32', 'int64'].map(type => must(`get_value_${type}`, number))}`);
}

trace('create_bigint_int64', -(2n ** 63n));
trace('create_bigint_uint64', 2n ** 64n - 1n);
for (const sign of [0, 1, 2, -1]) trace('create_bigint_words', sign, 3, new BigUint64Array([1n, 2n, 0n]));
trace('create_bigint_words', 1, 0, new BigUint64Array(1));
trace('create_bigint_words', 0, 2 ** 31 - 1, new BigUint64Array(1));
trace('create_bigint_words', 0, 2 ** 31, new BigUint64Array(1));
for (const big of [0n, -1n, 2n ** 63n, -(2n ** 63n), 2n ** 64n, -(2n ** 130n) - 1n]) {
  trace('get_value_bigint_int64', big);
  trace('get_value_bigint_uint64', big);
  const [count, words] = [new BigUint64Array([2n]), new BigUint64Array(3)];
  print(`words: sign ${must('get_value_bigint_words', big, count, words)}, count ${count}, ${words}`);
}
const count = new BigUint64Array(1);
probe('get_value_bigint_words', [2n ** 200n, count, NULL], { nullAt: 2 });
print(`only the count: ${count}`);

for (const kind of ['string', 'property_key']) {
  trace(`create_${kind}_utf8`, 'aé€😀', AUTO_LENGTH);
  trace(`create_${kind}_utf8`, new Uint8Array([97, 0, 0xe2, 0x82, 0xff, 98]), 6);
  trace(`create_${kind}_latin1`, 'aé', AUTO_LENGTH);
  trace(`create_${kind}_utf16`, utf16('€\ud800'), AUTO_LENGTH);
  trace(`create_${kind}_utf16`, utf16('12'), 1);
  trace(`create_${kind}_utf8`, NULL, 0);
  trace(`create_${kind}_utf8`, 'a', 2 ** 31);
}
trace('create_external_string_latin1', addon.memory, AUTO_LENGTH, NULL, NULL);
trace('create_external_string_utf16', addon.memory, 2, NULL, NULL);
const text = ['aé€😀\ud800', 'z'.repeat(30)].reduce((a, b) => a + b);
for (const [encoding, Units] of Object.entries({ utf8: Uint8Array, latin1: Uint8Array, utf16: Uint16Array })) {
  trace(`get_value_string_${encoding}`, text, NULL, 0);
  for (const capacity of [0, 1, 3, 5, 10, 15]) {
    const units = new Units(capacity + 1).fill(9);
    print(`  in ${capacity}: ${must(`get_value_string_${encoding}`, text, units, capacity)}, ${units}`);
  }
}

trace('create_symbol', 'about');
trace('create_symbol', NULL);
print(must('symbol_for', 'shared!', 6) === Symbol.for('shared'), must('symbol_for', NULL, 0) === Symbol.for(''));
for (const time of [1.9, 9e15, NaN]) trace('get_date_value', ...trace('create_date', time));

const hostile = named('hostile', { [Symbol.toPrimitive]: () => { throw new RangeError('no'); } });
for (const value of ['', ' 0x10 ', null, 1n, Symbol('s'), [2], hostile]) {
  for (const type of ['bool', 'number', 'string', 'object']) trace(`coerce_to_${type}`, value);
}
for (const pair of [[NaN, NaN], [0, -0], ['a', 'a'], [{}, {}], [1, '1']]) trace('strict_equals', ...pair);

for (const type of ['error', 'type_error', 'range_error', 'syntax_error']) {
  const [error] = trace(`create_${type}`, 'E_CODE', 'made');
  print(show(Object.keys(error)), error.stack.split('\n')[0]);
  trace(`throw_${type}`, NULL, 'thrown');
}
trace('throw_error', 'E_CODE', 'é');
trace('throw', undefined);
print(show(probe('get_and_clear_last_exception', [], { pending: 'this' }).results), show(probe('is_exception_pending', [], { pending: 0 }).results));

for (const source of ['var fromAddon = 6; fromAddon * 7', 'this', '1 +', 'throw 5']) trace('run_script', source);
print(fromAddon);

print(must('adjust_external_memory', 5000) - must('adjust_external_memory', -5000) > 4000);
const textAt = (address, length) => new TextDecoder().decode(addon.peek(address, length));
const version = new DataView(Uint8Array.from(addon.peek(must('get_node_version'), 24)).buffer);
print(version.getUint32(0, true) >= 22, textAt(version.getBigUint64(16, true), 4));
print(textAt(must('get_module_file_name'), 8));
