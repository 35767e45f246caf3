// set.c: Set and its prototype. #sec-set-objects
#include "builtins/collections/collections.h"

static Value set_constructor(Isolate *iso, Value receiver, Args args)
{
    return collection_add_all(iso, TRY(collection_construct(iso, args, CLASS_Set)), KEY(add), arg(args, 0));
}

Value set_prototype_add(Isolate *iso, Value receiver, Args args)
{
    TRY(set_add(iso, THIS_OF(Set, "Set.prototype.add"), arg(args, 0)));
    return receiver;
}

Value set_prototype_has(Isolate *iso, Value receiver, Args args)
{
    return collection_has(iso, THIS_OF(Set, "Set.prototype.has"), arg(args, 0));
}

static Value set_prototype_delete(Isolate *iso, Value receiver, Args args)
{
    return collection_delete(iso, THIS_OF(Set, "Set.prototype.delete"), arg(args, 0));
}

static Value set_prototype_clear(Isolate *iso, Value receiver, Args args)
{
    collection_clear(THIS_OF(Set, "Set.prototype.clear"));
    return VALUE_UNDEFINED;
}

static Value set_prototype_for_each(Isolate *iso, Value receiver, Args args)
{
    return collection_for_each(iso, THIS_OF(Set, "Set.prototype.forEach"), args);
}

static Value set_prototype_size(Isolate *iso, Value receiver, Args args)
{
    return from_int((int32_t)collection_size(THIS_OF(Set, "get Set.prototype.size")));
}

static Value set_prototype_entries(Isolate *iso, Value receiver, Args args)
{
    return collection_iterator_new(iso, THIS_OF(Set, "Set.prototype.entries"), ITERATE_ENTRIES);
}

static Value set_prototype_values(Isolate *iso, Value receiver, Args args)
{
    return collection_iterator_new(iso, THIS_OF(Set, "Set.prototype.values"), ITERATE_VALUES);
}

static const PropertySpec set_properties[] = {
    PROTOTYPE(Set),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec set_prototype_properties[] = {
    CONSTRUCTOR(Set),
    METHOD(ATOM_has, set_prototype_has, 1),
    METHOD(ATOM_add, set_prototype_add, 1),
    METHOD(ATOM_delete, set_prototype_delete, 1),
    METHOD_VARIANT(ATOM_difference, set_combine, 1, SET_DIFFERENCE),
    METHOD(ATOM_clear, set_prototype_clear, 0),
    METHOD(ATOM_entries, set_prototype_entries, 0),
    METHOD(ATOM_forEach, set_prototype_for_each, 1),
    METHOD_VARIANT(ATOM_intersection, set_combine, 1, SET_INTERSECTION),
    METHOD_VARIANT(ATOM_isSubsetOf, set_combine, 1, SET_IS_SUBSET),
    METHOD_VARIANT(ATOM_isSupersetOf, set_combine, 1, SET_IS_SUPERSET),
    METHOD_VARIANT(ATOM_isDisjointFrom, set_combine, 1, SET_IS_DISJOINT),
    GETTER(ATOM_size, set_prototype_size),
    METHOD_VARIANT(ATOM_symmetricDifference, set_combine, 1, SET_SYMMETRIC_DIFFERENCE),
    METHOD_VARIANT(ATOM_union, set_combine, 1, SET_UNION),
    METHOD(ATOM_values, set_prototype_values, 0),
    ALIAS(ATOM_keys, ATOM_values),
    TO_STRING_TAG(ATOM_Set),
    ALIAS(SYM_iterator, ATOM_values),
};

const IntrinsicSpec Set_spec = {AS_CONSTRUCTOR(ATOM_Set, set_constructor, 0), PROPERTIES(set_properties)};
const IntrinsicSpec SetPrototype_spec = {PROPERTIES(set_prototype_properties)};
