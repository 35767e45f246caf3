// iteration.c: the iterator protocol, with short cuts for arrays and for the builtin iterators.
#include "vm/iteration.h"

#include "vm/long_pass.h"
#include "vm/realm.h"

bool is_plain_array(Isolate *iso, Value v)
{
    if (!is_array_object(v) || !assumption_holds(iso, ASSUME_ARRAY_ITERATION))
        return false;
    const Object *array = as_object(v);
    if (UNLIKELY(array->shape != as_pointer(iso->realm->caches[CACHE_array_shape])) &&
        (!is_intrinsic(iso, object_prototype(array), INTRINSIC_ArrayPrototype) ||
         shape_find(array->shape, SYMBOL_KEY(iterator)) != NOT_FOUND))
        return false;
    return !elements_have(array->elements, ELEMENTS_SPARSE) &&
           assumption_holds(iso, ASSUME_NO_INHERITED_ELEMENTS);
}

Value throw_not_iterable(Isolate *iso, Value v)
{
    return throw_type_error(iso, "%Y is not iterable (cannot read property Symbol(Symbol.iterator))", v);
}

Value call_iterator_method(Isolate *iso, Value iterable, Value method)
{
    Value iterator = TRY(CALL(iso, method, iterable));
    return is_object(iterator)
               ? iterator
               : throw_type_error(iso, "Result of the Symbol.iterator method is not an object");
}

// A hole, with nothing thrown, if there is no such method.
static Value try_get_iterator_object(Isolate *iso, Value iterable)
{
    if (is_plain_array(iso, iterable))
        return from_cell(array_iterator_new(iso, as_object(iterable), ITERATE_VALUES));
    if (is_nullish(iterable))
        return VALUE_HOLE;
    Value method = TRY(get_property(iso, iterable, SYMBOL_KEY(iterator)));
    return is_callable(method) ? call_iterator_method(iso, iterable, method) : VALUE_HOLE;
}

static Value fill_record(Isolate *iso, Value iterator, IteratorRecord *record)
{
    *record = (IteratorRecord){iterator, TRY(object_get(iso, as_object(iterator), KEY(next)))};
    return iterator;
}

Value get_iterator(Isolate *iso, Value iterable, IteratorRecord *record)
{
    Value iterator = TRY(try_get_iterator_object(iso, iterable));
    return is_hole(iterator) ? throw_not_iterable(iso, iterable) : fill_record(iso, iterator, record);
}

Value get_iterator_from_method(Isolate *iso, Value iterable, Value method, IteratorRecord *record)
{
    return fill_record(iso, TRY(call_iterator_method(iso, iterable, method)), record);
}

static Value require_result_object(Isolate *iso, Value result)
{
    return is_object(result) ? result : throw_type_error(iso, "Iterator result %V is not an object", result);
}

enum { RESULT_VALUE_SLOT, RESULT_DONE_SLOT, RESULT_SLOT_COUNT };

// Null unless the iterator's class can stand in for its `next`.
static ALWAYS_INLINE const ClassInfo *stepping_class(const Isolate *iso, IteratorRecord record)
{
    const ClassInfo *info = object_classes[object_class(as_object(record.iterator))];
    const Callable *next = as_object_of(record.next, CLASS_NativeFunction);
    return next && next->entry == info->next && next->realm == iso->realm ? info : NULL;
}

Value iterator_step(Isolate *iso, IteratorRecord record)
{
    TRY(poll_interrupts(iso));
    const ClassInfo *info = stepping_class(iso, record);
    if (info) {
        TRY(check_stack(iso));
        return info->step(iso, as_object(record.iterator));
    }
    Object *result = as_object(TRY(require_result_object(iso, TRY(CALL(iso, record.next, record.iterator)))));
    if (result->shape == as_pointer(iso->realm->caches[CACHE_iterator_result_shape])) {
        const Value *slots = object_inline_slots(result);
        return to_boolean(slots[RESULT_DONE_SLOT]) ? VALUE_HOLE : slots[RESULT_VALUE_SLOT];
    }
    return to_boolean(TRY(object_get(iso, result, KEY(done)))) ? VALUE_HOLE
                                                               : object_get(iso, result, KEY(value));
}

// A hole if there is no such method.
static Value call_return_method(Isolate *iso, Value iterator)
{
    Value method = TRY(get_method(iso, iterator, KEY(return )));
    return is_undefined(method) ? VALUE_HOLE : CALL(iso, method, iterator);
}

Value iterator_close(Isolate *iso, Value iterator)
{
    Value result = TRY(call_return_method(iso, iterator));
    if (!is_hole(result))
        TRY(require_result_object(iso, result));
    return VALUE_UNDEFINED;
}

Value iterator_close_after_throw(Isolate *iso, Value iterator)
{
    Value exception = TRY(catch_exception(iso));
    Script *script = iso->throw_script;
    uint32_t position = iso->throw_position;
    if (is_exception(call_return_method(iso, iterator)))
        TRY(catch_exception(iso));
    iso->throw_script = script;
    iso->throw_position = position;
    return rethrow(iso, exception);
}

static void *make_iterator_result_shape(Isolate *iso)
{
    Shape *root = shape_root(iso, CLASS_Object, intrinsic(iso, INTRINSIC_ObjectPrototype), RESULT_SLOT_COUNT);
    return shape_add(iso, shape_add(iso, root, KEY(value), ALL_ATTRIBUTES), KEY(done), ALL_ATTRIBUTES);
}

Object *iterator_result_new(Isolate *iso, Value value, bool done)
{
    Object *result =
        object_with_shape(iso, realm_cached(iso, CACHE_iterator_result_shape, make_iterator_result_shape));
    object_inline_slots(result)[RESULT_VALUE_SLOT] = value;
    object_inline_slots(result)[RESULT_DONE_SLOT] = from_bool(done);
    return result;
}

static Value append_plain_array(Isolate *iso, const Object *source, Object *array)
{
    uint32_t count = array_length(source), start = array_length(array);
    if (!count)
        return VALUE_UNDEFINED;
    TRY(elements_reserve(iso, array, (uint64_t)start + count));
    Elements *to = array->elements;
    if (!elements_have(source->elements, ELEMENTS_HOLEY))
        return elements_append_items(iso, to, source->elements, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        TRY(poll_at(iso, i));
        Value element = dense_element_or_hole(source, i);
        elements_store(iso, to, to->length++, is_hole(element) ? VALUE_UNDEFINED : element);
    }
    return VALUE_UNDEFINED;
}

Value append_remaining(Isolate *iso, IteratorRecord record, Object *array)
{
    const ClassInfo *info = stepping_class(iso, record);
    if (info && info->drain)
        TRY(info->drain(iso, as_object(record.iterator), array));
    for (Value value; !is_hole(value = TRY(iterator_step(iso, record)));)
        TRY(array_append(iso, array, value));
    return VALUE_UNDEFINED;
}

Value iterate_into_array(Isolate *iso, Value iterable, Object *array)
{
    if (is_plain_array(iso, iterable))
        return append_plain_array(iso, as_object(iterable), array);
    IteratorRecord record;
    TRY(get_iterator(iso, iterable, &record));
    return append_remaining(iso, record, array);
}

Value iterate_into_list(Isolate *iso, IteratorRecord record, ValueList *list)
{
    for (Value value; !is_hole(value = TRY(iterator_step(iso, record)));)
        TRY(value_list_push(iso, list, value));
    return VALUE_UNDEFINED;
}
