// numeric_text.h: the grammar that Number(), BigInt(), parseInt() and parseFloat() share.
#pragma once

#include <math.h>

#include "base/number_text.h"
#include "base/text_search.h"
#include "unicode/unicode.h"

static inline Text text_after(Text text, uint32_t count) { return text_slice(text, count, text.length); }

static inline Text skip_leading_space(Text text)
{
    uint32_t start = 0;
    while (start < text.length && unicode_is_space_or_line_terminator(text_at(text, start)))
        start++;
    return text_after(text, start);
}

static inline Text trim_space(Text text)
{
    while (text.length && unicode_is_space_or_line_terminator(text_at(text, text.length - 1)))
        text.length--;
    return skip_leading_space(text);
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

static inline uint32_t count_leading_digits(Text text, uint32_t radix)
{
    uint32_t count = 0;
    while (count < text.length && digit_value(text_at(text, count)) < radix)
        count++;
    return count;
}

static inline bool is_all_digits(Text text, uint32_t radix)
{
    return text.length && count_leading_digits(text, radix) == text.length;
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
static inline double take_decimal(Text *text)
{
    static const char infinity[] = "Infinity";
    bool negative = take_sign(text);
    uint32_t end;
    double magnitude = parse_decimal_prefix(*text, &end);
    if (!end) {
        end = MIN(text->length, (uint32_t)strlen(infinity));
        magnitude = text_equals_ascii(text_slice(*text, 0, end), infinity) ? INFINITY : NAN;
    }
    *text = text_after(*text, end);
    return negative ? -magnitude : magnitude;
}
