// methods.h: what the files of String's methods share.
#pragma once

#include "builtins/regexp/regexp.h"

COLD Value throw_nullish_string_receiver(Isolate *iso, Args args);
Value coerce_string_receiver(Isolate *iso, Value receiver, Args args);

// The receiver as a flat string.
#define THIS_STRING()                                                   \
    (LIKELY(is_string(receiver) && string_is_flat(as_string(receiver))) \
         ? as_string(receiver)                                          \
         : as_string(TRY(coerce_string_receiver(iso, receiver, args))))

enum { AT_START = 1 << 0, AT_END = 1 << 1 };

// A position argument, clamped to 0..length.
static inline Value to_clamped_index(Isolate *iso, Value v, uint32_t length, uint32_t if_undefined)
{
    if (is_int(v))
        return from_int(MIN(MAX(as_int(v), 0), (int32_t)length));
    if (is_undefined(v))
        return from_int((int32_t)if_undefined);
    double index = TRY_NUMBER(to_integer_or_infinity(iso, v));
    return from_int((int32_t)MIN(MAX(index, 0), length));
}

#define TRY_INDEX(expression) ((uint32_t)as_int(TRY(expression)))

// search.c. A variant is AT_START, AT_END, or whether to replace all.
Value string_index_of(Isolate *iso, Value receiver, Args args);
Value string_last_index_of(Isolate *iso, Value receiver, Args args);
Value string_includes(Isolate *iso, Value receiver, Args args);
Value string_has_affix(Isolate *iso, Value receiver, Args args);
Value string_match(Isolate *iso, Value receiver, Args args);
Value string_match_all(Isolate *iso, Value receiver, Args args);
Value string_search(Isolate *iso, Value receiver, Args args);
Value string_replace(Isolate *iso, Value receiver, Args args);
Value string_split(Isolate *iso, Value receiver, Args args);

// unicode.c. The variant of the first is whether to give upper case.
Value string_change_case(Isolate *iso, Value receiver, Args args);
Value string_change_locale_case(Isolate *iso, Value receiver, Args args);
Value string_normalize(Isolate *iso, Value receiver, Args args);
Value string_locale_compare(Isolate *iso, Value receiver, Args args);
Value string_is_well_formed(Isolate *iso, Value receiver, Args args);
Value string_to_well_formed(Isolate *iso, Value receiver, Args args);

// object.c
Value string_iterator(Isolate *iso, Value receiver, Args args);
