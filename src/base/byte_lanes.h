// byte_lanes.h: the operations on sixteen bytes at once that the compilers' vector extensions lack.
//
// HAS_BYTE_LANES is defined where there is an implementation. A function that uses one is marked
// WITH_BYTE_LANES, and called only if byte_lanes_are_usable().
#pragma once

#include "base/compiler.h"

#ifdef __x86_64__
#include <tmmintrin.h>

#define HAS_BYTE_LANES
#define WITH_BYTE_LANES __attribute__((target("ssse3")))

enum { LANE_COUNT = 16 };
typedef uint8_t ByteLanes __attribute__((vector_size(LANE_COUNT)));

static inline bool byte_lanes_are_usable(void) { return __builtin_cpu_supports("ssse3"); }

static ALWAYS_INLINE ByteLanes lanes_load(const void *bytes) { return (ByteLanes)_mm_loadu_si128(bytes); }

// A unit above U+00FF becomes 0 or 0xFF.
static ALWAYS_INLINE ByteLanes lanes_load_clamped(const uint16_t *units)
{
    return (ByteLanes)_mm_packus_epi16((__m128i)lanes_load(units),
                                       (__m128i)lanes_load(units + LANE_COUNT / 2));
}

// Each index is below LANE_COUNT.
static ALWAYS_INLINE WITH_BYTE_LANES ByteLanes lanes_look_up(ByteLanes table, ByteLanes indices)
{
    return (ByteLanes)_mm_shuffle_epi8((__m128i)table, (__m128i)indices);
}

static ALWAYS_INLINE uint32_t lanes_top_bits(ByteLanes lanes)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
}
#endif
