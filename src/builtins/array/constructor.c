// constructor.c: the Array constructor and its functions.
#include "builtins/array/methods.h"

// An array-like object may claim any length, so room for more is made only as elements arrive.
enum { MAX_PRESIZED_ELEMENTS = 1 << 20 };

static Value array_from_arguments(Isolate *iso, Args args)
{
    if (args.count != 1 || !is_number(args.items[0]))
        return array_from_values(iso, args);
    double length = as_number(args.items[0]);
    if (length != (uint32_t)double_to_int32(length))
        return throw_range_error(iso, "Invalid array length");
    return array_with_length(iso, (uint64_t)length);
}

// #sec-array
static Value array_construct(Isolate *iso, Value receiver, Args args)
{
    Value new_target = args_new_target(args);
    if (is_undefined(new_target) || as_pointer(new_target) == args_callee(args))
        return array_from_arguments(iso, args);
    Object *array =
        as_object(TRY(create_from_constructor(iso, new_target, CLASS_Array, INTRINSIC_ArrayPrototype)));
    Object *contents = as_object(TRY(array_from_arguments(iso, args)));
    STORE(iso, array, elements, contents->elements);
    return from_cell(array);
}

static bool makes_plain_arrays(const Isolate *iso, Value constructor)
{
    return !is_constructor(constructor) || is_intrinsic(iso, as_object(constructor), INTRINSIC_Array);
}

Value array_create_by(Isolate *iso, Value constructor, Value length)
{
    if (!makes_plain_arrays(iso, constructor))
        return construct(iso, constructor, constructor, is_hole(length) ? NO_ARGS : ARGS(length));
    return result_array_new(iso, is_hole(length) ? 0 : (uint64_t)as_number(length), MAX_PRESIZED_ELEMENTS);
}

// `args` are those of Array.from.
static Value add_mapped(Isolate *iso, Object *result, uint64_t index, Value v, Args args)
{
    if (!is_undefined(arg(args, 1)))
        v = TRY(CALL(iso, args.items[1], arg(args, 2), v, from_index(index)));
    return add_element(iso, result, index, v);
}

static Value from_iterable(Isolate *iso, Value constructor, Value method, Args args)
{
    Object *result = as_object(TRY(array_create_by(iso, constructor, VALUE_HOLE)));
    IteratorRecord record;
    TRY(get_iterator_from_method(iso, args.items[0], method, &record));
    if (makes_plain_arrays(iso, constructor) && is_undefined(arg(args, 1))) {
        TRY(append_remaining(iso, record, result));
        return from_cell(result);
    }
    uint64_t count = 0;
    for (Value v; !is_hole(v = TRY(iterator_step(iso, record))); count++)
        TRY_OR_CLOSE(iso, record.iterator, add_mapped(iso, result, count, v, args));
    TRY(set_length(iso, result, count));
    return from_cell(result);
}

// #sec-array.from
static Value array_from(Isolate *iso, Value receiver, Args args)
{
    Value items = arg(args, 0);
    bool is_mapped = !is_undefined(arg(args, 1));
    if (is_mapped)
        TRY(require_callable(iso, args.items[1]));
    if (is_nullish(items))
        return throw_type_error(iso, "%s is not iterable", is_null(items) ? "object null" : "undefined");
    bool is_plain_copy = !is_mapped && makes_plain_arrays(iso, receiver) && is_plain_array(iso, items);
    Value method = is_plain_copy ? VALUE_UNDEFINED : TRY(get_method(iso, items, SYMBOL_KEY(iterator)));
    if (!is_undefined(method))
        return from_iterable(iso, receiver, method, args);
    Sequence s;
    TRY(sequence_of(iso, as_object(TRY(to_object(iso, items))), &s));
    Object *result = as_object(TRY(array_create_by(iso, receiver, from_index(s.length))));
    if (is_plain_copy)
        TRY(append_values(iso, &s, 0, s.length, result));
    for (uint64_t k = 0; !is_plain_copy && k < s.length; k++) {
        TRY(poll_interrupts(iso));
        TRY(add_mapped(iso, result, k, TRY(sequence_get(iso, &s, k)), args));
    }
    TRY(set_length(iso, result, s.length));
    return from_cell(result);
}

// #sec-array.of
static Value array_of(Isolate *iso, Value receiver, Args args)
{
    Object *result = as_object(TRY(array_create_by(iso, receiver, from_index(args.count))));
    for (uint32_t i = 0; i < args.count; i++)
        TRY(add_element(iso, result, i, args.items[i]));
    TRY(set_length(iso, result, args.count));
    return from_cell(result);
}

static Value array_is_array(Isolate *iso, Value receiver, Args args) { return is_array(iso, arg(args, 0)); }

static const PropertySpec array_properties[] = {
    PROTOTYPE(Array),
    METHOD(ATOM_isArray, array_is_array, 1),
    METHOD(ATOM_from, array_from, 1),
    METHOD(ATOM_fromAsync, array_from_async, 1),
    METHOD(ATOM_of, array_of, 0),
    GETTER(SYM_species, return_receiver),
};

const IntrinsicSpec Array_spec = {AS_CONSTRUCTOR(ATOM_Array, array_construct, 1),
                                  PROPERTIES(array_properties)};
