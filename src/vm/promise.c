// promise.c: settling promises and running their reactions.
//
// A reaction is two handlers and a target. The target is a hole, a derived promise, a CapabilityRecord, or a
// waiter, whose "handlers" are both its tag. A pending promise with one reaction holds it in its own fields.
// With more, its handlers are holes and `target` is a list of records, newest first.
#include "vm/promise.h"

#include "base/slices.h"
#include "vm/generator.h"
#include "vm/jobs.h"
#include "vm/operations.h"

typedef struct Reaction {
    Cell cell;
    Value on_fulfilled, on_rejected, target;
    struct Reaction *next;
} Reaction;

const ClassInfo Promise_class = {sizeof(Promise), .gc.references = REFERENCES(Promise, result, target)};

static void *make_promise_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_Promise, intrinsic(iso, INTRINSIC_PromisePrototype), 0);
}

Promise *promise_new(Isolate *iso)
{
    return object_with_shape(iso, realm_cached(iso, CACHE_promise_shape, make_promise_shape));
}

bool is_plain_promise(Isolate *iso, Value v)
{
    return is_object(v) && as_object(v)->shape == as_pointer(iso->realm->caches[CACHE_promise_shape]) &&
           assumption_holds(iso, ASSUME_PROMISE);
}

static void track_rejection(Isolate *iso, Promise *promise, bool now_handled)
{
    if (iso->host && iso->host->track_rejection)
        iso->host->track_rejection(iso, &promise->object, now_handled);
}

static void enqueue_reaction(Isolate *iso, const Promise *promise, Value on_fulfilled, Value on_rejected,
                             Value target)
{
    bool is_fulfilled = promise->state == PROMISE_FULFILLED;
    enqueue_job(iso, iso->realm, is_fulfilled ? JOB_FULFILLED : JOB_REJECTED,
                is_fulfilled ? on_fulfilled : on_rejected, target, promise->result);
}

static void push_reaction(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected, Value target,
                          Reaction *next)
{
    Reaction *reaction = RECORD_NEW(iso, Reaction);
    *reaction = (Reaction){reaction->cell, on_fulfilled, on_rejected, target, next};
    promise->on_fulfilled = promise->on_rejected = VALUE_HOLE;
    STORE(iso, promise, target, from_cell(reaction));
}

static void add_reaction(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected, Value target)
{
    bool was_handled = promise->is_handled;
    promise->is_handled = true;
    if (promise->state != PROMISE_PENDING) {
        if (promise->state == PROMISE_REJECTED && !was_handled)
            track_rejection(iso, promise, true);
        enqueue_reaction(iso, promise, on_fulfilled, on_rejected, target);
    } else if (is_hole(promise->on_fulfilled) && is_hole(promise->target)) {
        promise->on_fulfilled = on_fulfilled;
        promise->on_rejected = on_rejected;
        promise->target = target;
        heap_barrier_cell(&iso->heap, promise);
    } else {
        if (!is_hole(promise->on_fulfilled))
            push_reaction(iso, promise, promise->on_fulfilled, promise->on_rejected, promise->target, NULL);
        push_reaction(iso, promise, on_fulfilled, on_rejected, target, as_pointer(promise->target));
    }
}

static Reaction *reverse_reactions(Isolate *iso, Reaction *list)
{
    Reaction *reversed = NULL;
    while (list) {
        Reaction *next = list->next;
        STORE(iso, list, next, reversed);
        reversed = list;
        list = next;
    }
    return reversed;
}

static void settle(Isolate *iso, Promise *promise, PromiseState state, Value result)
{
    ASSERT(promise->state == PROMISE_PENDING);
    promise->state = state;
    STORE(iso, promise, result, result);
    if (!is_hole(promise->on_fulfilled)) {
        enqueue_reaction(iso, promise, promise->on_fulfilled, promise->on_rejected, promise->target);
    } else {
        // A termination drops all jobs anyway.
        size_t count = 0;
        for (Reaction *r = reverse_reactions(iso, as_pointer(promise->target));
             r && !long_pass_should_stop(&iso->guard, count++); r = r->next)
            enqueue_reaction(iso, promise, r->on_fulfilled, r->on_rejected, r->target);
    }
    promise->on_fulfilled = promise->on_rejected = promise->target = VALUE_HOLE;
}

void promise_fulfill(Isolate *iso, Promise *promise, Value value)
{
    settle(iso, promise, PROMISE_FULFILLED, value);
}

void promise_reject(Isolate *iso, Promise *promise, Value reason)
{
    settle(iso, promise, PROMISE_REJECTED, reason);
    if (!promise->is_handled)
        track_rejection(iso, promise, false);
}

Value promise_reject_with_exception(Isolate *iso, Promise *promise)
{
    promise_reject(iso, promise, TRY(catch_exception(iso)));
    return from_cell(promise);
}

// #sec-promise-resolve-functions
Value promise_resolve(Isolate *iso, Promise *promise, Value resolution)
{
    Value then = VALUE_UNDEFINED;
    if (same_bits(resolution, from_cell(promise)))
        then = throw_type_error(iso, "Chaining cycle detected for promise %V", resolution);
    else if (is_object(resolution))
        then = object_get(iso, as_object(resolution), KEY(then));
    if (is_exception(then))
        TRY(promise_reject_with_exception(iso, promise));
    else if (is_callable(then))
        enqueue_job(iso, ((Callable *)as_pointer(then))->realm, JOB_ADOPT, from_cell(promise), resolution,
                    then);
    else
        promise_fulfill(iso, promise, resolution);
    return VALUE_UNDEFINED;
}

Value promise_settle(Isolate *iso, Promise *promise, Value result)
{
    if (is_exception(result))
        return promise_reject_with_exception(iso, promise);
    TRY(promise_resolve(iso, promise, result));
    return from_cell(promise);
}

// The resolve function's `data` is the promise until either function is called, and the reject function's is
// the resolve function.
static Promise *claim_promise(NativeFunction *resolve)
{
    Value promise = resolve->data;
    resolve->data = VALUE_UNDEFINED;
    return as_object_of(promise, CLASS_Promise);
}

static Value resolve_function(Isolate *iso, Value receiver, Args args)
{
    Promise *promise = claim_promise(args_callee(args));
    return promise ? promise_resolve(iso, promise, arg(args, 0)) : VALUE_UNDEFINED;
}

static Value reject_function(Isolate *iso, Value receiver, Args args)
{
    Promise *promise = claim_promise(as_pointer(((NativeFunction *)args_callee(args))->data));
    if (promise)
        promise_reject(iso, promise, arg(args, 0));
    return VALUE_UNDEFINED;
}

PromiseCapability promise_resolving_functions(Isolate *iso, Promise *promise)
{
    Value resolve = from_cell(native_function_new(iso, resolve_function, ATOM_empty, 1, from_cell(promise)));
    Value reject = from_cell(native_function_new(iso, reject_function, ATOM_empty, 1, resolve));
    return (PromiseCapability){from_cell(promise), resolve, reject};
}

// Keeps the functions in its own `data` and `extra`.
static Value capability_executor(Isolate *iso, Value receiver, Args args)
{
    NativeFunction *self = args_callee(args);
    if (!is_undefined(self->data) || !is_undefined(self->extra))
        return throw_type_error(iso,
                                "Promise executor has already been invoked with non-undefined arguments");
    STORE(iso, self, data, arg(args, 0));
    STORE(iso, self, extra, arg(args, 1));
    return VALUE_UNDEFINED;
}

static bool is_promise_constructor(const Isolate *iso, Value v)
{
    return is_object(v) && is_intrinsic(iso, as_object(v), INTRINSIC_Promise);
}

Value new_promise_capability(Isolate *iso, Value constructor, PromiseCapability *capability)
{
    if (is_promise_constructor(iso, constructor)) {
        *capability = (PromiseCapability){.promise = from_cell(promise_new(iso))};
        return capability->promise;
    }
    if (!is_constructor(constructor))
        return throw_type_error(iso, "%V is not a constructor", constructor);
    NativeFunction *executor = native_function_new(iso, capability_executor, ATOM_empty, 2, VALUE_UNDEFINED);
    executor->extra = VALUE_UNDEFINED;
    Value promise = TRY(construct(iso, constructor, constructor, ARGS(from_cell(executor))));
    if (!is_callable(executor->data) || !is_callable(executor->extra))
        return throw_type_error(iso, "Promise resolve or reject function is not callable");
    *capability = (PromiseCapability){promise, executor->data, executor->extra};
    return promise;
}

void capability_expose(Isolate *iso, PromiseCapability *capability)
{
    if (is_hole(capability->resolve))
        *capability = promise_resolving_functions(iso, as_pointer(capability->promise));
}

Value capability_resolve(Isolate *iso, PromiseCapability capability, Value resolution)
{
    if (is_hole(capability.resolve))
        return promise_resolve(iso, as_pointer(capability.promise), resolution);
    return CALL(iso, capability.resolve, VALUE_UNDEFINED, resolution);
}

Value capability_reject(Isolate *iso, PromiseCapability capability, Value reason)
{
    if (!is_hole(capability.reject))
        return CALL(iso, capability.reject, VALUE_UNDEFINED, reason);
    promise_reject(iso, as_pointer(capability.promise), reason);
    return VALUE_UNDEFINED;
}

static Value handler_or_undefined(Value handler)
{
    return !is_hole(handler) && is_callable(handler) ? handler : VALUE_UNDEFINED;
}

void promise_then(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected, Promise *derived)
{
    add_reaction(iso, promise, handler_or_undefined(on_fulfilled), handler_or_undefined(on_rejected),
                 from_cell(derived));
}

static Value new_derived_capability(Isolate *iso, Promise *promise, PromiseCapability *capability)
{
    Object *constructor = intrinsic(iso, INTRINSIC_Promise);
    if (!is_plain_promise(iso, from_cell(promise)))
        constructor = as_object(TRY(species_constructor(iso, &promise->object, constructor)));
    return new_promise_capability(iso, from_cell(constructor), capability);
}

Value promise_then_by_species(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected)
{
    PromiseCapability capability;
    Value target = TRY(new_derived_capability(iso, promise, &capability));
    if (!is_hole(capability.resolve)) {
        CapabilityRecord *record = RECORD_NEW(iso, CapabilityRecord);
        record->capability = capability;
        target = from_cell(record);
    }
    add_reaction(iso, promise, handler_or_undefined(on_fulfilled), handler_or_undefined(on_rejected), target);
    return capability.promise;
}

Value to_promise_of(Isolate *iso, Value constructor, Value value)
{
    if (is_plain_promise(iso, value) && is_promise_constructor(iso, constructor))
        return value;
    if (is_object_of(value, CLASS_Promise) &&
        same_bits(TRY(object_get(iso, as_object(value), KEY(constructor))), constructor))
        return value;
    if (is_promise_constructor(iso, constructor))
        return promise_settle(iso, promise_new(iso), value);
    PromiseCapability capability;
    TRY(new_promise_capability(iso, constructor, &capability));
    TRY(capability_resolve(iso, capability, value));
    return capability.promise;
}

Value to_promise(Isolate *iso, Value value)
{
    return to_promise_of(iso, from_cell(intrinsic(iso, INTRINSIC_Promise)), value);
}

void promise_add_waiter(Isolate *iso, Promise *promise, Object *waiter, Value tag)
{
    add_reaction(iso, promise, tag, tag, from_cell(waiter));
}

void resume_waiter_later(Isolate *iso, Value value, Object *waiter, Value tag)
{
    enqueue_job(iso, iso->realm, JOB_FULFILLED, tag, from_cell(waiter), value);
}

Value promise_await(Isolate *iso, Value value, Object *waiter)
{
    if (!is_object(value)) {
        resume_waiter_later(iso, value, waiter, VALUE_UNDEFINED);
        return VALUE_UNDEFINED;
    }
    if (!is_plain_promise(iso, value))
        value = TRY(to_promise(iso, value));
    promise_add_waiter(iso, as_pointer(value), waiter, VALUE_UNDEFINED);
    return VALUE_UNDEFINED;
}

static Value resume_waiter(Isolate *iso, Object *waiter, Value tag, Value result, bool is_rejection)
{
    if (object_class(waiter) == CLASS_NativeFunction)
        return CALL(iso, from_cell(waiter), VALUE_UNDEFINED, result, from_bool(is_rejection), tag);
    return resume_after_await(iso, (Coroutine *)waiter, is_rejection ? RESUME_THROW : RESUME_NEXT, result);
}

Value next_reaction_target(Value target)
{
    if (is_hole(target))
        return target;
    if (is_object_of(target, CLASS_AsyncFunctionState))
        target = from_cell(((AsyncFunctionState *)as_pointer(target))->promise);
    else if (is_object_of(target, CLASS_NativeFunction))
        target = ((NativeFunction *)as_pointer(target))->extra;
    const Promise *promise = is_hole(target) ? NULL : as_object_of(target, CLASS_Promise);
    return promise && !is_hole(promise->on_fulfilled) ? promise->target : VALUE_HOLE;
}

// #sec-newpromisereactionjob
Value run_reaction_job(Isolate *iso, Value handler, Value target, Value result, bool is_rejection)
{
    bool has_object = !is_hole(target) && is_object(target);
    if (has_object && object_class(as_object(target)) != CLASS_Promise)
        return resume_waiter(iso, as_object(target), handler, result, is_rejection);
    if (!is_undefined(handler)) {
        result = CALL(iso, handler, VALUE_UNDEFINED, result);
        if (is_hole(target))
            return result;
        if ((is_rejection = is_exception(result)))
            result = TRY(catch_exception(iso));
    }
    if (is_hole(target))
        return VALUE_UNDEFINED;
    PromiseCapability capability = has_object ? (PromiseCapability){.promise = target}
                                              : ((CapabilityRecord *)as_pointer(target))->capability;
    return is_rejection ? capability_reject(iso, capability, result)
                        : capability_resolve(iso, capability, result);
}

// #sec-newpromiseresolvethenablejob
Value run_adoption_job(Isolate *iso, Promise *promise, Value thenable, Value then)
{
    if (is_plain_promise(iso, thenable) && is_builtin(then, INTRINSIC_PromisePrototype, ATOM_then)) {
        promise_then(iso, as_pointer(thenable), VALUE_UNDEFINED, VALUE_UNDEFINED, promise);
        return VALUE_UNDEFINED;
    }
    PromiseCapability capability = promise_resolving_functions(iso, promise);
    if (is_exception(CALL(iso, then, thenable, capability.resolve, capability.reject)))
        return capability_reject(iso, capability, TRY(catch_exception(iso)));
    return VALUE_UNDEFINED;
}
