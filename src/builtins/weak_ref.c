// weak_ref.c: WeakRef and FinalizationRegistry.
#include "builtins/builtins.h"
#include "vm/weak_references.h"

// #sec-weak-ref-target
static Value weak_ref_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "WeakRef"));
    Value target = arg(args, 0);
    if (!can_be_held_weakly(target))
        return throw_type_error(iso, "Invalid WeakRef constructor: invalid target: %V", target);
    WeakRef *ref =
        as_pointer(TRY(create_from_constructor(iso, new_target, CLASS_WeakRef, INTRINSIC_WeakRefPrototype)));
    STORE(iso, ref, target, target);
    TRY(weak_ref_deref(iso, ref));
    return from_cell(ref);
}

static Value weak_ref_prototype_deref(Isolate *iso, Value receiver, Args args)
{
    return weak_ref_deref(iso, THIS_OF(WeakRef, "WeakRef.prototype.deref"));
}

// #sec-finalization-registry-cleanup-callback
static Value registry_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "FinalizationRegistry"));
    if (!is_callable(arg(args, 0)))
        return throw_type_error(iso, "FinalizationRegistry: cleanup must be callable");
    FinalizationRegistry *registry = as_pointer(TRY(create_from_constructor(
        iso, new_target, CLASS_FinalizationRegistry, INTRINSIC_FinalizationRegistryPrototype)));
    STORE(iso, registry, callback, arg(args, 0));
    return from_cell(registry);
}

static Value require_token(Isolate *iso, Value token)
{
    return can_be_held_weakly(token) ? token : throw_type_error(iso, "Invalid unregisterToken ('%V')", token);
}

static Value registry_register(Isolate *iso, Value receiver, Args args)
{
    FinalizationRegistry *registry = THIS_OF(FinalizationRegistry, "FinalizationRegistry.prototype.register");
    Value target = arg(args, 0), held = arg(args, 1), token = arg(args, 2);
    if (!can_be_held_weakly(target))
        return throw_type_error(iso, "FinalizationRegistry.prototype.register: invalid target");
    if (same_bits(target, held))
        return throw_type_error(
            iso, "FinalizationRegistry.prototype.register: target and holdings must not be same");
    token = is_undefined(token) ? VALUE_HOLE : TRY(require_token(iso, token));
    return registry_add(iso, registry, target, held, token);
}

static Value registry_unregister(Isolate *iso, Value receiver, Args args)
{
    FinalizationRegistry *registry =
        THIS_OF(FinalizationRegistry, "FinalizationRegistry.prototype.unregister");
    return from_bool(registry_remove(iso, registry, TRY(require_token(iso, arg(args, 0)))));
}

static const PropertySpec weak_ref_properties[] = {PROTOTYPE(WeakRef)};
static const PropertySpec weak_ref_prototype_properties[] = {
    CONSTRUCTOR(WeakRef),
    METHOD(ATOM_deref, weak_ref_prototype_deref, 0),
    TO_STRING_TAG(ATOM_WeakRef),
};
static const PropertySpec registry_properties[] = {PROTOTYPE(FinalizationRegistry)};
static const PropertySpec registry_prototype_properties[] = {
    CONSTRUCTOR(FinalizationRegistry),
    METHOD(ATOM_register, registry_register, 2),
    METHOD(ATOM_unregister, registry_unregister, 1),
    TO_STRING_TAG(ATOM_FinalizationRegistry),
};

const IntrinsicSpec WeakRef_spec = {PROPERTIES(weak_ref_properties),
                                    AS_CONSTRUCTOR(ATOM_WeakRef, weak_ref_constructor, 1)};
const IntrinsicSpec WeakRefPrototype_spec = {PROPERTIES(weak_ref_prototype_properties)};
const IntrinsicSpec FinalizationRegistry_spec = {
    PROPERTIES(registry_properties), AS_CONSTRUCTOR(ATOM_FinalizationRegistry, registry_constructor, 1)};
const IntrinsicSpec FinalizationRegistryPrototype_spec = {PROPERTIES(registry_prototype_properties)};
