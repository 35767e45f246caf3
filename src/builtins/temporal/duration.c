// duration.c: reads, checks and balances durations.
//
// A field is a double, so it may be rounded. Sums of fields are exact.
#include "builtins/temporal/duration.h"

#include <math.h>

#define MAX_CALENDAR_FIELD 0xFFFFFFFFU
#define MAX_DURATION_NS (((Nanoseconds)MAX_SAFE_INTEGER + 1) * NS_PER_SECOND - 1)

Atom duration_field_name(TimeUnit unit)
{
    static const uint16_t names[UNIT_COUNT] = {
        ATOM_years,   ATOM_months,  ATOM_weeks,        ATOM_days,         ATOM_hours,
        ATOM_minutes, ATOM_seconds, ATOM_milliseconds, ATOM_microseconds, ATOM_nanoseconds};
    return names[unit];
}

TimeUnit largest_unit_of(const Duration *duration)
{
    TimeUnit unit = UNIT_YEAR;
    while (unit < UNIT_NANOSECOND && duration->fields[unit] == 0)
        unit++;
    return unit;
}

int duration_sign(const Duration *duration)
{
    double first = duration->fields[largest_unit_of(duration)];
    return SIGN(first);
}

void negate_duration(Duration *duration)
{
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++)
        duration->fields[unit] = 0 - duration->fields[unit];
}

Nanoseconds duration_ns_from(const Duration *duration, TimeUnit first)
{
    Nanoseconds sum = 0;
    for (TimeUnit unit = first; unit < UNIT_COUNT; unit++) {
        double field = duration->fields[unit];
        if (field != 0)
            sum += fabs(field) < 0x1p63 ? (Nanoseconds)(int64_t)field * unit_length(unit)
                                        : (Nanoseconds)field * unit_length(unit);
    }
    return sum;
}

Value check_duration_ns(Isolate *iso, Nanoseconds ns)
{
    if (MAGNITUDE(ns) > MAX_DURATION_NS)
        return throw_range_error(iso, "A duration of %g seconds is too long",
                                 exact_quotient(ns, NS_PER_SECOND));
    return VALUE_UNDEFINED;
}

static COLD Value check_unusual_duration(Isolate *iso, const Duration *duration)
{
    int sign = duration_sign(duration);
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++) {
        double field = duration->fields[unit];
        Key name = atom_key(duration_field_name(unit));
        if (field * sign < 0)
            return throw_range_error(iso, "The fields of a duration must have one sign, but %K is %g", name,
                                     field);
        // The second bound is loose, and only keeps the exact sum within 128 bits.
        if (fabs(field) > (is_calendar_unit(unit) ? MAX_CALENDAR_FIELD : 0x1p90 / (double)unit_length(unit)))
            return throw_range_error(iso, "A duration of %g %K is too long", field, name);
    }
    return check_duration_ns(iso, duration_ns_from(duration, UNIT_DAY));
}

Value check_duration(Isolate *iso, const Duration *duration)
{
    double least = 0, most = 0;
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++) {
        least = MIN(least, duration->fields[unit]);
        most = MAX(most, duration->fields[unit]);
    }
    bool is_plainly_valid = (least == 0 || most == 0) && most - least <= MAX_CALENDAR_FIELD;
    return LIKELY(is_plainly_valid) ? VALUE_UNDEFINED : check_unusual_duration(iso, duration);
}

Value duration_construct(Isolate *iso, const Duration *duration, Value new_target)
{
    TRY(check_duration(iso, duration));
    TemporalDuration *object = as_pointer(TRY(temporal_object_new(iso, TEMPORAL_Duration, new_target)));
    object->duration = *duration;
    return from_cell(object);
}

Value to_duration_field(Isolate *iso, Value v, TimeUnit unit)
{
    if (is_int(v))
        return v;
    double number = TRY_NUMBER(to_number(iso, v));
    if (!isfinite(number) || number != trunc(number))
        return throw_range_error(iso, "%K must be an integer, not %V", atom_key(duration_field_name(unit)),
                                 v);
    return from_number(number + 0);
}

Value read_duration_fields(Isolate *iso, Value bag, Duration *duration)
{
    static const uint8_t by_name[UNIT_COUNT] = {UNIT_DAY,    UNIT_HOUR,  UNIT_MICROSECOND, UNIT_MILLISECOND,
                                                UNIT_MINUTE, UNIT_MONTH, UNIT_NANOSECOND,  UNIT_SECOND,
                                                UNIT_WEEK,   UNIT_YEAR};
    bool has_any = false;
    for (size_t i = 0; i < UNIT_COUNT && is_object(bag); i++) {
        Value v = TRY(object_get(iso, as_object(bag), atom_key(duration_field_name(by_name[i]))));
        if (!is_undefined(v)) {
            duration->fields[by_name[i]] = TRY_NUMBER(to_duration_field(iso, v, by_name[i]));
            has_any = true;
        }
    }
    return has_any ? VALUE_UNDEFINED
                   : throw_type_error(iso, "%V has no property of a duration, such as days", bag);
}

Value to_duration(Isolate *iso, Value v, Duration *duration)
{
    if (as_duration(v)) {
        *duration = *as_duration(v);
        return VALUE_UNDEFINED;
    }
    *duration = (Duration){0};
    if (is_object(v))
        TRY(read_duration_fields(iso, v, duration));
    else if (!parse_duration(TRY_REQUIRE_TEXT(iso, v, "Temporal.Duration"), duration))
        return throw_range_error(iso, "Invalid Temporal.Duration string: %V", v);
    return check_duration(iso, duration);
}

Span duration_to_span(const Duration *duration)
{
    Span span = {.time = duration_ns_from(duration, UNIT_HOUR)};
    for (TimeUnit unit = 0; unit <= UNIT_DAY; unit++)
        span.date.fields[unit] = (int64_t)duration->fields[unit];
    return span;
}

Duration span_to_duration(const Span *span, TimeUnit largest)
{
    Duration duration = {0};
    for (TimeUnit unit = 0; unit <= UNIT_DAY; unit++)
        duration.fields[unit] = (double)span->date.fields[unit];
    if (span->time == 0)
        return duration;
    largest = MAX(largest, UNIT_DAY);
    Nanoseconds count = divide_ns(span->time, unit_length(largest));
    duration.fields[largest] += count == (int64_t)count ? (double)(int64_t)count : (double)count;
    int64_t rest = (int64_t)(span->time - count * unit_length(largest));
    for (TimeUnit unit = largest + 1; unit < UNIT_COUNT; unit++)
        duration.fields[unit] = time_field(rest, unit);
    return duration;
}

int date_span_sign(const DateSpan *date)
{
    for (TimeUnit unit = 0; unit <= UNIT_DAY; unit++)
        if (date->fields[unit])
            return SIGN(date->fields[unit]);
    return 0;
}
