// values.h: primitives, and the tests and conversions of any value.
#pragma once

#include "handles.h"

// The encodings that the inline functions rely on.
#define VT_BITS_NULL 0x2ULL
#define VT_BITS_FALSE 0x6ULL
#define VT_BITS_TRUE 0x7ULL
#define VT_BITS_UNDEFINED 0xAULL
#define VT_BITS_INT32_TAG 0xFFFE000000000000ULL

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

// A number, more quickly than vt_number_new().
static inline vt_value vt_int32_new(vt_isolate *iso, int32_t number)
{
    vt_slot slot = {VT_BITS_INT32_TAG | (uint32_t)number};
    return vt_handle_new(iso, slot);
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

// `Boolean(value)`.
VT_API bool vt_to_boolean(vt_value value);
// `+value`. Throws.
VT_API bool vt_to_number(vt_isolate *iso, vt_value value, double *result);
// `value | 0`. Throws.
VT_API bool vt_to_int32(vt_isolate *iso, vt_value value, int32_t *result);
// `String(value)`. Throws.
VT_API vt_value vt_to_string(vt_isolate *iso, vt_value value);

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
// `Symbol(description)`, where `description` is a string or undefined.
VT_API vt_value vt_symbol_new(vt_isolate *iso, vt_value description);

// `JSON.parse(string)`. Throws.
VT_API vt_value vt_json_parse(vt_isolate *iso, vt_value string);
// `JSON.stringify(value)`. Throws.
VT_API vt_value vt_json_stringify(vt_isolate *iso, vt_value value);
