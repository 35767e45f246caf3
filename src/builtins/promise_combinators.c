// promise_combinators.c: Promise.all, allSettled, any and race.
//
// While Promise is untouched, no script can see the functions and derived promises that the specification
// makes for each element, so one waiter with the index as its tag stands in for them all.
#include "builtins/promise_combinators.h"

#include "builtins/builtins.h"

// A record. Its `cell.subkind` is the Combinator.
typedef struct {
    Cell cell;
    PromiseCapability capability;
    Object *results; // an array, with a hole for each element still pending
    Value remaining; // an int32: those elements, plus one until the iteration ends
} Combination;

Value invoke_then(Isolate *iso, Value thenable, Args handlers)
{
    if (is_plain_promise(iso, thenable))
        return promise_then_by_species(iso, as_pointer(thenable), arg(handlers, 0), arg(handlers, 1));
    return call(iso, TRY(get_property(iso, thenable, KEY(then))), thenable, handlers);
}

// Whether this outcome of an element goes in the results, rather than settling the whole.
static bool collects(Combinator kind, bool is_rejection)
{
    return kind == COMBINE_ALL_SETTLED || kind == (is_rejection ? COMBINE_ANY : COMBINE_ALL);
}

// The copy is packed, and `results` stays out of the reach of scripts, which may still call element
// functions.
static Value copy_results(Isolate *iso, const Combination *combination)
{
    Elements *elements = combination->results->elements;
    return array_from_values(iso, (Args){elements->items, elements->length});
}

static Value new_aggregate_error(Isolate *iso, const Combination *combination)
{
    Value message = TRY(string_from_ascii(iso, "All promises were rejected"));
    Object *error = error_new(iso, ERROR_PLAIN, message);
    TRY(ordinary_set_prototype(iso, error, intrinsic(iso, INTRINSIC_AggregateErrorPrototype), OR_THROW));
    TRY(define_value(iso, error, KEY(errors), TRY(copy_results(iso, combination)), HIDDEN));
    return from_cell(error);
}

static bool count_down(Combination *combination)
{
    combination->remaining = from_int(as_int(combination->remaining) - 1);
    return as_int(combination->remaining) == 0;
}

static Value describe_outcome(Isolate *iso, Value value, bool is_rejection)
{
    Object *outcome = plain_object_new(iso);
    object_add_property(iso, outcome, KEY(status), atom_value(is_rejection ? ATOM_rejected : ATOM_fulfilled),
                        ALL_ATTRIBUTES);
    object_add_property(iso, outcome, is_rejection ? KEY(reason) : KEY(value), value, ALL_ATTRIBUTES);
    return from_cell(outcome);
}

static Value settle_element(Isolate *iso, Combination *combination, uint32_t index, Value value,
                            bool is_rejection)
{
    Combinator kind = combination->cell.subkind;
    if (!collects(kind, is_rejection))
        return (is_rejection ? capability_reject : capability_resolve)(iso, combination->capability, value);
    if (!is_hole(combination->results->elements->items[index]))
        return VALUE_UNDEFINED;
    if (kind == COMBINE_ALL_SETTLED)
        value = describe_outcome(iso, value, is_rejection);
    elements_store(iso, combination->results->elements, index, value);
    if (!count_down(combination))
        return VALUE_UNDEFINED;
    if (kind == COMBINE_ANY)
        return capability_reject(iso, combination->capability, TRY(new_aggregate_error(iso, combination)));
    return capability_resolve(iso, combination->capability, TRY(copy_results(iso, combination)));
}

static Value resume_element(Isolate *iso, Value receiver, Args args)
{
    return settle_element(iso, as_pointer(callee_data(args)), (uint32_t)as_int(arg(args, 2)), arg(args, 0),
                          is_true(arg(args, 1)));
}

// The callee's `extra` is twice the index, plus one if it is for a rejection.
static Value element_function(Isolate *iso, Value receiver, Args args)
{
    uint32_t extra = (uint32_t)as_int(((NativeFunction *)args_callee(args))->extra);
    return settle_element(iso, as_pointer(callee_data(args)), extra / 2, arg(args, 0), extra % 2);
}

static Value element_handler(Isolate *iso, Combination *combination, uint32_t index, bool is_rejection)
{
    if (!collects(combination->cell.subkind, is_rejection))
        return is_rejection ? combination->capability.reject : combination->capability.resolve;
    NativeFunction *function =
        native_function_new(iso, element_function, ATOM_empty, 1, from_cell(combination));
    function->extra = from_int((int32_t)(index * 2 + is_rejection));
    return from_cell(function);
}

// `waiter` is null unless the constructor and its `resolve` are the originals.
static Value add_element(Isolate *iso, Combination *combination, Object *waiter, Value constructor,
                         Value resolve, Value element)
{
    uint32_t index = array_length(combination->results);
    if (combination->cell.subkind != COMBINE_RACE) {
        TRY(elements_reserve(iso, combination->results, (uint64_t)index + 1));
        combination->results->elements->cell.flags |= ELEMENTS_HOLEY;
        combination->results->elements->length++;
    }
    combination->remaining = from_int(as_int(combination->remaining) + 1);
    if (waiter && !is_object(element) && assumption_holds(iso, ASSUME_PROMISE)) {
        resume_waiter_later(iso, element, waiter, from_int((int32_t)index));
        return VALUE_UNDEFINED;
    }
    Value promise = TRY(waiter ? to_promise(iso, element) : CALL(iso, resolve, constructor, element));
    if (waiter && is_plain_promise(iso, promise)) {
        promise_add_waiter(iso, as_pointer(promise), waiter, from_int((int32_t)index));
        return VALUE_UNDEFINED;
    }
    Value on_fulfilled = element_handler(iso, combination, index, false);
    return invoke_then(iso, promise, ARGS(on_fulfilled, element_handler(iso, combination, index, true)));
}

// #sec-performpromiseall and its siblings
Value combine_promises(Isolate *iso, Combinator kind, Value constructor, PromiseCapability capability,
                       Value iterable)
{
    Value resolve = TRY(get_property(iso, constructor, KEY(resolve)));
    if (!is_callable(resolve))
        return throw_type_error(iso, "Promise resolve or reject function is not callable");
    IteratorRecord elements;
    TRY(get_iterator(iso, iterable, &elements));

    Object *results = array_new(iso);
    Combination *combination = RECORD_NEW(iso, Combination);
    *combination = (Combination){combination->cell, capability, results, from_int(1)};
    combination->cell.subkind = kind;
    bool is_original = is_intrinsic(iso, as_object(constructor), INTRINSIC_Promise) &&
                       is_builtin(resolve, INTRINSIC_Promise, ATOM_resolve);
    Object *waiter = is_original ? native_waiter_new(iso, resume_element, from_cell(combination)) : NULL;
    if (waiter)
        ((NativeFunction *)waiter)->extra = capability.promise;
    for (Value element; !is_hole(element = TRY(iterator_step(iso, elements)));)
        TRY_OR_CLOSE(iso, elements.iterator,
                     add_element(iso, combination, waiter, constructor, resolve, element));

    if (kind == COMBINE_RACE || !count_down(combination))
        return VALUE_UNDEFINED;
    if (kind == COMBINE_ANY)
        return rethrow(iso, TRY(new_aggregate_error(iso, combination)));
    return capability_resolve(iso, capability, TRY(copy_results(iso, combination)));
}
