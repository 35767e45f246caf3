// target.h: what the fuzz targets share. A target reports a fault by ending the process.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/guard.h"
#include "unicode/utf.h"
#include "vtwin.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { FUZZ_STACK = 512 * 1024, FUZZ_MEMORY = 64 * 1024 * 1024 };

#define LIMITED_GUARD() \
    ((Guard){.stack_limit = (uintptr_t)__builtin_frame_address(0) - FUZZ_STACK, .memory_limit = FUZZ_MEMORY})

// The text of UTF-8 input, in malloc memory of exactly its size, so that ASan sees a read past its end.
static inline Text decode_input(const uint8_t *data, size_t size)
{
    Utf8Measure measure = utf8_measure(data, size);
    void *chars = malloc(measure.length << measure.is_wide);
    if (measure.is_wide)
        utf8_to_utf16(data, size, chars);
    else
        utf8_to_latin1(data, size, chars);
    return (Text){{chars}, (uint32_t)measure.length, measure.is_wide};
}

// Calls `use` in a new isolate, with a context and a try-catch.
static inline void with_isolate(void (*use)(vt_isolate *, const uint8_t *, size_t), const uint8_t *data,
                                size_t size)
{
    static vt_platform *platform;
    if (!platform)
        platform = vt_platform_new(&(vt_platform_options){.allow_threads = true});
    vt_isolate *iso = vt_isolate_new(platform, &(vt_isolate_options){.heap_limit = FUZZ_MEMORY});
    vt_scope scope = vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));
    vt_try_catch try_catch;
    vt_try_begin(iso, &try_catch);
    use(iso, data, size);
    vt_try_end(iso, &try_catch);
    vt_context_exit(iso);
    vt_scope_close(iso, scope);
    vt_isolate_dispose(iso);
}

// `property` is the source of a function, which must return true for the input as a string.
static inline void check_property(vt_isolate *iso, const char *property, const uint8_t *data, size_t size)
{
    vt_value function = vt_script_run(iso, vt_script_compile_utf8(iso, property, strlen(property), NULL));
    vt_value text = vt_string_from_utf8(iso, (const char *)data, size);
    vt_value result = vt_function_call(iso, function, function, 1, &text);
    CHECK(result && vt_to_boolean(result));
}
