// fields.c: reads property bags, and merges them with the fields of a moment.
#include "builtins/temporal/fields.h"

#define YEAR_FIELDS (FIELD_BIT(year) | FIELD_BIT(era) | FIELD_BIT(eraYear))
#define MONTH_FIELDS (FIELD_BIT(month) | FIELD_BIT(monthCode))
#define TIME_FIELDS                                                                     \
    (FIELD_BIT(hour) | FIELD_BIT(minute) | FIELD_BIT(second) | FIELD_BIT(millisecond) | \
     FIELD_BIT(microsecond) | FIELD_BIT(nanosecond))

const uint8_t time_fields[UNIT_COUNT] = {[UNIT_HOUR] = FIELD_hour, FIELD_minute,      FIELD_second,
                                         FIELD_millisecond,        FIELD_microsecond, FIELD_nanosecond};

Atom field_name(Field field)
{
    static const uint16_t names[FIELD_COUNT] = {ATOM_day,         ATOM_era,         ATOM_eraYear, ATOM_hour,
                                                ATOM_microsecond, ATOM_millisecond, ATOM_minute,  ATOM_month,
                                                ATOM_monthCode,   ATOM_nanosecond,  ATOM_offset,  ATOM_second,
                                                ATOM_timeZone,    ATOM_year};
    return names[field];
}

FieldSet fields_of_type(TemporalType type)
{
    FieldSet fields = type_has_time(type) ? TIME_FIELDS : 0;
    if (type_has_calendar(type))
        fields |= FIELD_BIT(year) | MONTH_FIELDS | (type == TEMPORAL_PlainYearMonth ? 0 : FIELD_BIT(day));
    return type == TEMPORAL_ZonedDateTime ? fields | FIELD_BIT(offset) | FIELD_BIT(timeZone) : fields;
}

Value to_zone(Isolate *iso, Value v)
{
    const Moment *m = as_moment(v);
    if (m && m->zone)
        return from_cell(m->zone);
    Text text = TRY_REQUIRE_TEXT(iso, v, "a time zone");
    ParsedTime parsed;
    if (is_zone_identifier(text) || !parse_iso(text, FORM_ANY, &parsed))
        return zone_from_identifier(iso, text);
    if (parsed.zone.length || parsed.is_utc)
        return zone_from_identifier(iso, parsed.zone.length ? parsed.zone
                                                            : flat_text(as_string(ATOM_STRING(UTC))));
    if (parsed.has_offset && !parsed.offset.has_seconds)
        return zone_from_offset(iso, (int32_t)(parsed.offset.ns / NS_PER_SECOND));
    return throw_range_error(iso, "%V names no time zone", v);
}

Value calendar_from_name(Isolate *iso, Text name)
{
    CalendarId calendar = find_calendar(name);
    return calendar == CALENDAR_COUNT ? throw_range_error(iso, "Invalid calendar: %T", name)
                                      : from_int(calendar);
}

Value to_calendar(Isolate *iso, Value v)
{
    const Moment *m = as_moment(v);
    if (m && type_has_calendar(m->type))
        return from_int(m->calendar);
    Text text = TRY_REQUIRE_TEXT(iso, v, "a calendar");
    ParsedTime parsed;
    if (!parse_iso(text, FORM_ANY, &parsed))
        return calendar_from_name(iso, text);
    return parsed.calendar.length ? calendar_from_name(iso, parsed.calendar) : from_int(CALENDAR_ISO8601);
}

static Value convert_month_code(Isolate *iso, Value v)
{
    Text text = TRY_REQUIRE_TEXT(iso, TRY(to_primitive(iso, v, HINT_STRING)), "a monthCode");
    MonthCode code;
    return parse_month_code(text, &code) ? from_int(code)
                                         : throw_range_error(iso, "Invalid monthCode: %T", text);
}

static Value convert_offset(Isolate *iso, Value v)
{
    Text text = TRY_REQUIRE_TEXT(iso, TRY(to_primitive(iso, v, HINT_STRING)), "an offset");
    UtcOffset offset;
    return parse_utc_offset(text, &offset) ? from_int64(offset.ns)
                                           : throw_range_error(iso, "Invalid offset: %T", text);
}

static Value convert_field(Isolate *iso, Field field, Value v, Fields *fields)
{
    double *number = &fields->numbers[field];
    switch (field) {
    case FIELD_era: fields->era = TRY(string_flatten(iso, as_string(TRY(to_string(iso, v))))); break;
    case FIELD_timeZone: fields->zone = as_pointer(TRY(to_zone(iso, v))); break;
    case FIELD_monthCode: *number = TRY_NUMBER(convert_month_code(iso, v)); break;
    case FIELD_offset: *number = TRY_NUMBER(convert_offset(iso, v)); break;
    default: *number = TRY_NUMBER(to_truncated(iso, v, field_name(field)));
    }
    if ((field == FIELD_day || field == FIELD_month) && *number < 1)
        return throw_range_error(iso, "%K must be positive, not %g", atom_key(field_name(field)), *number);
    fields->present |= 1U << field;
    return VALUE_UNDEFINED;
}

Value read_fields(Isolate *iso, Object *bag, CalendarId calendar, FieldSet wanted, bool needs_zone,
                  Fields *fields)
{
    *fields = (Fields){0};
    if (wanted & FIELD_BIT(year) && calendar_has_eras(calendar))
        wanted |= YEAR_FIELDS;
    for (; wanted; wanted &= wanted - 1) {
        Field field = (Field)__builtin_ctz(wanted);
        Value v = TRY(object_get(iso, bag, atom_key(field_name(field))));
        if (!is_undefined(v))
            TRY(convert_field(iso, field, v, fields));
        else if (field == FIELD_timeZone && needs_zone)
            return throw_type_error(iso, "The property timeZone is required");
    }
    return VALUE_UNDEFINED;
}

static void inherit(Fields *fields, Field field, FieldSet rivals, double number)
{
    if (!(fields->present & (rivals | 1U << field))) {
        fields->present |= 1U << field;
        fields->numbers[field] = number;
    }
}

void inherit_fields(Isolate *iso, Fields *fields, const Moment *m)
{
    if (type_has_calendar(m->type)) {
        CalendarDate date = calendar_date(iso, m->calendar, m->days);
        if (m->type != TEMPORAL_PlainMonthDay)
            inherit(fields, FIELD_year, YEAR_FIELDS, date.year.number);
        inherit(fields, FIELD_monthCode, MONTH_FIELDS, code_of_month(&date.year, date.month));
        if (m->type != TEMPORAL_PlainYearMonth)
            inherit(fields, FIELD_day, 0, date.day);
    }
    if (type_has_time(m->type))
        for (TimeUnit unit = UNIT_HOUR; unit < UNIT_COUNT; unit++)
            inherit(fields, time_fields[unit], 0, time_field(m->time, unit));
    inherit(fields, FIELD_offset, 0, (double)(m->offset * NS_PER_SECOND));
}
