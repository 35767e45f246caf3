// promises.h: promises.
#pragma once

#include "handles.h"

// A pending promise, for the host to settle.
VT_API vt_value vt_promise_new(vt_isolate *iso);
// Resolves a promise from vt_promise_new(), unless it has been resolved or rejected. Throws on termination.
VT_API bool vt_promise_resolve(vt_isolate *iso, vt_value promise, vt_value value);
// Rejects it likewise.
VT_API void vt_promise_reject(vt_isolate *iso, vt_value promise, vt_value reason);

typedef enum { VT_PENDING, VT_FULFILLED, VT_REJECTED } vt_promise_state;

// How far a promise has come.
VT_API vt_promise_state vt_promise_get_state(vt_value promise);
// The value or the reason of a promise that is settled; undefined for a pending one.
VT_API vt_value vt_promise_get_result(vt_isolate *iso, vt_value promise);
// Whether something has waited for the promise, with `then` or `await`.
VT_API bool vt_promise_has_handler(vt_value promise);
// Makes it count as such, so that its rejection is not reported.
VT_API void vt_promise_mark_handled(vt_value promise);
// What the original `then` returns. Either handler may be undefined.
VT_API vt_value vt_promise_then(vt_isolate *iso, vt_value promise, vt_value on_fulfilled,
                                vt_value on_rejected);

typedef enum {
    VT_REJECTED_WITHOUT_HANDLER,
    VT_HANDLER_ADDED_AFTER_REJECTION,
} vt_rejection_event;

// Is told of these events as they happen. It should run no script.
typedef void (*vt_rejection_callback)(vt_isolate *iso, vt_rejection_event event, vt_value promise);

// Sets that callback. Null removes it.
VT_API void vt_isolate_on_rejection(vt_isolate *iso, vt_rejection_callback callback);
