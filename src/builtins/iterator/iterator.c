// iterator.c: the Iterator constructor and prototype.
//
// A method closes its receiver when it refuses an argument, before it has read `next`.
#include <math.h>

#include "builtins/iterator/helper.h"

typedef struct {
    Object object;
    IteratorRecord wrapped;
} WrappedIterator;

static Value iterator_constructor(Isolate *iso, Value receiver, Args args)
{
    Value new_target = TRY(require_new(iso, args, "Iterator"));
    if (as_pointer(new_target) == args_callee(args))
        return throw_type_error(iso, "Abstract class Iterator not directly constructable");
    return create_from_constructor(iso, new_target, CLASS_Object, INTRINSIC_IteratorPrototype);
}

static Value iterator_from(Isolate *iso, Value receiver, Args args)
{
    IteratorRecord record;
    TRY(get_iterator_flattenable(iso, arg(args, 0), "Iterator.from", true, &record));
    if (TRY_BOOL(ordinary_has_instance(iso, from_cell(intrinsic(iso, INTRINSIC_Iterator)), record.iterator)))
        return record.iterator;
    WrappedIterator *wrapper =
        builtin_object_new(iso, CLASS_WrappedIterator, INTRINSIC_WrappedIteratorPrototype);
    wrapper->wrapped = record;
    return from_cell(wrapper);
}

static Value wrapped_next(Isolate *iso, Value receiver, Args args)
{
    const WrappedIterator *wrapper = THIS_OF(WrappedIterator, "%WrapForValidIteratorPrototype%.next");
    return CALL(iso, wrapper->wrapped.next, wrapper->wrapped.iterator);
}

static Value wrapped_return(Isolate *iso, Value receiver, Args args)
{
    const WrappedIterator *wrapper = THIS_OF(WrappedIterator, "%WrapForValidIteratorPrototype%.return");
    Value method = TRY(get_method(iso, wrapper->wrapped.iterator, KEY(return )));
    return is_undefined(method) ? from_cell(iterator_result_new(iso, VALUE_UNDEFINED, true))
                                : CALL(iso, method, wrapper->wrapped.iterator);
}

static Value iterator_concat(Isolate *iso, Value receiver, Args args)
{
    ValueArray *inputs = value_array_try_new(iso, (size_t)args.count * 2);
    if (!inputs)
        return VALUE_EXCEPTION;
    for (uint32_t i = 0; i < args.count; i++) {
        Value iterable = args.items[i];
        if (!is_object(iterable))
            return throw_type_error(iso, "Iterator.concat called on non-object");
        Value method = TRY(get_method(iso, iterable, SYMBOL_KEY(iterator)));
        if (is_undefined(method))
            return throw_type_error(iso, "%V is not iterable", iterable);
        store_value(iso, inputs, &inputs->items[2 * i], iterable);
        store_value(iso, inputs, &inputs->items[2 * i + 1], method);
    }
    IteratorHelper *helper = helper_new(iso, HELPER_CONCAT);
    helper->inputs = inputs;
    return from_cell(helper);
}

static Value this_iterator(Isolate *iso, Value receiver, Args args)
{
    return is_object(receiver)
               ? receiver
               : throw_type_error(iso, "Iterator.prototype.%V called on non-object", callee_name(args));
}

// For the methods whose first argument is a callback, which this gives.
static Value open_with_callback(Isolate *iso, Value receiver, Args args, IteratorRecord *source)
{
    TRY(this_iterator(iso, receiver, args));
    Value callback = TRY_OR_CLOSE(iso, receiver, require_callable(iso, arg(args, 0)));
    TRY(get_iterator_direct(iso, receiver, source));
    return callback;
}

static Value new_helper_over(Isolate *iso, HelperKind kind, IteratorRecord source, Value operand,
                             double number)
{
    IteratorHelper *helper = helper_new(iso, kind);
    helper->source = source;
    helper->operand = operand;
    helper->number = number;
    return from_cell(helper);
}

// map, filter and flatMap
static Value iterator_transform(Isolate *iso, Value receiver, Args args)
{
    IteratorRecord source;
    Value callback = TRY(open_with_callback(iso, receiver, args, &source));
    return new_helper_over(iso, callee_variant(args), source, callback, 0);
}

// A whole number of elements, or infinity.
static Value to_count(Isolate *iso, Value v)
{
    double number = TRY_NUMBER(to_number(iso, v));
    if (!(trunc(number) >= 0))
        return throw_range_error(iso, "%V must be positive", v);
    if (isfinite(number) && number > MAX_SAFE_INTEGER)
        return throw_range_error(iso, "%V is too large", v);
    return from_number(trunc(number));
}

// take and drop
static Value iterator_limit(Isolate *iso, Value receiver, Args args)
{
    TRY(this_iterator(iso, receiver, args));
    double limit = as_number(TRY_OR_CLOSE(iso, receiver, to_count(iso, arg(args, 0))));
    IteratorRecord source;
    TRY(get_iterator_direct(iso, receiver, &source));
    return new_helper_over(iso, callee_variant(args), source, VALUE_HOLE, limit);
}

static Value require_whole_number(Isolate *iso, Value v, bool allows_infinity)
{
    bool is_whole =
        is_number(v) && trunc(as_number(v)) == as_number(v) && (allows_infinity || isfinite(as_number(v)));
    return is_whole ? v : throw_type_error(iso, "%V is not an integer", v);
}

// Checks the arguments of chunks or windows, and gives the HelperKind.
static Value read_grouping(Isolate *iso, Args args)
{
    double size = TRY_NUMBER(require_whole_number(iso, arg(args, 0), false));
    if (size < 1 || size > UINT32_MAX)
        return throw_range_error(iso, "%V is not a valid size", arg(args, 0));
    Value undersized = callee_variant(args) == HELPER_WINDOWS ? arg(args, 1) : VALUE_UNDEFINED;
    if (is_undefined(undersized) || TRY_BOOL(strictly_equal(iso, undersized, ATOM_STRING(only_full))))
        return callee_data(args);
    if (TRY_BOOL(strictly_equal(iso, undersized, ATOM_STRING(allow_partial))))
        return from_int(HELPER_PARTIAL_WINDOWS);
    return throw_type_error(iso, "%V is neither \"only-full\" nor \"allow-partial\"", undersized);
}

// chunks and windows
static Value iterator_group(Isolate *iso, Value receiver, Args args)
{
    TRY(this_iterator(iso, receiver, args));
    HelperKind kind = as_int(TRY_OR_CLOSE(iso, receiver, read_grouping(iso, args)));
    IteratorRecord source;
    TRY(get_iterator_direct(iso, receiver, &source));
    return new_helper_over(iso, kind, source, VALUE_HOLE, as_number(args.items[0]));
}

static Value iterator_reduce(Isolate *iso, Value receiver, Args args)
{
    IteratorRecord source;
    Value reducer = TRY(open_with_callback(iso, receiver, args, &source));
    Value accumulator = args.count > 1 ? args.items[1] : TRY(iterator_step(iso, source));
    if (is_hole(accumulator))
        return throw_type_error(iso, "Reduce of a done iterator with no initial value");
    int64_t index = args.count <= 1;
    for (Value value; !is_hole(value = TRY(iterator_step(iso, source))); index++)
        accumulator = TRY_OR_CLOSE(
            iso, receiver, CALL(iso, reducer, VALUE_UNDEFINED, accumulator, value, from_int64(index)));
    return accumulator;
}

static Value iterator_to_array(Isolate *iso, Value receiver, Args args)
{
    IteratorRecord source;
    TRY(get_iterator_direct(iso, TRY(this_iterator(iso, receiver, args)), &source));
    Object *array = array_new(iso);
    for (Value value; !is_hole(value = TRY(iterator_step(iso, source)));)
        TRY(array_append(iso, array, value));
    return from_cell(array);
}

typedef enum { VISIT_FOR_EACH, VISIT_FIND, VISIT_SOME, VISIT_EVERY } Visit;

static Value iterator_visit(Isolate *iso, Value receiver, Args args)
{
    Visit visit = callee_variant(args);
    IteratorRecord source;
    Value callback = TRY(open_with_callback(iso, receiver, args, &source));
    int64_t index = 0;
    for (Value value; !is_hole(value = TRY(iterator_step(iso, source))); index++) {
        Value answer =
            TRY_OR_CLOSE(iso, receiver, CALL(iso, callback, VALUE_UNDEFINED, value, from_int64(index)));
        if (visit != VISIT_FOR_EACH && to_boolean(answer) != (visit == VISIT_EVERY))
            return close_iterator_after(iso, receiver,
                                        visit == VISIT_FIND ? value : from_bool(visit == VISIT_SOME));
    }
    return visit <= VISIT_FIND ? VALUE_UNDEFINED : from_bool(visit == VISIT_EVERY);
}

static Value to_skipped_count(Isolate *iso, Value v)
{
    return is_undefined(v) ? from_int(0) : to_count(iso, TRY(require_whole_number(iso, v, true)));
}

static Value iterator_includes(Isolate *iso, Value receiver, Args args)
{
    TRY(this_iterator(iso, receiver, args));
    double to_skip = as_number(TRY_OR_CLOSE(iso, receiver, to_skipped_count(iso, arg(args, 1))));
    IteratorRecord source;
    TRY(get_iterator_direct(iso, receiver, &source));
    for (Value value; !is_hole(value = TRY(iterator_step(iso, source))); to_skip--)
        if (to_skip <= 0 && TRY_BOOL(same_value_zero(iso, value, arg(args, 0))))
            return close_iterator_after(iso, receiver, VALUE_TRUE);
    return VALUE_FALSE;
}

static Value iterator_dispose(Isolate *iso, Value receiver, Args args)
{
    Value method = TRY(get_method(iso, receiver, KEY(return )));
    if (!is_undefined(method))
        TRY(CALL(iso, method, receiver));
    return VALUE_UNDEFINED;
}

static Value get_constructor(Isolate *iso, Value receiver, Args args)
{
    return from_cell(intrinsic(iso, INTRINSIC_Iterator));
}
static Value get_tag(Isolate *iso, Value receiver, Args args) { return ATOM_STRING(Iterator); }

// The variant is the key's Atom.
static Value set_on_heir(Isolate *iso, Value receiver, Args args)
{
    Object *home = intrinsic(iso, INTRINSIC_IteratorPrototype);
    TRY(set_ignoring_prototype(iso, receiver, home, atom_key(callee_variant(args)), arg(args, 0)));
    return VALUE_UNDEFINED;
}

static const PropertySpec iterator_properties[] = {
    PROTOTYPE(Iterator),
    METHOD(ATOM_from, iterator_from, 1),
    METHOD(ATOM_concat, iterator_concat, 0),
    METHOD_VARIANT(ATOM_zip, iterator_zip, 1, false),
    METHOD_VARIANT(ATOM_zipKeyed, iterator_zip, 1, true),
};

static const PropertySpec iterator_prototype_properties[] = {
    ACCESSOR_VARIANT(ATOM_constructor, get_constructor, set_on_heir, ATOM_constructor),
    METHOD(ATOM_reduce, iterator_reduce, 1),
    METHOD(ATOM_toArray, iterator_to_array, 0),
    METHOD_VARIANT(ATOM_forEach, iterator_visit, 1, VISIT_FOR_EACH),
    METHOD_VARIANT(ATOM_some, iterator_visit, 1, VISIT_SOME),
    METHOD_VARIANT(ATOM_every, iterator_visit, 1, VISIT_EVERY),
    METHOD_VARIANT(ATOM_find, iterator_visit, 1, VISIT_FIND),
    METHOD_VARIANT(ATOM_map, iterator_transform, 1, HELPER_MAP),
    METHOD_VARIANT(ATOM_filter, iterator_transform, 1, HELPER_FILTER),
    METHOD_VARIANT(ATOM_take, iterator_limit, 1, HELPER_TAKE),
    METHOD_VARIANT(ATOM_drop, iterator_limit, 1, HELPER_DROP),
    METHOD_VARIANT(ATOM_flatMap, iterator_transform, 1, HELPER_FLAT_MAP),
    METHOD_VARIANT(ATOM_chunks, iterator_group, 1, HELPER_CHUNKS),
    METHOD_VARIANT(ATOM_windows, iterator_group, 1, HELPER_WINDOWS),
    METHOD(ATOM_includes, iterator_includes, 1),
    METHOD(SYM_iterator, return_receiver, 0),
    ACCESSOR_VARIANT(SYM_toStringTag, get_tag, set_on_heir, SYM_toStringTag),
    METHOD(SYM_dispose, iterator_dispose, 0),
};

static const PropertySpec wrapped_prototype_properties[] = {
    METHOD(ATOM_next, wrapped_next, 0),
    METHOD(ATOM_return, wrapped_return, 0),
};

const ClassInfo WrappedIterator_class = {
    sizeof(WrappedIterator), .gc.references = REFERENCES(WrappedIterator, wrapped.iterator, wrapped.next)};

const IntrinsicSpec Iterator_spec = {PROPERTIES(iterator_properties),
                                     AS_CONSTRUCTOR(ATOM_Iterator, iterator_constructor, 0)};
const IntrinsicSpec IteratorPrototype_spec = {PROPERTIES(iterator_prototype_properties)};
const IntrinsicSpec WrappedIteratorPrototype_spec = {PROPERTIES(wrapped_prototype_properties),
                                                     .parent = INTRINSIC_IteratorPrototype};
