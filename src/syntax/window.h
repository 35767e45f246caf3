// window.h: sixteen characters of source at a time, so that finding the end of a run takes no branch on each.
#pragma once

#include <string.h>

#include "base/text.h"

enum { WINDOW_SIZE = 16 };

// A byte for each code unit: 0xFF for any above Latin-1, and zero past the end of the text.
// Comparing windows gives a mask, whose bytes are all ones or all zeros.
typedef uint8_t Window __attribute__((vector_size(WINDOW_SIZE)));
typedef int8_t WindowMask __attribute__((vector_size(WINDOW_SIZE)));
typedef uint64_t WindowWords __attribute__((vector_size(WINDOW_SIZE)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte of a word is its lowest");

Window window_near_end(Text text, uint32_t position);

static ALWAYS_INLINE Window window_at(Text text, uint32_t position)
{
    if (UNLIKELY(position + WINDOW_SIZE > text.length))
        return window_near_end(text, position);
    Window window;
    if (!text.is_wide) {
        memcpy(&window, text.latin1 + position, sizeof window);
        return window;
    }
    uint16_t __attribute__((vector_size(2 * WINDOW_SIZE))) units;
    memcpy(&units, text.utf16 + position, sizeof units);
    return __builtin_convertvector(units, Window) |
           (Window)(__builtin_convertvector(units >> 8, Window) != 0);
}

// WINDOW_SIZE if no byte is set.
static ALWAYS_INLINE uint32_t first_set(WindowMask mask)
{
#ifdef __SSE2__
    typedef char Bytes __attribute__((vector_size(WINDOW_SIZE)));
    return (uint32_t)__builtin_ctz((uint32_t)__builtin_ia32_pmovmskb128((Bytes)mask) | 1U << WINDOW_SIZE);
#else
    WindowWords words = (WindowWords)mask;
    return words[0]   ? (uint32_t)__builtin_ctzll(words[0]) / 8
           : words[1] ? 8 + (uint32_t)__builtin_ctzll(words[1]) / 8
                      : WINDOW_SIZE;
#endif
}

// With zeros after the first `count` bytes.
static ALWAYS_INLINE Window window_prefix(Window window, uint32_t count)
{
    static const WindowMask indices = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return window & (Window)(indices < (int8_t)count);
}

// Advances `position` to the first character for which `stops`, an expression in `window`, holds. That must
// include zero, so that it stops at the end.
#define ADVANCE_UNTIL(text, position, window, stops)                                         \
    for (uint32_t skipped_ = WINDOW_SIZE; skipped_ == WINDOW_SIZE; (position) += skipped_) { \
        Window window = window_at(text, position);                                           \
        skipped_ = first_set(stops);                                                         \
    }
