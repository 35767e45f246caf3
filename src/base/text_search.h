// text_search.h: copying, comparing and searching text of either width.
#pragma once

#include <string.h>

#include "base/guard.h"
#include "base/text.h"

enum { TEXT_NOT_FOUND = -1 };

// memcpy, without a call for the few bytes that most strings have.
static ALWAYS_INLINE void copy_bytes(void *destination, const void *source, size_t size)
{
    uint8_t *to = destination;
    const uint8_t *from = source;
    if (size > 16) {
        memcpy(to, from, size);
    } else if (size >= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(to, from, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

// The same for memcmp.
static ALWAYS_INLINE bool bytes_equal(const void *left, const void *right, size_t size)
{
    const uint8_t *a = left, *b = right;
    if (size > 16)
        return memcmp(a, b, size) == 0;
    if (size >= 8)
        return memcmp(a, b, 8) == 0 && memcmp(a + size - 8, b + size - 8, 8) == 0;
    if (size >= 4)
        return memcmp(a, b, 4) == 0 && memcmp(a + size - 4, b + size - 4, 4) == 0;
    return !size || (a[0] == b[0] && a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1]);
}

void text_copy_to_other_width(void *to, Text from);

// Wide text may go to a narrow destination only if it fits Latin-1.
static ALWAYS_INLINE void text_copy(void *to, bool to_wide, Text from)
{
    if (LIKELY(to_wide == from.is_wide))
        copy_bytes(to, from.chars, (size_t)from.length << to_wide);
    else
        text_copy_to_other_width(to, from);
}

bool text_fits_latin1(Text text);
bool text_equals(Text a, Text b);
bool text_equals_ascii(Text text, const char *ascii);
// These fold ASCII letters only.
bool text_equals_caseless(Text a, Text b);
bool text_equals_ascii_caseless(Text text, const char *ascii);
// By code unit: negative, zero or positive.
int text_compare(Text a, Text b);

// The first match that starts at or after `from`, or TEXT_NOT_FOUND. from <= text.length. Linear time.
int32_t text_find_unit(Text text, uint16_t unit, uint32_t from);
// These two may give up on a long pattern if the guard says to stop: poll afterwards.
int32_t text_find(const Guard *guard, Text text, Text pattern, uint32_t from);
// The last match that starts at or before `from`.
int32_t text_find_last(const Guard *guard, Text text, Text pattern, uint32_t from);
