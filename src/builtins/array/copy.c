// copy.c: the methods that make a new array from the elements of others.
#include "builtins/array/methods.h"

Value copy_by_species(Isolate *iso, Sequence *s, uint64_t start, uint64_t count)
{
    Object *result = as_object(TRY(species_create(iso, TRY(array_species(iso, s->object)), s, count)));
    TRY(copy_elements(iso, s, start, count, result, 0));
    TRY(set_length(iso, result, count));
    return from_cell(result);
}

// #sec-array.prototype.slice
Value array_slice(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    uint64_t start = TRY_LENGTH(relative_index(iso, arg(args, 0), s.length, 0));
    uint64_t end = TRY_LENGTH(relative_index(iso, arg(args, 1), s.length, s.length));
    return copy_by_species(iso, &s, start, end > start ? end - start : 0);
}

// #sec-isconcatspreadable
static Value is_concat_spreadable(Isolate *iso, Value v)
{
    if (!is_object(v))
        return VALUE_FALSE;
    if (has_original_species(iso, as_object(v)))
        return VALUE_TRUE;
    Value spreadable = TRY(object_get(iso, as_object(v), SYMBOL_KEY(isConcatSpreadable)));
    return is_undefined(spreadable) ? is_array(iso, v) : from_bool(to_boolean(spreadable));
}

static uint64_t likely_concat_length(Value v)
{
    return is_array_object(v) ? MIN(array_length(as_object(v)), as_object(v)->elements->capacity) : 1;
}

// Gives the index after the last element that it adds.
static Value concat_one(Isolate *iso, Object *result, uint64_t index, Value v)
{
    Sequence s = {.length = 1};
    if (TRY_BOOL(is_concat_spreadable(iso, v)))
        TRY(sequence_of(iso, as_object(v), &s));
    if (index + s.length > MAX_SAFE_INTEGER)
        return throw_type_error(iso, "Invalid array length");
    TRY(s.object ? copy_elements(iso, &s, 0, s.length, result, index) : add_element(iso, result, index, v));
    return from_index(index + s.length);
}

// #sec-array.prototype.concat
Value array_concat(Isolate *iso, Value receiver, Args args)
{
    Value first = TRY(this_object(iso, receiver, args));
    Value species = TRY(array_species(iso, as_object(first)));
    uint64_t expected = likely_concat_length(first);
    for (uint32_t i = 0; i < args.count; i++)
        expected += likely_concat_length(args.items[i]);
    Object *result =
        as_object(TRY(is_undefined(species) ? array_with_capacity(iso, MIN(expected, MAX_DENSE_ELEMENTS))
                                            : construct(iso, species, species, ARGS(from_int(0)))));
    uint64_t length = TRY_LENGTH(concat_one(iso, result, 0, first));
    for (uint32_t i = 0; i < args.count; i++)
        length = TRY_LENGTH(concat_one(iso, result, length, args.items[i]));
    TRY(set_length(iso, result, length));
    return from_cell(result);
}

typedef struct {
    Object *result;
    uint64_t count;
} Flattening;

static Value flatten_nested(Isolate *iso, Flattening *flattening, Value v, double depth);

static ALWAYS_INLINE Value add_flattened(Isolate *iso, Flattening *flattening, Value v, double depth)
{
    if (depth > 0 && is_object(v) && (is_array_object(v) || TRY_BOOL(is_array(iso, v))))
        return flatten_nested(iso, flattening, v, depth - 1);
    return add_element(iso, flattening->result, flattening->count++, v);
}

// #sec-flattenintoarray
static Value flatten(Isolate *iso, Flattening *flattening, Sequence *s, double depth)
{
    Value v;
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, s, &k, s->length))); k++)
        TRY(add_flattened(iso, flattening, v, depth));
    return from_cell(flattening->result);
}

static Value flatten_nested(Isolate *iso, Flattening *flattening, Value v, double depth)
{
    Sequence s;
    TRY(check_stack(iso));
    TRY(sequence_of(iso, as_object(v), &s));
    return flatten(iso, flattening, &s, depth);
}

static Value start_flattening(Isolate *iso, const Sequence *s, Flattening *flattening)
{
    Value result = TRY(species_create(iso, TRY(array_species(iso, s->object)), s, 0));
    *flattening = (Flattening){.result = as_object(result)};
    return result;
}

// #sec-array.prototype.flat
Value array_flat(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    Flattening flattening;
    TRY(open_sequence(iso, receiver, args, &s));
    double depth = is_undefined(arg(args, 0)) ? 1 : TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    TRY(start_flattening(iso, &s, &flattening));
    return flatten(iso, &flattening, &s, depth);
}

// #sec-array.prototype.flatmap
Value array_flat_map(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    Flattening flattening;
    TRY(open_sequence(iso, receiver, args, &s));
    Value mapper = arg(args, 0), v;
    if (!is_callable(mapper))
        return throw_type_error(iso, "flatMap mapper function is not callable");
    TRY(start_flattening(iso, &s, &flattening));
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++)
        TRY(add_flattened(iso, &flattening, TRY(call_with_element(iso, mapper, arg(args, 1), v, k, s.object)),
                          1));
    return from_cell(flattening.result);
}

static Value copy_spliced(Isolate *iso, Sequence *s, Splice splice)
{
    uint64_t rest = splice.start + splice.removed, added = splice.inserted.count;
    Object *result = as_object(TRY(
        result_array_new(iso, s->length - splice.removed + added, s->object->elements->capacity + added)));
    TRY(append_values(iso, s, 0, splice.start, result));
    for (uint32_t i = 0; i < added; i++)
        TRY(array_append(iso, result, splice.inserted.items[i]));
    TRY(append_values(iso, s, rest, s->length - rest, result));
    return from_cell(result);
}

// #sec-array.prototype.tospliced
Value array_to_spliced(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    Splice splice;
    TRY(open_sequence(iso, receiver, args, &s));
    TRY(read_splice(iso, args, s.length, &splice));
    return copy_spliced(iso, &s, splice);
}

// #sec-array.prototype.with
Value array_with(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    double relative = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    double index = relative >= 0 ? relative : (double)s.length + relative;
    if (index < 0 || index >= (double)s.length)
        return throw_range_error(iso, "Invalid index : %g", relative);
    return copy_spliced(iso, &s, (Splice){(uint64_t)index, 1, ARGS(arg(args, 1))});
}

// #sec-array.prototype.toreversed
Value array_to_reversed(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Object *result = as_object(TRY(result_array_new(iso, s.length, s.object->elements->capacity)));
    for (uint64_t k = s.length; k-- > 0;) {
        TRY(poll_interrupts(iso));
        TRY(array_append(iso, result, TRY(sequence_get(iso, &s, k))));
    }
    return from_cell(result);
}
