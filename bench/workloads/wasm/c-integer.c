// Integer work: counting queens by bit masks, a mixing hash on 64-bit words, and modular arithmetic.
#include "kernel.h"

static uint32_t count_queens(uint32_t all, uint32_t columns, uint32_t left, uint32_t right)
{
    uint32_t count = columns == all;
    for (uint32_t free = all & ~(columns | left | right); free; free &= free - 1) {
        uint32_t bit = free & -free;
        count += count_queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
    }
    return count;
}

static uint32_t stir(uint32_t rounds)
{
    uint64_t a = 1, b = 2, c = 3, d = 4;
    for (uint32_t i = 0; i < rounds; i++) {
        a += b + i;
        d = __builtin_rotateright64(d ^ a, 32);
        c += d * 0x9E3779B97F4A7C15;
        b = __builtin_rotateright64(b ^ c, 24) + __builtin_popcountll(a) + __builtin_clzll(d | 1);
    }
    return (uint32_t)(a ^ b ^ c ^ d);
}

static uint32_t sum_digits_and_divisors(uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t rest = i; rest; rest /= 10)
            sum += rest % 10;
        uint32_t a = i, b = next_random() % 100003 + 1;
        while (b) {
            uint32_t rest = a % b;
            a = b;
            b = rest;
        }
        sum += a;
    }
    return sum;
}

RUN { return mix(mix(count_queens((1 << 14) - 1, 0, 0, 0), stir(60000000)), sum_digits_and_divisors(3000000)); }
