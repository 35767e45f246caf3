// duration_methods.c: the builtins of Temporal.Duration.
//
// With a relativeTo, a duration is added to that moment, and the way back is measured. Without one, a day has
// 24 hours, and larger units have no length.
#include "builtins/temporal/arithmetic.h"
#include "builtins/temporal/convert.h"
#include "builtins/temporal/methods.h"

static const UnitRange all_units = {UNIT_YEAR, UNIT_NANOSECOND};

Value duration_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, temporal_type_name(TEMPORAL_Duration)));
    Duration duration = {0};
    for (TimeUnit unit = 0; unit < MIN(args.count, UNIT_COUNT); unit++)
        if (!is_undefined(args.items[unit]))
            duration.fields[unit] = TRY_NUMBER(to_duration_field(iso, args.items[unit], unit));
    return duration_construct(iso, &duration, new_target);
}

Value duration_from(Isolate *iso, Value receiver, Args args)
{
    Duration duration;
    TRY(to_duration(iso, arg(args, 0), &duration));
    return duration_new(iso, &duration);
}

Value duration_get(Isolate *iso, Value receiver, Args args)
{
    return from_number(THIS_DURATION->fields[callee_detail(args)]);
}
Value duration_get_sign(Isolate *iso, Value receiver, Args args)
{
    return from_int(duration_sign(THIS_DURATION));
}
Value duration_get_blank(Isolate *iso, Value receiver, Args args)
{
    return from_bool(duration_sign(THIS_DURATION) == 0);
}

Value duration_with(Isolate *iso, Value receiver, Args args)
{
    Duration duration = *THIS_DURATION;
    TRY(read_duration_fields(iso, arg(args, 0), &duration));
    return duration_new(iso, &duration);
}

Value duration_negated(Isolate *iso, Value receiver, Args args)
{
    Duration duration = *THIS_DURATION;
    negate_duration(&duration);
    return duration_new(iso, &duration);
}

Value duration_abs(Isolate *iso, Value receiver, Args args)
{
    const Duration *duration = THIS_DURATION;
    return duration_sign(duration) < 0 ? duration_negated(iso, receiver, args) : duration_new(iso, duration);
}

static Value require_fixed_length(Isolate *iso, TimeUnit unit)
{
    if (is_calendar_unit(unit))
        return throw_range_error(iso, "The length of %K depends on a date to start from",
                                 atom_key(duration_field_name(unit)));
    return VALUE_UNDEFINED;
}

static Value duration_of_ns(Isolate *iso, Nanoseconds ns, TimeUnit largest)
{
    TRY(check_duration_ns(iso, ns));
    Duration duration = span_to_duration(&(Span){.time = ns}, largest);
    return duration_new(iso, &duration);
}

Value duration_add(Isolate *iso, Value receiver, Args args)
{
    const Duration *duration = THIS_DURATION;
    Duration other;
    TRY(to_duration(iso, arg(args, 0), &other));
    if (callee_detail(args) == BACKWARD)
        negate_duration(&other);
    TimeUnit own_largest = largest_unit_of(duration), other_largest = largest_unit_of(&other);
    TimeUnit largest = MIN(own_largest, other_largest);
    TRY(require_fixed_length(iso, largest));
    return duration_of_ns(iso, duration_ns_from(duration, UNIT_DAY) + duration_ns_from(&other, UNIT_DAY),
                          largest);
}

// `origin` may be null if the duration has no calendar unit.
static Value measure(Isolate *iso, const Duration *duration, const Moment *origin, Nanoseconds *length)
{
    Span span = duration_to_span(duration);
    *length = span_ns(&span);
    if (origin && origin->zone) {
        Moment end = *origin;
        TRY(add_span(iso, &end, &span, OVERFLOW_CONSTRAIN));
        *length = moment_epoch_ns(&end) - moment_epoch_ns(origin);
    } else if (origin) {
        span.date.fields[UNIT_DAY] = 0;
        *length += days_to_ns(
            TRY_INT(add_to_date(iso, origin->calendar, origin->days, &span.date, OVERFLOW_CONSTRAIN)) -
            origin->days);
    }
    return check_duration_ns(iso, *length);
}

static bool same_fields(const Duration *a, const Duration *b)
{
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++)
        if (a->fields[unit] != b->fields[unit])
            return false;
    return true;
}

Value duration_compare(Isolate *iso, Value receiver, Args args)
{
    Duration a, b;
    Options options;
    Moment origin;
    TRY(to_duration(iso, arg(args, 0), &a));
    TRY(to_duration(iso, arg(args, 1), &b));
    TRY(temporal_options(iso, arg(args, 2), &options));
    bool has_origin = TRY_BOOL(read_relative_to(iso, options, &origin));
    if (same_fields(&a, &b))
        return from_int(0);
    TimeUnit a_largest = largest_unit_of(&a), b_largest = largest_unit_of(&b),
             largest = MIN(a_largest, b_largest);
    if (!has_origin)
        TRY(require_fixed_length(iso, largest));
    const Moment *start = has_origin && is_date_unit(largest) ? &origin : NULL;
    Nanoseconds a_length, b_length;
    TRY(measure(iso, &a, start, &a_length));
    TRY(measure(iso, &b, start, &b_length));
    return from_int(SIGN(a_length - b_length));
}

// Where a duration ends that begins at `origin`. Gives false if there is nothing between them to measure.
static Value find_end(Isolate *iso, const Duration *duration, const Moment *origin, Moment *end)
{
    Span span = duration_to_span(duration);
    *end = *origin;
    TRY(add_span(iso, end, &span, OVERFLOW_CONSTRAIN));
    if (origin->zone)
        return VALUE_TRUE;
    if (moment_wall_ns(origin) == moment_wall_ns(end))
        return VALUE_FALSE;
    TRY(check_date_time(iso, origin->days, 0));
    TRY(check_date_time(iso, end->days, end->time));
    return VALUE_TRUE;
}

// Gives the largest unit. `largest` is the option, and `existing` the duration's own.
static Value settle_units(Isolate *iso, TimeUnit largest, TimeUnit existing, Rounding *rounding)
{
    if (rounding->unit == UNIT_UNSET && largest == UNIT_UNSET)
        return throw_range_error(iso, "The option smallestUnit or largestUnit is required");
    if (rounding->unit == UNIT_UNSET)
        rounding->unit = UNIT_NANOSECOND;
    TRY(check_unit(iso, ATOM_smallestUnit, rounding->unit, all_units));
    if (largest >= UNIT_AUTO)
        largest = MIN(existing, rounding->unit);
    TRY(check_unit_order(iso, largest, *rounding));
    if (rounding->increment > 1 && is_date_unit(rounding->unit) && largest != rounding->unit)
        return throw_range_error(iso, "To round to %d %K, that must also be the largestUnit",
                                 rounding->increment, atom_key(duration_field_name(rounding->unit)));
    return from_int(largest);
}

Value duration_round(Isolate *iso, Value receiver, Args args)
{
    const Duration *duration = THIS_DURATION;
    Options options;
    Moment origin, end;
    Rounding rounding = {.mode = ROUND_HALF_EXPAND};
    Value shorthand = TRY(options_or_shorthand(iso, arg(args, 0), &options));
    TimeUnit largest = TRY_INT(read_unit(iso, options, VALUE_HOLE, ATOM_largestUnit));
    bool has_origin = TRY_BOOL(read_relative_to(iso, options, &origin));
    TRY(read_rounding(iso, options, shorthand, &rounding));
    TimeUnit existing = largest_unit_of(duration);
    largest = TRY_INT(settle_units(iso, largest, existing, &rounding));
    if (!has_origin) {
        TRY(require_fixed_length(iso, MIN(existing, largest)));
        return duration_of_ns(
            iso, round_to_step(duration_ns_from(duration, UNIT_DAY), rounding_step(rounding), rounding.mode),
            largest);
    }
    Span span = {0};
    if (TRY_BOOL(find_end(iso, duration, &origin, &end)))
        TRY(rounded_span_between(iso, &origin, &end, largest, rounding, &span));
    Duration result = span_to_duration(&span, balancing_unit(&origin, largest));
    return duration_new(iso, &result);
}

Value duration_total(Isolate *iso, Value receiver, Args args)
{
    const Duration *duration = THIS_DURATION;
    Options options;
    Moment origin, end;
    Value shorthand = TRY(options_or_shorthand(iso, arg(args, 0), &options));
    bool has_origin = TRY_BOOL(read_relative_to(iso, options, &origin));
    TimeUnit unit = TRY_INT(read_unit(iso, options, shorthand, ATOM_unit)),
             existing = largest_unit_of(duration);
    TRY(check_unit(iso, ATOM_unit, unit, all_units));
    if (has_origin)
        return TRY_BOOL(find_end(iso, duration, &origin, &end)) ? total_between(iso, &origin, &end, unit)
                                                                : from_int(0);
    TRY(require_fixed_length(iso, MIN(existing, unit)));
    return from_number(exact_quotient(duration_ns_from(duration, UNIT_DAY), unit_length(unit)));
}
