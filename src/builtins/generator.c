// generator.c: the prototypes of generators and async iterators, and the constructors of their functions.
// The variant of `next`, `return` and `throw` is a ResumeMode.
#include "vm/generator.h"

#include "builtins/builtins.h"
#include "builtins/function.h"

static Value generator_method(Isolate *iso, Value receiver, Args args)
{
    Coroutine *generator = as_object_of(receiver, CLASS_Generator);
    if (!generator)
        return throw_type_error(iso, "%V method called on incompatible receiver %V", callee_name(args),
                                receiver);
    Value result = TRY(generator_resume(iso, generator, callee_variant(args), arg(args, 0)));
    if (generator->is_delegating)
        return result;
    return from_cell(iterator_result_new(iso, result, generator->state == COROUTINE_DONE));
}

// An entry of its own, by which iteration knows that it may step the generator directly.
static Value generator_next(Isolate *iso, Value receiver, Args args)
{
    return generator_method(iso, receiver, args);
}

static Value generator_step(Isolate *iso, Object *iterator)
{
    Coroutine *generator = (Coroutine *)iterator;
    Value result = TRY(generator_resume(iso, generator, RESUME_NEXT, VALUE_UNDEFINED));
    if (!generator->is_delegating)
        return generator->state == COROUTINE_DONE ? VALUE_HOLE : result;
    if (to_boolean(TRY(object_get(iso, as_object(result), KEY(done)))))
        return VALUE_HOLE;
    return object_get(iso, as_object(result), KEY(value));
}

static Value async_generator_method(Isolate *iso, Value receiver, Args args)
{
    AsyncGenerator *generator = as_object_of(receiver, CLASS_AsyncGenerator);
    if (generator)
        return async_generator_request(iso, generator, callee_variant(args), arg(args, 0));
    throw_type_error(iso, "%V method called on incompatible receiver %V", callee_name(args), receiver);
    return promise_reject_with_exception(iso, promise_new(iso));
}

// A waiter whose `data` is the promise to settle and whose `extra` is the iterator to close on a rejection,
// or a hole. Its tag says whether the iteration is done.
static Value unwrap_sync_value(Isolate *iso, Value receiver, Args args)
{
    NativeFunction *self = args_callee(args);
    Value result = arg(args, 0);
    if (is_true(arg(args, 1))) {
        result = rethrow(iso, result);
        if (!is_hole(self->extra))
            iterator_close_after_throw(iso, self->extra);
    } else {
        result = from_cell(iterator_result_new(iso, result, is_true(arg(args, 2))));
    }
    return promise_settle(iso, as_pointer(self->data), result);
}

// #sec-asyncfromsynciteratorcontinuation
static Value await_sync_result(Isolate *iso, Promise *promise, Value iterator, Value result,
                               bool closes_on_rejection)
{
    if (!is_object(result))
        return throw_type_error(iso, "Iterator result %V is not an object", result);
    bool done = to_boolean(TRY(object_get(iso, as_object(result), KEY(done))));
    Value value = TRY(object_get(iso, as_object(result), KEY(value)));
    bool closes = closes_on_rejection && !done;
    NativeFunction *waiter = (NativeFunction *)native_waiter_new(iso, unwrap_sync_value, from_cell(promise));
    STORE(iso, waiter, extra, closes ? iterator : VALUE_HOLE);
    if (!is_object(value))
        resume_waiter_later(iso, value, &waiter->callable.object, from_bool(done));
    else if (!is_exception(value = to_promise(iso, value)))
        promise_add_waiter(iso, as_pointer(value), &waiter->callable.object, from_bool(done));
    else
        return closes ? iterator_close_after_throw(iso, iterator) : value;
    return VALUE_UNDEFINED;
}

static Value forward_to_sync_iterator(Isolate *iso, Promise *promise, IteratorRecord sync, ResumeMode mode,
                                      Args args)
{
    Value method = sync.next;
    if (mode != RESUME_NEXT)
        method = TRY(get_method(iso, sync.iterator, mode == RESUME_RETURN ? KEY(return ) : KEY(throw)));
    if (is_undefined(method) && mode == RESUME_RETURN)
        return promise_resolve(iso, promise, from_cell(iterator_result_new(iso, arg(args, 0), true)));
    if (is_undefined(method) && mode == RESUME_THROW) {
        TRY(iterator_close(iso, sync.iterator));
        return throw_type_error(iso, "The iterator does not provide a 'throw' method");
    }
    Value result = TRY(call(iso, method, sync.iterator, (Args){args.items, MIN(args.count, 1)}));
    return await_sync_result(iso, promise, sync.iterator, result, mode != RESUME_RETURN);
}

static Value async_from_sync_method(Isolate *iso, Value receiver, Args args)
{
    AsyncFromSyncIterator *wrapper = THIS_OF(AsyncFromSyncIterator, "%AsyncFromSyncIteratorPrototype%");
    Promise *promise = promise_new(iso);
    if (is_exception(forward_to_sync_iterator(iso, promise, wrapper->sync, callee_variant(args), args)))
        return promise_reject_with_exception(iso, promise);
    return from_cell(promise);
}

static Value return_undefined(Isolate *iso, Value receiver, Args args) { return VALUE_UNDEFINED; }

static Value close_async_iterator(Isolate *iso, Value iterator, Promise *promise)
{
    Value method = TRY(get_method(iso, iterator, KEY(return )));
    if (is_undefined(method))
        return promise_resolve(iso, promise, VALUE_UNDEFINED);
    Promise *closed = as_pointer(TRY(to_promise(iso, TRY(CALL(iso, method, iterator)))));
    Value ignore_result =
        from_cell(native_function_new(iso, return_undefined, ATOM_empty, 1, VALUE_UNDEFINED));
    promise_then(iso, closed, ignore_result, VALUE_UNDEFINED, promise);
    return VALUE_UNDEFINED;
}

static Value async_iterator_dispose(Isolate *iso, Value receiver, Args args)
{
    Promise *promise = promise_new(iso);
    return is_exception(close_async_iterator(iso, receiver, promise))
               ? promise_reject_with_exception(iso, promise)
               : from_cell(promise);
}

static const PropertySpec generator_prototype_properties[] = {
    INTRINSIC_VALUE(ATOM_constructor, INTRINSIC_GeneratorFunctionPrototype, CONFIGURABLE),
    METHOD_VARIANT(ATOM_next, generator_next, 1, RESUME_NEXT),
    METHOD_VARIANT(ATOM_return, generator_method, 1, RESUME_RETURN),
    METHOD_VARIANT(ATOM_throw, generator_method, 1, RESUME_THROW),
    TO_STRING_TAG(ATOM_Generator),
};

static const PropertySpec async_generator_prototype_properties[] = {
    INTRINSIC_VALUE(ATOM_constructor, INTRINSIC_AsyncGeneratorFunctionPrototype, CONFIGURABLE),
    METHOD_VARIANT(ATOM_next, async_generator_method, 1, RESUME_NEXT),
    METHOD_VARIANT(ATOM_return, async_generator_method, 1, RESUME_RETURN),
    METHOD_VARIANT(ATOM_throw, async_generator_method, 1, RESUME_THROW),
    TO_STRING_TAG(ATOM_AsyncGenerator),
};

static const PropertySpec async_from_sync_properties[] = {
    METHOD_VARIANT(ATOM_next, async_from_sync_method, 1, RESUME_NEXT),
    METHOD_VARIANT(ATOM_return, async_from_sync_method, 1, RESUME_RETURN),
    METHOD_VARIANT(ATOM_throw, async_from_sync_method, 1, RESUME_THROW),
};

static const PropertySpec async_iterator_properties[] = {
    METHOD(SYM_asyncIterator, return_receiver, 0),
    METHOD(SYM_asyncDispose, async_iterator_dispose, 0),
};

const ClassInfo Generator_class = {sizeof(Coroutine),
                                   .gc.references = REFERENCES(Coroutine, function, registers),
                                   .next = generator_next, .step = generator_step};

const IntrinsicSpec GeneratorPrototype_spec = {PROPERTIES(generator_prototype_properties),
                                               .parent = INTRINSIC_IteratorPrototype};
const IntrinsicSpec AsyncGeneratorPrototype_spec = {PROPERTIES(async_generator_prototype_properties),
                                                    .parent = INTRINSIC_AsyncIteratorPrototype};
const IntrinsicSpec AsyncFromSyncIteratorPrototype_spec = {PROPERTIES(async_from_sync_properties),
                                                           .parent = INTRINSIC_AsyncIteratorPrototype};
const IntrinsicSpec AsyncIteratorPrototype_spec = {PROPERTIES(async_iterator_properties)};

// clang-format off
#define FUNCTION_CONSTRUCTOR(Name, flavor, ...) \
    static const PropertySpec Name##_properties[] = {PROTOTYPE(Name)}; \
    static const PropertySpec Name##_prototype_properties[] = { \
        __VA_ARGS__ \
        INTRINSIC_VALUE(ATOM_constructor, INTRINSIC_##Name, CONFIGURABLE), \
        TO_STRING_TAG(ATOM_##Name), \
    }; \
    const IntrinsicSpec Name##_spec = {PROPERTIES(Name##_properties), .parent = INTRINSIC_Function, \
        AS_CONSTRUCTOR(ATOM_##Name, function_constructor, 1), .variant = (flavor)}; \
    const IntrinsicSpec Name##Prototype_spec = {PROPERTIES(Name##_prototype_properties), \
        .parent = INTRINSIC_FunctionPrototype}

FUNCTION_CONSTRUCTOR(AsyncFunction, DYNAMIC_ASYNC, );
FUNCTION_CONSTRUCTOR(GeneratorFunction, DYNAMIC_GENERATOR,
                     INTRINSIC_VALUE(ATOM_prototype, INTRINSIC_GeneratorPrototype, CONFIGURABLE), );
FUNCTION_CONSTRUCTOR(AsyncGeneratorFunction, DYNAMIC_ASYNC | DYNAMIC_GENERATOR,
                     INTRINSIC_VALUE(ATOM_prototype, INTRINSIC_AsyncGeneratorPrototype, CONFIGURABLE), );
// clang-format on
