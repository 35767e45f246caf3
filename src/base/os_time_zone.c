// os_time_zone.c: the system's time zone, from the C library.
#include "base/os_time_zone.h"

#include <time.h>

#include "base/os_sync.h"

// The C library has a lock of its own, but TSan cannot see it, and would report races in every host.
static OsLock zone_lock;

void os_time_zone_reload(void)
{
    os_lock(&zone_lock);
    tzset();
    os_unlock(&zone_lock);
}

ZoneState os_time_zone_at(int64_t epoch_seconds)
{
    time_t seconds = epoch_seconds;
    struct tm fields;
    os_lock(&zone_lock);
    bool is_known = localtime_r(&seconds, &fields);
    os_unlock(&zone_lock);
    return is_known ? (ZoneState){(int32_t)fields.tm_gmtoff, fields.tm_zone} : (ZoneState){0, "UTC"};
}
