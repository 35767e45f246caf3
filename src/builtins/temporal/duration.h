// duration.h: durations as scripts see them, and as arithmetic needs them.
#pragma once

#include "builtins/temporal/moment.h"

// Years, months, weeks and days, indexed by TimeUnit.
typedef struct {
    int64_t fields[UNIT_DAY + 1];
} DateSpan;

// #sec-temporal-internal-duration-records
typedef struct {
    DateSpan date;
    Nanoseconds time;
} Span;

Atom duration_field_name(TimeUnit unit);

// #sec-temporal-isvalidduration, as a RangeError.
Value check_duration(Isolate *iso, const Duration *duration);
// Both check it.
Value duration_construct(Isolate *iso, const Duration *duration, Value new_target);
static inline Value duration_new(Isolate *iso, const Duration *duration)
{
    return duration_construct(iso, duration, VALUE_HOLE);
}

// #sec-tointegerifintegral
Value to_duration_field(Isolate *iso, Value v, TimeUnit unit);
// Overwrites the fields that the bag has, and checks nothing more.
// #sec-temporal-totemporalpartialdurationrecord
Value read_duration_fields(Isolate *iso, Value bag, Duration *duration);

// #sec-temporal-defaulttemporallargestunit
TimeUnit largest_unit_of(const Duration *duration);
Span duration_to_span(const Duration *duration);
// Spreads the time over the units from `largest` down; over days too if that is a date unit. The result may
// be invalid. #sec-temporal-temporaldurationfrominternal
Duration span_to_duration(const Span *span, TimeUnit largest);

int date_span_sign(const DateSpan *date);
// With its days as 24 hours each.
static inline Nanoseconds span_ns(const Span *span)
{
    return days_to_ns(span->date.fields[UNIT_DAY]) + span->time;
}
// A RangeError if a count of nanoseconds is too large for a duration.
Value check_duration_ns(Isolate *iso, Nanoseconds ns);
