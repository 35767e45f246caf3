// grace.c: lets a host's callback finish when the script that called it has run out of time, memory or stack.
//
// Hosts seldom check calls that run no script, such as making a string or listing keys, and abort if one
// fails. A script could otherwise choose the moment at which they do.
//
// Invariant: while one piece of engine code runs, the answer changes only from yes to no. So a pass that has
// given up can count on the next poll to fail.
#include "api/api.h"
#include "base/limits.h"
#include "base/reserve.h"

// Compiled code has no activation, but checks the guard itself and then goes on in the interpreter.
static bool serves_callback(const ApiIsolate *api)
{
    uintptr_t activation = (uintptr_t)api->engine.activation;
    return api->call_out && (!activation || activation > (uintptr_t)api->call_out);
}

static bool has_time_left(ApiIsolate *api)
{
    if (is_terminating(&api->engine) || same_bits(api->call_out->exception, VALUE_TERMINATION))
        return false;
    uint64_t now = os_thread_nanoseconds();
    if (!api->grace_end)
        api->grace_end = now + HOST_GRACE_NANOSECONDS;
    // What is left of the reserve is for unwinding.
    if (reserve_is_in_use())
        api->grace_end = now;
    // The clock is another thread's if the isolate has moved.
    return now < api->grace_end && api->grace_end - now <= HOST_GRACE_NANOSECONDS;
}

bool api_grants(const Guard *guard, Grace grace)
{
    ApiIsolate *api = api_of_guard(guard);
    if (!serves_callback(api))
        return false;
    return grace == GRACE_FROM_STOPPING
               ? has_time_left(api)
               : (uintptr_t)__builtin_frame_address(0) > guard->stack_limit - HOST_GRACE_STACK;
}
