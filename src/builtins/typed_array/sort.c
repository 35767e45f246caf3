// sort.c: sort and toSorted of typed arrays.
#include "base/radix_sort.h"
#include "base/slices.h"
#include "builtins/typed_array/methods.h"

enum { SHORT_ARRAY_WORDS = 128 };

static ALWAYS_INLINE uint64_t sign_bit(ElementType type) { return 1ULL << ((8 << element_shift(type)) - 1); }

static ALWAYS_INLINE bool is_signed_integer(ElementType type)
{
    return type == ELEMENT_Int8 || type == ELEMENT_Int16 || type == ELEMENT_Int32 || type == ELEMENT_BigInt64;
}

// An unsigned integer that sorts as the element must: -0 before 0, and NaN last.
static ALWAYS_INLINE uint64_t to_key(ElementType type, uint64_t bits)
{
    if (!element_is_float(type))
        return is_signed_integer(type) ? bits ^ sign_bit(type) : bits;
    return bits & sign_bit(type) && !isnan(element_to_double(type, bits)) ? ~bits : bits | sign_bit(type);
}

static ALWAYS_INLINE uint64_t from_key(ElementType type, uint64_t key)
{
    if (!element_is_float(type))
        return to_key(type, key);
    return key & sign_bit(type) ? key ^ sign_bit(type) : ~key;
}

static ALWAYS_INLINE void convert(const Guard *guard, void *to, const void *from, size_t count,
                                  ElementType type, bool into_keys)
{
    FOR_EACH_SLICE(start, end, count, guard)
        for (size_t i = start; i < end; i++) {
            uint64_t bits = element_read(from, i, element_shift(type));
            element_write(to, i, element_shift(type), into_keys ? to_key(type, bits) : from_key(type, bits));
        }
}

// The keys are a private copy, since another thread may be writing to the array.
static Value sort_numerically(Isolate *iso, TypedArray *array, size_t length)
{
    size_t size = length << element_shift(array->type);
    uint64_t short_keys[SHORT_ARRAY_WORDS];
    uint8_t *keys = (uint8_t *)short_keys;
    if (2 * size > sizeof short_keys) {
        Bytes *bytes = bytes_try_new(iso, 2 * size);
        if (!bytes)
            return VALUE_EXCEPTION;
        keys = bytes->data;
    }
    WITH_CONSTANT_TYPE(array->type, convert(&iso->guard, keys, array->data, length, TYPE, true))
    const void *sorted = radix_sort(&iso->guard, keys, keys + size, length, 1U << element_shift(array->type));
    if (!sorted)
        return poll_interrupts(iso);
    WITH_CONSTANT_TYPE(array->type, convert(&iso->guard, array->data, sorted, length, TYPE, false))
    TRY(poll_interrupts(iso));
    return from_cell(array);
}

static Value sort_by_comparator(Isolate *iso, TypedArray *array, size_t length, Value comparator)
{
    ValueList values = {0};
    TRY(value_list_reserve(iso, &values, length));
    for (size_t i = 0; i < length; i++) {
        TRY(poll_interrupts(iso));
        TRY(value_list_push(iso, &values, typed_array_get(iso, array, i)));
    }
    TRY(sort_values(iso, &values, comparator));
    for (uint32_t i = 0; i < values.count; i++)
        TRY(typed_array_set(iso, array, i, value_list_at(&values, i)));
    return from_cell(array);
}

// #sec-%typedarray%.prototype.sort
Value typed_array_sort(Isolate *iso, Value receiver, Args args)
{
    Value comparator = TRY(check_comparator(iso, arg(args, 0)));
    TypedArray *array = as_pointer(TRY(this_array_or_copy(iso, receiver, args)));
    size_t length = typed_array_length(array);
    return is_undefined(comparator) ? sort_numerically(iso, array, length)
                                    : sort_by_comparator(iso, array, length, comparator);
}
