// set_algebra.c: the Set methods that take a second set, or any object with `size`, `has` and `keys`.
#include "builtins/collections/collections.h"

#include <math.h>

typedef struct {
    Value object, has, keys;
    double size;
} SetRecord;

static Value get_set_method(Isolate *iso, Object *o, Key name)
{
    Value method = TRY(object_get(iso, o, name));
    return is_callable(method) ? method : throw_type_error(iso, "string \"%K\" is not a function", name);
}

// #sec-getsetrecord
static Value get_set_record(Isolate *iso, Object *o, SetRecord *record)
{
    record->object = from_cell(o);
    record->size = trunc(TRY_NUMBER(to_number(iso, TRY(object_get(iso, o, KEY(size))))));
    if (isnan(record->size))
        return throw_type_error(iso, "The .size property is NaN");
    if (record->size < 0)
        return throw_range_error(iso, "'%g' is an invalid size", record->size);
    record->has = TRY(get_set_method(iso, o, KEY(has)));
    record->keys = TRY(get_set_method(iso, o, KEY(keys)));
    return VALUE_UNDEFINED;
}

static Value other_has(Isolate *iso, const SetRecord *other, Value value)
{
    TRY(poll_interrupts(iso));
    return from_bool(to_boolean(TRY(CALL(iso, other->has, other->object, value))));
}

static Value iterate_other(Isolate *iso, const SetRecord *other, IteratorRecord *keys)
{
    keys->iterator = TRY(CALL(iso, other->keys, other->object));
    if (!is_object(keys->iterator))
        return throw_type_error(iso, "Result of the keys method is not an object");
    keys->next = TRY(object_get(iso, as_object(keys->iterator), KEY(next)));
    return VALUE_UNDEFINED;
}

// A hole at the end.
static Value next_value(CollectionCursor *cursor)
{
    const Value *entry = cursor_next(cursor);
    return entry ? *entry : VALUE_HOLE;
}

static Value copy_of(Isolate *iso, const KeyedCollection *set)
{
    KeyedCollection *copy = set_new(iso);
    TRY(collection_copy(iso, copy, set));
    return from_cell(copy);
}

// #sec-set.prototype.union and #sec-set.prototype.symmetricdifference
static Value merge(Isolate *iso, KeyedCollection *set, const SetRecord *other, bool drops_common)
{
    IteratorRecord keys;
    TRY(iterate_other(iso, other, &keys));
    KeyedCollection *result = as_pointer(TRY(copy_of(iso, set)));
    for (Value value; !is_hole(value = TRY(iterator_step(iso, keys)));) {
        if (drops_common && TRY_BOOL(collection_has(iso, set, value)))
            TRY(collection_delete(iso, result, value));
        else
            TRY(set_add(iso, result, value));
    }
    return from_cell(result);
}

// #sec-set.prototype.intersection
static Value intersection(Isolate *iso, KeyedCollection *set, const SetRecord *other)
{
    KeyedCollection *result = set_new(iso);
    if (collection_size(set) <= other->size) {
        CollectionCursor cursor = {.collection = set};
        for (Value value; !is_hole(value = next_value(&cursor));)
            if (TRY_BOOL(other_has(iso, other, value)))
                TRY(set_add(iso, result, value));
    } else {
        IteratorRecord keys;
        TRY(iterate_other(iso, other, &keys));
        for (Value value; !is_hole(value = TRY(iterator_step(iso, keys)));)
            if (TRY_BOOL(collection_has(iso, set, value)))
                TRY(set_add(iso, result, value));
    }
    return from_cell(result);
}

// #sec-set.prototype.difference
static Value difference(Isolate *iso, KeyedCollection *set, const SetRecord *other)
{
    KeyedCollection *result = as_pointer(TRY(copy_of(iso, set)));
    if (collection_size(set) <= other->size) {
        CollectionCursor cursor = {.collection = result};
        for (Value value; !is_hole(value = next_value(&cursor));)
            if (TRY_BOOL(other_has(iso, other, value)))
                TRY(collection_delete(iso, result, value));
    } else {
        IteratorRecord keys;
        TRY(iterate_other(iso, other, &keys));
        for (Value value; !is_hole(value = TRY(iterator_step(iso, keys)));)
            TRY(collection_delete(iso, result, value));
    }
    return from_cell(result);
}

// Whether every value of `set` is in the other, or whether none is.
static Value all_of_this(Isolate *iso, KeyedCollection *set, const SetRecord *other, bool are_in_other)
{
    CollectionCursor cursor = {.collection = set};
    for (Value value; !is_hole(value = next_value(&cursor));)
        if (TRY_BOOL(other_has(iso, other, value)) != are_in_other)
            return VALUE_FALSE;
    return VALUE_TRUE;
}

// The same the other way round.
static Value all_of_other(Isolate *iso, KeyedCollection *set, const SetRecord *other, bool are_in_this)
{
    IteratorRecord keys;
    TRY(iterate_other(iso, other, &keys));
    for (Value value; !is_hole(value = TRY(iterator_step(iso, keys)));)
        if (TRY_BOOL(collection_has(iso, set, value)) != are_in_this) {
            TRY(iterator_close(iso, keys.iterator));
            return VALUE_FALSE;
        }
    return VALUE_TRUE;
}

Value set_combine(Isolate *iso, Value receiver, Args args)
{
    Value name = atom_value(((NativeFunction *)args_callee(args))->name);
    KeyedCollection *set = as_object_of(receiver, CLASS_Set);
    if (!set)
        return throw_type_error(iso, "Method Set.prototype.%V called on incompatible receiver %V", name,
                                receiver);
    if (!is_object(arg(args, 0)))
        return throw_type_error(iso, "Set.prototype.%V argument must be an object", name);
    SetRecord other;
    TRY(get_set_record(iso, as_object(arg(args, 0)), &other));
    double size = collection_size(set);
    switch ((SetOperation)callee_variant(args)) {
    case SET_UNION: return merge(iso, set, &other, false);
    case SET_SYMMETRIC_DIFFERENCE: return merge(iso, set, &other, true);
    case SET_INTERSECTION: return intersection(iso, set, &other);
    case SET_DIFFERENCE: return difference(iso, set, &other);
    case SET_IS_SUBSET: return size > other.size ? VALUE_FALSE : all_of_this(iso, set, &other, true);
    case SET_IS_SUPERSET: return size < other.size ? VALUE_FALSE : all_of_other(iso, set, &other, true);
    case SET_IS_DISJOINT: return (size <= other.size ? all_of_this : all_of_other)(iso, set, &other, false);
    }
    UNREACHABLE();
}
