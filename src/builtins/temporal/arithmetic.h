// arithmetic.h: adds spans of time to moments, and finds, rounds and totals the spans between them.
//
// The two ends of a span have one type, calendar and zone. The first is the origin that months and days are
// counted from.
#pragma once

#include "builtins/temporal/duration.h"

// Gives the day as an int32. #sec-temporal-calendardateadd
Value add_to_date(Isolate *iso, CalendarId calendar, int32_t days, const DateSpan *span, Overflow overflow);
// Of a PlainDateTime, or of a ZonedDateTime, where a day is no fixed number of hours. Checks the date's
// limits.
Value add_span(Isolate *iso, Moment *m, const Span *span, Overflow overflow);

// With no unit larger than `largest`. If that is a unit of time, all is in `time`.
Value span_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit largest, Span *span);
// The same, rounded. #sec-temporal-roundrelativeduration
Value rounded_span_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit largest,
                           Rounding rounding, Span *span);
// Gives a number. #sec-temporal-totalrelativeduration
Value total_between(Isolate *iso, const Moment *from, const Moment *to, TimeUnit unit);

// The largest unit that a span's time is spread over. In a zone, 24 hours need not make a day.
static inline TimeUnit balancing_unit(const Moment *origin, TimeUnit largest)
{
    return origin->zone ? MAX(largest, UNIT_HOUR) : largest;
}
