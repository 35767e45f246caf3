// zone_rules.h: the history of one time zone, from the system's database. ICU has no part in it.
#pragma once

#include "base/os_time_zone.h"
#include "vm/cell.h"

// A Bytes cell with no pointers in it.
typedef struct ZoneRules ZoneRules;

// The seconds from `start` up to `end`. Neighbours may have the same offset.
typedef struct {
    ZoneState state;
    int64_t start, end; // INT64_MIN and INT64_MAX where there is no change
} ZonePeriod;

// Takes a name in the database's letter case, "UTC", or an offset such as "+05:30". A hole if there is no
// such zone. Can fail.
Value zone_rules_load(Isolate *iso, const char *name);
const char *zone_rules_name(const ZoneRules *rules);
ZonePeriod zone_period_at(const ZoneRules *rules, int64_t epoch_seconds);
