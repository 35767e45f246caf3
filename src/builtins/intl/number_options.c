// number_options.c: reads the options of NumberFormat and PluralRules, and shows them again.
#include "base/text_search.h"
#include "builtins/intl/number.h"

#define STYLES "decimal percent currency unit"
#define NOTATIONS "standard scientific engineering compact"
#define GROUPINGS "min2 auto always"
#define SIGN_DISPLAYS "auto never always exceptZero negative"
#define PRIORITIES "auto morePrecision lessPrecision"
#define CURRENCY_DISPLAYS "code symbol narrowSymbol name"
#define CURRENCY_SIGNS "standard accounting"
#define COMPACT_DISPLAYS "short long"
#define ZERO_DISPLAYS "auto stripIfInteger"

// #table-sanctioned-single-unit-identifiers
static const char units[] =
    "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram "
    "hectare "
    "hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile "
    "mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte "
    "pound "
    "second stone terabit terabyte week yard year";

enum { MAX_PRECISION = 21, MAX_FRACTION_DIGITS = 100, MAX_INCREMENT = 5000 };

NumberOptions default_number_options(void)
{
    return (NumberOptions){.grouping = GROUPING_AUTO,
                           .digits = {.integer_digits = 1,
                                      .mode = ROUND_HALF_EXPAND,
                                      .fraction = {0, 3},
                                      .significant = {0, NO_DIGITS},
                                      .increment = 1}};
}

Value list_units(Isolate *iso, ValueList *list)
{
    for (int i = find_choice(units, ascii_text("year")); i >= 0; i--)
        TRY(value_list_push(iso, list, TRY(choice_string(iso, units, i))));
    return VALUE_UNDEFINED;
}

// #sec-iswellformedunitidentifier
static bool is_unit(Text text)
{
    Text per = ascii_text("-per-");
    int32_t split = text_find(&GUARD_UNLIMITED, text_slice(text, 0, MIN(text.length, sizeof units)), per, 0);
    if (split == TEXT_NOT_FOUND)
        return find_choice(units, text) != NO_CHOICE;
    return find_choice(units, text_slice(text, 0, (uint32_t)split)) != NO_CHOICE &&
           find_choice(units, text_slice(text, (uint32_t)split + per.length, text.length)) != NO_CHOICE;
}

Value read_currency_code(Isolate *iso, Text text, char code[4])
{
    for (uint32_t i = 0; i < 3; i++) {
        uint16_t capital = text.length == 3 ? text_at(text, i) & ~('a' - 'A') : 0;
        if (capital < 'A' || capital > 'Z')
            return throw_range_error(iso, "Invalid currency code : %T", text);
        code[i] = (char)capital;
    }
    code[3] = '\0';
    return VALUE_UNDEFINED;
}

// #sec-setnumberformatunitoptions
static Value read_unit_options(Isolate *iso, Options options, NumberOptions *number)
{
    number->style = TRY_CHOICE(iso, options, ATOM_style, STYLES, STYLE_DECIMAL);
    Value currency = TRY(string_option(iso, options, ATOM_currency));
    if (!is_undefined(currency))
        TRY(read_currency_code(iso, flat_text(as_string(currency)), number->currency));
    else if (number->style == STYLE_CURRENCY)
        return throw_type_error(iso, "Currency code is required with currency style.");
    number->currency_display =
        TRY_CHOICE(iso, options, ATOM_currencyDisplay, CURRENCY_DISPLAYS, CURRENCY_SYMBOL);
    number->is_accounting = TRY_CHOICE(iso, options, ATOM_currencySign, CURRENCY_SIGNS, false);
    Value unit = TRY(string_option(iso, options, ATOM_unit));
    Text name = is_undefined(unit) ? ascii_text("") : flat_text(as_string(unit));
    if (is_undefined(unit) ? number->style == STYLE_UNIT : !is_unit(name))
        return throw_error(iso, is_undefined(unit) ? ERROR_TYPE : ERROR_RANGE,
                           "Invalid unit argument for %s() '%T'", options.method, name);
    SET_SUBTAG(number->unit, name);
    number->unit_display = TRY_CHOICE(iso, options, ATOM_unitDisplay, WIDTHS, WIDTH_SHORT);
    return VALUE_UNDEFINED;
}

static Value read_increment(Isolate *iso, Options options)
{
    static const uint16_t allowed[] = {1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000};
    Value increment = TRY(number_option(iso, options, ATOM_roundingIncrement, 1, MAX_INCREMENT, 1));
    for (size_t i = 0; i < ARRAY_LENGTH(allowed); i++)
        if (allowed[i] == as_int(increment))
            return increment;
    return throw_range_error(iso, "roundingIncrement value is out of range.");
}

// A pair of options, which are converted only if they turn out to count.
typedef struct {
    Value minimum, maximum;
} RawRange;

static bool is_given(RawRange raw) { return !is_undefined(raw.minimum) || !is_undefined(raw.maximum); }

static Value convert_significant_digits(Isolate *iso, RawRange raw, DigitRange *range)
{
    int least = as_int(
        TRY(default_number_option(iso, raw.minimum, ATOM_minimumSignificantDigits, 1, MAX_PRECISION, 1)));
    int most = as_int(TRY(default_number_option(iso, raw.maximum, ATOM_maximumSignificantDigits, least,
                                                MAX_PRECISION, MAX_PRECISION)));
    *range = (DigitRange){(int16_t)least, (int16_t)most};
    return VALUE_UNDEFINED;
}

// `range` starts with the defaults.
static Value convert_fraction_digits(Isolate *iso, RawRange raw, DigitRange *range)
{
    int least = as_int(TRY(default_number_option(iso, raw.minimum, ATOM_minimumFractionDigits, 0,
                                                 MAX_FRACTION_DIGITS, NO_DIGITS)));
    int most = as_int(TRY(default_number_option(iso, raw.maximum, ATOM_maximumFractionDigits, MAX(least, 0),
                                                MAX_FRACTION_DIGITS, MAX(least, range->maximum))));
    *range = (DigitRange){(int16_t)(least == NO_DIGITS ? MIN(range->minimum, most) : least), (int16_t)most};
    return VALUE_UNDEFINED;
}

static Value convert_digit_ranges(Isolate *iso, RawRange fraction, RawRange significant,
                                  NumberOptions *number)
{
    DigitOptions *digits = &number->digits;
    bool has_priority = digits->priority != PRIORITY_AUTO;
    if (has_priority || is_given(significant))
        TRY(convert_significant_digits(iso, significant, &digits->significant));
    if (!has_priority && is_given(significant)) {
        digits->fraction.maximum = NO_DIGITS;
    } else if (has_priority || is_given(fraction) || number->notation != NOTATION_COMPACT) {
        TRY(convert_fraction_digits(iso, fraction, &digits->fraction));
    } else {
        digits->fraction = (DigitRange){0, 0};
        digits->significant = (DigitRange){1, 2};
        digits->priority = PRIORITY_MORE_PRECISION;
    }
    return VALUE_UNDEFINED;
}

// #sec-setnumberformatdigitoptions. The fraction digits start as the defaults.
static Value read_digit_options(Isolate *iso, Options options, NumberOptions *number)
{
    DigitOptions *digits = &number->digits;
    RawRange fraction, significant;
    digits->integer_digits =
        as_int(TRY(number_option(iso, options, ATOM_minimumIntegerDigits, 1, MAX_PRECISION, 1)));
    fraction.minimum = TRY(option_value(iso, options, ATOM_minimumFractionDigits));
    fraction.maximum = TRY(option_value(iso, options, ATOM_maximumFractionDigits));
    significant.minimum = TRY(option_value(iso, options, ATOM_minimumSignificantDigits));
    significant.maximum = TRY(option_value(iso, options, ATOM_maximumSignificantDigits));
    digits->increment = as_int(TRY(read_increment(iso, options)));
    digits->mode = TRY_CHOICE(iso, options, ATOM_roundingMode, ROUNDING_MODES, ROUND_HALF_EXPAND);
    digits->priority = TRY_CHOICE(iso, options, ATOM_roundingPriority, PRIORITIES, PRIORITY_AUTO);
    digits->strips_zeros = TRY_CHOICE(iso, options, ATOM_trailingZeroDisplay, ZERO_DISPLAYS, false);
    if (digits->increment != 1)
        digits->fraction.maximum = digits->fraction.minimum;
    TRY(convert_digit_ranges(iso, fraction, significant, number));
    if (digits->increment != 1 && digits->significant.maximum != NO_DIGITS)
        return throw_type_error(iso, "RoundingType is not fractionDigits");
    if (digits->increment != 1 && digits->fraction.minimum != digits->fraction.maximum)
        return throw_range_error(iso, "maximumFractionDigits value is out of range.");
    return VALUE_UNDEFINED;
}

static Value read_grouping(Isolate *iso, Options options, Grouping fallback)
{
    Value value = TRY(option_value(iso, options, ATOM_useGrouping));
    if (is_undefined(value))
        return from_int(fallback);
    if (is_true(value) || !to_boolean(value))
        return from_int(is_true(value) ? GROUPING_ALWAYS : GROUPING_NEVER);
    Value string = TRY(to_string(iso, value));
    int index = find_choice(GROUPINGS " true false", TRY_TEXT(iso, string));
    if (index == NO_CHOICE)
        return throw_bad_option(iso, options, ATOM_useGrouping, string);
    return from_int(index > GROUPING_ALWAYS ? (int)fallback : index);
}

static Value currency_digits(const char *code)
{
    UChar wide[] = {(UChar)code[0], (UChar)code[1], (UChar)code[2], 0};
    UErrorCode status = U_ZERO_ERROR;
    int32_t digits = icu.ucurr_getDefaultFractionDigits(wide, &status);
    return from_int(U_SUCCESS(status) ? digits : 2);
}

Value read_number_options(Isolate *iso, Options options, NumberOptions *number)
{
    *number = default_number_options();
    TRY(read_unit_options(iso, options, number));
    number->notation = TRY_CHOICE(iso, options, ATOM_notation, NOTATIONS, NOTATION_STANDARD);
    if (number->style == STYLE_CURRENCY && number->notation == NOTATION_STANDARD) {
        Key key = cache_key(iso, "digits %T", ascii_text(number->currency));
        int16_t digits = (int16_t)as_int(TRY(CACHED(iso, key, currency_digits(number->currency))));
        number->digits.fraction = (DigitRange){digits, digits};
    } else if (number->style == STYLE_PERCENT) {
        number->digits.fraction.maximum = 0;
    }
    TRY(read_digit_options(iso, options, number));
    number->is_compact_long = TRY_CHOICE(iso, options, ATOM_compactDisplay, COMPACT_DISPLAYS, false);
    number->grouping = as_int(TRY(
        read_grouping(iso, options, number->notation == NOTATION_COMPACT ? GROUPING_MIN2 : GROUPING_AUTO)));
    number->sign_display = TRY_CHOICE(iso, options, ATOM_signDisplay, SIGN_DISPLAYS, SIGN_AUTO);
    return VALUE_UNDEFINED;
}

Value read_plural_options(Isolate *iso, Options options, NumberOptions *number)
{
    *number = default_number_options();
    number->notation = TRY_CHOICE(iso, options, ATOM_notation, NOTATIONS, NOTATION_STANDARD);
    number->is_compact_long = TRY_CHOICE(iso, options, ATOM_compactDisplay, COMPACT_DISPLAYS, false);
    return read_digit_options(iso, options, number);
}

static Value put_range(Isolate *iso, Object *resolved, Atom minimum, Atom maximum, DigitRange range)
{
    if (range.maximum == NO_DIGITS)
        return VALUE_UNDEFINED;
    TRY(put_option(iso, resolved, minimum, from_int(range.minimum)));
    return put_option(iso, resolved, maximum, from_int(range.maximum));
}

static Value put_digit_counts(Isolate *iso, Object *resolved, const DigitOptions *digits)
{
    TRY(put_option(iso, resolved, ATOM_minimumIntegerDigits, from_int(digits->integer_digits)));
    TRY(put_range(iso, resolved, ATOM_minimumFractionDigits, ATOM_maximumFractionDigits, digits->fraction));
    return put_range(iso, resolved, ATOM_minimumSignificantDigits, ATOM_maximumSignificantDigits,
                     digits->significant);
}

static Value put_rounding(Isolate *iso, Object *resolved, const DigitOptions *digits)
{
    TRY(put_option(iso, resolved, ATOM_roundingIncrement, from_int(digits->increment)));
    TRY(put_choice(iso, resolved, ATOM_roundingMode, ROUNDING_MODES, digits->mode));
    TRY(put_choice(iso, resolved, ATOM_roundingPriority, PRIORITIES, digits->priority));
    return put_choice(iso, resolved, ATOM_trailingZeroDisplay, ZERO_DISPLAYS, digits->strips_zeros);
}

static Value put_notation(Isolate *iso, Object *resolved, const NumberOptions *number)
{
    TRY(put_choice(iso, resolved, ATOM_notation, NOTATIONS, number->notation));
    return put_choice(iso, resolved, ATOM_compactDisplay, COMPACT_DISPLAYS,
                      number->notation == NOTATION_COMPACT ? number->is_compact_long : NO_CHOICE);
}

Value put_number_options(Isolate *iso, Object *resolved, const NumberOptions *number)
{
    TRY(put_choice(iso, resolved, ATOM_style, STYLES, number->style));
    if (number->style == STYLE_CURRENCY) {
        TRY(put_option(iso, resolved, ATOM_currency, string_from_ascii(iso, number->currency)));
        TRY(put_choice(iso, resolved, ATOM_currencyDisplay, CURRENCY_DISPLAYS, number->currency_display));
        TRY(put_choice(iso, resolved, ATOM_currencySign, CURRENCY_SIGNS, number->is_accounting));
    } else if (number->style == STYLE_UNIT) {
        TRY(put_option(iso, resolved, ATOM_unit, string_from_ascii(iso, number->unit)));
        TRY(put_choice(iso, resolved, ATOM_unitDisplay, WIDTHS, number->unit_display));
    }
    TRY(put_digit_counts(iso, resolved, &number->digits));
    TRY(put_option(iso, resolved, ATOM_useGrouping,
                   number->grouping == GROUPING_NEVER ? VALUE_FALSE
                                                      : choice_string(iso, GROUPINGS, number->grouping)));
    TRY(put_notation(iso, resolved, number));
    TRY(put_choice(iso, resolved, ATOM_signDisplay, SIGN_DISPLAYS, number->sign_display));
    return put_rounding(iso, resolved, &number->digits);
}

Value put_plural_options(Isolate *iso, Object *resolved, const NumberOptions *number, Value categories)
{
    TRY(put_notation(iso, resolved, number));
    TRY(put_digit_counts(iso, resolved, &number->digits));
    TRY(put_option(iso, resolved, ATOM_pluralCategories, categories));
    return put_rounding(iso, resolved, &number->digits);
}
