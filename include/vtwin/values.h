// values.h: primitives, and the tests and conversions of any value.
//
// Primitives and externals can be made and read with no current context.
#pragma once

#include <string.h>

#include "handles.h"

// The encodings that the inline functions rely on.
#define VT_BITS_NULL 0x2ULL
#define VT_BITS_FALSE 0x6ULL
#define VT_BITS_TRUE 0x7ULL
#define VT_BITS_UNDEFINED 0xAULL
#define VT_BITS_INT32_TAG 0xFFFE000000000000ULL
#define VT_BITS_DOUBLE_OFFSET 0x0002000000000000ULL
#define VT_BITS_NAN 0x7FFA000000000000ULL

// These handles belong to no scope and no isolate.
static inline vt_value vt_undefined(void)
{
    static const vt_slot slot = {VT_BITS_UNDEFINED};
    return &slot;
}

static inline vt_value vt_null(void)
{
    static const vt_slot slot = {VT_BITS_NULL};
    return &slot;
}

static inline vt_value vt_boolean(bool truth)
{
    static const vt_slot slots[] = {{VT_BITS_FALSE}, {VT_BITS_TRUE}};
    return &slots[truth];
}

// A number needs no handle, so these two can fill a slot such as a call's `result`.
static inline vt_slot vt_slot_of_int32(int32_t number)
{
    vt_slot slot = {VT_BITS_INT32_TAG | (uint32_t)number};
    return slot;
}

static inline vt_slot vt_slot_of_number(double number)
{
    vt_slot slot;
    memcpy(&slot.bits, &number, sizeof number);
    if (number >= INT32_MIN && number <= INT32_MAX && (int32_t)number == number && slot.bits != 1ULL << 63)
        return vt_slot_of_int32((int32_t)number);
    // By its bits, since the host may be compiled to assume that there are no NaNs.
    slot.bits = slot.bits << 1 > 0xFFE0000000000000ULL ? VT_BITS_NAN : slot.bits + VT_BITS_DOUBLE_OFFSET;
    return slot;
}

// For a slot that holds a number. Unlike vt_number_value() it does not check that.
static inline double vt_slot_number(vt_slot slot)
{
    if (slot.bits >= VT_BITS_INT32_TAG)
        return (int32_t)slot.bits;
    double number;
    slot.bits -= VT_BITS_DOUBLE_OFFSET;
    memcpy(&number, &slot.bits, sizeof number);
    return number;
}

// A number, more quickly than vt_number_new().
static inline vt_value vt_int32_new(vt_isolate *iso, int32_t number)
{
    return vt_handle_new(iso, vt_slot_of_int32(number));
}

// A number.
VT_API vt_value vt_number_new(vt_isolate *iso, double number);
// What a number holds.
VT_API double vt_number_value(vt_value number);

// What a value is. Objects are told apart by their internal slots, so a prototype cannot fake a kind.
typedef enum {
    VT_UNDEFINED,
    VT_NULL,
    VT_BOOLEAN,
    VT_NUMBER,
    VT_BIGINT,
    VT_STRING,
    VT_SYMBOL,
    VT_OBJECT, // an object of none of the kinds that follow
    VT_FUNCTION,
    VT_PROXY,
    VT_ARRAY,
    VT_ERROR,
    VT_DATE,
    VT_REGEXP,
    VT_MAP,
    VT_SET,
    VT_PROMISE,
    VT_ARRAY_BUFFER,
    VT_SHARED_ARRAY_BUFFER,
    VT_TYPED_ARRAY,
    VT_DATA_VIEW,
    VT_WEAK_MAP,
    VT_WEAK_SET,
    VT_WEAK_REF,
    VT_MAP_ITERATOR,
    VT_SET_ITERATOR,
    VT_GENERATOR, // what a generator function returns, an async one too
    VT_ARGUMENTS,
    VT_MODULE_NAMESPACE,
    VT_WRAPPER, // a primitive as an object: see vt_wrapper_value()
    VT_EXTERNAL,
    VT_WASM_MODULE,
    VT_WASM_MEMORY,
} vt_kind;

// The kind of `value`.
VT_API vt_kind vt_kind_of(vt_value value);
// Whether `value` can be called: a function, or a proxy of one.
VT_API bool vt_is_callable(vt_value value);

// The common tests.
static inline bool vt_is_undefined(vt_value value) { return value->bits == VT_BITS_UNDEFINED; }
static inline bool vt_is_null(vt_value value) { return value->bits == VT_BITS_NULL; }
static inline bool vt_is_number(vt_value value) { return (value->bits & VT_BITS_INT32_TAG) != 0; }
static inline bool vt_is_string(vt_value value) { return vt_kind_of(value) == VT_STRING; }
static inline bool vt_is_object(vt_value value) { return vt_kind_of(value) >= VT_OBJECT; }

// `a === b`.
VT_API bool vt_strict_equals(vt_isolate *iso, vt_value a, vt_value b);

// `Object.is(a, b)`.
VT_API bool vt_same_value(vt_isolate *iso, vt_value a, vt_value b);
// `a == b`. Throws.
VT_API vt_maybe vt_loose_equals(vt_isolate *iso, vt_value a, vt_value b);
// `value instanceof constructor`. Throws.
VT_API vt_maybe vt_instance_of(vt_isolate *iso, vt_value value, vt_value constructor);
// `typeof value`.
VT_API vt_value vt_type_of(vt_isolate *iso, vt_value value);
// Whether `value` is a number that the type holds exactly. Neither holds -0.
VT_API bool vt_is_int32(vt_value value);
VT_API bool vt_is_uint32(vt_value value);
// A hash for tables, never zero: of a string's text, or of an object's or a symbol's identity.
VT_API uint32_t vt_identity_hash(vt_isolate *iso, vt_value value);

// `Boolean(value)`.
VT_API bool vt_to_boolean(vt_value value);
// `+value`. Throws.
VT_API bool vt_to_number(vt_isolate *iso, vt_value value, double *result);
// `value | 0`. Throws.
VT_API bool vt_to_int32(vt_isolate *iso, vt_value value, int32_t *result);
// `String(value)`. Throws.
VT_API vt_value vt_to_string(vt_isolate *iso, vt_value value);

// `value >>> 0`. Throws.
VT_API bool vt_to_uint32(vt_isolate *iso, vt_value value, uint32_t *result);
// `Math.trunc(value)`, held to the range of the type. NaN gives zero. Throws.
VT_API bool vt_to_int64(vt_isolate *iso, vt_value value, int64_t *result);

typedef enum {
    VT_TO_PRIMITIVE,   // with no hint
    VT_TO_NUMERIC,     // a number or a BigInt
    VT_TO_INTEGER,     // a whole number or an infinity
    VT_TO_BIGINT,      // refuses numbers
    VT_TO_STRING,      // refuses symbols, unlike vt_to_string()
    VT_TO_DESCRIPTION, // a string for messages, such as `#<Point>`. Runs no script
    VT_TO_OBJECT,
    VT_TO_ARRAY_INDEX, // a number if `value` spells an array index; else undefined
} vt_conversion;

// The language's other conversions. Throws.
VT_API vt_value vt_convert(vt_isolate *iso, vt_value value, vt_conversion conversion);
// The primitive inside a value of the kind VT_WRAPPER.
VT_API vt_value vt_wrapper_value(vt_isolate *iso, vt_value wrapper);

// A string from UTF-8, in which malformed sequences become U+FFFD. Throws if it is too long.
VT_API vt_value vt_string_from_utf8(vt_isolate *iso, const char *bytes, size_t length);
// The same, from zero-terminated UTF-8.
VT_API vt_value vt_string_new(vt_isolate *iso, const char *text);
// A string from UTF-16. Throws if it is too long.
VT_API vt_value vt_string_from_utf16(vt_isolate *iso, const uint16_t *units, size_t length);
// A string's length in UTF-16 code units.
VT_API size_t vt_string_length(vt_value string);

// Text that the host owns. `bytes` ends with a zero, which `length` leaves out.
typedef struct {
    char *bytes;
    size_t length;
} vt_utf8;

// `String(value)` as UTF-8, in which lone surrogates become U+FFFD. Throws, and `bytes` is then null.
VT_API vt_utf8 vt_to_utf8(vt_isolate *iso, vt_value value);
// Frees the text, if there is any.
VT_API void vt_utf8_dispose(vt_utf8 text);

// `BigInt(number)`.
VT_API vt_value vt_bigint_new(vt_isolate *iso, int64_t number);
// What a BigInt holds, modulo 2^64.
VT_API int64_t vt_bigint_value(vt_value bigint);
// A BigInt from its magnitude, least significant word first. Throws if it is too large.
VT_API vt_value vt_bigint_from_words(vt_isolate *iso, bool is_negative, size_t count, const uint64_t *words);
// Writes up to `capacity` words of the magnitude, and returns how many it has: none for zero.
VT_API size_t vt_bigint_words(vt_value bigint, bool *is_negative, size_t capacity, uint64_t *words);

// `Symbol(description)`, where `description` is a string or undefined.
VT_API vt_value vt_symbol_new(vt_isolate *iso, vt_value description);
// `symbol.description`, of a private symbol too.
VT_API vt_value vt_symbol_description(vt_isolate *iso, vt_value symbol);
// `Symbol[name]` for a name such as "iterator". Empty if there is no such symbol.
VT_API vt_value vt_symbol_well_known(vt_isolate *iso, const char *name);
// A private symbol: a key that scripts and proxies never see. Use it only with vt_object_get_private() and
// its siblings. `description` is a string or undefined.
VT_API vt_value vt_private_new(vt_isolate *iso, vt_value description);

typedef enum {
    VT_SCRIPT_REGISTRY, // that of `Symbol.for`
    VT_HOST_REGISTRY,   // one that scripts cannot reach
    VT_PRIVATE_REGISTRY // another, of private symbols
} vt_registry;

// The isolate's one symbol for the string `name`, which is never collected. Throws if memory is short.
VT_API vt_value vt_symbol_for(vt_isolate *iso, vt_registry registry, vt_value name);

// An object with no prototype that carries a pointer.
VT_API vt_value vt_external_new(vt_isolate *iso, void *pointer);
VT_API void *vt_external_value(vt_value external);

// `JSON.parse(string)`. Throws.
VT_API vt_value vt_json_parse(vt_isolate *iso, vt_value string);
// `JSON.stringify(value)`. Throws.
VT_API vt_value vt_json_stringify(vt_isolate *iso, vt_value value);
// `JSON.stringify(value, null, gap)`. Throws.
VT_API vt_value vt_json_stringify_indented(vt_isolate *iso, vt_value value, vt_value gap);
