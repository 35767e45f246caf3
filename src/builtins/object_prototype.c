// object_prototype.c: Object.prototype, with the legacy accessor methods.
#include "builtins/object.h"

#include "vm/describe.h"

// #sec-object.prototype.__defineGetter__ and #sec-object.prototype.__defineSetter__
static Value define_accessor(Isolate *iso, Value receiver, Args args)
{
    bool is_getter = callee_variant(args) == ROLE_GETTER;
    Object *o = as_object(TRY(to_object(iso, receiver)));
    Value function = arg(args, 1);
    if (!is_callable(function))
        return throw_type_error(iso, "Object.prototype.__define%s__: Expecting function",
                                is_getter ? "Getter" : "Setter");
    PropertyDescriptor descriptor = accessor_descriptor(
        is_getter ? function : VALUE_HOLE, is_getter ? VALUE_HOLE : function, ENUMERABLE | CONFIGURABLE);
    TRY(object_define_own_property(iso, o, TRY_KEY(to_property_key(iso, arg(args, 0))), &descriptor,
                                   OR_THROW));
    return VALUE_UNDEFINED;
}

// #sec-object.prototype.__lookupGetter__ and #sec-object.prototype.__lookupSetter__
static Value look_up_accessor(Isolate *iso, Value receiver, Args args)
{
    Value o = TRY(to_object(iso, receiver));
    Key key = TRY_KEY(to_property_key(iso, arg(args, 0)));
    for (uint32_t proxies = 0; !is_null(o); o = TRY(next_in_chain(iso, as_object(o), &proxies))) {
        PropertyDescriptor descriptor;
        if (TRY_BOOL(object_get_own_property(iso, as_object(o), key, &descriptor))) {
            Value function = callee_variant(args) == ROLE_GETTER ? descriptor.getter : descriptor.setter;
            return is_hole(function) ? VALUE_UNDEFINED : visible_accessor_function(iso, function);
        }
    }
    return VALUE_UNDEFINED;
}

// #sec-object.prototype.hasownproperty
Value object_prototype_has_own_property(Isolate *iso, Value receiver, Args args)
{
    Key key = TRY_KEY(to_property_key(iso, arg(args, 0)));
    return has_own_property(iso, as_object(TRY(to_object(iso, receiver))), key);
}

// #sec-object.prototype.isprototypeof
static Value is_prototype_of(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(arg(args, 0)))
        return VALUE_FALSE;
    return inherits_from(iso, as_object(arg(args, 0)), as_object(TRY(to_object(iso, receiver))));
}

// #sec-object.prototype.propertyisenumerable
static Value property_is_enumerable(Isolate *iso, Value receiver, Args args)
{
    Key key = TRY_KEY(to_property_key(iso, arg(args, 0)));
    Object *o = as_object(TRY(to_object(iso, receiver)));
    PropertyDescriptor descriptor;
    return from_bool(TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)) &&
                     descriptor.attributes & ENUMERABLE);
}

// Libraries compare these results all the time, so they are atoms.
static Value tagged_name(Atom tag)
{
    switch (tag) {
    case ATOM_Arguments: return ATOM_STRING(object_Arguments);
    case ATOM_Array: return ATOM_STRING(object_Array);
    case ATOM_Boolean: return ATOM_STRING(object_Boolean);
    case ATOM_Date: return ATOM_STRING(object_Date);
    case ATOM_Error: return ATOM_STRING(object_Error);
    case ATOM_Function: return ATOM_STRING(object_Function);
    case ATOM_Number: return ATOM_STRING(object_Number);
    case ATOM_RegExp: return ATOM_STRING(object_RegExp);
    case ATOM_String: return ATOM_STRING(object_String);
    default: return ATOM_STRING(object_Object);
    }
}

static Atom primitive_builtin_tag(Value v)
{
    return is_string(v)    ? ATOM_String
           : is_number(v)  ? ATOM_Number
           : is_boolean(v) ? ATOM_Boolean
                           : ATOM_Object;
}

// Whether a look-up of [Symbol.toStringTag] from here is sure to find nothing, and to run no script.
static bool lacks_string_tag(const Object *o)
{
    for (; o; o = object_prototype(o))
        if (object_class(o) == CLASS_Proxy || shape_find(o->shape, SYMBOL_KEY(toStringTag)) != NOT_FOUND)
            return false;
    return true;
}

// #sec-object.prototype.tostring
Value object_prototype_to_string(Isolate *iso, Value receiver, Args args)
{
    if (is_nullish(receiver))
        return is_null(receiver) ? ATOM_STRING(object_Null) : ATOM_STRING(object_Undefined);
    if (!is_object(receiver) && lacks_string_tag(primitive_prototype(iso, receiver)))
        return tagged_name(primitive_builtin_tag(receiver));
    Object *o = as_object(TRY(to_object(iso, receiver)));
    Atom fallback = object_class(o) == CLASS_Proxy && TRY_BOOL(is_array(iso, receiver))
                        ? ATOM_Array
                        : object_builtin_tag(o);
    Value tag = TRY(object_get(iso, o, SYMBOL_KEY(toStringTag)));
    return is_string(tag) ? format_string(iso, "[object %V]", tag) : tagged_name(fallback);
}

// #sec-object.prototype.valueof
static Value value_of(Isolate *iso, Value receiver, Args args) { return to_object(iso, receiver); }

// #sec-get-object.prototype.__proto__
static Value get_proto(Isolate *iso, Value receiver, Args args)
{
    return object_get_prototype(iso, as_object(TRY(to_object(iso, receiver))));
}

// #sec-set-object.prototype.__proto__
static Value set_proto(Isolate *iso, Value receiver, Args args)
{
    if (is_nullish(receiver))
        return throw_type_error(iso, "set Object.prototype.__proto__ called on null or undefined");
    Value prototype = arg(args, 0);
    if (is_object(receiver) && (is_object(prototype) || is_null(prototype)))
        TRY(object_set_prototype(iso, as_object(receiver), as_prototype(prototype), OR_THROW));
    return VALUE_UNDEFINED;
}

// #sec-object.prototype.tolocalestring
static Value to_locale_string(Isolate *iso, Value receiver, Args args)
{
    if (is_nullish(receiver))
        return throw_type_error(iso, "Object.prototype.toLocaleString called on null or undefined");
    return CALL(iso, TRY(get_property(iso, receiver, KEY(toString))), receiver);
}

static const PropertySpec properties[] = {
    CONSTRUCTOR(Object),
    METHOD_VARIANT(ATOM___defineGetter__, define_accessor, 2, ROLE_GETTER),
    METHOD_VARIANT(ATOM___defineSetter__, define_accessor, 2, ROLE_SETTER),
    METHOD(ATOM_hasOwnProperty, object_prototype_has_own_property, 1),
    METHOD_VARIANT(ATOM___lookupGetter__, look_up_accessor, 1, ROLE_GETTER),
    METHOD_VARIANT(ATOM___lookupSetter__, look_up_accessor, 1, ROLE_SETTER),
    METHOD(ATOM_isPrototypeOf, is_prototype_of, 1),
    METHOD(ATOM_propertyIsEnumerable, property_is_enumerable, 1),
    METHOD(ATOM_toString, object_prototype_to_string, 0),
    METHOD(ATOM_valueOf, value_of, 0),
    ACCESSOR(ATOM___proto__, get_proto, set_proto),
    METHOD(ATOM_toLocaleString, to_locale_string, 0),
};

const IntrinsicSpec ObjectPrototype_spec = {.class_id = CLASS_ImmutablePrototype, PROPERTIES(properties)};
