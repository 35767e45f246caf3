// object.c: the Object constructor and its functions.
#include "builtins/object.h"

#include "builtins/entries.h"
#include "vm/collection.h"
#include "vm/own_properties.h"

// #sec-object-value
static Value object_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = args_new_target(args), value = arg(args, 0);
    if (!is_undefined(new_target) && as_pointer(new_target) != args_callee(args))
        return create_from_constructor(iso, new_target, CLASS_Object, INTRINSIC_ObjectPrototype);
    return is_nullish(value) ? from_cell(plain_object_new(iso)) : to_object(iso, value);
}

// #sec-object.assign
static Value object_assign(Isolate *iso, Value receiver, Args args)
{
    Value target = TRY(to_object(iso, arg(args, 0)));
    for (uint32_t i = 1; i < args.count; i++) {
        TRY(poll_interrupts(iso));
        TRY(assign_properties(iso, as_object(target), args.items[i]));
    }
    return target;
}

Value own_property_as_object(Isolate *iso, Object *o, Value key)
{
    PropertyDescriptor descriptor;
    if (!TRY_BOOL(object_get_own_property(iso, o, TRY_KEY(to_property_key(iso, key)), &descriptor)))
        return VALUE_UNDEFINED;
    return from_cell(from_property_descriptor(iso, &descriptor));
}

// #sec-object.getownpropertydescriptor
static Value get_own_property_descriptor(Isolate *iso, Value receiver, Args args)
{
    return own_property_as_object(iso, as_object(TRY(to_object(iso, arg(args, 0)))), arg(args, 1));
}

// #sec-object.getownpropertydescriptors
static Value get_own_property_descriptors(Isolate *iso, Value receiver, Args args)
{
    Object *o = as_object(TRY(to_object(iso, arg(args, 0))));
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    Object *result = plain_object_new(iso);
    for (uint32_t i = 0; i < keys.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&keys, i));
        PropertyDescriptor descriptor;
        if (TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)))
            TRY(create_data_property(iso, result, key, from_cell(from_property_descriptor(iso, &descriptor)),
                                     OR_THROW));
    }
    return from_cell(result);
}

static Value keys_to_array(Isolate *iso, const ValueList *keys, int kinds)
{
    Value array = TRY(array_with_capacity(iso, kinds & LIST_STRINGS ? keys->count : 0));
    for (uint32_t i = 0; i < keys->count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(keys, i));
        if (kinds & (key_is_symbol(key) ? LIST_SYMBOLS : LIST_STRINGS))
            TRY(array_append(iso, as_object(array), key_to_value(iso, key)));
    }
    return array;
}

Value own_keys_as_array(Isolate *iso, Object *o, int kinds)
{
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    return keys_to_array(iso, &keys, kinds);
}

// #sec-getownpropertykeys
static Value get_own_property_keys(Isolate *iso, Value receiver, Args args)
{
    return own_keys_as_array(iso, as_object(TRY(to_object(iso, arg(args, 0)))), callee_variant(args));
}

// #sec-object.hasown
static Value object_has_own(Isolate *iso, Value receiver, Args args)
{
    Object *o = as_object(TRY(to_object(iso, arg(args, 0))));
    return has_own_property(iso, o, TRY_KEY(to_property_key(iso, arg(args, 1))));
}

// #sec-object.is
static Value object_is(Isolate *iso, Value receiver, Args args)
{
    return same_value(iso, arg(args, 0), arg(args, 1));
}

// #sec-object.preventextensions
static Value prevent_extensions(Isolate *iso, Value receiver, Args args)
{
    Value v = arg(args, 0);
    if (is_object(v))
        TRY(object_prevent_extensions(iso, as_object(v), OR_THROW));
    return v;
}

// #sec-object.isextensible
static Value is_extensible(Isolate *iso, Value receiver, Args args)
{
    return is_object(arg(args, 0)) ? object_is_extensible(iso, as_object(arg(args, 0))) : VALUE_FALSE;
}

// #sec-object.seal and #sec-object.freeze
static Value lock(Isolate *iso, Value receiver, Args args)
{
    Value v = arg(args, 0);
    if (is_object(v))
        TRY(set_integrity_level(iso, as_object(v), callee_variant(args)));
    return v;
}

// Whether the flags of the shape and the dense elements show that no property has these attributes.
static bool storage_lacks(const Object *o, uint8_t attributes)
{
    for (uint32_t slot = 0; slot < shape_count(o->shape); slot++)
        if (shape_flags_at(o->shape, slot) & attributes)
            return false;
    return (object_class(o) == CLASS_Object && lacks_elements(o)) ||
           elements_have(o->elements, attributes & WRITABLE ? ELEMENTS_FROZEN : ELEMENTS_SEALED);
}

// #sec-testintegritylevel, for Object.isSealed and Object.isFrozen.
static Value is_locked(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(arg(args, 0)))
        return VALUE_TRUE;
    Object *o = as_object(arg(args, 0));
    if (TRY_BOOL(object_is_extensible(iso, o)))
        return VALUE_FALSE;
    uint8_t forbidden = callee_variant(args) == INTEGRITY_FROZEN ? CONFIGURABLE | WRITABLE : CONFIGURABLE;
    if (object_class(o) <= CLASS_Array && !elements_have(o->elements, ELEMENTS_SPARSE) &&
        storage_lacks(o, forbidden))
        return VALUE_TRUE;
    ValueList keys = {0};
    TRY(object_own_keys(iso, o, &keys));
    for (uint32_t i = 0; i < keys.count; i++) {
        TRY(poll_interrupts(iso));
        PropertyDescriptor descriptor;
        if (TRY_BOOL(object_get_own_property(iso, o, key_from_word(value_list_at(&keys, i)), &descriptor)) &&
            descriptor.attributes & descriptor.present & forbidden)
            return VALUE_FALSE;
    }
    return VALUE_TRUE;
}

// A record. The descriptor's attributes are in `cell.flags`, and which are present in `cell.subkind`.
typedef struct {
    Cell cell;
    Key key;
    Value value, getter, setter;
} PendingDefinition;

// #sec-objectdefineproperties
static Value define_all(Isolate *iso, Object *o, Value properties)
{
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, as_object(TRY(to_object(iso, properties))), STRING_AND_SYMBOL_KEYS));
    ValueList definitions = {0};
    for (Value attributes; !is_hole(attributes = TRY(property_walk_next(iso, &walk)));) {
        PropertyDescriptor descriptor;
        TRY(to_property_descriptor(iso, attributes, &descriptor));
        PendingDefinition *pending = RECORD_NEW(iso, PendingDefinition);
        pending->cell.flags = descriptor.attributes;
        pending->cell.subkind = descriptor.present;
        pending->key = walk.key;
        pending->value = descriptor.value;
        pending->getter = descriptor.getter;
        pending->setter = descriptor.setter;
        TRY(value_list_push(iso, &definitions, from_cell(pending)));
    }
    for (uint32_t i = 0; i < definitions.count; i++) {
        TRY(poll_interrupts(iso));
        const PendingDefinition *pending = as_pointer(value_list_at(&definitions, i));
        PropertyDescriptor descriptor = {pending->value, pending->getter, pending->setter,
                                         pending->cell.flags, pending->cell.subkind};
        TRY(object_define_own_property(iso, o, pending->key, &descriptor, OR_THROW));
    }
    return from_cell(o);
}

Value require_prototype(Isolate *iso, Value prototype)
{
    if (!is_object(prototype) && !is_null(prototype))
        return throw_type_error(iso, "Object prototype may only be an Object or null: %V", prototype);
    return prototype;
}

// #sec-object.create
static Value object_create(Isolate *iso, Value receiver, Args args)
{
    Object *o = object_new_like_siblings(iso, as_prototype(TRY(require_prototype(iso, arg(args, 0)))));
    return is_undefined(arg(args, 1)) ? from_cell(o) : define_all(iso, o, arg(args, 1));
}

// #sec-object.defineproperties
static Value define_properties(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(arg(args, 0)))
        return throw_type_error(iso, "Object.defineProperties called on non-object");
    return define_all(iso, as_object(arg(args, 0)), arg(args, 1));
}

Value define_from_object(Isolate *iso, Object *o, Value key, Value attributes, OnRefusal refusal)
{
    Key converted = TRY_KEY(to_property_key(iso, key));
    PropertyDescriptor descriptor;
    TRY(to_property_descriptor(iso, attributes, &descriptor));
    return object_define_own_property(iso, o, converted, &descriptor, refusal);
}

// #sec-object.defineproperty
static Value define_property(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(arg(args, 0)))
        return throw_type_error(iso, "Object.defineProperty called on non-object");
    TRY(define_from_object(iso, as_object(arg(args, 0)), arg(args, 1), arg(args, 2), OR_THROW));
    return arg(args, 0);
}

// #sec-object.getprototypeof
static Value get_prototype_of(Isolate *iso, Value receiver, Args args)
{
    return object_get_prototype(iso, as_object(TRY(to_object(iso, arg(args, 0)))));
}

// #sec-object.setprototypeof
static Value set_prototype_of(Isolate *iso, Value receiver, Args args)
{
    Value v = arg(args, 0);
    if (is_nullish(v))
        return throw_type_error(iso, "Object.setPrototypeOf called on null or undefined");
    Object *prototype = as_prototype(TRY(require_prototype(iso, arg(args, 1))));
    if (is_object(v))
        TRY(object_set_prototype(iso, as_object(v), prototype, OR_THROW));
    return v;
}

// #sec-object.keys
static Value object_keys(Isolate *iso, Value receiver, Args args)
{
    Object *o = as_object(TRY(to_object(iso, arg(args, 0))));
    if (has_only_named_properties(o)) {
        ValueArray *names = shape_enumerable_names(iso, o->shape);
        return names ? array_from_values(iso, (Args){names->items, value_array_count(names)})
                     : VALUE_EXCEPTION;
    }
    ValueList keys = {0};
    TRY(enumerable_own_keys(iso, o, &keys));
    return keys_to_array(iso, &keys, LIST_STRINGS);
}

// #sec-object.values and #sec-object.entries
static Value list_properties(Isolate *iso, Value receiver, Args args)
{
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, as_object(TRY(to_object(iso, arg(args, 0)))), STRING_KEYS));
    Value array = TRY(array_with_capacity(iso, walk.shape ? shape_count(walk.shape) : walk.keys.count));
    for (Value item; !is_hole(item = TRY(property_walk_next(iso, &walk)));) {
        if (callee_variant(args) == ITERATE_ENTRIES)
            item = TRY(entry_new(iso, key_to_value(iso, walk.key), item));
        TRY(array_append(iso, as_object(array), item));
    }
    return array;
}

static Value define_entry(Isolate *iso, Value entry, void *object)
{
    Value key, value;
    TRY(read_entry(iso, entry, &key, &value));
    return create_data_property(iso, object, TRY_KEY(to_property_key(iso, key)), value, OR_THROW);
}

// #sec-object.fromentries
static Value from_entries(Isolate *iso, Value receiver, Args args)
{
    if (is_nullish(arg(args, 0)))
        return throw_type_error(iso, "%V is not iterable", arg(args, 0));
    Object *o = plain_object_new(iso);
    TRY(for_each_item(iso, arg(args, 0), define_entry, o));
    return from_cell(o);
}

// #sec-object.groupby
static Value object_group_by(Isolate *iso, Value receiver, Args args)
{
    CollectionCursor cursor = {
        .collection = as_pointer(TRY(group_by(iso, arg(args, 0), arg(args, 1), GROUP_BY_PROPERTY_KEY)))};
    Object *o = object_new(iso, CLASS_Object, NULL);
    for (const Value *group; (group = cursor_next(&cursor));) {
        TRY(poll_interrupts(iso));
        TRY(create_data_property(iso, o, key_from_word(group[0]), group[1], OR_THROW));
    }
    return from_cell(o);
}

static const PropertySpec properties[] = {
    PROTOTYPE(Object),
    METHOD(ATOM_assign, object_assign, 2),
    METHOD(ATOM_getOwnPropertyDescriptor, get_own_property_descriptor, 2),
    METHOD(ATOM_getOwnPropertyDescriptors, get_own_property_descriptors, 1),
    METHOD_VARIANT(ATOM_getOwnPropertyNames, get_own_property_keys, 1, LIST_STRINGS),
    METHOD_VARIANT(ATOM_getOwnPropertySymbols, get_own_property_keys, 1, LIST_SYMBOLS),
    METHOD(ATOM_hasOwn, object_has_own, 2),
    METHOD(ATOM_is, object_is, 2),
    METHOD(ATOM_preventExtensions, prevent_extensions, 1),
    METHOD_VARIANT(ATOM_seal, lock, 1, INTEGRITY_SEALED),
    METHOD(ATOM_create, object_create, 2),
    METHOD(ATOM_defineProperties, define_properties, 2),
    METHOD(ATOM_defineProperty, define_property, 3),
    METHOD_VARIANT(ATOM_freeze, lock, 1, INTEGRITY_FROZEN),
    METHOD(ATOM_getPrototypeOf, get_prototype_of, 1),
    METHOD(ATOM_setPrototypeOf, set_prototype_of, 2),
    METHOD(ATOM_isExtensible, is_extensible, 1),
    METHOD_VARIANT(ATOM_isFrozen, is_locked, 1, INTEGRITY_FROZEN),
    METHOD_VARIANT(ATOM_isSealed, is_locked, 1, INTEGRITY_SEALED),
    METHOD(ATOM_keys, object_keys, 1),
    METHOD_VARIANT(ATOM_entries, list_properties, 1, ITERATE_ENTRIES),
    METHOD(ATOM_fromEntries, from_entries, 1),
    METHOD_VARIANT(ATOM_values, list_properties, 1, ITERATE_VALUES),
    METHOD(ATOM_groupBy, object_group_by, 2),
};

const IntrinsicSpec Object_spec = {AS_CONSTRUCTOR(ATOM_Object, object_constructor, 1),
                                   PROPERTIES(properties)};
