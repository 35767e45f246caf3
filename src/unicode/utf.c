// utf.c: conversion between UTF-8 and Latin-1 or UTF-16, with runs of ASCII taken a word at a time.
#include "unicode/utf.h"

#include "unicode/unicode.h"

size_t ascii_prefix_length(const void *bytes, size_t size)
{
    const uint8_t *chars = bytes;
    size_t i = 0;
    for (uint64_t words[2]; i + sizeof words <= size; i += sizeof words) {
        memcpy(words, chars + i, sizeof words);
        if ((words[0] | words[1]) & 0x8080808080808080ULL)
            break;
    }
    while (i < size && chars[i] < 0x80)
        i++;
    return i;
}

uint32_t utf8_decode(const uint8_t **cursor, const uint8_t *end)
{
    uint32_t first = *(*cursor)++;
    if (first < 0x80)
        return first;
    if (first < 0xC2 || first > 0xF4)
        return UTF8_ILL_FORMED;
    uint32_t remaining = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    // The second byte's bounds rule out overlong forms, surrogates and values past the last code point.
    uint32_t low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    uint32_t high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    uint32_t c = first & (0x3FU >> remaining);
    for (; remaining; remaining--, low = 0x80, high = 0xBF) {
        if (*cursor == end || **cursor < low || **cursor > high)
            return UTF8_ILL_FORMED;
        c = c << 6 | (*(*cursor)++ & 0x3F);
    }
    return c;
}

static uint32_t utf8_width(uint32_t c) { return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }

uint32_t utf8_encode(uint32_t c, uint8_t *out)
{
    static const uint8_t first_byte_marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    uint32_t width = utf8_width(c);
    for (uint32_t i = width - 1; i > 0; i--, c >>= 6)
        out[i] = 0x80 | (c & 0x3F);
    out[0] = (uint8_t)(first_byte_marks[width] | c);
    return width;
}

Utf8Measure utf8_measure(const void *bytes, size_t size)
{
    Utf8Measure measure = {.is_ascii = true, .is_well_formed = true};
    for (size_t i = 0; i < size;) {
        const uint8_t *start = bytes, *cursor = start + i;
        if (*cursor < 0x80) {
            size_t run = ascii_prefix_length(cursor, size - i);
            measure.length += run;
            i += run;
            continue;
        }
        uint32_t c = utf8_decode(&cursor, start + size);
        i = (size_t)(cursor - start);
        measure.is_ascii = false;
        measure.is_wide |= c > 0xFF;
        measure.is_well_formed &= c != UTF8_ILL_FORMED;
        measure.length += c == UTF8_ILL_FORMED ? 1 : utf16_width(c);
    }
    return measure;
}

void utf8_to_latin1(const void *bytes, size_t size, uint8_t *out)
{
    if (size == 0)
        return;
    for (const uint8_t *cursor = bytes, *end = cursor + size; cursor < end;) {
        size_t run = ascii_prefix_length(cursor, (size_t)(end - cursor));
        memcpy(out, cursor, run);
        out += run;
        cursor += run;
        if (cursor < end)
            *out++ = (uint8_t)utf8_decode(&cursor, end);
    }
}

void utf8_to_utf16(const void *bytes, size_t size, uint16_t *out)
{
    if (size == 0)
        return;
    for (const uint8_t *cursor = bytes, *end = cursor + size; cursor < end;) {
        if (*cursor < 0x80) {
            *out++ = *cursor++;
            continue;
        }
        uint32_t c = utf8_decode(&cursor, end);
        out += utf16_encode(c == UTF8_ILL_FORMED ? REPLACEMENT_CHARACTER : c, out);
    }
}

static size_t ascii_run_at(Text text, uint32_t index, size_t most)
{
    return text.is_wide ? 0 : ascii_prefix_length(text.latin1 + index, MIN(text.length - index, most));
}

// The bytes past the first that a unit takes. A pair takes two fewer than its halves would.
static ALWAYS_INLINE uint16_t extra_utf8_bytes(uint16_t unit, uint16_t next)
{
    return (uint16_t)((unit >= 0x80) + (unit >= 0x800) -
                      2 * ((int)is_lead_surrogate(unit) & is_trail_surrogate(next)));
}

static ALWAYS_INLINE size_t count_extra_utf8_bytes(Text text)
{
    enum { BLOCK = 64 }; // a fixed count, which compilers turn into vector instructions
    size_t extra = 0, i = 0;
    for (; i + BLOCK < text.length; i += BLOCK) {
        const Text block = text_slice(text, (uint32_t)i, text.length);
        uint16_t sum = 0;
        for (uint32_t k = 0; k < BLOCK; k++)
            sum += extra_utf8_bytes(text_at(block, k), text_at(block, k + 1));
        extra += sum;
    }
    for (; i < text.length; i++)
        extra += extra_utf8_bytes(text_at(text, (uint32_t)i),
                                  i + 1 < text.length ? text_at(text, (uint32_t)i + 1) : 0);
    return extra;
}

size_t text_utf8_size(Text text)
{
    if (text.is_wide)
        return text.length + count_extra_utf8_bytes(text_utf16(text.utf16, text.length));
    size_t ascii = ascii_prefix_length(text.latin1, text.length);
    return text.length + count_extra_utf8_bytes(text_latin1(text.latin1 + ascii, text.length - ascii));
}

size_t text_to_utf8(Text text, void *out, size_t capacity, uint32_t *units_read)
{
    uint8_t *bytes = out;
    size_t size = 0;
    uint32_t i = 0;
    while (i < text.length) {
        size_t run = ascii_run_at(text, i, capacity - size);
        if (run) {
            memcpy(bytes + size, text.latin1 + i, run);
            size += run;
            i += (uint32_t)run;
            continue;
        }
        uint32_t c = text_code_point_at(text, i);
        if (utf8_width(c) > capacity - size)
            break;
        size += utf8_encode(is_surrogate(c) ? REPLACEMENT_CHARACTER : c, bytes + size);
        i += utf16_width(c);
    }
    if (units_read)
        *units_read = i;
    return size;
}
