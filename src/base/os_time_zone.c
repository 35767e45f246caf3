// os_time_zone.c: the system's time zone, from the C library.
#include "base/os_time_zone.h"

#include <time.h>

void os_time_zone_reload(void) { tzset(); }

ZoneState os_time_zone_at(int64_t epoch_seconds)
{
    time_t seconds = epoch_seconds;
    struct tm fields;
    if (!localtime_r(&seconds, &fields))
        return (ZoneState){0, "UTC"};
    return (ZoneState){(int32_t)fields.tm_gmtoff, fields.tm_zone};
}
