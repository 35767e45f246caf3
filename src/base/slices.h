// slices.h: long passes over memory, in pieces between which a termination is noticed.
#pragma once

#include "base/guard.h"
#include "base/text_search.h"

// About a millisecond's work at most. A multiple of three, for base64.
enum { SLICE_LENGTH = 3 << 15 };

// Covers [0, count) with ranges [start, end), but gives up if the guard says to stop: poll afterwards.
#define FOR_EACH_SLICE(start, end, count, guard)                                                    \
    for (size_t start = 0, end; ((end) = MIN((start) + SLICE_LENGTH, (size_t)(count))) > (start) && \
                                (!(start) || !guard_should_stop(guard));                            \
         (start) = (end))

// For a loop's counter. A short pass is never cut off, so the engine's own small tables stay safe to build.
static ALWAYS_INLINE bool pass_should_stop(const Guard *guard, size_t index)
{
    return UNLIKELY(!(uint16_t)~index) && guard_should_stop(guard);
}

// For a whole pass, or for each step of one whose steps may all fault in a page, as in filling a hash table.
static ALWAYS_INLINE bool long_pass_should_stop(const Guard *guard, size_t length)
{
    enum { LONG_PASS = 1024 };
    return length >= LONG_PASS && guard_should_stop(guard);
}

// Where the run of units that begins at `start` ends, or short of that if the guard says to stop.
static ALWAYS_INLINE uint32_t end_of_run(const Guard *guard, Text text, uint32_t start,
                                         bool (*belongs)(uint32_t))
{
    uint32_t end = start;
    while (end < text.length && belongs(text_at(text, end)) && !pass_should_stop(guard, end - start))
        end++;
    return end;
}

bool copy_slice_by_slice(const Guard *guard, void *to, bool to_wide, const void *from, bool from_wide,
                         size_t count);

// memcpy() and text_copy(). False if the guard has cut a long copy short.
MUST_USE static ALWAYS_INLINE bool copy_in_slices(const Guard *guard, void *to, const void *from, size_t size)
{
    if (UNLIKELY(size > SLICE_LENGTH))
        return copy_slice_by_slice(guard, to, false, from, false, size);
    copy_bytes(to, from, size);
    return true;
}

MUST_USE static ALWAYS_INLINE bool copy_text_in_slices(const Guard *guard, void *to, bool to_wide, Text from)
{
    if (UNLIKELY(from.length > SLICE_LENGTH))
        return copy_slice_by_slice(guard, to, to_wide, from.chars, from.is_wide, from.length);
    text_copy(to, to_wide, from);
    return true;
}
