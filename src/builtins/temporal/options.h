// options.h: reads the options of Temporal's methods, and the numbers and strings that they take.
//
// A reader whose result is an enum gives it as an int32.
#pragma once

#include "builtins/temporal/rounding.h"

// Each enum is in the order of its option's values.
typedef enum { OVERFLOW_CONSTRAIN, OVERFLOW_REJECT } Overflow;
typedef enum { PICK_COMPATIBLE, PICK_EARLIER, PICK_LATER, PICK_REJECT } Disambiguation;
typedef enum { OFFSET_PREFER, OFFSET_USE, OFFSET_IGNORE, OFFSET_REJECT } OffsetPolicy;

// How fields become a moment.
typedef struct {
    Overflow overflow;
    Disambiguation disambiguation;
    OffsetPolicy offset;
} Resolution;

// From the largest unit to the smallest.
typedef struct {
    TimeUnit first, last;
} UnitRange;

#define TRY_INT(expression) as_int(TRY(expression))

// #sec-getoptionsobject
static inline Value temporal_options(Isolate *iso, Value value, Options *options)
{
    *options = (Options){NULL, "Temporal"};
    return is_undefined(value) ? value : get_options(iso, value, options->method, options);
}

// For a parameter that is required, and where a string stands for one option. Gives that string, or a hole.
Value options_or_shorthand(Isolate *iso, Value value, Options *options);
// The option that a shorthand stands for. Undefined if it is absent, else a flat string.
Value main_option(Isolate *iso, Options options, Value shorthand, Atom name);

Value read_overflow(Isolate *iso, Value options);
Value read_disambiguation(Isolate *iso, Options options);
// All three. `offset` holds its default.
Value read_resolution(Isolate *iso, Value options, Resolution *resolution);

// UNIT_UNSET if it is absent, and perhaps UNIT_AUTO. `shorthand` may be a hole.
Value read_unit(Isolate *iso, Options options, Value shorthand, Atom name);
// A RangeError unless the unit is in the range.
Value check_unit(Isolate *iso, Atom name, TimeUnit unit, UnitRange range);
// roundingIncrement, roundingMode and smallestUnit. `rounding` holds the default mode.
Value read_rounding(Isolate *iso, Options options, Value shorthand, Rounding *rounding);
// A RangeError unless the increment divides `dividend`.
Value check_increment_divides(Isolate *iso, int32_t increment, int64_t dividend);
// The same for the next larger unit of time, which it must also stay below.
Value check_increment(Isolate *iso, Rounding rounding);
// Checks that `largest` is no smaller than the unit of rounding, and the increment.
Value check_unit_order(Isolate *iso, TimeUnit largest, Rounding rounding);

// fractionalSecondDigits: a Format's precision.
Value read_digits(Isolate *iso, Options options);
// The roundingMode and smallestUnit of a toString().
Value read_print_rounding(Isolate *iso, Options options, Rounding *rounding);
// #sec-temporal-tosecondsstringprecisionrecord: makes the two agree. No unit may be larger than `largest`.
Value settle_precision(Isolate *iso, TimeUnit largest, int *precision, Rounding *rounding);

// #sec-tointegerwithtruncation. `name` is for the message.
Value to_truncated_slow(Isolate *iso, Value v, Atom name);
static inline Value to_truncated(Isolate *iso, Value v, Atom name)
{
    return is_int(v) ? v : to_truncated_slow(iso, v, name);
}
// A flat string that is short enough to parse. A TypeError for any other type: nothing is converted.
Value require_text(Isolate *iso, Value v, const char *what);
#define TRY_REQUIRE_TEXT(iso, v, what) flat_text(as_string(TRY(require_text(iso, v, what))))
