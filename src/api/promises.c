// promises.c: promises.
#include "api/api.h"
#include "vm/promise.h"

_Static_assert((int)VT_PENDING == PROMISE_PENDING && (int)VT_FULFILLED == PROMISE_FULFILLED &&
                   (int)VT_REJECTED == PROMISE_REJECTED,
               "the public states are the engine's");

static bool is_promise(Value v) { return is_object_of(v, CLASS_Promise); }
#define UNWRAP_PROMISE(handle) ((Promise *)as_pointer(UNWRAP_IF(is_promise, handle, "a promise")))

// A promise that follows a thenable is still pending, so the right to settle it is kept apart.
vt_value vt_promise_new(vt_isolate *isolate)
{
    API_ENTER_CONTEXT(isolate);
    Promise *promise = promise_new(iso);
    object_set_private(iso, &promise->object, SYMBOL_KEY(host_may_settle), VALUE_TRUE);
    return wrap(iso, from_cell(promise));
}

static bool take_right_to_settle(Isolate *iso, Promise *promise)
{
    if (!is_true(object_get_private(&promise->object, SYMBOL_KEY(host_may_settle))))
        return false;
    object_set_private(iso, &promise->object, SYMBOL_KEY(host_may_settle), VALUE_FALSE);
    return true;
}

bool vt_promise_resolve(vt_isolate *isolate, vt_value promise, vt_value value)
{
    API_ENTER_SCRIPT(isolate);
    Promise *target = UNWRAP_PROMISE(promise);
    return !take_right_to_settle(iso, target) || api_status(iso, promise_resolve(iso, target, UNWRAP(value)));
}

void vt_promise_reject(vt_isolate *isolate, vt_value promise, vt_value reason)
{
    API_ENTER_SCRIPT(isolate);
    Promise *target = UNWRAP_PROMISE(promise);
    if (take_right_to_settle(iso, target))
        promise_reject(iso, target, UNWRAP(reason));
}

vt_promise_state vt_promise_get_state(vt_value promise)
{
    return (vt_promise_state)UNWRAP_PROMISE(promise)->state;
}

vt_value vt_promise_get_result(vt_isolate *isolate, vt_value promise)
{
    const Promise *target = UNWRAP_PROMISE(promise);
    return target->state == PROMISE_PENDING ? vt_undefined() : wrap(&api_of(isolate)->engine, target->result);
}

bool vt_promise_has_handler(vt_value promise) { return UNWRAP_PROMISE(promise)->is_handled; }

void vt_isolate_on_rejection(vt_isolate *isolate, vt_rejection_callback callback)
{
    api_of(isolate)->on_rejection = callback;
}

void api_track_rejection(Isolate *iso, Object *promise, bool now_handled)
{
    ApiIsolate *api = api_of_engine(iso);
    if (!api->on_rejection)
        return;
    CallOut call_out;
    call_out_begin(iso, &call_out);
    api->on_rejection(&api->public,
                      now_handled ? VT_HANDLER_ADDED_AFTER_REJECTION : VT_REJECTED_WITHOUT_HANDLER,
                      wrap(iso, from_cell(promise)));
    call_out_end_quietly(iso, &call_out);
}
