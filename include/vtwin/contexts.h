// contexts.h: contexts, each a global object with its own builtins.
#pragma once

#include "functions.h"

// It lives while a handle or one of its objects does.
VT_API vt_context vt_context_new(vt_isolate *iso);
// Makes `context` current until the matching vt_context_exit(). Entries nest.
VT_API void vt_context_enter(vt_isolate *iso, vt_context context);
// Returns to the context that was current before the last entry.
VT_API void vt_context_exit(vt_isolate *iso);

// Empty if there is none. In a host function it is the context in which that function was made.
static inline vt_context vt_context_current(vt_isolate *iso)
{
    return iso->current_context->bits ? (vt_context)vt_handle_new(iso, *iso->current_context) : NULL;
}

// The context that the host entered last, whatever has been called since. Empty if there is none.
VT_API vt_context vt_context_entered(vt_isolate *iso);
// The context's `globalThis`.
VT_API vt_value vt_context_global(vt_isolate *iso, vt_context context);

// Whether `eval` and the Function constructors work, as at first, or throw an EvalError.
VT_API void vt_context_allow_eval(vt_context context, bool is_allowed);
VT_API bool vt_context_allows_eval(vt_context context);

// Whether scripts of the context may compile a WebAssembly module; if not, they get a CompileError. `source`
// is an empty string.
typedef bool (*vt_wasm_callback)(vt_context context, vt_value source);
// Sets that callback. With none, as at first, they may.
VT_API void vt_isolate_on_wasm(vt_isolate *iso, vt_wasm_callback callback);

// Fields that the context keeps for the host. Each holds a handle's target, undefined at first, or a pointer.
enum { VT_CONTEXT_FIELD_LIMIT = 4096 };

// One more than the highest index that has been set.
VT_API uint32_t vt_context_field_count(vt_context context);
// `handle` is a local handle of any type, and `index` is below VT_CONTEXT_FIELD_LIMIT.
VT_API void vt_context_set_field(vt_isolate *iso, vt_context context, uint32_t index, const void *handle);
VT_API vt_value vt_context_get_field(vt_isolate *iso, vt_context context, uint32_t index);
// The same for pointers. The second gives null unless one was stored.
VT_API void vt_context_set_pointer(vt_isolate *iso, vt_context context, uint32_t index, void *pointer);
VT_API void *vt_context_get_pointer(vt_context context, uint32_t index);

// Serves a call of `console[method]`, such as "log" or "groupEnd".
typedef void (*vt_console_callback)(const char *method, vt_call *call);

// Contexts that are made while this callback is set get a `console` with all the standard methods, which go
// to the callback of the moment. For one that prints, see vt_host_install_console().
VT_API void vt_isolate_on_console(vt_isolate *iso, vt_console_callback callback);
