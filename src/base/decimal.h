// decimal.h: the arithmetic between binary and decimal that parsing and printing numbers share.
#pragma once

#include "base/compiler.h"

enum { SIGNIFICAND_BITS = 53, MIN_BINARY_EXPONENT = -1074 };

// significand * 2^exponent
typedef struct {
    uint64_t significand;
    int exponent;
} Binary;

// The magnitude of a finite double.
static inline Binary binary_of(double number)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    uint64_t hidden_bit = 1ULL << (SIGNIFICAND_BITS - 1), fraction = bits & (hidden_bit - 1);
    int biased = (int)(bits >> (SIGNIFICAND_BITS - 1) & 0x7FF);
    return biased ? (Binary){hidden_bit | fraction, biased - 1 + MIN_BINARY_EXPONENT}
                  : (Binary){fraction, MIN_BINARY_EXPONENT};
}

// The leading 128 bits, rounded down. They are exact from 10^0 to 10^MAX_EXACT_POWER_OF_TEN.
typedef struct {
    uint64_t high, low;
} PowerOfTen;

enum { MIN_POWER_OF_TEN = -343, MAX_POWER_OF_TEN = 324, MAX_EXACT_POWER_OF_TEN = 55 };
extern const PowerOfTen powers_of_ten[MAX_POWER_OF_TEN - MIN_POWER_OF_TEN + 1];
extern const uint64_t small_powers_of_ten[20];

static inline PowerOfTen power_of_ten(int exponent) { return powers_of_ten[exponent - MIN_POWER_OF_TEN]; }
static inline int floor_log2_of_power_of_ten(int exponent) { return exponent * 1741647 >> 19; }

// Enough for any double, and for any point halfway between two.
enum { MAX_DECIMAL_DIGITS = 792 };

// 0.DIGITS * 10^point, with neither leading nor trailing zeros. Zero has no digits.
typedef struct {
    int count, point;
    char digits[MAX_DECIMAL_DIGITS];
} Decimal;

static inline uint32_t count_digits(uint64_t value)
{
    uint32_t estimate = (uint32_t)(64 - __builtin_clzll(value | 1)) * 1233 >> 12; // times log10(2)
    return estimate + ((value | 1) >= small_powers_of_ten[estimate]);
}

// Writes the digits of `value` with no padding, and returns how many there are.
uint32_t write_digits(uint64_t value, char *out);

void decimal_from_integer(Decimal *decimal, uint64_t value, int power_of_ten);
void decimal_exact(Decimal *decimal, Binary value);
// The fewest digits that read back as the finite `number`, and the closest such.
void decimal_shortest(Decimal *decimal, double number);
// Keeps at most `count` digits. A tie rounds up.
void decimal_round(Decimal *decimal, int count);
