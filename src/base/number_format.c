// number_format.c: lays out a number's digits in each of the forms that scripts can ask for.
#include <math.h>

#include "base/decimal.h"
#include "base/number_text.h"
#include "base/text_search.h"

// Plain notation serves from 10^-6 up to 10^21.
enum { MIN_PLAIN_POINT = -5, MAX_PLAIN_POINT = 21 };

static char *put_sign(char *out, bool negative)
{
    *out = '-';
    return out + negative;
}

// The digits at positions [from, to), which are zeros outside those that are stored.
static char *put_digits(char *out, const Decimal *decimal, int from, int to)
{
    for (; from < MIN(to, 0); from++)
        *out++ = '0';
    int stored = MIN(to, decimal->count) - from;
    if (stored > 0) {
        copy_bytes(out, decimal->digits + from, (size_t)stored);
        out += stored;
        from += stored;
    }
    for (; from < to; from++)
        *out++ = '0';
    return out;
}

static char *put_fraction(char *out, const Decimal *decimal, int from, int count)
{
    if (count <= 0)
        return out;
    *out++ = '.';
    return put_digits(out, decimal, from, from + count);
}

static char *put_plain(char *out, const Decimal *decimal, int fraction_digits)
{
    if (decimal->point > 0)
        out = put_digits(out, decimal, 0, decimal->point);
    else
        *out++ = '0';
    return put_fraction(out, decimal, decimal->point, fraction_digits);
}

static char *put_exponential(char *out, const Decimal *decimal, int fraction_digits)
{
    out = put_fraction(put_digits(out, decimal, 0, 1), decimal, 1, fraction_digits);
    int exponent = decimal->point - 1;
    *out++ = 'e';
    *out++ = exponent < 0 ? '-' : '+';
    return out + write_digits((uint64_t)(exponent < 0 ? -exponent : exponent), out);
}

static char *put_significant(char *out, const Decimal *decimal, int digits, int max_plain_point)
{
    if (decimal->point < MIN_PLAIN_POINT || decimal->point > max_plain_point)
        return put_exponential(out, decimal, digits - 1);
    return put_plain(out, decimal, digits - decimal->point);
}

uint32_t format_integer(int64_t integer, char *out)
{
    bool negative = integer < 0;
    return negative +
           write_digits(negative ? -(uint64_t)integer : (uint64_t)integer, put_sign(out, negative));
}

static bool is_safe_integer(double number)
{
    return fabs(number) < 0x1p53 && (double)(int64_t)number == number;
}

uint32_t format_number(double number, char *out)
{
    if (is_safe_integer(number))
        return format_integer((int64_t)number, out);
    if (!isfinite(number)) {
        const char *name = isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
        size_t length = strlen(name);
        memcpy(out, name, length);
        return (uint32_t)length;
    }
    Decimal decimal;
    decimal_shortest(&decimal, number);
    return (uint32_t)(put_significant(put_sign(out, number < 0), &decimal, decimal.count, MAX_PLAIN_POINT) -
                      out);
}

// Rounds in 128-bit arithmetic, where that is exact and the result fits a word.
static bool round_quickly(Decimal *decimal, Binary value, int fraction_digits)
{
    if (fraction_digits >= (int)ARRAY_LENGTH(small_powers_of_ten) || value.exponent >= 0 ||
        value.exponent < -127)
        return false;
    __uint128_t scaled = (__uint128_t)value.significand * small_powers_of_ten[fraction_digits];
    scaled = ((scaled >> (-value.exponent - 1)) + 1) >> 1;
    if (scaled > UINT64_MAX)
        return false;
    decimal_from_integer(decimal, (uint64_t)scaled, -fraction_digits);
    return true;
}

uint32_t format_fixed(double number, int fraction_digits, char *out)
{
    if (!(fabs(number) < 1e21))
        return format_number(number, out);
    Decimal decimal;
    if (!round_quickly(&decimal, binary_of(number), fraction_digits)) {
        decimal_exact(&decimal, binary_of(number));
        decimal_round(&decimal, decimal.point + fraction_digits);
    }
    return (uint32_t)(put_plain(put_sign(out, number < 0), &decimal, fraction_digits) - out);
}

// For a normal number, no point where rounding to fewer than 16 digits changes lies between the number and
// its shortest form, unless that form is such a point itself.
static void round_to_significant(Decimal *decimal, double number, int digits)
{
    decimal_shortest(decimal, number);
    bool may_be_tie = decimal->count == digits + 1 && decimal->digits[digits] == '5';
    if (digits > 14 || may_be_tie || !isnormal(number))
        decimal_exact(decimal, binary_of(number));
    decimal_round(decimal, digits);
}

uint32_t format_exponential(double number, int fraction_digits, char *out)
{
    if (!isfinite(number))
        return format_number(number, out);
    Decimal decimal;
    if (fraction_digits == AS_MANY_DIGITS_AS_NEEDED) {
        decimal_shortest(&decimal, number);
        fraction_digits = decimal.count - 1;
    } else {
        round_to_significant(&decimal, number, fraction_digits + 1);
    }
    return (uint32_t)(put_exponential(put_sign(out, number < 0), &decimal, fraction_digits) - out);
}

uint32_t format_precision(double number, int precision, char *out)
{
    if (!isfinite(number))
        return format_number(number, out);
    Decimal decimal;
    round_to_significant(&decimal, number, precision);
    return (uint32_t)(put_significant(put_sign(out, number < 0), &decimal, precision, precision) - out);
}

uint32_t format_plain(double number, int max_fraction_digits, char *out)
{
    Decimal decimal;
    decimal_shortest(&decimal, number);
    decimal_round(&decimal, decimal.point + max_fraction_digits);
    return (uint32_t)(put_plain(put_sign(out, signbit(number)), &decimal, decimal.count - decimal.point) -
                      out);
}

// Digits below the double's precision are written as zeros, as V8 writes them.
static char *put_radix_integer(char *out, double integer, uint32_t radix)
{
    char buffer[RADIX_NUMBER_TEXT_SIZE], *end = buffer + sizeof buffer, *first = end;
    for (; integer / radix >= 0x1p53; integer /= radix)
        *--first = '0';
    if (integer >= 0x1p53) {
        double digit = fmod(integer, radix);
        *--first = digit_character((uint32_t)digit);
        integer = (integer - digit) / radix;
    }
    uint64_t rest = (uint64_t)integer;
    if (radix & (radix - 1)) {
        do
            *--first = digit_character((uint32_t)(rest % radix));
        while (rest /= radix);
    } else {
        do
            *--first = digit_character(rest & (radix - 1));
        while (rest >>= __builtin_ctz(radix));
    }
    copy_bytes(out, first, (size_t)(end - first));
    return out + (end - first);
}

// Writes digits until what is left is under `tolerance`. Returns how many; `*carry` goes to the integer.
static uint32_t radix_fraction(double fraction, double tolerance, uint32_t radix, char *digits, bool *carry)
{
    uint32_t count = 0;
    *carry = false;
    while (fraction >= tolerance && !*carry) {
        fraction *= radix;
        tolerance *= radix;
        uint32_t digit = (uint32_t)fraction;
        digits[count++] = digit_character(digit);
        fraction -= digit;
        *carry = (fraction > 0.5 || (fraction == 0.5 && digit % 2)) && fraction + tolerance > 1;
    }
    while (*carry && count) {
        uint32_t digit = digit_value((uint8_t)digits[count - 1]) + 1;
        *carry = digit == radix;
        if (*carry)
            count--;
        else
            digits[count - 1] = digit_character(digit);
    }
    return count;
}

uint32_t format_radix(double number, uint32_t radix, char *out)
{
    if (radix == 10 || !isfinite(number))
        return format_number(number, out);
    char *cursor = put_sign(out, number < 0);
    number = fabs(number);
    if (is_safe_integer(number))
        return (uint32_t)(put_radix_integer(cursor, number, radix) - out);

    double integer = floor(number);
    double half_ulp = ldexp(1, MAX(binary_of(number).exponent - 1, MIN_BINARY_EXPONENT));
    char digits[-MIN_BINARY_EXPONENT];
    bool carry;
    uint32_t count = radix_fraction(number - integer, half_ulp, radix, digits, &carry);
    cursor = put_radix_integer(cursor, integer + carry, radix);
    if (count) {
        *cursor++ = '.';
        memcpy(cursor, digits, count);
    }
    return (uint32_t)(cursor + count - out);
}
