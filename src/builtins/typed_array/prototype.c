// prototype.c: %TypedArray%.prototype, and those of its methods that need no file of their own.
#include "base/slices.h"
#include "builtins/typed_array/methods.h"

// Unlike methods, getters take an array that is out of bounds.
#define THIS_VIEW()                                                   \
    ({                                                                \
        if (!is_object_of(receiver, CLASS_TypedArray))                \
            return throw_invalid_typed_receiver(iso, receiver, args); \
        (TypedArray *)as_pointer(receiver);                           \
    })

static Value get_buffer(Isolate *iso, Value receiver, Args args)
{
    return from_cell(view_buffer(iso, THIS_VIEW()));
}

static Value get_length(Isolate *iso, Value receiver, Args args)
{
    return from_index(typed_array_length(THIS_VIEW()));
}

static Value get_byte_length(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = THIS_VIEW();
    return from_index(typed_array_length(array) << element_shift(array->type));
}

static Value get_byte_offset(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = THIS_VIEW();
    return from_index(view_is_out_of_bounds(array) ? 0 : array->byte_offset);
}

static Value get_tag(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = as_object_of(receiver, CLASS_TypedArray);
    return array ? atom_value(typed_array_name(array->type)) : VALUE_UNDEFINED;
}

static Value iterate(Isolate *iso, Value receiver, Args args)
{
    return from_cell(array_iterator_new(iso, &THIS_TYPED_ARRAY()->object, callee_variant(args)));
}

// #sec-%typedarray%.prototype.copywithin
static Value copy_within(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = THIS_TYPED_ARRAY();
    uint64_t to, from, count = TRY_LENGTH(read_copy_within(iso, args, typed_array_length(array), &to, &from));
    size_t length = count ? typed_array_length(THIS_TYPED_ARRAY()) : 0;
    if (MAX(from, to) < length)
        TRY(copy_typed_elements(iso, array, to, array, from, MIN(count, length - MAX(from, to))));
    return receiver;
}

// Writes a few elements, and then copies what is written, which goes at the speed of memcpy.
static void fill_elements(uint8_t *data, size_t count, unsigned shift, uint64_t bits)
{
    enum { SEED_LENGTH = 32, MAX_COPY = 16384 };
    if (shift == 0 || bits == 0) {
        memset(data, (uint8_t)bits, count << shift);
        return;
    }
    WITH_CONSTANT_SHIFT(shift, for (size_t i = 0; i < MIN(count, SEED_LENGTH); i++)
                                   element_write(data, i, SHIFT, bits))
    for (size_t done = (size_t)SEED_LENGTH << shift, size = count << shift; done < size;
         done += MIN(done, MAX_COPY))
        memcpy(data + done, data, MIN(MIN(done, MAX_COPY), size - done));
}

// #sec-%typedarray%.prototype.fill
static Value fill(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    uint64_t bits;
    TRY(element_from_value(iso, array->type, arg(args, 0), &bits));
    size_t start = TRY_LENGTH(relative_index(iso, arg(args, 1), length, 0));
    size_t end = TRY_LENGTH(relative_index(iso, arg(args, 2), length, length));
    length = typed_array_length(THIS_TYPED_ARRAY());
    FOR_EACH_SLICE(from, to, MAX(MIN(end, length), start) - start, &iso->guard)
        fill_elements(element_address(array, start + from), to - from, element_shift(array->type), bits);
    TRY(poll_interrupts(iso));
    return receiver;
}

static ALWAYS_INLINE void reverse_elements(const Guard *guard, void *data, size_t length, unsigned shift)
{
    FOR_EACH_SLICE(start, end, length / 2, guard)
        for (size_t low = start; low < end; low++) {
            uint64_t lower = element_read(data, low, shift);
            element_write(data, low, shift, element_read(data, length - 1 - low, shift));
            element_write(data, length - 1 - low, shift, lower);
        }
}

static Value reverse(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = as_pointer(TRY(this_array_or_copy(iso, receiver, args)));
    size_t length = typed_array_length(array);
    WITH_CONSTANT_SHIFT(element_shift(array->type), reverse_elements(&iso->guard, array->data, length, SHIFT))
    TRY(poll_interrupts(iso));
    return from_cell(array);
}

// Finds the bits that `v` would have as an element. False if no element can equal it.
static bool exact_element(ElementType type, Value v, uint64_t *bits)
{
    if (element_is_bigint(type)) {
        if (!is_bigint(v))
            return false;
        *bits = bigint_to_uint64(as_bigint(v));
        return type == ELEMENT_BigInt64 ? bigint_fits_int64(as_bigint(v)) : bigint_fits_uint64(as_bigint(v));
    }
    if (!is_number(v))
        return false;
    *bits = element_from_number(type, v) & UINT64_MAX >> (64 - (8 << element_shift(type)));
    return element_to_double(type, *bits) == as_number(v);
}

// An element matches if its bits under `mask` lie in [low, low + span].
typedef struct {
    uint64_t mask, low, span;
} BitPattern;

// False if nothing can match.
static bool pattern_for(ElementType type, Value v, int kind, BitPattern *pattern)
{
    uint64_t magnitude_mask = UINT64_MAX >> (65 - (8 << element_shift(type))), bits;
    if (element_is_float(type) && kind == SEARCH_INCLUDES && is_number(v) && isnan(as_number(v))) {
        uint64_t least_nan = element_from_double(type, INFINITY) + 1;
        *pattern = (BitPattern){magnitude_mask, least_nan, magnitude_mask - least_nan};
        return true;
    }
    if (!exact_element(type, v, &bits))
        return false;
    bool is_float_zero = element_is_float(type) && as_number(v) == 0;
    *pattern =
        is_float_zero ? (BitPattern){.mask = magnitude_mask} : (BitPattern){.mask = UINT64_MAX, .low = bits};
    return true;
}

static ALWAYS_INLINE int64_t scan(const void *data, size_t start, size_t end, unsigned shift,
                                  BitPattern pattern, bool is_backwards)
{
    if (shift == 0) {
        const char *from = (const char *)data + start;
        const char *found = (is_backwards ? memrchr : memchr)(from, (int)pattern.low, end - start);
        return found ? found - (const char *)data : -1;
    }
    size_t step = is_backwards ? SIZE_MAX : 1;
    for (size_t i = is_backwards ? end - 1 : start, stop = is_backwards ? start - 1 : end; i != stop;
         i += step)
        if ((element_read(data, i, shift) & pattern.mask) - pattern.low <= pattern.span)
            return (int64_t)i;
    return -1;
}

// #sec-%typedarray%.prototype.indexof, lastIndexOf and includes.
static Value search(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = THIS_TYPED_ARRAY();
    uint64_t start, end;
    TRY(search_range(iso, args, typed_array_length(array), &start, &end));
    size_t available = typed_array_length(array);
    int kind = callee_variant(args);
    // Elements that converting the index cut off read as undefined.
    if (kind == SEARCH_INCLUDES && is_undefined(arg(args, 0)))
        return from_bool(MAX(start, available) < end);
    end = MIN(end, available);
    BitPattern pattern;
    int64_t index = -1;
    if (start < end && pattern_for(array->type, arg(args, 0), kind, &pattern))
        WITH_CONSTANT_SHIFT(element_shift(array->type),
                            index = scan(array->data, start, end, SHIFT, pattern, kind == SEARCH_LAST))
    KEEP_ALIVE(array);
    return kind == SEARCH_INCLUDES ? from_bool(index >= 0) : from_int64(index);
}

// #sec-%typedarray%.prototype.map
static Value map(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    Value callback = TRY(require_callable(iso, arg(args, 0)));
    TypedArray *result = as_pointer(TRY(typed_array_species_new(iso, array, length)));
    for (size_t k = 0; k < length; k++) {
        TRY(poll_interrupts(iso));
        Value v = typed_array_get(iso, array, k);
        TRY(typed_array_set(iso, result, k,
                            TRY(call_with_element(iso, callback, arg(args, 1), v, k, &array->object))));
    }
    return from_cell(result);
}

// #sec-%typedarray%.prototype.filter
static Value filter(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    Value predicate = TRY(require_callable(iso, arg(args, 0)));
    Sequence kept = {.object = array_new(iso)};
    for (size_t k = 0; k < length; k++) {
        TRY(poll_interrupts(iso));
        Value v = typed_array_get(iso, array, k);
        if (to_boolean(TRY(call_with_element(iso, predicate, arg(args, 1), v, k, &array->object))))
            TRY(array_append(iso, kept.object, v));
    }
    kept.length = array_length(kept.object);
    Value result = TRY(typed_array_species_new(iso, array, kept.length));
    TRY(assign_elements(iso, as_pointer(result), 0, &kept));
    return result;
}

#define ARRAY_METHOD(key, entry, length, variant) \
    METHOD_VARIANT(key, entry, length, ON_TYPED_ARRAY | (variant))

static const PropertySpec prototype_properties[] = {
    CONSTRUCTOR(TypedArray),
    GETTER(ATOM_buffer, get_buffer),
    GETTER(ATOM_byteLength, get_byte_length),
    GETTER(ATOM_byteOffset, get_byte_offset),
    GETTER(ATOM_length, get_length),
    METHOD_VARIANT(ATOM_entries, iterate, 0, ITERATE_ENTRIES),
    METHOD_VARIANT(ATOM_keys, iterate, 0, ITERATE_KEYS),
    METHOD_VARIANT(ATOM_values, iterate, 0, ITERATE_VALUES),
    ARRAY_METHOD(ATOM_at, array_at, 1, 0),
    METHOD(ATOM_copyWithin, copy_within, 2),
    ARRAY_METHOD(ATOM_every, array_visit, 1, VISIT_WHILE_TRUE),
    METHOD(ATOM_fill, fill, 1),
    ARRAY_METHOD(ATOM_find, array_find, 1, 0),
    ARRAY_METHOD(ATOM_findIndex, array_find, 1, FIND_INDEX),
    ARRAY_METHOD(ATOM_findLast, array_find, 1, FIND_LAST),
    ARRAY_METHOD(ATOM_findLastIndex, array_find, 1, FIND_LAST | FIND_INDEX),
    METHOD_VARIANT(ATOM_includes, search, 1, SEARCH_INCLUDES),
    METHOD_VARIANT(ATOM_indexOf, search, 1, SEARCH_FIRST),
    ARRAY_METHOD(ATOM_join, array_join, 1, JOIN_STRINGS),
    METHOD_VARIANT(ATOM_lastIndexOf, search, 1, SEARCH_LAST),
    METHOD_VARIANT(ATOM_reverse, reverse, 0, IN_PLACE),
    METHOD(ATOM_set, typed_array_set_from, 1),
    METHOD(ATOM_slice, typed_array_slice, 2),
    ARRAY_METHOD(ATOM_some, array_visit, 1, VISIT_UNTIL_TRUE),
    METHOD_VARIANT(ATOM_sort, typed_array_sort, 1, IN_PLACE),
    METHOD(ATOM_subarray, typed_array_subarray, 2),
    METHOD_VARIANT(ATOM_toReversed, reverse, 0, IN_COPY),
    METHOD_VARIANT(ATOM_toSorted, typed_array_sort, 1, IN_COPY),
    METHOD(ATOM_with, typed_array_with, 2),
    METHOD(ATOM_filter, filter, 1),
    ARRAY_METHOD(ATOM_forEach, array_visit, 1, VISIT_ALL),
    METHOD(ATOM_map, map, 1),
    ARRAY_METHOD(ATOM_reduce, array_reduce, 1, REDUCE_LEFT),
    ARRAY_METHOD(ATOM_reduceRight, array_reduce, 1, REDUCE_RIGHT),
    ARRAY_METHOD(ATOM_toLocaleString, array_join, 0, JOIN_LOCALE_STRINGS),
    INTRINSIC_VALUE(ATOM_toString, INTRINSIC_ArrayToString, HIDDEN),
    GETTER(SYM_toStringTag, get_tag),
    ALIAS(SYM_iterator, ATOM_values),
};

const IntrinsicSpec TypedArrayPrototype_spec = {PROPERTIES(prototype_properties)};
