// from_async.c: Array.fromAsync, as a machine that each awaited promise moves one step on.
#include "builtins/array/methods.h"
#include "vm/coroutine_calls.h"
#include "vm/promise.h"

// What is being awaited.
typedef enum { AWAIT_NEXT, AWAIT_ELEMENT, AWAIT_MAPPED, AWAIT_CLOSE } Stage;

// A record, whose `cell.subkind` is the Stage.
typedef struct {
    Cell cell;
    Promise *promise;
    Object *waiter, *result;
    Value source; // an iterator, or an array-like object
    Value next;   // a hole for the latter
    Value mapper, this_value;
    Value index, length;
    Value error; // to reject with once the iterator is closed
} Collecting;

// Each step below ends by awaiting, by resolving the promise, or by failing, which rejects it.

static Value await_stage(Isolate *iso, Collecting *state, Stage stage, Value v)
{
    state->cell.subkind = stage;
    return promise_await(iso, v, state->waiter);
}

static Value finish(Isolate *iso, Collecting *state)
{
    TRY(set_length(iso, state->result, (uint64_t)as_number(state->index)));
    return promise_resolve(iso, state->promise, from_cell(state->result));
}

static Value request_element(Isolate *iso, Collecting *state)
{
    if (!is_hole(state->next))
        return await_stage(iso, state, AWAIT_NEXT, TRY(CALL(iso, state->next, state->source)));
    if (as_number(state->index) == as_number(state->length))
        return finish(iso, state);
    Value element = TRY(get_index(iso, as_object(state->source), (uint64_t)as_number(state->index)));
    return await_stage(iso, state, AWAIT_ELEMENT, element);
}

// Gives a hole if the iterator has no `return`.
static Value await_return(Isolate *iso, Collecting *state)
{
    Value method = TRY(get_method(iso, state->source, KEY(return )));
    if (is_undefined(method))
        return VALUE_HOLE;
    TRY(await_stage(iso, state, AWAIT_CLOSE, TRY(CALL(iso, method, state->source))));
    return VALUE_UNDEFINED;
}

// #sec-asynciteratorclose, after a failure.
static Value close_and_fail(Isolate *iso, Collecting *state)
{
    if (is_hole(state->next))
        return VALUE_EXCEPTION;
    STORE(iso, state, error, TRY(catch_exception(iso)));
    Value closing = await_return(iso, state);
    if (is_undefined(closing))
        return closing;
    if (is_exception(closing))
        TRY(catch_exception(iso));
    return rethrow(iso, state->error);
}

static Value store_element(Isolate *iso, Collecting *state, Value v)
{
    uint64_t index = (uint64_t)as_number(state->index);
    if (is_exception(add_element(iso, state->result, index, v)))
        return close_and_fail(iso, state);
    state->index = from_index(index + 1);
    return request_element(iso, state);
}

static Value map_element(Isolate *iso, Collecting *state, Value v)
{
    if (is_undefined(state->mapper))
        return store_element(iso, state, v);
    Value mapped = CALL(iso, state->mapper, state->this_value, v, state->index);
    if (is_exception(mapped) || is_exception(await_stage(iso, state, AWAIT_MAPPED, mapped)))
        return close_and_fail(iso, state);
    return VALUE_UNDEFINED;
}

static Value take_result(Isolate *iso, Collecting *state, Value result)
{
    if (!is_object(result))
        return throw_type_error(iso, "Iterator result %V is not an object", result);
    if (to_boolean(TRY(object_get(iso, as_object(result), KEY(done)))))
        return finish(iso, state);
    return map_element(iso, state, TRY(object_get(iso, as_object(result), KEY(value))));
}

static Value advance(Isolate *iso, Collecting *state, Value v, bool is_rejection)
{
    Stage stage = state->cell.subkind;
    if (stage == AWAIT_CLOSE)
        return rethrow(iso, state->error);
    if (is_rejection) {
        rethrow(iso, v);
        return stage == AWAIT_MAPPED ? close_and_fail(iso, state) : VALUE_EXCEPTION;
    }
    return stage == AWAIT_NEXT      ? take_result(iso, state, v)
           : stage == AWAIT_ELEMENT ? map_element(iso, state, v)
                                    : store_element(iso, state, v);
}

static Value reject_on_failure(Isolate *iso, Collecting *state, Value outcome)
{
    return is_exception(outcome) ? promise_reject_with_exception(iso, state->promise)
                                 : from_cell(state->promise);
}

static Value resume(Isolate *iso, Value receiver, Args args)
{
    Collecting *state = as_pointer(callee_data(args));
    return reject_on_failure(iso, state, advance(iso, state, arg(args, 0), is_true(arg(args, 1))));
}

static Value start(Isolate *iso, Collecting *state, Value constructor, Value items)
{
    if (!is_undefined(state->mapper))
        TRY(require_callable(iso, state->mapper));
    Value async_method = TRY(get_method(iso, items, SYMBOL_KEY(asyncIterator)));
    Value method =
        is_undefined(async_method) ? TRY(get_method(iso, items, SYMBOL_KEY(iterator))) : async_method;
    if (is_undefined(method)) {
        STORE(iso, state, source, TRY(to_object(iso, items)));
        state->length = TRY(length_of_array_like(iso, as_object(state->source)));
    }
    STORE(iso, state, result, as_object(TRY(array_create_by(iso, constructor, state->length))));
    if (!is_undefined(method)) {
        IteratorRecord record;
        TRY(get_iterator_from_method(iso, items, method, &record));
        if (is_undefined(async_method))
            record = create_async_from_sync_iterator(iso, record);
        STORE(iso, state, source, record.iterator);
        STORE(iso, state, next, record.next);
    }
    return request_element(iso, state);
}

// #sec-array.fromasync
Value array_from_async(Isolate *iso, Value receiver, Args args)
{
    Collecting *state = RECORD_NEW(iso, Collecting);
    state->mapper = arg(args, 1);
    state->this_value = arg(args, 2);
    state->index = from_int(0);
    STORE(iso, state, promise, promise_new(iso));
    STORE(iso, state, waiter, native_waiter_new(iso, resume, from_cell(state)));
    return reject_on_failure(iso, state, start(iso, state, receiver, arg(args, 0)));
}
