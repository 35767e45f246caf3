// number_value.c: exact values of numbers, BigInts and numerals, and handing them to ICU.
#include <math.h>

#include "base/decimal.h"
#include "base/number_text.h"
#include "builtins/intl/number.h"
#include "vm/bigint.h"
#include "vm/long_pass.h"
#include "vm/numeric_text.h"

static Value from_bigint(Isolate *iso, const BigInt *x, IntlNumber *number)
{
    *number = (IntlNumber){bigint_to_number(x), NULL};
    if (fabs(number->number) > (double)MAX_SAFE_INTEGER)
        *number =
            (IntlNumber){(double)x->sign,
                         as_string(TRY(string_flatten(iso, as_string(TRY(bigint_to_string(iso, x, 10))))))};
    return VALUE_UNDEFINED;
}

// Of a decimal numeral whose nearest double is finite and not zero. Digits past those that any rounding can
// reach count only as being there, so ICU never sees a long text.
static Value normalized_numeral(Isolate *iso, Text text, bool is_negative)
{
    char digits[MAX_DECIMAL_DIGITS];
    uint32_t count = 0, i = 0;
    double exponent = 0;
    for (bool is_fraction = false; i < text.length && (text_at(text, i) | 0x20) != 'e'; i++) {
        TRY(poll_at(iso, i));
        uint16_t c = text_at(text, i);
        is_fraction |= c == '.';
        if (digit_value(c) > 9)
            continue;
        if (count < sizeof digits && (count || c != '0'))
            digits[count++] = (char)c;
        else if (c != '0')
            digits[count - 1] = '1';
        exponent += count ? !is_fraction : -is_fraction;
    }
    if (i < text.length)
        exponent += TRY_NUMBER(text_to_number(iso, text_after(text, i + 1)));
    return format_string(iso, "%s0.%Te%d", is_negative ? "-" : "", text_latin1(digits, count), (int)exponent);
}

static Value from_numeral(Isolate *iso, Text text, IntlNumber *number)
{
    *number = (IntlNumber){TRY_NUMBER(text_to_number(iso, text)), NULL};
    if (!isfinite(number->number) || number->number == 0)
        return VALUE_UNDEFINED;
    Text numeral = skip_leading_space(&iso->guard, text);
    TRY(poll_if_long(iso, text.length));
    if (radix_of_prefix(numeral))
        return from_bigint(iso, as_bigint(TRY(bigint_from_text(iso, text))), number);
    number->digits = as_string(TRY(normalized_numeral(iso, text, number->number < 0)));
    return VALUE_UNDEFINED;
}

Value to_intl_number(Isolate *iso, Value value, IntlNumber *number)
{
    if (!is_number(value))
        value = TRY(to_primitive(iso, value, HINT_NUMBER));
    if (is_bigint(value))
        return from_bigint(iso, as_bigint(value), number);
    if (is_string(value))
        return from_numeral(iso, TRY_TEXT(iso, value), number);
    *number = (IntlNumber){TRY_NUMBER(to_number(iso, value)), NULL};
    return VALUE_UNDEFINED;
}

static Value to_intl_range(Isolate *iso, Args args, IntlNumber range[2])
{
    static const char names[2][6] = {"start", "end"};
    for (uint32_t i = 0; i < 2; i++)
        if (is_undefined(arg(args, i)))
            return throw_type_error(iso, "Invalid %s : undefined", names[i]);
    for (uint32_t i = 0; i < 2; i++)
        TRY(to_intl_number(iso, arg(args, i), &range[i]));
    for (uint32_t i = 0; i < 2; i++)
        if (isnan(range[i].number))
            return throw_range_error(iso, "Invalid %s : NaN", names[i]);
    return VALUE_UNDEFINED;
}

static Value numeral_of(Isolate *iso, IntlNumber number)
{
    if (number.digits)
        return from_cell(number.digits);
    return format_string(iso, "%s%g", signbit(number.number) ? "-" : "", fabs(number.number));
}

// ICU 72 rounds to an increment from a rough copy of a double's digits.
static bool needs_numeral(const NumberFormat *format, IntlNumber number)
{
    return number.digits || (format->options.digits.increment != 1 && isfinite(number.number));
}

Value format_with_icu(Isolate *iso, NumberFormat *format, IntlNumber number, UFormattedNumber *result)
{
    const UNumberFormatter *formatter = TRY_HANDLE(iso, as_pointer(TRY(number_format_resource(iso, format))));
    UErrorCode status = U_ZERO_ERROR;
    if (needs_numeral(format, number)) {
        Text numeral = TRY_TEXT(iso, numeral_of(iso, number));
        icu.unumf_formatDecimal(formatter, numeral.chars, (int32_t)numeral.length, result, &status);
    } else {
        icu.unumf_formatDouble(formatter, isnan(number.number) ? NAN : number.number, result, &status);
    }
    return check_icu(iso, status);
}

Value format_range_with_icu(Isolate *iso, NumberFormat *format, Args args, IntlNumber range[2],
                            UFormattedNumberRange **result)
{
    TRY(to_intl_range(iso, args, range));
    const UNumberRangeFormatter *formatter =
        TRY_HANDLE(iso, as_pointer(TRY(find_number_resource(iso, ICU_NUMBER_RANGE_FORMAT, format->base.locale,
                                                            &format->options))));
    UErrorCode status = U_ZERO_ERROR;
    *result = icu.unumrf_openResult(&status);
    TRY(check_icu(iso, status));
    if (!needs_numeral(format, range[0]) && !needs_numeral(format, range[1])) {
        icu.unumrf_formatDoubleRange(formatter, range[0].number, range[1].number, *result, &status);
    } else {
        Text start = TRY_TEXT(iso, numeral_of(iso, range[0])), end = TRY_TEXT(iso, numeral_of(iso, range[1]));
        icu.unumrf_formatDecimalRange(formatter, start.chars, (int32_t)start.length, end.chars,
                                      (int32_t)end.length, *result, &status);
    }
    return check_icu(iso, status);
}

Value append_number_with_icu(Output *out, NumberFormat *format, IntlNumber number)
{
    Isolate *iso = out->text.iso;
    UErrorCode status = U_ZERO_ERROR;
    CLOSED(unumf_closeResult) UFormattedNumber *result = icu.unumf_openResult(&status);
    TRY(check_icu(iso, status));
    TRY(format_with_icu(iso, format, number, result));
    FieldContext context = {{isnan(number.number) ? NAN : number.number},
                            .percent_is_unit = format->options.style == STYLE_UNIT};
    return append_formatted(out, icu.unumf_resultAsValue(result, &status), &context);
}
