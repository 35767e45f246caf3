// api_fixture.h: an isolate with a context for each test, under GC stress and with the heap verified.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vtwin.h"

#include <cmocka.h>

static vt_platform *platform;
static vt_isolate *iso;

static inline int set_up(void **state)
{
    platform = vt_platform_new(&(vt_platform_options){.gc_stress = true, .verify_heap = true});
    iso = vt_isolate_new(platform, NULL);
    vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));
    return 0;
}

static inline int tear_down(void **state)
{
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return 0;
}

#define API_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static inline vt_value run(const char *source)
{
    vt_script script = vt_script_compile_utf8(iso, source, strlen(source), NULL);
    vt_value result = script ? vt_script_run(iso, script) : NULL;
    assert_non_null(result);
    return result;
}

static inline vt_value string(const char *text) { return vt_string_new(iso, text); }

static inline void assert_text(vt_value value, const char *expected)
{
    assert_non_null(value);
    vt_utf8 text = vt_to_utf8(iso, value);
    assert_string_equal(text.bytes, expected);
    vt_utf8_dispose(text);
}

// The call must give zero, and throw an exception that reads as `expected`.
#define assert_throws(call, expected)                              \
    do {                                                           \
        vt_try_catch try_catch_;                                   \
        vt_try_begin(iso, &try_catch_);                            \
        assert_false(call);                                        \
        assert_text(vt_try_exception(iso, &try_catch_), expected); \
        vt_try_end(iso, &try_catch_);                              \
    } while (0)
