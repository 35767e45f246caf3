// number_digits.c: rounds the shortest decimal form of a double, as ICU does.
#include "builtins/intl/number_digits.h"

#include <math.h>

bool can_round_digits(const DigitOptions *options)
{
    return options->increment == 1 && (options->priority == PRIORITY_AUTO ||
                                       (options->fraction.minimum == 0 && options->significant.minimum == 1));
}

void set_digits(ShownDigits *shown, double number, int exponent)
{
    decimal_shortest(&shown->magnitude, fabs(number));
    shown->magnitude.point = number == 0 ? 1 : shown->magnitude.point + exponent;
    shown->is_negative = signbit(number);
}

// Keeps at most `kept` digits, which may be fewer than none.
static void round_decimal(Decimal *d, int kept, RoundingMode mode, bool is_negative)
{
    if (kept >= d->count || !d->count)
        return;
    int past_half = kept < 0 ? -1 : d->digits[kept] == '5' ? d->count > kept + 1 : d->digits[kept] - '5';
    bool rounds_up = rounds_away_from_zero(mode, is_negative, past_half, kept > 0 && d->digits[kept - 1] & 1);
    d->count = MAX(kept, 0);
    while (d->count && d->digits[d->count - 1] == (rounds_up ? '9' : '0'))
        d->count--;
    if (rounds_up && d->count) {
        d->digits[d->count - 1]++;
    } else if (rounds_up) {
        d->digits[d->count++] = '1';
        d->point += 1 - MIN(kept, 0);
    } else if (!d->count) {
        d->point = 1;
    }
}

void round_digits(ShownDigits *shown, const DigitOptions *options)
{
    Decimal *d = &shown->magnitude;
    int by_fraction = d->point + options->fraction.maximum, by_precision = options->significant.maximum;
    bool counts_fraction =
        options->priority == PRIORITY_AUTO
            ? options->fraction.maximum != NO_DIGITS
            : (by_fraction > by_precision) == (options->priority == PRIORITY_MORE_PRECISION);
    round_decimal(d, counts_fraction ? by_fraction : by_precision, options->mode, shown->is_negative);
    int needed = MAX(d->count - d->point, 0);
    int least = counts_fraction ? options->fraction.minimum : options->significant.minimum - d->point;
    shown->fraction_count = !needed && options->strips_zeros ? 0 : MAX(needed, least);
}
