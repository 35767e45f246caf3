// performance.c: `performance.now()` and `performance.timeOrigin`.
//
// The origin is kept in the heap, where a context from a snapshot can be given a new one. The global object
// holds it under a private symbol.
#include <time.h>

#include "host/support.h"

static double milliseconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double vt_host_milliseconds(void) { return milliseconds_on(CLOCK_MONOTONIC); }

void vt_host_now(vt_call *call)
{
    vt_call_return(call, vt_number_new(call->isolate, vt_host_milliseconds()));
}

// The elements of a context's clock.
enum { CLOCK_ORIGIN, CLOCK_OWNER };

static vt_value clock_key(vt_isolate *iso)
{
    return vt_symbol_for(iso, VT_PRIVATE_REGISTRY, vt_string_new(iso, "vtwin.performance"));
}

static void performance_now(vt_call *call)
{
    vt_value origin = vt_object_get_index(call->isolate, call->data_value, CLOCK_ORIGIN);
    if (origin)
        vt_call_return(call, vt_number_new(call->isolate, vt_host_milliseconds() - vt_number_value(origin)));
}

static bool define_element(vt_isolate *iso, vt_value clock, int32_t index, vt_value value)
{
    return vt_object_define(iso, clock, vt_int32_new(iso, index), value,
                            VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE);
}

static bool start_clock(vt_isolate *iso, vt_value clock, vt_value performance)
{
    if (!define_element(iso, clock, CLOCK_ORIGIN, vt_number_new(iso, vt_host_milliseconds())))
        return false;
    // A script may have frozen the object.
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    vt_object_define(iso, performance, vt_string_new(iso, "timeOrigin"),
                     vt_number_new(iso, milliseconds_on(CLOCK_REALTIME)), VT_ENUMERABLE | VT_CONFIGURABLE);
    vt_try_end(iso, &ignored);
    return true;
}

bool vt_host_install_performance(vt_isolate *iso)
{
    vt_value global = vt_host_global(iso), clock = vt_object_new(iso), key = clock_key(iso);
    vt_value performance = vt_host_define_object(iso, global, "performance", 0, NULL, NULL);
    vt_value now = vt_function_new_with(
        iso, &(vt_function_options){.callback = performance_now, .data.value = clock, .is_method = true});
    return key && performance && vt_host_define(iso, performance, "now", now) &&
           vt_object_define(iso, now, vt_string_new(iso, "name"), vt_string_new(iso, "now"),
                            VT_CONFIGURABLE) &&
           vt_host_define_tag(iso, performance, "Performance") &&
           vt_object_set_private(iso, global, key, clock) &&
           define_element(iso, clock, CLOCK_OWNER, performance) && start_clock(iso, clock, performance);
}

bool vt_host_restart_performance(vt_isolate *iso)
{
    vt_value key = clock_key(iso), clock = key ? vt_object_get_private(iso, vt_host_global(iso), key) : NULL;
    if (!clock)
        return key;
    vt_value performance = vt_object_get_index(iso, clock, CLOCK_OWNER);
    return performance && start_clock(iso, clock, performance);
}
