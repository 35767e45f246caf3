// syntax.h: what JSON's parser and writer both know of strings, and the parser's errors.
#pragma once

#include "unicode/unicode.h"
#include "vm/error.h"

// Each letter that may follow a backslash, and in the same order what it stands for.
#define JSON_ESCAPE_LETTERS "\"\\bfnrt/"
#define JSON_ESCAPED_UNITS "\"\\\b\f\n\r\t/"

static ALWAYS_INLINE bool json_is_space(uint32_t c)
{
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
}
static ALWAYS_INLINE bool json_needs_escape(uint32_t c) { return c < ' ' || c == '"' || c == '\\'; }

// The first index from `i` on of a unit that needs an escape or is a surrogate, or else the length.
static ALWAYS_INLINE uint32_t json_skip_plain(Text text, uint32_t i)
{
    // Tests the units of a word at once: subtracting sets the top bit of the first that is too small.
    uint32_t unit_bits = text.is_wide ? 16 : 8, word_units = 64 / unit_bits;
    uint64_t ones = text.is_wide ? 0x0001000100010001 : 0x0101010101010101;
    for (; i + word_units <= text.length; i += word_units) {
        uint64_t word;
        memcpy(&word, text.latin1 + ((size_t)i << text.is_wide), sizeof word);
        uint64_t found =
            ((word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) & ~word;
        if (text.is_wide)
            found |= ((((word ^ ones * 0xD800) >> 11) & ones * 0x1F) - ones);
        found &= ones << (unit_bits - 1);
        if (found)
            return i + (uint32_t)__builtin_ctzll(found) / unit_bits;
    }
    while (i < text.length && !json_needs_escape(text_at(text, i)) && !is_surrogate(text_at(text, i)))
        i++;
    return i;
}

// Both throw a SyntaxError. `problem` is followed by the position.
COLD Value throw_json_error(Isolate *iso, Text text, uint32_t position, const char *problem);
COLD Value throw_unexpected_json_token(Isolate *iso, Text text, uint32_t position);
