// date_time_format.c: Intl.DateTimeFormat, and the locale methods of dates and of Temporal's objects.
#include <math.h>

#include "base/os.h"
#include "builtins/intl/date_layout.h"
#include "builtins/intl/duration_format.h"
#include "builtins/intl/locale_info.h"
#include "builtins/intl/locale_methods.h"

// Unless one of the required components is given, the implied ones are shown.
typedef struct {
    uint16_t required, implied, kept;
} Needs;

enum { ANY_COMPONENT = ANY_DATE | ANY_TIME, IMPLIED_BOTH = IMPLIED_DATE | IMPLIED_TIME };

static const Needs temporal_needs[] = {
    [TEMPORAL_Instant] = {ANY_COMPONENT, IMPLIED_BOTH, ALL_COMPONENTS},
    [TEMPORAL_ZonedDateTime] = {ANY_COMPONENT, IMPLIED_BOTH | HAS(ZONE_NAME), ALL_COMPONENTS},
    [TEMPORAL_PlainDateTime] = {ANY_COMPONENT, IMPLIED_BOTH, ANY_COMPONENT | HAS(ERA)},
    [TEMPORAL_PlainDate] = {ANY_DATE, IMPLIED_DATE, ANY_DATE | HAS(ERA)},
    [TEMPORAL_PlainTime] = {ANY_TIME, IMPLIED_TIME, ANY_TIME},
    [TEMPORAL_PlainYearMonth] = {YEAR_AND_MONTH, YEAR_AND_MONTH, YEAR_AND_MONTH | HAS(ERA)},
    [TEMPORAL_PlainMonthDay] = {MONTH_AND_DAY, MONTH_AND_DAY, MONTH_AND_DAY},
};

static bool has_style(const DateOptions *date)
{
    return date->date_style != NO_CHOICE || date->time_style != NO_CHOICE;
}

// Gives an int32.
static Value choose_hour_cycle(Isolate *iso, const ResolvedLocale *locale, Value hour12)
{
    if (is_true(hour12))
        return CACHED(iso, cache_key(iso, "twelve %T", flat_text(locale->tag)),
                      from_int(twelve_hour_cycle(locale->tag)));
    if (!is_undefined(hour12))
        return from_int(CYCLE_H23);
    Value chosen = locale->values[KEYWORD_HOUR_CYCLE];
    return is_hole(chosen) ? default_hour_cycle(iso, locale)
                           : from_int(find_choice(HOUR_CYCLES, flat_text(as_string(chosen))));
}

static Value read_locale(Isolate *iso, DateTimeFormat *format, Request *request)
{
    TRY(read_locale_options(iso, request));
    Value hour12 = TRY(boolean_option(iso, request->options, ATOM_hour12));
    Value cycle = TRY(read_keyword_option(iso, request->options, KEYWORD_HOUR_CYCLE));
    request->values[KEYWORD_HOUR_CYCLE] = is_undefined(hour12) ? cycle : VALUE_NULL;
    TRY(resolve_locale(iso, request, &format->base));
    format->calendar = find_calendar(flat_text(as_string(format->base.locale->values[KEYWORD_CALENDAR])));
    format->options.hour_cycle = (int8_t)as_int(TRY(choose_hour_cycle(iso, format->base.locale, hour12)));
    return VALUE_UNDEFINED;
}

// `fixed` is the zone of a ZonedDateTime, or null.
static Value read_zone(Isolate *iso, Options options, TimeZone *fixed)
{
    Value name = TRY(option_value(iso, options, ATOM_timeZone));
    if (is_undefined(name))
        return fixed ? from_cell(fixed) : default_zone(iso);
    if (fixed)
        return throw_type_error(iso, "Invalid option : timeZone");
    return zone_from_identifier(iso, TRY_TEXT(iso, to_string(iso, name)));
}

// #sec-createdatetimeformat. `format` has its needs, and the zone of a ZonedDateTime.
static Value initialize(Isolate *iso, DateTimeFormat *format, Args args, const char *method)
{
    Request request;
    DateOptions *date = &format->options;
    TRY(begin_request(iso, SERVICE_DateTimeFormat, args, method, &request));
    TRY(read_locale(iso, format, &request));
    STORE(iso, format, zone, (TimeZone *)as_pointer(TRY(read_zone(iso, request.options, format->zone))));
    TRY(read_components(iso, request.options, date));
    TRY(read_matcher(iso, request.options, ATOM_formatMatcher, "basic"));
    date->date_style = (int8_t)TRY_CHOICE(iso, request.options, ATOM_dateStyle, DATE_STYLES, NO_CHOICE);
    date->time_style = (int8_t)TRY_CHOICE(iso, request.options, ATOM_timeStyle, DATE_STYLES, NO_CHOICE);
    if (has_style(date) && given_components(date))
        return throw_type_error(
            iso, "Invalid option : dateStyle and timeStyle cannot be used with single components");
    if (date->time_style != NO_CHOICE && !(format->required & ANY_TIME))
        return throw_type_error(iso, "Invalid option : timeStyle");
    if (date->date_style != NO_CHOICE && !(format->required & ANY_DATE))
        return throw_type_error(iso, "Invalid option : dateStyle");
    return VALUE_UNDEFINED;
}

// #sec-intl.datetimeformat
static Value date_time_format_constructor(Isolate *iso, Value receiver, Args args)
{
    DateTimeFormat *format = as_pointer(TRY(service_object_new(iso, SERVICE_DateTimeFormat, args)));
    format->required = ANY_COMPONENT;
    format->implied = IMPLIED_DATE;
    TRY(initialize(iso, format, args, "Intl.DateTimeFormat"));
    return chain_legacy_object(iso, SERVICE_DateTimeFormat, from_cell(format), receiver, args);
}

static Value throw_nothing_to_show(Isolate *iso)
{
    return throw_type_error(iso, "The options of the format have no part that this Temporal object has");
}

// #sec-adjustdatetimestyleformat
static Value styled_layout(Isolate *iso, const DateTimeFormat *format, Needs needs)
{
    DateOptions date = format->options;
    if (!(needs.kept & ANY_DATE))
        date.date_style = NO_CHOICE;
    if (!(needs.kept & ANY_TIME))
        date.time_style = NO_CHOICE;
    if (!has_style(&date))
        return throw_nothing_to_show(iso);
    const DateLayout *layout = as_pointer(TRY(find_date_layout(iso, format, &date)));
    date = options_of_pattern(flat_text(layout->pattern));
    if (!(given_components(&date) & ~needs.kept))
        return from_cell(layout);
    date.hour_cycle = format->options.hour_cycle;
    change_components(&date, needs.kept, 0);
    return find_date_layout(iso, format, &date);
}

// #sec-getdatetimeformat
static NOINLINE Value find_layout(Isolate *iso, const DateTimeFormat *format, int subject)
{
    Needs needs = subject == SUBJECT_TIME_VALUE ? (Needs){format->required, format->implied, ALL_COMPONENTS}
                                                : temporal_needs[subject];
    if (has_style(&format->options))
        return styled_layout(iso, format, needs);
    DateOptions date = format->options;
    uint32_t given = given_components(&date);
    if (!(given & needs.required) && given & ANY_COMPONENT && needs.kept != ALL_COMPONENTS)
        return throw_nothing_to_show(iso);
    change_components(&date, needs.kept, given & needs.required ? 0 : needs.implied);
    return find_date_layout(iso, format, &date);
}

static Value layout_for(Isolate *iso, DateTimeFormat *format, int subject)
{
    if (UNLIKELY(!format->layouts[subject]))
        STORE(iso, format, layouts[subject],
              (DateLayout *)as_pointer(TRY(find_layout(iso, format, subject))));
    return from_cell(format->layouts[subject]);
}

static Value prepare_moment(Isolate *iso, DateTimeFormat *format, const Moment *moment, ZonedTime *when)
{
    bool is_partial = moment->type == TEMPORAL_PlainYearMonth || moment->type == TEMPORAL_PlainMonthDay;
    if (moment->calendar != format->calendar && (is_partial || moment->calendar != CALENDAR_ISO8601))
        return throw_range_error(iso, "Mismatched calendars: %s and %s", calendar_name(moment->calendar),
                                 calendar_name(format->calendar));
    *when = (ZonedTime){ns_to_ms(moment_epoch_ns(moment)),
                        moment->type <= TEMPORAL_ZonedDateTime ? format->zone : NULL};
    return layout_for(iso, format, moment->type);
}

// #sec-temporal-handledatetimevalue, of a number or a Temporal object. Gives the layout.
static Value prepare(Isolate *iso, DateTimeFormat *format, Value value, ZonedTime *when)
{
    const Moment *moment = as_moment(value);
    if (moment && moment->type == TEMPORAL_ZonedDateTime)
        return throw_type_error(
            iso, "Intl.DateTimeFormat cannot format a Temporal.ZonedDateTime: use its toLocaleString()");
    if (moment)
        return prepare_moment(iso, format, moment, when);
    double time = time_clip(as_number(value));
    if (isnan(time))
        return throw_range_error(iso, "Invalid time value");
    *when = (ZonedTime){(int64_t)time, format->zone};
    return layout_for(iso, format, SUBJECT_TIME_VALUE);
}

// #sec-todatetimeformattable
static Value to_formattable(Isolate *iso, Value value)
{
    return as_moment(value) ? value : to_number(iso, value);
}

static Value format_with_layout(Isolate *iso, Value layout, ZonedTime when, bool has_parts)
{
    Output out = output_new(iso, has_parts);
    TRY(append_date(&out, as_pointer(layout), when));
    return output_finish(&out);
}

static Value format_value(Isolate *iso, DateTimeFormat *format, Value value, bool has_parts)
{
    value = is_undefined(value) ? from_number(floor(os_wall_clock_milliseconds()))
                                : TRY(to_formattable(iso, value));
    ZonedTime when;
    Value layout = TRY(prepare(iso, format, value, &when));
    return format_with_layout(iso, layout, when, has_parts);
}

static DateTimeFormat *format_for_method(Isolate *iso, uint16_t required, uint16_t implied)
{
    DateTimeFormat *format = object_new(iso, CLASS_DateTimeFormat, NULL);
    format->required = required;
    format->implied = implied;
    return format;
}

Value intl_format_date(Isolate *iso, double time, DateFormat parts, Args args)
{
    static const struct {
        uint16_t required, implied;
        char name[36];
    } methods[] = {
        {ANY_DATE, IMPLIED_DATE, "Date.prototype.toLocaleDateString"},
        {ANY_TIME, IMPLIED_TIME, "Date.prototype.toLocaleTimeString"},
        {ANY_COMPONENT, IMPLIED_BOTH, "Date.prototype.toLocaleString"},
    };
    int index = (int)(parts & (FORMAT_DATE | FORMAT_TIME)) - 1;
    DateTimeFormat *format = recent_formatter(iso, RECENT_DATE + index, args);
    if (!format) {
        if (!icu_is_available())
            return VALUE_HOLE;
        format = format_for_method(iso, methods[index].required, methods[index].implied);
        TRY(initialize(iso, format, args, methods[index].name));
        remember_formatter(iso, RECENT_DATE + index, args, &format->base);
    }
    return format_value(iso, format, from_number(time), false);
}

Value temporal_to_locale_string(Isolate *iso, Value receiver, Value locales, Value options)
{
    if (!icu_is_available())
        return VALUE_HOLE;
    const Moment *moment = as_moment(receiver);
    if (!moment)
        return duration_to_locale_string(iso, as_duration(receiver), ARGS(locales, options));
    DateTimeFormat *format = format_for_method(iso, temporal_needs[moment->type].required, 0);
    STORE(iso, format, zone, moment->zone);
    TRY(initialize(iso, format, ARGS(locales, options), "toLocaleString"));
    ZonedTime when;
    Value layout = TRY(prepare_moment(iso, format, moment, &when));
    return format_with_layout(iso, layout, when, false);
}

static Value bound_format(Isolate *iso, Value receiver, Args args)
{
    return format_value(iso, bound_object(args), arg(args, 0), false);
}

static Value get_format(Isolate *iso, Value receiver, Args args)
{
    receiver = TRY(unwrap_legacy_object(iso, SERVICE_DateTimeFormat, receiver));
    return bound_function(iso, THIS_INTL(DateTimeFormat), bound_format, 1);
}

static Value format_to_parts(Isolate *iso, Value receiver, Args args)
{
    return format_value(iso, THIS_INTL(DateTimeFormat), arg(args, 0), true);
}

static int subject_of(Value value) { return as_moment(value) ? as_moment(value)->type : SUBJECT_TIME_VALUE; }

// Its variant says whether it gives parts.
static Value format_range(Isolate *iso, Value receiver, Args args)
{
    DateTimeFormat *format = THIS_INTL(DateTimeFormat);
    if (is_undefined(arg(args, 0)) || is_undefined(arg(args, 1)))
        return throw_type_error(iso, "Invalid time value");
    Value start = TRY(to_formattable(iso, args.items[0])), end = TRY(to_formattable(iso, args.items[1]));
    if (subject_of(start) != subject_of(end))
        return throw_type_error(iso, "The start and the end of a range must be of the same type");
    ZonedTime range[2];
    TRY(prepare(iso, format, start, &range[0]));
    DateLayout *layout = as_pointer(TRY(prepare(iso, format, end, &range[1])));
    Output out = output_new(iso, callee_variant(args));
    TRY(append_date_range(&out, layout, format->options.hour_cycle, range));
    return output_finish(&out);
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    receiver = TRY(unwrap_legacy_object(iso, SERVICE_DateTimeFormat, receiver));
    DateTimeFormat *format = THIS_INTL(DateTimeFormat);
    const DateLayout *layout = as_pointer(TRY(layout_for(iso, format, SUBJECT_TIME_VALUE)));
    DateOptions shown = options_of_pattern(flat_text(layout->pattern));
    Object *resolved = resolved_options_new(iso, &format->base);
    TRY(put_keyword(iso, resolved, &format->base, KEYWORD_CALENDAR));
    TRY(put_keyword(iso, resolved, &format->base, KEYWORD_NUMBERING_SYSTEM));
    TRY(put_option(iso, resolved, ATOM_timeZone, from_cell(format->zone->id)));
    if (shown.hour_cycle != NO_CHOICE) {
        TRY(put_choice(iso, resolved, ATOM_hourCycle, HOUR_CYCLES, shown.hour_cycle));
        TRY(put_option(iso, resolved, ATOM_hour12, from_bool(shown.hour_cycle <= CYCLE_H12)));
    }
    if (!has_style(&format->options))
        TRY(put_components(iso, resolved, &shown));
    TRY(put_choice(iso, resolved, ATOM_dateStyle, DATE_STYLES, format->options.date_style));
    TRY(put_choice(iso, resolved, ATOM_timeStyle, DATE_STYLES, format->options.time_style));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(DateTimeFormat),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD(ATOM_formatToParts, format_to_parts, 1),
    GETTER(ATOM_format, get_format),
    METHOD_VARIANT(ATOM_formatRange, format_range, 2, false),
    METHOD_VARIANT(ATOM_formatRangeToParts, format_range, 2, true),
    TO_STRING_TAG(ATOM_Intl_DateTimeFormat),
};

DEFINE_SERVICE(DateTimeFormat, date_time_format_constructor, 0);
const ClassInfo DateTimeFormat_class = SERVICE_CLASS(DateTimeFormat, layouts[SUBJECT_COUNT - 1]);
