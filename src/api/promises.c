// promises.c: promises, and running the engine's queues.
#include <math.h>

#include "api/api.h"
#include "base/os_sync.h"
#include "vm/jobs.h"
#include "vm/promise.h"
#include "vm/waiters.h"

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
    API_ENTER_CONTEXT(isolate);
    Promise *target = UNWRAP_PROMISE(promise);
    return !take_right_to_settle(iso, target) || api_status(iso, promise_resolve(iso, target, UNWRAP(value)));
}

void vt_promise_reject(vt_isolate *isolate, vt_value promise, vt_value reason)
{
    API_ENTER_CONTEXT(isolate);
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

// Fails only on termination.
static Value drain_jobs(Isolate *iso)
{
    while (is_exception(run_jobs(iso))) {
        if (is_terminating(iso))
            return VALUE_EXCEPTION;
        api_report_uncaught(iso);
    }
    return VALUE_UNDEFINED;
}

bool vt_isolate_run_jobs(vt_isolate *isolate)
{
    API_ENTER(isolate);
    return api_status(iso, drain_jobs(iso));
}

// Sleeping in slices keeps termination prompt.
#define LONGEST_SLEEP_MILLISECONDS 5.0

// Whether any work was done, or a failure.
static Value run_tasks(Isolate *iso, bool wait)
{
    for (;;) {
        TRY(poll_interrupts(iso));
        double delay = waiters_settle(iso);
        if (has_pending_jobs(iso)) {
            TRY(drain_jobs(iso));
            return VALUE_TRUE;
        }
        if (!wait || isinf(delay))
            return VALUE_FALSE;
        os_wait(&iso->guard.interrupts, 0, (uint64_t)(fmin(delay, LONGEST_SLEEP_MILLISECONDS) * 1e6));
    }
}

bool vt_isolate_run_tasks(vt_isolate *isolate, bool wait)
{
    API_ENTER_CONTEXT(isolate);
    return api_maybe(iso, run_tasks(iso, wait)) == VT_YES;
}
