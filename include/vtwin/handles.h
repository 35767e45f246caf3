// handles.h: how a host holds on to what lives in the garbage-collected heap.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define VT_API extern "C" __attribute__((visibility("default")))
#else
#define VT_API extern __attribute__((visibility("default")))
#endif

// One value, in the engine's encoding. The collector knows every slot that a handle points to.
typedef struct vt_slot {
    uint64_t bits;
} vt_slot;

// Local handles. Each is a pointer to a slot, or null for "empty", and is valid until its scope closes.
typedef const vt_slot *vt_value;
typedef const struct vt_context_slot *vt_context;
typedef const struct vt_script_slot *vt_script;
typedef const struct vt_module_slot *vt_module;
typedef const struct vt_message_slot *vt_message;
typedef const struct vt_stack_slot *vt_stack;

// The answer to a question that can throw.
typedef enum { VT_THROWN = -1, VT_NO = 0, VT_YES = 1 } vt_maybe;

// An instance of the engine, with its own heap. These first fields are here for the inline functions below.
typedef struct vt_isolate {
    vt_slot *next_handle, *handle_limit;
    size_t scope_depth;
    const vt_slot *current_context; // holds zero while there is none
    void *binding;                  // for a binding to another language, such as v8.h; null at first
} vt_isolate;

// Owns the local handles that are made while it is the innermost open scope. Each call of a host function
// runs in a scope of its own.
typedef struct {
    vt_slot *next_handle, *handle_limit;
} vt_scope;

// Opens a scope. Scopes close in the reverse order.
static inline vt_scope vt_scope_open(vt_isolate *iso)
{
    vt_scope scope = {iso->next_handle, iso->handle_limit};
    iso->scope_depth++;
    return scope;
}

// Closes the innermost scope, which ends its handles.
static inline void vt_scope_close(vt_isolate *iso, vt_scope scope)
{
    iso->next_handle = scope.next_handle;
    iso->handle_limit = scope.handle_limit;
    iso->scope_depth--;
}

// Makes room for more handles. For vt_handle_new().
VT_API void vt_scope_grow(vt_isolate *iso);

// A handle in the innermost scope to what `slot` holds.
static inline vt_value vt_handle_new(vt_isolate *iso, vt_slot slot)
{
    if (iso->next_handle == iso->handle_limit)
        vt_scope_grow(iso);
    *iso->next_handle = slot;
    return iso->next_handle++;
}

// Closes the innermost scope, and returns a handle to `value` in the one around it. Empty stays empty.
static inline vt_value vt_scope_escape(vt_isolate *iso, vt_scope scope, vt_value value)
{
    vt_scope_close(iso, scope);
    return value ? vt_handle_new(iso, *value) : NULL;
}

// A handle that belongs to no scope. Disposing of the isolate disposes of those that are left, so one that is
// never disposed of is what V8 calls eternal. It starts with its vt_slot.
typedef struct vt_persistent vt_persistent;

// Keeps alive what `handle`, a local handle of any type, refers to.
VT_API vt_persistent *vt_persistent_new(vt_isolate *iso, const void *handle);
// A local handle of the type that `persistent` was made from. Empty if it was weak and its target has died.
VT_API const void *vt_persistent_get(vt_isolate *iso, const vt_persistent *persistent);
// Lets go of it, and withdraws a weak callback that has not run yet. Null is ignored.
VT_API void vt_persistent_dispose(vt_isolate *iso, vt_persistent *persistent);

// What is left of the target of a weak handle.
typedef struct {
    vt_persistent *persistent; // empty now, and still to be disposed of
    void *data;
    void *pointers[2]; // what vt_object_get_pointer() gave for its first two internal fields, or null
} vt_weak_info;

// Runs soon after the collection: before a call that asked for one returns, at a script's next poll for
// interrupts, or among the tasks. It may use handles, but must not run scripts.
typedef void (*vt_weak_callback)(vt_isolate *iso, const vt_weak_info *info);

// Stops the handle from keeping its target alive. `callback` may be null. Disposing of the isolate does not
// run it: call vt_isolate_finalize_weak() for that.
VT_API void vt_persistent_make_weak(vt_isolate *iso, vt_persistent *persistent, vt_weak_callback callback,
                                    void *data);
// Undoes that, and returns the `data`.
VT_API void *vt_persistent_make_strong(vt_isolate *iso, vt_persistent *persistent);
// Whether it is weak, and its target still lives.
VT_API bool vt_persistent_is_weak(const vt_persistent *persistent);
// Empties every weak handle and runs its callback, as if its target had died. For just before disposal.
VT_API void vt_isolate_finalize_weak(vt_isolate *iso);

// Whether two local handles, of any one type, refer to the same thing in the heap. For strings, numbers and
// BigInts use vt_strict_equals().
static inline bool vt_handle_is_same(const void *a, const void *b)
{
    return ((const vt_slot *)a)->bits == ((const vt_slot *)b)->bits;
}
