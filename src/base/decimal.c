// decimal.c: exact and shortest decimal forms of binary numbers.
//
// The shortest form follows R. Giulietti, "The Schubfach way to render doubles" (2020).
#include "base/decimal.h"

#include <string.h>

const PowerOfTen powers_of_ten[] = {
#include "base/powers_of_ten.inc"
};

const uint64_t small_powers_of_ten[] = {
    1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
};

static const char digit_pairs[] = "00010203040506070809101112131415161718192021222324252627282930313233"
                                  "34353637383940414243444546474849505152535455565758596061626364656667"
                                  "6869707172737475767778798081828384858687888990919293949596979899";

static ALWAYS_INLINE void write_padded_digits(uint64_t value, uint32_t count, char *out)
{
    for (; count >= 2; value /= 100) {
        count -= 2;
        memcpy(out + count, digit_pairs + value % 100 * 2, 2);
    }
    if (count)
        out[0] = (char)('0' + value);
}

uint32_t write_digits(uint64_t value, char *out)
{
    uint32_t count = count_digits(value);
    write_padded_digits(value, count, out);
    return count;
}

static void trim_zeros(Decimal *decimal)
{
    while (decimal->count && decimal->digits[decimal->count - 1] == '0')
        decimal->count--;
    if (!decimal->count)
        decimal->point = 1;
}

void decimal_from_integer(Decimal *decimal, uint64_t value, int power_of_ten)
{
    if (value % 100000000 == 0) {
        value /= 100000000;
        power_of_ten += 8;
    }
    if (value % 10000 == 0) {
        value /= 10000;
        power_of_ten += 4;
    }
    decimal->count = (int)write_digits(value, decimal->digits);
    decimal->point = decimal->count + power_of_ten;
    trim_zeros(decimal);
}

enum { GROUP_DIGITS = 9, GROUP_BASE = 1000000000 };

// An integer in groups of nine digits, least significant first.
typedef struct {
    int count;
    uint32_t groups[MAX_DECIMAL_DIGITS / GROUP_DIGITS];
} LongInteger;

static void push_groups(LongInteger *integer, uint64_t value)
{
    for (; value; value /= GROUP_BASE)
        integer->groups[integer->count++] = (uint32_t)(value % GROUP_BASE);
}

static void multiply_by_power(LongInteger *integer, uint32_t base, int exponent)
{
    while (exponent > 0) {
        uint64_t factor = 1, carry = 0;
        for (; exponent > 0 && factor < 1U << 30; exponent--)
            factor *= base;
        for (int i = 0; i < integer->count; i++) {
            carry += integer->groups[i] * factor;
            integer->groups[i] = (uint32_t)(carry % GROUP_BASE);
            carry /= GROUP_BASE;
        }
        push_groups(integer, carry);
    }
}

void decimal_exact(Decimal *decimal, Binary value)
{
    if (!value.significand) {
        decimal_from_integer(decimal, 0, 0);
        return;
    }
    int zeros = __builtin_ctzll(value.significand), exponent = value.exponent + zeros;
    LongInteger integer;
    integer.count = 0;
    push_groups(&integer, value.significand >> zeros);
    // Dividing by two is multiplying by five and moving the point.
    multiply_by_power(&integer, exponent < 0 ? 5 : 2, exponent < 0 ? -exponent : exponent);

    decimal->count = (int)write_digits(integer.groups[integer.count - 1], decimal->digits);
    for (int i = integer.count - 2; i >= 0; i--, decimal->count += GROUP_DIGITS)
        write_padded_digits(integer.groups[i], GROUP_DIGITS, decimal->digits + decimal->count);
    decimal->point = decimal->count + MIN(exponent, 0);
    trim_zeros(decimal);
}

// The top word of the product, with its lowest bit set if a fraction was dropped.
static ALWAYS_INLINE uint64_t scale_rounding_to_odd(PowerOfTen power, uint64_t value)
{
    __uint128_t product = (__uint128_t)power.high * value + ((__uint128_t)power.low * value >> 64);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

// Returns digits to be multiplied by 10^*power. The middle and the bounds of the interval that rounds to
// `value` are scaled so that it holds at most one multiple of ten, and at least one integer.
static uint64_t shortest_digits(Binary value, int *power)
{
    bool lower_is_closer =
        value.significand == 1ULL << (SIGNIFICAND_BITS - 1) && value.exponent > MIN_BINARY_EXPONENT;
    // The floor of the interval's width, as a power of ten: the constants are log10(2) and log10(4/3).
    *power = (value.exponent * 1262611 - (lower_is_closer ? 524031 : 0)) >> 22;
    PowerOfTen scale = power_of_ten(-*power);
    scale.low += *power > 0 || -*power > MAX_EXACT_POWER_OF_TEN;
    int shift = value.exponent + floor_log2_of_power_of_ten(-*power) + 1;

    uint64_t quarters = value.significand * 4, is_open = value.significand & 1;
    uint64_t lower = scale_rounding_to_odd(scale, (quarters - 2 + lower_is_closer) << shift) + is_open;
    uint64_t middle = scale_rounding_to_odd(scale, quarters << shift);
    uint64_t upper = scale_rounding_to_odd(scale, (quarters + 2) << shift) - is_open;

    uint64_t units = middle / 4, tens = units / 10;
    bool below_fits = lower <= tens * 40, above_fits = tens * 40 + 40 <= upper;
    if (tens && below_fits != above_fits) {
        ++*power;
        return tens + above_fits;
    }
    below_fits = lower <= units * 4;
    above_fits = units * 4 + 4 <= upper;
    if (below_fits != above_fits)
        return units + above_fits;
    return units + (middle % 4 + units % 2 > 2);
}

void decimal_shortest(Decimal *decimal, double number)
{
    int power = 0;
    uint64_t digits = number == 0 ? 0 : shortest_digits(binary_of(number), &power);
    decimal_from_integer(decimal, digits, power);
}

void decimal_round(Decimal *decimal, int count)
{
    if (count >= decimal->count)
        return;
    bool rounds_up = count >= 0 && decimal->digits[count] >= '5';
    decimal->count = MAX(count, 0);
    if (!rounds_up) {
        trim_zeros(decimal);
        return;
    }
    while (decimal->count && decimal->digits[decimal->count - 1] == '9')
        decimal->count--;
    if (decimal->count)
        decimal->digits[decimal->count - 1]++;
    else
        decimal_from_integer(decimal, 1, decimal->point);
}
