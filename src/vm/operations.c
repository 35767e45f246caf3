// operations.c: the specification's operations on objects that several layers share.
#include "vm/operations.h"

#include "base/limits.h"
#include "vm/arguments.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

Value is_array(Isolate *iso, Value v)
{
    for (const Proxy *proxy; (proxy = as_object_of(v, CLASS_Proxy)); v = from_cell(proxy->target))
        if (!proxy->target)
            return throw_type_error(iso, "Cannot perform 'IsArray' on a proxy that has been revoked");
    return from_bool(is_array_object(v));
}

Value length_of_array_like(Isolate *iso, Object *o)
{
    if (object_class(o) == CLASS_Array)
        return from_int64(array_length(o));
    return to_length(iso, TRY(object_get(iso, o, KEY(length))));
}

Value create_list_from_array_like(Isolate *iso, Value v, ValueList *list)
{
    if (!is_object(v))
        return throw_type_error(iso, "CreateListFromArrayLike called on non-object");
    Object *o = as_object(v);
    uint64_t length = TRY_LENGTH(length_of_array_like(iso, o));
    if (length > MAX_CALL_ARGUMENTS)
        return throw_range_error(iso, "Too many arguments in function call (only %u allowed)",
                                 MAX_CALL_ARGUMENTS);
    TRY(value_list_reserve(iso, list, length));
    for (uint32_t i = 0; i < length; i++) {
        TRY(poll_interrupts(iso));
        TRY(value_list_push(iso, list, TRY(get_index(iso, o, i))));
    }
    return VALUE_UNDEFINED;
}

static bool packed_array_as_list(Object *array, Args *list)
{
    *list = (Args){array->elements->items, array_length(array)};
    if (list->count > array->elements->capacity || list->count > MAX_CALL_ARGUMENTS)
        return false;
    if (elements_have(array->elements, ELEMENTS_HOLEY))
        for (uint32_t i = 0; i < list->count; i++)
            if (is_hole(list->items[i]))
                return false;
    return true;
}

Value borrow_list_from_array_like(Isolate *iso, Value v, Args *list)
{
    if (is_array_object(v)
            ? packed_array_as_list(as_object(v), list)
            : is_object_of(v, CLASS_Arguments) && unmapped_arguments_as_list(as_object(v), list))
        return VALUE_UNDEFINED;
    ValueList copy = {0};
    TRY(create_list_from_array_like(iso, v, &copy));
    *list = value_list_args(&copy);
    return VALUE_UNDEFINED;
}

Value next_in_chain(Isolate *iso, Object *o, uint32_t *proxies)
{
    if (LIKELY(!shape_has(o->shape, SHAPE_EXOTIC) || !object_classes[object_class(o)]->exotic->get_prototype))
        return from_object_or_null(object_prototype(o));
    if (++*proxies > MAX_PROXIES_IN_CHAIN)
        return throw_stack_overflow(iso);
    TRY(poll_interrupts(iso));
    return object_get_prototype(iso, o);
}

Value inherits_from(Isolate *iso, Object *o, const Object *prototype)
{
    uint32_t proxies = 0;
    for (Value next; !is_null(next = TRY(next_in_chain(iso, o, &proxies))); o = as_object(next))
        if (as_object(next) == prototype)
            return VALUE_TRUE;
    return VALUE_FALSE;
}

// #sec-instanceofoperator
Value instance_of(Isolate *iso, Value v, Value target)
{
    if (!is_object(target))
        return throw_type_error(iso, "Right-hand side of 'instanceof' is not an object");
    Value handler = TRY(get_method(iso, target, SYMBOL_KEY(hasInstance)));
    if (is_undefined(handler) && !is_callable(target))
        return throw_type_error(iso, "Right-hand side of 'instanceof' is not callable");
    if (is_undefined(handler) || is_builtin(handler, INTRINSIC_FunctionPrototype, SYM_hasInstance))
        return ordinary_has_instance(iso, target, v);
    return from_bool(to_boolean(TRY(CALL(iso, handler, target, v))));
}

// #sec-ordinaryhasinstance
Value ordinary_has_instance(Isolate *iso, Value constructor, Value v)
{
    if (!is_callable(constructor))
        return VALUE_FALSE;
    const BoundFunction *bound = as_object_of(constructor, CLASS_BoundFunction);
    if (bound) {
        TRY(check_stack(iso));
        return instance_of(iso, v, from_cell(bound->target));
    }
    if (!is_object(v))
        return VALUE_FALSE;
    Value prototype = TRY(object_get(iso, as_object(constructor), KEY(prototype)));
    if (!is_object(prototype))
        return throw_type_error(iso, "Function has non-object prototype '%V' in instanceof check", prototype);
    return inherits_from(iso, as_object(v), as_object(prototype));
}

Value function_has_instance(Isolate *iso, Value receiver, Args args)
{
    return ordinary_has_instance(iso, receiver, arg(args, 0));
}

// #sec-speciesconstructor
Value species_constructor(Isolate *iso, Object *o, Object *default_constructor)
{
    Value constructor = TRY(object_get(iso, o, KEY(constructor)));
    if (is_undefined(constructor))
        return from_cell(default_constructor);
    if (!is_object(constructor))
        return throw_type_error(iso, "The .constructor property is not an object");
    Value species = TRY(object_get(iso, as_object(constructor), SYMBOL_KEY(species)));
    if (is_nullish(species))
        return from_cell(default_constructor);
    if (!is_constructor(species))
        return throw_type_error(iso, "object.constructor[Symbol.species] is not a constructor");
    return species;
}

// A hole if the object has no such property.
static Value get_if_present(Isolate *iso, Object *o, Key key)
{
    Lookup found = lookup_name(iso, o, key);
    if (!found.holder)
        return VALUE_HOLE;
    if (found.slot != NOT_FOUND && !(found.flags & PROPERTY_ACCESSOR))
        return object_read(found.holder, (uint32_t)found.slot);
    return TRY_BOOL(object_has_property(iso, o, key)) ? object_get(iso, o, key) : VALUE_HOLE;
}

static Value read_attribute(Isolate *iso, Object *o, Key key, uint8_t attribute,
                            PropertyDescriptor *descriptor)
{
    Value v = TRY(get_if_present(iso, o, key));
    if (!is_hole(v)) {
        descriptor->present |= attribute;
        descriptor->attributes |= to_boolean(v) ? attribute : 0;
    }
    return VALUE_UNDEFINED;
}

static Value read_accessor(Isolate *iso, Object *o, Key key, const char *role)
{
    Value v = TRY(get_if_present(iso, o, key));
    if (!is_hole(v) && !is_undefined(v) && !is_callable(v))
        return throw_type_error(iso, "%s must be a function: %V", role, v);
    return v;
}

// #sec-topropertydescriptor
Value to_property_descriptor(Isolate *iso, Value v, PropertyDescriptor *descriptor)
{
    if (!is_object(v))
        return throw_type_error(iso, "Property description must be an object: %V", v);
    Object *o = as_object(v);
    *descriptor = (PropertyDescriptor){0};
    TRY(read_attribute(iso, o, KEY(enumerable), ENUMERABLE, descriptor));
    TRY(read_attribute(iso, o, KEY(configurable), CONFIGURABLE, descriptor));
    descriptor->value = TRY(get_if_present(iso, o, KEY(value)));
    TRY(read_attribute(iso, o, KEY(writable), WRITABLE, descriptor));
    descriptor->getter = TRY(read_accessor(iso, o, KEY(get), "Getter"));
    descriptor->setter = TRY(read_accessor(iso, o, KEY(set), "Setter"));
    if (is_accessor_descriptor(descriptor) && is_data_descriptor(descriptor))
        return throw_type_error(iso,
                                "Invalid property descriptor. Cannot both specify accessors and a value or "
                                "writable attribute, %V",
                                v);
    return VALUE_UNDEFINED;
}

static void *make_data_descriptor_shape(Isolate *iso)
{
    static const Atom names[] = {ATOM_value, ATOM_writable, ATOM_enumerable, ATOM_configurable};
    Shape *shape =
        shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype), ARRAY_LENGTH(names));
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        shape = shape_add(iso, shape, atom_key(names[i]), ALL_ATTRIBUTES);
    return shape;
}

// A hole if the attribute is absent.
static Value attribute_value(const PropertyDescriptor *descriptor, uint8_t attribute)
{
    return descriptor->present & attribute ? from_bool(descriptor->attributes & attribute) : VALUE_HOLE;
}

Value visible_accessor_function(Isolate *iso, Value function)
{
    if (is_hole(function) || !(is_builtin(function, INTRINSIC_FunctionPrototype, ATOM_caller) ||
                               is_builtin(function, INTRINSIC_FunctionPrototype, ATOM_arguments)))
        return function;
    return from_cell(
        realm_intrinsic(iso, ((Callable *)as_object(function))->realm, INTRINSIC_ThrowTypeError));
}

// #sec-frompropertydescriptor
Object *from_property_descriptor(Isolate *iso, const PropertyDescriptor *descriptor)
{
    Value writable = attribute_value(descriptor, WRITABLE),
          enumerable = attribute_value(descriptor, ENUMERABLE),
          configurable = attribute_value(descriptor, CONFIGURABLE);
    if (!is_hole(descriptor->value) && descriptor->present == ALL_ATTRIBUTES) {
        Object *o = object_with_shape(
            iso, realm_cached(iso, CACHE_data_descriptor_shape, make_data_descriptor_shape));
        const Value slots[] = {descriptor->value, writable, enumerable, configurable};
        memcpy(object_inline_slots(o), slots, sizeof slots);
        return o;
    }
    static const Atom names[] = {ATOM_value, ATOM_writable,   ATOM_get,
                                 ATOM_set,   ATOM_enumerable, ATOM_configurable};
    const Value fields[] = {descriptor->value,
                            writable,
                            visible_accessor_function(iso, descriptor->getter),
                            visible_accessor_function(iso, descriptor->setter),
                            enumerable,
                            configurable};
    Object *o = plain_object_new(iso);
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++)
        if (!is_hole(fields[i]))
            object_add_property(iso, o, atom_key(names[i]), fields[i], ALL_ATTRIBUTES);
    return o;
}

Value set_ignoring_prototype(Isolate *iso, Value receiver, Object *home, Key key, Value value)
{
    if (!is_object(receiver))
        return throw_type_error(iso, "Cannot set property %K of %V, which is not an object", key, receiver);
    Object *o = as_object(receiver);
    if (o == home)
        return throw_type_error(iso, "Cannot assign to read only property '%K' of object '%V'", key,
                                receiver);
    if (TRY_BOOL(has_own_property(iso, o, key)))
        TRY(object_set(iso, o, key, value, OR_THROW));
    else
        TRY(create_data_property(iso, o, key, value, OR_THROW));
    return VALUE_UNDEFINED;
}

bool can_be_held_weakly(Value v)
{
    return is_object(v) || (is_symbol(v) && !(as_cell(v)->flags & SYMBOL_REGISTERED));
}
