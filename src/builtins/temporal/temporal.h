// temporal.h: the records behind Temporal's objects.
//
// Every type but Duration is a Moment: a day and a time of day, as a wall clock shows them. So one function
// serves a method of all seven types. Operations work on records on the stack, and only results become
// objects.
//
// Invariants:
// - What a type lacks is zero: the time of a date, the day of a time, the offset of all but a ZonedDateTime.
// - An Instant's clock shows UTC. A PlainYearMonth or PlainMonthDay holds its reference date.
// - The record in an object is within its type's limits, and never changes.
#pragma once

#include "builtins/temporal/calendar.h"
#include "builtins/temporal/zone.h"
#include "vm/object.h"

// In the order of their intrinsics.
typedef enum {
    TEMPORAL_Instant,
    TEMPORAL_ZonedDateTime,
    TEMPORAL_PlainDateTime,
    TEMPORAL_PlainDate,
    TEMPORAL_PlainTime,
    TEMPORAL_PlainYearMonth,
    TEMPORAL_PlainMonthDay,
    TEMPORAL_Duration,
} TemporalType;

// As in "Temporal.Instant".
const char *temporal_type_name(TemporalType type);

static inline bool type_is_exact(TemporalType type) { return type <= TEMPORAL_ZonedDateTime; }
static inline bool type_has_time(TemporalType type)
{
    return type <= TEMPORAL_PlainDateTime || type == TEMPORAL_PlainTime;
}
static inline bool type_has_calendar(TemporalType type)
{
    return type != TEMPORAL_Instant && type != TEMPORAL_PlainTime;
}

typedef struct {
    TimeZone *zone;   // null for all but a ZonedDateTime
    int64_t time;     // nanoseconds since midnight
    int32_t days;     // since 1970-01-01
    int32_t offset;   // seconds east of UTC
    uint8_t type;     // a TemporalType
    uint8_t calendar; // a CalendarId
} Moment;

// Whole numbers of one sign, indexed by TimeUnit. None is -0.
typedef struct {
    double fields[UNIT_COUNT];
} Duration;

// CLASS_TemporalMoment.
typedef struct {
    Object object;
    Moment moment;
} TemporalMoment;

// CLASS_TemporalDuration.
typedef struct {
    Object object;
    Duration duration;
} TemporalDuration;

// Both give null for any other value.
static inline const Moment *as_moment(Value v)
{
    return is_object_of(v, CLASS_TemporalMoment) ? &((TemporalMoment *)as_pointer(v))->moment : NULL;
}
static inline const Duration *as_duration(Value v)
{
    return is_object_of(v, CLASS_TemporalDuration) ? &((TemporalDuration *)as_pointer(v))->duration : NULL;
}

// The wall clock's reading, counted as if it were UTC.
static inline Nanoseconds moment_wall_ns(const Moment *m) { return days_to_ns(m->days) + m->time; }
// The same for a plain type; the exact time for the others.
static inline Nanoseconds moment_epoch_ns(const Moment *m)
{
    return moment_wall_ns(m) - m->offset * NS_PER_SECOND;
}

// #sec-temporal-totemporalduration: takes a Duration, a property bag or a string, and validates the result.
Value to_duration(Isolate *iso, Value v, Duration *duration);
// -1, 0 or 1.
int duration_sign(const Duration *duration);
void negate_duration(Duration *duration);
// The exact sum of the fields from `first` down, which is no calendar unit.
Nanoseconds duration_ns_from(const Duration *duration, TimeUnit first);

// Date.prototype.toTemporalInstant, of a time value.
Value instant_from_epoch_ms(Isolate *iso, double time);
