// isolate.h: the platform, isolates, and stopping scripts.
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
    bool compile_in_place;  // with allow_threads: use a thread only for deadlines
    bool allow_guard_pages; // catch SIGSEGV in place of WebAssembly bounds checks, passing on other faults
    bool has_jit_threshold; // use the next field, not the engine's own choice
    uint32_t jit_threshold; // the work that a function does before it is compiled; zero compiles at once
    bool print_bytecode;    // these four write diagnostics
    bool print_code;
    bool trace_deopt;
    bool trace_gc;
    bool perf_map;          // name compiled code for Linux perf, in /tmp/perf-PID.map
    bool gc_stress;         // collect very often
    bool verify_heap;       // check the heap at each collection
    bool expose_gc;         // give each context a global `gc()`
    bool forbid_eval;       // start each context as vt_context_allow_eval(false) leaves it
    bool abort_on_uncaught; // see vt_isolate_on_abort()
    size_t heap_limit;      // for isolates that set none
} vt_platform_options;

// Sets a field from a flag spelled as for V8, such as "--jitless", "--no-trace_gc" or
// "--max-old-space-size=64". False, with nothing changed, if there is no such flag or its value is bad.
VT_API bool vt_platform_parse_flag(vt_platform_options *options, const char *flag);

// `options` may be null. Null if memory is short.
VT_API vt_platform *vt_platform_new(const vt_platform_options *options);
// Frees it once its isolates are gone too. Null is ignored.
VT_API void vt_platform_dispose(vt_platform *platform);

// Where the bytes of ArrayBuffers come from, but for small and resizable ones. Any thread may call `release`,
// also after the isolate is gone if a vt_store outlives it.
typedef struct {
    void *(*allocate)(size_t size, void *data); // zeroed; null makes the script's request a RangeError
    void (*release)(void *bytes, size_t size, void *data);
    void *data;
} vt_allocator;

// Zero is the default of each field.
typedef struct {
    size_t heap_limit;    // bytes, counting all that a script can make grow; 2 GB by default
    bool forbid_blocking; // makes Atomics.wait() a TypeError
    bool resumes_itself;  // a termination ends with the outermost call, as in V8, not at vt_isolate_resume()
    vt_allocator allocator;
} vt_isolate_options;

// `options` may be null. Null if memory is short.
VT_API vt_isolate *vt_isolate_new(vt_platform *platform, const vt_isolate_options *options);
// Replaces the options that it was made with. A `heap_limit` of zero leaves the limit as it is.
VT_API void vt_isolate_configure(vt_isolate *iso, const vt_isolate_options *options);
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
// that way until vt_isolate_resume(). A callback that is running has a few milliseconds in which calls that
// run no script still succeed. Safe from any thread.
VT_API void vt_isolate_terminate(vt_isolate *iso);
// Whether scripts are stopped, and why.
VT_API vt_termination vt_isolate_termination(vt_isolate *iso);
// Lets scripts run again.
VT_API void vt_isolate_resume(vt_isolate *iso);

// A function of the host, with its data.
typedef void (*vt_action)(vt_isolate *iso, void *data);

// Has `action` run at the running script's next poll, or else with the next script or task. It may use
// handles and take a stack trace, but must not run scripts. Safe from any thread. False if memory is short.
VT_API bool vt_isolate_interrupt(vt_isolate *iso, vt_action action, void *data);

// Is told of misuse and of broken invariants, just before the process aborts.
typedef void (*vt_fatal_callback)(const char *where, const char *cause);
// Sets that callback, for the whole process. Null removes it.
VT_API void vt_on_fatal_error(vt_fatal_callback callback);
// Ends the process as misuse does. For bindings.
VT_API void vt_misuse(const char *call, const char *cause) __attribute__((noreturn, cold));
