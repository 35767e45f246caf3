// os_time_zone.h: the system's time zone.
#pragma once

#include "base/compiler.h"

typedef struct {
    int32_t offset_seconds;   // east of UTC
    const char *abbreviation; // such as "CET"; lives as long as the process
} ZoneState;

// Takes note of a change to the system's settings.
void os_time_zone_reload(void);
ZoneState os_time_zone_at(int64_t epoch_seconds);
