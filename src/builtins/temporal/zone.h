// zone.h: time zones, by IANA name or as a fixed offset.
//
// An isolate has one cell for each identifier. Without ICU the only name is UTC.
#pragma once

#include "builtins/temporal/units.h"
#include "vm/string.h"
#include "vm/value_list.h"

enum { MAX_ZONE_NAME_LENGTH = 63 };

// A record.
typedef struct TimeZone {
    Cell cell;
    String *id;                  // flat; "Asia/Calcutta" in the database's letter case, or "+05:30"
    String *primary;             // interned; "Asia/Kolkata", which all names of the zone share
    Value offset;                // in seconds; a hole if the zone has a history
    struct ZoneHistory *history; // null until it is needed
    struct TimeZone *next;       // in the isolate's table
} TimeZone;

// These give a TimeZone cell.
// A name in any letter case, or an offset in minutes. A RangeError for anything else.
Value zone_from_identifier(Isolate *iso, Text identifier);
Value zone_from_offset(Isolate *iso, int32_t seconds);
// The host's choice for this isolate, or the system's. Without its rules, the offset that it has now.
Value default_zone(Isolate *iso);

// #sec-temporal-timezoneequals
static inline bool same_zone(const TimeZone *a, const TimeZone *b) { return a->primary == b->primary; }

// Appends the primary identifiers as strings, in order. #sec-availableprimarytimezoneidentifiers
Value list_primary_zones(Isolate *iso, ValueList *list);

// Gives seconds east of UTC, as an int32. Can fail for memory.
Value zone_offset_at(Isolate *iso, TimeZone *zone, int64_t epoch_seconds);
// The first change of offset after a second, or the last one before it. Gives its second, or null.
Value zone_transition(Isolate *iso, TimeZone *zone, int64_t epoch_seconds, bool is_next);

// The offsets under which a wall clock can show one reading.
typedef struct {
    int32_t count;         // zero if the clock skips the reading, two if it repeats it
    int32_t before, after; // in seconds; they differ only around a transition
    int64_t transition;    // its second
} WallOffsets;

Value zone_offsets_for_wall(Isolate *iso, TimeZone *zone, int64_t wall_seconds, WallOffsets *offsets);

// In seconds, with halves away from zero.
static inline int32_t offset_to_the_minute(int32_t offset) { return (offset + SIGN(offset) * 30) / 60 * 60; }
