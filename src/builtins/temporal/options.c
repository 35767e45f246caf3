// options.c: reads the options of Temporal's methods, and the numbers and strings that they take.
#include "builtins/temporal/options.h"

#include <math.h>

#include "builtins/temporal/format.h"

static const char unit_names[] =
    "year month week day hour minute second millisecond microsecond nanosecond auto";

static Text unit_name(TimeUnit unit) { return choice_text(unit_names, (int)unit); }

Value options_or_shorthand(Isolate *iso, Value value, Options *options)
{
    if (is_undefined(value))
        return throw_type_error(iso, "Expected options or a string, but got undefined");
    TRY(temporal_options(iso, is_string(value) ? VALUE_UNDEFINED : value, options));
    return is_string(value) ? string_flatten(iso, as_string(value)) : VALUE_HOLE;
}

Value main_option(Isolate *iso, Options options, Value shorthand, Atom name)
{
    return is_hole(shorthand) ? string_option(iso, options, name) : shorthand;
}

static Value overflow_option(Isolate *iso, Options options)
{
    return choice_option(iso, options, ATOM_overflow, "constrain reject", OVERFLOW_CONSTRAIN);
}

Value read_overflow(Isolate *iso, Value value)
{
    if (is_undefined(value))
        return from_int(OVERFLOW_CONSTRAIN);
    Options options;
    TRY(temporal_options(iso, value, &options));
    return overflow_option(iso, options);
}

Value read_disambiguation(Isolate *iso, Options options)
{
    return choice_option(iso, options, ATOM_disambiguation, "compatible earlier later reject",
                         PICK_COMPATIBLE);
}

Value read_resolution(Isolate *iso, Value value, Resolution *resolution)
{
    Options options;
    TRY(temporal_options(iso, value, &options));
    resolution->disambiguation = TRY_INT(read_disambiguation(iso, options));
    resolution->offset =
        TRY_CHOICE(iso, options, ATOM_offset, "prefer use ignore reject", (int)resolution->offset);
    resolution->overflow = TRY_INT(overflow_option(iso, options));
    return VALUE_UNDEFINED;
}

Value read_unit(Isolate *iso, Options options, Value shorthand, Atom name)
{
    Value value = TRY(main_option(iso, options, shorthand, name));
    if (is_undefined(value))
        return from_int(UNIT_UNSET);
    Text text = flat_text(as_string(value));
    bool is_plural = text.length && text_at(text, text.length - 1) == 's';
    int unit = find_choice(unit_names, text_slice(text, 0, text.length - is_plural));
    return unit == NO_CHOICE || (unit == UNIT_AUTO && is_plural) ? throw_bad_option(iso, options, name, value)
                                                                 : from_int(unit);
}

Value check_unit(Isolate *iso, Atom name, TimeUnit unit, UnitRange range)
{
    if (unit == UNIT_UNSET)
        return throw_range_error(iso, "The option %K is required", atom_key(name));
    if (unit < range.first || unit > range.last)
        return throw_range_error(iso, "%K must be from %T to %T here, not %T", atom_key(name),
                                 unit_name(range.first), unit_name(range.last), unit_name(unit));
    return VALUE_UNDEFINED;
}

static Value read_increment(Isolate *iso, Options options)
{
    enum { MAX_INCREMENT = 1000000000 };
    Value value = TRY(option_value(iso, options, ATOM_roundingIncrement));
    double increment = is_undefined(value) ? 1 : TRY_NUMBER(to_truncated(iso, value, ATOM_roundingIncrement));
    if (increment < 1 || increment > MAX_INCREMENT)
        return throw_bad_option(iso, options, ATOM_roundingIncrement, value);
    return from_int((int32_t)increment);
}

static Value read_mode_and_unit(Isolate *iso, Options options, Value shorthand, Rounding *rounding)
{
    rounding->mode = TRY_CHOICE(iso, options, ATOM_roundingMode, ROUNDING_MODES, (int)rounding->mode);
    rounding->unit = TRY_INT(read_unit(iso, options, shorthand, ATOM_smallestUnit));
    return VALUE_UNDEFINED;
}

Value read_rounding(Isolate *iso, Options options, Value shorthand, Rounding *rounding)
{
    rounding->increment = TRY_INT(read_increment(iso, options));
    return read_mode_and_unit(iso, options, shorthand, rounding);
}

Value check_increment_divides(Isolate *iso, int32_t increment, int64_t dividend)
{
    if (increment > 1 && dividend % increment)
        return throw_range_error(iso, "roundingIncrement must divide %g, which %d does not", (double)dividend,
                                 increment);
    return VALUE_UNDEFINED;
}

Value check_increment(Isolate *iso, Rounding rounding)
{
    if (is_date_unit(rounding.unit))
        return VALUE_UNDEFINED;
    if (rounding.increment >= unit_radix(rounding.unit))
        return throw_range_error(iso, "roundingIncrement must be less than %d, not %d",
                                 unit_radix(rounding.unit), rounding.increment);
    return check_increment_divides(iso, rounding.increment, unit_radix(rounding.unit));
}

Value check_unit_order(Isolate *iso, TimeUnit largest, Rounding rounding)
{
    if (largest > rounding.unit)
        return throw_range_error(iso, "largestUnit %T is smaller than smallestUnit %T", unit_name(largest),
                                 unit_name(rounding.unit));
    return check_increment(iso, rounding);
}

Value read_digits(Isolate *iso, Options options)
{
    Value value = TRY(option_value(iso, options, ATOM_fractionalSecondDigits));
    if (is_undefined(value))
        return from_int(PRECISION_AUTO);
    if (is_number(value) && as_number(value) >= 0 && as_number(value) < 10)
        return from_int((int32_t)as_number(value));
    if (find_choice("auto", TRY_TEXT(iso, to_string(iso, value))) == NO_CHOICE)
        return throw_bad_option(iso, options, ATOM_fractionalSecondDigits, value);
    return from_int(PRECISION_AUTO);
}

Value read_print_rounding(Isolate *iso, Options options, Rounding *rounding)
{
    *rounding = (Rounding){.increment = 1, .mode = ROUND_TRUNC};
    return read_mode_and_unit(iso, options, VALUE_HOLE, rounding);
}

Value settle_precision(Isolate *iso, TimeUnit largest, int *precision, Rounding *rounding)
{
    if (rounding->unit != UNIT_UNSET) {
        *precision =
            rounding->unit == UNIT_MINUTE ? PRECISION_MINUTE : ((int)rounding->unit - UNIT_SECOND) * 3;
        return check_unit(iso, ATOM_smallestUnit, rounding->unit, (UnitRange){largest, UNIT_NANOSECOND});
    }
    static const uint8_t increments[] = {1, 100, 10};
    int digits = *precision == PRECISION_AUTO ? 9 : *precision;
    rounding->unit = UNIT_SECOND + (digits + 2) / 3;
    rounding->increment = increments[digits % 3];
    return VALUE_UNDEFINED;
}

Value to_truncated_slow(Isolate *iso, Value v, Atom name)
{
    double number = TRY_NUMBER(to_number(iso, v));
    if (!isfinite(number))
        return throw_range_error(iso, "%K must be a finite number, not %V", atom_key(name), v);
    return from_number(trunc(number) + 0);
}

Value require_text(Isolate *iso, Value v, const char *what)
{
    if (!is_string(v))
        return throw_type_error(iso, "Cannot convert %Y to %s", v, what);
    if (string_length(as_string(v)) > MAX_TEMPORAL_TEXT_LENGTH)
        return throw_range_error(iso, "A string of %u characters is too long for %s",
                                 string_length(as_string(v)), what);
    return string_flatten(iso, as_string(v));
}
