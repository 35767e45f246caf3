// options.h: reading the options objects of Intl and Temporal.
#pragma once

#include "builtins/builtins.h"

// `object` is null where the script gave none. `method` is for messages, such as "Intl.Collator".
typedef struct {
    Object *object;
    const char *method;
} Options;

// The values that a string option may have, as one text with a space after each but the last. A value is
// known by its position there.
typedef const char *Choices;
enum { NO_CHOICE = -1 };

int find_choice(Choices choices, Text text);
Text choice_text(Choices choices, int index);
// An interned string. Can fail.
Value choice_string(Isolate *iso, Choices choices, int index);

// #sec-getoptionsobject and #sec-coerceoptionstoobject
Value get_options(Isolate *iso, Value value, const char *method, Options *options);
Value coerce_options(Isolate *iso, Value value, const char *method, Options *options);

static inline Value option_value(Isolate *iso, Options options, Atom name)
{
    return options.object ? object_get(iso, options.object, atom_key(name)) : VALUE_UNDEFINED;
}

// #sec-getoption. The first two give undefined for an absent option; a string is flat.
Value string_option(Isolate *iso, Options options, Atom name);
Value boolean_option(Isolate *iso, Options options, Atom name);
// An int32: the position among `choices`, or `fallback`.
Value choice_option(Isolate *iso, Options options, Atom name, Choices choices, int fallback);
#define TRY_CHOICE(...) as_int(TRY(choice_option(__VA_ARGS__)))
COLD Value throw_bad_option(Isolate *iso, Options options, Atom name, Value value);

// #sec-defaultnumberoption and #sec-getnumberoption. Both give an int32.
Value default_number_option(Isolate *iso, Value value, Atom name, int minimum, int maximum, int fallback);
Value number_option(Isolate *iso, Options options, Atom name, int minimum, int maximum, int fallback);

typedef enum {
    ROUND_CEIL,
    ROUND_FLOOR,
    ROUND_EXPAND,
    ROUND_TRUNC,
    ROUND_HALF_CEIL,
    ROUND_HALF_FLOOR,
    ROUND_HALF_EXPAND,
    ROUND_HALF_TRUNC,
    ROUND_HALF_EVEN,
} RoundingMode;
#define ROUNDING_MODES "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven"

// Whether a magnitude that lies strictly between two steps goes to the greater. `past_half` is negative, zero
// or positive as it lies before, at or after their middle.
bool rounds_away_from_zero(RoundingMode mode, bool is_negative, int past_half, bool lesser_is_odd);
