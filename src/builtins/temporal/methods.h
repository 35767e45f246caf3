// methods.h: Temporal's builtins, for the tables in intrinsics.c.
//
// One function serves a method of every type that has it. Its variant holds that type, and perhaps a detail.
#pragma once

#include "builtins/builtins.h"
#include "builtins/temporal/temporal.h"

enum { TYPE_BITS = 3 };
#define VARIANT(type, detail) (TEMPORAL_##type | (detail) << TYPE_BITS)

static inline TemporalType callee_type(Args args) { return callee_variant(args) & ((1 << TYPE_BITS) - 1); }
static inline int callee_detail(Args args) { return callee_variant(args) >> TYPE_BITS; }

COLD Value throw_wrong_temporal_receiver(Isolate *iso, Value receiver, Args args);

// The receiver's record, or a TypeError that names the method.
#define THIS_MOMENT                                                    \
    ({                                                                 \
        const Moment *this_ = as_moment(receiver);                     \
        if (UNLIKELY(!this_ || this_->type != callee_type(args)))      \
            return throw_wrong_temporal_receiver(iso, receiver, args); \
        this_;                                                         \
    })
#define THIS_DURATION                                                  \
    ({                                                                 \
        const Duration *this_ = as_duration(receiver);                 \
        if (UNLIKELY(!this_))                                          \
            return throw_wrong_temporal_receiver(iso, receiver, args); \
        this_;                                                         \
    })

// The details of moment_get_date() and moment_get_exact(). That of moment_get_time() is a TimeUnit.
typedef enum {
    GET_calendarId,
    GET_era,
    GET_eraYear,
    GET_year,
    GET_month,
    GET_monthCode,
    GET_day,
    GET_dayOfWeek,
    GET_dayOfYear,
    GET_weekOfYear,
    GET_yearOfWeek,
    GET_daysInWeek,
    GET_daysInMonth,
    GET_daysInYear,
    GET_monthsInYear,
    GET_inLeapYear,
    GET_epochMilliseconds,
    GET_epochNanoseconds,
    GET_timeZoneId,
    GET_offset,
    GET_offsetNanoseconds,
    GET_hoursInDay,
} Getter;

// The detail of subtract() and since(), which are add() and until() the other way.
enum { FORWARD, BACKWARD };

typedef Value Builtin(Isolate *iso, Value receiver, Args args);

// constructors.c
Builtin exact_constructor, plain_constructor, moment_from, instant_from_milliseconds,
    instant_from_nanoseconds, temporal_now, temporal_now_zone;
// getters.c
Builtin moment_get_date, moment_get_time, moment_get_exact;
// derive.c. The detail of moment_to_type() is the type that it gives.
Builtin moment_with, moment_with_calendar, moment_with_time, moment_with_zone, moment_to_type, moment_to_date,
    moment_to_zoned, moment_start_of_day, moment_transition;
// calculate.c
Builtin moment_add, moment_until, moment_round, moment_compare, moment_equals;
// print.c
Builtin moment_to_string, duration_to_string, temporal_to_json, temporal_to_locale, temporal_value_of;
// duration_methods.c. The detail of duration_get() is a TimeUnit.
Builtin duration_constructor, duration_from, duration_compare, duration_get, duration_get_sign,
    duration_get_blank, duration_with, duration_negated, duration_abs, duration_add, duration_round,
    duration_total;
