// exact_sum.c: a long accumulator, as U. Kulisch describes it.
#include "base/exact_sum.h"

#include <math.h>

#include "base/decimal.h"

enum {
    DIGIT_BITS = 32,
    DIGIT_COUNT = ARRAY_LENGTH(((ExactSum *)0)->digits),
    MAX_PENDING_ADDITIONS = 1 << 30
};

// Leaves every digit in range but the last, which holds the sign.
static void pass_carries(ExactSum *sum)
{
    for (int i = 0; i < DIGIT_COUNT - 1; i++) {
        sum->digits[i + 1] += sum->digits[i] >> DIGIT_BITS;
        sum->digits[i] &= UINT32_MAX;
    }
    sum->pending_additions = 0;
}

void exact_sum_add(ExactSum *sum, double number)
{
    Binary value = binary_of(number);
    int position = value.exponent - MIN_BINARY_EXPONENT, sign = number < 0 ? -1 : 1;
    __uint128_t bits = (__uint128_t)value.significand << position % DIGIT_BITS;
    for (int i = 0; i < 3; i++, bits >>= DIGIT_BITS)
        sum->digits[position / DIGIT_BITS + i] += sign * (int64_t)(uint32_t)bits;
    if (++sum->pending_additions == MAX_PENDING_ADDITIONS)
        pass_carries(sum);
}

double exact_sum_finish(ExactSum *sum)
{
    pass_carries(sum);
    if (sum->digits[DIGIT_COUNT - 1] < 0) {
        for (int i = 0; i < DIGIT_COUNT; i++)
            sum->digits[i] = -sum->digits[i];
        return -exact_sum_finish(sum);
    }
    // Takes at least 65 leading bits. The lowest then stands for all the rest, to break a tie.
    __uint128_t leading = 0;
    int next = DIGIT_COUNT;
    while (next && !(leading >> 64))
        leading = leading << DIGIT_BITS | (uint64_t)sum->digits[--next];
    for (int i = 0; i < next; i++)
        leading |= sum->digits[i] != 0;
    return ldexp((double)leading, next * DIGIT_BITS + MIN_BINARY_EXPONENT);
}
