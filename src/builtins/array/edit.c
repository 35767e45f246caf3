// edit.c: the methods that change an array in place.
#include "builtins/array/methods.h"
#include "vm/long_pass.h"

// Shorter arrays move their items for unshift(), which costs less than keeping room in front.
enum { MIN_LENGTH_FOR_FRONT_ROOM = 32 };

static ALWAYS_INLINE Elements *editable_elements(const Isolate *iso, Value v)
{
    return is_array_object(v) && is_editable_array(iso, as_object(v)) ? as_object(v)->elements : NULL;
}

static void move_items(Isolate *iso, Elements *e, uint32_t from, uint32_t to, uint32_t count)
{
    memmove(e->items + to, e->items + from, count * sizeof(Value));
    elements_copied(iso, e, to, to + count, e->cell.flags);
}

// Makes the `removed` items at `start` into `added` ones that the caller fills, by moving the shorter side.
static Value resize_items(Isolate *iso, Object *array, uint32_t start, uint32_t removed, uint32_t added)
{
    uint32_t length = array_length(array), tail = length - start - removed, new_length = start + added + tail;
    if (removed == added)
        return VALUE_UNDEFINED;
    if (start < tail && removed > added) {
        move_items(iso, array->elements, 0, removed - added, start);
        elements_drop_front(iso, array, removed - added);
    } else if (start < tail / 4 && added > removed && tail >= MIN_LENGTH_FOR_FRONT_ROOM) {
        TRY(elements_grow_front(iso, array, added - removed));
        move_items(iso, array->elements, added - removed, 0, start);
    } else {
        if (new_length > array->elements->capacity)
            TRY(elements_reserve(iso, array, new_length));
        Elements *e = array->elements;
        move_items(iso, e, start + removed, start + added, tail);
        if (new_length < length)
            memset(e->items + new_length, 0, (length - new_length) * sizeof(Value));
        e->length = new_length;
    }
    return VALUE_UNDEFINED;
}

static Value set_or_delete(Isolate *iso, Object *o, uint64_t index, Value v)
{
    return is_hole(v) ? delete_index(iso, o, index) : set_index(iso, o, index, v);
}

// Moves elements and absences alike, from the top down if `step` is -1.
static Value move_elements(Isolate *iso, Sequence *s, uint64_t from, uint64_t to, uint64_t count, int step)
{
    s->gaps = (Gaps){.ignores_additions = true};
    for (uint64_t done = 0; done < count; done++) {
        uint64_t offset = step > 0 ? done : count - 1 - done;
        TRY(poll_interrupts(iso));
        Value v = TRY(sequence_find(iso, s, from + offset));
        TRY(set_or_delete(iso, s->object, to + offset, v));
        if (is_hole(v))
            done += sequence_gap(iso, s, to + offset, step,
                                 sequence_gap(iso, s, from + offset, step, count - done - 1));
    }
    s->gaps = (Gaps){0};
    return VALUE_UNDEFINED;
}

// What push, shift, unshift and splice come down to. Gives the new length.
static Value apply_splice(Isolate *iso, Sequence *s, Splice splice)
{
    uint64_t start = splice.start, added = splice.inserted.count;
    uint64_t tail = s->length - start - splice.removed, new_length = start + added + tail;
    if (is_editable(iso, s) && new_length <= MAX_DENSE_ELEMENTS) {
        TRY(resize_items(iso, s->object, (uint32_t)start, (uint32_t)splice.removed, (uint32_t)added));
        for (uint32_t i = 0; i < added; i++)
            elements_store(iso, s->object->elements, (uint32_t)start + i, splice.inserted.items[i]);
        return from_index(new_length);
    }
    if (added != splice.removed)
        TRY(move_elements(iso, s, start + splice.removed, start + added, tail,
                          added < splice.removed ? 1 : -1));
    TRY(delete_elements(iso, s, new_length, s->length, -1));
    for (uint32_t i = 0; i < added; i++)
        TRY(set_index(iso, s->object, start + i, splice.inserted.items[i]));
    TRY(set_length(iso, s->object, new_length));
    return from_index(new_length);
}

static NOINLINE Value insert_at_end(Isolate *iso, Value receiver, Args args, bool is_front)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    if (s.length + args.count > MAX_SAFE_INTEGER)
        return throw_type_error(iso,
                                "Pushing %u elements on an array-like of length %g is disallowed, as the "
                                "total surpasses 2**53-1",
                                args.count, (double)s.length);
    return apply_splice(iso, &s, (Splice){.start = is_front ? 0 : s.length, .inserted = args});
}

static NOINLINE Value remove_at_end(Isolate *iso, Value receiver, Args args, bool is_front)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    uint64_t index = is_front || !s.length ? 0 : s.length - 1;
    Value v = s.length ? TRY(sequence_get(iso, &s, index)) : VALUE_UNDEFINED;
    TRY(apply_splice(iso, &s, (Splice){.start = index, .removed = s.length > 0}));
    return v;
}

// #sec-array.prototype.push
Value array_push(Isolate *iso, Value receiver, Args args)
{
    Elements *e = editable_elements(iso, receiver);
    if (UNLIKELY(!e || args.count != 1 || e->length >= MAX_DENSE_ELEMENTS))
        return insert_at_end(iso, receiver, args, false);
    Value length = from_int((int32_t)e->length + 1);
    TRY(array_append(iso, as_object(receiver), args.items[0]));
    return length;
}

// #sec-array.prototype.pop
Value array_pop(Isolate *iso, Value receiver, Args args)
{
    Elements *e = editable_elements(iso, receiver);
    if (UNLIKELY(!e))
        return remove_at_end(iso, receiver, args, false);
    if (!e->length)
        return VALUE_UNDEFINED;
    Value last = e->items[--e->length];
    e->items[e->length] = VALUE_HOLE;
    return hole_to_undefined(last);
}

// #sec-array.prototype.shift
Value array_shift(Isolate *iso, Value receiver, Args args)
{
    Elements *e = editable_elements(iso, receiver);
    if (UNLIKELY(!e))
        return remove_at_end(iso, receiver, args, true);
    if (e->length <= 1)
        return array_pop(iso, receiver, args);
    Value first = e->items[0];
    elements_drop_front(iso, as_object(receiver), 1);
    return hole_to_undefined(first);
}

// #sec-array.prototype.unshift
Value array_unshift(Isolate *iso, Value receiver, Args args)
{
    return insert_at_end(iso, receiver, args, true);
}

Value read_splice(Isolate *iso, Args args, uint64_t length, Splice *splice)
{
    uint64_t start = TRY_LENGTH(relative_index(iso, arg(args, 0), length, 0));
    double available = (double)(length - start), wanted = args.count ? available : 0;
    if (args.count > 1)
        wanted = is_int(args.items[1]) ? as_int(args.items[1])
                                       : TRY_NUMBER(to_integer_or_infinity(iso, args.items[1]));
    *splice = (Splice){start, (uint64_t)MAX(0, MIN(wanted, available)), args_from(args, 2)};
    if (length - splice->removed + splice->inserted.count > MAX_SAFE_INTEGER)
        return throw_type_error(iso, "Invalid array length");
    return VALUE_UNDEFINED;
}

// #sec-array.prototype.splice
Value array_splice(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    Splice splice;
    TRY(open_sequence(iso, receiver, args, &s));
    TRY(read_splice(iso, args, s.length, &splice));
    Value removed = TRY(copy_by_species(iso, &s, splice.start, splice.removed));
    TRY(apply_splice(iso, &s, splice));
    return removed;
}

static void reverse_items(Isolate *iso, Elements *e)
{
    for (Value *low = e->items, *high = low + e->length - 1; low < high; low++, high--) {
        Value lower = *low;
        *low = *high;
        *high = lower;
    }
    elements_copied(iso, e, 0, e->length, e->cell.flags);
}

// #sec-array.prototype.reverse
Value array_reverse(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    if (s.length > 1 && is_editable(iso, &s)) {
        reverse_items(iso, s.object->elements);
        return from_cell(s.object);
    }
    s.gaps.ignores_additions = true;
    for (uint64_t low = 0, middle = s.length / 2; low < middle; low++) {
        uint64_t high = s.length - 1 - low;
        TRY(poll_interrupts(iso));
        Value lower = TRY(sequence_find(iso, &s, low)), upper = TRY(sequence_find(iso, &s, high));
        if (is_hole(lower) && is_hole(upper)) {
            low += sequence_gap(iso, &s, high, -1, sequence_gap(iso, &s, low, 1, middle - low - 1));
            continue;
        }
        TRY(set_or_delete(iso, s.object, low, upper));
        TRY(set_or_delete(iso, s.object, high, lower));
    }
    return from_cell(s.object);
}

// `new Array(n)` may have no storage yet, which is worth making if it is filled from the start.
static bool can_fill_items(const Isolate *iso, const Object *o, uint64_t start, uint64_t end)
{
    const Elements *e = o->elements;
    return object_class(o) == CLASS_Array && !elements_have(e, ELEMENTS_GUARDED) && end <= e->length &&
           start <= e->capacity && end <= MAX_DENSE_ELEMENTS && stores_all_its_elements(iso, o);
}

// #sec-array.prototype.fill
Value array_fill(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    TRY(open_sequence(iso, receiver, args, &s));
    Value v = arg(args, 0);
    uint64_t start = TRY_LENGTH(relative_index(iso, arg(args, 1), s.length, 0));
    uint64_t end = TRY_LENGTH(relative_index(iso, arg(args, 2), s.length, s.length));
    if (start < end && can_fill_items(iso, s.object, start, end)) {
        TRY(elements_reserve(iso, s.object, end));
        Elements *e = s.object->elements;
        FOR_EACH_SLICE(first, last, end - start, &iso->guard)
            for (Value *item = e->items + start + first, *items_end = e->items + start + last;
                 item < items_end; item++)
                *item = v;
        elements_copied(iso, e, (uint32_t)start, (uint32_t)end, elements_kind_of(v));
        TRY(poll_if_long(iso, end - start));
        return from_cell(s.object);
    }
    for (uint64_t k = start; k < end; k++) {
        TRY(poll_interrupts(iso));
        TRY(set_index(iso, s.object, k, v));
    }
    return from_cell(s.object);
}

Value read_copy_within(Isolate *iso, Args args, uint64_t length, uint64_t *to, uint64_t *from)
{
    *to = TRY_LENGTH(relative_index(iso, arg(args, 0), length, 0));
    *from = TRY_LENGTH(relative_index(iso, arg(args, 1), length, 0));
    uint64_t end = TRY_LENGTH(relative_index(iso, arg(args, 2), length, length));
    return from_index(end > *from ? MIN(end - *from, length - *to) : 0);
}

// #sec-array.prototype.copywithin
Value array_copy_within(Isolate *iso, Value receiver, Args args)
{
    Sequence s;
    uint64_t to, from;
    TRY(open_sequence(iso, receiver, args, &s));
    uint64_t count = TRY_LENGTH(read_copy_within(iso, args, s.length, &to, &from));
    if (count && is_editable(iso, &s))
        move_items(iso, s.object->elements, (uint32_t)from, (uint32_t)to, (uint32_t)count);
    else
        TRY(move_elements(iso, &s, from, to, count, from < to && to < from + count ? -1 : 1));
    return from_cell(s.object);
}
