// proxy.c: proxies, their internal methods, and the invariants that those enforce on traps.
// #sec-proxy-object-internal-methods-and-internal-slots
#include "builtins/object.h"

#include "vm/collection.h"

// A trap may revoke its proxy, so all that an internal method needs is read first.
typedef struct {
    Object *target;
    Value handler, function;
} Trap;

// Whether the handler has the trap.
static Value find_trap(Isolate *iso, const Object *o, Key name, Trap *trap)
{
    const Proxy *proxy = (const Proxy *)o;
    *trap = (Trap){proxy->target, from_cell(proxy->handler), VALUE_UNDEFINED};
    // Proxies that are each other's handlers can take exponential time without running a script.
    if (guard_stack_exhausted(&iso->guard) || guard_should_stop(&iso->guard))
        return throw_guard_failure(iso);
    if (!proxy->handler)
        return throw_type_error(iso, "Cannot perform '%K' on a proxy that has been revoked", name);
    trap->function = TRY(object_get(iso, proxy->handler, name));
    if (!is_callable(trap->function) && !is_nullish(trap->function))
        return throw_type_error(iso, "'%V' returned for property '%K' of object '%V' is not a function",
                                trap->function, name, trap->handler);
    return from_bool(!is_nullish(trap->function));
}

// A cycle of proxies without traps must use up the stack, or it would never end.
static ALWAYS_INLINE Value not_as_tail_call(Value result)
{
    KEEP_ALIVE(result.bits);
    return result;
}

// Declares `trap`, and returns `fallback` if the handler lacks it.
#define TRAP_OR_RETURN(name, fallback)                  \
    Trap trap;                                          \
    if (!TRY_BOOL(find_trap(iso, o, KEY(name), &trap))) \
    return not_as_tail_call(fallback)
#define CALL_TRAP(...) TRY(CALL(iso, trap.function, trap.handler, from_cell(trap.target), ##__VA_ARGS__))

static bool is_configurable(const PropertyDescriptor *descriptor)
{
    return descriptor->attributes & CONFIGURABLE;
}
static bool is_writable(const PropertyDescriptor *descriptor) { return descriptor->attributes & WRITABLE; }

// Whether the descriptor gives this attribute as false.
static bool denies(const PropertyDescriptor *descriptor, uint8_t attribute)
{
    return descriptor->present & ~descriptor->attributes & attribute;
}

// Whether the target is free to have, or does have, this prototype.
static Value may_have_prototype(Isolate *iso, Object *target, Value prototype)
{
    return from_bool(TRY_BOOL(object_is_extensible(iso, target)) ||
                     same_bits(TRY(object_get_prototype(iso, target)), prototype));
}

static Value proxy_get_prototype(Isolate *iso, Object *o)
{
    TRAP_OR_RETURN(getPrototypeOf, object_get_prototype(iso, trap.target));
    Value prototype = CALL_TRAP();
    if (!is_object(prototype) && !is_null(prototype))
        return throw_type_error(iso, "'getPrototypeOf' on proxy: trap returned neither object nor null");
    if (!TRY_BOOL(may_have_prototype(iso, trap.target, prototype)))
        return throw_type_error(iso, "'getPrototypeOf' on proxy: proxy target is non-extensible but the trap "
                                     "did not return its actual prototype");
    return prototype;
}

static Value proxy_set_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    TRAP_OR_RETURN(setPrototypeOf, object_set_prototype(iso, trap.target, prototype, refusal));
    if (!to_boolean(CALL_TRAP(from_object_or_null(prototype))))
        return REFUSE(iso, refusal,
                      "'setPrototypeOf' on proxy: trap returned falsish for property 'undefined'");
    if (!TRY_BOOL(may_have_prototype(iso, trap.target, from_object_or_null(prototype))))
        return throw_type_error(iso, "'setPrototypeOf' on proxy: trap returned truish for setting a new "
                                     "prototype on the non-extensible proxy target");
    return VALUE_TRUE;
}

static Value proxy_is_extensible(Isolate *iso, Object *o)
{
    TRAP_OR_RETURN(isExtensible, object_is_extensible(iso, trap.target));
    bool claimed = to_boolean(CALL_TRAP());
    Value actual = TRY(object_is_extensible(iso, trap.target));
    if (claimed != is_true(actual))
        return throw_type_error(iso,
                                "'isExtensible' on proxy: trap result does not reflect extensibility of "
                                "proxy target (which is '%V')",
                                actual);
    return actual;
}

static Value proxy_prevent_extensions(Isolate *iso, Object *o, OnRefusal refusal)
{
    TRAP_OR_RETURN(preventExtensions, object_prevent_extensions(iso, trap.target, refusal));
    if (!to_boolean(CALL_TRAP()))
        return REFUSE(iso, refusal, "'preventExtensions' on proxy: trap returned falsish");
    if (TRY_BOOL(object_is_extensible(iso, trap.target)))
        return throw_type_error(
            iso, "'preventExtensions' on proxy: trap returned truish but the proxy target is extensible");
    return VALUE_TRUE;
}

// For a trap that says that a property is absent. Each message takes the key.
static Value check_may_be_absent(Isolate *iso, Object *target, Key key, const char *if_fixed,
                                 const char *if_not_extensible)
{
    PropertyDescriptor actual;
    if (!TRY_BOOL(object_get_own_property(iso, target, key, &actual)))
        return VALUE_UNDEFINED;
    if (!is_configurable(&actual))
        return throw_type_error(iso, if_fixed, key);
    return TRY_BOOL(object_is_extensible(iso, target)) ? VALUE_UNDEFINED
                                                       : throw_type_error(iso, if_not_extensible, key);
}

static Value or_undefined(Value v) { return is_hole(v) ? VALUE_UNDEFINED : v; }

// #sec-completepropertydescriptor
static PropertyDescriptor completed(const PropertyDescriptor *descriptor)
{
    if (is_accessor_descriptor(descriptor))
        return accessor_descriptor(or_undefined(descriptor->getter), or_undefined(descriptor->setter),
                                   descriptor->attributes);
    return data_descriptor(or_undefined(descriptor->value), descriptor->attributes);
}

static Value proxy_get_own_property(Isolate *iso, Object *o, Key key, PropertyDescriptor *descriptor)
{
    TRAP_OR_RETURN(getOwnPropertyDescriptor, object_get_own_property(iso, trap.target, key, descriptor));
    Value result = CALL_TRAP(key_to_value(iso, key));
    if (is_undefined(result)) {
        TRY(check_may_be_absent(iso, trap.target, key,
                                "'getOwnPropertyDescriptor' on proxy: trap returned undefined for property "
                                "'%K' which is non-configurable in the proxy target",
                                "'getOwnPropertyDescriptor' on proxy: trap returned undefined for property "
                                "'%K' which exists in the non-extensible proxy target"));
        return VALUE_FALSE;
    }
    if (!is_object(result))
        return throw_type_error(iso,
                                "'getOwnPropertyDescriptor' on proxy: trap returned neither object nor "
                                "undefined for property '%K'",
                                key);
    PropertyDescriptor actual;
    bool exists = TRY_BOOL(object_get_own_property(iso, trap.target, key, &actual));
    bool extensible = TRY_BOOL(object_is_extensible(iso, trap.target));
    TRY(to_property_descriptor(iso, result, descriptor));
    *descriptor = completed(descriptor);
    if (!TRY_BOOL(is_compatible_descriptor(iso, extensible, descriptor, exists ? &actual : NULL)))
        return throw_type_error(iso,
                                "'getOwnPropertyDescriptor' on proxy: trap returned descriptor for property "
                                "'%K' that is incompatible with the existing property in the proxy target",
                                key);
    if (is_configurable(descriptor))
        return VALUE_TRUE;
    if (!exists || is_configurable(&actual))
        return throw_type_error(
            iso,
            "'getOwnPropertyDescriptor' on proxy: trap reported non-configurability for property '%K' which "
            "is either non-existent or configurable in the proxy target",
            key);
    if (denies(descriptor, WRITABLE) && is_writable(&actual))
        return throw_type_error(
            iso,
            "'getOwnPropertyDescriptor' on proxy: trap reported non-configurable and non-writable for "
            "property '%K' which is non-configurable, writable in the proxy target",
            key);
    return VALUE_TRUE;
}

static Value proxy_define_own_property(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                                       OnRefusal refusal)
{
    TRAP_OR_RETURN(defineProperty, object_define_own_property(iso, trap.target, key, descriptor, refusal));
    if (!to_boolean(CALL_TRAP(key_to_value(iso, key), from_cell(from_property_descriptor(iso, descriptor)))))
        return REFUSE(iso, refusal, "'defineProperty' on proxy: trap returned falsish for property '%K'",
                      key);
    PropertyDescriptor actual;
    bool exists = TRY_BOOL(object_get_own_property(iso, trap.target, key, &actual));
    bool extensible = TRY_BOOL(object_is_extensible(iso, trap.target));
    if (!exists && !extensible)
        return throw_type_error(iso,
                                "'defineProperty' on proxy: trap returned truish for adding property '%K'  "
                                "to the non-extensible proxy target",
                                key);
    if (exists && !TRY_BOOL(is_compatible_descriptor(iso, extensible, descriptor, &actual)))
        return throw_type_error(iso,
                                "'defineProperty' on proxy: trap returned truish for adding property '%K'  "
                                "that is incompatible with the existing property in the proxy target",
                                key);
    bool is_fixed = exists && !is_configurable(&actual);
    if (!is_fixed && denies(descriptor, CONFIGURABLE))
        return throw_type_error(
            iso,
            "'defineProperty' on proxy: trap returned truish for defining non-configurable property '%K' "
            "which is either non-existent or configurable in the proxy target",
            key);
    if (is_fixed && is_writable(&actual) && denies(descriptor, WRITABLE))
        return throw_type_error(
            iso,
            "'defineProperty' on proxy: trap returned truish for defining non-configurable property '%K' "
            "which cannot be non-writable, unless there exists a corresponding non-configurable, "
            "non-writable own property of the target object.",
            key);
    return VALUE_TRUE;
}

static Value proxy_has_property(Isolate *iso, Object *o, Key key)
{
    TRAP_OR_RETURN(has, object_has_property(iso, trap.target, key));
    if (to_boolean(CALL_TRAP(key_to_value(iso, key))))
        return VALUE_TRUE;
    TRY(check_may_be_absent(
        iso, trap.target, key,
        "'has' on proxy: trap returned falsish for property '%K' which exists in the proxy target as "
        "non-configurable",
        "'has' on proxy: trap returned falsish for property '%K' but the proxy target is not extensible"));
    return VALUE_FALSE;
}

// Whether the target has the property, and it is neither configurable nor writable.
static Value find_frozen_property(Isolate *iso, Object *target, Key key, PropertyDescriptor *actual)
{
    if (object_class(target) <= CLASS_Array && !shape_has(target->shape, SHAPE_IRREGULAR) &&
        !elements_have(target->elements, ELEMENTS_GUARDED))
        return VALUE_FALSE;
    return from_bool(TRY_BOOL(object_get_own_property(iso, target, key, actual)) &&
                     !is_configurable(actual) && !is_writable(actual));
}

static Value proxy_get(Isolate *iso, Object *o, Key key, Value receiver)
{
    TRAP_OR_RETURN(get, object_get_with_receiver(iso, trap.target, key, receiver));
    Value value = CALL_TRAP(key_to_value(iso, key), receiver);
    PropertyDescriptor actual;
    if (!TRY_BOOL(find_frozen_property(iso, trap.target, key, &actual)))
        return value;
    if (is_data_descriptor(&actual) && !TRY_BOOL(same_value(iso, value, actual.value)))
        return throw_type_error(
            iso,
            "'get' on proxy: property '%K' is a read-only and non-configurable data property on the proxy "
            "target but the proxy did not return its actual value (expected '%V' but got '%V')",
            key, actual.value, value);
    if (is_undefined(actual.getter) && !is_undefined(value))
        return throw_type_error(
            iso,
            "'get' on proxy: property '%K' is a non-configurable accessor property on the proxy target and "
            "does not have a getter function, but the trap did not return 'undefined' (got '%V')",
            key, value);
    return value;
}

static Value proxy_set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    TRAP_OR_RETURN(set, object_set_with_receiver(iso, trap.target, key, value, receiver, refusal));
    if (!to_boolean(CALL_TRAP(key_to_value(iso, key), value, receiver)))
        return REFUSE(iso, refusal, "'set' on proxy: trap returned falsish for property '%K'", key);
    PropertyDescriptor actual;
    if (!TRY_BOOL(find_frozen_property(iso, trap.target, key, &actual)))
        return VALUE_TRUE;
    if (is_data_descriptor(&actual) && !TRY_BOOL(same_value(iso, value, actual.value)))
        return throw_type_error(
            iso,
            "'set' on proxy: trap returned truish for property '%K' which exists in the proxy target as a "
            "non-configurable and non-writable data property with a different value",
            key);
    if (is_undefined(actual.setter))
        return throw_type_error(
            iso,
            "'set' on proxy: trap returned truish for property '%K' which exists in the proxy target as a "
            "non-configurable and non-writable accessor property without a setter",
            key);
    return VALUE_TRUE;
}

static Value proxy_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal)
{
    TRAP_OR_RETURN(deleteProperty, object_delete(iso, trap.target, key, refusal));
    if (!to_boolean(CALL_TRAP(key_to_value(iso, key))))
        return REFUSE(iso, refusal, "'deleteProperty' on proxy: trap returned falsish for property '%K'",
                      key);
    TRY(check_may_be_absent(iso, trap.target, key,
                            "'deleteProperty' on proxy: trap returned truish for property '%K' which is "
                            "non-configurable in the proxy target",
                            "'deleteProperty' on proxy: trap returned truish for property '%K' but the proxy "
                            "target is non-extensible"));
    return VALUE_TRUE;
}

// Appends the keys that an ownKeys trap gave, and adds them to `listed` as words.
static Value read_key_list(Isolate *iso, Value list, ValueList *keys, KeyedCollection *listed)
{
    if (!is_object(list))
        return throw_type_error(iso, "CreateListFromArrayLike called on non-object");
    uint64_t length = TRY_LENGTH(length_of_array_like(iso, as_object(list)));
    for (uint64_t i = 0; i < length; i++) {
        TRY(poll_interrupts(iso));
        Value name = TRY(get_index(iso, as_object(list), i));
        if (!is_string(name) && !is_symbol(name))
            return throw_type_error(iso, "%V is not a valid property name", name);
        Value key = TRY(to_property_key(iso, name));
        TRY(value_list_push(iso, keys, key));
        TRY(set_add(iso, listed, key));
    }
    if (collection_size(listed) != length)
        return throw_type_error(iso, "'ownKeys' on proxy: trap returned duplicate entries");
    return VALUE_UNDEFINED;
}

static Value check_key_list(Isolate *iso, Object *target, const KeyedCollection *listed)
{
    bool extensible = TRY_BOOL(object_is_extensible(iso, target));
    ValueList actual = {0};
    TRY(object_own_keys(iso, target, &actual));
    // A missing key is reported only after the target has been asked about them all.
    Value missing = VALUE_HOLE;
    for (uint32_t i = 0; i < actual.count; i++) {
        TRY(poll_interrupts(iso));
        Value key = value_list_at(&actual, i);
        PropertyDescriptor descriptor;
        bool is_fixed = TRY_BOOL(object_get_own_property(iso, target, key_from_word(key), &descriptor)) &&
                        !is_configurable(&descriptor);
        if ((is_fixed || !extensible) && is_hole(missing) && !TRY_BOOL(collection_has(iso, listed, key)))
            missing = key;
    }
    if (!is_hole(missing))
        return throw_type_error(iso, "'ownKeys' on proxy: trap result did not include '%K'",
                                key_from_word(missing));
    if (!extensible && collection_size(listed) > actual.count)
        return throw_type_error(
            iso, "'ownKeys' on proxy: trap returned extra keys but proxy target is non-extensible");
    return VALUE_UNDEFINED;
}

static Value proxy_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    TRAP_OR_RETURN(ownKeys, object_own_keys(iso, trap.target, keys));
    Value list = CALL_TRAP();
    KeyedCollection *listed = set_new(iso);
    TRY(read_key_list(iso, list, keys, listed));
    return check_key_list(iso, trap.target, listed);
}

static Value proxy_construct(Isolate *iso, const Object *o, Args args, Value new_target)
{
    TRAP_OR_RETURN(construct, construct(iso, from_cell(trap.target), new_target, args));
    Value list = TRY(array_from_values(iso, args));
    Value result = CALL_TRAP(list, new_target);
    return is_object(result)
               ? result
               : throw_type_error(iso, "'construct' on proxy: trap returned non-object ('%V')", result);
}

static Value proxy_call(Isolate *iso, Value receiver, Args args)
{
    const Object *o = args_callee(args);
    if (!is_undefined(args_new_target(args)))
        return proxy_construct(iso, o, args, args_new_target(args));
    TRAP_OR_RETURN(apply, call(iso, from_cell(trap.target), receiver, args));
    Value list = TRY(array_from_values(iso, args));
    return CALL_TRAP(receiver, list);
}

static bool claims_every_key(Key key) { return true; }

static const ExoticMethods proxy_methods = {
    .claims_key = claims_every_key,
    .get_own_property = proxy_get_own_property,
    .define_own_property = proxy_define_own_property,
    .has_property = proxy_has_property,
    .get = proxy_get,
    .set = proxy_set,
    .delete_property = proxy_delete,
    .own_keys = proxy_own_keys,
    .get_prototype = proxy_get_prototype,
    .set_prototype = proxy_set_prototype,
    .is_extensible = proxy_is_extensible,
    .prevent_extensions = proxy_prevent_extensions,
};

const ClassInfo Proxy_class = {
    .size = sizeof(Proxy),
    .gc.references = REFERENCES(Proxy, callable.realm, handler),
    .exotic = &proxy_methods,
};

// #sec-proxycreate
Value proxy_new(Isolate *iso, Value target, Value handler)
{
    if (!is_object(target) || !is_object(handler))
        return throw_type_error(iso, "Cannot create proxy with a non-object as target or handler");
    Proxy *proxy = object_with_shape(iso, shape_root(iso, CLASS_Proxy, NULL, 0));
    proxy->callable.object.cell.flags = as_cell(target)->flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR);
    proxy->callable.entry = proxy_call;
    proxy->callable.realm = iso->realm;
    proxy->target = as_object(target);
    proxy->handler = as_object(handler);
    return from_cell(proxy);
}

static Value proxy_constructor(Isolate *iso, Value receiver, Args args)
{
    TRY(require_new(iso, args, "Proxy"));
    return proxy_new(iso, arg(args, 0), arg(args, 1));
}

static Value revoke_proxy(Isolate *iso, Value receiver, Args args)
{
    Proxy *proxy = as_pointer(callee_data(args));
    proxy->target = proxy->handler = NULL;
    return VALUE_UNDEFINED;
}

// #sec-proxy.revocable
static Value proxy_revocable(Isolate *iso, Value receiver, Args args)
{
    Value proxy = TRY(proxy_new(iso, arg(args, 0), arg(args, 1)));
    Value revoke = from_cell(native_function_new(iso, revoke_proxy, ATOM_empty, 0, proxy));
    Object *result = plain_object_new(iso);
    object_add_property(iso, result, KEY(proxy), proxy, ALL_ATTRIBUTES);
    object_add_property(iso, result, KEY(revoke), revoke, ALL_ATTRIBUTES);
    return from_cell(result);
}

static const PropertySpec properties[] = {METHOD(ATOM_revocable, proxy_revocable, 2)};

const IntrinsicSpec Proxy_spec = {AS_CONSTRUCTOR(ATOM_Proxy, proxy_constructor, 2), PROPERTIES(properties)};
