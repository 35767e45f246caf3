// performance.c: `performance.now()`.
#include <time.h>

#include "host/support.h"

static double monotonic_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

// The function's data is its time origin in whole milliseconds, which needs no memory of its own.
void vt_host_now(vt_call *call)
{
    vt_call_return(call,
                   vt_number_new(call->isolate, monotonic_milliseconds() - (double)(uintptr_t)call->data));
}

bool vt_host_install_performance(vt_isolate *iso)
{
    static const vt_method methods[] = {{"now", 0, vt_host_now}};
    void *origin = (void *)(uintptr_t)monotonic_milliseconds();
    return vt_host_define_object(iso, vt_host_global(iso), "performance", COUNT_OF(methods), methods, origin);
}
