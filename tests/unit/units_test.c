// units_test.c: the API for origins, shared units, code caches, function bodies and modules.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "vtwin.h"

#include <cmocka.h>

// Uses much of what a cache must carry: scopes that functions share, eval, escapes and functions not yet
// called.
static const char program[] =
    "(function () { let a1, a2, a3, a4, a5, a6, a7, a8, \\u0101 = 'wide\\u0100', count = 0n;\n"
    "  class Counter { #step = 2n; add() { return count += this.#step; } }\n"
    "  globalThis.later = () => { try { null.x; } catch (e) { return eval('\\\\u0101') + "
    "e.stack.includes(':3:'); } };\n"
    "  return [new Counter().add(), (s => s.raw[0])`\\n`, [1.5, 'b', null, true].length, /a/g].join();\n"
    "})() //# sourceMappingURL=program.map";
static const char program_result[] = "2,\\n,4,/a/g";

static vt_platform *platform;
static vt_isolate *iso;

static vt_isolate *open_isolate(void)
{
    vt_isolate *isolate = vt_isolate_new(platform, NULL);
    vt_scope_open(isolate);
    vt_context_enter(isolate, vt_context_new(isolate));
    return isolate;
}

static int set_up(void **state)
{
    platform = vt_platform_new(&(vt_platform_options){.gc_stress = true, .verify_heap = true});
    iso = open_isolate();
    return 0;
}

static int tear_down(void **state)
{
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return 0;
}

static vt_value string(const char *text) { return vt_string_new(iso, text); }
static vt_script compile(const char *source, const vt_origin *origin)
{
    return vt_script_compile(iso, string(source), origin);
}
static vt_value run(const char *source) { return vt_script_run(iso, compile(source, NULL)); }
static vt_value global(void) { return vt_context_global(iso, vt_context_current(iso)); }

static void assert_text_in(vt_isolate *isolate, vt_value value, const char *expected)
{
    assert_non_null(value);
    vt_utf8 text = vt_to_utf8(isolate, value);
    assert_string_equal(text.bytes, expected);
    vt_utf8_dispose(text);
}

static void assert_text(vt_value value, const char *expected) { assert_text_in(iso, value, expected); }

static vt_code_cache save(vt_script script)
{
    vt_unit *unit = vt_script_unit(iso, script);
    vt_code_cache cache = vt_unit_save(unit);
    vt_unit_dispose(unit);
    return cache;
}

static void test_origins(void **state)
{
    vt_origin origin = {
        .name_value = string("a.js"), .line_offset = 10, .column_offset = 5, .host_data = string("data")};
    vt_script script = compile("new Error().stack\n//# sourceMappingURL= a.map ", &origin);
    assert_text(vt_script_run(iso, script), "Error\n    at a.js:11:6");
    assert_text(vt_script_name(iso, script), "a.js");
    assert_text(vt_script_host_data(iso, script), "data");
    assert_text(vt_script_source_map_url(iso, script), "a.map");
    assert_text(vt_script_source_url(iso, compile("'//# sourceURL=b.js'", NULL)), "undefined");
    assert_int_equal(vt_script_position(iso, script, 1).column, 6);
    assert_int_equal(vt_script_position(iso, script, 19).column, 1);
    assert_int_equal(vt_script_position(iso, script, UINT32_MAX).line, 11);
    assert_int_equal(vt_script_id(iso, vt_script_bind(iso, script)), vt_script_id(iso, script));
    assert_int_not_equal(vt_script_id(iso, compile("", NULL)), vt_script_id(iso, script));
    assert_int_equal(vt_function_offset(iso, run("0, function f() {}")), 13);
    assert_null(vt_function_script(iso, run("Math.max")));
    assert_null(vt_script_current(iso));
}

static void test_binding(void **state)
{
    vt_script unbound = compile("this.where", NULL), bound = vt_script_bind(iso, unbound);
    run("var where = 'first'");
    vt_context_enter(iso, vt_context_new(iso));
    run("var where = 'second'");
    assert_text(vt_script_run(iso, unbound), "second");
    assert_text(vt_script_run(iso, bound), "first");
}

static void *run_unit_on_thread(void *unit)
{
    vt_isolate *isolate = open_isolate();
    assert_text_in(isolate, vt_script_run(isolate, vt_script_from_unit(isolate, unit, NULL)), program_result);
    vt_code_cache_dispose(vt_unit_save(unit));
    vt_unit_dispose(unit);
    vt_isolate_dispose(isolate);
    return NULL;
}

static void test_threads_share_a_unit(void **state)
{
    vt_unit *unit = vt_unit_compile(program, strlen(program), VT_UNIT_SCRIPT, NULL, NULL);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_unit_on_thread, vt_unit_share(unit)), 0);
    vt_unit_dispose(unit);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);

    vt_unit_error error;
    assert_null(vt_unit_compile("1\n'\xC4\x80' b", 8, VT_UNIT_SCRIPT, NULL, &error));
    assert_string_equal(error.message, "Unexpected identifier 'b'");
    assert_true(error.position.line == 1 && error.position.column == 4);
}

static void test_repeated_source_is_compiled_no_more(void **state)
{
    const char *source = "globalThis.runs = (globalThis.runs ?? 0) + 1";
    vt_unit *units[5];
    for (int i = 0; i < 5; i++) {
        if (i == 4)
            vt_isolate_notify_low_memory(iso);
        vt_context_enter(iso, vt_context_new(iso));
        vt_script script = compile(source, NULL);
        assert_text(vt_script_run(iso, script), "1");
        units[i] = vt_script_unit(iso, script);
        vt_context_exit(iso);
    }
    assert_true(units[0] != units[1] && units[1] == units[2] && units[2] == units[3] && units[3] != units[4]);
    for (int i = 0; i < 5; i++)
        vt_unit_dispose(units[i]);
}

// The same text means something else to each goal, and each evaluation has its own template objects.
static void test_repeated_sources_stay_apart(void **state)
{
    const char *source = "var seen = new Set, sum = 0, tag = t => seen.add(t);"
                         "for (let round = 0; round < 4; round++) {"
                         "  (0, eval)('tag`a`');"
                         "  for (let i = 0; i < 3000; i++) sum += Function('x', 'return x + ' + i)(round) }"
                         "for (let i = 0; i < 4; i++) (0, eval)('let hidden = 1');"
                         "[seen.size, sum, typeof hidden].join()";
    assert_text(vt_script_run(iso, compile(source, NULL)), "4,18012000,undefined");
    assert_text(vt_script_run(iso, compile("let hidden = 1", NULL)), "undefined");
    assert_text(vt_script_run(iso, compile("hidden", NULL)), "1");
}

static void test_cache_at_each_stage(void **state)
{
    vt_script script = compile(program, NULL);
    vt_code_cache caches[3] = {save(script)};
    assert_text(vt_script_run(iso, script), program_result);
    caches[1] = save(script);
    caches[2] = save(compile(program, &(vt_origin){.is_eager = true}));
    for (int i = 0; i < 3; i++) {
        caches[i].status = VT_CACHE_DAMAGED;
        vt_script loaded = compile(program, &(vt_origin){.cache = &caches[i]});
        assert_int_equal(caches[i].status, VT_CACHE_ACCEPTED);
        vt_code_cache again = save(loaded);
        assert_int_equal(again.size, caches[i].size);
        assert_memory_equal(again.bytes, caches[i].bytes, again.size);
        assert_text(vt_script_run(iso, loaded), program_result);
        assert_text(run("later()"), "wide\xC4\x80true");
        assert_text(vt_script_source_map_url(iso, loaded), "program.map");
        vt_code_cache_dispose(again);
        vt_code_cache_dispose(caches[i]);
    }
    assert_null(save(vt_function_script(iso, run("eval('() => {}')"))).bytes);
}

static vt_cache_status status_for(const char *source, vt_unit_kind kind, const void *bytes, size_t size)
{
    vt_code_cache cache = {.bytes = bytes, .size = size};
    vt_unit *unit = vt_unit_compile(source, strlen(source), kind, &cache, NULL);
    assert_non_null(unit);
    vt_unit_dispose(unit);
    return cache.status;
}

static void test_refused_caches(void **state)
{
    vt_code_cache cache = save(compile(program, NULL));
    uint8_t *bytes = (uint8_t *)cache.bytes;
    for (size_t i = 0; i < cache.size; i++) {
        assert_int_equal(status_for(program, VT_UNIT_SCRIPT, bytes, i), VT_CACHE_DAMAGED);
        bytes[i] ^= (uint8_t)(1 << i % 8);
        assert_int_equal(status_for(program, VT_UNIT_SCRIPT, bytes, cache.size),
                         i / 4 == 1 ? VT_CACHE_OTHER_ENGINE : VT_CACHE_DAMAGED);
        bytes[i] ^= (uint8_t)(1 << i % 8);
    }
    char altered[sizeof program];
    *strchr(memcpy(altered, program, sizeof program), '2') = '9';
    assert_int_equal(status_for(altered, VT_UNIT_SCRIPT, bytes, cache.size), VT_CACHE_OTHER_SOURCE);
    assert_int_equal(status_for(program, VT_UNIT_MODULE, bytes, cache.size), VT_CACHE_OTHER_SOURCE);
    assert_int_equal(vt_code_cache_check(bytes, cache.size), VT_CACHE_ACCEPTED);
    vt_code_cache_dispose(cache);
}

static void test_function_bodies(void **state)
{
    vt_value body = string("#!/bin/sh\nreturn [a + b, x, y, new Error().stack.match(/f.js:\\d+:\\d+/)]");
    vt_function_head head = {(vt_value[]){string("a"), string("b")}, 2,
                             (vt_value[]){run("({x: 1, y: 1})"), run("({y: 2})")}, 2};
    vt_value function = vt_function_compile(iso, body, &head, &(vt_origin){.name = "f.js"});
    vt_code_cache cache = save(vt_function_script(iso, function));
    function = vt_function_compile(iso, body, &head, &(vt_origin){.name = "f.js", .cache = &cache});
    assert_int_equal(cache.status, VT_CACHE_ACCEPTED);
    assert_true(vt_object_set_named(iso, global(), "f", function));
    assert_text(run("f(3, 4) + f.name"), "7,1,2,f.js:2:22");
    vt_code_cache_dispose(cache);

    vt_try_catch try_catch;
    vt_try_begin(iso, &try_catch);
    assert_null(vt_function_compile(iso, string("}); (function () {"), NULL, NULL));
    vt_try_end(iso, &try_catch);
}

static vt_module dependency;

static vt_module resolve(vt_isolate *isolate, vt_value specifier, vt_value attributes, vt_module referrer)
{
    return dependency;
}

static void evaluate(vt_isolate *isolate, vt_module module, void *data)
{
    if (data)
        vt_module_set_export(isolate, module, string(data), string("set"));
}

static vt_module cached_module(const char *source)
{
    vt_code_cache cache = save(vt_module_script(iso, vt_module_compile(iso, string(source), NULL)));
    vt_unit *unit = vt_unit_compile(source, strlen(source), VT_UNIT_MODULE, &cache, NULL);
    assert_int_equal(cache.status, VT_CACHE_ACCEPTED);
    assert_true(vt_unit_compile_functions(unit));
    vt_module module = vt_module_from_unit(iso, unit, NULL);
    vt_unit_dispose(unit);
    vt_code_cache_dispose(cache);
    return module;
}

static void test_modules(void **state)
{
    vt_module module = cached_module(
        "import { x } from 'a'; export * from 'a' with { k: 'v' }; export { x as y } from 'a';\n"
        "export function read() { return x; } globalThis.read = read; await 0;");
    vt_module_request request;
    assert_int_equal(vt_module_request_count(iso, module), 2);
    assert_true(vt_module_request_at(iso, module, 1, &request));
    assert_text(vt_object_get_named(iso, request.attributes, "k"), "v");
    assert_int_equal(request.offset, 37);

    dependency = vt_module_new_deferred(iso, string("a"), (vt_value[]){string("x")}, 1, evaluate, "x");
    assert_null(vt_module_script(iso, dependency));
    assert_int_equal(vt_module_hash(iso, dependency), vt_module_hash(iso, dependency));
    assert_int_equal(vt_module_status(iso, dependency), VT_MODULE_UNLINKED);
    assert_true(vt_module_link(iso, module, resolve));
    assert_true(vt_module_has_await(iso, module) && vt_module_graph_has_await(iso, module) == VT_YES);
    assert_int_equal(vt_module_graph_has_await(iso, dependency), VT_NO);
    assert_non_null(vt_module_evaluate(iso, module));
    assert_int_equal(vt_module_status(iso, dependency), VT_MODULE_EVALUATED);
    assert_text(run("read()"), "set");
    assert_true(vt_module_set_export(iso, dependency, string("x"), string("changed")));
    assert_text(run("read()"), "changed");
}

static void test_failing_synthetic_module(void **state)
{
    vt_module module = vt_module_compile(iso, string("import 'a'"), NULL);
    dependency = vt_module_new_deferred(iso, string("a"), NULL, 0, evaluate, "missing");
    assert_true(vt_module_link(iso, module, resolve));
    assert_non_null(vt_module_evaluate(iso, module));
    assert_int_equal(vt_module_status(iso, module), VT_MODULE_FAILED);
    assert_text(vt_module_exception(iso, module),
                "ReferenceError: Export 'missing' is not defined in module");
}

static vt_value note_importer(vt_isolate *isolate, vt_value specifier, vt_value attributes,
                              vt_value referrer_name)
{
    vt_object_set_named(isolate, global(), "importer",
                        vt_script_host_data(isolate, vt_script_current(isolate)));
    return specifier;
}

static void test_importer(void **state)
{
    vt_isolate_on_import(iso, note_importer);
    vt_script_run(
        iso, compile("function load() { eval('import(1)'); }", &(vt_origin){.host_data = string("mine")}));
    assert_text(run("load(), importer"), "mine");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(test_origins),
        TEST(test_binding),
        TEST(test_threads_share_a_unit),
        TEST(test_repeated_source_is_compiled_no_more),
        TEST(test_repeated_sources_stay_apart),
        TEST(test_cache_at_each_stage),
        TEST(test_refused_caches),
        TEST(test_function_bodies),
        TEST(test_modules),
        TEST(test_failing_synthetic_module),
        TEST(test_importer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
