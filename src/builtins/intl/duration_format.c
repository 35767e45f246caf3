// duration_format.c: Intl.DurationFormat, which joins formatted numbers as a list, or as a clock shows them.
#include "builtins/intl/duration_format.h"

#include <math.h>

#include "builtins/intl/list_format.h"
#include "builtins/intl/number.h"

#define STYLES WIDTHS " digital"
#define UNIT_STYLES WIDTHS " numeric 2-digit"
#define DISPLAYS "auto always"
enum { STYLE_DIGITAL = WIDTH_NARROW + 1 };
enum { UNIT_NUMERIC = WIDTH_NARROW + 1, UNIT_TWO_DIGITS, UNIT_FRACTIONAL };
enum { MAX_FRACTION_DIGITS = 9 };

static const struct {
    uint16_t style, display;
} option_names[UNIT_COUNT] = {
    {ATOM_years, ATOM_yearsDisplay},
    {ATOM_months, ATOM_monthsDisplay},
    {ATOM_weeks, ATOM_weeksDisplay},
    {ATOM_days, ATOM_daysDisplay},
    {ATOM_hours, ATOM_hoursDisplay},
    {ATOM_minutes, ATOM_minutesDisplay},
    {ATOM_seconds, ATOM_secondsDisplay},
    {ATOM_milliseconds, ATOM_millisecondsDisplay},
    {ATOM_microseconds, ATOM_microsecondsDisplay},
    {ATOM_nanoseconds, ATOM_nanosecondsDisplay},
};

static bool is_clock_unit(TimeUnit unit) { return unit >= UNIT_HOUR && unit <= UNIT_SECOND; }

// #sec-getdurationunitoptions
static Value read_unit_options(Isolate *iso, Options options, DurationFormat *format, TimeUnit unit)
{
    int previous = unit > UNIT_HOUR ? format->unit_styles[unit - 1] : WIDTH_LONG;
    Choices choices = is_date_unit(unit) ? WIDTHS : is_clock_unit(unit) ? UNIT_STYLES : WIDTHS " numeric";
    int style = TRY_CHOICE(iso, options, option_names[unit].style, choices, NO_CHOICE);
    bool is_shown = style != NO_CHOICE;
    if (style == NO_CHOICE && (format->style == STYLE_DIGITAL || previous >= UNIT_NUMERIC)) {
        style = is_date_unit(unit) ? WIDTH_SHORT : UNIT_NUMERIC;
        is_shown = is_clock_unit(unit);
    } else if (style == NO_CHOICE) {
        style = format->style;
    }
    if (style == UNIT_NUMERIC && unit > UNIT_SECOND) {
        style = UNIT_FRACTIONAL;
        is_shown = false;
    }
    is_shown = TRY_CHOICE(iso, options, option_names[unit].display, DISPLAYS, is_shown);
    if (is_shown && style == UNIT_FRACTIONAL)
        return throw_range_error(iso, "%K cannot be always shown as a fraction",
                                 atom_key(option_names[unit].style));
    if (previous >= UNIT_NUMERIC && style < UNIT_NUMERIC)
        return throw_range_error(iso, "%K must be numeric after a numeric unit",
                                 atom_key(option_names[unit].style));
    format->unit_styles[unit] =
        (uint8_t)(previous >= UNIT_NUMERIC && is_clock_unit(unit) ? UNIT_TWO_DIGITS : style);
    format->is_always_shown[unit] = is_shown;
    return VALUE_UNDEFINED;
}

// From the locale's pattern for hours and minutes, such as "h:mm".
static Value find_separator(const ResolvedLocale *locale)
{
    TagText id = terminated(locale->icu_id);
    CLOSED(ures_close)
    UResourceBundle *item = open_data("ICUDATA-unit", id.chars, "durationUnits", "hm", NULL);
    Text pattern = data_text(item);
    return from_int(pattern.length > 3 ? text_at(pattern, pattern.length - 3) : ':');
}

static Value initialize(Isolate *iso, DurationFormat *format, Args args)
{
    Options options;
    TRY(negotiate(iso, SERVICE_DurationFormat, args, "Intl.DurationFormat", &format->base, &options));
    const ResolvedLocale *locale = format->base.locale;
    format->style = TRY_CHOICE(iso, options, ATOM_style, STYLES, WIDTH_SHORT);
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++)
        TRY(read_unit_options(iso, options, format, unit));
    format->fraction_digits = (int16_t)as_int(
        TRY(number_option(iso, options, ATOM_fractionalDigits, 0, MAX_FRACTION_DIGITS, NO_DIGITS)));
    Key key = cache_key(iso, "separator %T", flat_text(locale->icu_id));
    format->separator = (uint16_t)as_int(TRY(CACHED(iso, key, find_separator(locale))));
    Width width = format->style == STYLE_DIGITAL ? WIDTH_SHORT : format->style;
    STORE(iso, format, base.resource,
          (IcuResource *)as_pointer(TRY(find_list_resource(iso, locale, ULISTFMT_TYPE_UNITS, width))));
    return VALUE_UNDEFINED;
}

// #sec-Intl.DurationFormat
static Value duration_format_constructor(Isolate *iso, Value receiver, Args args)
{
    Value format = TRY(service_object_new(iso, SERVICE_DurationFormat, args));
    TRY(initialize(iso, as_pointer(format), args));
    return format;
}

// #sec-nextunitfractional
static bool has_fraction(const DurationFormat *format, TimeUnit unit)
{
    return unit < UNIT_NANOSECOND && format->unit_styles[unit + 1] == UNIT_FRACTIONAL;
}

static NumberOptions options_for_unit(const DurationFormat *format, TimeUnit unit, bool hides_sign)
{
    NumberOptions options = default_number_options();
    int style = format->unit_styles[unit];
    options.sign_display = hides_sign ? SIGN_NEVER : SIGN_AUTO;
    if (style < UNIT_NUMERIC) {
        options.style = STYLE_UNIT;
        options.unit_display = (uint8_t)style;
        SET_SUBTAG(options.unit, ascii_text(part_word(PART_year + unit)));
    } else {
        options.grouping = GROUPING_NEVER;
        options.digits.integer_digits = style == UNIT_TWO_DIGITS ? 2 : 1;
    }
    if (has_fraction(format, unit)) {
        int16_t digits = format->fraction_digits;
        options.digits.fraction =
            digits == NO_DIGITS ? (DigitRange){0, MAX_FRACTION_DIGITS} : (DigitRange){digits, digits};
        options.digits.mode = ROUND_TRUNC;
    }
    return options;
}

// The elements of the list so far.
typedef struct {
    DurationFormat *format;
    const Duration *duration;
    bool hides_sign;
    uint32_t count;
    Output elements[UNIT_COUNT];
} Partition;

// In nanoseconds if the unit has a fraction.
static Nanoseconds amount_of(const Partition *p, TimeUnit unit)
{
    return has_fraction(p->format, unit) ? duration_ns_from(p->duration, unit)
                                         : (Nanoseconds)p->duration->fields[unit];
}

static bool is_shown(const Partition *p, TimeUnit unit)
{
    return p->format->is_always_shown[unit] || amount_of(p, unit);
}

static Value exact_number(Isolate *iso, const Partition *p, TimeUnit unit, IntlNumber *number)
{
    enum { DOUBLE_DIGITS = 15 };
    Nanoseconds amount = amount_of(p, unit);
    int scale = has_fraction(p->format, unit) ? 3 * (UNIT_NANOSECOND - (int)unit) : 0;
    bool is_negative = duration_sign(p->duration) < 0;
    amount = is_negative ? -amount : amount;
    char digits[40], *end = digits + sizeof digits, *first = end;
    for (Nanoseconds rest = amount; rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    double magnitude = (double)amount / (scale ? (double)unit_length(unit) : 1);
    *number = (IntlNumber){is_negative ? -magnitude : magnitude, NULL};
    if (end - first > DOUBLE_DIGITS)
        number->digits = as_string(TRY(format_string(iso, "%s%Te-%d", is_negative ? "-" : "",
                                                     text_latin1(first, (size_t)(end - first)), scale)));
    return VALUE_UNDEFINED;
}

// Only the first number shows the duration's sign.
static Value append_unit(Output *out, Partition *p, TimeUnit unit)
{
    Isolate *iso = out->text.iso;
    DurationFormat *format = p->format;
    if (!format->formats[unit][p->hides_sign])
        STORE(iso, format, formats[unit][p->hides_sign],
              number_format_new(iso, format->base.locale, options_for_unit(format, unit, p->hides_sign)));
    IntlNumber number;
    TRY(exact_number(iso, p, unit, &number));
    out->detail = PART_year + unit;
    TRY(append_number(out, format->formats[unit][p->hides_sign], number));
    out->detail = NO_DETAIL;
    p->hides_sign = true;
    return VALUE_UNDEFINED;
}

// #sec-formatnumericunits
static Value append_clock(Output *out, Partition *p, TimeUnit first)
{
    bool has_hours = first == UNIT_HOUR && is_shown(p, UNIT_HOUR), has_seconds = is_shown(p, UNIT_SECOND);
    for (TimeUnit unit = first; unit <= UNIT_SECOND; unit++) {
        if (!is_shown(p, unit) && !(has_hours && has_seconds))
            continue;
        if (out->text.length)
            TRY(append_part(out, PART_literal, text_utf16(&p->format->separator, 1)));
        TRY(append_unit(out, p, unit));
    }
    return VALUE_UNDEFINED;
}

static Value append_element(Output *out, const void *elements, uint32_t index)
{
    return append_output(out, (const Output *)elements + index);
}

// #sec-partitiondurationformatpattern
static Value format_duration(Isolate *iso, DurationFormat *format, const Duration *duration, bool has_parts)
{
    Partition p = {.format = format, .duration = duration};
    Text last = {0};
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++) {
        Output *element = &p.elements[p.count];
        *element = output_new(iso, has_parts);
        bool is_clock = format->unit_styles[unit] >= UNIT_NUMERIC;
        if (is_clock || is_shown(&p, unit))
            TRY((is_clock ? append_clock : append_unit)(element, &p, unit));
        if (element->text.failed)
            return output_finish(element);
        if (element->text.length)
            last = output_text(&p.elements[p.count++]);
        if (is_clock || has_fraction(format, unit))
            break;
    }
    Output out = output_new(iso, has_parts);
    TRY(append_list(&out, format->base.resource, p.count, last, append_element, p.elements));
    return output_finish(&out);
}

Value duration_to_locale_string(Isolate *iso, const Duration *duration, Args args)
{
    DurationFormat *format = object_new(iso, CLASS_DurationFormat, NULL);
    TRY(initialize(iso, format, args));
    return format_duration(iso, format, duration, false);
}

// Its variant says whether it gives parts.
static Value duration_format_format(Isolate *iso, Value receiver, Args args)
{
    DurationFormat *format = THIS_INTL(DurationFormat);
    Duration duration;
    TRY(to_duration(iso, arg(args, 0), &duration));
    return format_duration(iso, format, &duration, callee_variant(args));
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const DurationFormat *format = THIS_INTL(DurationFormat);
    Object *resolved = resolved_options_new(iso, &format->base);
    TRY(put_keyword(iso, resolved, &format->base, KEYWORD_NUMBERING_SYSTEM));
    TRY(put_choice(iso, resolved, ATOM_style, STYLES, format->style));
    for (TimeUnit unit = 0; unit < UNIT_COUNT; unit++) {
        TRY(put_choice(iso, resolved, option_names[unit].style, UNIT_STYLES " numeric",
                       format->unit_styles[unit]));
        TRY(put_choice(iso, resolved, option_names[unit].display, DISPLAYS, format->is_always_shown[unit]));
    }
    if (format->fraction_digits != NO_DIGITS)
        TRY(put_option(iso, resolved, ATOM_fractionalDigits, from_int(format->fraction_digits)));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(DurationFormat),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD_VARIANT(ATOM_format, duration_format_format, 1, false),
    METHOD_VARIANT(ATOM_formatToParts, duration_format_format, 1, true),
    TO_STRING_TAG(ATOM_Intl_DurationFormat),
};

DEFINE_SERVICE(DurationFormat, duration_format_constructor, 0);
const ClassInfo DurationFormat_class = SERVICE_CLASS(DurationFormat, formats[UNIT_COUNT - 1][1]);
