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

// In line for sequences of two and three bytes, which hold nearly all that is not ASCII.
static ALWAYS_INLINE uint32_t decode_past_ascii(const uint8_t **cursor, const uint8_t *end)
{
    const uint8_t *in = *cursor;
    uint32_t second = end - in >= 3 ? in[1] ^ 0x80U : 0x40;
    if (second < 0x40 && in[0] - 0xC2U <= 0xDF - 0xC2) {
        *cursor += 2;
        return (in[0] & 0x1FU) << 6 | second;
    }
    if (second < 0x40 && (in[0] & 0xF0) == 0xE0 && (in[2] & 0xC0) == 0x80) {
        uint32_t c = (in[0] & 0x0FU) << 12 | second << 6 | (in[2] & 0x3F);
        if (c >= 0x800 && !is_surrogate(c)) {
            *cursor += 3;
            return c;
        }
    }
    uint32_t c = utf8_decode(&in, end);
    *cursor = in;
    return c;
}

static uint32_t utf8_width(uint32_t c) { return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }

static ALWAYS_INLINE uint8_t continuation(uint32_t bits) { return 0x80 | (bits & 0x3F); }

static ALWAYS_INLINE uint32_t encode(uint32_t c, uint8_t *out)
{
    if (c < 0x80) {
        out[0] = (uint8_t)c;
        return 1;
    }
    if (c < 0x800) {
        out[0] = (uint8_t)(0xC0 | c >> 6);
        out[1] = continuation(c);
        return 2;
    }
    uint8_t *last = out + 2;
    if (c < 0x10000) {
        out[0] = (uint8_t)(0xE0 | c >> 12);
    } else {
        out[0] = (uint8_t)(0xF0 | c >> 18);
        out[1] = continuation(c >> 12);
        last++;
    }
    last[-1] = continuation(c >> 6);
    last[0] = continuation(c);
    return (uint32_t)(last + 1 - out);
}

uint32_t utf8_encode(uint32_t c, uint8_t *out) { return encode(c, out); }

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
        uint32_t c = decode_past_ascii(&cursor, start + size);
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
            *out++ = (uint8_t)decode_past_ascii(&cursor, end);
    }
}

typedef uint8_t ByteGroup __attribute__((vector_size(8), aligned(1)));
typedef uint16_t UnitGroup __attribute__((vector_size(16), aligned(2)));
enum { GROUP_LENGTH = sizeof(ByteGroup) };

// These two copy a whole group if it is all ASCII, and else its first character, which must be. They give the
// count.
static ALWAYS_INLINE size_t widen_ascii_group(const uint8_t *in, size_t available, uint16_t *out)
{
    if (available >= GROUP_LENGTH && !((uint64_t) * (const ByteGroup *)in & 0x8080808080808080ULL)) {
        *(UnitGroup *)out = __builtin_convertvector(*(const ByteGroup *)in, UnitGroup);
        return GROUP_LENGTH;
    }
    *out = *in;
    return 1;
}

static ALWAYS_INLINE size_t narrow_ascii_group(const uint16_t *in, size_t available, uint8_t *out)
{
    uint64_t words[2];
    if (available >= GROUP_LENGTH &&
        (memcpy(words, in, sizeof words), !((words[0] | words[1]) & 0xFF80FF80FF80FF80ULL))) {
        *(ByteGroup *)out = __builtin_convertvector(*(const UnitGroup *)in, ByteGroup);
        return GROUP_LENGTH;
    }
    *out = (uint8_t)*in;
    return 1;
}

void utf8_to_utf16(const void *bytes, size_t size, uint16_t *out)
{
    if (size == 0)
        return;
    for (const uint8_t *cursor = bytes, *end = cursor + size; cursor < end;) {
        if (*cursor < 0x80) {
            size_t run = widen_ascii_group(cursor, (size_t)(end - cursor), out);
            cursor += run;
            out += run;
            continue;
        }
        uint32_t c = decode_past_ascii(&cursor, end);
        out += utf16_encode(c == UTF8_ILL_FORMED ? REPLACEMENT_CHARACTER : c, out);
    }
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

static ALWAYS_INLINE size_t copy_ascii_run(Text text, uint32_t start, uint8_t *out, size_t room)
{
    size_t available = MIN(text.length - start, room);
    if (text.is_wide)
        return narrow_ascii_group(text.utf16 + start, available, out);
    size_t run = ascii_prefix_length(text.latin1 + start, available);
    memcpy(out, text.latin1 + start, run);
    return run;
}

static ALWAYS_INLINE size_t write_utf8(Text text, uint8_t *out, size_t capacity, uint32_t *units_read)
{
    size_t size = 0;
    uint32_t i = 0;
    while (i < text.length && size < capacity) {
        if (text_at(text, i) < 0x80) {
            size_t run = copy_ascii_run(text, i, out + size, capacity - size);
            size += run;
            i += (uint32_t)run;
            continue;
        }
        uint32_t c = text_code_point_at(text, i);
        if (UNLIKELY(capacity - size < 4) && utf8_width(c) > capacity - size)
            break;
        size += encode(is_surrogate(c) ? REPLACEMENT_CHARACTER : c, out + size);
        i += utf16_width(c);
    }
    if (units_read)
        *units_read = i;
    return size;
}

size_t text_to_utf8(Text text, void *out, size_t capacity, uint32_t *units_read)
{
    return text.is_wide ? write_utf8(text_utf16(text.utf16, text.length), out, capacity, units_read)
                        : write_utf8(text_latin1(text.latin1, text.length), out, capacity, units_read);
}
