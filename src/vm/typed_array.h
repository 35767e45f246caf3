// typed_array.h: typed arrays and DataViews, whose layout the interpreter and the JIT read directly.
#pragma once

#include "vm/intrinsics.h"
#include "vm/object.h"

// clang-format off
#define ELEMENT_TYPES(X) \
    X(Int8, 0) X(Uint8, 0) X(Uint8Clamped, 0) X(Int16, 1) X(Uint16, 1) X(Int32, 2) X(Uint32, 2) \
    X(Float32, 2) X(Float64, 3) X(Float16, 1) X(BigInt64, 3) X(BigUint64, 3)
// clang-format on

#define AS_ELEMENT_TYPE(name, shift) ELEMENT_##name,
typedef enum { ELEMENT_TYPES(AS_ELEMENT_TYPE) ELEMENT_TYPE_COUNT } ElementType;

// `data[0 .. fast_length)` may always be accessed: resizing or detaching a buffer updates its views. Other
// indices take the class's methods, since a shared buffer may have grown on another thread.
// A DataView has the same struct, with the type Uint8.
typedef struct TypedArray {
    Object object;
    void *data;
    size_t fast_length;
    struct ArrayBuffer *buffer; // null while a small array is alone with its `bytes`: see view_buffer()
    Bytes *bytes;
    size_t byte_offset;
    size_t declared_length;                        // unless it tracks the buffer's length
    struct TypedArray *next_view, **previous_link; // in the buffer's weak list
    uint8_t type;
    bool tracks_length;
} TypedArray;

// Buffers up to this size live in the heap.
enum { MAX_HEAP_BUFFER_SIZE = 8192 };

// For `length` arguments: the view ends where its buffer does.
#define TRACK_LENGTH SIZE_MAX

// The base-2 logarithm of an element's size.
static ALWAYS_INLINE unsigned element_shift(ElementType type)
{
#define AS_SHIFT_BITS(name, shift) | shift##U << 2 * ELEMENT_##name
    return (0 ELEMENT_TYPES(AS_SHIFT_BITS)) >> 2 * type & 3;
}

static inline bool element_is_bigint(ElementType type) { return type >= ELEMENT_BigInt64; }
static inline bool element_is_float(ElementType type)
{
    return type >= ELEMENT_Float32 && type <= ELEMENT_Float16;
}

static inline Atom typed_array_name(ElementType type)
{
#define AS_ARRAY_NAME(name, shift) ATOM_##name##Array,
    static const uint16_t names[] = {ELEMENT_TYPES(AS_ARRAY_NAME)};
    return names[type];
}

// The pairs of intrinsics are in the order of the types.
static inline Intrinsic typed_array_constructor(ElementType type) { return INTRINSIC_Int8Array + 2 * type; }
static inline Intrinsic typed_array_prototype(ElementType type)
{
    return INTRINSIC_Int8ArrayPrototype + 2 * type;
}
_Static_assert(INTRINSIC_Int8Array + 2 * ELEMENT_BigUint64 == INTRINSIC_BigUint64Array, "same order");

// Zero if it is detached or out of bounds. Also brings `fast_length` up to date.
size_t typed_array_length(const TypedArray *array);
// True for a detached one too.
bool view_is_out_of_bounds(const TypedArray *view);

// #sec-validatetypedarray: gives the array, or throws a TypeError that names `method`.
Value validate_typed_array(Isolate *iso, Value v, const char *method);
COLD Value throw_detached(Isolate *iso, const char *method);

// Zeroed, and of the current realm. Can fail.
Value typed_array_new(Isolate *iso, ElementType type, uint64_t length);
// Gives zeroed elements to an array object that has only its type. Can fail.
Value typed_array_allocate(Isolate *iso, TypedArray *array, uint64_t length);
// Of the current realm. The caller has checked the alignment and the bounds.
TypedArray *typed_array_over(Isolate *iso, ElementType type, struct ArrayBuffer *buffer, size_t byte_offset,
                             size_t length);
TypedArray *data_view_over(Isolate *iso, struct ArrayBuffer *buffer, size_t byte_offset, size_t byte_length);
// Makes an object that has only its type a view of `buffer`.
void view_attach(Isolate *iso, TypedArray *view, struct ArrayBuffer *buffer, size_t byte_offset,
                 size_t length);

// Undefined out of bounds. Cannot fail.
Value typed_array_get(Isolate *iso, const TypedArray *array, uint64_t index);
// #sec-typedarraysetelement: converts, then stores if the index is in bounds. Can fail.
Value typed_array_set(Isolate *iso, TypedArray *array, uint64_t index, Value value);
