// performance.c: `performance.now()` and `performance.timeOrigin`.
#include <time.h>

#include "host/support.h"

static double milliseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double vt_host_milliseconds(void) { return milliseconds_on(CLOCK_MONOTONIC); }

// The function's data is its time origin in whole milliseconds, which needs no memory of its own.
void vt_host_now(vt_call *call)
{
    vt_call_return(call,
                   vt_number_new(call->isolate, vt_host_milliseconds() - (double)(uintptr_t)call->data));
}

bool vt_host_install_performance(vt_isolate *iso)
{
    static const vt_method methods[] = {{"now", 0, vt_host_now}};
    double now = vt_host_milliseconds();
    uintptr_t origin = (uintptr_t)now;
    vt_value performance = vt_host_define_object(iso, vt_host_global(iso), "performance", COUNT_OF(methods),
                                                 methods, (void *)origin);
    vt_value time_origin = vt_number_new(iso, milliseconds_on(CLOCK_REALTIME) - (now - (double)origin));
    return performance && vt_host_define_tag(iso, performance, "Performance") &&
           vt_object_define(iso, performance, vt_string_new(iso, "timeOrigin"), time_origin, VT_ENUMERABLE);
}
