// api_test.c: the core of the C API, as a host uses it.
#include "api_fixture.h"

static void test_kinds(void **state)
{
    vt_value values =
        run("[undefined, null, true, 1.5, 1n, '', Symbol(), {}, class {}, new Proxy({}, {}), [],"
            " Error(), new Date, /a/, new Map, new Set, Promise.resolve(), new ArrayBuffer,"
            " new SharedArrayBuffer, new Int8Array, new DataView(new ArrayBuffer)]");
    assert_int_equal(vt_array_length(values), VT_DATA_VIEW + 1);
    for (uint32_t kind = VT_UNDEFINED; kind <= VT_DATA_VIEW; kind++)
        assert_int_equal(vt_kind_of(vt_object_get_index(iso, values, kind)), kind);
}

static void test_conversions(void **state)
{
    double number;
    int32_t integer;
    assert_true(vt_to_number(iso, vt_string_new(iso, " 1.5 "), &number) && number == 1.5);
    assert_true(vt_to_int32(iso, vt_number_new(iso, 4294967295.0), &integer) && integer == -1);
    assert_false(vt_to_number(iso, vt_bigint_new(iso, 1), &number));
    assert_int_equal(uncaught_count, 1);
    assert_true(vt_bigint_value(run("-(2n ** 63n)")) == INT64_MIN);
    assert_text(vt_symbol_new(iso, vt_string_new(iso, "a")), "Symbol(a)");
    assert_text(vt_string_from_utf8(iso, "a\xFFé", 4), "a\uFFFDé");
    assert_text(vt_string_from_utf16(iso, (uint16_t[]){0xD835, 0xDCB3, 0xD835}, 3), "𝒳\uFFFD");
    assert_text(vt_json_stringify(iso, vt_json_parse(iso, run("'[1, ' + '{}]'"))), "[1,{}]");
}

static void test_properties(void **state)
{
    vt_value object = vt_object_new(iso), key = vt_string_new(iso, "fixed");
    assert_true(vt_object_define(iso, object, key, vt_int32_new(iso, 1), VT_ENUMERABLE));
    assert_true(vt_object_set_named(iso, object, "0", vt_null()));
    assert_true(vt_object_set_named(iso, object, "é", vt_boolean(true)));
    assert_text(vt_object_own_keys(iso, object), "0,fixed,é");
    assert_true(vt_is_null(vt_object_get_index(iso, object, 0)));
    assert_int_equal(vt_object_delete(iso, object, key), VT_NO);
    assert_false(vt_object_set(iso, object, key, key));

    vt_property property;
    assert_int_equal(vt_object_get_own(iso, object, key, &property), VT_YES);
    assert_int_equal(property.attributes, VT_ENUMERABLE);
    assert_int_equal(vt_object_get_own(iso, run("({get fixed() {}})"), key, &property), VT_YES);
    assert_true(!property.value && vt_is_callable(property.getter) && vt_is_undefined(property.setter));
    assert_int_equal(vt_object_has(iso, run("new Proxy({}, {has() { throw 1 }})"), key), VT_THROWN);
}

static void test_handles_survive_collections(void **state)
{
    enum { COUNT = 300 };
    vt_value numbers[COUNT];
    vt_scope scope = vt_scope_open(iso);
    for (int i = 0; i < COUNT; i++) {
        vt_scope inner = vt_scope_open(iso);
        numbers[i] = vt_scope_escape(iso, inner, vt_to_string(iso, vt_int32_new(iso, 1000 + i)));
    }
    vt_isolate_collect_garbage(iso);
    vt_value sum = run("(...texts) => [texts.reduce((sum, text) => sum + +text, 0)]");
    vt_persistent *kept = vt_persistent_new(iso, vt_function_call(iso, sum, vt_undefined(), COUNT, numbers));
    vt_scope_close(iso, scope);
    vt_isolate_collect_garbage(iso);
    assert_text(vt_persistent_get(iso, kept), "344850");
    vt_persistent_dispose(iso, kept);
}

static void call_first_argument(vt_call *call)
{
    vt_call_return(call, vt_function_call(call->isolate, vt_call_argument(call, 0), call->receiver, 0, NULL));
}

static void catch_from_first_argument(vt_call *call)
{
    vt_try_catch try_catch;
    vt_try_begin(call->isolate, &try_catch);
    call_first_argument(call);
    vt_call_return(call, vt_try_exception(call->isolate, &try_catch));
    vt_try_end(call->isolate, &try_catch);
}

static void throw_data(vt_call *call)
{
    vt_throw_error(call->isolate, VT_RANGE_ERROR, "%s!", (char *)call->data);
}

static void test_exceptions_cross_host_functions(void **state)
{
    define("pass", call_first_argument, NULL);
    define("stop", catch_from_first_argument, NULL);
    define("fail", throw_data, "no");
    assert_text(run("pass.call('receiver', function () { return this })"), "receiver");
    assert_text(run("try { pass(fail) } catch (error) { error }"), "RangeError: no!");
    assert_text(run("stop(() => pass(() => { throw 'inner' }))"), "inner");
    assert_text(run("try { new pass } catch (error) { error.name }"), "TypeError");
    assert_text(run("function outer() { return pass(function inner() { return Error().stack }) }"
                    "/inner[^]*outer/.test(outer())"),
                "true");
    assert_int_equal(uncaught_count, 0);
    assert_null(run("pass(fail)"));
    assert_int_equal(uncaught_count, 1);
}

static void assert_caught_at(const char *source, int line, unsigned column, const char *source_line)
{
    vt_try_catch try_catch;
    vt_try_begin(iso, &try_catch);
    assert_null(run(source));
    vt_isolate_collect_garbage(iso);
    vt_location location;
    assert_int_equal(vt_message_location(iso, vt_try_message(iso, &try_catch), &location), VT_YES);
    assert_text(location.script_name, "test.js");
    assert_text(location.source_line, source_line);
    assert_int_equal(location.line, line);
    assert_int_equal(location.column, column);
    vt_try_end(iso, &try_catch);
}

static void test_messages(void **state)
{
    assert_caught_at("1;\r\n  throw 1;\r\n", 12, 2, "  throw 1;");
    assert_caught_at("a b", 11, 2, "a b");
    assert_int_equal(uncaught_count, 0);
}

static void test_a_script_runs_in_any_context(void **state)
{
    vt_script script =
        vt_script_compile(iso, vt_string_new(iso, "globalThis.n = (globalThis.n ?? 0) + 1"), NULL);
    assert_text(vt_script_run(iso, script), "1");
    vt_context_enter(iso, vt_context_new(iso));
    assert_text(vt_script_run(iso, script), "1");
    vt_context_exit(iso);
    assert_text(vt_script_run(iso, script), "2");
}

static void count_rejection(vt_isolate *isolate, vt_rejection_event event, vt_value promise)
{
    ((int *)vt_isolate_get_data(isolate, 1))[event]++;
}

static void test_promises(void **state)
{
    int events[2] = {0};
    vt_isolate_set_data(iso, 1, events);
    vt_isolate_on_rejection(iso, count_rejection);
    vt_value promise = vt_promise_new(iso);
    assert_true(vt_promise_resolve(iso, promise, run("Promise.reject('first')")));
    vt_promise_reject(iso, promise, vt_null());
    assert_int_equal(vt_promise_get_state(promise), VT_PENDING);
    assert_true(vt_isolate_run_jobs(iso));
    assert_int_equal(vt_promise_get_state(promise), VT_REJECTED);
    assert_text(vt_promise_get_result(iso, promise), "first");
    assert_int_equal(events[VT_REJECTED_WITHOUT_HANDLER], 2);
    assert_int_equal(events[VT_HANDLER_ADDED_AFTER_REJECTION], 1);
}

static void test_buffers(void **state)
{
    vt_value buffer = run("var bytes = new Uint8Array(2); bytes.buffer");
    ((uint8_t *)vt_buffer_data(iso, buffer))[1] = 7;
    assert_text(run("bytes"), "0,7");
    vt_buffer_detach(iso, buffer);
    assert_text(run("bytes.length"), "0");

    vt_isolate *other = open_isolate(platform, NULL);
    vt_shared_memory *memory =
        vt_buffer_share(other, run_in(other, "new Uint8Array(new SharedArrayBuffer(3)).fill(9).buffer"));
    vt_isolate_dispose(other);
    buffer = vt_buffer_from_shared(iso, memory);
    vt_shared_memory_dispose(memory);
    assert_text(vt_function_construct(iso, run("Uint8Array"), 1, &buffer), "9,9,9");
}

static vt_module resolve_to_synthetic(vt_isolate *isolate, vt_value specifier, vt_value attributes,
                                      vt_module referrer)
{
    vt_object_set_named(isolate, attributes, "specifier", specifier);
    return vt_module_new_synthetic(isolate, "synthetic", attributes);
}

static vt_module resolve_to_nothing(vt_isolate *isolate, vt_value specifier, vt_value attributes,
                                    vt_module referrer)
{
    return NULL;
}

static void test_modules(void **state)
{
    const char *source = "import {specifier, a} from 'x' with {a: 'b'}; export default await (specifier + a)";
    vt_module module = vt_module_compile(iso, vt_string_new(iso, source), NULL);
    assert_false(vt_module_link(iso, module, resolve_to_nothing));
    assert_true(vt_module_link(iso, module, resolve_to_synthetic));
    vt_value done = vt_module_evaluate(iso, module);
    assert_int_equal(vt_promise_get_state(done), VT_PENDING);
    assert_true(vt_isolate_run_jobs(iso));
    assert_int_equal(vt_promise_get_state(done), VT_FULFILLED);
    assert_text(vt_object_get_named(iso, vt_module_namespace(iso, module), "default"), "xb");
    assert_int_equal(vt_promise_get_state(run("import('x')")), VT_REJECTED);
}

static void *terminate_soon(void *isolate)
{
    usleep(20000);
    vt_isolate_terminate(isolate);
    return NULL;
}

static void test_termination(void **state)
{
    define("stop", catch_from_first_argument, NULL);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, terminate_soon, iso), 0);
    assert_null(run("var seen = false; try { stop(() => { for (;;); }) } finally { seen = true }"));
    pthread_join(thread, NULL);
    assert_int_equal(vt_isolate_termination(iso), VT_TERMINATED_BY_HOST);
    assert_null(run("1"));
    vt_isolate_resume(iso);
    assert_text(run("globalThis.seen ?? false"), "false");
    assert_int_equal(uncaught_count, 0);
}

static void test_heap_limit(void **state)
{
    vt_platform *quick = vt_platform_new(NULL);
    vt_isolate *small = open_isolate(quick, &(vt_isolate_options){.heap_limit = 8 << 20});
    assert_null(run_in(small, "(() => { for (let list;;) list = {list} })()"));
    assert_int_equal(vt_isolate_termination(small), VT_TERMINATED_BY_HEAP_LIMIT);
    vt_isolate_resume(small);
    assert_true(vt_number_value(run_in(small, "Array.from({length: 20000}, () => ({})).length")) == 20000);
    vt_isolate_dispose(small);
    vt_platform_dispose(quick);
}

static void use_no_context(void)
{
    vt_context_exit(iso);
    vt_array_new(iso, 0, NULL);
}
static void use_no_scope(void) { vt_int32_new(vt_isolate_new(platform, NULL), 1); }
static void use_empty_handle(void) { vt_to_string(iso, NULL); }
static void use_wrong_kind(void) { vt_array_length(vt_null()); }

static void test_misuse_is_named(void **state)
{
    assert_misuse(use_no_context, "vt_array_new(): there is no current context");
    assert_misuse(use_no_scope, "there is no handle scope");
    assert_misuse(use_empty_handle, "vt_to_string(): 'value' is an empty handle");
    assert_misuse(use_wrong_kind, "vt_array_length(): 'array' is not an array");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(test_kinds),
        API_TEST(test_conversions),
        API_TEST(test_properties),
        API_TEST(test_handles_survive_collections),
        API_TEST(test_exceptions_cross_host_functions),
        API_TEST(test_messages),
        API_TEST(test_a_script_runs_in_any_context),
        API_TEST(test_promises),
        API_TEST(test_buffers),
        API_TEST(test_modules),
        API_TEST(test_termination),
        API_TEST(test_heap_limit),
        API_TEST(test_misuse_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
