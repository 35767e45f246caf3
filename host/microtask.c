// microtask.c: `queueMicrotask`.
#include "host/support.h"

static void queue_microtask(vt_call *call)
{
    if (vt_is_callable(vt_call_argument(call, 0)))
        vt_job_enqueue(call->isolate, call->arguments);
    else
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "The \"callback\" argument must be of type function");
}

bool vt_host_install_queue_microtask(vt_isolate *iso)
{
    return vt_object_define_methods(iso, vt_host_global(iso), 1,
                                    &(vt_method){"queueMicrotask", 1, queue_microtask}, NULL);
}
