// templates_test.c: templates, interceptors and access checks, under GC stress and in both tiers.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "vtwin.h"

#include <cmocka.h>

enum { ALL = VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE };

static vt_platform *platform;
static vt_isolate *iso;

static int set_up(void **state)
{
    platform = vt_platform_new(&(vt_platform_options){
        .gc_stress = true, .verify_heap = true, .has_jit_threshold = true, .jit_threshold = 50});
    iso = vt_isolate_new(platform, NULL);
    vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));
    return 0;
}

static int tear_down(void **state)
{
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return 0;
}

static vt_value run(const char *source)
{
    return vt_script_run(iso, vt_script_compile_utf8(iso, source, strlen(source), NULL));
}

static vt_value text(const char *ascii)
{
    char source[64];
    snprintf(source, sizeof source, "'%s'", ascii);
    return run(source);
}

// An exception counts as its text. The expression runs often enough to be cached and compiled.
static void assert_gives(const char *expression, const char *expected)
{
    char source[1024];
    snprintf(source, sizeof source,
             "[...new Set(Array.from({length: 12}, () => { try { return String(%s) } catch (e) { return "
             "String(e) } }))].join(' then ')",
             expression);
    vt_utf8 result = vt_to_utf8(iso, run(source));
    assert_string_equal(result.bytes, expected);
    vt_utf8_dispose(result);
}

static vt_value global(void) { return vt_context_global(iso, vt_context_current(iso)); }
static void expose(const char *name, vt_template template)
{
    assert_true(vt_object_set_named(iso, global(), name, vt_template_instantiate(iso, template)));
}

static void construct_cell(vt_call *call)
{
    vt_object_set_field(iso, call->receiver, 0, vt_call_argument(call, 0));
}
static void read_cell(vt_call *call) { vt_call_return(call, vt_object_get_field(iso, call->receiver, 0)); }
static void get_content(vt_value key, vt_access *access)
{
    vt_call_return(&access->call, vt_object_get_field(iso, access->holder, 0));
}
static void set_content(vt_value key, vt_value value, vt_access *access)
{
    vt_object_set_field(iso, access->holder, 0, value);
}

static vt_template cell_class(const char *name)
{
    vt_template class =
        vt_function_template_new(iso, &(vt_function_options){.callback = construct_cell, .length = 1});
    vt_function_template_set_name(iso, class, text(name));
    vt_object_template_set_field_count(iso, vt_function_template_instance(iso, class), 2);
    return class;
}

static vt_template full_cell_class(void)
{
    vt_template class = cell_class("Cell");
    vt_template_set_methods(iso, vt_function_template_prototype(iso, class), 1,
                            &(vt_method){"read", 0, read_cell}, NULL);
    vt_template_set_native(iso, vt_function_template_instance(iso, class), text("content"),
                           &(vt_native_property){.get = get_content, .set = set_content, .attributes = ALL});
    return class;
}

static void test_classes(void **state)
{
    vt_template base = full_cell_class(), derived = cell_class("Derived");
    vt_function_template_inherit(iso, derived, base);
    vt_template_set(iso, base, text("self"), base, 0);
    expose("Cell", base);
    expose("Derived", derived);
    assert_gives(
        "[new Cell(1).read(), new Derived(2).read(), new Derived(3).content, new Derived() instanceof Cell]",
        "1,2,3,true");
    assert_gives("new (class extends Cell { twice() { return 2 * this.read() } })(4).twice()", "8");
    assert_gives("[Cell.self === Cell, Cell.name, Cell.length, Cell, new Cell().constructor === Cell]",
                 "true,Cell,1,function Cell() { [native code] },true");
    assert_gives("Object.create(new Cell(1)).read()", "TypeError: Illegal invocation");
    assert_gives("Cell.prototype.read()", "TypeError: Illegal invocation");
    assert_gives("new Cell.prototype.read()", "TypeError: Cell.prototype.read is not a constructor");
    assert_true(vt_function_template_has_instance(base, run("new Derived()")));
    assert_false(vt_function_template_has_instance(
        derived, run("Object.setPrototypeOf(new Cell(), Derived.prototype)")));
    assert_false(vt_function_template_has_instance(base, run("Cell")));

    vt_value cell = run("new Cell()");
    assert_null(vt_object_get_pointer(cell, 1));
    vt_object_set_pointer(cell, 1, &platform);
    vt_isolate_collect_garbage(iso);
    assert_ptr_equal(vt_object_get_pointer(cell, 1), &platform);
}

static int lazy_calls;
static void count_call(vt_value key, vt_access *access)
{
    vt_call_return(&access->call, vt_int32_new(iso, ++lazy_calls));
}

static void test_native_properties(void **state)
{
    expose("Cell", full_cell_class());
    assert_gives("JSON.stringify(Object.getOwnPropertyDescriptor(new Cell(1), 'content'))",
                 "{\"value\":1,\"writable\":true,\"enumerable\":true,\"configurable\":true}");
    assert_gives("(c => (c.content = 5, c.read()))(new Cell(1))", "5");
    assert_gives("JSON.stringify([new Cell(1), {...new Cell(2)}])", "[{\"content\":1},{\"content\":2}]");
    // The callback gets the holder, whatever the receiver is.
    assert_gives("[Object.create(new Cell(1)).content, new Proxy(new Cell(2), {}).content, Reflect.get(new "
                 "Cell(3), 'content', 0), ({__proto__: new Cell(4), f() { return super.content }}).f()]",
                 "1,2,3,4");
    assert_gives("(c => (Object.create(c).content = 5, c.read()))(new Cell(1))", "1");
    assert_gives("(c => (c.content = 5, [c.read(), Object.isFrozen(c)]))(Object.freeze(new Cell(1)))",
                 "1,true");
    assert_gives("(c => (c.content = 5, c.read()))(Object.seal(new Cell(1)))", "5");
    assert_int_equal(
        vt_object_define_native(iso, global(), text("once"),
                                &(vt_native_property){.get = count_call, .attributes = ALL, .is_lazy = true}),
        VT_YES);
    assert_int_equal(lazy_calls, 0);
    assert_gives("once", "1");
}

// These keep the properties in the object that is their data, and decline what it lacks.
static vt_intercepted get_from_data(vt_value key, vt_access *access)
{
    vt_property own;
    if (vt_object_get_own(iso, access->call.data_value, key, &own) != VT_YES)
        return VT_DECLINED;
    vt_call_return(&access->call, own.value);
    return VT_INTERCEPTED;
}

static vt_intercepted set_numbers_in_data(vt_value key, vt_value value, vt_access *access)
{
    return vt_kind_of(value) == VT_NUMBER && vt_object_set(iso, access->call.data_value, key, value)
               ? VT_INTERCEPTED
               : VT_DECLINED;
}

static void list_data(vt_access *access)
{
    vt_call_return(&access->call, vt_object_own_keys(iso, access->call.data_value));
}

static vt_intercepted square(uint32_t index, vt_access *access)
{
    vt_call_return(&access->call, vt_number_new(iso, (double)index * index));
    return index < 10 ? VT_INTERCEPTED : VT_DECLINED;
}

static vt_template intercepting_template(vt_value store)
{
    vt_template template = vt_object_template_new(iso, NULL);
    vt_object_template_intercept_names(
        iso, template,
        &(vt_named_interceptor){
            .get = get_from_data, .set = set_numbers_in_data, .enumerate = list_data, .data.value = store});
    vt_object_template_intercept_indices(iso, template, &(vt_indexed_interceptor){.get = square});
    return template;
}

static void test_interceptors(void **state)
{
    expose("o", intercepting_template(run("globalThis.store = {a: 1}")));
    assert_gives("[o.a, o.missing, 'a' in o, 'missing' in o, o.toString(), Object.create(o).a]",
                 "1,,true,false,[object Object],1");
    assert_gives("(o.b = 2, o.c = 'own', [store.b, store.c, o.c, Object.keys(o)])", "2,,own,c,a,b");
    assert_gives("(o[3] = o[20] = 'stored', [o[3], o[20], o[21], Array.prototype.slice.call({__proto__: o, "
                 "length: 3})])",
                 "9,stored,,0,1,4");
    assert_gives("(o.count = 0, ++o.count + ++o.count)", "3");
}

static void test_global_template(void **state)
{
    vt_value store = run("({answer: 42})");
    vt_template template = intercepting_template(store);
    vt_template_set(iso, template, text("Cell"), full_cell_class(), ALL);
    vt_object_template_set_field_count(iso, template, 1);
    vt_context_enter(iso, vt_context_new_from_template(iso, template));
    assert_gives("[answer, typeof missing, new Cell(1).read(), Cell instanceof Function]",
                 "42,undefined,1,true");
    run("var declared = 7");
    assert_int_equal(vt_number_value(vt_object_get_named(iso, store, "declared")), 7);
    assert_int_equal(vt_object_field_count(global()), 1);
}

static bool is_allowed;
static bool check_access(vt_context accessing, vt_value object, vt_value data) { return is_allowed; }

static void test_access_checks(void **state)
{
    vt_template template = vt_object_template_new(iso, NULL);
    vt_object_template_set_access_check(iso, template, check_access, NULL);
    vt_context own = vt_context_current(iso), other = vt_context_new_from_template(iso, template);
    vt_context_enter(iso, other);
    run("var secret = 1; this[0] = 2; this.secret");
    vt_context_exit(iso);
    vt_object_set_named(iso, global(), "other", vt_context_global(iso, other));
    static const char *const attempts[] = {"other.secret",        "other[0]",
                                           "other.x = 1",         "'secret' in other",
                                           "Object.keys(other)",  "({...other})",
                                           "delete other.secret", "Object.create(other).secret",
                                           "other.constructor",   "JSON.stringify(other)",
                                           "Object.freeze(other)"};
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
            assert_gives(attempts[i], "TypeError: no access");
        assert_gives("Object.getPrototypeOf(other)", "null");
        is_allowed = round == 0;
        if (round == 1)
            vt_context_set_security_token(iso, other, vt_context_security_token(iso, own));
        assert_gives("[other.secret, other[0]]", "1,2");
        is_allowed = false;
    }
}

static void count_arguments(vt_call *call)
{
    vt_call_return(call, vt_int32_new(iso, (int32_t)call->argument_count));
}

static void test_callable_objects(void **state)
{
    vt_template template = vt_object_template_new(iso, NULL);
    vt_object_template_set_call(iso, template, count_arguments, (vt_data){0});
    vt_object_template_fix_prototype(iso, template);
    expose("f", template);
    assert_gives("[typeof f, f(1, 2), Reflect.apply(f, null, [1]), Reflect.setPrototypeOf(f, null)]",
                 "function,2,1,false");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {TEST(test_classes),       TEST(test_native_properties),
                                       TEST(test_interceptors),  TEST(test_global_template),
                                       TEST(test_access_checks), TEST(test_callable_objects)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
