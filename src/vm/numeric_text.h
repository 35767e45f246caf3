// numeric_text.h: the grammar that Number(), BigInt(), parseInt() and parseFloat() share.
//
// What takes a guard gives up on a long text if that says to stop: poll afterwards.
#pragma once

#include <math.h>

#include "base/number_text.h"
#include "base/slices.h"
#include "unicode/unicode.h"

static inline Text text_after(Text text, uint32_t count) { return text_slice(text, count, text.length); }

static inline Text skip_leading_space(const Guard *guard, Text text)
{
    return text_after(text, end_of_run(guard, text, 0, unicode_is_space_or_line_terminator));
}

static inline Text skip_trailing_space(const Guard *guard, Text text)
{
    for (uint32_t i = 0; text.length && unicode_is_space_or_line_terminator(text_at(text, text.length - 1)) &&
                         !pass_should_stop(guard, i);
         i++)
        text.length--;
    return text;
}

static inline Text trim_space(const Guard *guard, Text text)
{
    return skip_leading_space(guard, skip_trailing_space(guard, text));
}

static inline bool is_zero_digit(uint32_t c) { return c == '0'; }

// Leaves the last of them.
static inline Text skip_leading_zeros(const Guard *guard, Text text)
{
    return text_after(text, MAX(end_of_run(guard, text, 0, is_zero_digit), 1) - 1);
}

// Removes a sign, and tells whether it was a minus.
static inline bool take_sign(Text *text)
{
    uint16_t first = text->length ? text_at(*text, 0) : 0;
    if (first == '+' || first == '-')
        *text = text_after(*text, 1);
    return first == '-';
}

// What a leading `0x`, `0o` or `0b` stands for, or zero.
static inline uint32_t radix_of_prefix(Text text)
{
    if (text.length < 2 || text_at(text, 0) != '0')
        return 0;
    uint16_t letter = text_at(text, 1) | 0x20;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

static inline uint32_t count_leading_digits(const Guard *guard, Text text, uint32_t radix)
{
    uint32_t count = 0;
    while (count < text.length && digit_value(text_at(text, count)) < radix &&
           !pass_should_stop(guard, count))
        count++;
    return count;
}

static inline bool is_all_digits(const Guard *guard, Text text, uint32_t radix)
{
    return text.length && count_leading_digits(guard, text, radix) == text.length;
}

// The commonest numeral: one to nine decimal digits, and nothing else.
static inline bool read_small_integer(Text text, uint32_t *value)
{
    if (text.is_wide || text.length - 1 >= 9)
        return false;
    uint32_t sum = 0;
    for (uint32_t i = 0; i < text.length; i++) {
        if (!ascii_is_digit(text.latin1[i]))
            return false;
        sum = sum * 10 + (text.latin1[i] - '0');
    }
    *value = sum;
    return true;
}

// Removes the longest StrDecimalLiteral from the start. NaN if there is none.
static inline double take_decimal(const Guard *guard, Text *text)
{
    static const char infinity[] = "Infinity";
    bool negative = take_sign(text);
    uint32_t end;
    double magnitude = parse_decimal_prefix(guard, *text, &end);
    if (!end) {
        end = MIN(text->length, (uint32_t)strlen(infinity));
        magnitude = text_equals_ascii(text_slice(*text, 0, end), infinity) ? INFINITY : NAN;
    }
    *text = text_after(*text, end);
    return negative ? -magnitude : magnitude;
}
