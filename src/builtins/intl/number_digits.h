// number_digits.h: the digits that a format shows of a number.
#pragma once

#include "base/decimal.h"
#include "builtins/intl/objects.h"

typedef struct {
    Decimal magnitude;  // zero has one digit before its point
    int fraction_count; // with the zeros that pad it
    bool is_negative;
} ShownDigits;

// Whether round_digits() takes these options. The rest are left to ICU.
bool can_round_digits(const DigitOptions *options);
// Of a finite number times a power of ten, not yet rounded.
void set_digits(ShownDigits *shown, double number, int exponent);
void round_digits(ShownDigits *shown, const DigitOptions *options);

// `index` counts from the first significant digit.
static inline int digit_at(const ShownDigits *shown, int index)
{
    return index >= 0 && index < shown->magnitude.count ? shown->magnitude.digits[index] - '0' : 0;
}
