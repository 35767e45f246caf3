// array_iterator.c: the iterators of arrays, array-like objects and typed arrays.
#include "vm/array_iterator.h"

#include "vm/operations.h"
#include "vm/realm.h"
#include "vm/typed_array.h"

static void *make_iterator_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_ArrayIterator, intrinsic(iso, INTRINSIC_ArrayIteratorPrototype), 0);
}

Object *array_iterator_new(Isolate *iso, Object *iterated, IterationKind kind)
{
    ArrayIterator *iterator =
        object_with_shape(iso, realm_cached(iso, CACHE_array_iterator_shape, make_iterator_shape));
    iterator->iterated = iterated;
    iterator->kind = kind;
    return &iterator->object;
}

static Value current_length(Isolate *iso, Object *o)
{
    switch (object_class(o)) {
    case CLASS_Array: return from_int64(array_length(o));
    case CLASS_TypedArray:
        if (view_is_out_of_bounds((TypedArray *)o))
            return throw_detached(iso, "Array Iterator.prototype.next");
        return from_int64((int64_t)typed_array_length((TypedArray *)o));
    default: return length_of_array_like(iso, o);
    }
}

// #sec-%arrayiteratorprototype%.next
static Value step(Isolate *iso, Object *object)
{
    ArrayIterator *iterator = (ArrayIterator *)object;
    Object *o = iterator->iterated;
    uint64_t index = iterator->index;
    if (!o)
        return VALUE_HOLE;
    if (index >= TRY_LENGTH(current_length(iso, o))) {
        iterator->iterated = NULL;
        return VALUE_HOLE;
    }
    iterator->index = index + 1;
    Value key = from_int64((int64_t)index);
    if (iterator->kind == ITERATE_KEYS)
        return key;
    Value value = dense_element_or_hole(o, index);
    if (is_hole(value))
        value = object_class(o) == CLASS_TypedArray ? typed_array_get(iso, (TypedArray *)o, index)
                                                    : TRY(get_index(iso, o, index));
    return iterator->kind == ITERATE_VALUES ? value : array_from_values(iso, ARGS(key, value));
}

Value array_iterator_next(Isolate *iso, Value receiver, Args args)
{
    if (!is_object_of(receiver, CLASS_ArrayIterator))
        return throw_incompatible_receiver(iso, "Array Iterator.prototype.next", receiver);
    Value value = TRY(step(iso, as_object(receiver)));
    return from_cell(iterator_result_new(iso, is_hole(value) ? VALUE_UNDEFINED : value, is_hole(value)));
}

const ClassInfo ArrayIterator_class = {
    .size = sizeof(ArrayIterator),
    .gc = {.references = REFERENCES(ArrayIterator, iterated, iterated)},
    .next = array_iterator_next,
    .step = step,
};
