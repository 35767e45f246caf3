// promise.c: the Promise constructor and prototype.
#include "vm/promise.h"

#include "builtins/builtins.h"
#include "builtins/promise_combinators.h"

// #sec-promise-executor
static Value promise_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = args_new_target(args), executor = arg(args, 0);
    if (is_undefined(new_target))
        return throw_type_error(iso, "Promise constructor cannot be invoked without 'new'");
    if (!is_callable(executor))
        return throw_type_error(iso, "Promise resolver %V is not a function", executor);
    Promise *promise = as_pointer(new_target) == args_callee(args)
                           ? promise_new(iso)
                           : as_pointer(TRY(create_from_constructor(iso, new_target, CLASS_Promise,
                                                                    INTRINSIC_PromisePrototype)));
    PromiseCapability capability = promise_resolving_functions(iso, promise);
    if (is_exception(CALL(iso, executor, VALUE_UNDEFINED, capability.resolve, capability.reject)))
        TRY(capability_reject(iso, capability, TRY(catch_exception(iso))));
    return capability.promise;
}

static Value this_capability(Isolate *iso, Value receiver, Args args, PromiseCapability *capability)
{
    if (!is_object(receiver))
        return throw_type_error(iso, "Promise.%V called on non-object", callee_name(args));
    return new_promise_capability(iso, receiver, capability);
}

static Value promise_static_resolve(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(receiver))
        return throw_type_error(iso, "PromiseResolve called on non-object");
    return to_promise_of(iso, receiver, arg(args, 0));
}

static Value promise_static_reject(Isolate *iso, Value receiver, Args args)
{
    PromiseCapability capability;
    TRY(this_capability(iso, receiver, args, &capability));
    TRY(capability_reject(iso, capability, arg(args, 0)));
    return capability.promise;
}

static Value promise_combine(Isolate *iso, Value receiver, Args args)
{
    PromiseCapability capability;
    TRY(this_capability(iso, receiver, args, &capability));
    capability_expose(iso, &capability);
    if (is_exception(combine_promises(iso, callee_variant(args), receiver, capability, arg(args, 0))))
        TRY(capability_reject(iso, capability, TRY(catch_exception(iso))));
    return capability.promise;
}

static Value promise_with_resolvers(Isolate *iso, Value receiver, Args args)
{
    PromiseCapability capability;
    TRY(this_capability(iso, receiver, args, &capability));
    capability_expose(iso, &capability);
    Object *result = plain_object_new(iso);
    object_add_property(iso, result, KEY(promise), capability.promise, ALL_ATTRIBUTES);
    object_add_property(iso, result, KEY(resolve), capability.resolve, ALL_ATTRIBUTES);
    object_add_property(iso, result, KEY(reject), capability.reject, ALL_ATTRIBUTES);
    return from_cell(result);
}

static Value promise_try(Isolate *iso, Value receiver, Args args)
{
    PromiseCapability capability;
    TRY(this_capability(iso, receiver, args, &capability));
    Value result = call(iso, arg(args, 0), VALUE_UNDEFINED, args_from(args, 1));
    if (is_exception(result))
        TRY(capability_reject(iso, capability, TRY(catch_exception(iso))));
    else
        TRY(capability_resolve(iso, capability, result));
    return capability.promise;
}

static Value promise_prototype_then(Isolate *iso, Value receiver, Args args)
{
    return promise_then_by_species(iso, THIS_OF(Promise, "Promise.prototype.then"), arg(args, 0),
                                   arg(args, 1));
}

static Value promise_catch(Isolate *iso, Value receiver, Args args)
{
    return invoke_then(iso, receiver, ARGS(VALUE_UNDEFINED, arg(args, 0)));
}

static Value return_data(Isolate *iso, Value receiver, Args args) { return callee_data(args); }
static Value throw_data(Isolate *iso, Value receiver, Args args)
{
    return throw_value(iso, callee_data(args));
}

// The callee's `data` is the callback, and its `extra` the constructor.
static Value run_finally(Isolate *iso, Args args, Entry pass_on)
{
    NativeFunction *self = args_callee(args);
    Value promise = TRY(to_promise_of(iso, self->extra, TRY(CALL(iso, self->data, VALUE_UNDEFINED))));
    return invoke_then(iso, promise,
                       ARGS(from_cell(native_function_new(iso, pass_on, ATOM_empty, 0, arg(args, 0)))));
}

static Value then_finally(Isolate *iso, Value receiver, Args args)
{
    return run_finally(iso, args, return_data);
}
static Value catch_finally(Isolate *iso, Value receiver, Args args)
{
    return run_finally(iso, args, throw_data);
}

static Value finally_handler(Isolate *iso, Entry entry, Value callback, Value constructor)
{
    if (!is_callable(callback))
        return callback;
    NativeFunction *handler = native_function_new(iso, entry, ATOM_empty, 1, callback);
    STORE(iso, handler, extra, constructor);
    return from_cell(handler);
}

static Value promise_finally(Isolate *iso, Value receiver, Args args)
{
    if (!is_object(receiver))
        return throw_type_error(iso, "Promise.prototype.finally called on non-object");
    Value constructor = TRY(species_constructor(iso, as_object(receiver), intrinsic(iso, INTRINSIC_Promise)));
    Value on_fulfilled = finally_handler(iso, then_finally, arg(args, 0), constructor);
    Value on_rejected = finally_handler(iso, catch_finally, arg(args, 0), constructor);
    return invoke_then(iso, receiver, ARGS(on_fulfilled, on_rejected));
}

static const PropertySpec promise_properties[] = {
    PROTOTYPE(Promise),
    METHOD_VARIANT(ATOM_all, promise_combine, 1, COMBINE_ALL),
    METHOD_VARIANT(ATOM_allSettled, promise_combine, 1, COMBINE_ALL_SETTLED),
    METHOD_VARIANT(ATOM_any, promise_combine, 1, COMBINE_ANY),
    METHOD_VARIANT(ATOM_race, promise_combine, 1, COMBINE_RACE),
    METHOD(ATOM_resolve, promise_static_resolve, 1),
    METHOD(ATOM_reject, promise_static_reject, 1),
    METHOD(ATOM_withResolvers, promise_with_resolvers, 0),
    METHOD(ATOM_try, promise_try, 1),
    GETTER(SYM_species, return_receiver),
};

static const PropertySpec promise_prototype_properties[] = {
    CONSTRUCTOR(Promise),
    METHOD(ATOM_then, promise_prototype_then, 2),
    METHOD(ATOM_catch, promise_catch, 1),
    METHOD(ATOM_finally, promise_finally, 1),
    TO_STRING_TAG(ATOM_Promise),
};

const IntrinsicSpec Promise_spec = {PROPERTIES(promise_properties),
                                    AS_CONSTRUCTOR(ATOM_Promise, promise_constructor, 1)};
const IntrinsicSpec PromisePrototype_spec = {PROPERTIES(promise_prototype_properties)};
