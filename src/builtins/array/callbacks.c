// callbacks.c: the methods that call a function for each element.
#include "builtins/array/methods.h"

// forEach, every and some.
Value array_visit(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value callback = TRY(require_callable(iso, arg(args, 0))), this_value = arg(args, 1), v;
    int kind = method_kind(args);
    bool decisive = kind == VISIT_UNTIL_TRUE;
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++) {
        Value result = TRY(call_with_element(iso, callback, this_value, v, k, s.object));
        if (kind != VISIT_ALL && to_boolean(result) == decisive)
            return from_bool(decisive);
    }
    return kind == VISIT_ALL ? VALUE_UNDEFINED : from_bool(!decisive);
}

// #sec-findviapredicate
Value array_find(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value predicate = TRY(require_callable(iso, arg(args, 0))), this_value = arg(args, 1);
    int kind = method_kind(args);
    for (uint64_t done = 0; done < s.length; done++) {
        uint64_t k = kind & FIND_LAST ? s.length - 1 - done : done;
        TRY(poll_interrupts(iso));
        Value v = TRY(sequence_get(iso, &s, k));
        if (to_boolean(TRY(call_with_element(iso, predicate, this_value, v, k, s.object))))
            return kind & FIND_INDEX ? from_index(k) : v;
    }
    return kind & FIND_INDEX ? from_int(-1) : VALUE_UNDEFINED;
}

// `total` is a hole until there is one.
static ALWAYS_INLINE Value accumulate(Isolate *iso, Value callback, Value total, Value v, uint64_t index,
                                      Object *o)
{
    if (is_hole(total))
        return v;
    Value words[] = {VALUE_UNDEFINED, callback, VALUE_UNDEFINED, total, v, from_index(index), from_cell(o)};
    return call_in_place(iso, (Args){words + ARGS_HEADER_WORDS, 4});
}

// #sec-array.prototype.reduce
Value array_reduce(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value callback = TRY(require_callable(iso, arg(args, 0))), v;
    Value total = args.count > 1 ? args.items[1] : VALUE_HOLE;
    if (method_kind(args) == REDUCE_LEFT) {
        for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++)
            total = TRY(accumulate(iso, callback, total, v, k, s.object));
    } else {
        for (uint64_t k = s.length; !is_hole(v = TRY(sequence_previous(iso, &s, &k)));)
            total = TRY(accumulate(iso, callback, total, v, k, s.object));
    }
    return is_hole(total) ? throw_type_error(iso, "Reduce of empty array with no initial value") : total;
}

// #sec-array.prototype.map
Value array_map(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value callback = TRY(require_callable(iso, arg(args, 0))), this_value = arg(args, 1), v;
    Value species = TRY(array_species(iso, s.object));
    Object *result = as_object(TRY(species_create(iso, species, &s, s.length)));
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++)
        TRY(add_element(iso, result, k, TRY(call_with_element(iso, callback, this_value, v, k, s.object))));
    if (is_undefined(species))
        TRY(set_length(iso, result, s.length));
    return from_cell(result);
}

// #sec-array.prototype.filter
Value array_filter(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value predicate = TRY(require_callable(iso, arg(args, 0))), this_value = arg(args, 1), v;
    Object *result = as_object(TRY(species_create(iso, TRY(array_species(iso, s.object)), &s, 0)));
    uint64_t count = 0;
    for (uint64_t k = 0; !is_hole(v = TRY(sequence_next(iso, &s, &k, s.length))); k++)
        if (to_boolean(TRY(call_with_element(iso, predicate, this_value, v, k, s.object))))
            TRY(add_element(iso, result, count++, v));
    return from_cell(result);
}
