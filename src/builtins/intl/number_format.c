// number_format.c: Intl.NumberFormat, and toLocaleString for numbers and BigInts.
#include "builtins/intl/locale_methods.h"
#include "builtins/intl/number.h"

static Value initialize(Isolate *iso, NumberFormat *format, Args args, const char *method)
{
    Options options;
    TRY(negotiate(iso, SERVICE_NumberFormat, args, method, &format->base, &options));
    return read_number_options(iso, options, &format->options);
}

// #sec-intl.numberformat
static Value number_format_constructor(Isolate *iso, Value receiver, Args args)
{
    Value format = TRY(service_object_new(iso, SERVICE_NumberFormat, args));
    TRY(initialize(iso, as_pointer(format), args, "Intl.NumberFormat"));
    return chain_legacy_object(iso, SERVICE_NumberFormat, format, receiver, args);
}

static Value format_value(Isolate *iso, NumberFormat *format, Value value, bool has_parts)
{
    IntlNumber number;
    TRY(to_intl_number(iso, value, &number));
    Output out = output_new(iso, has_parts);
    TRY(append_number(&out, format, number));
    return output_finish(&out);
}

Value intl_format_numeric(Isolate *iso, Value numeric, Args args)
{
    NumberFormat *format = recent_formatter(iso, RECENT_NUMBER_FORMAT, args);
    if (!format) {
        if (!icu_is_available())
            return VALUE_HOLE;
        format = object_new(iso, CLASS_NumberFormat, NULL);
        TRY(initialize(iso, format, args,
                       is_number(numeric) ? "Number.prototype.toLocaleString"
                                          : "BigInt.prototype.toLocaleString"));
        remember_formatter(iso, RECENT_NUMBER_FORMAT, args, &format->base);
    }
    return format_value(iso, format, numeric, false);
}

static Value bound_format(Isolate *iso, Value receiver, Args args)
{
    return format_value(iso, bound_object(args), arg(args, 0), false);
}

static Value get_format(Isolate *iso, Value receiver, Args args)
{
    receiver = TRY(unwrap_legacy_object(iso, SERVICE_NumberFormat, receiver));
    return bound_function(iso, THIS_INTL(NumberFormat), bound_format, 1);
}

static Value format_to_parts(Isolate *iso, Value receiver, Args args)
{
    return format_value(iso, THIS_INTL(NumberFormat), arg(args, 0), true);
}

// Its variant says whether it gives parts.
static Value format_range(Isolate *iso, Value receiver, Args args)
{
    NumberFormat *format = THIS_INTL(NumberFormat);
    IntlNumber range[2];
    CLOSED(unumrf_closeResult) UFormattedNumberRange *result = NULL;
    TRY(format_range_with_icu(iso, format, args, range, &result));
    UErrorCode status = U_ZERO_ERROR;
    Output out = output_new(iso, callee_variant(args));
    out.detail = PART_shared;
    FieldContext context = {{range[0].number, range[1].number},
                            .percent_is_unit = format->options.style == STYLE_UNIT};
    TRY(append_formatted(&out, icu.unumrf_resultAsValue(result, &status), &context));
    return output_finish(&out);
}

static Value resolved_options(Isolate *iso, Value receiver, Args args)
{
    receiver = TRY(unwrap_legacy_object(iso, SERVICE_NumberFormat, receiver));
    const NumberFormat *format = THIS_INTL(NumberFormat);
    Object *resolved = resolved_options_new(iso, &format->base);
    TRY(put_keyword(iso, resolved, &format->base, KEYWORD_NUMBERING_SYSTEM));
    TRY(put_number_options(iso, resolved, &format->options));
    return from_cell(resolved);
}

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(NumberFormat),
    METHOD(ATOM_resolvedOptions, resolved_options, 0),
    METHOD(ATOM_formatToParts, format_to_parts, 1),
    GETTER(ATOM_format, get_format),
    METHOD_VARIANT(ATOM_formatRange, format_range, 2, false),
    METHOD_VARIANT(ATOM_formatRangeToParts, format_range, 2, true),
    TO_STRING_TAG(ATOM_Intl_NumberFormat),
};

DEFINE_SERVICE(NumberFormat, number_format_constructor, 0);
const ClassInfo NumberFormat_class = SERVICE_CLASS(NumberFormat, layout);
