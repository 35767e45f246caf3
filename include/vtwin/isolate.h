// isolate.h: the platform, isolates and contexts.
#pragma once

#include "handles.h"

// The version of these headers.
#define VT_VERSION "0.1.0"

// The version of the library.
VT_API const char *vt_version(void);

// What the isolates of a process have in common. Any thread may use it.
typedef struct vt_platform vt_platform;

// Zero is the default of each field.
typedef struct {
    bool jitless;           // interpret everything, and map no executable memory
    bool allow_threads;     // compile on a background thread, which starts when a function first gets hot
    bool has_jit_threshold; // use the next field, not the engine's own choice
    uint32_t jit_threshold; // the work that a function does before it is compiled; zero compiles at once
    bool print_bytecode;    // these four write diagnostics
    bool print_code;
    bool trace_deopt;
    bool trace_gc;
    bool gc_stress;   // collect very often
    bool verify_heap; // check the heap at each collection
} vt_platform_options;

// `options` may be null. Null if memory is short.
VT_API vt_platform *vt_platform_new(const vt_platform_options *options);
// Call it after disposing of the platform's isolates.
VT_API void vt_platform_dispose(vt_platform *platform);

// Zero is the default of each field.
typedef struct {
    size_t heap_limit;    // bytes, counting all that a script can make grow; 2 GB by default
    bool forbid_blocking; // makes Atomics.wait() a TypeError
} vt_isolate_options;

// `options` may be null. Null if memory is short.
VT_API vt_isolate *vt_isolate_new(vt_platform *platform, const vt_isolate_options *options);
// Frees the isolate and all that is in it. No script may be running in it.
VT_API void vt_isolate_dispose(vt_isolate *iso);

enum { VT_ISOLATE_DATA_COUNT = 4 };

// Pointers that the isolate keeps for the host, null at first. `index` is below VT_ISOLATE_DATA_COUNT.
VT_API void vt_isolate_set_data(vt_isolate *iso, uint32_t index, void *data);
VT_API void *vt_isolate_get_data(vt_isolate *iso, uint32_t index);

// Why scripts have been stopped.
typedef enum {
    VT_NOT_TERMINATED,
    VT_TERMINATED_BY_HOST,
    VT_TERMINATED_BY_HEAP_LIMIT,
    VT_TERMINATED_BY_DEADLINE
} vt_termination;

// Ends the running script with an exception that `catch` and `finally` never see. Scripts go on failing
// that way until vt_isolate_resume(). Safe from any thread.
VT_API void vt_isolate_terminate(vt_isolate *iso);
// Whether scripts are stopped, and why.
VT_API vt_termination vt_isolate_termination(vt_isolate *iso);
// Lets scripts run again.
VT_API void vt_isolate_resume(vt_isolate *iso);

// Runs a full garbage collection.
VT_API void vt_isolate_collect_garbage(vt_isolate *iso);
// The bytes that count towards the heap limit now.
VT_API size_t vt_isolate_memory_used(vt_isolate *iso);

// A global object with its own builtins. It lives while a handle or one of its objects does.
VT_API vt_context vt_context_new(vt_isolate *iso);
// Makes `context` current until the matching vt_context_exit(). Entries nest.
VT_API void vt_context_enter(vt_isolate *iso, vt_context context);
// Returns to the context that was current before the last entry.
VT_API void vt_context_exit(vt_isolate *iso);
// Empty if there is none. In a host function it is the context in which that function was made.
VT_API vt_context vt_context_current(vt_isolate *iso);
// The context's `globalThis`.
VT_API vt_value vt_context_global(vt_isolate *iso, vt_context context);
