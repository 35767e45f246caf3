// derive.c: the methods that make a moment from another by changing its fields, zone or type.
#include "builtins/temporal/convert.h"
#include "builtins/temporal/methods.h"

// #sec-temporal-ispartialtemporalobject
static Value require_partial(Isolate *iso, Value bag)
{
    const Moment *m = as_moment(bag);
    if (!is_object(bag) || (m && m->type != TEMPORAL_Instant))
        return throw_type_error(iso, "with() takes a plain object of fields, not %V", bag);
    if (!is_undefined(TRY(object_get(iso, as_object(bag), KEY(calendar)))))
        return throw_type_error(iso, "with() cannot change the calendar: use withCalendar()");
    if (!is_undefined(TRY(object_get(iso, as_object(bag), KEY(timeZone)))))
        return throw_type_error(iso, "with() cannot change the timeZone: use withTimeZone()");
    return bag;
}

Value moment_with(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    Value bag = TRY(require_partial(iso, arg(args, 0)));
    Fields fields;
    TRY(read_fields(iso, as_object(bag), m.calendar, fields_of_type(m.type) & ~FIELD_BIT(timeZone), false,
                    &fields));
    if (!fields.present)
        return throw_type_error(iso, "%V has no property of a %s", bag, temporal_type_name(m.type));
    inherit_fields(iso, &fields, &m);
    TRY(moment_from_bag(iso, &m, &fields, arg(args, 1), OFFSET_PREFER));
    return moment_new(iso, &m);
}

Value moment_with_calendar(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    m.calendar = (uint8_t)TRY_INT(to_calendar(iso, arg(args, 0)));
    return moment_new(iso, &m);
}

// The start of the day if `time` is undefined.
static Value new_at_time(Isolate *iso, Moment *m, Value time)
{
    Moment plain_time = {0};
    if (!is_undefined(time))
        TRY(to_moment(iso, TEMPORAL_PlainTime, time, VALUE_UNDEFINED, &plain_time));
    m->time = plain_time.time;
    if (m->zone)
        TRY(is_undefined(time) ? resolve_start_of_day(iso, m) : resolve_wall_time(iso, m, PICK_COMPATIBLE));
    return moment_new(iso, m);
}

// withPlainTime(), and a PlainDate's toPlainDateTime().
Value moment_with_time(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    if (m.type == TEMPORAL_PlainDate)
        m.type = TEMPORAL_PlainDateTime;
    return new_at_time(iso, &m, arg(args, 0));
}

Value moment_start_of_day(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    return new_at_time(iso, &m, VALUE_UNDEFINED);
}

// withTimeZone(), and an Instant's toZonedDateTimeISO().
Value moment_with_zone(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    m.type = TEMPORAL_ZonedDateTime;
    m.zone = as_pointer(TRY(to_zone(iso, arg(args, 0))));
    TRY(set_epoch_ns(iso, &m, moment_epoch_ns(&m)));
    return moment_new(iso, &m);
}

Value moment_to_type(Isolate *iso, Value receiver, Args args)
{
    const Moment *from = THIS_MOMENT;
    if (callee_detail(args) == TEMPORAL_Instant)
        return instant_new(iso, moment_epoch_ns(from));
    Moment m = moment_as(from, callee_detail(args));
    if (m.type >= TEMPORAL_PlainYearMonth)
        TRY(move_to_reference_date(iso, &m));
    return moment_new(iso, &m);
}

// The toPlainDate() of a PlainYearMonth or PlainMonthDay, which takes the missing field.
Value moment_to_date(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    if (!is_object(arg(args, 0)))
        return throw_type_error(iso, "toPlainDate() takes an object, not %Y", arg(args, 0));
    Fields fields;
    FieldSet missing = m.type == TEMPORAL_PlainYearMonth ? FIELD_BIT(day) : FIELD_BIT(year);
    TRY(read_fields(iso, as_object(args.items[0]), m.calendar, missing, false, &fields));
    inherit_fields(iso, &fields, &m);
    m.type = TEMPORAL_PlainDate;
    TRY(moment_from_fields(iso, &m, &fields, OVERFLOW_CONSTRAIN));
    return moment_new(iso, &m);
}

// `item` is a time zone, or {timeZone, plainTime}.
static Value date_to_zoned(Isolate *iso, Moment *m, Value item)
{
    Value zone = is_object(item) ? TRY(object_get(iso, as_object(item), KEY(timeZone))) : VALUE_UNDEFINED;
    m->zone = as_pointer(TRY(to_zone(iso, is_undefined(zone) ? item : zone)));
    return new_at_time(iso, m,
                       is_undefined(zone) ? zone : TRY(object_get(iso, as_object(item), KEY(plainTime))));
}

// The toZonedDateTime() of a PlainDate or PlainDateTime.
Value moment_to_zoned(Isolate *iso, Value receiver, Args args)
{
    Moment m = moment_as(THIS_MOMENT, TEMPORAL_ZonedDateTime);
    if (callee_type(args) == TEMPORAL_PlainDate)
        return date_to_zoned(iso, &m, arg(args, 0));
    m.zone = as_pointer(TRY(to_zone(iso, arg(args, 0))));
    Options options;
    TRY(temporal_options(iso, arg(args, 1), &options));
    TRY(resolve_wall_time(iso, &m, TRY_INT(read_disambiguation(iso, options))));
    return moment_new(iso, &m);
}

// #sec-temporal.zoneddatetime.prototype.gettimezonetransition
Value moment_transition(Isolate *iso, Value receiver, Args args)
{
    Moment m = *THIS_MOMENT;
    Options options;
    Value shorthand = TRY(options_or_shorthand(iso, arg(args, 0), &options));
    Value direction = TRY(main_option(iso, options, shorthand, ATOM_direction));
    int is_next =
        is_undefined(direction) ? NO_CHOICE : find_choice("previous next", flat_text(as_string(direction)));
    if (is_next == NO_CHOICE)
        return throw_bad_option(iso, options, ATOM_direction, direction);
    // Transitions fall on whole seconds.
    int64_t second = ns_to_seconds(moment_epoch_ns(&m)) + (!is_next && m.time % NS_PER_SECOND);
    Value transition = TRY(zone_transition(iso, m.zone, second, is_next));
    if (is_null(transition))
        return VALUE_NULL;
    TRY(set_epoch_ns(iso, &m, (Nanoseconds)(int64_t)as_number(transition) * NS_PER_SECOND));
    return moment_new(iso, &m);
}
