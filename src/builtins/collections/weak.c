// weak.c: WeakMap, WeakSet and their prototypes. #sec-weakmap-objects and #sec-weakset-objects
#include "builtins/collections/collections.h"

#include "vm/weak_table.h"

static Value require_weak_key(Isolate *iso, Value key)
{
    return can_be_held_weakly(key) ? key : throw_type_error(iso, "Invalid value used as weak map key");
}

static Value weak_map_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "WeakMap"));
    Value collection =
        TRY(create_from_constructor(iso, new_target, CLASS_WeakMap, INTRINSIC_WeakMapPrototype));
    return collection_add_all(iso, collection, KEY(set), arg(args, 0));
}

static Value weak_map_prototype_delete(Isolate *iso, Value receiver, Args args)
{
    return from_bool(weak_collection_delete(THIS_OF(WeakMap, "WeakMap.prototype.delete"), arg(args, 0)));
}

static Value weak_map_prototype_has(Isolate *iso, Value receiver, Args args)
{
    return from_bool(!is_hole(weak_collection_get(THIS_OF(WeakMap, "WeakMap.prototype.has"), arg(args, 0))));
}

static Value weak_map_prototype_get(Isolate *iso, Value receiver, Args args)
{
    Value value = weak_collection_get(THIS_OF(WeakMap, "WeakMap.prototype.get"), arg(args, 0));
    return is_hole(value) ? VALUE_UNDEFINED : value;
}

static Value weak_map_prototype_set(Isolate *iso, Value receiver, Args args)
{
    WeakCollection *map = THIS_OF(WeakMap, "WeakMap.prototype.set");
    TRY(weak_collection_set(iso, map, TRY(require_weak_key(iso, arg(args, 0))), arg(args, 1)));
    return receiver;
}

static Value weak_map_prototype_get_or_insert(Isolate *iso, Value receiver, Args args)
{
    WeakCollection *map = THIS_OF(WeakMap, "WeakMap.prototype.getOrInsert");
    Value key = TRY(require_weak_key(iso, arg(args, 0))), present = weak_collection_get(map, key);
    if (!is_hole(present))
        return present;
    TRY(weak_collection_set(iso, map, key, arg(args, 1)));
    return arg(args, 1);
}

static Value weak_map_prototype_get_or_insert_computed(Isolate *iso, Value receiver, Args args)
{
    WeakCollection *map = THIS_OF(WeakMap, "WeakMap.prototype.getOrInsertComputed");
    Value key = TRY(require_weak_key(iso, arg(args, 0))), callback = TRY(require_callable(iso, arg(args, 1)));
    Value present = weak_collection_get(map, key);
    if (!is_hole(present))
        return present;
    Value value = TRY(CALL(iso, callback, VALUE_UNDEFINED, key));
    TRY(weak_collection_set(iso, map, key, value));
    return value;
}

static Value weak_set_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "WeakSet"));
    Value collection =
        TRY(create_from_constructor(iso, new_target, CLASS_WeakSet, INTRINSIC_WeakSetPrototype));
    return collection_add_all(iso, collection, KEY(add), arg(args, 0));
}

static Value weak_set_prototype_delete(Isolate *iso, Value receiver, Args args)
{
    return from_bool(weak_collection_delete(THIS_OF(WeakSet, "WeakSet.prototype.delete"), arg(args, 0)));
}

static Value weak_set_prototype_has(Isolate *iso, Value receiver, Args args)
{
    return from_bool(!is_hole(weak_collection_get(THIS_OF(WeakSet, "WeakSet.prototype.has"), arg(args, 0))));
}

static Value weak_set_prototype_add(Isolate *iso, Value receiver, Args args)
{
    WeakCollection *set = THIS_OF(WeakSet, "WeakSet.prototype.add");
    if (!can_be_held_weakly(arg(args, 0)))
        return throw_type_error(iso, "Invalid value used in weak set");
    TRY(weak_collection_set(iso, set, arg(args, 0), VALUE_TRUE));
    return receiver;
}

static const PropertySpec weak_map_properties[] = {
    PROTOTYPE(WeakMap),
};

static const PropertySpec weak_map_prototype_properties[] = {
    CONSTRUCTOR(WeakMap),
    METHOD(ATOM_delete, weak_map_prototype_delete, 1),
    METHOD(ATOM_get, weak_map_prototype_get, 1),
    METHOD(ATOM_set, weak_map_prototype_set, 2),
    METHOD(ATOM_has, weak_map_prototype_has, 1),
    METHOD(ATOM_getOrInsert, weak_map_prototype_get_or_insert, 2),
    METHOD(ATOM_getOrInsertComputed, weak_map_prototype_get_or_insert_computed, 2),
    TO_STRING_TAG(ATOM_WeakMap),
};

const IntrinsicSpec WeakMap_spec = {AS_CONSTRUCTOR(ATOM_WeakMap, weak_map_constructor, 0),
                                    PROPERTIES(weak_map_properties)};
const IntrinsicSpec WeakMapPrototype_spec = {PROPERTIES(weak_map_prototype_properties)};

static const PropertySpec weak_set_properties[] = {
    PROTOTYPE(WeakSet),
};

static const PropertySpec weak_set_prototype_properties[] = {
    CONSTRUCTOR(WeakSet),
    METHOD(ATOM_delete, weak_set_prototype_delete, 1),
    METHOD(ATOM_has, weak_set_prototype_has, 1),
    METHOD(ATOM_add, weak_set_prototype_add, 1),
    TO_STRING_TAG(ATOM_WeakSet),
};

const IntrinsicSpec WeakSet_spec = {AS_CONSTRUCTOR(ATOM_WeakSet, weak_set_constructor, 0),
                                    PROPERTIES(weak_set_properties)};
const IntrinsicSpec WeakSetPrototype_spec = {PROPERTIES(weak_set_prototype_properties)};
