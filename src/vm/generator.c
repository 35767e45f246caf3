// generator.c: starts and resumes generators, async functions and async generators.
#include "vm/generator.h"

// A record. Its `cell.subkind` is the ResumeMode.
typedef struct AsyncRequest {
    Cell cell;
    Value sent;
    Promise *promise;
    struct AsyncRequest *next;
} AsyncRequest;

static void trace_async_function(void *cell, Tracer *tracer)
{
    trace_slot(tracer, &((AsyncFunctionState *)cell)->promise);
}

static void trace_async_generator(void *cell, Tracer *tracer)
{
    trace_slot(tracer, &((AsyncGenerator *)cell)->first_request);
    trace_slot(tracer, &((AsyncGenerator *)cell)->last_request);
}

const ClassInfo AsyncFunctionState_class = {
    sizeof(AsyncFunctionState),
    .gc = {.references = REFERENCES(Coroutine, function, registers), .trace = trace_async_function}};
const ClassInfo AsyncGenerator_class = {
    sizeof(AsyncGenerator),
    .gc = {.references = REFERENCES(Coroutine, function, registers), .trace = trace_async_generator}};
const ClassInfo AsyncFromSyncIterator_class = {
    sizeof(AsyncFromSyncIterator),
    .gc.references = REFERENCES(AsyncFromSyncIterator, sync.iterator, sync.next)};

static void ensure_registers(Isolate *iso, Coroutine *coroutine)
{
    if (!coroutine->registers)
        STORE(iso, coroutine, registers, value_array_new(iso, coroutine->function->code->register_count));
}

static void *make_async_function_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_AsyncFunctionState, NULL, 0);
}

// Its registers wait for the first await, which many calls never reach.
static Value new_async_function_state(Isolate *iso, Function *function)
{
    Promise *promise = promise_new(iso);
    AsyncFunctionState *state =
        object_with_shape(iso, realm_cached(iso, CACHE_async_function_shape, make_async_function_shape));
    state->coroutine.function = function;
    state->coroutine.state = COROUTINE_RUNNING;
    state->promise = promise;
    return from_cell(state);
}

static Value learn_generator_shape(Isolate *iso, Function *function)
{
    bool is_async = function->code->info->is_async;
    Object *prototype = as_object(TRY(get_prototype_from_constructor(
        iso, from_cell(function),
        is_async ? INTRINSIC_AsyncGeneratorPrototype : INTRINSIC_GeneratorPrototype)));
    STORE(iso, function, instance_shape,
          shape_root(iso, is_async ? CLASS_AsyncGenerator : CLASS_Generator, prototype, 0));
    return VALUE_UNDEFINED;
}

Value runtime_new_coroutine(Isolate *iso, Value receiver, Args args)
{
    Function *function = as_pointer(args.items[0]);
    if (!function->code->info->is_generator)
        return new_async_function_state(iso, function);
    if (!function->instance_shape)
        TRY(learn_generator_shape(iso, function));
    Coroutine *generator = object_with_shape(iso, function->instance_shape);
    generator->function = function;
    ensure_registers(iso, generator);
    return from_cell(generator);
}

Value runtime_mark_delegating(Isolate *iso, Value receiver, Args args)
{
    ((Coroutine *)as_pointer(args.items[0]))->is_delegating = true;
    return VALUE_UNDEFINED;
}

static Value resume(Isolate *iso, Coroutine *coroutine, ResumeMode mode, Value sent)
{
    coroutine->state = COROUTINE_RUNNING;
    coroutine->resume_mode = mode;
    coroutine->is_delegating = false;
    return resume_coroutine(iso, coroutine, sent);
}

static bool has_ended(const Coroutine *coroutine, Value result)
{
    return is_exception(result) || !coroutine->is_suspended;
}

static void finish(Coroutine *coroutine, CoroutineState state)
{
    coroutine->state = state;
    coroutine->is_delegating = false;
    coroutine->registers = NULL;
}

// #sec-generatorresume and #sec-generatorresumeabrupt
Value generator_resume(Isolate *iso, Coroutine *generator, ResumeMode mode, Value sent)
{
    if (UNLIKELY(generator->state != COROUTINE_AT_YIELD)) {
        if (generator->state == COROUTINE_RUNNING)
            return throw_type_error(iso, "Generator is already running");
        if (generator->state == COROUTINE_DONE || mode != RESUME_NEXT) {
            finish(generator, COROUTINE_DONE);
            return mode == RESUME_THROW    ? throw_value(iso, sent)
                   : mode == RESUME_RETURN ? sent
                                           : VALUE_UNDEFINED;
        }
    }
    Value result = resume(iso, generator, mode, sent);
    if (has_ended(generator, result))
        finish(generator, COROUTINE_DONE);
    else
        generator->state = COROUTINE_AT_YIELD;
    return result;
}

Value runtime_await(Isolate *iso, Value receiver, Args args)
{
    Coroutine *coroutine = as_pointer(args.items[0]);
    ensure_registers(iso, coroutine);
    TRY(promise_await(iso, args.items[1], &coroutine->object));
    return object_class(&coroutine->object) == CLASS_AsyncFunctionState
               ? from_cell(((AsyncFunctionState *)coroutine)->promise)
               : VALUE_UNDEFINED;
}

Value runtime_async_resolve(Isolate *iso, Value receiver, Args args)
{
    return promise_settle(iso, ((AsyncFunctionState *)as_pointer(args.items[0]))->promise, args.items[1]);
}

Value runtime_async_reject(Isolate *iso, Value receiver, Args args)
{
    Promise *promise = ((AsyncFunctionState *)as_pointer(args.items[0]))->promise;
    promise_reject(iso, promise, args.items[1]);
    return from_cell(promise);
}

Value runtime_async_yield(Isolate *iso, Value receiver, Args args)
{
    ((Coroutine *)as_pointer(args.items[0]))->state = COROUTINE_YIELDING;
    return args.items[1];
}

// #sec-asyncgeneratorcompletestep. `result` may be a failure.
static Value answer_request(Isolate *iso, AsyncGenerator *generator, Value result, bool done)
{
    AsyncRequest *request = generator->first_request;
    STORE(iso, generator, first_request, request->next);
    if (!request->next)
        generator->last_request = NULL;
    if (!is_exception(result))
        result = from_cell(iterator_result_new(iso, result, done));
    return promise_settle(iso, request->promise, result);
}

// #sec-asyncgeneratordrainqueue
static Value drain_requests(Isolate *iso, AsyncGenerator *generator)
{
    for (AsyncRequest *request; (request = generator->first_request);) {
        TRY(poll_interrupts(iso));
        Value result = VALUE_UNDEFINED;
        if (request->cell.subkind == RESUME_THROW)
            result = rethrow(iso, request->sent);
        else if (request->cell.subkind == RESUME_RETURN &&
                 !is_exception(result = promise_await(iso, request->sent, &generator->coroutine.object)))
            return result;
        TRY(answer_request(iso, generator, result, true));
    }
    generator->coroutine.state = COROUTINE_DONE;
    return VALUE_UNDEFINED;
}

static Value end_async_generator(Isolate *iso, AsyncGenerator *generator, Value result)
{
    finish(&generator->coroutine, COROUTINE_DRAINING);
    TRY(answer_request(iso, generator, result, true));
    return drain_requests(iso, generator);
}

// Runs until it awaits, ends, or yields with no further request waiting.
static Value run_async_generator(Isolate *iso, AsyncGenerator *generator, ResumeMode mode, Value sent)
{
    Coroutine *coroutine = &generator->coroutine;
    for (;;) {
        Value result = resume(iso, coroutine, mode, sent);
        if (has_ended(coroutine, result))
            return end_async_generator(iso, generator, result);
        if (coroutine->state != COROUTINE_YIELDING)
            return VALUE_UNDEFINED;
        TRY(answer_request(iso, generator, result, false));
        if (!generator->first_request) {
            coroutine->state = COROUTINE_AT_YIELD;
            return VALUE_UNDEFINED;
        }
        mode = generator->first_request->cell.subkind;
        sent = generator->first_request->sent;
    }
}

// The results that a generator makes belong to its own realm.
static Value resume_async_generator(Isolate *iso, AsyncGenerator *generator, ResumeMode mode, Value sent)
{
    Realm *realm = iso->realm;
    iso->realm = generator->coroutine.function->callable.realm;
    Value result = run_async_generator(iso, generator, mode, sent);
    iso->realm = realm;
    return result;
}

Value async_generator_request(Isolate *iso, AsyncGenerator *generator, ResumeMode mode, Value sent)
{
    Promise *promise = promise_new(iso);
    AsyncRequest *request = RECORD_NEW(iso, AsyncRequest);
    request->cell.subkind = mode;
    request->sent = sent;
    request->promise = promise;
    if (generator->last_request)
        STORE(iso, generator->last_request, next, request);
    else
        STORE(iso, generator, first_request, request);
    STORE(iso, generator, last_request, request);

    CoroutineState state = generator->coroutine.state;
    if (state == COROUTINE_DONE || (state == COROUTINE_AT_START && mode != RESUME_NEXT)) {
        finish(&generator->coroutine, COROUTINE_DRAINING);
        TRY(drain_requests(iso, generator));
    } else if (state == COROUTINE_AT_START || state == COROUTINE_AT_YIELD) {
        TRY(resume_async_generator(iso, generator, mode, sent));
    }
    return from_cell(promise);
}

Value resume_after_await(Isolate *iso, Coroutine *coroutine, ResumeMode mode, Value sent)
{
    if (object_class(&coroutine->object) == CLASS_AsyncFunctionState) {
        Value result = resume(iso, coroutine, mode, sent);
        // Its own handler sees every exception but a lack of stack to resume on.
        Promise *promise = ((AsyncFunctionState *)coroutine)->promise;
        return is_exception(result) && promise->state == PROMISE_PENDING
                   ? promise_reject_with_exception(iso, promise)
                   : result;
    }
    AsyncGenerator *generator = (AsyncGenerator *)coroutine;
    if (coroutine->state == COROUTINE_DRAINING)
        return end_async_generator(iso, generator, mode == RESUME_THROW ? rethrow(iso, sent) : sent);
    return resume_async_generator(iso, generator, mode, sent);
}

// #sec-createasyncfromsynciterator
IteratorRecord create_async_from_sync_iterator(Isolate *iso, IteratorRecord sync)
{
    AsyncFromSyncIterator *iterator =
        builtin_object_new(iso, CLASS_AsyncFromSyncIterator, INTRINSIC_AsyncFromSyncIteratorPrototype);
    iterator->sync = sync;
    return (IteratorRecord){from_cell(iterator), object_peek(iso, &iterator->object, KEY(next))};
}

// #sec-getiterator
Value runtime_get_async_iterator(Isolate *iso, Value receiver, Args args)
{
    Value iterable = args.items[0];
    Value method = TRY(get_method(iso, iterable, SYMBOL_KEY(asyncIterator)));
    if (!is_undefined(method)) {
        Value iterator = TRY(CALL(iso, method, iterable));
        return is_object(iterator)
                   ? iterator
                   : throw_type_error(iso, "Result of the Symbol.asyncIterator method is not an object");
    }
    method = TRY(get_method(iso, iterable, SYMBOL_KEY(iterator)));
    if (is_undefined(method))
        return throw_type_error(iso, "%V is not async iterable", iterable);
    IteratorRecord sync;
    TRY(get_iterator_from_method(iso, iterable, method, &sync));
    return create_async_from_sync_iterator(iso, sync).iterator;
}
