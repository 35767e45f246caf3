// api_fixture.h: an isolate for each test of the C API, under GC stress and with the heap verified.
#pragma once

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "vtwin.h"

#include <cmocka.h>

static vt_platform *platform;
static vt_isolate *iso;
static int uncaught_count;

static inline void count_uncaught(vt_isolate *isolate, vt_value exception, vt_message message)
{
    uncaught_count++;
}

static inline vt_isolate *open_isolate(vt_platform *of, const vt_isolate_options *options)
{
    vt_isolate *isolate = vt_isolate_new(of, options);
    vt_scope_open(isolate);
    vt_context_enter(isolate, vt_context_new(isolate));
    return isolate;
}

static inline int set_up(void **state)
{
    platform = vt_platform_new(&(vt_platform_options){.gc_stress = true, .verify_heap = true});
    iso = open_isolate(platform, NULL);
    vt_isolate_on_uncaught(iso, count_uncaught);
    uncaught_count = 0;
    return 0;
}

static inline int tear_down(void **state)
{
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return 0;
}

static inline vt_value run_in(vt_isolate *isolate, const char *source)
{
    vt_script script = vt_script_compile_utf8(isolate, source, strlen(source),
                                              &(vt_origin){.name = "test.js", .line_offset = 10});
    return script ? vt_script_run(isolate, script) : NULL;
}

static inline vt_value run(const char *source) { return run_in(iso, source); }
static inline vt_value global(void) { return vt_context_global(iso, vt_context_current(iso)); }
static inline vt_value string(const char *text) { return vt_string_new(iso, text); }

static inline void assert_text(vt_value value, const char *expected)
{
    assert_non_null(value);
    vt_utf8 text = vt_to_utf8(iso, value);
    assert_string_equal(text.bytes, expected);
    vt_utf8_dispose(text);
}

static inline void define(const char *name, vt_callback callback, void *data)
{
    assert_true(vt_object_set_named(iso, global(), name, vt_function_new(iso, name, 0, callback, data)));
}

static inline void assert_misuse(void (*misuse)(void), const char *expected)
{
    int ends[2], status;
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        misuse();
        _exit(0);
    }
    close(ends[1]);
    char message[256] = {0};
    assert_true(read(ends[0], message, sizeof(message) - 1) > 0);
    waitpid(child, &status, 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_non_null(strstr(message, expected));
}

#define API_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// The call must give zero, and throw an exception that reads as `expected`.
#define assert_throws(call, expected)                              \
    do {                                                           \
        vt_try_catch try_catch_;                                   \
        vt_try_begin(iso, &try_catch_);                            \
        assert_false(call);                                        \
        assert_text(vt_try_exception(iso, &try_catch_), expected); \
        vt_try_end(iso, &try_catch_);                              \
    } while (0)
