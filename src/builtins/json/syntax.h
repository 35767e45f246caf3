// syntax.h: what JSON's parser and writer both know of strings, and the parser's errors.
#pragma once

#include "base/slices.h"
#include "unicode/unicode.h"
#include "vm/error.h"
#include "vm/string_builder.h"

// The letter after a backslash, and what it stands for. `\/` is read too, but never written.
#define JSON_SHORT_ESCAPES(X) \
    X('"', '"') X('\\', '\\') X('b', '\b') X('f', '\f') X('n', '\n') X('r', '\r') X('t', '\t')

static ALWAYS_INLINE bool json_is_space(uint32_t c)
{
    return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
}
static ALWAYS_INLINE bool json_needs_escape(uint32_t c) { return c < ' ' || c == '"' || c == '\\'; }

// How many of a word's units come before one that needs an escape or is a surrogate.
static ALWAYS_INLINE uint32_t json_plain_units(uint64_t word, bool is_wide)
{
    // Subtracting sets the top bit of the first unit that is too small.
    uint32_t unit_bits = is_wide ? 16 : 8;
    uint64_t ones = is_wide ? 0x0001000100010001 : 0x0101010101010101;
    uint64_t found =
        ((word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) & ~word;
    if (is_wide)
        found |= (((word ^ ones * 0xD800) >> 11) & ones * 0x1F) - ones;
    found &= ones << (unit_bits - 1);
    return (found ? (uint32_t)__builtin_ctzll(found) : 64) / unit_bits;
}

// The index of the first such unit from `i` on, or else the length.
static ALWAYS_INLINE uint32_t json_skip_plain(Text text, uint32_t i)
{
    for (uint32_t word_units = text.is_wide ? 4 : 8; i + word_units <= text.length; i += word_units) {
        uint64_t word;
        memcpy(&word, text.latin1 + ((size_t)i << text.is_wide), sizeof word);
        uint32_t plain = json_plain_units(word, text.is_wide);
        if (plain < word_units)
            return i + plain;
    }
    while (i < text.length && !json_needs_escape(text_at(text, i)) && !is_surrogate(text_at(text, i)))
        i++;
    return i;
}

// The same, and appends what it skips. Runs between escapes are short, so it copies whole words as it looks.
// It also stops after a slice, so that the caller can poll.
static ALWAYS_INLINE uint32_t json_copy_plain(StringBuilder *out, Text text, uint32_t i)
{
    text.length = MIN(text.length, i + SLICE_LENGTH);
    if (!text.is_wide && !out->is_wide) {
        uint64_t word;
        while (i + sizeof word <= text.length && out->length + sizeof word <= out->capacity) {
            memcpy(&word, text.latin1 + i, sizeof word);
            memcpy((char *)out->chars + out->length, &word, sizeof word);
            uint32_t plain = json_plain_units(word, false);
            out->length += plain;
            if (plain < sizeof word)
                return i + plain;
            i += sizeof word;
        }
    }
    uint32_t end = json_skip_plain(text, i);
    builder_append_text(out, text_slice(text, i, end));
    return end;
}

// Both throw a SyntaxError. `problem` is followed by the position.
COLD Value throw_json_error(Isolate *iso, Text text, uint32_t position, const char *problem);
COLD Value throw_unexpected_json_token(Isolate *iso, Text text, uint32_t position);
