// prefix.h: a filter that tells, from a few units, where in a subject no match can start.
#pragma once

#include "regexp/tree.h"

enum { MAX_PREFIX_LENGTH = 8, PREFIX_PROBES = 3, ANY_WIDE_UNIT = 0x100 };

// One offset's units, folded to seven bits: a row for the low four, and a bit in it for the other three.
typedef struct {
    uint8_t rows[16];
    uint8_t offset;
} PrefixProbe;

// Describes a window of the subject that begins `lookback` units before a match.
typedef struct {
    uint8_t lookback;
    uint8_t length;    // no match ends inside the window
    int8_t key_offset; // where only `key` may stand, if that is worth searching for; else -1
    uint8_t key;
    PrefixProbe probes[PREFIX_PROBES];  // the most telling offsets
    uint8_t offsets[ANY_WIDE_UNIT + 1]; // where each unit may stand, a bit for each offset
} PrefixFilter;

// Needs an analyzed tree.
void prefix_filter_build(const Guard *guard, const PatternNode *root, bool is_unicode, PrefixFilter *filter);

// A position from `start` on before which no match starts, or -1 if none starts at all.
int32_t prefix_filter_find(const PrefixFilter *filter, Text subject, uint32_t start);

static ALWAYS_INLINE uint32_t prefix_filter_offsets(const PrefixFilter *filter, Text subject, uint32_t index)
{
    return filter
        ->offsets[subject.is_wide ? MIN(subject.utf16[index], ANY_WIDE_UNIT) : subject.latin1[index]];
}

// Tests only the first unit of a match at `start`.
static ALWAYS_INLINE bool prefix_filter_may_start(const PrefixFilter *filter, Text subject, uint32_t start)
{
    if (start == subject.length)
        return filter->length <= filter->lookback;
    return prefix_filter_offsets(filter, subject, start) >> filter->lookback & 1;
}
