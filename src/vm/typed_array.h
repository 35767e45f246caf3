// typed_array.h: the layout of typed arrays, which the interpreter and the JIT read directly.
#pragma once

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
typedef struct TypedArray {
    Object object;
    void *data;
    size_t fast_length;
    struct ArrayBuffer *buffer;
    size_t byte_offset;
    size_t declared_length; // unless it tracks the buffer's length
    uint8_t type;
    bool tracks_length;
} TypedArray;

// Zero if it is detached or out of bounds.
size_t typed_array_length(const TypedArray *array);
