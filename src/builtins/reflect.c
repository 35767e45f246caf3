// reflect.c: the Reflect namespace. #sec-reflect-object
#include "builtins/function.h"
#include "builtins/object.h"

static Value require_target(Isolate *iso, Args args)
{
    if (is_object(arg(args, 0)))
        return arg(args, 0);
    const NativeFunction *function = args_callee(args);
    return throw_type_error(iso, "Reflect.%V called on non-object", atom_value(function->name));
}

#define TRY_TARGET() as_object(TRY(require_target(iso, args)))

static Value reflect_define_property(Isolate *iso, Value receiver, Args args)
{
    return define_from_object(iso, TRY_TARGET(), arg(args, 1), arg(args, 2), RETURN_FALSE);
}

static Value reflect_delete_property(Isolate *iso, Value receiver, Args args)
{
    Object *target = TRY_TARGET();
    return object_delete(iso, target, TRY_KEY(to_property_key(iso, arg(args, 1))), RETURN_FALSE);
}

static Value reflect_apply(Isolate *iso, Value receiver, Args args)
{
    if (!is_callable(arg(args, 0)))
        return throw_applied_non_function(iso, "apply", arg(args, 0));
    return call_with_array_like(iso, arg(args, 0), arg(args, 1), arg(args, 2));
}

static Value reflect_construct(Isolate *iso, Value receiver, Args args)
{
    Value target = arg(args, 0), new_target = args.count > 2 ? args.items[2] : target;
    if (!is_constructor(target) || !is_constructor(new_target))
        return throw_type_error(iso, "%V is not a constructor", is_constructor(target) ? new_target : target);
    Args list;
    TRY(borrow_list_from_array_like(iso, arg(args, 1), &list));
    return construct(iso, target, new_target, list);
}

static Value reflect_get(Isolate *iso, Value receiver, Args args)
{
    Object *target = TRY_TARGET();
    Key key = TRY_KEY(to_property_key(iso, arg(args, 1)));
    return object_get_with_receiver(iso, target, key, args.items[args.count > 2 ? 2 : 0]);
}

static Value reflect_get_own_property_descriptor(Isolate *iso, Value receiver, Args args)
{
    return own_property_as_object(iso, TRY_TARGET(), arg(args, 1));
}

static Value reflect_get_prototype_of(Isolate *iso, Value receiver, Args args)
{
    return object_get_prototype(iso, TRY_TARGET());
}

static Value reflect_has(Isolate *iso, Value receiver, Args args)
{
    Object *target = TRY_TARGET();
    return object_has_property(iso, target, TRY_KEY(to_property_key(iso, arg(args, 1))));
}

static Value reflect_is_extensible(Isolate *iso, Value receiver, Args args)
{
    return object_is_extensible(iso, TRY_TARGET());
}

static Value reflect_own_keys(Isolate *iso, Value receiver, Args args)
{
    return own_keys_as_array(iso, TRY_TARGET(), LIST_STRINGS | LIST_SYMBOLS);
}

static Value reflect_prevent_extensions(Isolate *iso, Value receiver, Args args)
{
    return object_prevent_extensions(iso, TRY_TARGET(), RETURN_FALSE);
}

static Value reflect_set(Isolate *iso, Value receiver, Args args)
{
    Object *target = TRY_TARGET();
    Key key = TRY_KEY(to_property_key(iso, arg(args, 1)));
    return object_set_with_receiver(iso, target, key, arg(args, 2), args.items[args.count > 3 ? 3 : 0],
                                    RETURN_FALSE);
}

static Value reflect_set_prototype_of(Isolate *iso, Value receiver, Args args)
{
    Object *target = TRY_TARGET();
    return object_set_prototype(iso, target, as_prototype(TRY(require_prototype(iso, arg(args, 1)))),
                                RETURN_FALSE);
}

static const PropertySpec properties[] = {
    METHOD(ATOM_defineProperty, reflect_define_property, 3),
    METHOD(ATOM_deleteProperty, reflect_delete_property, 2),
    METHOD(ATOM_apply, reflect_apply, 3),
    METHOD(ATOM_construct, reflect_construct, 2),
    METHOD(ATOM_get, reflect_get, 2),
    METHOD(ATOM_getOwnPropertyDescriptor, reflect_get_own_property_descriptor, 2),
    METHOD(ATOM_getPrototypeOf, reflect_get_prototype_of, 1),
    METHOD(ATOM_has, reflect_has, 2),
    METHOD(ATOM_isExtensible, reflect_is_extensible, 1),
    METHOD(ATOM_ownKeys, reflect_own_keys, 1),
    METHOD(ATOM_preventExtensions, reflect_prevent_extensions, 1),
    METHOD(ATOM_set, reflect_set, 3),
    METHOD(ATOM_setPrototypeOf, reflect_set_prototype_of, 2),
    TO_STRING_TAG(ATOM_Reflect),
};

const IntrinsicSpec Reflect_spec = {PROPERTIES(properties)};
