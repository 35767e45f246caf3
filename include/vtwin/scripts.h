// scripts.h: compiling and running classic scripts and function bodies.
#pragma once

#include "handles.h"

// Why a code cache was used or refused.
typedef enum {
    VT_CACHE_ACCEPTED,
    VT_CACHE_DAMAGED,      // truncated, altered, or no code cache at all
    VT_CACHE_OTHER_ENGINE, // from another version of vtwin
    VT_CACHE_OTHER_SOURCE, // for other text, or for the same text compiled as something else
} vt_cache_status;

// What vt_unit_save() gave. Accidental damage is detected. The bytecode in it is not verified, so take a
// cache only from where you would take a shared library.
typedef struct {
    const void *bytes;
    size_t size;
    vt_cache_status status; // set by the call that compiles
} vt_code_cache;

// Where source text comes from, and how to compile it. Every member may be zero.
typedef struct {
    const char *name;      // zero-terminated UTF-8, for messages, stack traces and import()
    int32_t line_offset;   // is added to each line number
    int32_t column_offset; // is added to each column in the first line
    vt_value name_value;   // if not empty, stands in for `name`; any value
    vt_value host_data;    // for vt_script_host_data()
    vt_code_cache *cache;  // saves parsing; if it is refused, the text is compiled as usual
    bool is_eager;         // compile every function now, and not when it is first called
} vt_origin;

// Compiles the string `source`, for any context of the isolate. `origin` may be null. Throws a SyntaxError.
VT_API vt_script vt_script_compile(vt_isolate *iso, vt_value source, const vt_origin *origin);
// The same from UTF-8, without making a string first.
VT_API vt_script vt_script_compile_utf8(vt_isolate *iso, const char *bytes, size_t length,
                                        const vt_origin *origin);
// A script that runs in the current context, whichever is current when it is run. Any other script runs in
// the context that is current then.
VT_API vt_script vt_script_bind(vt_isolate *iso, vt_script script);
// Runs the script, and returns the value of its last statement. Jobs wait for vt_isolate_run_jobs(). Throws.
VT_API vt_value vt_script_run(vt_isolate *iso, vt_script script);

// The parameters of a function for vt_function_compile(), and what it sees beyond the globals.
typedef struct {
    const vt_value *parameters; // strings, each an identifier
    size_t parameter_count;
    const vt_value
        *scopes; // objects whose properties it sees as variables, as in `with`; the last is innermost
    size_t scope_count;
} vt_function_head;

// Compiles the string `body` as the body of an anonymous function of the current context, as CommonJS
// loaders do. Lines are counted from the start of `body`. `head` and `origin` may be null. Throws a
// SyntaxError.
VT_API vt_value vt_function_compile(vt_isolate *iso, vt_value body, const vt_function_head *head,
                                    const vt_origin *origin);

// The script whose text defines `function`; empty for a builtin, host or bound function. If that text is a
// module or an eval, the script serves for questions but cannot be run.
VT_API vt_script vt_function_script(vt_isolate *iso, vt_value function);
// Where `function` starts in its script: an offset in UTF-16 code units, or -1 if it has no script.
VT_API int32_t vt_function_offset(vt_isolate *iso, vt_value function);
// The script or module of the innermost running function, or of the one that evaluated its text. Empty if
// none runs. In a vt_import_callback it is the importer.
VT_API vt_script vt_script_current(vt_isolate *iso);

// Positive, and different for each compile in an isolate.
VT_API int32_t vt_script_id(vt_isolate *iso, vt_script script);
// These two give what the origin had, or undefined.
VT_API vt_value vt_script_name(vt_isolate *iso, vt_script script);
VT_API vt_value vt_script_host_data(vt_isolate *iso, vt_script script);
// The value in its last `//# sourceURL=` or `//# sourceMappingURL=` comment, or undefined. Throws when out of
// memory.
VT_API vt_value vt_script_source_url(vt_isolate *iso, vt_script script);
VT_API vt_value vt_script_source_map_url(vt_isolate *iso, vt_script script);

// Both count from zero, and include the origin's offsets.
typedef struct {
    int32_t line, column;
} vt_position;

// Of an offset in UTF-16 code units. An offset past the end counts as the end.
VT_API vt_position vt_script_position(vt_isolate *iso, vt_script script, uint32_t offset);
