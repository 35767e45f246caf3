// number_parse.c: digits to the nearest double.
//
// A decimal takes the first of three ways that settles it: one exact floating-point operation (Clinger), a
// 128-bit product with a bound on its error (after Eisel and Lemire), or comparing all its digits with
// those of the point halfway between the two candidates.
#include <math.h>
#include <string.h>

#include "base/decimal.h"
#include "base/number_text.h"
#include "base/slices.h"

// Past any length of text, so that clamping an exponent here changes no result.
#define HUGE_EXPONENT (1LL << 40)

static const double exact_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { MAX_EXACT_DOUBLE_POWER = ARRAY_LENGTH(exact_powers_of_ten) - 1 };

// About `leading` * 10^power.
typedef struct {
    const Guard *guard;
    Text digits;      // all that comes before the exponent
    uint64_t leading; // the first 19 significant digits
    int64_t power;
    bool is_truncated;
} ScannedDecimal;

// Compares with a number that is so close that their digits line up unless a power of ten lies between.
static int compare_digits(const ScannedDecimal *scanned, const Decimal *other)
{
    char leading[20];
    int64_t point = write_digits(scanned->leading, leading) + scanned->power;
    if (point != other->point)
        return point < other->point ? -1 : 1;
    int position = 0;
    for (uint32_t i = 0; i < scanned->digits.length && !pass_should_stop(scanned->guard, i); i++) {
        int c = text_at(scanned->digits, i);
        if (digit_value((uint32_t)c) > 9 || (c == '0' && position == 0))
            continue;
        int difference = c - (position < other->count ? other->digits[position++] : '0');
        if (difference)
            return difference;
    }
    return position < other->count ? -1 : 0;
}

static NOINLINE bool rounds_up_exactly(const ScannedDecimal *scanned, Binary below)
{
    Decimal halfway;
    decimal_exact(&halfway, (Binary){below.significand * 2 + 1, below.exponent - 1});
    int order = compare_digits(scanned, &halfway);
    return order ? order > 0 : below.significand & 1;
}

// A significand of 2^53 carries into the exponent by itself.
static double double_from_binary(Binary value)
{
    uint64_t biased = (uint64_t)(value.exponent - MIN_BINARY_EXPONENT);
    if (biased >= 0x7FE)
        return INFINITY;
    uint64_t bits = (biased << (SIGNIFICAND_BITS - 1)) + value.significand;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static double round_product(const ScannedDecimal *scanned)
{
    if (scanned->leading == 0 || scanned->power < MIN_POWER_OF_TEN)
        return 0;
    if (scanned->power > MAX_POWER_OF_TEN)
        return INFINITY;
    int zeros = __builtin_clzll(scanned->leading);
    uint64_t leading = scanned->leading << zeros;
    PowerOfTen scale = power_of_ten((int)scanned->power);
    // The number lies in [product, product + error) * 2^exponent. Two spare bits keep the shifts in range.
    __uint128_t product = ((__uint128_t)scale.high * leading + ((__uint128_t)scale.low * leading >> 64)) >> 2;
    __uint128_t error = 2 + (scanned->is_truncated ? (__uint128_t)1 << (62 + zeros) : 0);
    int exponent = floor_log2_of_power_of_ten((int)scanned->power) - 61 - zeros;

    int width = 128 - __builtin_clzll((uint64_t)(product >> 64));
    int dropped = MAX(width - SIGNIFICAND_BITS, MIN_BINARY_EXPONENT - exponent);
    if (dropped > 127)
        return 0;
    Binary value = {(uint64_t)(product >> dropped), exponent + dropped};
    __uint128_t half = (__uint128_t)1 << (dropped - 1), rest = product & (half * 2 - 1);
    if (rest > half || (rest + error >= half && rounds_up_exactly(scanned, value)))
        value.significand++;
    return double_from_binary(value);
}

static ALWAYS_INLINE double nearest_double(const ScannedDecimal *scanned)
{
    int64_t power = scanned->power;
    if (scanned->leading > 1ULL << SIGNIFICAND_BITS || power < -MAX_EXACT_DOUBLE_POWER ||
        power > MAX_EXACT_DOUBLE_POWER)
        return round_product(scanned);
    double leading = (double)(int64_t)scanned->leading;
    return power < 0 ? leading / exact_powers_of_ten[-power] : leading * exact_powers_of_ten[power];
}

static ALWAYS_INLINE uint32_t scan_digits(Text text, uint32_t i, bool has_separators, bool is_fraction,
                                          ScannedDecimal *scanned)
{
    for (; i < text.length && !pass_should_stop(scanned->guard, i); i++) {
        uint32_t digit = text_at(text, i) - (uint32_t)'0';
        if (digit > 9) {
            if (has_separators && digit == '_' - '0')
                continue;
            break;
        }
        if (LIKELY(scanned->leading < 1000000000000000000ULL)) {
            scanned->leading = scanned->leading * 10 + digit;
            scanned->power -= is_fraction;
        } else {
            scanned->is_truncated |= digit != 0;
            scanned->power += !is_fraction;
        }
    }
    return i;
}

// `start` is at an `e`. Returns the end of the exponent, or `start` if it has no digit.
static uint32_t scan_exponent(Text text, uint32_t start, bool has_separators, ScannedDecimal *scanned)
{
    uint32_t first = start + 1, sign = first < text.length ? text_at(text, first) : 0, i;
    first += sign == '-' || sign == '+';
    int64_t exponent = 0;
    for (i = first; i < text.length && !pass_should_stop(scanned->guard, i); i++) {
        uint32_t digit = digit_value(text_at(text, i));
        if (digit < 10)
            exponent = MIN(exponent * 10 + digit, HUGE_EXPONENT);
        else if (!has_separators || text_at(text, i) != '_')
            break;
    }
    scanned->power += sign == '-' ? -exponent : exponent;
    return i == first ? start : i;
}

static ALWAYS_INLINE double parse_decimal(const Guard *guard, Text text, bool has_separators, uint32_t *end)
{
    ScannedDecimal scanned = {.guard = guard};
    uint32_t i = scan_digits(text, 0, has_separators, false, &scanned);
    if (i < text.length && text_at(text, i) == '.') {
        i = scan_digits(text, i + 1, has_separators, true, &scanned);
        if (i == 1)
            i = 0; // a point alone is no number
    }
    scanned.digits = text_slice(text, 0, i);
    if (i && i < text.length && (text_at(text, i) | 0x20) == 'e')
        i = scan_exponent(text, i, has_separators, &scanned);
    *end = i;
    return nearest_double(&scanned);
}

double parse_decimal_prefix(const Guard *guard, Text text, uint32_t *end)
{
    if (text.is_wide)
        return parse_decimal(guard, text, false, end);
    return parse_decimal(guard, text_latin1(text.chars, text.length), false, end);
}

static double parse_bits(const Guard *guard, Text digits, int bits_per_digit)
{
    uint64_t leading = 0;
    int exponent = 0;
    for (uint32_t i = 0; i < digits.length && !pass_should_stop(guard, i); i++) {
        uint32_t digit = digit_value(text_at(digits, i));
        if (digit >> bits_per_digit)
            continue;
        if (leading >> (64 - bits_per_digit) == 0) {
            leading = leading << bits_per_digit | digit;
        } else {
            leading |= digit != 0; // far enough below the rounding bit only to break ties
            exponent = MIN(exponent + bits_per_digit, 2048);
        }
    }
    return exponent ? ldexp((double)leading, exponent) : (double)leading;
}

double parse_radix_digits(const Guard *guard, Text digits, uint32_t radix)
{
    if (radix == 10)
        return parse_decimal(guard, digits, true, &(uint32_t){0});
    if (!(radix & (radix - 1)))
        return parse_bits(guard, digits, __builtin_ctz(radix));
    // Other radices may be approximate. Rounding once for each 32-bit group gives V8's results.
    double number = 0;
    for (uint32_t i = 0; i < digits.length;) {
        uint32_t group = 0, scale = 1;
        for (; i < digits.length && scale * radix <= UINT32_MAX / 36; i++, scale *= radix)
            group = group * radix + digit_value(text_at(digits, i));
        number = number * scale + group;
    }
    return number;
}
