// napi.h: Node-API, for hosts that load native addons or call that API themselves.
//
// A host that prefers Node's own node_api.h includes it before this file.
#pragma once

#include "handles.h"

#ifndef NAPI_AUTO_LENGTH
#include "napi_types.h"
// Comes second, since it needs the types.
#include "napi_functions.h"
#endif

// What addons need from their host. Any member may be null. Each is called on the isolate's thread.
//
// Results come back to that thread as tasks: see vt_isolate_run_tasks() and vt_isolate_on_post().
typedef struct {
    // Has `run(work)` called once on another thread, or returns false. Without this hook, async work runs
    // as a task on the isolate's thread.
    bool (*run_in_background)(void (*run)(void *work), void *work, void *data);
    // The answer to napi_get_uv_event_loop(), which fails without it.
    struct uv_loop_s *(*event_loop)(void *data);
    // Runs that loop until a task is posted, or less long. For vt_napi_env_dispose(), since an addon's
    // cleanup may need the loop. It may not run scripts or tasks.
    void (*wait)(void *data);
    // Is told of an exception that Node only warns of: one that a thread-safe function leaves, in an addon
    // that was built for a version below 10.
    void (*warn)(vt_value exception, void *data);
    void *data;
} vt_napi_host;

// An environment for the current context, which it keeps alive. `host` may be null. Null if memory is short.
VT_API napi_env vt_napi_env_new(vt_isolate *iso, const vt_napi_host *host);

// Loads the addon at `path` into the current context, and returns its exports: the same ones, if it is there
// already. The addon gets an environment of its own, which shares the host and the lifetime of `env`. Throws.
VT_API vt_value vt_napi_load(napi_env env, const char *path);

// Whether async work, or a thread-safe function that holds the loop, is bound to post a task.
VT_API bool vt_napi_is_busy(napi_env env);

// Ends `env` and the environments of its addons: waits for async work, then runs the cleanup hooks and the
// finalizers. The addons' functions throw from then on. No script may be running. Disposing of the isolate
// does this for the environments that are left.
VT_API void vt_napi_env_dispose(napi_env env);

// A napi_value is a local handle.
static inline napi_value vt_value_to_napi(vt_value value) { return (napi_value)value; }
static inline vt_value vt_value_from_napi(napi_value value) { return (vt_value)value; }
