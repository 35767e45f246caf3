// number_text.h: numbers to text and back, correctly rounded and independent of the C locale.
#pragma once

#include "base/guard.h"
#include "base/text.h"

// 0 to 35, or more for a character that is a digit in no radix.
static inline uint32_t digit_value(uint32_t c)
{
    if (c - '0' < 10)
        return c - '0';
    return (c | 0x20) - 'a' < 26 ? (c | 0x20) - 'a' + 10 : 36;
}

static inline char digit_character(uint32_t value)
{
    return (char)(value < 10 ? '0' + value : 'a' + value - 10);
}

// The readers give up on a long numeral if the guard says to stop: poll afterwards.
//
// Reads the longest prefix of the form `digits.digits e±digits`, without a sign, and stores its length in
// `*end`: zero if there is none.
double parse_decimal_prefix(const Guard *guard, Text text, uint32_t *end);
// Takes a whole, well-formed literal without its `0x`, which may contain `_` separators.
double parse_radix_digits(const Guard *guard, Text digits, uint32_t radix);

// Bytes that `out` must have. None of the functions below writes a terminator: they return the length.
enum {
    NUMBER_TEXT_SIZE = 32,          // format_number(), format_integer()
    ROUNDED_NUMBER_TEXT_SIZE = 128, // format_fixed(), format_exponential(), format_precision()
    RADIX_NUMBER_TEXT_SIZE = 1104,  // format_radix(), format_plain()
};

// #sec-numeric-types-number-tostring
uint32_t format_number(double number, char *out);
uint32_t format_integer(int64_t integer, char *out);
uint32_t format_radix(double number, uint32_t radix, char *out);

// As toFixed, toExponential and toPrecision, for up to 100 digits.
enum { AS_MANY_DIGITS_AS_NEEDED = -1 };
uint32_t format_fixed(double number, int fraction_digits, char *out);
uint32_t format_exponential(double number, int fraction_digits, char *out);
uint32_t format_precision(double number, int precision, char *out);

// A finite number's shortest digits, rounded to at most so many after the point, and never with an exponent.
uint32_t format_plain(double number, int max_fraction_digits, char *out);
