// copy.c: copying elements into and out of typed arrays.
#include "base/slices.h"
#include "builtins/typed_array/methods.h"
#include "vm/long_pass.h"

// Elements change type by way of a block of doubles, so each type needs two loops and not one for each other.
enum { BLOCK_LENGTH = 256 };

static bool have_same_bits(ElementType to, ElementType from)
{
    if (to == from)
        return true;
    return element_shift(to) == element_shift(from) && !element_is_float(to) && !element_is_float(from) &&
           !(to == ELEMENT_Uint8Clamped && from == ELEMENT_Int8);
}

static void read_block(double *block, ElementType type, const void *data, size_t first, size_t count)
{
    WITH_CONSTANT_TYPE(type, for (size_t i = 0; i < count; i++) block[i] =
                                 element_to_double(TYPE, element_read(data, first + i, element_shift(TYPE))))
}

static void write_block(const double *block, ElementType type, void *data, size_t first, size_t count)
{
    WITH_CONSTANT_TYPE(type, for (size_t i = 0; i < count; i++) element_write(
                                 data, first + i, element_shift(TYPE), element_from_double(TYPE, block[i])))
}

Value copy_typed_elements(Isolate *iso, TypedArray *to, size_t to_index, const TypedArray *from,
                          size_t from_index, size_t count)
{
    size_t source_size = count << element_shift(from->type), target_size = count << element_shift(to->type);
    uint8_t *source = element_address(from, from_index), *target = element_address(to, to_index);
    if (have_same_bits(to->type, from->type)) {
        // An overlap decides at which end to start.
        FOR_EACH_SLICE(start, end, source_size, &iso->guard) {
            size_t offset = target > source ? source_size - end : start;
            memmove(target + offset, source + offset, end - start);
        }
        KEEP_ALIVE(from);
        KEEP_ALIVE(to);
        return guard_should_stop(&iso->guard) ? poll_interrupts(iso) : VALUE_UNDEFINED;
    }
    if (source < target + target_size && target < source + source_size) {
        Bytes *snapshot = bytes_try_new(iso, source_size);
        if (!snapshot)
            return VALUE_EXCEPTION;
        TRY(copy_memory(iso, snapshot->data, source, source_size));
        source = snapshot->data;
    }
    for (size_t done = 0; done < count; done += BLOCK_LENGTH) {
        double block[BLOCK_LENGTH];
        if (guard_should_stop(&iso->guard))
            return poll_interrupts(iso);
        read_block(block, from->type, source, done, MIN(count - done, BLOCK_LENGTH));
        write_block(block, to->type, target, done, MIN(count - done, BLOCK_LENGTH));
    }
    KEEP_ALIVE(from);
    KEEP_ALIVE(to);
    return VALUE_UNDEFINED;
}

// Stores the leading numbers, and returns how many there were.
static size_t write_numbers(void *data, ElementType type, const Value *items, size_t count)
{
    size_t i = 0;
    WITH_CONSTANT_TYPE(type, for (; i < count && is_number(items[i]); i++) element_write(
                                 data, i, element_shift(TYPE), element_from_number(TYPE, items[i])))
    return i;
}

Value assign_elements(Isolate *iso, TypedArray *to, size_t to_index, const Sequence *from)
{
    const Elements *e = from->object->elements;
    uint64_t k = 0;
    if (!element_is_bigint(to->type) && to_index + from->length <= to->fast_length) {
        FOR_EACH_SLICE(start, end, MIN(from->length, e->capacity), &iso->guard) {
            k +=
                write_numbers(element_address(to, to_index + start), to->type, e->items + start, end - start);
            if (k < end)
                break;
        }
    }
    for (; k < from->length; k++) {
        TRY(poll_interrupts(iso));
        TRY(typed_array_set(iso, to, to_index + k, TRY(sequence_get(iso, from, k))));
    }
    return VALUE_UNDEFINED;
}

static Value check_room(Isolate *iso, double offset, uint64_t count, size_t length)
{
    return offset < 0 || offset + (double)count > (double)length
               ? throw_range_error(iso, "offset is out of bounds")
               : VALUE_UNDEFINED;
}

// #sec-%typedarray%.prototype.set
Value typed_array_set_from(Isolate *iso, Value receiver, Args args)
{
    if (!is_object_of(receiver, CLASS_TypedArray))
        return throw_invalid_typed_receiver(iso, receiver, args);
    Value start = args.count > 1 ? args.items[1] : from_int(0);
    double offset = is_int(start) ? as_int(start) : TRY_NUMBER(to_integer_or_infinity(iso, start));
    TRY(check_room(iso, MIN(offset, 0), 0, 0));
    TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    const TypedArray *source = as_object_of(arg(args, 0), CLASS_TypedArray);
    if (source) {
        size_t count = typed_array_length(as_pointer(TRY(this_typed_array(iso, from_cell(source), args))));
        TRY(check_room(iso, offset, count, length));
        TRY(check_same_content_type(iso, array, source));
        return copy_typed_elements(iso, array, (size_t)offset, source, 0, count);
    }
    Sequence values;
    TRY(sequence_of(iso, as_object(TRY(to_object(iso, arg(args, 0)))), &values));
    TRY(check_room(iso, offset, values.length, length));
    return assign_elements(iso, array, (size_t)offset, &values);
}

// A species constructor may return a view of the same bytes. Copying then goes upwards, one element at a
// time.
static Value copy_slice(Isolate *iso, TypedArray *to, const TypedArray *from, size_t start, size_t count)
{
    size_t step = to->buffer && to->buffer == from->buffer ? 1 : count;
    for (size_t done = 0; done < count; done += step) {
        TRY(poll_interrupts(iso));
        TRY(copy_typed_elements(iso, to, done, from, start + done, step));
    }
    return from_cell(to);
}

// For elements that are in bounds. The copy's memory is not zeroed first.
static Value new_large_copy(Isolate *iso, const TypedArray *from, size_t start, size_t count)
{
    Value buffer = TRY(array_buffer_new_unfilled(iso, count << element_shift(from->type)));
    TypedArray *copy = typed_array_over(iso, from->type, as_pointer(buffer), 0, count);
    TRY(copy_typed_elements(iso, copy, 0, from, start, count));
    return from_cell(copy);
}

// #sec-%typedarray%.prototype.slice
Value typed_array_slice(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    size_t start = TRY_LENGTH(relative_index(iso, arg(args, 0), length, 0));
    size_t end = TRY_LENGTH(relative_index(iso, arg(args, 1), length, length));
    size_t count = end > start ? end - start : 0;
    Value species = TRY(typed_array_species(iso, array));
    if (is_undefined(species) && count > MAX_HEAP_BUFFER_SIZE && end <= typed_array_length(array))
        return new_large_copy(iso, array, start, count);
    Value result = TRY(typed_array_new_of_species(iso, array, species, count));
    if (end <= start)
        return result;
    length = typed_array_length(THIS_TYPED_ARRAY());
    end = MIN(end, length);
    return end > start ? copy_slice(iso, as_pointer(result), array, start, end - start) : result;
}

// #sec-%typedarray%.prototype.subarray
Value typed_array_subarray(Isolate *iso, Value receiver, Args args)
{
    TypedArray *array = as_object_of(receiver, CLASS_TypedArray);
    if (!array)
        return throw_invalid_typed_receiver(iso, receiver, args);
    size_t length = typed_array_length(array);
    size_t start = TRY_LENGTH(relative_index(iso, arg(args, 0), length, 0));
    size_t end = TRY_LENGTH(relative_index(iso, arg(args, 1), length, length));
    size_t count = array->tracks_length && is_undefined(arg(args, 1)) ? TRACK_LENGTH
                   : end > start                                      ? end - start
                                                                      : 0;
    return typed_array_species_view(iso, array, array->byte_offset + (start << element_shift(array->type)),
                                    count);
}

static Value clone(Isolate *iso, const TypedArray *array, size_t length)
{
    size_t available = typed_array_length(array);
    TypedArray *copy = as_pointer(TRY(typed_array_new(iso, array->type, length)));
    TRY(copy_typed_elements(iso, copy, 0, array, 0, MIN(length, available)));
    return from_cell(copy);
}

Value this_array_or_copy(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = THIS_TYPED_ARRAY();
    return callee_variant(args) == IN_COPY ? clone(iso, array, typed_array_length(array)) : receiver;
}

// #sec-%typedarray%.prototype.with
Value typed_array_with(Isolate *iso, Value receiver, Args args)
{
    const TypedArray *array = THIS_TYPED_ARRAY();
    size_t length = typed_array_length(array);
    double relative = TRY_NUMBER(to_integer_or_infinity(iso, arg(args, 0)));
    double index = relative >= 0 ? relative : (double)length + relative;
    Value v =
        TRY(element_is_bigint(array->type) ? to_bigint(iso, arg(args, 1)) : to_number(iso, arg(args, 1)));
    size_t available = typed_array_length(array);
    if (index < 0 || index >= (double)available)
        return throw_range_error(iso, "Invalid typed array index");
    TypedArray *copy = as_pointer(TRY(clone(iso, array, length)));
    // Elements that the conversions cut off read as undefined.
    for (size_t k = available; k < length; k++)
        TRY(typed_array_set(iso, copy, k, VALUE_UNDEFINED));
    TRY(typed_array_set(iso, copy, (size_t)index, v));
    return from_cell(copy);
}
