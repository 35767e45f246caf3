// float16.h: IEEE 754 half precision.
#pragma once

#include <math.h>
#include <string.h>

#include "base/compiler.h"

enum {
    FLOAT16_SIGN = 0x8000,
    FLOAT16_INFINITY = 0x7C00,
    FLOAT16_NAN = 0x7E00,
    FLOAT16_MIN_NORMAL = 0x0400,
    FLOAT16_MISSING_BITS = 52 - 10, // of a double's fraction
};
#define FLOAT16_BIAS_DIFFERENCE ((uint64_t)(1023 - 15) << 52)

// Rounds once, to the nearest and ties to even.
static inline uint16_t float16_from_double(double number)
{
    uint16_t sign = signbit(number) ? FLOAT16_SIGN : 0;
    double magnitude = fabs(number);
    if (!(magnitude < 65520))
        return isnan(number) ? FLOAT16_NAN : sign | FLOAT16_INFINITY;
    if (magnitude < 0x1p-14) // adding 2^52 rounds to a whole number
        return sign | (uint16_t)(magnitude * 0x1p24 + 0x1p52 - 0x1p52);
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits += (1ULL << (FLOAT16_MISSING_BITS - 1)) - 1 + (bits >> FLOAT16_MISSING_BITS & 1);
    return sign | (uint16_t)((bits - FLOAT16_BIAS_DIFFERENCE) >> FLOAT16_MISSING_BITS);
}

static inline double float16_to_double(uint16_t half)
{
    uint16_t rest = half & ~FLOAT16_SIGN;
    if (rest > FLOAT16_INFINITY)
        return NAN;
    double magnitude = rest < FLOAT16_MIN_NORMAL ? rest * 0x1p-24 : INFINITY;
    if (rest >= FLOAT16_MIN_NORMAL && rest < FLOAT16_INFINITY) {
        uint64_t bits = ((uint64_t)rest << FLOAT16_MISSING_BITS) + FLOAT16_BIAS_DIFFERENCE;
        memcpy(&magnitude, &bits, sizeof magnitude);
    }
    return half & FLOAT16_SIGN ? -magnitude : magnitude;
}
