// convert.c: makes moments of what scripts pass: other Temporal objects, property bags and strings.
//
// The item is read whole before the options, and both before anything is checked against the calendar.
#include "builtins/temporal/convert.h"

#include "vm/bigint.h"

static Value read_options(Isolate *iso, TemporalType type, Value options, Resolution *resolution)
{
    if (is_undefined(options) || type == TEMPORAL_Instant)
        return VALUE_UNDEFINED;
    if (type == TEMPORAL_ZonedDateTime)
        return read_resolution(iso, options, resolution);
    resolution->overflow = TRY_INT(read_overflow(iso, options));
    return VALUE_UNDEFINED;
}

Value moment_from_bag(Isolate *iso, Moment *m, const Fields *fields, Value options,
                      OffsetPolicy offset_policy)
{
    Resolution resolution = {.offset = offset_policy};
    TRY(read_options(iso, m->type, options, &resolution));
    TRY(moment_from_fields(iso, m, fields, resolution.overflow));
    if (!m->zone)
        return VALUE_UNDEFINED;
    if (!(fields->present & FIELD_BIT(offset)))
        return resolve_wall_time(iso, m, resolution.disambiguation);
    return resolve_with_offset(iso, m, (UtcOffset){(int64_t)fields->numbers[FIELD_offset], true}, resolution);
}

// #sec-temporal-gettemporalcalendarslotvaluewithisodefault
static Value calendar_of_bag(Isolate *iso, Value bag)
{
    const Moment *m = as_moment(bag);
    Value calendar =
        m && type_has_calendar(m->type) ? bag : TRY(object_get(iso, as_object(bag), KEY(calendar)));
    return is_undefined(calendar) ? from_int(CALENDAR_ISO8601) : to_calendar(iso, calendar);
}

static Value convert_bag(Isolate *iso, Moment *m, Value bag, Value options)
{
    if (type_has_calendar(m->type))
        m->calendar = (uint8_t)TRY_INT(calendar_of_bag(iso, bag));
    Fields fields;
    TRY(read_fields(iso, as_object(bag), m->calendar, fields_of_type(m->type), true, &fields));
    if (m->type == TEMPORAL_PlainTime && !fields.present)
        return throw_type_error(iso, "%V has no property of a time, such as hour", bag);
    m->zone = fields.zone;
    return moment_from_bag(iso, m, &fields, options, OFFSET_REJECT);
}

static bool suits_type(const ParsedTime *parsed, TemporalType type)
{
    switch (type) {
    case TEMPORAL_Instant: return parsed->is_utc || parsed->has_offset;
    case TEMPORAL_ZonedDateTime: return parsed->zone.length;
    case TEMPORAL_PlainTime: return parsed->has_time && !parsed->is_utc;
    default: return !parsed->is_utc;
    }
}

static Value parse_item(Isolate *iso, TemporalType type, Value item, ParsedTime *parsed)
{
    static const uint8_t extra_forms[] = {[TEMPORAL_PlainTime] = FORM_TIME,
                                          [TEMPORAL_PlainYearMonth] = FORM_YEAR_MONTH,
                                          [TEMPORAL_PlainMonthDay] = FORM_MONTH_DAY};
    Text text = TRY_REQUIRE_TEXT(iso, item, temporal_type_name(type));
    return from_bool(parse_iso(text, FORM_DATE_TIME | extra_forms[type], parsed));
}

static Value place_in_zone(Isolate *iso, Moment *m, const ParsedTime *parsed, Resolution resolution)
{
    if (!parsed->has_time)
        return resolve_start_of_day(iso, m);
    if (parsed->is_utc)
        return set_epoch_ns(iso, m, moment_wall_ns(m));
    return parsed->has_offset ? resolve_with_offset(iso, m, parsed->offset, resolution)
                              : resolve_wall_time(iso, m, resolution.disambiguation);
}

// `parsed` is null if `item` did not parse.
static Value convert_parsed(Isolate *iso, Moment *m, Value item, const ParsedTime *parsed, Value options)
{
    TemporalType type = m->type;
    if (!parsed || !suits_type(parsed, type))
        return throw_range_error(iso, "Invalid %s string: %V", temporal_type_name(type), item);
    *m = moment_as(&(Moment){.days = parsed->days, .time = parsed->time}, type);
    if (type == TEMPORAL_Instant)
        return set_epoch_ns(iso, m, moment_wall_ns(m) - parsed->offset.ns);
    if (type == TEMPORAL_ZonedDateTime)
        m->zone = as_pointer(TRY(zone_from_identifier(iso, parsed->zone)));
    if (type_has_calendar(type) && parsed->calendar.length)
        m->calendar = (uint8_t)TRY_INT(calendar_from_name(iso, parsed->calendar));
    Resolution resolution = {.offset = OFFSET_REJECT};
    TRY(read_options(iso, type, options, &resolution));
    if (m->zone)
        return place_in_zone(iso, m, parsed, resolution);
    return type >= TEMPORAL_PlainYearMonth ? move_to_reference_date(iso, m) : VALUE_UNDEFINED;
}

// Whether a type takes another's record as it is, with no look at its properties.
static bool converts_directly(TemporalType from, TemporalType to)
{
    switch (to) {
    case TEMPORAL_Instant: return type_is_exact(from);
    case TEMPORAL_PlainDateTime:
    case TEMPORAL_PlainDate: return from >= TEMPORAL_ZonedDateTime && from <= TEMPORAL_PlainDate;
    case TEMPORAL_PlainTime: return from != TEMPORAL_Instant && type_has_time(from);
    default: return from == to;
    }
}

static Value convert_moment(Isolate *iso, Moment *m, const Moment *other, Value options)
{
    TRY(read_options(iso, m->type, options, &(Resolution){0}));
    if (m->type == TEMPORAL_Instant)
        return set_epoch_ns(iso, m, moment_epoch_ns(other));
    *m = other->type == m->type ? *other : moment_as(other, m->type);
    return VALUE_UNDEFINED;
}

static Value convert_item(Isolate *iso, Moment *m, Value item, Value options)
{
    const Moment *other = as_moment(item);
    if (other && converts_directly(other->type, m->type))
        return convert_moment(iso, m, other, options);
    if (is_object(item) && m->type != TEMPORAL_Instant)
        return convert_bag(iso, m, item, options);
    if (is_object(item))
        item = TRY(to_primitive(iso, item, HINT_STRING));
    ParsedTime parsed;
    return convert_parsed(iso, m, item, TRY_BOOL(parse_item(iso, m->type, item, &parsed)) ? &parsed : NULL,
                          options);
}

Value to_moment(Isolate *iso, TemporalType type, Value item, Value options, Moment *m)
{
    const Moment *other = as_moment(item);
    if (other && other->type == type && is_undefined(options)) {
        *m = *other;
        return VALUE_UNDEFINED;
    }
    *m = (Moment){.type = type};
    TRY(convert_item(iso, m, item, options));
    return check_limits(iso, m);
}

static Value relative_to_bag(Isolate *iso, Moment *m, Value bag)
{
    *m = (Moment){.calendar = (uint8_t)TRY_INT(calendar_of_bag(iso, bag))};
    Fields fields;
    TRY(read_fields(iso, as_object(bag), m->calendar, fields_of_type(TEMPORAL_ZonedDateTime), false,
                    &fields));
    m->zone = fields.zone;
    m->type = m->zone ? TEMPORAL_ZonedDateTime : TEMPORAL_PlainDate;
    return moment_from_bag(iso, m, &fields, VALUE_UNDEFINED, OFFSET_REJECT);
}

static Value relative_to_string(Isolate *iso, Moment *m, Value string)
{
    ParsedTime parsed;
    bool is_parsed = TRY_BOOL(parse_item(iso, TEMPORAL_PlainDate, string, &parsed));
    *m = (Moment){.type = is_parsed && parsed.zone.length ? TEMPORAL_ZonedDateTime : TEMPORAL_PlainDate};
    TRY(convert_parsed(iso, m, string, is_parsed ? &parsed : NULL, VALUE_UNDEFINED));
    return check_limits(iso, m);
}

Value read_relative_to(Isolate *iso, Options options, Moment *m)
{
    Value v = TRY(option_value(iso, options, ATOM_relativeTo));
    if (is_undefined(v))
        return VALUE_FALSE;
    const Moment *other = as_moment(v);
    if (other && converts_directly(other->type, TEMPORAL_PlainDate))
        *m = other->zone ? *other : moment_as(other, TEMPORAL_PlainDate);
    else
        TRY(is_object(v) ? relative_to_bag(iso, m, v) : relative_to_string(iso, m, v));
    return VALUE_TRUE;
}

Value to_epoch_ns(Isolate *iso, Value v, Nanoseconds *ns)
{
    const BigInt *x = as_bigint(TRY(to_bigint(iso, v)));
    uint64_t high = bigint_length(x) == 2 ? x->limbs[1] : 0;
    if (bigint_length(x) <= 2 && high <= INT64_MAX) {
        *ns = ((Nanoseconds)high << 64 | x->limbs[0]) * x->sign;
        if (is_valid_epoch_ns(*ns))
            return VALUE_UNDEFINED;
    }
    return throw_range_error(iso, "%V nanoseconds from 1970 is outside the supported range", from_cell(x));
}

Value ns_to_bigint(Isolate *iso, Nanoseconds ns)
{
    if (ns == (int64_t)ns)
        return from_cell(bigint_from_int64(iso, (int64_t)ns));
    uint64_t limbs[] = {(uint64_t)MAGNITUDE(ns), (uint64_t)(MAGNITUDE(ns) >> 64)};
    return bigint_from_limbs(iso, ns < 0, limbs, ARRAY_LENGTH(limbs));
}
