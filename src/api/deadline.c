// deadline.c: time limits.
#include "api/api.h"

#define LONGEST_MILLISECONDS 1e12

bool vt_isolate_set_deadline(vt_isolate *isolate, double milliseconds)
{
    API_REQUIRE(milliseconds >= 0, "'milliseconds' is negative or NaN");
    ApiIsolate *api = api_of(isolate);
    return api_platform_options(api->platform)->allow_threads &&
           alarm_set(&api->deadline, &api->engine.guard,
                     (uint64_t)(MIN(milliseconds, LONGEST_MILLISECONDS) * 1e6));
}

void vt_isolate_clear_deadline(vt_isolate *isolate) { alarm_cancel(&api_of(isolate)->deadline); }
