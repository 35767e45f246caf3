// typed_element.h: converting between values and the bits of typed array elements.
//
// An element's bits lie in the low end of a word. Given a constant type, each function folds to its case.
#pragma once

#include "base/float16.h"
#include "vm/bigint.h"
#include "vm/typed_array.h"

typedef union {
    uint32_t bits;
    float number;
} FloatBits;

// These two take any alignment.
static ALWAYS_INLINE uint64_t element_read(const void *data, size_t index, unsigned shift)
{
#define READ_AS(Type)                                                         \
    ({                                                                        \
        Type bits;                                                            \
        memcpy(&bits, (const char *)data + index * sizeof bits, sizeof bits); \
        bits;                                                                 \
    })
    switch (shift) {
    case 0: return READ_AS(uint8_t);
    case 1: return READ_AS(uint16_t);
    case 2: return READ_AS(uint32_t);
    default: return READ_AS(uint64_t);
    }
#undef READ_AS
}

static ALWAYS_INLINE void element_write(void *data, size_t index, unsigned shift, uint64_t bits)
{
#define WRITE_AS(Type) memcpy((char *)data + index * sizeof(Type), &(Type){(Type)bits}, sizeof(Type))
    switch (shift) {
    case 0: WRITE_AS(uint8_t); break;
    case 1: WRITE_AS(uint16_t); break;
    case 2: WRITE_AS(uint32_t); break;
    default: WRITE_AS(uint64_t); break;
    }
#undef WRITE_AS
}

// The next three are for types that hold numbers.
static ALWAYS_INLINE double element_to_double(ElementType type, uint64_t bits)
{
    switch (type) {
    case ELEMENT_Int8: return (int8_t)bits;
    case ELEMENT_Int16: return (int16_t)bits;
    case ELEMENT_Int32: return (int32_t)bits;
    case ELEMENT_Float16: return float16_to_double((uint16_t)bits);
    case ELEMENT_Float32: return (FloatBits){.bits = (uint32_t)bits}.number;
    case ELEMENT_Float64: return (DoubleBits){.bits = bits}.number;
    default: return (uint32_t)bits;
    }
}

static ALWAYS_INLINE uint64_t element_from_double(ElementType type, double d)
{
    switch (type) {
    // Adding 2^52 rounds to an integer, ties to even.
    case ELEMENT_Uint8Clamped:
        return d >= 255 ? 255 : d > 0 ? (uint8_t)(DoubleBits){.number = d + 0x1p52}.bits : 0;
    case ELEMENT_Float16: return float16_from_double(d);
    case ELEMENT_Float32: return (FloatBits){.number = (float)d}.bits;
    case ELEMENT_Float64: return (DoubleBits){.number = d}.bits;
    default: return (uint32_t)double_to_int32(d);
    }
}

static ALWAYS_INLINE uint64_t element_from_number(ElementType type, Value number)
{
    if (is_int(number) && !element_is_float(type))
        return (uint32_t)(type == ELEMENT_Uint8Clamped ? MAX(0, MIN(as_int(number), 255)) : as_int(number));
    return element_from_double(type, as_number(number));
}

static ALWAYS_INLINE Value element_to_value(Isolate *iso, ElementType type, uint64_t bits)
{
    switch (type) {
    case ELEMENT_Int8: return from_int((int8_t)bits);
    case ELEMENT_Int16: return from_int((int16_t)bits);
    case ELEMENT_Uint32: return from_int64((uint32_t)bits);
    case ELEMENT_Float16:
    case ELEMENT_Float32:
    case ELEMENT_Float64: return from_number(element_to_double(type, bits));
    case ELEMENT_BigInt64: return from_cell(bigint_from_int64(iso, (int64_t)bits));
    case ELEMENT_BigUint64: return from_cell(bigint_from_uint64(iso, bits));
    default: return from_int((int32_t)bits);
    }
}

// ToNumber or ToBigInt, as the type needs. Can fail.
static ALWAYS_INLINE Value element_from_value(Isolate *iso, ElementType type, Value v, uint64_t *bits)
{
    *bits = element_is_bigint(type) ? bigint_to_uint64(as_bigint(TRY(to_bigint(iso, v))))
                                    : element_from_number(type, TRY(to_number(iso, v)));
    return VALUE_UNDEFINED;
}

// Runs `statement` with TYPE a constant equal to `type`, so that it is compiled once for each type.
// clang-format off
#define WITH_CONSTANT_TYPE(type, statement) \
    switch ((ElementType)(type)) { \
        CONSTANT_TYPE_CASE(Int8, statement) CONSTANT_TYPE_CASE(Uint8, statement) \
        CONSTANT_TYPE_CASE(Uint8Clamped, statement) CONSTANT_TYPE_CASE(Int16, statement) \
        CONSTANT_TYPE_CASE(Uint16, statement) CONSTANT_TYPE_CASE(Int32, statement) \
        CONSTANT_TYPE_CASE(Uint32, statement) CONSTANT_TYPE_CASE(Float32, statement) \
        CONSTANT_TYPE_CASE(Float64, statement) CONSTANT_TYPE_CASE(Float16, statement) \
        CONSTANT_TYPE_CASE(BigInt64, statement) CONSTANT_TYPE_CASE(BigUint64, statement) \
    default: UNREACHABLE(); \
    }
#define CONSTANT_TYPE_CASE(name, statement) \
    case ELEMENT_##name: { const ElementType TYPE = ELEMENT_##name; statement; } break;

// The same with SHIFT, for code that cares only for the size.
#define WITH_CONSTANT_SHIFT(shift, statement) \
    switch (shift) { \
    case 0: { const unsigned SHIFT = 0; statement; } break; \
    case 1: { const unsigned SHIFT = 1; statement; } break; \
    case 2: { const unsigned SHIFT = 2; statement; } break; \
    default: { const unsigned SHIFT = 3; statement; } break; \
    }
// clang-format on

// These two take an index under `fast_length`.
static ALWAYS_INLINE Value typed_array_load(Isolate *iso, const TypedArray *array, size_t index)
{
    WITH_CONSTANT_TYPE(array->type, return element_to_value(
                                        iso, TYPE, element_read(array->data, index, element_shift(TYPE))))
}

// For an array that holds numbers.
static ALWAYS_INLINE void typed_array_store_number(TypedArray *array, size_t index, Value number)
{
    WITH_CONSTANT_TYPE(array->type, element_write(array->data, index, element_shift(TYPE),
                                                  element_from_number(TYPE, number)))
}
