// own_properties.c: enumerable own properties, for spread, rest, Object.assign, Object.entries and the like.
#include "vm/own_properties.h"

#include "vm/object_internal.h"
#include "vm/operations.h"
#include "vm/realm.h"

Value property_walk_start(Isolate *iso, PropertyWalk *walk, Object *o, KeyKinds kinds)
{
    *walk = (PropertyWalk){.object = o, .wants_symbols = kinds == STRING_AND_SYMBOL_KEYS};
    if (!has_only_named_properties(o) || shape_has(o->shape, SHAPE_DICTIONARY | SHAPE_LAZY_FUNCTION))
        return object_own_keys(iso, o, &walk->keys);
    walk->shape = o->shape;
    return VALUE_UNDEFINED;
}

// A shape mixes strings and symbols, so the symbols take a second pass.
static bool advance_in_shape(PropertyWalk *walk)
{
    for (;;) {
        if (walk->position == shape_count(walk->shape)) {
            if (walk->in_symbols || !walk->passed_symbol || !walk->wants_symbols)
                return false;
            walk->in_symbols = true;
            walk->position = 0;
        }
        walk->key = shape_key_at(walk->shape, walk->position++);
        bool is_symbol = key_is_symbol(walk->key);
        walk->passed_symbol |= is_symbol;
        if (is_symbol == walk->in_symbols && !(is_symbol && key_is_private(walk->key)))
            return true;
    }
}

static bool advance_in_list(PropertyWalk *walk)
{
    while (walk->position < walk->keys.count) {
        walk->key = key_from_word(value_list_at(&walk->keys, walk->position++));
        if (walk->wants_symbols || !key_is_symbol(walk->key))
            return true;
    }
    return false;
}

static bool is_listed(Args keys, Key key)
{
    for (uint32_t i = 0; i < keys.count; i++)
        if (same_key(key_from_word(keys.items[i]), key))
            return true;
    return false;
}

// A hole if the property is absent or not enumerable.
static Value get_if_enumerable(Isolate *iso, Object *o, Key key)
{
    TRY(poll_interrupts(iso));
    PropertyDescriptor descriptor;
    if (!TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)) || !(descriptor.attributes & ENUMERABLE))
        return VALUE_HOLE;
    return stores_its_properties(o) && !is_hole(descriptor.value) ? descriptor.value
                                                                  : object_get(iso, o, key);
}

Value property_walk_next(Isolate *iso, PropertyWalk *walk)
{
    Object *o = walk->object;
    while (walk->shape ? advance_in_shape(walk) : advance_in_list(walk)) {
        if (is_listed(walk->excluded, walk->key)) {
            TRY(poll_interrupts(iso));
            continue;
        }
        uint32_t slot = walk->position - 1;
        if (o->shape == walk->shape &&
            (shape_flags_at(o->shape, slot) & (ENUMERABLE | PROPERTY_INDIRECT)) == ENUMERABLE)
            return object_slot(o, slot);
        Value value = get_if_enumerable(iso, o, walk->key);
        if (!is_hole(value))
            return value;
    }
    return VALUE_HOLE;
}

static Value append_stored_keys(Isolate *iso, Object *o, ValueList *keys)
{
    const Elements *elements = o->elements;
    uint32_t dense_count =
        elements_have(elements, ELEMENTS_SPARSE) ? 0 : MIN(elements->length, elements->capacity);
    ValueArray *names = shape_enumerable_names(iso, o->shape);
    if (!names)
        return VALUE_EXCEPTION;
    TRY(value_list_reserve(iso, keys, (size_t)dense_count + value_array_count(names)));
    if (!lacks_elements(o))
        TRY(elements_append_keys(iso, o, keys));
    for (uint32_t i = 0; i < value_array_count(names); i++)
        TRY(value_list_push(iso, keys, names->items[i]));
    return VALUE_UNDEFINED;
}

static bool has_only_enumerable_elements(const Object *o)
{
    return !elements_have(o->elements, ELEMENTS_SPARSE) ||
           !shape_has(sparse_elements(o->elements)->shape, SHAPE_IRREGULAR);
}

Value enumerable_own_keys(Isolate *iso, Object *o, ValueList *keys)
{
    if (stores_its_properties(o) && has_only_enumerable_elements(o))
        return append_stored_keys(iso, o, keys);
    ValueList all = {0};
    TRY(object_own_keys(iso, o, &all));
    for (uint32_t i = 0; i < all.count; i++) {
        TRY(poll_interrupts(iso));
        Key key = key_from_word(value_list_at(&all, i));
        PropertyDescriptor descriptor;
        if (!key_is_symbol(key) && TRY_BOOL(object_get_own_property(iso, o, key, &descriptor)) &&
            descriptor.attributes & ENUMERABLE)
            TRY(value_list_push(iso, keys, key_as_word(key)));
    }
    return VALUE_UNDEFINED;
}

static bool is_regular_plain_object(const Object *o)
{
    return object_class(o) == CLASS_Object &&
           !shape_has(o->shape, SHAPE_DICTIONARY | SHAPE_NOT_EXTENSIBLE | SHAPE_IRREGULAR);
}

// A frozen or sealed object has the keys and slots that it had before, and copying ignores what has changed.
static Shape *shape_to_copy(const Object *source)
{
    Shape *shape = source->shape;
    while (shape_is_restriction(shape))
        shape = shape->parent;
    return shape;
}

// Private symbols make a shape irregular, so all that the source has is to be copied, and no script can tell.
static bool can_copy_by_shape(const Object *target, const Object *source)
{
    return is_regular_plain_object(target) && object_class(source) == CLASS_Object &&
           !shape_has(shape_to_copy(source), SHAPE_DICTIONARY | SHAPE_IRREGULAR) &&
           shape_count(target->shape) + shape_count(source->shape) <= MAX_SHARED_PROPERTIES;
}

// An empty target may have more room inline than the source's shape says.
static bool can_adopt_shape(const Shape *to, const Shape *from)
{
    return !shape_count(to) && from->prototype == to->prototype && from->inline_count <= to->inline_count &&
           !shape_has(from, SHAPE_NOT_EXTENSIBLE);
}

static void adopt_shape(Isolate *iso, Object *target, const Object *source)
{
    uint32_t count = shape_count(source->shape), inline_count = source->shape->inline_count;
    if (count > inline_count) {
        ValueArray *slots = value_array_new(iso, value_array_count(source->slots));
        memcpy(slots->items, source->slots->items, (count - inline_count) * sizeof(Value));
        target->slots = slots;
    }
    target->shape = shape_to_copy(source);
    for (uint32_t slot = 0; slot < MIN(count, inline_count); slot++)
        object_inline_slots(target)[slot] = object_inline_slots(source)[slot];
    heap_barrier_cell(&iso->heap, target);
}

static void copy_by_shape(Isolate *iso, Object *target, const Object *source, Args excluded)
{
    const Shape *from = shape_to_copy(source);
    if (!excluded.count && can_adopt_shape(target->shape, from)) {
        adopt_shape(iso, target, source);
        return;
    }
    for (uint32_t i = 0; i < shape_count(from); i++) {
        Key key = shape_key_at(from, i);
        if (is_listed(excluded, key))
            continue;
        Shape *shape = target->shape;
        int32_t found = shape_find_inline(shape, key);
        uint32_t slot = found == NOT_FOUND ? shape_count(shape) : (uint32_t)found;
        if (found == NOT_FOUND) {
            // Room for all that may follow, in one step.
            if (slot >= shape->inline_count + value_array_count(target->slots))
                object_reserve_slots(iso, target, slot - shape->inline_count + shape_count(from) - i);
            Shape *only = (Shape *)shape->transitions;
            bool is_next = only && only->cell.kind == CELL_Shape && same_key(only->added_key, key) &&
                           only->added_flags == ALL_ATTRIBUTES;
            STORE(iso, target, shape, is_next ? only : shape_add(iso, shape, key, ALL_ATTRIBUTES));
        }
        object_store_slot(iso, target, slot, object_slot(source, i));
    }
}

// As objects have that are keyed by small numbers. False, with nothing done, unless it can be done in one
// piece.
static Value copy_elements(Isolate *iso, Object *target, const Object *source, Args excluded)
{
    const Elements *from = source->elements;
    if (lacks_elements(source))
        return VALUE_TRUE;
    if (excluded.count || target->elements != &empty_elements || elements_have(from, ELEMENTS_SPARSE) ||
        from->length > from->capacity)
        return VALUE_FALSE;
    TRY(elements_reserve(iso, target, from->length));
    TRY(elements_append_items(iso, target->elements, from, 0, from->length));
    return VALUE_TRUE;
}

Value copy_data_properties(Isolate *iso, Object *target, Value source, Args excluded)
{
    if (is_nullish(source))
        return VALUE_UNDEFINED;
    Object *from = as_object(TRY(to_object(iso, source)));
    if (can_copy_by_shape(target, from) && TRY_BOOL(copy_elements(iso, target, from, excluded))) {
        copy_by_shape(iso, target, from, excluded);
        return VALUE_UNDEFINED;
    }
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, from, STRING_AND_SYMBOL_KEYS));
    walk.excluded = excluded;
    for (Value value; !is_hole(value = TRY(property_walk_next(iso, &walk)));)
        TRY(create_data_property(iso, target, walk.key, value, OR_THROW));
    return VALUE_UNDEFINED;
}

// Whether assigning these keys to the object only defines them.
static bool inherits_none_of(const Object *o, const Shape *keys)
{
    while ((o = object_prototype(o))) {
        if (!stores_its_properties(o) || object_class(o) == CLASS_Array)
            return false;
        if (o->shape->table->filter & keys->table->filter)
            for (uint32_t slot = 0; slot < shape_count(keys); slot++)
                if (shape_find_inline(o->shape, shape_key_at(keys, slot)) != NOT_FOUND)
                    return false;
    }
    return true;
}

Value assign_properties(Isolate *iso, Object *target, Value source)
{
    if (is_nullish(source))
        return VALUE_UNDEFINED;
    Object *from = as_object(TRY(to_object(iso, source)));
    if (can_copy_by_shape(target, from) && inherits_none_of(target, from->shape) &&
        (lacks_elements(from) ||
         (prototypes_lack_elements(iso, target) && TRY_BOOL(copy_elements(iso, target, from, NO_ARGS))))) {
        copy_by_shape(iso, target, from, NO_ARGS);
        return VALUE_UNDEFINED;
    }
    PropertyWalk walk;
    TRY(property_walk_start(iso, &walk, from, STRING_AND_SYMBOL_KEYS));
    for (Value value; !is_hole(value = TRY(property_walk_next(iso, &walk)));)
        TRY(object_set(iso, target, walk.key, value, OR_THROW));
    return VALUE_UNDEFINED;
}
