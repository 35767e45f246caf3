// values_test.c: the C API for each kind of value.
#include <math.h>

#include "api_fixture.h"

static void count_release(void *counter) { ++*(int *)counter; }

static void strings_in_each_encoding(void **state)
{
    vt_value text =
        vt_string_concat(iso, vt_string_from_latin1(iso, (const uint8_t *)"a\xE9", 2), string("😀"));
    assert_int_equal(vt_string_utf8_length(iso, text), 7);
    assert_false(vt_string_fits_latin1(iso, text));
    char bytes[8];
    uint16_t units[8];
    size_t read;
    assert_int_equal(vt_string_write(iso, text, 0, VT_UTF8, bytes, 6, &read), 3);
    assert_int_equal(read, 2);
    assert_int_equal(vt_string_write(iso, text, 1, VT_UTF16, units, 8, NULL), 3);
    assert_memory_equal(units, u"é😀", 6);
    assert_int_equal(vt_string_write(iso, text, 9, VT_LATIN1, bytes, 8, NULL), 0);
    assert_int_equal(vt_string_get_view(iso, text).encoding, VT_UTF16);
    assert_true(
        vt_handle_is_same(vt_string_intern(iso, string("key")), vt_string_intern(iso, string("key"))));
}

static void external_strings_are_released_once(void **state)
{
    static const char characters[] = "text that the host keeps, and that is long enough to be sliced";
    int releases = 0;
    void *data;
    vt_isolate *other = vt_isolate_new(platform, NULL);
    vt_scope_open(other);
    vt_string_view view = {characters, strlen(characters), VT_LATIN1};
    vt_value kept = vt_string_external(other, view, count_release, &releases);
    assert_true(vt_string_is_external(kept, &data) && data == &releases);
    assert_ptr_equal(vt_string_get_view(other, kept).characters, characters);
    for (int i = 0; i < 200; i++) {
        vt_scope scope = vt_scope_open(other);
        vt_string_external(other, (vt_string_view){characters + 1, 1, VT_LATIN1}, count_release, &releases);
        vt_scope_close(other, scope);
    }
    vt_isolate_dispose(other);
    assert_int_equal(releases, 201);

    vt_value wide =
        vt_string_external(iso, (vt_string_view){u"λ and some more text to slice", 29, VT_UTF16}, NULL, NULL);
    vt_value part = vt_function_call(iso, run("s => s.slice(2)"), vt_undefined(), 1, &wide);
    assert_text(part, "and some more text to slice");
    assert_false(vt_string_is_external(part, &data));
}

static void primitives_need_no_context(void **state)
{
    vt_isolate *bare = vt_isolate_new(platform, NULL);
    vt_scope_open(bare);
    vt_value name = vt_string_new(bare, "12");
    double number;
    assert_true(vt_to_number(bare, name, &number) && number == 12);
    assert_false(vt_to_number(bare, vt_symbol_for(bare, VT_HOST_REGISTRY, name), &number));
    assert_ptr_equal(vt_external_value(vt_external_new(bare, &number)), &number);
    vt_isolate_dispose(bare);
}

static void conversions_and_tests(void **state)
{
    assert_true(vt_is_int32(run("4 / 2")) && !vt_is_int32(run("-0")) && vt_is_uint32(run("2 ** 32 - 1")) &&
                !vt_is_uint32(run("2 ** 32")));
    assert_true(vt_same_value(iso, run("NaN"), vt_number_new(iso, NAN)));
    assert_int_equal(vt_loose_equals(iso, string("1"), run("[1]")), VT_YES);
    assert_int_equal(vt_instance_of(iso, run("[]"), run("Array")), VT_YES);
    int64_t integer;
    assert_true(vt_to_int64(iso, run("-1e30"), &integer) && integer == INT64_MIN);
    assert_text(vt_convert(iso, run("new (class Point {})"), VT_TO_DESCRIPTION), "#<Point>");
    assert_text(vt_convert(iso, string("01"), VT_TO_ARRAY_INDEX), "undefined");
    assert_text(vt_type_of(iso, vt_wrapper_value(iso, vt_convert(iso, run("1n"), VT_TO_OBJECT))), "bigint");
    assert_throws(vt_convert(iso, run("1"), VT_TO_BIGINT), "TypeError: Cannot convert 1 to a BigInt");

    uint64_t words[] = {1, 2, 0};
    vt_value big = vt_bigint_from_words(iso, true, 3, words);
    assert_text(big, "-36893488147419103233");
    bool is_negative;
    assert_int_equal(vt_bigint_words(big, &is_negative, 1, words), 2);
    assert_int_equal(vt_function_traits(run("(async function* () {})")),
                     VT_FUNCTION_IS_ASYNC | VT_FUNCTION_IS_GENERATOR);
}

static void symbols_and_private_properties(void **state)
{
    assert_true(vt_handle_is_same(vt_symbol_well_known(iso, "iterator"), run("Symbol.iterator")));
    assert_null(vt_symbol_well_known(iso, "iterate"));
    assert_true(
        vt_handle_is_same(vt_symbol_for(iso, VT_SCRIPT_REGISTRY, string("a")), run("Symbol.for('a')")));
    assert_false(
        vt_handle_is_same(vt_symbol_for(iso, VT_HOST_REGISTRY, string("a")), run("Symbol.for('a')")));
    vt_value secret = vt_private_new(iso, string("secret")), object = run("o = Object.freeze({})");
    assert_true(vt_object_set_private(iso, object, secret, string("kept")));
    assert_text(vt_object_get_private(iso, object, secret), "kept");
    assert_text(run("Reflect.ownKeys(o).length + ' ' + Object.isFrozen(o)"), "0 true");
    assert_true(vt_object_set_private(iso, object, secret, NULL));
    assert_null(vt_object_get_private(iso, object, secret));
}

static void properties_and_keys(void **state)
{
    vt_value object = run("o = {__proto__: {b: 1, hidden: 1}, 1: 1, a: 1, [Symbol()]: 1}");
    assert_int_equal(
        vt_object_define_property(iso, object, string("hidden"), &(vt_property){.getter = run("() => 5")}, 0),
        VT_YES);
    assert_int_equal(vt_object_try_set(iso, object, string("hidden"), vt_null(), NULL), VT_NO);
    unsigned listed = VT_KEYS_ONLY_ENUMERABLE | VT_KEYS_SKIP_SYMBOLS | VT_KEYS_INHERITED;
    assert_text(vt_json_stringify(iso, vt_object_keys(iso, object, listed | VT_KEYS_INDICES_AS_NUMBERS)),
                "[1,\"a\",\"b\"]");
    assert_text(vt_object_keys(iso, object, VT_KEYS_SKIP_SYMBOLS | VT_KEYS_SKIP_INDICES), "a,hidden");
    vt_value copy = vt_object_clone(iso, object);
    assert_true(vt_object_restrict(iso, copy, VT_FROZEN));
    assert_text(vt_object_get_named(iso, copy, "hidden"), "5");
    assert_int_equal(vt_object_set_prototype(iso, copy, vt_null()), VT_NO);
    assert_text(vt_object_tag_string(iso, vt_array_with_length(iso, 3)), "[object Array]");
}

static void builtin_objects(void **state)
{
    run("Map.prototype.set = Set.prototype.add = null");
    vt_value map = vt_map_new(iso);
    assert_true(vt_map_set(iso, map, string("a"), run("1")) && vt_map_set(iso, map, string("b"), run("2")));
    assert_int_equal(vt_collection_delete(iso, map, string("a")), VT_YES);
    bool are_pairs;
    assert_text(vt_collection_entries(iso, map, SIZE_MAX, &are_pairs), "b,2");
    assert_true(are_pairs);
    assert_text(vt_date_to_iso_string(iso, vt_date_new(iso, 1.9)), "1970-01-01T00:00:00.001Z");
    vt_value regexp = vt_regexp_new(iso, string("a/(.)"), VT_REGEXP_STICKY | VT_REGEXP_IGNORE_CASE);
    assert_text(regexp, "/a\\/(.)/iy");
    assert_text(vt_regexp_exec(iso, regexp, string("A/b")), "A/b,b");
    assert_throws(vt_regexp_new(iso, string(""), 1 << 6),
                  "SyntaxError: Invalid flags supplied to RegExp constructor");
    vt_value proxy = vt_proxy_new(iso, map, vt_object_new(iso));
    vt_proxy_revoke(proxy);
    assert_true(vt_is_null(vt_proxy_target(iso, proxy)));
    vt_value derived = vt_promise_then(iso, run("Promise.reject(2)"), vt_undefined(), run("x => x + 1"));
    vt_isolate_run_jobs(iso);
    assert_text(vt_promise_get_result(iso, derived), "3");
}

static void count_deletion(void *bytes, size_t size, void *counter) { ++*(int *)counter; }

static void stores_outlive_buffers(void **state)
{
    uint16_t memory[] = {1, 2, 3};
    int deletions = 0;
    vt_store *store = vt_store_wrap(memory, sizeof memory, false, count_deletion, &deletions);
    vt_value buffer = vt_buffer_from_store(iso, store),
             view = vt_view_new(iso, VT_UINT16_ARRAY, buffer, 2, 2);
    assert_text(view, "2,3");
    assert_ptr_equal(vt_view_describe(view).bytes, &memory[1]);
    assert_throws(vt_view_new(iso, VT_UINT16_ARRAY, buffer, 2, 3),
                  "RangeError: Invalid typed array length: 3");
    vt_buffer_detach(iso, buffer);
    assert_int_equal(vt_buffer_flags(buffer), VT_BUFFER_DETACHABLE | VT_BUFFER_DETACHED);
    assert_int_equal(vt_view_describe(view).length, 0);
    assert_int_equal(deletions, 0);
    vt_store_dispose(store);
    assert_int_equal(deletions, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(strings_in_each_encoding),
        API_TEST(external_strings_are_released_once),
        API_TEST(primitives_need_no_context),
        API_TEST(conversions_and_tests),
        API_TEST(symbols_and_private_properties),
        API_TEST(properties_and_keys),
        API_TEST(builtin_objects),
        API_TEST(stores_outlive_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
