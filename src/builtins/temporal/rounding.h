// rounding.h: exact division and rounding of counts of nanoseconds.
#pragma once

#include "builtins/options.h"
#include "builtins/temporal/units.h"

// To a multiple of `increment` units.
typedef struct {
    TimeUnit unit;
    int32_t increment;
    RoundingMode mode;
} Rounding;

static inline bool changes_nothing(Rounding r) { return r.unit == UNIT_NANOSECOND && r.increment == 1; }
// Of a day or a smaller unit.
static inline Nanoseconds rounding_step(Rounding r) { return (Nanoseconds)unit_length(r.unit) * r.increment; }

// Towards zero. Most counts fit 64 bits, where dividing is several times faster.
static inline Nanoseconds divide_ns(Nanoseconds ns, Nanoseconds divisor)
{
    return LIKELY(ns == (int64_t)ns && divisor == (int64_t)divisor) ? (int64_t)ns / (int64_t)divisor
                                                                    : ns / divisor;
}

// Whether a magnitude that lies `part` of a `step` above an odd or even multiple goes up to the next.
bool rounds_away(RoundingMode mode, bool is_negative, Nanoseconds part, Nanoseconds step, bool is_odd);
// #sec-temporal-roundnumbertoincrement
Nanoseconds round_to_step(Nanoseconds ns, Nanoseconds step, RoundingMode mode);
// #sec-temporal-roundtemporalinstant: "towards zero" means towards the past.
Nanoseconds round_instant(Nanoseconds epoch_ns, Rounding rounding);
// #sec-temporal-roundtime: may give a whole day.
int64_t round_time(int64_t time, Rounding rounding);
// #sec-temporal-negateroundingmode
RoundingMode negate_rounding_mode(RoundingMode mode);

// The double nearest to the quotient. The divisor is positive, and below 2^64.
double exact_quotient(Nanoseconds dividend, Nanoseconds divisor);
