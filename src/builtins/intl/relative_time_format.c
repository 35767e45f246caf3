// relative_time_format.c: Intl.RelativeTimeFormat.
#include <math.h>

#include "base/text_search.h"
#include "builtins/intl/output.h"

#define NUMERICS "always auto"

// #sec-Intl.RelativeTimeFormat
static Value relative_time_format_constructor(Isolate *iso, Value receiver, Args args)
{
    RelativeTimeFormat *format = as_pointer(TRY(service_object_new(iso, SERVICE_RelativeTimeFormat, args)));
    Options options;
    TRY(negotiate(iso, SERVICE_RelativeTimeFormat, args, "Intl.RelativeTimeFormat", &format->base, &options));
    // ICU's styles are in the same order.
    format->style = TRY_CHOICE(iso, options, ATOM_style, WIDTHS, WIDTH_LONG);
    format->numeric = TRY_CHOICE(iso, options, ATOM_numeric, NUMERICS, 0);
    STORE(iso, format, base.resource,
          TRY_RESOURCE(iso, ICU_RELATIVE_TIME_FORMAT, format->base.locale->icu_id, ascii_text(""),
                       format->style));
    return from_cell(format);
}

// As URelativeDateTimeUnit orders them.
static const uint8_t units[] = {PART_year, PART_quarter, PART_month,  PART_week,
                                PART_day,  PART_hour,    PART_minute, PART_second};

// #sec-singularrelativetimeunit
static int find_unit(Text name)
{
    name.length -= name.length && text_at(name, name.length - 1) == 's';
    for (int i = 0; i < (int)ARRAY_LENGTH(units); i++)
        if (text_equals_ascii(name, part_word(units[i])))
            return i;
    return NO_CHOICE;
}

// Its variant says whether it gives parts.
static Value format_relative_time(Isolate *iso, Value receiver, Args args)
{
    const RelativeTimeFormat *format = THIS_INTL(RelativeTimeFormat);
    double number = TRY_NUMBER(to_number(iso, arg(args, 0)));
    Text name = TRY_TEXT(iso, to_string(iso, arg(args, 1)));
    if (!isfinite(number))
        return throw_range_error(iso,
                                 "Value need to be finite number for Intl.RelativeTimeFormat.prototype.%V()",
                                 callee_name(args));
    int unit = find_unit(name);
    if (unit == NO_CHOICE)
        return throw_range_error(iso, "Invalid unit argument for Intl.RelativeTimeFormat.prototype.%V() '%T'",
                                 callee_name(args), name);
    const URelativeDateTimeFormatter *formatter = TRY_HANDLE(iso, format->base.resource);
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(ureldatefmt_closeResult) UFormattedRelativeDateTime *result = icu.ureldatefmt_openResult(&status);
    (format->numeric ? icu.ureldatefmt_formatToResult
                     : icu.ureldatefmt_formatNumericToResult)(formatter, number, unit, result, &status);
    TRY(check_icu(iso, status));
    Output out = output_new(iso, callee_variant(args));
    TRY(append_formatted(&out, icu.ureldatefmt_resultAsValue(result, &status),
                         &(FieldContext){.unit = units[unit]}));
    return output_finish(&out);
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    const RelativeTimeFormat *format = THIS_INTL(RelativeTimeFormat);
    Object *resolved = resolved_options_new(iso, &format->base);
    TRY(put_choice(iso, resolved, ATOM_style, WIDTHS, format->style));
    TRY(put_choice(iso, resolved, ATOM_numeric, NUMERICS, format->numeric));
    TRY(put_keyword(iso, resolved, &format->base, KEYWORD_NUMBERING_SYSTEM));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(RelativeTimeFormat),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD_VARIANT(ATOM_format, format_relative_time, 2, false),
    METHOD_VARIANT(ATOM_formatToParts, format_relative_time, 2, true),
    TO_STRING_TAG(ATOM_Intl_RelativeTimeFormat),
};

DEFINE_SERVICE(RelativeTimeFormat, relative_time_format_constructor, 0);
const ClassInfo RelativeTimeFormat_class = SERVICE_CLASS(RelativeTimeFormat, base.bound_function);
