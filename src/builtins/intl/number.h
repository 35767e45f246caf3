// number.h: reading the options for numbers, and formatting numbers for any service.
#pragma once

#include "builtins/intl/output.h"

// number_options.c

// What Intl.NumberFormat has with no options.
NumberOptions default_number_options(void);
// All that follow the locale's, for each of the two services.
Value read_number_options(Isolate *iso, Options options, NumberOptions *number);
Value read_plural_options(Isolate *iso, Options options, NumberOptions *number);
// These add to the result of resolvedOptions().
Value put_number_options(Isolate *iso, Object *resolved, const NumberOptions *number);
Value put_plural_options(Isolate *iso, Object *resolved, const NumberOptions *number, Value categories);
Value list_units(Isolate *iso, ValueList *list);
// Gives it in capitals, or a RangeError.
Value read_currency_code(Isolate *iso, Text text, char code[4]);

// number_skeleton.c

// ICU_NUMBER_FORMAT or ICU_NUMBER_RANGE_FORMAT.
Value find_number_resource(Isolate *iso, ResourceKind kind, const ResolvedLocale *locale,
                           const NumberOptions *options);
// The first of those, which the format then keeps.
Value number_format_resource(Isolate *iso, NumberFormat *format);

// number_value.c

// #sec-tointlmathematicalvalue. Where `digits` is not null it has the exact value, and `number` only its
// sign.
typedef struct {
    double number;
    String *digits; // a flat numeral in Latin-1
} IntlNumber;

Value to_intl_number(Isolate *iso, Value value, IntlNumber *number);
Value format_with_icu(Isolate *iso, NumberFormat *format, IntlNumber number, UFormattedNumber *result);
// Reads the two arguments of a method for ranges into `range`. The caller closes `*result`, after a failure
// too.
Value format_range_with_icu(Isolate *iso, NumberFormat *format, Args args, IntlNumber range[2],
                            UFormattedNumberRange **result);
Value append_number_with_icu(Output *out, NumberFormat *format, IntlNumber number);

// number_layout.c

// With no prototype.
NumberFormat *number_format_new(Isolate *iso, ResolvedLocale *locale, NumberOptions options);
// #sec-partitionnumberpattern
Value append_number(Output *out, NumberFormat *format, IntlNumber number);
