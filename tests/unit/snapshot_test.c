// snapshot_test.c: the C API of snapshots: what is refused, what is shared, and what a failure leaves behind.
#include "api_fixture.h"

static vt_snapshot_error error;

static uint32_t random_below(uint32_t bound)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(state >> 33) % bound;
}

static vt_snapshot_bytes save_with(vt_references references, vt_field_callback save_field)
{
    vt_saved_context saved = {.context = vt_context_current(iso), .save_field = save_field};
    return vt_snapshot_save(
        iso, &(vt_snapshot_plan){.contexts = &saved, .context_count = 1, .references = references}, &error);
}

static vt_snapshot_bytes save(void) { return save_with((vt_references){0}, (vt_field_callback){0}); }

static vt_snapshot *load(vt_snapshot_bytes saved, const vt_references *references)
{
    assert_non_null(saved.bytes);
    return vt_snapshot_load(saved.bytes, saved.size, references, &error);
}

// The isolate goes first, since it uses the bytes.
static void dispose_all(vt_snapshot *snapshot, vt_snapshot_bytes saved)
{
    vt_snapshot_dispose(snapshot);
    vt_isolate_dispose(iso);
    vt_snapshot_bytes_dispose(saved);
    iso = open_isolate(platform, NULL);
}

static void assert_result_in(vt_context context, const char *source, const char *expected)
{
    assert_non_null(context);
    vt_context_enter(iso, context);
    assert_text(run(source), expected);
    vt_context_exit(iso);
}

static void assert_refused(const char *message)
{
    assert_null(save().bytes);
    assert_int_equal(error.status, VT_SNAPSHOT_UNSAVABLE);
    assert_string_equal(error.message, message);
}

// `digest()` reads all that the changes touch, and `ruin(seed)` makes some of them.
static const char library[] =
    "var state = {list: [1, 2], map: new Map([['a', {}]]), bytes: new Uint8Array(9000).subarray(8990),\n"
    "  shared: new Uint8Array(new SharedArrayBuffer(4)), small: new Uint8Array(3), pattern: /a/g,\n"
    "  date: new Date(0), point: new (class Point { x = 1; m() {} }), read: (n => by => n += by)(0),\n"
    "  bare: {__proto__: null, a: 1}, proto: Array.prototype, math: Math};\n"
    "const {keys, getPrototypeOf} = Object, {stringify} = JSON;\n"
    "const nodes = () => keys(state).map(key => state[key]);\n"
    "const digest = () => stringify([nodes().map(keys), state.list, [...state.map], state.bytes[8],\n"
    "  state.shared[0], state.small[0], state.pattern.lastIndex, +state.date, state.point.x, state.read(0),\n"
    "  typeof added, typeof state.point.m, typeof Math.sin]);\n"
    "const changes = [n => state.list.push(n), n => state.map.set(n, n), n => state.bytes[8] = n,\n"
    "  n => state.shared[0] = n, n => state.small[0] = n, n => state.pattern.test('aa'),\n"
    "  n => state.date.setTime(n), n => state.point.x = n, n => state.read(n), n => globalThis.added = n,\n"
    "  n => nodes()[n % 12]['k' + n] = n, n => delete state.bare.a, n => delete Math.sin,\n"
    "  n => getPrototypeOf(state.point).m = n, n => Math.cos(n), n => Object.freeze(state.math)];\n"
    "function ruin(seed) {\n"
    "  for (let i = 0; i < 9; i++) changes[(seed = seed * 75 % 65537) % changes.length](seed % 200 + 1);\n"
    "}\n"
    "digest()";

static void test_contexts_share_no_state(void **state)
{
    vt_utf8 original = vt_to_utf8(iso, run(library));
    vt_snapshot_bytes saved = save();
    vt_snapshot *snapshot = load(saved, NULL);
    vt_context bystander = vt_context_from_snapshot(iso, snapshot, 0, NULL);
    for (int round = 0; round < 30; round++) {
        char source[96];
        snprintf(source, sizeof source, "const before = digest(); ruin(%u); digest() != before",
                 1 + random_below(65536));
        vt_scope scope = vt_scope_open(iso);
        vt_context context = vt_context_from_snapshot(iso, snapshot, 0, NULL);
        assert_result_in(context, "digest()", original.bytes);
        assert_result_in(context, source, "true");
        assert_result_in(bystander, "digest()", original.bytes);
        vt_scope_close(iso, scope);
    }
    assert_text(run("digest()"), original.bytes);
    vt_utf8_dispose(original);
    dispose_all(snapshot, saved);
}

static void test_identities(void **state)
{
    run("var own = Symbol(), registered = Symbol.for('a'); Math.random();"
        "class Secret { #x; static has = o => #x in o } var has = Secret.has, secret = new Secret");
    vt_snapshot_bytes saved = save();
    vt_snapshot *snapshot = load(saved, NULL);
    for (const char *name = "ab"; *name; name++) {
        vt_context context = vt_context_from_snapshot(iso, snapshot, 0, NULL);
        vt_context_enter(iso, context);
        vt_value exported = run("({own, registered, has, secret, random: Math.random()})");
        vt_context_exit(iso);
        assert_true(vt_object_set_named(iso, global(), (char[]){*name, 0}, exported));
    }
    assert_text(
        run("[a.own == b.own, a.own == own, a.registered == registered, a.has(a.secret), a.has(b.secret),"
            " a.random == b.random]"),
        "false,false,true,true,false,false");
    dispose_all(snapshot, saved);
}

static void test_damage_is_refused(void **state)
{
    run(library);
    vt_snapshot_bytes saved = save();
    uint8_t *bytes = saved.bytes;
    for (uint32_t round = 0; round < 2000; round++) {
        // Every byte of the start, then any.
        size_t at = round < 256 ? round : random_below((uint32_t)saved.size);
        uint8_t flipped = (uint8_t)(1 + random_below(255));
        bytes[at] ^= flipped;
        assert_null(load(saved, NULL));
        assert_int_equal(error.status, at / 8 == 1 ? VT_SNAPSHOT_OTHER_ENGINE : VT_SNAPSHOT_DAMAGED);
        bytes[at] ^= flipped;
        assert_null(vt_snapshot_load(bytes, at, NULL, &error));
        assert_string_equal(error.message, at < 8 ? "It is not a snapshot" : "The snapshot is truncated");
    }
    assert_true(vt_snapshot_check(bytes, saved.size, &error));

    uint8_t *unaligned = malloc(saved.size + 2);
    memcpy(unaligned + 1, bytes, saved.size);
    assert_null(vt_snapshot_load(unaligned + 1, saved.size + 1, NULL, NULL));
    vt_snapshot *snapshot = vt_snapshot_load(unaligned + 1, saved.size, NULL, NULL);
    free(unaligned);
    assert_result_in(vt_context_from_snapshot(iso, snapshot, 0, NULL), "state.list", "1,2");
    dispose_all(snapshot, saved);
}

static void return_data(vt_call *call) { vt_call_return(call, vt_string_new(call->isolate, call->data)); }
static void return_null(vt_call *call) { vt_call_return(call, vt_null()); }

static void test_refusals_name_the_path(void **state)
{
    define("native", return_null, NULL);
    run("var app = {handlers: [0, {[Symbol('on')]: new Map([[1, 2], [3, (f => () => f)(native)]])}]}; delete "
        "native");
    assert_refused("Cannot save a host callback that is not among the references, at "
                   "globalThis.app.handlers[1][Symbol(on)].<entry 1>.<captured>");
    assert_true(vt_object_set_named(iso, global(), "app", vt_external_new(iso, &error)));
    run("let list = app; delete globalThis.app; app = 0");
    assert_refused("Cannot save a host pointer that is not among the references, at list");
    run("for (let i = 0; i < 1000; i++) list = {next: list}");
    assert_null(save().bytes);
    assert_non_null(strstr(error.message, ", at ...next.next."));
    run("list = 0; Promise.resolve().then(() => {})");
    assert_refused("Cannot save while jobs are pending");
    assert_true(vt_isolate_run_jobs(iso));

    const void *shared = run("({})");
    assert_null(vt_snapshot_save(iso, &(vt_snapshot_plan){.shared = {&shared, 1}}, &error).bytes);
    assert_non_null(
        strstr(error.message, "a part of a context among the shared handles, at <handle 0>.__proto__"));
    vt_snapshot_bytes saved = save();
    assert_non_null(saved.bytes);
    vt_snapshot_bytes_dispose(saved);
}

static void test_references(void **state)
{
    static const char first[] = "first", second[] = "second";
    define("native", return_data, (void *)first);
    vt_snapshot_bytes saved =
        save_with((vt_references){(const void *[]){return_data, first}, 2, NULL}, (vt_field_callback){0});
    assert_null(load(saved, &(vt_references){(const void *[]){return_data}, 1, NULL}));
    assert_int_equal(error.status, VT_SNAPSHOT_OTHER_HOST);
    vt_snapshot *snapshot =
        load(saved, &(vt_references){(const void *[]){return_data, second, first}, 3, NULL});
    assert_result_in(vt_context_from_snapshot(iso, snapshot, 0, NULL), "native()", "second");
    dispose_all(snapshot, saved);

    define("native", return_data, (void *)first);
    saved = save_with((vt_references){.program = first}, (vt_field_callback){0});
    assert_null(load(saved, &(vt_references){.program = _cmocka_run_group_tests}));
    assert_string_equal(error.message, "The snapshot was made by another program");
    snapshot = load(saved, &(vt_references){.program = return_null});
    assert_result_in(vt_context_from_snapshot(iso, snapshot, 0, NULL), "native()", "first");
    dispose_all(snapshot, saved);
}

static void save_text(vt_saved_field *field)
{
    const char *text = field->object ? vt_object_get_pointer(field->object, field->index)
                                     : vt_context_get_pointer(field->context, field->index);
    vt_saved_field_write(field, text, strlen(text) + 1);
}

static void restore_text(vt_saved_field *field)
{
    if (field->data)
        vt_throw_error(field->isolate, VT_RANGE_ERROR, "%s", (const char *)field->data);
    else if (field->object)
        vt_object_set_pointer(field->object, field->index, (void *)field->bytes);
    else
        vt_context_set_pointer(field->isolate, field->context, field->index, (void *)field->bytes);
}

static void test_fields(void **state)
{
    vt_template wrapper = vt_object_template_new(iso, NULL);
    vt_object_template_set_field_count(iso, wrapper, 3);
    vt_value object = vt_template_instantiate(iso, wrapper);
    vt_object_set_pointer(object, 2, "of the object");
    assert_true(vt_object_set_named(iso, global(), "wrapped", object));
    assert_refused(
        "Cannot save a field's pointer that is neither written by a callback nor among the references, at "
        "globalThis.wrapped.<internal>");
    vt_context_set_pointer(iso, vt_context_current(iso), 1, "of the context");
    vt_snapshot_bytes saved = save_with((vt_references){0}, (vt_field_callback){save_text, NULL});
    vt_snapshot *snapshot = load(saved, NULL);

    assert_throws(vt_context_from_snapshot(iso, snapshot, 0, &(vt_field_callback){restore_text, "no"}),
                  "RangeError: no");
    assert_null(vt_context_get_pointer(vt_context_from_snapshot(iso, snapshot, 0, NULL), 1));
    vt_context context = vt_context_from_snapshot(iso, snapshot, 0, &(vt_field_callback){restore_text, NULL});
    vt_context_enter(iso, context);
    assert_string_equal(vt_context_get_pointer(context, 1), "of the context");
    assert_string_equal(vt_object_get_pointer(run("wrapped"), 2), "of the object");
    dispose_all(snapshot, saved);
}

static void test_units_outlive_the_isolate(void **state)
{
    const char *source = "var f = () => () => 'inner'; f()()";
    const void *script = vt_script_compile(iso, string(source), NULL);
    vt_snapshot_bytes saved = vt_snapshot_save(iso, &(vt_snapshot_plan){.shared = {&script, 1}}, &error);
    vt_snapshot *snapshot = load(saved, NULL);
    assert_null(vt_snapshot_shared_handle(iso, snapshot, 1));
    vt_unit *unit = vt_script_unit(iso, vt_snapshot_shared_handle(iso, snapshot, 0));
    dispose_all(snapshot, (vt_snapshot_bytes){0});

    vt_code_cache cache = vt_unit_save(unit);
    assert_text(vt_script_run(iso, vt_script_from_unit(iso, unit, NULL)), "inner");
    assert_text(vt_script_run(iso, vt_script_compile(iso, string(source), &(vt_origin){.cache = &cache})),
                "inner");
    assert_int_equal(cache.status, VT_CACHE_ACCEPTED);
    vt_code_cache_dispose(cache);
    vt_unit_dispose(unit);
    dispose_all(NULL, saved);
}

static void *use_in_own_isolate(void *snapshot)
{
    vt_isolate *own = vt_isolate_new(platform, NULL);
    vt_scope_open(own);
    vt_context_enter(own, vt_context_from_snapshot(own, snapshot, 0, NULL));
    vt_value result = run_in(own, "changes.forEach(change => change(3)), digest(), state.read(1) === 4");
    bool is_right = result && vt_strict_equals(own, result, vt_boolean(true));
    vt_isolate_dispose(own);
    return is_right ? snapshot : NULL;
}

static void test_threads_share_a_snapshot(void **state)
{
    run(library);
    vt_snapshot_bytes saved = save();
    vt_snapshot *snapshot = load(saved, NULL);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_in_own_isolate, snapshot), 0);
    for (int i = 0; i < 4; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    dispose_all(snapshot, saved);
}

// Whatever the limit, restoring either works or terminates, and works once there is room.
static void test_heap_limit(void **state)
{
    run("var data = [new ArrayBuffer(1e5), Array(2e4).fill(0), Array.from({length: 300}, (_, i) => ({['k' + "
        "i]: i}))]");
    vt_snapshot_bytes saved = save();
    vt_snapshot *snapshot = load(saved, NULL);
    int failures = 0;
    for (size_t limit = 20000; limit < 600000; limit += 20000) {
        vt_isolate *own = vt_isolate_new(platform, &(vt_isolate_options){.heap_limit = limit});
        vt_scope_open(own);
        if (!vt_context_from_snapshot(own, snapshot, 0, NULL)) {
            failures++;
            assert_int_equal(vt_isolate_termination(own), VT_TERMINATED_BY_HEAP_LIMIT);
        }
        vt_isolate_set_heap_limit(own, 1 << 24);
        vt_isolate_resume(own);
        vt_context_enter(own, vt_context_from_snapshot(own, snapshot, 0, NULL));
        assert_int_equal(vt_number_value(run_in(own, "data[2][299].k299")), 299);
        vt_isolate_dispose(own);
    }
    assert_in_range(failures, 10, 28);
    dispose_all(snapshot, saved);
}

static void test_dropped_contexts_are_freed(void **state)
{
    run(library);
    vt_snapshot_bytes saved = save();
    vt_snapshot *snapshot = load(saved, NULL);
    vt_isolate_set_heap_limit(iso, 2 << 20);
    for (int i = 0; i < 500; i++) {
        vt_scope scope = vt_scope_open(iso);
        assert_non_null(vt_context_from_snapshot(iso, snapshot, 0, NULL));
        vt_scope_close(iso, scope);
    }
    dispose_all(snapshot, saved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(test_contexts_share_no_state),
        API_TEST(test_identities),
        API_TEST(test_damage_is_refused),
        API_TEST(test_refusals_name_the_path),
        API_TEST(test_references),
        API_TEST(test_fields),
        API_TEST(test_units_outlive_the_isolate),
        API_TEST(test_threads_share_a_snapshot),
        API_TEST(test_heap_limit),
        API_TEST(test_dropped_contexts_are_freed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
