// sequence.c: the general paths behind sequence.h, and finding the gaps of sparse objects.
#include "builtins/array/sequence.h"

#include "base/radix_sort.h"

Value sequence_of(Isolate *iso, Object *o, Sequence *sequence)
{
    uint64_t length =
        object_class(o) == CLASS_Array ? array_length(o) : TRY_LENGTH(length_of_array_like(iso, o));
    *sequence = (Sequence){.object = o, .length = length};
    return from_cell(o);
}

Value throw_invalid_typed_receiver(Isolate *iso, Value receiver, Args args)
{
    if (!is_object_of(receiver, CLASS_TypedArray))
        return throw_type_error(iso, "this is not a typed array.");
    return throw_type_error(
        iso, "Cannot perform %%TypedArray%%.prototype.%V on a detached or out-of-bounds ArrayBuffer",
        callee_name(args));
}

Value open_sequence_slow(Isolate *iso, Value receiver, Args args, Sequence *sequence)
{
    if (!(callee_variant(args) & ON_TYPED_ARRAY))
        return sequence_of(iso, as_object(TRY(this_object(iso, receiver, args))), sequence);
    TypedArray *array = as_pointer(TRY(this_typed_array(iso, receiver, args)));
    *sequence = (Sequence){.object = &array->object, .length = typed_array_length(array), .is_typed = true};
    return receiver;
}

Value sequence_get_slow(Isolate *iso, const Sequence *sequence, uint64_t index)
{
    Object *o = sequence->object;
    return object_class(o) == CLASS_TypedArray ? typed_array_get(iso, (TypedArray *)o, index)
                                               : get_index(iso, o, index);
}

Value sequence_find_slow(Isolate *iso, const Sequence *sequence, uint64_t index)
{
    bool is_present = sequence->is_typed || TRY_BOOL(has_index(iso, sequence->object, index));
    return is_present ? sequence_get_slow(iso, sequence, index) : VALUE_HOLE;
}

bool stores_all_its_elements_slow(const Isolate *iso, const Object *o)
{
    return object_class(o) <= CLASS_Arguments && prototypes_lack_elements(iso, o);
}

static Key newest_key(const Shape *shape)
{
    return shape_count(shape) ? shape_key_at(shape, shape_count(shape) - 1) : (Key){0};
}

static bool lists_all_indices(const Gaps *gaps, const Shape *shape)
{
    if (!gaps->indices)
        return false;
    if (gaps->ignores_additions && !shape_has(shape, SHAPE_IRREGULAR))
        return true;
    return gaps->table == shape->table && gaps->table_count == shape_count(shape) &&
           same_key(newest_key(shape), gaps->newest_key);
}

// False if there is no memory for it.
static bool list_indices(Isolate *iso, Gaps *gaps, const Shape *shape)
{
    uint32_t table_count = shape_count(shape), count = 0;
    Bytes *bytes = cell_try_new(iso, CELL_Bytes, sizeof(Bytes) + 2 * sizeof(uint32_t) * (table_count + 1));
    gaps->probes = 0;
    if (!bytes)
        return false;
    uint32_t *indices = (uint32_t *)bytes->data;
    for (uint32_t slot = 0; slot < table_count; slot++)
        if (key_is_index(shape_key_at(shape, slot)))
            indices[count++] = key_index(shape_key_at(shape, slot));
    gaps->indices = radix_sort(&iso->guard, indices, indices + count, count, sizeof *indices);
    gaps->count = count;
    gaps->table = shape->table;
    gaps->table_count = table_count;
    gaps->newest_key = newest_key(shape);
    return gaps->indices;
}

static uint32_t count_under(const Gaps *gaps, uint64_t index)
{
    uint32_t low = 0, high = gaps->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (gaps->indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t sparse_gap(Isolate *iso, Gaps *gaps, const Shape *shape, uint64_t index, int step)
{
    // Listing waits until blind probes have cost as much, so it never makes a walk much slower.
    if (!lists_all_indices(gaps, shape) &&
        (++gaps->probes < shape_count(shape) || !list_indices(iso, gaps, shape)))
        return 0;
    if (step < 0) {
        uint32_t below = count_under(gaps, index);
        return below ? index - gaps->indices[below - 1] - 1 : index;
    }
    uint32_t above = count_under(gaps, index + 1);
    return (above < gaps->count ? gaps->indices[above] - 1 : MAX_ARRAY_INDEX) - index;
}

static uint64_t dense_gap(const Elements *e, uint64_t index, int step)
{
    uint64_t end = MIN(e->length, e->capacity);
    return index < end ? 0 : step < 0 ? index - end : MAX_ARRAY_INDEX - index;
}

uint64_t sequence_gap(Isolate *iso, Sequence *sequence, uint64_t index, int step, uint64_t limit)
{
    const Elements *e = sequence->object->elements;
    // Greater indices are named properties.
    if (!limit || index > MAX_ARRAY_INDEX || !stores_all_its_elements(iso, sequence->object))
        return 0;
    uint64_t gap = elements_have(e, ELEMENTS_SPARSE)
                       ? sparse_gap(iso, &sequence->gaps, as_object(e->items[0])->shape, index, step)
                       : dense_gap(e, index, step);
    return MIN(gap, limit);
}

static bool can_append_items(const Object *to, uint64_t index, uint64_t count)
{
    return object_class(to) == CLASS_Array && !elements_have(to->elements, ELEMENTS_GUARDED) &&
           index == array_length(to) && index <= to->elements->capacity &&
           index + count <= MAX_DENSE_ELEMENTS;
}

Value copy_elements(Isolate *iso, Sequence *from, uint64_t start, uint64_t count, Object *to,
                    uint64_t to_index)
{
    uint64_t end = start + count;
    // Copying holes would make the target longer, so a last one is left to the loop.
    if (count && is_dense_up_to(iso, from->object, end) && !is_hole(from->object->elements->items[end - 1]) &&
        to != from->object && can_append_items(to, to_index, count)) {
        if (to_index + count > to->elements->capacity)
            TRY(elements_reserve(iso, to, to_index + count));
        return elements_append_items(iso, to->elements, from->object->elements, (uint32_t)start,
                                     (uint32_t)count);
    }
    Value v;
    for (uint64_t k = start; !is_hole(v = TRY(sequence_next(iso, from, &k, end))); k++)
        TRY(add_element(iso, to, to_index + (k - start), v));
    return VALUE_UNDEFINED;
}

Value append_values(Isolate *iso, Sequence *from, uint64_t start, uint64_t count, Object *to)
{
    const Elements *e = from->object->elements;
    if (start + count <= MIN(e->length, e->capacity) && !elements_have(e, ELEMENTS_HOLEY))
        return copy_elements(iso, from, start, count, to, array_length(to));
    for (uint64_t k = start; k < start + count; k++) {
        TRY(poll_interrupts(iso));
        TRY(array_append(iso, to, TRY(sequence_get(iso, from, k))));
    }
    return VALUE_UNDEFINED;
}

Value delete_elements(Isolate *iso, Sequence *sequence, uint64_t start, uint64_t end, int step)
{
    for (uint64_t done = 0; start + done < end; done++) {
        uint64_t index = step > 0 ? start + done : end - 1 - done;
        TRY(poll_interrupts(iso));
        TRY(delete_index(iso, sequence->object, index));
        done += sequence_gap(iso, sequence, index, step, end - start - done - 1);
    }
    return VALUE_UNDEFINED;
}

Value set_length(Isolate *iso, Object *o, uint64_t length)
{
    if (object_class(o) == CLASS_Array && array_length(o) == length &&
        !elements_have(o->elements, ELEMENTS_GUARDED))
        return VALUE_TRUE;
    return object_set(iso, o, KEY(length), from_index(length), OR_THROW);
}

Value result_array_new(Isolate *iso, uint64_t length, uint64_t expected)
{
    if (length > UINT32_MAX)
        return throw_range_error(iso, "Invalid array length");
    return array_with_capacity(iso, MIN(length, expected));
}

static bool is_foreign_array_constructor(const Isolate *iso, Value v)
{
    const NativeFunction *function = as_object_of(v, CLASS_NativeFunction);
    return function && function->callable.realm != iso->realm &&
           function->callable.realm->intrinsics[INTRINSIC_Array] == &function->callable.object;
}

Value array_species_slow(Isolate *iso, Object *original)
{
    if (object_class(original) != CLASS_Array && !TRY_BOOL(is_array(iso, from_cell(original))))
        return VALUE_UNDEFINED;
    // Such as a match result, which has properties of its own.
    if (object_class(original) == CLASS_Array && assumption_holds(iso, ASSUME_ARRAY_SPECIES) &&
        is_intrinsic(iso, object_prototype(original), INTRINSIC_ArrayPrototype) &&
        shape_find(original->shape, KEY(constructor)) == NOT_FOUND)
        return VALUE_UNDEFINED;
    Value species = TRY(object_get(iso, original, KEY(constructor)));
    if (is_constructor(species))
        TRY(get_function_realm(iso, as_object(species)));
    if (is_foreign_array_constructor(iso, species))
        return VALUE_UNDEFINED;
    if (is_object(species)) {
        species = TRY(object_get(iso, as_object(species), SYMBOL_KEY(species)));
        if (is_null(species))
            return VALUE_UNDEFINED;
    }
    if (is_undefined(species) ||
        (is_object(species) && is_intrinsic(iso, as_object(species), INTRINSIC_Array)))
        return VALUE_UNDEFINED;
    return is_constructor(species)
               ? species
               : throw_type_error(iso, "object.constructor[Symbol.species] is not a constructor");
}

Value species_create(Isolate *iso, Value species, const Sequence *original, uint64_t length)
{
    return is_undefined(species) ? result_array_new(iso, length, original->object->elements->capacity)
                                 : construct(iso, species, species, ARGS(from_index(length)));
}
