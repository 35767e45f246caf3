// units.h: compiled code that belongs to no isolate, and the code cache.
//
// A unit holds source text and bytecode. Any number of isolates, on any threads, can run one unit at once,
// and a function that one of them compiles is compiled for all. The calls here that take no isolate are safe
// from any thread.
#pragma once

#include "modules.h"

// Reference counted. Each call that returns one gives you a reference.
typedef struct vt_unit vt_unit;

typedef enum { VT_UNIT_SCRIPT, VT_UNIT_MODULE } vt_unit_kind;

// Why vt_unit_compile() failed.
typedef struct {
    char message[256]; // UTF-8
    vt_position position;
} vt_unit_error;

// Compiles UTF-8 text with no isolate, as on a background thread. `cache` and `error` may be null. Returns
// null if the text has a syntax error, or is too deeply nested or too large.
VT_API vt_unit *vt_unit_compile(const char *bytes, size_t length, vt_unit_kind kind, vt_code_cache *cache,
                                vt_unit_error *error);
// Compiles each function that has not yet been called. False if the stack or the memory does not suffice.
VT_API bool vt_unit_compile_functions(vt_unit *unit);

// The unit behind a script; see also vt_module_script() and vt_function_script().
VT_API vt_unit *vt_script_unit(vt_isolate *iso, vt_script script);
// Each makes the unit runnable in an isolate, without parsing or copying it. The unit must be of that kind.
// `origin` may be null; its `cache` and `is_eager` are not used. Throws when out of memory.
VT_API vt_script vt_script_from_unit(vt_isolate *iso, vt_unit *unit, const vt_origin *origin);
VT_API vt_module vt_module_from_unit(vt_isolate *iso, vt_unit *unit, const vt_origin *origin);

// Returns `unit`, with one more reference.
VT_API vt_unit *vt_unit_share(vt_unit *unit);
// Gives up a reference. Scripts and modules keep their own.
VT_API void vt_unit_dispose(vt_unit *unit);

// A code cache with all that has been compiled so far, so it pays to save after a script has run. It does not
// hold the source. `bytes` is null for the unit of an eval.
VT_API vt_code_cache vt_unit_save(vt_unit *unit);
// Frees what vt_unit_save() gave.
VT_API void vt_code_cache_dispose(vt_code_cache cache);
// What can be told of a cache without its source.
VT_API vt_cache_status vt_code_cache_check(const void *bytes, size_t size);
// Differs between engines that refuse each other's caches; for naming cache files.
VT_API uint32_t vt_code_cache_version(void);
