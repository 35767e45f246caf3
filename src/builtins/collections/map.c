// map.c: Map and its prototype. #sec-map-objects
#include "builtins/collections/collections.h"

static Value map_constructor(Isolate *iso, Value receiver, Args args)
{
    return collection_add_all(iso, TRY(collection_construct(iso, args, CLASS_Map)), KEY(set), arg(args, 0));
}

static Value map_group_by(Isolate *iso, Value receiver, Args args)
{
    return group_by(iso, arg(args, 0), arg(args, 1), GROUP_BY_VALUE);
}

Value map_prototype_get(Isolate *iso, Value receiver, Args args)
{
    return map_get(iso, THIS_OF(Map, "Map.prototype.get"), arg(args, 0));
}

Value map_prototype_set(Isolate *iso, Value receiver, Args args)
{
    return map_set(iso, THIS_OF(Map, "Map.prototype.set"), arg(args, 0), arg(args, 1));
}

Value map_prototype_has(Isolate *iso, Value receiver, Args args)
{
    return collection_has(iso, THIS_OF(Map, "Map.prototype.has"), arg(args, 0));
}

static Value map_prototype_delete(Isolate *iso, Value receiver, Args args)
{
    return collection_delete(iso, THIS_OF(Map, "Map.prototype.delete"), arg(args, 0));
}

static Value map_prototype_clear(Isolate *iso, Value receiver, Args args)
{
    collection_clear(THIS_OF(Map, "Map.prototype.clear"));
    return VALUE_UNDEFINED;
}

static Value map_prototype_for_each(Isolate *iso, Value receiver, Args args)
{
    return collection_for_each(iso, THIS_OF(Map, "Map.prototype.forEach"), args);
}

static Value map_prototype_size(Isolate *iso, Value receiver, Args args)
{
    return from_int((int32_t)collection_size(THIS_OF(Map, "get Map.prototype.size")));
}

static Value map_prototype_entries(Isolate *iso, Value receiver, Args args)
{
    return collection_iterator_new(iso, THIS_OF(Map, "Map.prototype.entries"), ITERATE_ENTRIES);
}

static Value map_prototype_keys(Isolate *iso, Value receiver, Args args)
{
    return collection_iterator_new(iso, THIS_OF(Map, "Map.prototype.keys"), ITERATE_KEYS);
}

static Value map_prototype_values(Isolate *iso, Value receiver, Args args)
{
    return collection_iterator_new(iso, THIS_OF(Map, "Map.prototype.values"), ITERATE_VALUES);
}

static Value map_prototype_get_or_insert(Isolate *iso, Value receiver, Args args)
{
    KeyedCollection *map = THIS_OF(Map, "Map.prototype.getOrInsert");
    Value present = TRY(map_get_or(iso, map, arg(args, 0), VALUE_HOLE));
    if (!is_hole(present))
        return present;
    TRY(map_set(iso, map, arg(args, 0), arg(args, 1)));
    return arg(args, 1);
}

static Value map_prototype_get_or_insert_computed(Isolate *iso, Value receiver, Args args)
{
    KeyedCollection *map = THIS_OF(Map, "Map.prototype.getOrInsertComputed");
    Value key = arg(args, 0), callback = TRY(require_callable(iso, arg(args, 1)));
    Value present = TRY(map_get_or(iso, map, key, VALUE_HOLE));
    if (!is_hole(present))
        return present;
    if (is_number(key) && as_number(key) == 0)
        key = from_int(0);
    Value value = TRY(CALL(iso, callback, VALUE_UNDEFINED, key));
    TRY(map_set(iso, map, key, value));
    return value;
}

static const PropertySpec map_properties[] = {
    PROTOTYPE(Map),
    METHOD(ATOM_groupBy, map_group_by, 2),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec map_prototype_properties[] = {
    CONSTRUCTOR(Map),
    METHOD(ATOM_get, map_prototype_get, 1),
    METHOD(ATOM_set, map_prototype_set, 2),
    METHOD(ATOM_has, map_prototype_has, 1),
    METHOD(ATOM_delete, map_prototype_delete, 1),
    METHOD(ATOM_clear, map_prototype_clear, 0),
    METHOD(ATOM_entries, map_prototype_entries, 0),
    METHOD(ATOM_forEach, map_prototype_for_each, 1),
    METHOD(ATOM_keys, map_prototype_keys, 0),
    GETTER(ATOM_size, map_prototype_size),
    METHOD(ATOM_values, map_prototype_values, 0),
    METHOD(ATOM_getOrInsert, map_prototype_get_or_insert, 2),
    METHOD(ATOM_getOrInsertComputed, map_prototype_get_or_insert_computed, 2),
    TO_STRING_TAG(ATOM_Map),
    ALIAS(SYM_iterator, ATOM_entries),
};

const IntrinsicSpec Map_spec = {AS_CONSTRUCTOR(ATOM_Map, map_constructor, 0), PROPERTIES(map_properties)};
const IntrinsicSpec MapPrototype_spec = {PROPERTIES(map_prototype_properties)};
