// tables.h: the formats of the generated tables. None holds a pointer, so none needs relocating.
#pragma once

#include "base/compiler.h"

// A set is the sorted code points at which membership changes. Returns how many of them are at most `c`.
static inline uint32_t boundaries_seek(const uint32_t *boundaries, uint32_t count, uint32_t c)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (boundaries[middle] <= c)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool boundaries_contain(const uint32_t *boundaries, uint32_t count, uint32_t c)
{
    return boundaries_seek(boundaries, count, c) & 1;
}

// A mapping as sorted runs of code points that share a value. All others have the value zero.
typedef struct {
    uint32_t first : 21;
    uint32_t span : 10;     // the last code point less the first
    uint32_t alternate : 1; // only every second code point belongs to the run
    int32_t value;
} CodeRun;

// The first run that ends at or after `c`, or `count`.
static inline uint32_t code_runs_seek(const CodeRun *runs, uint32_t count, uint32_t c)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if ((uint32_t)(runs[middle].first + runs[middle].span) < c)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline const CodeRun *code_runs_find(const CodeRun *runs, uint32_t count, uint32_t c)
{
    const CodeRun *run = runs + code_runs_seek(runs, count, c);
    return run == runs + count || c < run->first || (c - run->first) & run->alternate ? NULL : run;
}

static inline int32_t code_runs_value(const CodeRun *runs, uint32_t count, uint32_t c)
{
    const CodeRun *run = code_runs_find(runs, count, c);
    return run ? run->value : 0;
}

// Packed numbers are strings of characters from '0' on. Each holds five bits, low ones first, and a
// sixth that says whether more follow.
static inline uint32_t unpack_number(const char **cursor)
{
    uint32_t value = 0;
    for (uint32_t shift = 0;; shift += 5) {
        uint32_t digit = (uint32_t)(*(*cursor)++ - '0');
        value |= (digit & 31) << shift;
        if (digit < 32)
            return value;
    }
}

// The sign is the lowest bit.
static inline int32_t unpack_signed_number(const char **cursor)
{
    uint32_t value = unpack_number(cursor);
    return (int32_t)(value >> 1) ^ -(int32_t)(value & 1);
}
