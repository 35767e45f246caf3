// units.h: Temporal's units of time, and counts of nanoseconds.
#pragma once

#include "builtins/date/calendar.h"

// From the largest down, so the larger of two is their MIN. A duration has a field for each.
typedef enum {
    UNIT_YEAR,
    UNIT_MONTH,
    UNIT_WEEK,
    UNIT_DAY,
    UNIT_HOUR,
    UNIT_MINUTE,
    UNIT_SECOND,
    UNIT_MILLISECOND,
    UNIT_MICROSECOND,
    UNIT_NANOSECOND,
    UNIT_COUNT,
    // Only options take these.
    UNIT_AUTO = UNIT_COUNT,
    UNIT_UNSET,
} TimeUnit;

// What follows the number of each in the text of a duration, down to seconds.
#define DURATION_LETTERS "YMWDHMS"

// An instant needs 74 bits, and a duration 84.
typedef __int128 Nanoseconds;

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND (NS_PER_MS * MS_PER_SECOND)
#define NS_PER_MINUTE (NS_PER_MS * MS_PER_MINUTE)
#define NS_PER_HOUR (NS_PER_MS * MS_PER_HOUR)
#define NS_PER_DAY (NS_PER_MS * MS_PER_DAY)

enum { SECONDS_PER_DAY = MS_PER_DAY / MS_PER_SECOND, MAX_EPOCH_DAYS = 100000000 };

#define SIGN(x) (((x) > 0) - ((x) < 0))
#define MAGNITUDE(x) ((x) < 0 ? -(x) : (x))

static inline bool is_calendar_unit(TimeUnit unit) { return unit < UNIT_DAY; }
static inline bool is_date_unit(TimeUnit unit) { return unit <= UNIT_DAY; }

// Of a day of 24 hours, or a smaller unit.
static inline int64_t unit_length(TimeUnit unit)
{
    static const int64_t lengths[UNIT_COUNT] = {
        [UNIT_DAY] = NS_PER_DAY, NS_PER_HOUR, NS_PER_MINUTE, NS_PER_SECOND, NS_PER_MS, 1000, 1};
    return lengths[unit];
}

// How many of an hour, or of a smaller unit, make the next larger one.
static inline int32_t unit_radix(TimeUnit unit)
{
    return unit == UNIT_HOUR ? 24 : unit <= UNIT_SECOND ? 60 : 1000;
}

static inline Nanoseconds days_to_ns(int64_t days) { return (Nanoseconds)days * NS_PER_DAY; }

// Rounded down. A day is a multiple of 2^16 ns, and what is left of an instant without those fits 64 bits.
static inline int64_t ns_to_days(Nanoseconds ns)
{
    Nanoseconds coarse = ns >> 16;
    if (LIKELY(coarse == (int64_t)coarse))
        return floor_divide((int64_t)coarse, NS_PER_DAY >> 16);
    return (int64_t)(ns / NS_PER_DAY - (ns % NS_PER_DAY < 0));
}

static inline int64_t time_of_day(Nanoseconds ns) { return (int64_t)(ns - days_to_ns(ns_to_days(ns))); }

// Rounded down, of an instant.
static inline int64_t ns_to_ms(Nanoseconds ns)
{
    return ns_to_days(ns) * MS_PER_DAY + time_of_day(ns) / NS_PER_MS;
}
static inline int64_t ns_to_seconds(Nanoseconds ns) { return floor_divide(ns_to_ms(ns), MS_PER_SECOND); }

// The hour, minute or smaller field of a time of day. Constant divisors make it a few multiplications.
static inline int32_t time_field(int64_t time, TimeUnit unit)
{
    switch (unit) {
    case UNIT_HOUR: return (int32_t)(time / NS_PER_HOUR);
    case UNIT_MINUTE: return (int32_t)(time / NS_PER_MINUTE % 60);
    case UNIT_SECOND: return (int32_t)(time / NS_PER_SECOND % 60);
    case UNIT_MILLISECOND: return (int32_t)(time / NS_PER_MS % 1000);
    case UNIT_MICROSECOND: return (int32_t)(time / 1000 % 1000);
    default: return (int32_t)(time % 1000);
    }
}
