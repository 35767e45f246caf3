// os_time_zone.h: the system's time zone.
#pragma once

#include "base/compiler.h"

typedef struct {
    int32_t offset_seconds;   // east of UTC
    const char *abbreviation; // such as "CET"; lives as long as the zone
} ZoneState;

// Takes note of a change to the system's settings.
void os_time_zone_reload(void);
ZoneState os_time_zone_at(int64_t epoch_seconds);

enum { ZONE_NAME_SIZE = 64 };

// The system's zone by its IANA name, as far as its settings show one. Else whatever TZ holds, or "UTC".
void os_time_zone_name(char name[ZONE_NAME_SIZE]);
// Reads a zone's file in the system's database, if it has at most `capacity` bytes. Gives its size, which is
// zero if there is none.
size_t os_read_time_zone(const char *name, uint8_t *buffer, size_t capacity);
