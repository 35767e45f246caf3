// elements.c: growing, shrinking and converting the storage of elements.
#include "base/limits.h"
#include "base/radix_sort.h"
#include "vm/long_pass.h"
#include "vm/object_internal.h"
#include "vm/realm.h"

enum {
    // Elements up to this index are dense, however few they are.
    MAX_GAP = 1024,
    // Further on, storage only grows if at least one slot in this many would be used.
    SPARSE_RATIO = 32,
    // Sparse elements become dense again when at least one slot in this many would be used.
    DENSE_AGAIN_RATIO = 16,
    RESTRICTIONS = ELEMENTS_GUARDED | ELEMENTS_SEALED | ELEMENTS_FROZEN | ELEMENTS_FIXED_LENGTH,
};

const Elements empty_elements = {.cell = {.kind = CELL_Elements, .gc = GC_STATIC_CELL}};
const Elements guarded_empty_elements = {
    .cell = {.kind = CELL_Elements, .flags = ELEMENTS_GUARDED, .gc = GC_STATIC_CELL}};

static bool is_shared(const Elements *e) { return e == &empty_elements || e == &guarded_empty_elements; }

static void install(Isolate *iso, Object *o, Elements *e)
{
    o->elements = e;
    heap_barrier(&iso->heap, o, &o->elements, (uintptr_t)elements_cell(e));
}

// Replaces dense storage with a new cell that holds at least `capacity` items.
// The items move up by `shift`, and leave holes.
static Value reallocate_shifted(Isolate *iso, Object *o, uint32_t capacity, uint32_t shift)
{
    size_t size = sizeof(Elements) + (size_t)capacity * sizeof(Value);
    if (size > HEAP_MAX_INLINE_SIZE)
        size = heap_good_size(size);
    Elements *e = cell_try_new(iso, CELL_Elements, size);
    if (!e)
        return throw_allocation_failure(iso, size);
    const Elements *old = o->elements;
    e->cell.flags = old->cell.flags;
    e->length = old->length + shift;
    e->capacity = (uint32_t)((size - sizeof(Elements)) / sizeof(Value));
    uint32_t used = MIN(old->length, old->capacity);
    TRY(copy_memory(iso, e->items + shift, old->items, used * sizeof(Value)));
    install(iso, o, e);
    return VALUE_UNDEFINED;
}

static Value reallocate(Isolate *iso, Object *o, uint32_t capacity)
{
    return reallocate_shifted(iso, o, capacity, 0);
}

Value elements_reserve(Isolate *iso, Object *o, uint64_t capacity)
{
    const Elements *e = o->elements;
    ASSERT(!elements_have(e, ELEMENTS_SPARSE));
    if (capacity <= e->capacity && !is_shared(e))
        return VALUE_UNDEFINED;
    if (capacity > MAX_DENSE_ELEMENTS)
        return throw_range_error(iso, "Invalid array length");
    uint64_t grown = e->capacity < 512 ? e->capacity * 2ULL + 2 : e->capacity * 3ULL / 2;
    // An array that grows one by one starts with a little room; one whose size is known gets just that.
    if (e->capacity == 0)
        grown = capacity == 1 ? 4 : 0;
    return reallocate(iso, o, (uint32_t)MIN(MAX(capacity, grown), MAX_DENSE_ELEMENTS));
}

Value elements_append_items(Isolate *iso, Elements *to, const Elements *from, uint32_t start, uint32_t count)
{
    uint32_t old_length = to->length;
    FOR_EACH_SLICE(first, end, count, &iso->guard) {
        memcpy(to->items + to->length, from->items + start + first, (end - first) * sizeof(Value));
        to->length += (uint32_t)(end - first);
    }
    elements_copied(iso, to, old_length, to->length, from->cell.flags);
    return poll_if_long(iso, count);
}

void elements_drop_front(Isolate *iso, Object *o, uint32_t count)
{
    if (count == 0)
        return;
    Elements *old = o->elements;
    Cell *cell = elements_cell(old);
    Elements header = {
        .cell = {.kind = CELL_Elements, .flags = old->cell.flags, .aux = old->cell.aux + count},
        .length = old->length - count,
        .capacity = old->capacity - count};
    Elements *moved = (Elements *)((Value *)old + count);
    *moved = header;
    cell->aux = header.cell.aux;
    o->elements = moved;
    o->cell.flags |= OBJECT_MOVED_ELEMENTS;
}

// Moves the items up, and leaves `room` free words before the header.
static Value make_front_room(Isolate *iso, Object *o, uint32_t room)
{
    uint32_t length = o->elements->length;
    uint64_t capacity = (uint64_t)room + MAX(length, MIN(o->elements->capacity, length + length / 2));
    if ((uint64_t)room + length > MAX_DENSE_ELEMENTS)
        return throw_range_error(iso, "Invalid array length");
    TRY(reallocate_shifted(iso, o, (uint32_t)MIN(capacity, MAX_DENSE_ELEMENTS), room));
    elements_drop_front(iso, o, room);
    return VALUE_UNDEFINED;
}

Value elements_grow_front(Isolate *iso, Object *o, uint32_t count)
{
    uint32_t length = o->elements->length;
    if (o->elements->cell.aux < count)
        TRY(make_front_room(iso, o, MAX(count, MIN(length / 2, MAX_DENSE_ELEMENTS - length))));
    Elements old = *o->elements, *moved = (Elements *)((Value *)o->elements - count);
    Cell *cell = elements_cell(o->elements);
    if (&moved->cell != cell)
        moved->cell = (Cell){.kind = CELL_Elements};
    moved->cell.flags = old.cell.flags;
    moved->cell.aux = cell->aux = old.cell.aux - count;
    moved->length = old.length + count;
    moved->capacity = old.capacity + count;
    o->elements = moved;
    o->cell.flags |= OBJECT_MOVED_ELEMENTS;
    return VALUE_UNDEFINED;
}

void elements_add_flags(Isolate *iso, Object *o, uint8_t flags)
{
    if (is_shared(o->elements) && flags == ELEMENTS_GUARDED) {
        o->elements = (Elements *)&guarded_empty_elements;
        return;
    }
    if (is_shared(o->elements))
        reallocate(iso, o, 0);
    o->elements->cell.flags |= flags;
}

uint8_t dense_attributes(const Elements *e)
{
    return ENUMERABLE | (elements_have(e, ELEMENTS_FROZEN) ? 0 : WRITABLE) |
           (elements_have(e, ELEMENTS_SEALED) ? 0 : CONFIGURABLE);
}

Value elements_make_sparse(Isolate *iso, Object *o)
{
    const Elements *dense = o->elements;
    if (elements_have(dense, ELEMENTS_SPARSE))
        return VALUE_UNDEFINED;
    Object *dictionary = object_new_dictionary(iso);
    for (uint32_t i = 0; i < MIN(dense->length, dense->capacity); i++) {
        TRY(poll_at(iso, i));
        if (!is_hole(dense->items[i]))
            TRY(object_add_property(iso, dictionary, key_from_index(i), dense->items[i],
                                    dense_attributes(dense)));
    }
    Elements *sparse = cell_new(iso, CELL_Elements, sizeof(Elements) + sizeof(Value));
    sparse->cell.flags = (dense->cell.flags & RESTRICTIONS) | ELEMENTS_SPARSE | ELEMENTS_GUARDED |
                         ELEMENTS_HOLEY | ELEMENTS_DOUBLE | ELEMENTS_ANY;
    sparse->length = dense->length;
    sparse->items[0] = from_cell(dictionary);
    install(iso, o, sparse);
    return VALUE_UNDEFINED;
}

// Looks only when the count is a power of two, so that the cost is amortized.
static Value make_dense_if_worthwhile(Isolate *iso, Object *o)
{
    const Elements *sparse = o->elements;
    const Object *dictionary = sparse_elements(sparse);
    const Shape *shape = dictionary->shape;
    uint32_t count = shape_count(shape);
    if (count & (count - 1) || shape->table->deleted || shape_has(shape, SHAPE_IRREGULAR) || o->shape->info ||
        object_class(o) == CLASS_GuardedObject || shape_has(o->shape, SHAPE_NOT_EXTENSIBLE) ||
        elements_have(sparse, ELEMENTS_FIXED_LENGTH))
        return VALUE_TRUE;
    uint32_t bound = 0;
    for (uint32_t slot = 0; slot < count; slot++)
        bound = MAX(bound, key_index(shape_key_at(shape, slot)) + 1);
    if (bound > MAX_DENSE_ELEMENTS || bound / DENSE_AGAIN_RATIO > count)
        return VALUE_TRUE;
    o->elements = (Elements *)&empty_elements;
    if (is_exception(reallocate(iso, o, bound))) {
        install(iso, o, (Elements *)sparse);
        return VALUE_EXCEPTION;
    }
    Elements *dense = o->elements;
    dense->length = object_class(o) == CLASS_Array ? sparse->length : bound;
    dense->cell.flags = ELEMENTS_HOLEY;
    for (uint32_t slot = 0; slot < count; slot++)
        elements_store(iso, dense, key_index(shape_key_at(shape, slot)), object_slot(dictionary, slot));
    return VALUE_TRUE;
}

static uint32_t count_dense_elements(const Elements *e)
{
    if (!elements_have(e, ELEMENTS_HOLEY))
        return e->length;
    uint32_t count = 0;
    for (uint32_t i = 0; i < MIN(e->length, e->capacity); i++)
        count += !is_hole(e->items[i]);
    return count;
}

// Counts only before growing, which costs as much.
bool elements_can_reach(const Elements *e, uint32_t index)
{
    return index < MAX(e->capacity, MAX_GAP) ||
           (index < MAX_DENSE_ELEMENTS && index / SPARSE_RATIO <= count_dense_elements(e));
}

Value elements_add(Isolate *iso, Object *o, uint32_t index, Value value, uint8_t flags)
{
    if (o->shape->info && o->shape->info->realm)
        break_assumptions(o->shape->info, key_from_index(index));
    if (flags == ALL_ATTRIBUTES && object_class(o) != CLASS_GuardedObject &&
        !elements_have(o->elements, ELEMENTS_SPARSE) && elements_can_reach(o->elements, index)) {
        TRY(elements_reserve(iso, o, (uint64_t)index + 1));
        Elements *e = o->elements;
        if (index > e->length)
            e->cell.flags |= ELEMENTS_HOLEY;
        e->length = MAX(e->length, index + 1);
        elements_store(iso, e, index, value);
        return VALUE_TRUE;
    }
    TRY(elements_make_sparse(iso, o));
    TRY(object_add_property(iso, sparse_elements(o->elements), key_from_index(index), value, flags));
    o->elements->length = MAX(o->elements->length, index + 1);
    return make_dense_if_worthwhile(iso, o);
}

// Returns the length that is left.
static uint32_t truncate_sparse(Isolate *iso, Object *dictionary, uint32_t old_length, uint32_t length)
{
    // Visit whichever is fewer: the indices that go, or the elements.
    if (old_length - length <= shape_count(dictionary->shape)) {
        for (; old_length > length; old_length--) {
            int32_t slot = shape_find(dictionary->shape, key_from_index(old_length - 1));
            if (slot == NOT_FOUND)
                continue;
            if (!(shape_flags_at(dictionary->shape, slot) & CONFIGURABLE))
                break;
            object_remove(iso, dictionary, (uint32_t)slot);
        }
        return old_length;
    }
    for (uint32_t slot = 0; slot < shape_count(dictionary->shape); slot++) {
        Key key = shape_key_at(dictionary->shape, slot);
        if (key.bits && !(shape_flags_at(dictionary->shape, slot) & CONFIGURABLE))
            length = MAX(length, key_index(key) + 1);
    }
    // A removal may compact the table, which moves entries only downwards.
    for (uint32_t slot = shape_count(dictionary->shape); slot > 0;
         slot = MIN(slot - 1, shape_count(dictionary->shape))) {
        Key key = shape_key_at(dictionary->shape, slot - 1);
        if (key.bits && key_index(key) >= length)
            object_remove(iso, dictionary, slot - 1);
    }
    return length;
}

static uint32_t truncate_dense(Elements *e, uint32_t length)
{
    uint32_t end = MIN(e->length, e->capacity);
    if (elements_have(e, ELEMENTS_SEALED)) {
        while (end > length && is_hole(e->items[end - 1]))
            end--;
        return MAX(end, length);
    }
    if (end > length)
        memset(e->items + length, 0, (end - length) * sizeof(Value));
    return length;
}

Value elements_set_length(Isolate *iso, Object *o, uint32_t length)
{
    Elements *e = o->elements;
    if (length == e->length)
        return VALUE_UNDEFINED;
    if (length > e->length) {
        elements_add_flags(iso, o, ELEMENTS_HOLEY);
        o->elements->length = length;
    } else if (elements_have(e, ELEMENTS_SPARSE)) {
        e->length = truncate_sparse(iso, sparse_elements(e), e->length, length);
    } else {
        e->length = truncate_dense(e, length);
        if (e->capacity > MAX_GAP && e->length < e->capacity / 8)
            return reallocate(iso, o, e->length * 2);
    }
    return VALUE_UNDEFINED;
}

// Words of index keys are ordered as the indices are.
static Value sort_index_keys(Isolate *iso, Value *keys, uint32_t count)
{
    Bytes *scratch = bytes_try_new(iso, count * sizeof(Value));
    if (!scratch)
        return VALUE_EXCEPTION;
    const Value *sorted = radix_sort(&iso->guard, keys, scratch->data, count, sizeof(Value));
    TRY(terminate_unless(iso, sorted));
    return sorted == keys ? VALUE_UNDEFINED : copy_memory(iso, keys, sorted, count * sizeof(Value));
}

Value elements_append_keys(Isolate *iso, Object *o, ValueList *keys)
{
    const Elements *e = o->elements;
    if (!elements_have(e, ELEMENTS_SPARSE)) {
        for (uint32_t i = 0; i < MIN(e->length, e->capacity); i++) {
            TRY(poll_at(iso, i));
            if (!is_hole(e->items[i]))
                TRY(value_list_push(iso, keys, key_as_word(key_from_index(i))));
        }
        return VALUE_UNDEFINED;
    }
    const Shape *shape = sparse_elements(e)->shape;
    uint32_t first = keys->count;
    for (uint32_t slot = 0; slot < shape_count(shape); slot++) {
        TRY(poll_at(iso, slot));
        if (shape_key_at(shape, slot).bits)
            TRY(value_list_push(iso, keys, key_as_word(shape_key_at(shape, slot))));
    }
    return keys->count > first + 1 ? sort_index_keys(iso, keys->storage->items + first, keys->count - first)
                                   : VALUE_UNDEFINED;
}

bool prototypes_lack_elements(const Isolate *iso, const Object *o)
{
    const Object *prototype = object_prototype(o);
    if (prototype && shape_has(o->shape, SHAPE_PLAIN_CHAIN) &&
        realm_assumes(prototype->shape->info->realm, ASSUME_NO_INHERITED_ELEMENTS))
        return true;
    for (; prototype; prototype = object_prototype(prototype))
        if (prototype->elements->length || exotic_for_key(prototype, key_from_index(0)))
            return false;
    return true;
}

// After a shift, the cell's own header only says where the moved one is.
