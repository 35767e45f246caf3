// zone.h: time zones, by IANA name or as a fixed offset.
//
// An isolate has one cell for each identifier. A zone's rules come from the system's database, which is the
// one that Date follows and is usually newer than ICU's; only where that has no file do they come from ICU.
#pragma once

#include "builtins/date/zone_rules.h"
#include "builtins/temporal/units.h"
#include "vm/string.h"
#include "vm/value_list.h"

enum { MAX_ZONE_NAME_LENGTH = ZONE_NAME_SIZE - 1 };

// A record.
typedef struct TimeZone {
    Cell cell;
    String *id;      // flat; "Asia/Calcutta" in the database's letter case, or "+05:30"
    String *primary; // interned; "Asia/Kolkata", which all names of the zone share
    Value rules;     // a ZoneRules cell; null if they are ICU's; a hole until they are needed
    // The period that was last asked for, as numbers of seconds.
    Value start, end, offset;
    struct TimeZone *next; // in the isolate's table
} TimeZone;

static inline void set_zone_period(TimeZone *zone, ZonePeriod period)
{
    // Far beyond Temporal's range, and exact as a double.
    const int64_t endless = INT64_C(1) << 52;
    zone->start = from_double((double)MAX(period.start, -endless));
    zone->end = from_double((double)MIN(period.end, endless));
    zone->offset = from_int(period.state.offset_seconds);
}

// These give a TimeZone cell.
// A name in any letter case, or an offset in minutes. A RangeError for anything else.
Value zone_from_identifier(Isolate *iso, Text identifier);
Value zone_from_offset(Isolate *iso, int32_t seconds);
// The host's choice for this isolate, or the system's. If that has no known name, the offset that it has now.
Value default_zone(Isolate *iso);

// #sec-temporal-timezoneequals
static inline bool same_zone(const TimeZone *a, const TimeZone *b) { return a->primary == b->primary; }

// Appends the primary identifiers as strings, in order. Needs ICU.
// #sec-availableprimarytimezoneidentifiers
Value list_primary_zones(Isolate *iso, ValueList *list);

// Gives seconds east of UTC, as an int32. Can fail.
Value zone_offset_at(Isolate *iso, TimeZone *zone, int64_t epoch_seconds);
// The first change of offset after a second, or the last one before it. Gives its second, or null if
// there is none in Temporal's range.
Value zone_transition(Isolate *iso, TimeZone *zone, int64_t epoch_seconds, bool is_next);

// The offsets under which a wall clock can show one reading.
typedef struct {
    int32_t count;         // zero if the clock skips the reading, two if it repeats it
    int32_t before, after; // in seconds; they differ only around a transition
    int64_t transition;    // the second at which the clock skips
} WallOffsets;

Value zone_offsets_for_wall(Isolate *iso, TimeZone *zone, int64_t wall_seconds, WallOffsets *offsets);

// In seconds, with halves away from zero.
static inline int32_t offset_to_the_minute(int32_t offset) { return (offset + SIGN(offset) * 30) / 60 * 60; }
