// print.c: the methods that turn Temporal's objects into strings, and the one that refuses to give a number.
#include "builtins/intl/locale_methods.h"
#include "builtins/temporal/duration.h"
#include "builtins/temporal/fields.h"
#include "builtins/temporal/format.h"
#include "builtins/temporal/methods.h"

// Those that the type has, in the order of their names.
static Value read_format(Isolate *iso, Options options, Moment *m, Format *format, Rounding *rounding)
{
    if (type_has_calendar(m->type))
        format->calendar =
            TRY_CHOICE(iso, options, ATOM_calendarName, "auto never critical always", SHOW_AUTO);
    if (!type_has_time(m->type))
        return VALUE_UNDEFINED;
    format->precision = TRY_INT(read_digits(iso, options));
    if (m->zone)
        format->offset = TRY_CHOICE(iso, options, ATOM_offset, "auto never", SHOW_AUTO);
    TRY(read_print_rounding(iso, options, rounding));
    if (m->zone)
        format->zone = TRY_CHOICE(iso, options, ATOM_timeZoneName, "auto never critical", SHOW_AUTO);
    Value zone =
        m->type == TEMPORAL_Instant ? TRY(option_value(iso, options, ATOM_timeZone)) : VALUE_UNDEFINED;
    TRY(settle_precision(iso, UNIT_MINUTE, &format->precision, rounding));
    if (!is_undefined(zone)) {
        m->type = TEMPORAL_ZonedDateTime;
        m->zone = as_pointer(TRY(to_zone(iso, zone)));
        format->zone = SHOW_NEVER;
    }
    return VALUE_UNDEFINED;
}

Value moment_to_string(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    Format format = DEFAULT_FORMAT;
    if (is_undefined(arg(args, 0)))
        return format_moment(iso, &m, format);
    Options options;
    Rounding rounding = {UNIT_NANOSECOND, 1, ROUND_TRUNC};
    TRY(temporal_options(iso, args.items[0], &options));
    TRY(read_format(iso, options, &m, &format, &rounding));
    if (type_is_exact(m.type))
        TRY(set_epoch_ns(iso, &m, round_instant(moment_epoch_ns(&m), rounding)));
    else
        round_wall_time(&m, rounding);
    TRY(check_limits(iso, &m));
    return format_moment(iso, &m, format);
}

Value duration_to_string(Isolate *iso, Value receiver, Args args)
{
    Duration duration = *THIS_DURATION;
    if (is_undefined(arg(args, 0)))
        return format_duration(iso, &duration, PRECISION_AUTO);
    Options options;
    Rounding rounding;
    TRY(temporal_options(iso, args.items[0], &options));
    int precision = TRY_INT(read_digits(iso, options));
    TRY(read_print_rounding(iso, options, &rounding));
    TRY(settle_precision(iso, UNIT_SECOND, &precision, &rounding));
    if (!changes_nothing(rounding)) {
        Span span = duration_to_span(&duration);
        span.time = round_to_step(span.time, rounding_step(rounding), rounding.mode);
        duration = span_to_duration(&span, MIN(largest_unit_of(&duration), UNIT_SECOND));
        TRY(check_duration(iso, &duration));
    }
    return format_duration(iso, &duration, precision);
}

Value temporal_to_json(Isolate *iso, Value receiver, Args args)
{
    if (callee_type(args) == TEMPORAL_Duration)
        return format_duration(iso, THIS_DURATION, PRECISION_AUTO);
    return format_moment(iso, THIS_MOMENT, DEFAULT_FORMAT);
}

Value temporal_to_locale(Isolate *iso, Value receiver, Args args)
{
    if (callee_type(args) == TEMPORAL_Duration)
        (void)THIS_DURATION;
    else
        (void)THIS_MOMENT;
    Value localized = TRY(temporal_to_locale_string(iso, receiver, arg(args, 0), arg(args, 1)));
    return is_hole(localized) ? temporal_to_json(iso, receiver, args) : localized;
}

Value temporal_value_of(Isolate *iso, Value receiver, Args args)
{
    TemporalType type = callee_type(args);
    return throw_type_error(iso, "Cannot convert a %s to a primitive for comparison: use %s",
                            temporal_type_name(type),
                            type == TEMPORAL_PlainMonthDay ? "equals()" : "compare()");
}
