// Comes before each script, on vtwin and on Node: the test addon, and calls of Node-API through its probe.

const addon = loadAddon('addon.node');

const STATUSES = `ok invalid_arg object_expected string_expected name_expected function_expected number_expected
  boolean_expected array_expected generic_failure pending_exception cancelled escape_called_twice handle_scope_mismatch
  callback_scope_mismatch queue_full closing bigint_expected date_expected arraybuffer_expected
  detachable_arraybuffer_expected would_deadlock no_external_buffers_allowed cannot_run_js`.split(/\s+/);

// The parameters of each function, a letter for each.
//   Inputs:  e the environment, i the callback's info, v a value, a an array of values, p an array of property
//            descriptors, d a double, n an integer, w an address, or bytes, or text
//   Results: V a value, B a bool, I an int32, U a uint32, L an int64, Z a size, D a double, P an address
const SIGNATURES = {};
for (const [signature, names] of Object.entries({
  eV: 'get_undefined get_null get_global create_object create_array get_and_clear_last_exception',
  enV: 'get_boolean create_int32 create_uint32 create_int64 create_bigint_int64 create_bigint_uint64 create_array_with_length',
  edV: 'create_double create_date',
  ewnV: `create_string_latin1 create_string_utf8 create_string_utf16 +create_property_key_latin1 +create_property_key_utf8
    +create_property_key_utf16 +symbol_for`,
  ewnwwVB: '+create_external_string_latin1 +create_external_string_utf16',
  evV: `create_symbol coerce_to_bool coerce_to_number coerce_to_object coerce_to_string get_prototype get_property_names
    run_script`,
  evvV: 'create_error create_type_error create_range_error +create_syntax_error get_property',
  eww: 'throw_error throw_type_error throw_range_error +throw_syntax_error add_env_cleanup_hook remove_env_cleanup_hook',
  ev: 'throw object_freeze object_seal detach_arraybuffer fatal_exception',
  evB: `get_value_bool is_array is_arraybuffer is_buffer is_dataview is_date is_detached_arraybuffer is_error is_promise
    is_typedarray +is_sharedarraybuffer`,
  evI: 'typeof get_value_int32',
  evU: 'get_value_uint32 get_array_length',
  evL: 'get_value_int64',
  evD: 'get_value_double get_date_value',
  evP: 'unwrap remove_wrap get_value_external',
  evLB: 'get_value_bigint_int64',
  evZB: 'get_value_bigint_uint64',
  evIww: 'get_value_bigint_words',
  ennwV: 'create_bigint_words',
  evwnZ: 'get_value_string_latin1 get_value_string_utf8 get_value_string_utf16',
  evvv: 'set_property',
  evv: '+set_prototype',
  evvB: 'has_property has_own_property delete_property strict_equals instanceof',
  evwv: 'set_named_property',
  evwV: 'get_named_property',
  evwB: 'has_named_property check_object_type_tag',
  evnv: 'set_element',
  evnV: 'get_element',
  evnB: 'has_element delete_element',
  evnnnV: 'get_all_property_names',
  evaanV: '+create_object_with_properties',
  evnp: 'define_properties',
  ewnwwV: 'create_function create_external_arraybuffer +create_external_sharedarraybuffer',
  ewnwwnpV: 'define_class',
  evvnaV: 'call_function',
  ewvvnaV: 'make_callback',
  evnaV: 'new_instance',
  eiwwVP: 'get_cb_info',
  eiV: 'get_new_target',
  evwwwP: 'wrap add_finalizer',
  evw: 'type_tag_object',
  ewwwV: 'create_external',
  evnP: 'create_reference',
  ew: `delete_reference close_handle_scope close_escapable_handle_scope close_callback_scope async_destroy
    delete_async_work queue_async_work cancel_async_work ref_threadsafe_function unref_threadsafe_function`,
  ewU: 'reference_ref reference_unref',
  ewV: 'get_reference_value',
  ewvV: 'escape_handle',
  eP: `open_handle_scope open_escapable_handle_scope get_instance_data get_last_error_info get_node_version
    get_uv_event_loop +get_module_file_name`,
  eB: 'is_exception_pending',
  eU: 'get_version',
  enL: 'adjust_external_memory',
  ewww: 'set_instance_data +post_finalizer',
  ePV: 'create_promise',
  ewv: 'resolve_deferred reject_deferred',
  enPV: 'create_arraybuffer create_buffer +create_sharedarraybuffer',
  enwPV: 'create_buffer_copy',
  enwwwV: 'create_external_buffer',
  evnnV: '+create_buffer_from_arraybuffer',
  evPZ: 'get_arraybuffer_info get_buffer_info',
  ennvnV: 'create_typedarray',
  evIZPVZ: 'get_typedarray_info',
  envnV: 'create_dataview',
  evZPVZ: 'get_dataview_info',
  evvP: 'async_init',
  evwP: 'open_callback_scope',
  evvwwwP: 'create_async_work',
  evvvnnwwwwP: 'create_threadsafe_function',
  wP: 'get_threadsafe_function_context',
  wwn: 'call_threadsafe_function',
  w: 'acquire_threadsafe_function remove_async_cleanup_hook',
  wn: 'release_threadsafe_function',
  ewwP: 'add_async_cleanup_hook',
})) {
  for (const name of names.split(/\s+/)) {
    SIGNATURES[name.replace('+', '')] = { signature, symbol: name[0] === '+' ? `node_api_${name.slice(1)}` : `napi_${name}` };
  }
}

const RESULT_TYPES = { B: Uint8Array, I: Int32Array, U: Uint32Array, L: BigInt64Array, Z: BigUint64Array, D: Float64Array, P: BigUint64Array };
const NULL = Symbol('a null pointer');
const AUTO_LENGTH = -1;

const utf8 = text => new TextEncoder().encode(`${text}\0`);
const utf16 = text => Uint16Array.from(`${text}\0`.split(''), unit => unit.charCodeAt(0));
const toWord = input => (typeof input === 'string' ? utf8(input) : typeof input === 'object' ? input : BigInt(input));

// Calls a function. `inputs` has neither the environment nor the results. The parameter at `nullAt` is null, and
// `pending` is thrown first. Gives {status, message, thrown, results}.
function probe(name, inputs, { nullAt, pending, through = addon } = {}) {
  const { signature, symbol } = SIGNATURES[name];
  const rest = [...inputs];
  const words = [];
  let kinds = '';
  for (const kind of signature) {
    const Type = RESULT_TYPES[kind];
    const input = Type ? new Type(1) : 'eiV'.includes(kind) ? undefined : rest.shift();
    const isNull = input === NULL || words.length === nullAt;
    const isWord = Type || kind === 'n' || kind === 'w';
    kinds += isNull ? '0' : isWord ? 'w' : kind;
    words.push(isWord && !isNull ? toWord(input) : input);
  }
  const outcome = through.call(symbol, kinds, words, pending);
  outcome.results = [...signature].flatMap((kind, i) =>
    outcome.status || kinds[i] === '0' ? [] : kind === 'V' ? [words[i]] : RESULT_TYPES[kind] ? [words[i][0]] : [],
  );
  outcome.kinds = [...signature].filter((kind, i) => kinds[i] !== '0' && (kind === 'V' || RESULT_TYPES[kind]));
  return outcome;
}

// Shows a value alike in both engines, and runs no trap but `ownKeys` and its kin.
function show(value, depth = 0) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (Object(value) !== value) return Object.is(value, -0) ? '-0' : String(value);
  if (NAMES.has(value)) return NAMES.get(value);
  if (typeof value === 'function') return `function ${value.name}`;
  if (value instanceof Error) return `${value.name}${value.code ? ` [${value.code}]` : ''}: ${value.message}`;
  if (value instanceof Date) return `Date(${value.getTime()})`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (/Buffer$|DataView/.test(tag)) return `${tag}(${value.byteLength})`;
  if (ArrayBuffer.isView(value)) return `${tag}(${Array.prototype.join.call(value)})`;
  if (depth > 2) return tag;
  if (Array.isArray(value)) return `[${Array.from(value, item => show(item, depth + 1)).join(', ')}]`;
  const fields = Object.keys(value).map(key => `${key}: ${show(value[key], depth + 1)}`);
  return `${tag === 'Object' ? '' : tag}{${fields.join(', ')}}`;
}
const NAMES = new Map([[globalThis, 'globalThis']]);

// Gives the value, which is shown by this name from then on.
const named = (name, value) => (NAMES.set(value, name), value);

// Addresses differ from run to run, so only small ones are shown.
function showOutcome(outcome) {
  const { status, results, kinds } = outcome;
  const shown = results.map((result, i) => (kinds[i] === 'P' && result > 999n ? 'address' : 'PZL'.includes(kinds[i]) ? String(result) : show(result)));
  const thrown = 'thrown' in outcome ? ` throws ${show(outcome.thrown)}` : '';
  return `${shown.length > 0 ? shown.join(' ') : STATUSES[status]}${thrown}`;
}

// The last result of a call that has to succeed.
function must(name, ...inputs) {
  const outcome = probe(name, inputs);
  if (outcome.status) throw new Error(`${name}: ${showOutcome(outcome)}`);
  return outcome.results.at(-1);
}

// Prints a call with its outcome, and gives its results.
function trace(name, ...inputs) {
  const shown = inputs.map(input => (input === NULL ? 'NULL' : typeof input === 'bigint' && input > 99999n && /w/.test(SIGNATURES[name].signature) ? 'address' : show(input)));
  const outcome = probe(name, inputs);
  print(`${name}(${shown.join(', ')}): ${showOutcome(outcome)}`);
  return outcome.results;
}

// Prints what the function gives or throws.
function attempt(label, action) {
  try {
    print(`${label}: ${show(action())}`);
  } catch (error) {
    print(`${label}: throws ${show(error)}`);
  }
}

const nextTurn = () => new Promise(resolve => setTimeout(resolve, 1));

// Collects where no stack holds stale pointers, and lets the finalizers run.
async function collect() {
  for (let i = 0; i < 3; i++) await nextTurn().then(() => gc());
  await nextTurn();
}
