// rounding.c: exact division and rounding of counts of nanoseconds.
#include "builtins/temporal/rounding.h"

#include <math.h>

bool rounds_away(RoundingMode mode, bool is_negative, Nanoseconds part, Nanoseconds step, bool is_odd)
{
    return part != 0 && rounds_away_from_zero(mode, is_negative, SIGN(part * 2 - step), is_odd);
}

Nanoseconds round_to_step(Nanoseconds ns, Nanoseconds step, RoundingMode mode)
{
    if (step == 1)
        return ns;
    Nanoseconds steps = divide_ns(ns, step), part = ns - steps * step;
    return (steps + (rounds_away(mode, ns < 0, MAGNITUDE(part), step, steps & 1) ? SIGN(ns) : 0)) * step;
}

Nanoseconds round_instant(Nanoseconds epoch_ns, Rounding rounding)
{
    // The step divides a day, so counting from an even number of days ago changes no tie.
    Nanoseconds origin = days_to_ns(ns_to_days(epoch_ns) & ~INT64_C(1));
    return origin + round_to_step(epoch_ns - origin, rounding_step(rounding), rounding.mode);
}

int64_t round_time(int64_t time, Rounding rounding)
{
    // Ties go to an even multiple within the next larger unit.
    int64_t part = rounding.unit <= UNIT_HOUR ? time : time % unit_length(rounding.unit - 1);
    return time - part + (int64_t)round_to_step(part, rounding_step(rounding), rounding.mode);
}

RoundingMode negate_rounding_mode(RoundingMode mode)
{
    switch (mode) {
    case ROUND_CEIL: return ROUND_FLOOR;
    case ROUND_FLOOR: return ROUND_CEIL;
    case ROUND_HALF_CEIL: return ROUND_HALF_FLOOR;
    case ROUND_HALF_FLOOR: return ROUND_HALF_CEIL;
    default: return mode;
    }
}

double exact_quotient(Nanoseconds dividend, Nanoseconds divisor)
{
    __uint128_t magnitude = (__uint128_t)MAGNITUDE(dividend);
    if (magnitude <= MAX_SAFE_INTEGER && divisor <= (Nanoseconds)MAX_SAFE_INTEGER)
        return (double)(int64_t)dividend / (double)(int64_t)divisor;
    if (magnitude == 0)
        return 0;
    // Scaled up, the quotient has at least 64 bits. Its lowest then only has to tell a tie from a near tie.
    uint64_t high = (uint64_t)(magnitude >> 64);
    int shift = high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)magnitude);
    magnitude <<= shift;
    __uint128_t quotient = magnitude / (uint64_t)divisor;
    quotient |= quotient * (uint64_t)divisor != magnitude;
    return SIGN(dividend) * ldexp((double)quotient, -shift);
}
