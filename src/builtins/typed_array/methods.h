// methods.h: what the files of typed array builtins share.
#pragma once

#include "builtins/array/methods.h"
#include "vm/array_buffer.h"
#include "vm/typed_element.h"

#define THIS_TYPED_ARRAY() ((TypedArray *)as_pointer(TRY(this_typed_array(iso, receiver, args))))

static inline void *element_address(const TypedArray *array, size_t index)
{
    return (char *)array->data + (index << element_shift(array->type));
}

// #sec-typedarraycreatefromctor, for a length.
Value typed_array_create_by(Isolate *iso, Value constructor, uint64_t length);
// #sec-typedarray-species-create, for a length and for a part of the exemplar's buffer.
// Undefined for the original constructor of the exemplar's type.
Value typed_array_species(Isolate *iso, TypedArray *exemplar);
Value typed_array_new_of_species(Isolate *iso, TypedArray *exemplar, Value species, uint64_t length);
Value typed_array_species_new(Isolate *iso, TypedArray *exemplar, uint64_t length);
Value typed_array_species_view(Isolate *iso, TypedArray *exemplar, size_t byte_offset, size_t length);
Value check_same_content_type(Isolate *iso, const TypedArray *a, const TypedArray *b);

// Converts elements that are in bounds and of one content type. The two ranges may overlap. Can fail.
Value copy_typed_elements(Isolate *iso, TypedArray *to, size_t to_index, const TypedArray *from,
                          size_t from_index, size_t count);
// Gets each element of `from` and assigns it, from `to_index` on.
Value assign_elements(Isolate *iso, TypedArray *to, size_t to_index, const Sequence *from);

Value typed_array_set_from(Isolate *iso, Value receiver, Args args);
Value typed_array_slice(Isolate *iso, Value receiver, Args args);
Value typed_array_subarray(Isolate *iso, Value receiver, Args args);
Value typed_array_with(Isolate *iso, Value receiver, Args args);

// Variants of reverse and sort.
enum { IN_PLACE, IN_COPY };

// The receiver or a copy of it, as the variant says.
Value this_array_or_copy(Isolate *iso, Value receiver, Args args);
Value typed_array_sort(Isolate *iso, Value receiver, Args args);

Value uint8_array_from_text(Isolate *iso, Value receiver, Args args);
Value uint8_array_set_from_text(Isolate *iso, Value receiver, Args args);
Value uint8_array_to_base64(Isolate *iso, Value receiver, Args args);
Value uint8_array_to_hex(Isolate *iso, Value receiver, Args args);

// Variants of the first two.
enum { FORMAT_BASE64, FORMAT_HEX };
