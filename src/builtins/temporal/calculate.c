// calculate.c: the methods that add to moments, subtract, round and compare them.
#include "builtins/temporal/arithmetic.h"
#include "builtins/temporal/convert.h"
#include "builtins/temporal/methods.h"

// What the span between two moments of a type may be counted in.
static const struct {
    UnitRange units;
    TimeUnit default_largest;
} differences[] = {
    [TEMPORAL_Instant] = {{UNIT_HOUR, UNIT_NANOSECOND}, UNIT_SECOND},
    [TEMPORAL_ZonedDateTime] = {{UNIT_YEAR, UNIT_NANOSECOND}, UNIT_HOUR},
    [TEMPORAL_PlainDateTime] = {{UNIT_YEAR, UNIT_NANOSECOND}, UNIT_DAY},
    [TEMPORAL_PlainDate] = {{UNIT_YEAR, UNIT_DAY}, UNIT_DAY},
    [TEMPORAL_PlainTime] = {{UNIT_HOUR, UNIT_NANOSECOND}, UNIT_HOUR},
    [TEMPORAL_PlainYearMonth] = {{UNIT_YEAR, UNIT_MONTH}, UNIT_YEAR},
};

static Value move_to_first_of_month(Isolate *iso, Moment *m)
{
    m->days -= calendar_date(iso, m->calendar, m->days).day - 1;
    return check_date(iso, m->days);
}

static Value require_units(Isolate *iso, const Duration *duration, TemporalType type)
{
    UnitRange range = differences[type].units;
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++)
        if (duration->fields[unit] != 0 && (unit < range.first || unit > range.last))
            return throw_range_error(iso, "Cannot add %K to a %s", atom_key(duration_field_name(unit)),
                                     temporal_type_name(type));
    return VALUE_UNDEFINED;
}

static Value add_duration(Isolate *iso, Moment *m, const Duration *duration, Overflow overflow)
{
    Span span = duration_to_span(duration);
    switch (m->type) {
    case TEMPORAL_Instant:
        TRY(require_units(iso, duration, m->type));
        return set_epoch_ns(iso, m, moment_wall_ns(m) + span.time);
    case TEMPORAL_PlainTime: m->time = time_of_day(m->time + span.time); return VALUE_UNDEFINED;
    case TEMPORAL_PlainYearMonth:
        TRY(require_units(iso, duration, m->type));
        TRY(move_to_first_of_month(iso, m));
        break;
    case TEMPORAL_PlainDate:
        if (span.time)
            span.date.fields[UNIT_DAY] += (int64_t)divide_ns(span.time, NS_PER_DAY);
        break;
    default: return add_span(iso, m, &span, overflow);
    }
    m->days = TRY_INT(add_to_date(iso, m->calendar, m->days, &span.date, overflow));
    return VALUE_UNDEFINED;
}

Value moment_add(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    Duration duration;
    TRY(to_duration(iso, arg(args, 0), &duration));
    if (callee_detail(args) == BACKWARD)
        negate_duration(&duration);
    Overflow overflow =
        type_has_calendar(m.type) ? TRY_INT(read_overflow(iso, arg(args, 1))) : OVERFLOW_CONSTRAIN;
    TRY(add_duration(iso, &m, &duration, overflow));
    return moment_new(iso, &m);
}

// #sec-temporal-getdifferencesettings: gives the largest unit.
static Value read_difference_options(Isolate *iso, TemporalType type, Value value, Rounding *rounding)
{
    UnitRange units = differences[type].units;
    *rounding = (Rounding){units.last, 1, ROUND_TRUNC};
    if (is_undefined(value))
        return from_int(differences[type].default_largest);
    Options options;
    TRY(temporal_options(iso, value, &options));
    TimeUnit largest = TRY_INT(read_unit(iso, options, VALUE_HOLE, ATOM_largestUnit));
    TRY(read_rounding(iso, options, VALUE_HOLE, rounding));
    if (rounding->unit == UNIT_UNSET)
        rounding->unit = units.last;
    if (largest >= UNIT_AUTO)
        largest = MIN(differences[type].default_largest, rounding->unit);
    TRY(check_unit(iso, ATOM_smallestUnit, rounding->unit, units));
    TRY(check_unit(iso, ATOM_largestUnit, largest, units));
    TRY(check_unit_order(iso, largest, *rounding));
    return from_int(largest);
}

static Value find_difference(Isolate *iso, Moment *from, Moment *to, TimeUnit largest, Rounding rounding,
                             Span *span)
{
    if (from->zone && is_date_unit(largest) && !same_zone(from->zone, to->zone))
        return throw_range_error(iso, "Cannot count days between the time zones %V and %V",
                                 from_cell(from->zone->id), from_cell(to->zone->id));
    *span = (Span){0};
    if (moment_epoch_ns(from) == moment_epoch_ns(to))
        return VALUE_UNDEFINED;
    if (from->type == TEMPORAL_PlainYearMonth) {
        TRY(move_to_first_of_month(iso, from));
        TRY(move_to_first_of_month(iso, to));
    }
    if (rounding.unit == differences[from->type].units.last && rounding.increment == 1)
        return span_between(iso, from, to, largest, span);
    return rounded_span_between(iso, from, to, largest, rounding, span);
}

Value moment_until(Isolate *iso, Value receiver, Args args)
{
    Moment from = *THIS_MOMENT, to;
    TRY(to_moment(iso, from.type, arg(args, 0), VALUE_UNDEFINED, &to));
    if (from.calendar != to.calendar)
        return throw_range_error(iso, "Cannot count between the calendars %s and %s",
                                 calendar_name(from.calendar), calendar_name(to.calendar));
    Rounding rounding;
    TimeUnit largest = TRY_INT(read_difference_options(iso, from.type, arg(args, 1), &rounding));
    if (callee_detail(args) == BACKWARD)
        rounding.mode = negate_rounding_mode(rounding.mode);
    Span span;
    TRY(find_difference(iso, &from, &to, largest, rounding, &span));
    Duration duration = span_to_duration(&span, balancing_unit(&from, largest));
    if (callee_detail(args) == BACKWARD)
        negate_duration(&duration);
    return duration_new(iso, &duration);
}

static Value round_to_day_in_zone(Isolate *iso, Moment *m, RoundingMode mode)
{
    Nanoseconds start, end;
    TRY(find_day_bounds(iso, m, &start, &end));
    // Where clocks go back over midnight, a day's last hours come after the next day's start.
    Nanoseconds progress = MIN(moment_epoch_ns(m), end - 1) - start;
    return set_epoch_ns(iso, m, start + round_to_step(progress, end - start, mode));
}

static Value round_moment(Isolate *iso, Moment *m, Rounding rounding)
{
    if (m->type == TEMPORAL_Instant)
        return set_epoch_ns(iso, m, round_instant(moment_wall_ns(m), rounding));
    if (changes_nothing(rounding))
        return VALUE_UNDEFINED;
    if (m->zone && rounding.unit == UNIT_DAY)
        return round_to_day_in_zone(iso, m, rounding.mode);
    round_wall_time(m, rounding);
    if (!m->zone)
        return VALUE_UNDEFINED;
    return resolve_with_offset(iso, m, (UtcOffset){m->offset * NS_PER_SECOND, true},
                               (Resolution){.offset = OFFSET_PREFER});
}

Value moment_round(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    Options options;
    Value shorthand = TRY(options_or_shorthand(iso, arg(args, 0), &options));
    Rounding rounding = {.mode = ROUND_HALF_EXPAND};
    TRY(read_rounding(iso, options, shorthand, &rounding));
    TRY(check_unit(iso, ATOM_smallestUnit, rounding.unit,
                   (UnitRange){type_has_calendar(m.type) ? UNIT_DAY : UNIT_HOUR, UNIT_NANOSECOND}));
    if (m.type == TEMPORAL_Instant || rounding.unit == UNIT_DAY)
        TRY(check_increment_divides(iso, rounding.increment, NS_PER_DAY / unit_length(rounding.unit)));
    else
        TRY(check_increment(iso, rounding));
    TRY(round_moment(iso, &m, rounding));
    return moment_new(iso, &m);
}

Value moment_compare(Isolate *iso, Value receiver, Args args)
{
    Moment a, b;
    TRY(to_moment(iso, callee_type(args), arg(args, 0), VALUE_UNDEFINED, &a));
    TRY(to_moment(iso, callee_type(args), arg(args, 1), VALUE_UNDEFINED, &b));
    Nanoseconds difference = moment_epoch_ns(&a) - moment_epoch_ns(&b);
    return from_int(SIGN(difference));
}

Value moment_equals(Isolate *iso, Value receiver, Args args)
{
    const Moment *m = THIS_MOMENT;
    Moment other;
    TRY(to_moment(iso, m->type, arg(args, 0), VALUE_UNDEFINED, &other));
    return from_bool(moment_epoch_ns(m) == moment_epoch_ns(&other) && m->calendar == other.calendar &&
                     (!m->zone || same_zone(m->zone, other.zone)));
}
