// runtime_classes.c: classes, methods and `super`.
#include "interpreter/runtime.h"

Value runtime_get_prototype(Isolate *iso, Value receiver, Args args)
{
    Object *prototype = object_prototype(as_object(args.items[0]));
    return prototype ? from_cell(prototype) : VALUE_NULL;
}

Value runtime_set_function_name(Isolate *iso, Value receiver, Args args)
{
    return set_function_name(iso, as_object(args.items[0]), TRY_KEY(to_property_key(iso, args.items[1])),
                             ROLE_PLAIN);
}

Value runtime_define_method(Isolate *iso, Value receiver, Args args)
{
    Key key = TRY_KEY(to_property_key(iso, args.items[1]));
    Value function = args.items[2];
    MethodFlags flags = (MethodFlags)as_int(args.items[3]);
    FunctionRole role = flags & METHOD_GETTER   ? ROLE_GETTER
                        : flags & METHOD_SETTER ? ROLE_SETTER
                                                : ROLE_PLAIN;
    if (flags & METHOD_NEEDS_NAME)
        TRY(set_function_name(iso, as_object(function), key, role));
    uint8_t attributes = CONFIGURABLE | (flags & METHOD_ENUMERABLE ? ENUMERABLE : 0);
    PropertyDescriptor descriptor =
        role == ROLE_PLAIN ? data_descriptor(function, attributes | WRITABLE)
                           : accessor_descriptor(role == ROLE_GETTER ? function : VALUE_HOLE,
                                                 role == ROLE_SETTER ? function : VALUE_HOLE, attributes);
    return object_define_own_property(iso, as_object(args.items[0]), key, &descriptor, OR_THROW);
}

// An object or null.
static Value inherited_prototype(Isolate *iso, Value heritage)
{
    if (is_hole(heritage))
        return from_cell(intrinsic(iso, INTRINSIC_ObjectPrototype));
    if (is_null(heritage))
        return heritage;
    if (!is_constructor(heritage))
        return throw_type_error(iso, "Class extends value %V is not a constructor or null", heritage);
    Value prototype = TRY(object_get(iso, as_object(heritage), KEY(prototype)));
    if (!is_object(prototype) && !is_null(prototype))
        return throw_type_error(iso, "Class extends value does not have valid prototype property %V",
                                prototype);
    return prototype;
}

// #sec-runtime-semantics-classdefinitionevaluation
Value runtime_new_class(Isolate *iso, Value receiver, Args args)
{
    Value constructor = args.items[0], heritage = args.items[1],
          parent = TRY(inherited_prototype(iso, heritage));
    Object *prototype = object_new(iso, CLASS_Object, is_null(parent) ? NULL : as_object(parent));
    TRY(define_value(iso, as_object(constructor), KEY(prototype), from_cell(prototype), 0));
    TRY(define_value(iso, prototype, KEY(constructor), constructor, HIDDEN));
    if (!is_hole(heritage) && !is_null(heritage))
        TRY(ordinary_set_prototype(iso, as_object(constructor), as_object(heritage), OR_THROW));
    return from_cell(prototype);
}

Value runtime_new_private_name(Isolate *iso, Value receiver, Args args)
{
    return from_cell(symbol_new(iso, args.items[0], SYMBOL_PRIVATE));
}

Value runtime_set_super(Isolate *iso, Value receiver, Args args)
{
    if (is_null(args.items[0]))
        return throw_type_error(iso, "Cannot set properties of null (setting '%V')", args.items[1]);
    Key key = TRY_KEY(to_property_key(iso, args.items[1]));
    return object_set_with_receiver(iso, as_object(args.items[0]), key, args.items[2], args.items[3],
                                    is_true(args.items[4]) ? OR_THROW : RETURN_FALSE);
}
