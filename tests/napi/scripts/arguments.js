// Each function with good arguments, with an exception pending, with each pointer null in turn, and with each kind
// of value in each place. Failures with the same outcome share an entry.

const detached = () => {
  const buffer = new ArrayBuffer(8);
  buffer.transfer();
  return buffer;
};
const KINDS = {
  undefined: () => undefined,
  null: () => null,
  boolean: () => true,
  number: () => 7.5,
  bigint: () => 7n,
  string: () => 'x',
  symbol: () => Symbol('s'),
  object: () => ({ x: 1 }),
  array: () => [1],
  function: () => function f() {},
  error: () => new TypeError('e'),
  date: () => new Date(5),
  promise: () => Promise.resolve(),
  external: () => must('create_external', 1, NULL, NULL),
  buffer: () => new ArrayBuffer(8),
  shared: () => new SharedArrayBuffer(8),
  detached,
  bytes: () => new Uint8Array(2),
  floats: () => new Float64Array(2),
  view: () => new DataView(new ArrayBuffer(2)),
  proxy: () => new Proxy([], {}),
};

const object = KINDS.object;
const f = KINDS.function;
const wrapped = (target = {}) => (probe('wrap', [target, 1, NULL, NULL], { nullAt: 5 }), target);
const reference = () => must('create_reference', globalThis, 1);
const deferred = () => {
  const [handle, promise] = probe('create_promise', []).results;
  promise.catch(() => {});
  return handle;
};
const { echo, doNothing, memory } = addon;
const tag = new BigUint64Array([1n, 2n]);
const work = () => must('create_async_work', NULL, 'w', doNothing, NULL, NULL);
const context = () => must('async_init', {}, 'c');

// The inputs of functions that these defaults do not suit. `unchecked` lists the parameters for which null ends Node.
const DEFAULTS = { v: object, n: () => 1, d: () => 1.5, w: () => 'x', a: () => [1], p: () => [{ name: 'x', value: 1 }] };
const CASES = [
  [/^get_value_(u?int..|double)$/, () => [1]],
  [/^get_value_bool$/, () => [true]],
  [/^get_value_bigint_u?int64$/, () => [1n]],
  [/^get_value_bigint_words$/, () => [1n, new BigUint64Array([1n]), new BigUint64Array(1)]],
  [/^get_value_string/, () => ['x', new Uint16Array(4), 4]],
  [/^get_value_external$/, () => [KINDS.external()]],
  [/^get_date_value$/, () => [new Date(1)]],
  [/^create_bigint_words$/, () => [0, 1, tag]],
  [/^create_external_string/, () => [memory, 1, NULL, NULL]],
  [/^create_(\w+_)?error$/, () => ['code', 'message']],
  [/^(create_symbol|run_script)$/, () => ['1']],
  [/^(get|has|has_own|delete|set)_property$/, () => [object(), 'x', 1]],
  [/^get_array_length$/, () => [[1]]],
  [/^create_object_with_properties$/, () => [null, ['x'], [1], 1]],
  [/^instanceof$/, () => [{}, Object]],
  [/^create_function$/, () => ['f', 1, echo, 1]],
  [/^define_class$/, () => ['C', 1, echo, 1, 1, DEFAULTS.p()]],
  [/^call_function$/, () => [{}, f(), 1, [1]], [4]],
  [/^make_callback$/, () => [context(), {}, f(), 1, [1]]],
  [/^new_instance$/, () => [f(), 1, [1]]],
  [/^get_cb_info$/, () => [new BigUint64Array([1n]), new BigUint64Array(1)]],
  [/^(wrap|add_finalizer)$/, () => [{}, 1, doNothing, 1]],
  [/^(unwrap|remove_wrap)$/, () => [wrapped()]],
  [/type_tag/, () => [{}, tag]],
  [/^(create_external|set_instance_data)$/, () => [1, doNothing, 1]],
  [/^post_finalizer$/, () => [doNothing, 1, 1]],
  [/^(delete_reference|reference_|get_reference)/, () => [reference()]],
  [/_deferred$/, () => [deferred(), 1], [1]],
  [/^create_external_(shared)?arraybuffer$/, () => [memory, 8, doNothing, 1], [1, 5]],
  [/^create_external_buffer$/, () => [8, memory, doNothing, 1], [2]],
  [/^create_buffer_copy$/, () => [1, 'x'], [2]],
  [/^(get_arraybuffer_info|detach_arraybuffer|create_buffer_from_arraybuffer)$/, () => [new ArrayBuffer(8), 1, 1]],
  [/^get_(buffer|typedarray)_info$/, () => [new Uint8Array(2)]],
  [/^get_dataview_info$/, () => [KINDS.view()]],
  [/^create_typedarray$/, () => [1, 1, new ArrayBuffer(8), 1]],
  [/^create_dataview$/, () => [1, new ArrayBuffer(8), 1]],
  [/^async_init$/, () => [{}, 'name']],
  [/^async_destroy$/, () => [context()]],
  [/^create_async_work$/, () => [{}, 'name', doNothing, doNothing, 1]],
  [/^(delete|queue)_async_work$/, () => [work()]],
  [/_env_cleanup_hook$/, (id => () => [doNothing, ++id])(0)],
  [/^create_threadsafe_function$/, () => [f(), {}, 'name', 0, 1, 1, NULL, 1, doNothing]],
];
// Other scripts call these, which need a state or leave one.
const ELSEWHERE = /_scope$|^escape_handle|^fatal_exception|^cancel|async_cleanup|(?<!create)_threadsafe_function/;
// A prototype that is a primitive ends Node.
const PROTOTYPE_PLACES = { set_prototype: 1, create_object_with_properties: 0 };

const messages = new Set();

function outcomeOf(name, inputs, options) {
  const outcome = probe(name, inputs, options);
  if (name === 'create_threadsafe_function' && !outcome.status) must('release_threadsafe_function', outcome.results[0], 0);
  if (outcome.status && options?.nullAt !== 0) {
    // Node forgets to note the status in one function.
    if (name !== 'create_buffer_from_arraybuffer') messages.add(`${STATUSES[outcome.status]}, ${outcome.code}: ${outcome.message}`);
  }
  const thrown = 'thrown' in outcome && outcome.thrown !== options?.pending && !name.startsWith('throw');
  return STATUSES[outcome.status] + (thrown ? ` and ${outcome.thrown.name}` : '');
}

// "A, B: x; otherwise y", where y is the commonest outcome.
function summarize(entries) {
  const groups = [...Map.groupBy(entries, ([, outcome]) => outcome)].sort((a, b) => a[1].length - b[1].length);
  const [commonest] = groups.pop();
  const listed = groups.map(([outcome, members]) => `${members.map(([label]) => label).join(', ')}: ${outcome}; `);
  return `${listed.join('')}${listed.length > 0 ? 'otherwise ' : ''}${commonest}`;
}

for (const [name, { signature }] of Object.entries(SIGNATURES)) {
  if (ELSEWHERE.test(name)) continue;
  const inputKinds = [...signature].filter(kind => DEFAULTS[kind]);
  const [, inputs, unchecked = []] = CASES.find(([pattern]) => pattern.test(name)) ?? [, () => inputKinds.map(kind => DEFAULTS[kind]())];
  const nulls = [...signature].flatMap((kind, nullAt) =>
    'nd'.includes(kind) || unchecked.includes(nullAt) ? [] : [[nullAt, outcomeOf(name, inputs(), { nullAt })]],
  );
  print(`${name}: ${outcomeOf(name, inputs())}; pending: ${outcomeOf(name, inputs(), { pending: 0 })}; null at ${summarize(nulls)}`);
  inputKinds.forEach((kind, place) => {
    if (kind !== 'v' || PROTOTYPE_PLACES[name] === place) return;
    // Wrapping an external ends Node.
    const suitable = Object.entries(KINDS).filter(([label]) => name !== 'wrap' || label !== 'external');
    const outcomes = suitable.map(([label, make]) => [label, outcomeOf(name, inputs().with(place, make()))]);
    const summary = summarize(outcomes);
    if (summary !== 'ok') print(`  value ${place}: ${summary}`);
  });
}
print([...messages].sort().join('\n'));

for (const name of Object.keys(SIGNATURES).filter(name => /^is_(?!exception)/.test(name))) {
  print(`${name}: ${Object.keys(KINDS).filter(kind => must(name, KINDS[kind]())).join(', ')}`);
}
print(`typeof: ${Object.entries(KINDS).map(([kind, make]) => `${kind} ${must('typeof', make())}`).join(', ')}`);
