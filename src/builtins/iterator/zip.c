// zip.c: Iterator.zip and Iterator.zipKeyed.
#include "builtins/iterator/helper.h"

enum { INPUT_WORDS = sizeof(ZipInput) / sizeof(Value) };

static ZipInput *input_at(ValueArray *inputs, uint32_t index) { return (ZipInput *)inputs->items + index; }
static uint32_t input_count(const ValueArray *inputs) { return value_array_count(inputs) / INPUT_WORDS; }

// #sec-iteratorcloseall
Value close_zip_inputs(Isolate *iso, ValueArray *inputs, Value result)
{
    for (uint32_t i = inputs ? input_count(inputs) : 0; i--;)
        result = close_iterator_after(iso, input_at(inputs, i)->record.iterator, result);
    return result;
}

// An iterator that ends or fails is not closed afterwards.
static Value note_step(ZipInput *input, Value result, bool has_ended)
{
    if (has_ended || is_exception(result))
        input->record.iterator = VALUE_HOLE;
    return result;
}

static Value throw_unequal_lengths(Isolate *iso)
{
    return throw_type_error(iso, "Iterator.zip: in strict mode, all iterators must have the same length");
}

static Value check_all_ended(Isolate *iso, ValueArray *inputs)
{
    for (uint32_t i = 1; i < input_count(inputs); i++) {
        Value has_more = iterator_skip(iso, input_at(inputs, i)->record);
        if (TRY_BOOL(note_step(input_at(inputs, i), has_more, !is_true(has_more))))
            return throw_unequal_lengths(iso);
    }
    return VALUE_HOLE;
}

static Value next_row(Isolate *iso, IteratorHelper *helper)
{
    Object *row = array_new(iso);
    bool has_value = false;
    for (uint32_t i = 0; i < input_count(helper->inputs); i++) {
        ZipInput *input = input_at(helper->inputs, i);
        Value value = is_hole(input->record.iterator) ? VALUE_HOLE : iterator_step(iso, input->record);
        TRY(note_step(input, value, is_hole(value)));
        if (is_hole(value) && helper->kind == HELPER_ZIP_SHORTEST)
            return value;
        if (is_hole(value) && helper->kind == HELPER_ZIP_STRICT)
            return i ? throw_unequal_lengths(iso) : check_all_ended(iso, helper->inputs);
        has_value |= !is_hole(value);
        TRY(array_append(iso, row, is_hole(value) ? input->padding : value));
    }
    return has_value ? from_cell(row) : VALUE_HOLE;
}

Value advance_zip(Isolate *iso, IteratorHelper *helper)
{
    Value row = next_row(iso, helper);
    if (is_hole(row) || is_exception(row))
        return close_zip_inputs(iso, helper->inputs, row);
    const ValueArray *keys = as_pointer(helper->operand);
    if (!keys)
        return row;
    Object *result = object_new(iso, CLASS_Object, NULL);
    for (uint32_t i = 0; i < input_count(helper->inputs); i++)
        TRY(create_data_property(iso, result, key_from_word(keys->items[i]),
                                 as_object(row)->elements->items[i], OR_THROW));
    return from_cell(result);
}

static Value add_input(Isolate *iso, ValueList *inputs, Value iterable)
{
    IteratorRecord record;
    TRY(get_iterator_flattenable(iso, iterable, "Iterator.zip", false, &record));
    TRY(value_list_push(iso, inputs, record.iterator));
    TRY(value_list_push(iso, inputs, record.next));
    return value_list_push(iso, inputs, VALUE_UNDEFINED);
}

static Value open_listed_inputs(Isolate *iso, Value iterables, ValueList *inputs)
{
    IteratorRecord outer;
    TRY(get_iterator(iso, iterables, &outer));
    for (Value iterable; !is_hole(iterable = iterator_step(iso, outer));) {
        if (is_exception(iterable))
            return close_zip_inputs(iso, inputs->storage, iterable);
        if (is_exception(add_input(iso, inputs, iterable)))
            return close_iterator_after(iso, outer.iterator,
                                        close_zip_inputs(iso, inputs->storage, VALUE_EXCEPTION));
    }
    return VALUE_UNDEFINED;
}

static Value open_keyed_inputs(Isolate *iso, Object *iterables, ValueList *inputs, ValueList *keys)
{
    ValueList all_keys = {0};
    TRY(object_own_keys(iso, iterables, &all_keys));
    for (uint32_t i = 0; i < all_keys.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&all_keys, i));
        PropertyDescriptor descriptor;
        if (!TRY_BOOL(object_get_own_property(iso, iterables, key, &descriptor)) ||
            !(descriptor.attributes & ENUMERABLE))
            continue;
        Value iterable = TRY(object_get(iso, iterables, key));
        if (is_undefined(iterable))
            continue;
        TRY(value_list_push(iso, keys, key_as_word(key)));
        TRY(add_input(iso, inputs, iterable));
    }
    return VALUE_UNDEFINED;
}

static Value read_padding(Isolate *iso, IteratorHelper *helper, Value padding, bool is_keyed)
{
    const ValueArray *keys = as_pointer(helper->operand);
    IteratorRecord record = {0};
    if (!is_keyed)
        TRY(get_iterator(iso, padding, &record));
    for (uint32_t i = 0; i < input_count(helper->inputs); i++) {
        Value value = TRY(is_keyed ? get_property(iso, padding, key_from_word(keys->items[i]))
                                   : iterator_step(iso, record));
        if (is_hole(value))
            return VALUE_UNDEFINED;
        store_value(iso, helper->inputs, &input_at(helper->inputs, i)->padding, value);
    }
    return close_iterator_after(iso, record.iterator, VALUE_UNDEFINED);
}

// Gives the HelperKind.
static Value read_mode(Isolate *iso, Value options)
{
    static const Atom names[] = {ATOM_shortest, ATOM_longest, ATOM_strict};
    if (!is_undefined(options) && !is_object(options))
        return throw_type_error(iso, "Iterator.zip: options must be an object");
    Value mode = is_undefined(options) ? options : TRY(get_property(iso, options, KEY(mode)));
    for (int i = 0; i < (int)ARRAY_LENGTH(names); i++)
        if (is_undefined(mode) || TRY_BOOL(strictly_equal(iso, mode, atom_value(names[i]))))
            return from_int(HELPER_ZIP_SHORTEST + i);
    return throw_type_error(iso, "Iterator.zip: invalid mode %V", mode);
}

static Value adopt_inputs(Isolate *iso, IteratorHelper *helper, const ValueList *list)
{
    ValueArray *inputs = value_array_try_new(iso, list->count);
    if (!inputs)
        return VALUE_EXCEPTION;
    for (uint32_t i = 0; i < list->count; i++)
        inputs->items[i] = value_list_at(list, i);
    STORE(iso, helper, inputs, inputs);
    return VALUE_UNDEFINED;
}

Value iterator_zip(Isolate *iso, Value receiver, Args args)
{
    Value iterables = arg(args, 0), options = arg(args, 1);
    bool is_keyed = callee_variant(args);
    if (!is_object(iterables))
        return throw_type_error(iso, "Iterator.%V called on non-object", callee_name(args));
    IteratorHelper *helper = helper_new(iso, as_int(TRY(read_mode(iso, options))));
    Value padding =
        helper->kind == HELPER_ZIP_LONGEST ? TRY(get_property(iso, options, KEY(padding))) : VALUE_UNDEFINED;
    if (!is_undefined(padding) && !is_object(padding))
        return throw_type_error(iso, "Iterator.zip: padding must be an object");

    ValueList inputs = {0}, keys = {0};
    if (!is_keyed)
        TRY(open_listed_inputs(iso, iterables, &inputs));
    else if (is_exception(open_keyed_inputs(iso, as_object(iterables), &inputs, &keys)))
        return close_zip_inputs(iso, inputs.storage, VALUE_EXCEPTION);
    TRY(adopt_inputs(iso, helper, &inputs));
    STORE(iso, helper, operand, from_cell(keys.storage));
    if (!is_undefined(padding) && is_exception(read_padding(iso, helper, padding, is_keyed)))
        return close_zip_inputs(iso, helper->inputs, VALUE_EXCEPTION);
    return from_cell(helper);
}
