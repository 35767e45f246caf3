// moment.h: checking moments, placing them in time zones, and making objects of them.
#pragma once

#include "builtins/temporal/options.h"
#include "builtins/temporal/parse.h"

static inline Intrinsic temporal_prototype(TemporalType type)
{
    return INTRINSIC_InstantPrototype + type * (INTRINSIC_ZonedDateTime - INTRINSIC_Instant);
}

// Of the type's own prototype, or of new.target's if that is no hole. Gives the object with its record
// zeroed.
Value temporal_object_new(Isolate *iso, TemporalType type, Value new_target);
// A RangeError if the moment is beyond its type's limits.
Value check_limits(Isolate *iso, const Moment *m);
// These check the limits.
Value moment_construct(Isolate *iso, const Moment *m, Value new_target);
static inline Value moment_new(Isolate *iso, const Moment *m) { return moment_construct(iso, m, VALUE_HOLE); }
Value instant_new(Isolate *iso, Nanoseconds epoch_ns);

static inline bool is_valid_epoch_ns(Nanoseconds ns) { return MAGNITUDE(ns) <= days_to_ns(MAX_EPOCH_DAYS); }
// #sec-temporal-isodatewithinlimits
static inline bool is_valid_date(int64_t days)
{
    return days >= -MAX_EPOCH_DAYS - 1 && days <= MAX_EPOCH_DAYS;
}
Value check_date(Isolate *iso, int64_t days);
// #sec-temporal-isodatetimewithinlimits
Value check_date_time(Isolate *iso, int64_t days, int64_t time);

// The wall clock's day and time as another type has them, with no zone.
Moment moment_as(const Moment *m, TemporalType type);
// #sec-temporal-roundisodatetime
void round_wall_time(Moment *m, Rounding rounding);

// These set the day, time and offset of an Instant, or of a ZonedDateTime that has its zone. They check the
// limits.
Value set_epoch_ns(Isolate *iso, Moment *m, Nanoseconds epoch_ns);
// From its day and time. #sec-temporal-getepochnanosecondsfor
Value resolve_wall_time(Isolate *iso, Moment *m, Disambiguation disambiguation);
// The same with an offset to go by. One with no seconds may be the rounded form of the zone's.
// #sec-temporal-interpretisodatetimeoffset
Value resolve_with_offset(Isolate *iso, Moment *m, UtcOffset offset, Resolution resolution);
// From its day. #sec-temporal-getstartofday
Value resolve_start_of_day(Isolate *iso, Moment *m);

// The exact times at which a ZonedDateTime's day and the next begin.
Value find_day_bounds(Isolate *iso, const Moment *m, Nanoseconds *start, Nanoseconds *end);
