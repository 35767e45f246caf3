// prefix_search.c: runs a prefix filter along a subject: by its key, by its probes, or unit by unit.
#include "base/byte_lanes.h"
#include "base/text_search.h"
#include "regexp/prefix.h"

// The window must fit in the subject.
static ALWAYS_INLINE bool window_passes(const PrefixFilter *filter, Text subject, uint32_t start)
{
    uint32_t passes = 1;
    if (subject.length - start >= MAX_PREFIX_LENGTH) {
#pragma GCC unroll 8
        for (uint32_t offset = 0; offset < MAX_PREFIX_LENGTH; offset++)
            passes &= prefix_filter_offsets(filter, subject, start + offset) >> offset;
    } else {
        for (uint32_t offset = 0; offset < filter->length; offset++)
            passes &= prefix_filter_offsets(filter, subject, start + offset) >> offset;
    }
    return passes;
}

static ALWAYS_INLINE int32_t find_by_key(const PrefixFilter *filter, Text subject, uint32_t start)
{
    for (; start + filter->length <= subject.length; start++) {
        int32_t found = text_find_unit(subject, filter->key, start + (uint32_t)filter->key_offset);
        start = (uint32_t)(found - filter->key_offset);
        if (found == TEXT_NOT_FOUND || start + filter->length > subject.length)
            break;
        if (window_passes(filter, subject, start))
            return (int32_t)start;
    }
    return -1;
}

// Shift-and (Baeza-Yates and Gonnet): bit k says that the last k + 1 units could begin a window.
static ALWAYS_INLINE int32_t find_by_units(const PrefixFilter *filter, Text subject, uint32_t start)
{
    uint32_t state = 0, complete = 1U << (filter->length - 1);
    for (uint32_t i = start; i < subject.length; i++) {
        state = (2 * state + 1) & prefix_filter_offsets(filter, subject, i);
        if (state & complete)
            return (int32_t)(i + 1 - filter->length);
    }
    return -1;
}

#ifdef HAS_BYTE_LANES
// A bit for each of the windows from `start` on that the probes allow.
static ALWAYS_INLINE WITH_BYTE_LANES uint32_t probe_windows(const PrefixFilter *filter, Text subject,
                                                            uint32_t start)
{
    static const ByteLanes row_bits = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    ByteLanes refused = {0};
#pragma GCC unroll 4
    for (int i = 0; i < PREFIX_PROBES; i++) {
        uint32_t index = start + filter->probes[i].offset;
        ByteLanes units =
            subject.is_wide ? lanes_load_clamped(subject.utf16 + index) : lanes_load(subject.latin1 + index);
        ByteLanes rows = lanes_look_up(lanes_load(filter->probes[i].rows), units & 15);
        refused |= (ByteLanes)((rows & lanes_look_up(row_bits, units >> 4)) == 0);
    }
    return lanes_top_bits(refused) ^ ((1U << LANE_COUNT) - 1);
}

static ALWAYS_INLINE WITH_BYTE_LANES int32_t probe_subject(const PrefixFilter *filter, Text subject,
                                                           uint32_t start)
{
    uint32_t last_block = subject.length - filter->length - (LANE_COUNT - 1);
    for (; start < last_block + LANE_COUNT; start += LANE_COUNT) {
        uint32_t allowed = LIKELY(start <= last_block)
                               ? probe_windows(filter, subject, start)
                               : probe_windows(filter, subject, last_block) >> (start - last_block);
        for (; allowed; allowed &= allowed - 1) {
            uint32_t candidate = start + (uint32_t)__builtin_ctz(allowed);
            if (filter->length <= PREFIX_PROBES || window_passes(filter, subject, candidate))
                return (int32_t)candidate;
        }
    }
    return -1;
}

static WITH_BYTE_LANES int32_t find_by_probes(const PrefixFilter *filter, Text subject, uint32_t start)
{
    return subject.is_wide ? probe_subject(filter, text_utf16(subject.utf16, subject.length), start)
                           : probe_subject(filter, text_latin1(subject.latin1, subject.length), start);
}
#endif

static ALWAYS_INLINE int32_t find_by_key_or_units(const PrefixFilter *filter, Text subject, uint32_t start)
{
    return filter->key_offset >= 0 ? find_by_key(filter, subject, start)
                                   : find_by_units(filter, subject, start);
}

static NOINLINE int32_t find_without_probes(const PrefixFilter *filter, Text subject, uint32_t start)
{
    return subject.is_wide ? find_by_key_or_units(filter, text_utf16(subject.utf16, subject.length), start)
                           : find_by_key_or_units(filter, text_latin1(subject.latin1, subject.length), start);
}

static ALWAYS_INLINE int32_t find_window(const PrefixFilter *filter, Text subject, uint32_t start)
{
#ifdef HAS_BYTE_LANES
    if (filter->key_offset < 0 && subject.length >= filter->length + LANE_COUNT - 1U &&
        byte_lanes_are_usable())
        return find_by_probes(filter, subject, start);
#endif
    return find_without_probes(filter, subject, start);
}

int32_t prefix_filter_find(const PrefixFilter *filter, Text subject, uint32_t start)
{
    if (filter->length == 0 || start < filter->lookback)
        return (int32_t)start;
    int32_t window = find_window(filter, subject, start - filter->lookback);
    return window < 0 ? -1 : window + filter->lookback;
}
