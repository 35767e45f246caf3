// helper.c: steps and closes iterator helpers.
//
// The specification writes each as a generator. Here each kind has a function that gives the next value, or a
// hole at the end.
#include "builtins/iterator/helper.h"

typedef enum { HELPER_AT_START, HELPER_AT_YIELD, HELPER_RUNNING, HELPER_DONE } HelperState;

Value get_iterator_direct(Isolate *iso, Value iterator, IteratorRecord *record)
{
    *record = (IteratorRecord){iterator, TRY(object_get(iso, as_object(iterator), KEY(next)))};
    return iterator;
}

Value get_iterator_flattenable(Isolate *iso, Value v, const char *method, bool allows_strings,
                               IteratorRecord *record)
{
    if (!is_object(v) && !(allows_strings && is_string(v)))
        return throw_type_error(iso, "%s called on non-object", method);
    Value get = TRY(get_method(iso, v, SYMBOL_KEY(iterator)));
    Value iterator = is_undefined(get) ? v : TRY(CALL(iso, get, v));
    if (!is_object(iterator))
        return throw_type_error(iso, "%V is not iterable", v);
    return get_iterator_direct(iso, iterator, record);
}

Value iterator_skip(Isolate *iso, IteratorRecord record)
{
    TRY(poll_interrupts(iso));
    Value result = TRY(CALL(iso, record.next, record.iterator));
    if (!is_object(result))
        return throw_type_error(iso, "Iterator result %V is not an object", result);
    return from_bool(!to_boolean(TRY(object_get(iso, as_object(result), KEY(done)))));
}

Value close_iterator_after(Isolate *iso, Value iterator, Value result)
{
    if (is_hole(iterator))
        return result;
    if (is_exception(result))
        return iterator_close_after_throw(iso, iterator);
    TRY(iterator_close(iso, iterator));
    return result;
}

static Value call_callback(Isolate *iso, IteratorHelper *helper, Value value)
{
    return TRY_OR_CLOSE(iso, helper->source.iterator,
                        CALL(iso, helper->operand, VALUE_UNDEFINED, value, from_number(helper->number++)));
}

static Value advance_map(Isolate *iso, IteratorHelper *helper)
{
    Value value = TRY(iterator_step(iso, helper->source));
    return is_hole(value) ? value : call_callback(iso, helper, value);
}

static Value advance_filter(Isolate *iso, IteratorHelper *helper)
{
    for (;;) {
        Value value = TRY(iterator_step(iso, helper->source));
        if (is_hole(value) || to_boolean(TRY(call_callback(iso, helper, value))))
            return value;
    }
}

static Value step_inner(Isolate *iso, IteratorHelper *helper)
{
    Value value = is_hole(helper->inner.iterator) ? VALUE_HOLE : iterator_step(iso, helper->inner);
    if (is_hole(value))
        helper->inner.iterator = VALUE_HOLE;
    return value;
}

static void set_inner(Isolate *iso, IteratorHelper *helper, IteratorRecord inner)
{
    helper->inner = inner;
    heap_barrier_cell(&iso->heap, helper);
}

static Value advance_flat_map(Isolate *iso, IteratorHelper *helper)
{
    for (;;) {
        Value value = TRY_OR_CLOSE(iso, helper->source.iterator, step_inner(iso, helper));
        if (!is_hole(value) || is_hole(value = TRY(advance_map(iso, helper))))
            return value;
        IteratorRecord inner;
        TRY_OR_CLOSE(iso, helper->source.iterator,
                     get_iterator_flattenable(iso, value, "Iterator.prototype.flatMap", false, &inner));
        set_inner(iso, helper, inner);
    }
}

static Value advance_concat(Isolate *iso, IteratorHelper *helper)
{
    for (;;) {
        Value value = TRY(step_inner(iso, helper));
        if (!is_hole(value) || helper->number == value_array_count(helper->inputs))
            return value;
        const Value *input = &helper->inputs->items[(uint32_t)helper->number];
        helper->number += 2;
        IteratorRecord inner;
        TRY(get_iterator_from_method(iso, input[0], input[1], &inner));
        set_inner(iso, helper, inner);
    }
}

static Value advance_take(Isolate *iso, IteratorHelper *helper)
{
    if (helper->number-- == 0)
        return close_iterator_after(iso, helper->source.iterator, VALUE_HOLE);
    return iterator_step(iso, helper->source);
}

static Value advance_drop(Isolate *iso, IteratorHelper *helper)
{
    for (; helper->number > 0; helper->number--)
        if (!TRY_BOOL(iterator_skip(iso, helper->source)))
            return VALUE_HOLE;
    return iterator_step(iso, helper->source);
}

// Appends until the array has the helper's size. False if the source ends first.
static Value fill_array(Isolate *iso, IteratorHelper *helper, Object *array)
{
    while (array_length(array) < helper->number) {
        Value value = is_hole(helper->source.iterator) ? VALUE_HOLE : TRY(iterator_step(iso, helper->source));
        if (is_hole(value)) {
            helper->source.iterator = VALUE_HOLE;
            return VALUE_FALSE;
        }
        TRY(array_append(iso, array, value));
    }
    return VALUE_TRUE;
}

static Value advance_chunks(Isolate *iso, IteratorHelper *helper)
{
    Object *chunk = array_new(iso);
    TRY(fill_array(iso, helper, chunk));
    return array_length(chunk) ? from_cell(chunk) : VALUE_HOLE;
}

static Value advance_windows(Isolate *iso, IteratorHelper *helper)
{
    bool is_first = is_hole(helper->operand);
    if (is_first)
        STORE(iso, helper, operand, from_cell(array_new(iso)));
    Object *window = as_object(helper->operand);
    if (!is_first)
        elements_drop_front(iso, window, 1);
    bool takes_partial = is_first && helper->kind == HELPER_PARTIAL_WINDOWS;
    if (!TRY_BOOL(fill_array(iso, helper, window)) && !(takes_partial && array_length(window)))
        return VALUE_HOLE;
    return array_from_values(iso, (Args){window->elements->items, array_length(window)});
}

static Value (*const advance_functions[])(Isolate *iso, IteratorHelper *helper) = {
    [HELPER_MAP] = advance_map,           [HELPER_FILTER] = advance_filter,
    [HELPER_FLAT_MAP] = advance_flat_map, [HELPER_TAKE] = advance_take,
    [HELPER_DROP] = advance_drop,         [HELPER_CHUNKS] = advance_chunks,
    [HELPER_WINDOWS] = advance_windows,   [HELPER_PARTIAL_WINDOWS] = advance_windows,
    [HELPER_CONCAT] = advance_concat,     [HELPER_ZIP_SHORTEST] = advance_zip,
    [HELPER_ZIP_LONGEST] = advance_zip,   [HELPER_ZIP_STRICT] = advance_zip,
};

static Value throw_already_running(Isolate *iso)
{
    return throw_type_error(iso, "Generator is already running");
}

static Value helper_step(Isolate *iso, Object *iterator)
{
    IteratorHelper *helper = (IteratorHelper *)iterator;
    if (helper->state >= HELPER_RUNNING)
        return helper->state == HELPER_DONE ? VALUE_HOLE : throw_already_running(iso);
    TRY(check_stack(iso));
    helper->state = HELPER_RUNNING;
    Value value = advance_functions[helper->kind](iso, helper);
    helper->state = is_hole(value) || is_exception(value) ? HELPER_DONE : HELPER_AT_YIELD;
    return value;
}

static Value helper_next(Isolate *iso, Value receiver, Args args)
{
    Value value = TRY(helper_step(iso, THIS_OF(IteratorHelper, "Iterator Helper.prototype.next")));
    return from_cell(iterator_result_new(iso, is_hole(value) ? VALUE_UNDEFINED : value, is_hole(value)));
}

static Value close_helper(Isolate *iso, IteratorHelper *helper)
{
    if (helper->kind >= HELPER_ZIP_SHORTEST)
        return close_zip_inputs(iso, helper->inputs, VALUE_UNDEFINED);
    Value result = close_iterator_after(iso, helper->inner.iterator, VALUE_UNDEFINED);
    return close_iterator_after(iso, helper->source.iterator, result);
}

static Value helper_return(Isolate *iso, Value receiver, Args args)
{
    IteratorHelper *helper = THIS_OF(IteratorHelper, "Iterator Helper.prototype.return");
    if (helper->state == HELPER_RUNNING)
        return throw_already_running(iso);
    if (helper->state != HELPER_DONE) {
        helper->state = helper->state == HELPER_AT_START ? HELPER_DONE : HELPER_RUNNING;
        Value result = close_helper(iso, helper);
        helper->state = HELPER_DONE;
        TRY(result);
    }
    return from_cell(iterator_result_new(iso, VALUE_UNDEFINED, true));
}

static const PropertySpec helper_prototype_properties[] = {
    METHOD(ATOM_next, helper_next, 0),
    METHOD(ATOM_return, helper_return, 0),
    TO_STRING_TAG(ATOM_Iterator_Helper),
};

const ClassInfo IteratorHelper_class = {sizeof(IteratorHelper),
                                        .gc.references = REFERENCES(IteratorHelper, source, inputs),
                                        .next = helper_next, .step = helper_step};
const IntrinsicSpec IteratorHelperPrototype_spec = {PROPERTIES(helper_prototype_properties),
                                                    .parent = INTRINSIC_IteratorPrototype};
