// sequence.h: reading and writing the elements of arrays, array-like objects and typed arrays.
//
// Any script may replace an object's storage, so a pointer to Elements holds only until one runs.
#pragma once

#include "builtins/builtins.h"
#include "vm/typed_array.h"

// Added to a method's variant where it serves %TypedArray%.prototype.
enum { ON_TYPED_ARRAY = 1 << 8 };

// Knows where an object has no elements, so that walking a sparse array costs by its element count.
// A zeroed one knows nothing yet.
typedef struct {
    const uint32_t *indices; // sorted, in a heap cell; the table has no others while it is as noted below
    uint32_t count;
    uint32_t probes; // made blindly since the list went out of date
    const PropertyTable *table;
    uint32_t table_count;
    Key newest_key;
    bool ignores_additions; // the walker adds elements only where it has been, and runs no script itself
} Gaps;

// An object with the length that it had when a method began.
typedef struct {
    Object *object;
    uint64_t length;
    bool is_typed; // every index under `length` counts as present
    Gaps gaps;
} Sequence;

// Loops that call nothing poll once for this many elements.
enum { POLL_STRIDE = 1 << 16 };

static ALWAYS_INLINE Value from_index(uint64_t index) { return from_int64((int64_t)index); }
static ALWAYS_INLINE Value hole_to_undefined(Value v) { return is_hole(v) ? VALUE_UNDEFINED : v; }
static inline int method_kind(Args args) { return callee_variant(args) & ~ON_TYPED_ARRAY; }

// #sec-toobject, for the receiver of the running method.
static inline Value this_object(Isolate *iso, Value receiver, Args args)
{
    return is_nullish(receiver)
               ? throw_type_error(iso, "Array.prototype.%V called on null or undefined", callee_name(args))
               : to_object(iso, receiver);
}

COLD Value throw_invalid_typed_receiver(Isolate *iso, Value receiver, Args args);

// #sec-validatetypedarray, for the receiver of the running method.
static inline Value this_typed_array(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = as_object_of(receiver, CLASS_TypedArray);
    return array && (array->fast_length || !view_is_out_of_bounds(array))
               ? receiver
               : throw_invalid_typed_receiver(iso, receiver, args);
}

// Reads the length of any object.
Value sequence_of(Isolate *iso, Object *o, Sequence *sequence);
Value open_sequence_slow(Isolate *iso, Value receiver, Args args, Sequence *sequence);

// The first steps of a method: ToObject and LengthOfArrayLike, or ValidateTypedArray.
static ALWAYS_INLINE Value open_sequence(Isolate *iso, Value receiver, Args args, Sequence *sequence)
{
    if (UNLIKELY(!is_array_object(receiver) || callee_variant(args) & ON_TYPED_ARRAY))
        return open_sequence_slow(iso, receiver, args, sequence);
    *sequence = (Sequence){.object = as_object(receiver), .length = array_length(as_object(receiver))};
    return receiver;
}

Value sequence_get_slow(Isolate *iso, const Sequence *sequence, uint64_t index);
Value sequence_find_slow(Isolate *iso, const Sequence *sequence, uint64_t index);

// [[Get]]. Can fail.
static ALWAYS_INLINE Value sequence_get(Isolate *iso, const Sequence *sequence, uint64_t index)
{
    Value v = dense_element_or_hole(sequence->object, index);
    return LIKELY(!is_hole(v)) ? v : sequence_get_slow(iso, sequence, index);
}

// [[HasProperty]] and then [[Get]]: a hole if there is no such element. Can fail.
static ALWAYS_INLINE Value sequence_find(Isolate *iso, const Sequence *sequence, uint64_t index)
{
    Value v = dense_element_or_hole(sequence->object, index);
    return LIKELY(!is_hole(v)) ? v : sequence_find_slow(iso, sequence, index);
}

// How many indices past `index`, in the direction of `step` (1 or -1), are known to have no element. At most
// `limit`. Runs no script, and cannot fail.
uint64_t sequence_gap(Isolate *iso, Sequence *sequence, uint64_t index, int step, uint64_t limit);

// The first element from `*index` up to `end`, whose index it leaves there, or a hole. Polls.
static ALWAYS_INLINE Value sequence_next(Isolate *iso, Sequence *sequence, uint64_t *index, uint64_t end)
{
    for (; *index < end; *index += 1 + sequence_gap(iso, sequence, *index, 1, end - *index - 1)) {
        TRY(poll_interrupts(iso));
        Value v = sequence_find(iso, sequence, *index);
        if (LIKELY(!is_hole(v)))
            return v;
    }
    return VALUE_HOLE;
}

// The same for the last element under `*index`.
static ALWAYS_INLINE Value sequence_previous(Isolate *iso, Sequence *sequence, uint64_t *index)
{
    for (; *index > 0; *index -= sequence_gap(iso, sequence, *index, -1, *index)) {
        TRY(poll_interrupts(iso));
        Value v = sequence_find(iso, sequence, --*index);
        if (LIKELY(!is_hole(v)))
            return v;
    }
    return VALUE_HOLE;
}

bool stores_all_its_elements_slow(const Isolate *iso, const Object *o);

// Whether an index that `o` does not store reads as undefined, and can be assigned without running a script.
static ALWAYS_INLINE bool stores_all_its_elements(const Isolate *iso, const Object *o)
{
    return LIKELY(same_bits(from_cell(o->shape), iso->realm->caches[CACHE_array_shape]) &&
                  assumption_holds(iso, ASSUME_NO_INHERITED_ELEMENTS)) ||
           stores_all_its_elements_slow(iso, o);
}

// Whether the items under `end` can be read directly, a hole being an absent element.
static ALWAYS_INLINE bool is_dense_up_to(const Isolate *iso, const Object *o, uint64_t end)
{
    const Elements *e = o->elements;
    return end <= e->capacity &&
           ((end <= e->length && !elements_have(e, ELEMENTS_HOLEY)) || stores_all_its_elements(iso, o));
}

// Whether `o` is an array whose items and length can all be changed directly.
static ALWAYS_INLINE bool is_editable_array(const Isolate *iso, const Object *o)
{
    const Elements *e = o->elements;
    return object_class(o) == CLASS_Array && !elements_have(e, ELEMENTS_GUARDED) &&
           e->length <= e->capacity && stores_all_its_elements(iso, o);
}

// The same, if it still has the length that the method began with.
static ALWAYS_INLINE bool is_editable(const Isolate *iso, const Sequence *sequence)
{
    return is_editable_array(iso, sequence->object) && array_length(sequence->object) == sequence->length;
}

// #sec-createdatapropertyorthrow, for results that are filled in order.
static ALWAYS_INLINE Value add_element(Isolate *iso, Object *o, uint64_t index, Value v)
{
    Elements *e = o->elements;
    if (UNLIKELY(index != e->length || index >= e->capacity || object_class(o) != CLASS_Array ||
                 elements_have(e, ELEMENTS_GUARDED)))
        return create_index(iso, o, index, v);
    elements_store(iso, e, e->length++, v);
    return VALUE_TRUE;
}

// Copies `count` elements, from `start` on, to `to_index` and on in `to`. Absent ones stay absent.
Value copy_elements(Isolate *iso, Sequence *from, uint64_t start, uint64_t count, Object *to,
                    uint64_t to_index);
// Appends them to an array that no script has seen, with undefined for absent ones.
Value append_values(Isolate *iso, Sequence *from, uint64_t start, uint64_t count, Object *to);
// Deletes the elements of [start, end), from the top down if `step` is -1.
Value delete_elements(Isolate *iso, Sequence *sequence, uint64_t start, uint64_t end, int step);
// Assigns `length`, or throws.
Value set_length(Isolate *iso, Object *o, uint64_t length);

// A new empty array that will get `length` elements, with room for `expected` of them. Can fail.
Value result_array_new(Isolate *iso, uint64_t length, uint64_t expected);

// #sec-arrayspeciescreate, in two halves. The first gives undefined where a plain array will do. That one is
// left empty, so that filling it in order makes no holes.
Value array_species_slow(Isolate *iso, Object *original);
Value species_create(Isolate *iso, Value species, const Sequence *original, uint64_t length);

static ALWAYS_INLINE bool has_original_species(const Isolate *iso, const Object *o)
{
    return same_bits(from_cell(o->shape), iso->realm->caches[CACHE_array_shape]) &&
           assumption_holds(iso, ASSUME_ARRAY_SPECIES);
}

static ALWAYS_INLINE Value array_species(Isolate *iso, Object *original)
{
    return LIKELY(has_original_species(iso, original)) ? VALUE_UNDEFINED : array_species_slow(iso, original);
}

// to_relative_index(), with the usual case inline.
static ALWAYS_INLINE Value relative_index(Isolate *iso, Value v, uint64_t length, uint64_t if_undefined)
{
    if (is_int(v) && as_int(v) >= 0)
        return (uint64_t)as_int(v) < length ? v : from_index(length);
    return is_undefined(v) ? from_index(if_undefined) : to_relative_index(iso, v, length, if_undefined);
}

// Calls a function with an element, its index and the object. `callback` is callable.
static ALWAYS_INLINE Value call_with_element(Isolate *iso, Value callback, Value this_value, Value element,
                                             uint64_t index, Object *o)
{
    Value words[] = {VALUE_UNDEFINED, callback, this_value, element, from_index(index), from_cell(o)};
    return call_in_place(iso, (Args){words + ARGS_HEADER_WORDS, 3});
}
