// prototype.c: the tables of Array.prototype and of array iterators.
#include "builtins/array/methods.h"
#include "builtins/object.h"
#include "vm/array_iterator.h"

static Value array_iterate(Isolate *iso, Value receiver, Args args)
{
    Object *o = as_object(TRY(this_object(iso, receiver, args)));
    return from_cell(array_iterator_new(iso, o, callee_variant(args)));
}

// #sec-array.prototype.tostring
static Value array_to_string(Isolate *iso, Value receiver, Args args)
{
    Value array = TRY(this_object(iso, receiver, args));
    Value join = TRY(object_get(iso, as_object(array), KEY(join)));
    return is_callable(join) ? CALL(iso, join, array) : object_prototype_to_string(iso, array, NO_ARGS);
}

// #sec-array.prototype-%symbol.unscopables%
static Value make_unscopables(Isolate *iso)
{
    static const uint16_t names[] = {
        ATOM_at,         ATOM_copyWithin,    ATOM_entries,   ATOM_fill,    ATOM_find,     ATOM_findIndex,
        ATOM_findLast,   ATOM_findLastIndex, ATOM_flat,      ATOM_flatMap, ATOM_includes, ATOM_keys,
        ATOM_toReversed, ATOM_toSorted,      ATOM_toSpliced, ATOM_values,
    };
    Object *unscopables = object_new(iso, CLASS_Object, NULL);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        object_add_property(iso, unscopables, atom_key(names[i]), VALUE_TRUE, ALL_ATTRIBUTES);
    return from_cell(unscopables);
}

static const PropertySpec array_prototype_properties[] = {
    CONSTRUCTOR(Array),
    METHOD(ATOM_at, array_at, 1),
    METHOD(ATOM_concat, array_concat, 1),
    METHOD(ATOM_copyWithin, array_copy_within, 2),
    METHOD(ATOM_fill, array_fill, 1),
    METHOD(ATOM_find, array_find, 1),
    METHOD_VARIANT(ATOM_findIndex, array_find, 1, FIND_INDEX),
    METHOD_VARIANT(ATOM_findLast, array_find, 1, FIND_LAST),
    METHOD_VARIANT(ATOM_findLastIndex, array_find, 1, FIND_LAST | FIND_INDEX),
    METHOD_VARIANT(ATOM_lastIndexOf, array_search, 1, SEARCH_LAST),
    METHOD(ATOM_pop, array_pop, 0),
    METHOD(ATOM_push, array_push, 1),
    METHOD(ATOM_reverse, array_reverse, 0),
    METHOD(ATOM_shift, array_shift, 0),
    METHOD(ATOM_unshift, array_unshift, 1),
    METHOD(ATOM_slice, array_slice, 2),
    METHOD(ATOM_sort, array_sort, 1),
    METHOD(ATOM_splice, array_splice, 2),
    METHOD_VARIANT(ATOM_includes, array_search, 1, SEARCH_INCLUDES),
    METHOD_VARIANT(ATOM_indexOf, array_search, 1, SEARCH_FIRST),
    METHOD_VARIANT(ATOM_join, array_join, 1, JOIN_STRINGS),
    METHOD_VARIANT(ATOM_keys, array_iterate, 0, ITERATE_KEYS),
    METHOD_VARIANT(ATOM_entries, array_iterate, 0, ITERATE_ENTRIES),
    INTRINSIC_VALUE(ATOM_values, INTRINSIC_ArrayValues, HIDDEN),
    METHOD_VARIANT(ATOM_forEach, array_visit, 1, VISIT_ALL),
    METHOD(ATOM_filter, array_filter, 1),
    METHOD(ATOM_flat, array_flat, 0),
    METHOD(ATOM_flatMap, array_flat_map, 1),
    METHOD(ATOM_map, array_map, 1),
    METHOD_VARIANT(ATOM_every, array_visit, 1, VISIT_WHILE_TRUE),
    METHOD_VARIANT(ATOM_some, array_visit, 1, VISIT_UNTIL_TRUE),
    METHOD_VARIANT(ATOM_reduce, array_reduce, 1, REDUCE_LEFT),
    METHOD_VARIANT(ATOM_reduceRight, array_reduce, 1, REDUCE_RIGHT),
    METHOD(ATOM_toReversed, array_to_reversed, 0),
    METHOD(ATOM_toSorted, array_to_sorted, 1),
    METHOD(ATOM_toSpliced, array_to_spliced, 2),
    METHOD(ATOM_with, array_with, 2),
    METHOD_VARIANT(ATOM_toLocaleString, array_join, 0, JOIN_LOCALE_STRINGS),
    INTRINSIC_VALUE(ATOM_toString, INTRINSIC_ArrayToString, HIDDEN),
    INTRINSIC_VALUE(SYM_iterator, INTRINSIC_ArrayValues, HIDDEN),
    COMPUTED(SYM_unscopables, make_unscopables, CONFIGURABLE),
};

static const PropertySpec iterator_properties[] = {
    METHOD(ATOM_next, array_iterator_next, 0),
    TO_STRING_TAG(ATOM_Array_Iterator),
};

const IntrinsicSpec ArrayPrototype_spec = {.class_id = CLASS_Array, PROPERTIES(array_prototype_properties)};
const IntrinsicSpec ArrayValues_spec = {AS_FUNCTION(ATOM_values, array_iterate, 0),
                                        .variant = ITERATE_VALUES};
const IntrinsicSpec ArrayToString_spec = {AS_FUNCTION(ATOM_toString, array_to_string, 0)};
const IntrinsicSpec ArrayIteratorPrototype_spec = {.parent = INTRINSIC_IteratorPrototype,
                                                   PROPERTIES(iterator_properties)};
