// locale_methods.h: what ECMA-402 makes of the other builtins' locale-sensitive methods.
//
// Each takes a checked receiver, and the call's arguments from `locales` on. It gives a hole where there is
// no ICU, and the caller then falls back.
#pragma once

#include "builtins/date/text.h"
#include "vm/string.h"

// Of flat strings.
Value intl_compare_strings(Isolate *iso, String *a, String *b, Args args);
// Also a hole where the locale's rules are the default ones.
Value intl_change_case(Isolate *iso, String *string, bool to_upper, Args args);
// Of a number or a BigInt.
Value intl_format_numeric(Isolate *iso, Value numeric, Args args);
// `format` has FORMAT_DATE, FORMAT_TIME or both. `time` is not NaN.
Value intl_format_date(Isolate *iso, double time, DateFormat format, Args args);
Value temporal_to_locale_string(Isolate *iso, Value receiver, Value locales, Value options);

// String.prototype.localeCompare itself: a short cut for sorting, in front of string_locale_compare().
Value intl_locale_compare(Isolate *iso, Value receiver, Args args);

// The locale of a script that names none, as a string.
Value default_locale(Isolate *iso);
