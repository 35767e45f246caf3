// elements.h: the storage of properties whose keys are array indices, and of arrays.
//
// Invariants:
// - `length` is an array's length. For other objects it bounds the dense elements.
// - Every item from `length` to `capacity` is a hole. `length` may exceed `capacity` only if HOLEY.
// - Dense elements are data properties, with all attributes unless SEALED or FROZEN says otherwise.
// - Sparse storage has no capacity, so a read that stays under `capacity` and finds no hole is right for
//   any object. Exotic objects keep no dense element that their methods would answer differently.
#pragma once

#include "vm/object.h"

// In `cell.flags`. They only ever get set.
enum {
    ELEMENTS_DOUBLE = 1 << 0, // may hold numbers other than int32
    ELEMENTS_ANY = 1 << 1,    // may hold values other than numbers
    ELEMENTS_HOLEY = 1 << 2,  // may have holes under `length`
    // No element may be added, nor the length changed, but by the general path: the object is a prototype or
    // not extensible, its length is read-only, or the storage is sparse.
    ELEMENTS_GUARDED = 1 << 3,
    ELEMENTS_SEALED = 1 << 4,
    ELEMENTS_FROZEN = 1 << 5,
    ELEMENTS_SPARSE = 1 << 6,       // items[0] is a dictionary object whose table has the indices as keys
    ELEMENTS_FIXED_LENGTH = 1 << 7, // an array's length is read-only
};

// shift() moves this header forward inside its cell, by `cell.aux` words.
struct Elements {
    Cell cell;
    uint32_t length, capacity;
    Value items[];
};

// What an object with no elements shares once they are guarded.
extern const Elements guarded_empty_elements;

static ALWAYS_INLINE bool elements_have(const Elements *e, uint8_t flags) { return e->cell.flags & flags; }
// The true start of the cell, which the barrier needs.
static ALWAYS_INLINE Cell *elements_cell(const Elements *e) { return (Cell *)((Value *)e - e->cell.aux); }
static ALWAYS_INLINE uint8_t elements_kind_of(Value v)
{
    return is_int(v) ? 0 : is_number(v) ? ELEMENTS_DOUBLE : ELEMENTS_ANY;
}

// A raw store of a value that is no hole, under `capacity`.
static ALWAYS_INLINE void elements_store(Isolate *iso, Elements *e, uint32_t index, Value v)
{
    e->items[index] = v;
    if (is_int(v))
        return;
    e->cell.flags |= is_number(v) ? ELEMENTS_DOUBLE : ELEMENTS_ANY;
    if (is_cell(v))
        heap_barrier(&iso->heap, elements_cell(e), &e->items[index], v.bits);
}

// After a raw copy into items [from, to) of values of these kinds.
static inline void elements_copied(Isolate *iso, Elements *e, uint32_t from, uint32_t to, uint8_t kinds)
{
    e->cell.flags |= kinds & (ELEMENTS_DOUBLE | ELEMENTS_ANY | ELEMENTS_HOLEY);
    if (kinds & ELEMENTS_ANY)
        heap_barrier_range(&iso->heap, elements_cell(e), e->items + from, e->items + to);
}

static ALWAYS_INLINE Value dense_element_or_hole(const Object *o, uint64_t index)
{
    return index < o->elements->capacity ? o->elements->items[index] : VALUE_HOLE;
}

// Gives an object with dense elements storage of its own for at least `capacity`, growing geometrically.
// empty_elements is shared and read-only, so call this before writing a length or flags. Can fail, and
// throws "Invalid array length" past MAX_DENSE_ELEMENTS.
Value elements_reserve(Isolate *iso, Object *o, uint64_t capacity);
// Appends items [start, start + count) of `from`, for which `to` has room. Fails only on termination.
Value elements_append_items(Isolate *iso, Elements *to, const Elements *from, uint32_t start, uint32_t count);
// Removes the first `count` <= min(length, capacity) items of unguarded elements, in time proportional to
// `count`.
void elements_drop_front(Isolate *iso, Object *o, uint32_t count);
// The reverse, for length <= capacity, in amortized time proportional to `count`. The caller fills the new
// items before it allocates. Can fail.
Value elements_grow_front(Isolate *iso, Object *o, uint32_t count);

static ALWAYS_INLINE bool is_array_object(Value v) { return is_object_of(v, CLASS_Array); }
static ALWAYS_INLINE uint32_t array_length(const Object *array) { return array->elements->length; }

// These make arrays of the current realm.
Object *array_new(Isolate *iso);
// Empty, with room. Can fail.
Value array_with_capacity(Isolate *iso, uint64_t capacity);
// All holes. Throws "Invalid array length" past 2^32 - 1.
Value array_with_length(Isolate *iso, uint64_t length);
// The values may include holes. Can fail.
Value array_from_values(Isolate *iso, Args values);

// Appends a value or hole to an array with unguarded elements, without looking at its prototypes.
Value array_append_slow(Isolate *iso, Object *array, Value v);
static inline Value array_append(Isolate *iso, Object *array, Value v)
{
    Elements *e = array->elements;
    if (UNLIKELY(e->length >= e->capacity || is_hole(v)))
        return array_append_slow(iso, array, v);
    elements_store(iso, e, e->length++, v);
    return VALUE_UNDEFINED;
}

// The same for each of these, as a string.
Value array_append_code_units(Isolate *iso, Object *array, Text text);

// Sets the length as an assignment does. True, false or a failure.
Value array_set_length(Isolate *iso, Object *array, uint32_t length, OnRefusal refusal);

// Whether no prototype of `o` can have an element, so that a hole reads as undefined and can be filled.
bool prototypes_lack_elements(const Isolate *iso, const Object *o);

// The dictionary of sparse elements.
static inline Object *sparse_elements(const Elements *e) { return as_object(e->items[0]); }
