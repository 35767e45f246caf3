// number_skeleton.c: spells the options of a number format as one of ICU's number skeletons.
#include "base/decimal.h"
#include "builtins/intl/number.h"

static void append(TagText *skeleton, const char *ascii) { tag_append(skeleton, ascii_text(ascii)); }

static void append_choice(TagText *skeleton, const char *prefix, Choices choices, int index)
{
    append(skeleton, prefix);
    tag_append(skeleton, choice_text(choices, index));
}

static void append_repeated(TagText *skeleton, const char *ascii, int count)
{
    while (count-- > 0)
        append(skeleton, ascii);
}

static void append_range(TagText *skeleton, const char *required, DigitRange range)
{
    append_repeated(skeleton, required, range.minimum);
    append_repeated(skeleton, "#", range.maximum - range.minimum);
}

static void append_increment(TagText *skeleton, const DigitOptions *options)
{
    char digits[20];
    int count = (int)write_digits(options->increment, digits),
        whole = MAX(count - options->fraction.maximum, 0);
    append(skeleton, "precision-increment/");
    tag_append(skeleton, whole ? text_latin1(digits, (size_t)whole) : ascii_text("0"));
    append_repeated(skeleton, ".", whole < count);
    append_repeated(skeleton, "0", options->fraction.maximum - count);
    tag_append(skeleton, text_latin1(digits + whole, (size_t)(count - whole)));
}

static void append_digits(TagText *skeleton, const DigitOptions *digits)
{
    if (digits->increment != 1) {
        append_increment(skeleton, digits);
    } else if (digits->fraction.maximum != NO_DIGITS) {
        append(skeleton, ".");
        append_range(skeleton, "0", digits->fraction);
    }
    append_repeated(skeleton, "/", digits->priority != PRIORITY_AUTO);
    if (digits->significant.maximum != NO_DIGITS)
        append_range(skeleton, "@", digits->significant);
    if (digits->priority != PRIORITY_AUTO)
        append(skeleton, digits->priority == PRIORITY_MORE_PRECISION ? "r" : "s");
    append_repeated(skeleton, "/w", digits->strips_zeros);
    append_choice(skeleton, " rounding-mode-",
                  "ceiling floor up down half-ceiling half-floor half-up half-down half-even", digits->mode);
    append_repeated(skeleton, " integer-width/*", digits->integer_digits > 1);
    append_repeated(skeleton, "0", digits->integer_digits > 1 ? digits->integer_digits : 0);
}

static void append_style(TagText *skeleton, const NumberOptions *options)
{
    if (options->style == STYLE_PERCENT) {
        append(skeleton, " percent scale/100");
    } else if (options->style == STYLE_CURRENCY) {
        append(skeleton, " currency/");
        append(skeleton, options->currency);
        append_choice(skeleton, " unit-width-", "iso-code short narrow full-name", options->currency_display);
    } else if (options->style == STYLE_UNIT) {
        append(skeleton, " unit/");
        append(skeleton, options->unit);
        append_choice(skeleton, " unit-width-", "full-name short narrow", options->unit_display);
    }
}

Value find_number_resource(Isolate *iso, ResourceKind kind, const ResolvedLocale *locale,
                           const NumberOptions *options)
{
    TagText skeleton = {0};
    append_digits(&skeleton, &options->digits);
    append_style(&skeleton, options);
    if (options->notation != NOTATION_STANDARD)
        append_choice(&skeleton, " ", "scientific engineering compact-short compact-long",
                      options->notation - 1 +
                          (options->notation == NOTATION_COMPACT && options->is_compact_long));
    if (options->grouping != GROUPING_AUTO)
        append_choice(&skeleton, " group-", "min2 auto on-aligned off", options->grouping);
    if (options->style == STYLE_CURRENCY && options->is_accounting)
        append_choice(&skeleton, " sign-",
                      "accounting never accounting-always accounting-except-zero accounting-negative",
                      options->sign_display);
    else if (options->sign_display != SIGN_AUTO)
        append_choice(&skeleton, " sign-", "auto never always except-zero negative", options->sign_display);
    return find_resource(iso, kind, locale->icu_id, tag_text(&skeleton), 0);
}

Value number_format_resource(Isolate *iso, NumberFormat *format)
{
    IntlObject *base = &format->base;
    if (!base->resource)
        STORE(iso, base, resource,
              (IcuResource *)as_pointer(
                  TRY(find_number_resource(iso, ICU_NUMBER_FORMAT, base->locale, &format->options))));
    return from_cell(base->resource);
}
