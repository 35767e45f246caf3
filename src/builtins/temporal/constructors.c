// constructors.c: the builtins that make moments from nothing: constructors, from() and Temporal.Now.
#include <math.h>

#include "base/os.h"
#include "builtins/temporal/convert.h"
#include "builtins/temporal/methods.h"

static Value calendar_argument(Isolate *iso, Value v)
{
    return is_undefined(v) ? from_int(CALENDAR_ISO8601)
                           : calendar_from_name(iso, TRY_REQUIRE_TEXT(iso, v, "a calendar"));
}

// #sec-temporal.instant, #sec-temporal.zoneddatetime
Value exact_constructor(Isolate *iso, Value receiver, Args args)
{
    Moment m = {.type = callee_type(args)};
    Value new_target = TRY(require_new(iso, args, temporal_type_name(m.type)));
    Nanoseconds ns;
    TRY(to_epoch_ns(iso, arg(args, 0), &ns));
    if (m.type == TEMPORAL_ZonedDateTime) {
        m.zone =
            as_pointer(TRY(zone_from_identifier(iso, TRY_REQUIRE_TEXT(iso, arg(args, 1), "a time zone"))));
        m.calendar = (uint8_t)TRY_INT(calendar_argument(iso, arg(args, 2)));
    }
    TRY(set_epoch_ns(iso, &m, ns));
    return moment_construct(iso, &m, new_target);
}

enum { CALENDAR_PARAMETER = FIELD_COUNT, END_OF_PARAMETERS };
#define TIME_PARAMETERS \
    FIELD_hour, FIELD_minute, FIELD_second, FIELD_millisecond, FIELD_microsecond, FIELD_nanosecond

// The required ones are as many as the constructor's `length`.
static const uint8_t parameters[][11] = {
    [TEMPORAL_PlainDateTime] = {FIELD_year, FIELD_month, FIELD_day, TIME_PARAMETERS, CALENDAR_PARAMETER,
                                END_OF_PARAMETERS},
    [TEMPORAL_PlainDate] = {FIELD_year, FIELD_month, FIELD_day, CALENDAR_PARAMETER, END_OF_PARAMETERS},
    [TEMPORAL_PlainTime] = {TIME_PARAMETERS, END_OF_PARAMETERS},
    [TEMPORAL_PlainYearMonth] = {FIELD_year, FIELD_month, CALENDAR_PARAMETER, FIELD_day, END_OF_PARAMETERS},
    [TEMPORAL_PlainMonthDay] = {FIELD_month, FIELD_day, CALENDAR_PARAMETER, FIELD_year, END_OF_PARAMETERS},
};

// #sec-temporal.plaindate and the other plain types. The fields are ISO's, whatever the calendar.
Value plain_constructor(Isolate *iso, Value receiver, Args args)
{
    Moment m = {.type = callee_type(args)};
    Value new_target = TRY(require_new(iso, args, temporal_type_name(m.type)));
    uint32_t required = ((NativeFunction *)args_callee(args))->length;
    Fields fields = {.numbers = {[FIELD_year] = ISO_REFERENCE_YEAR, [FIELD_day] = 1}};
    for (uint32_t i = 0; parameters[m.type][i] != END_OF_PARAMETERS; i++) {
        uint8_t field = parameters[m.type][i];
        if (field == CALENDAR_PARAMETER)
            m.calendar = (uint8_t)TRY_INT(calendar_argument(iso, arg(args, i)));
        else if (i < required || !is_undefined(arg(args, i)))
            fields.numbers[field] = TRY_NUMBER(to_truncated(iso, arg(args, i), field_name(field)));
    }
    TRY(moment_from_iso_fields(iso, &m, &fields));
    return moment_construct(iso, &m, new_target);
}

Value moment_from(Isolate *iso, Value receiver, Args args)
{
    Moment m;
    TRY(to_moment(iso, callee_type(args), arg(args, 0), arg(args, 1), &m));
    return moment_new(iso, &m);
}

Value instant_from_epoch_ms(Isolate *iso, double time)
{
    if (!(fabs(time) <= MAX_TIME_VALUE) || time != (double)(int64_t)time)
        return throw_range_error(iso, "Invalid epoch milliseconds: %g", time);
    return instant_new(iso, (Nanoseconds)(int64_t)time * NS_PER_MS);
}

Value instant_from_milliseconds(Isolate *iso, Value receiver, Args args)
{
    return instant_from_epoch_ms(iso, TRY_NUMBER(to_number(iso, arg(args, 0))));
}

Value instant_from_nanoseconds(Isolate *iso, Value receiver, Args args)
{
    Nanoseconds ns;
    TRY(to_epoch_ns(iso, arg(args, 0), &ns));
    return instant_new(iso, ns);
}

// To the microsecond, which is what the clock's double holds.
static Nanoseconds current_ns(void)
{
    double ms = os_wall_clock_milliseconds(), whole = floor(ms);
    return (Nanoseconds)(int64_t)whole * NS_PER_MS + (int64_t)((ms - whole) * 1000) * 1000;
}

Value temporal_now(Isolate *iso, Value receiver, Args args)
{
    TemporalType type = callee_type(args);
    if (type == TEMPORAL_Instant)
        return instant_new(iso, current_ns());
    Value zone = TRY(is_undefined(arg(args, 0)) ? default_zone(iso) : to_zone(iso, args.items[0]));
    Moment m = {.type = TEMPORAL_ZonedDateTime, .zone = as_pointer(zone)};
    TRY(set_epoch_ns(iso, &m, current_ns()));
    if (type != TEMPORAL_ZonedDateTime)
        m = moment_as(&m, type);
    return moment_new(iso, &m);
}

Value temporal_now_zone(Isolate *iso, Value receiver, Args args)
{
    const TimeZone *zone = as_pointer(TRY(default_zone(iso)));
    return from_cell(zone->id);
}
