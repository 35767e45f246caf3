// scripts.h: compiling and running classic scripts.
#pragma once

#include "handles.h"

// Where source text comes from.
typedef struct {
    const char *name;    // zero-terminated UTF-8, for messages, stack traces and import(); may be null
    int32_t line_offset; // is added to each line number
} vt_origin;

// Compiles the string `source`, for any context of the isolate. `origin` may be null. Throws a SyntaxError.
VT_API vt_script vt_script_compile(vt_isolate *iso, vt_value source, const vt_origin *origin);
// The same from UTF-8, without making a string first.
VT_API vt_script vt_script_compile_utf8(vt_isolate *iso, const char *bytes, size_t length,
                                        const vt_origin *origin);
// Runs the script, and returns the value of its last statement. Jobs wait for vt_isolate_run_jobs(). Throws.
VT_API vt_value vt_script_run(vt_isolate *iso, vt_script script);
