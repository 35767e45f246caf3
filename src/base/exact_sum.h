// exact_sum.h: adds finite doubles with no rounding until the end.
#pragma once

#include "base/compiler.h"

// A fixed-point number in units of the smallest double, in base 2^32, least significant digit first. The
// digits' spare bits hold carries until they are passed on. A zeroed sum is zero.
typedef struct {
    int64_t digits[70];
    uint32_t pending_additions;
} ExactSum;

void exact_sum_add(ExactSum *sum, double number);
// The nearest double. This uses up the sum.
double exact_sum_finish(ExactSum *sum);
