// convert.h: the specification's type conversions. Each that returns a Value can fail.
#pragma once

#include "bytecode/opcodes.h"
#include "vm/string.h"

#define MAX_SAFE_INTEGER 9007199254740991ULL

typedef enum { HINT_DEFAULT, HINT_NUMBER, HINT_STRING } PrimitiveHint;

bool bigint_is_zero(const BigInt *bigint);

static ALWAYS_INLINE bool to_boolean(Value v)
{
    if (is_boolean(v))
        return is_true(v);
    if (is_cell(v)) {
        const Cell *cell = as_cell(v);
        return cell->kind == CELL_String ? cell->aux != 0
                                         : cell->kind != CELL_BigInt || !bigint_is_zero(as_bigint(v));
    }
    if (is_int(v))
        return as_int(v) != 0;
    return is_number(v) && __builtin_islessgreater(as_double(v), 0.0);
}

static inline TypeOf type_of(Value v)
{
    if (!is_cell(v))
        return is_number(v)      ? TYPEOF_NUMBER
               : is_undefined(v) ? TYPEOF_UNDEFINED
               : is_null(v)      ? TYPEOF_OBJECT
                                 : TYPEOF_BOOLEAN;
    const Cell *cell = as_cell(v);
    if (cell->kind == CELL_Object)
        return cell->flags & OBJECT_CALLABLE ? TYPEOF_FUNCTION : TYPEOF_OBJECT;
    return cell->kind == CELL_String   ? TYPEOF_STRING
           : cell->kind == CELL_Symbol ? TYPEOF_SYMBOL
                                       : TYPEOF_BIGINT;
}

Value type_name(TypeOf type);

int32_t huge_double_to_int32(double d);
// #sec-toint32
static ALWAYS_INLINE int32_t double_to_int32(double d)
{
    return LIKELY(__builtin_fabs(d) < 0x1p63) ? (int32_t)(uint32_t)(int64_t)d : huge_double_to_int32(d);
}

Value to_primitive(Isolate *iso, Value v, PrimitiveHint hint);
Value ordinary_to_primitive(Isolate *iso, Object *object, PrimitiveHint hint);

Value to_number_slow(Isolate *iso, Value v);
Value to_string_slow(Isolate *iso, Value v);
Value to_object_slow(Isolate *iso, Value v);
Value to_property_key_slow(Isolate *iso, Value v);

static inline Value to_number(Isolate *iso, Value v) { return is_number(v) ? v : to_number_slow(iso, v); }
// The result may be a rope: `TRY_TEXT(iso, to_string(iso, v))` gives its text.
static inline Value to_string(Isolate *iso, Value v) { return is_string(v) ? v : to_string_slow(iso, v); }
static inline Value to_object(Isolate *iso, Value v) { return is_object(v) ? v : to_object_slow(iso, v); }

// Whether the value is a key as it stands, and no index.
static ALWAYS_INLINE bool is_name(Value v)
{
    return is_string(v) ? (as_cell(v)->flags & (STRING_INTERNED | STRING_INDEX)) == STRING_INTERNED
                        : is_symbol(v);
}

// Gives a key as a word: see TRY_KEY.
static inline Value to_property_key(Isolate *iso, Value v)
{
    return (is_int(v) ? as_int(v) >= 0 : is_name(v)) ? v : to_property_key_slow(iso, v);
}

// Gives an int32 value; cast it for ToUint32.
static inline Value to_int32(Isolate *iso, Value v)
{
    return is_int(v) ? v : from_int(double_to_int32(as_number(TRY(to_number(iso, v)))));
}

Value to_numeric(Isolate *iso, Value v);
Value to_bigint(Isolate *iso, Value v);
Value to_integer_or_infinity(Isolate *iso, Value v);
Value to_length(Isolate *iso, Value v);
// `message` is the format of the RangeError, and may show `v` with one %V.
Value to_index(Isolate *iso, Value v, const char *message);
// A start or end argument, as slice() takes them: negative from the end, clamped to 0..length.
Value to_relative_index(Isolate *iso, Value v, uint64_t length, uint64_t if_undefined);
// Cannot fail.
Value number_to_string(Isolate *iso, Value number);
// The first gives up on a long text if the guard says to stop. The second then fails.
double read_numeral(const Guard *guard, Text text);
Value text_to_number(Isolate *iso, Text text);

#define TRY_NUMBER(expression) as_number(TRY(expression))
// For to_length(), to_index(), to_relative_index() and length_of_array_like().
#define TRY_LENGTH(expression) ((uint64_t)TRY_NUMBER(expression))
