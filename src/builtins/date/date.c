// date.c: the Date constructor and prototype.
#include <math.h>

#include "base/os.h"
#include "base/os_time_zone.h"
#include "builtins/builtins.h"
#include "builtins/date/calendar.h"
#include "builtins/date/date.h"
#include "builtins/date/text.h"
#include "builtins/date/zone_rules.h"
#include "builtins/intl/locale_methods.h"
#include "builtins/temporal/temporal.h"

typedef struct {
    Cell cell;
    TimeZoneCache cache;
    char name[ZONE_NAME_SIZE]; // empty until it is needed
} ZoneCell;

static ZoneCell *zone_cell(Isolate *iso)
{
    if (is_hole(iso->roots[ROOT_time_zone_cache])) {
        os_time_zone_reload();
        ZoneCell *zone = cell_new(iso, CELL_Bytes, sizeof(ZoneCell));
        zone->cache.rules = as_pointer(iso->roots[ROOT_host_time_zone]);
        iso->roots[ROOT_time_zone_cache] = from_cell(zone);
    }
    return as_pointer(iso->roots[ROOT_time_zone_cache]);
}

static TimeZoneCache *time_zone(Isolate *iso) { return &zone_cell(iso)->cache; }

Value default_time_zone_name(Isolate *iso)
{
    ZoneCell *zone = zone_cell(iso);
    if (!zone->name[0] && !zone->cache.rules)
        os_time_zone_name(zone->name);
    const char *name = zone->cache.rules ? zone_rules_name(zone->cache.rules) : zone->name;
    return intern_text(iso, text_latin1(name, strlen(name)));
}

Value set_default_time_zone(Isolate *iso, const char *name)
{
    Value rules = name ? TRY(zone_rules_load(iso, name)) : VALUE_HOLE;
    if (name && is_hole(rules))
        return VALUE_FALSE;
    iso->roots[ROOT_host_time_zone] = rules;
    iso->zone_changes++;
    // Intl's cache holds formatters for the old zone.
    iso->roots[ROOT_time_zone_cache] = iso->roots[ROOT_intl_cache] = VALUE_HOLE;
    return VALUE_TRUE;
}

static double current_time(void) { return floor(os_wall_clock_milliseconds()); }

void date_work_out_fields(Isolate *iso, Date *date, uint32_t zone)
{
    int64_t time = (int64_t)date->time;
    DateFields split = split_time(zone == FIELDS_IN_UTC ? time : time + local_offset(time_zone(iso), time));
    date->fields_zone = zone;
    date->year = split.field[DATE_YEAR];
    date->month = (uint8_t)split.field[DATE_MONTH];
    date->day = (uint8_t)split.field[DATE_DAY];
    date->hour = (uint8_t)split.field[DATE_HOUR];
    date->minute = (uint8_t)split.field[DATE_MINUTE];
    date->second = (uint8_t)split.field[DATE_SECOND];
    date->millisecond = (uint16_t)split.field[DATE_MILLISECOND];
    date->weekday = (uint8_t)split.field[DATE_WEEKDAY];
}

// For a valid date.
static ALWAYS_INLINE DateFields fields_of(Isolate *iso, Date *date, bool is_utc)
{
    uint32_t zone = is_utc ? FIELDS_IN_UTC : FIELDS_IN_FIRST_ZONE + iso->zone_changes;
    if (date->fields_zone != zone)
        date_work_out_fields(iso, date, zone);
    return (DateFields){{date->year, date->month, date->day, date->hour, date->minute, date->second,
                         date->millisecond, date->weekday}};
}

static Value set_time(Date *date, double time)
{
    date->fields_zone = FIELDS_ABSENT;
    return from_number(date->time = time);
}

static double time_of(Isolate *iso, const double *fields, bool is_utc)
{
    double time = make_time_value(fields);
    return time_clip(is_utc ? time : local_to_utc(time_zone(iso), time));
}

Value time_to_string(Isolate *iso, double time, DateFormat format)
{
    if (isnan(time))
        return string_from_ascii(iso, "Invalid Date");
    DateText text;
    format_date(&text, time_zone(iso), (int64_t)time, format);
    return string_from_text(iso, text_latin1(text.chars, text.length));
}

// #sec-makefullyear
static double full_year(double year)
{
    return trunc(year) >= 0 && trunc(year) <= 99 ? 1900 + trunc(year) : year;
}

static Value time_from_arguments(Isolate *iso, Args args, bool is_utc)
{
    double fields[DATE_SETTABLE_FIELDS] = {[DATE_YEAR] = NAN, [DATE_DAY] = 1};
    for (uint32_t i = 0; i < MIN(args.count, DATE_SETTABLE_FIELDS); i++)
        fields[i] = TRY_NUMBER(to_number(iso, args.items[i]));
    fields[DATE_YEAR] = full_year(fields[DATE_YEAR]);
    return from_number(time_of(iso, fields, is_utc));
}

static Value parse_time(Isolate *iso, Value string)
{
    Text text = TRY_TEXT(iso, string);
    double time = parse_date(&iso->guard, time_zone(iso), text);
    TRY(poll_interrupts(iso));
    return from_number(time);
}

static Value time_from_value(Isolate *iso, Value v)
{
    const Date *other = as_object_of(v, CLASS_Date);
    if (other)
        return from_number(other->time);
    v = TRY(to_primitive(iso, v, HINT_DEFAULT));
    return is_string(v) ? parse_time(iso, v) : from_number(time_clip(TRY_NUMBER(to_number(iso, v))));
}

// #sec-date
static Value date_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = args_new_target(args);
    if (is_undefined(new_target))
        return time_to_string(iso, current_time(), FORMAT_DATE | FORMAT_TIME);
    double time = args.count == 0   ? current_time()
                  : args.count == 1 ? TRY_NUMBER(time_from_value(iso, args.items[0]))
                                    : TRY_NUMBER(time_from_arguments(iso, args, false));
    Date *date =
        as_pointer(TRY(create_from_constructor(iso, new_target, CLASS_Date, INTRINSIC_DatePrototype)));
    date->time = time;
    return from_cell(date);
}

Date *date_new(Isolate *iso, double time)
{
    Date *date = builtin_object_new(iso, CLASS_Date, INTRINSIC_DatePrototype);
    date->time = time_clip(time);
    return date;
}

static Value date_now(Isolate *iso, Value receiver, Args args) { return from_number(current_time()); }
static Value date_parse(Isolate *iso, Value receiver, Args args)
{
    return parse_time(iso, to_string(iso, arg(args, 0)));
}
static Value date_utc(Isolate *iso, Value receiver, Args args)
{
    return time_from_arguments(iso, args, true);
}

static Value this_date(Isolate *iso, Value receiver)
{
    return is_object_of(receiver, CLASS_Date) ? receiver
                                              : throw_type_error(iso, "this is not a Date object.");
}
#define THIS_DATE ((Date *)as_pointer(TRY(this_date(iso, receiver))))

static Value date_get_time(Isolate *iso, Value receiver, Args args) { return from_number(THIS_DATE->time); }

static Value date_get_field(Isolate *iso, Value receiver, Args args)
{
    Date *date = THIS_DATE;
    int variant = callee_variant(args);
    return isnan(date->time)
               ? VALUE_NAN
               : from_int(fields_of(iso, date, variant & DATE_IN_UTC).field[variant & DATE_FIELD_MASK]);
}

bool is_date_field_getter(const NativeFunction *function)
{
    return function->callable.entry == date_get_field;
}

static Value date_get_year(Isolate *iso, Value receiver, Args args)
{
    return from_number(TRY_NUMBER(date_get_field(iso, receiver, args)) - 1900);
}

static Value date_get_timezone_offset(Isolate *iso, Value receiver, Args args)
{
    double time = THIS_DATE->time;
    return isnan(time) ? VALUE_NAN
                       : from_number(-local_offset(time_zone(iso), (int64_t)time) / (double)MS_PER_MINUTE);
}

static Value date_set_time(Isolate *iso, Value receiver, Args args)
{
    Date *date = THIS_DATE;
    return set_time(date, time_clip(TRY_NUMBER(to_number(iso, arg(args, 0)))));
}

// The fields that a setter leaves alone. Setting the year of an invalid date starts from the epoch's.
static void load_fields(Isolate *iso, Date *date, bool is_utc, double *fields)
{
    DateFields old = isnan(date->time) ? split_time(0) : fields_of(iso, date, is_utc);
    for (int i = 0; i < DATE_SETTABLE_FIELDS; i++)
        fields[i] = old.field[i];
}

// Takes as many arguments as its `length` says.
static Value date_set_fields(Isolate *iso, Value receiver, Args args)
{
    Date *date = THIS_DATE;
    DateField first = callee_variant(args) & DATE_FIELD_MASK;
    bool is_utc = callee_variant(args) & DATE_IN_UTC, was_invalid = isnan(date->time);
    double fields[DATE_SETTABLE_FIELDS];
    load_fields(iso, date, is_utc, fields);
    uint32_t count = MIN(MAX(args.count, 1), ((NativeFunction *)args_callee(args))->length);
    for (uint32_t i = 0; i < count; i++)
        fields[first + i] = TRY_NUMBER(to_number(iso, arg(args, i)));
    if (was_invalid && first != DATE_YEAR)
        return VALUE_NAN;
    return set_time(date, time_of(iso, fields, is_utc));
}

static Value date_set_year(Isolate *iso, Value receiver, Args args)
{
    Date *date = THIS_DATE;
    double fields[DATE_SETTABLE_FIELDS];
    load_fields(iso, date, false, fields);
    fields[DATE_YEAR] = full_year(TRY_NUMBER(to_number(iso, arg(args, 0))));
    return set_time(date, time_of(iso, fields, false));
}

// The variant is the DateFormat.
static Value date_format(Isolate *iso, Value receiver, Args args)
{
    const Date *date = as_object_of(receiver, CLASS_Date);
    if (!date)
        return throw_type_error(iso, "Method Date.prototype.%V called on incompatible receiver %V",
                                callee_name(args), receiver);
    if (isnan(date->time) && callee_variant(args) == FORMAT_ISO)
        return throw_range_error(iso, "Invalid time value");
    Value localized = callee_variant(args) & FORMAT_LOCALE && !isnan(date->time)
                          ? intl_format_date(iso, date->time, callee_variant(args), args)
                          : VALUE_HOLE;
    return is_hole(localized) ? time_to_string(iso, date->time, callee_variant(args)) : localized;
}

static Value date_to_json(Isolate *iso, Value receiver, Args args)
{
    Value object = TRY(to_object(iso, receiver));
    Value time = TRY(to_primitive(iso, object, HINT_NUMBER));
    if (is_number(time) && !isfinite(as_number(time)))
        return VALUE_NULL;
    return CALL(iso, TRY(get_property(iso, object, KEY(toISOString))), object);
}

static Value date_to_instant(Isolate *iso, Value receiver, Args args)
{
    return instant_from_epoch_ms(iso, THIS_DATE->time);
}

static Value date_to_primitive(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(receiver))
        return throw_incompatible_receiver(iso, "Date.prototype [ @@toPrimitive ]", receiver);
    Value hint = arg(args, 0);
    if (is_string(hint))
        hint = TRY(string_intern(iso, as_string(hint)));
    if (same_bits(hint, ATOM_STRING(number)))
        return ordinary_to_primitive(iso, as_object(receiver), HINT_NUMBER);
    if (same_bits(hint, ATOM_STRING(string)) || same_bits(hint, ATOM_STRING(default)))
        return ordinary_to_primitive(iso, as_object(receiver), HINT_STRING);
    return throw_type_error(iso, "Invalid hint: %V", hint);
}

static const PropertySpec date_properties[] = {
    PROTOTYPE(Date),
    METHOD(ATOM_now, date_now, 0),
    METHOD(ATOM_parse, date_parse, 1),
    METHOD(ATOM_UTC, date_utc, 7),
};

#define FIELD_METHODS(name, variant, length)                    \
    METHOD_VARIANT(ATOM_get##name, date_get_field, 0, variant), \
        METHOD_VARIANT(ATOM_set##name, date_set_fields, length, variant)

static const PropertySpec date_prototype_properties[] = {
    CONSTRUCTOR(Date),
    METHOD_VARIANT(ATOM_toString, date_format, 0, FORMAT_DATE | FORMAT_TIME),
    METHOD_VARIANT(ATOM_toDateString, date_format, 0, FORMAT_DATE),
    METHOD_VARIANT(ATOM_toTimeString, date_format, 0, FORMAT_TIME),
    METHOD_VARIANT(ATOM_toISOString, date_format, 0, FORMAT_ISO),
    METHOD_VARIANT(ATOM_toUTCString, date_format, 0, FORMAT_UTC),
    ALIAS(ATOM_toGMTString, ATOM_toUTCString),
    FIELD_METHODS(Date, DATE_DAY, 1),
    METHOD_VARIANT(ATOM_getDay, date_get_field, 0, DATE_WEEKDAY),
    FIELD_METHODS(FullYear, DATE_YEAR, 3),
    FIELD_METHODS(Hours, DATE_HOUR, 4),
    FIELD_METHODS(Milliseconds, DATE_MILLISECOND, 1),
    FIELD_METHODS(Minutes, DATE_MINUTE, 3),
    FIELD_METHODS(Month, DATE_MONTH, 2),
    FIELD_METHODS(Seconds, DATE_SECOND, 2),
    METHOD(ATOM_getTime, date_get_time, 0),
    METHOD(ATOM_setTime, date_set_time, 1),
    METHOD(ATOM_getTimezoneOffset, date_get_timezone_offset, 0),
    FIELD_METHODS(UTCDate, DATE_IN_UTC | DATE_DAY, 1),
    METHOD_VARIANT(ATOM_getUTCDay, date_get_field, 0, DATE_IN_UTC | DATE_WEEKDAY),
    FIELD_METHODS(UTCFullYear, DATE_IN_UTC | DATE_YEAR, 3),
    FIELD_METHODS(UTCHours, DATE_IN_UTC | DATE_HOUR, 4),
    FIELD_METHODS(UTCMilliseconds, DATE_IN_UTC | DATE_MILLISECOND, 1),
    FIELD_METHODS(UTCMinutes, DATE_IN_UTC | DATE_MINUTE, 3),
    FIELD_METHODS(UTCMonth, DATE_IN_UTC | DATE_MONTH, 2),
    FIELD_METHODS(UTCSeconds, DATE_IN_UTC | DATE_SECOND, 2),
    METHOD(ATOM_valueOf, date_get_time, 0),
    METHOD_VARIANT(ATOM_getYear, date_get_year, 0, DATE_YEAR),
    METHOD(ATOM_setYear, date_set_year, 1),
    METHOD(ATOM_toJSON, date_to_json, 1),
    METHOD(ATOM_toTemporalInstant, date_to_instant, 0),
    METHOD_VARIANT(ATOM_toLocaleString, date_format, 0, FORMAT_LOCALE | FORMAT_DATE | FORMAT_TIME),
    METHOD_VARIANT(ATOM_toLocaleDateString, date_format, 0, FORMAT_LOCALE | FORMAT_DATE),
    METHOD_VARIANT(ATOM_toLocaleTimeString, date_format, 0, FORMAT_LOCALE | FORMAT_TIME),
    METHOD_WITH(SYM_toPrimitive, date_to_primitive, 1, CONFIGURABLE, 0),
};

const ClassInfo Date_class = {.size = sizeof(Date)};
const IntrinsicSpec Date_spec = {PROPERTIES(date_properties), AS_CONSTRUCTOR(ATOM_Date, date_constructor, 7)};
const IntrinsicSpec DatePrototype_spec = {PROPERTIES(date_prototype_properties)};
