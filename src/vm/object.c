// object.c: making objects, and changing their named properties.
//
// Every change to a dictionary goes through begin_change(), which is what keeps caches, the watchpoints of
// prototypes and the assumptions about intrinsics true.
#include "vm/object_internal.h"
#include "vm/property_table.h"

enum {
    DEFAULT_INLINE_SLOTS = 4,
    // An object with at most this many properties keeps a shared shape when one is redefined.
    MAX_REPLAYED_PROPERTIES = 24,
    // Out-of-line properties, after which a new computed name makes the object a dictionary.
    MAX_COMPUTED_PROPERTIES = 32,
};

void *object_new(Isolate *iso, ClassId class_id, Object *prototype)
{
    uint32_t inline_count = class_id == CLASS_Object || class_id == CLASS_Error ? DEFAULT_INLINE_SLOTS : 0;
    return object_with_shape(iso, shape_root(iso, class_id, prototype, inline_count));
}

Object *object_from_instance_root(Isolate *iso, Shape *root)
{
    if (UNLIKELY(root->slack_countdown) && --root->slack_countdown == 0)
        shape_shrink_tree(iso, root);
    return object_with_shape(iso, root);
}

Object *object_new_like_siblings(Isolate *iso, Object *prototype)
{
    const PrototypeInfo *info = prototype ? prototype->shape->info : NULL;
    // The uses of a builtin prototype have nothing in common.
    if (!prototype || (info && info->realm))
        return object_new(iso, CLASS_Object, prototype);
    Shape *root = info ? info->created_root : NULL;
    if (!root) {
        root = shape_instance_root(iso, prototype);
        STORE(iso, prototype->shape->info, created_root, root);
    }
    return object_from_instance_root(iso, root);
}

Object *object_new_dictionary(Isolate *iso)
{
    Shape *root = shape_root(iso, CLASS_Object, NULL, 0);
    return object_with_shape(iso, shape_new_dictionary(iso, root, root->table));
}

Accessor *accessor_new(Isolate *iso, Value getter, Value setter)
{
    Accessor *accessor = cell_new(iso, CELL_Accessor, sizeof(Accessor));
    accessor->getter = getter;
    accessor->setter = setter;
    return accessor;
}

uint32_t object_assign_hash(Isolate *iso, Object *o)
{
    uint32_t hash = hash_word(++iso->identity_hashes);
    o->cell.aux = hash ? hash : 1;
    return o->cell.aux;
}

static bool is_dictionary(const Object *o) { return shape_has(o->shape, SHAPE_DICTIONARY); }

void object_make_dictionary(Isolate *iso, Object *o)
{
    function_materialize(iso, o);
    if (is_dictionary(o))
        return;
    uint32_t count = shape_count(o->shape);
    PropertyTable *table =
        count ? table_copy(iso, o->shape->table, count, count + 1) : (PropertyTable *)&empty_property_table;
    STORE(iso, o, shape, shape_new_dictionary(iso, o->shape, table));
}

static void leave_cached_shape(Isolate *iso, Object *o)
{
    Shape *old = o->shape;
    STORE(iso, o, shape, shape_new_dictionary(iso, old, old->table));
    old->is_abandoned = true;
}

static void notify_dependents(const Object *o, Key key)
{
    PrototypeInfo *info = o->shape->info;
    if (!info)
        return;
    watchpoint_fire(info->chain);
    if (info->realm)
        break_assumptions(info, key);
}

// Returns the shape, which may now be changed in place.
static Shape *begin_change(Isolate *iso, Object *o, Key key, bool only_adds)
{
    object_make_dictionary(iso, o);
    if (only_adds ? o->shape->absence_cached : shape_has(o->shape, SHAPE_CACHED))
        leave_cached_shape(iso, o);
    shape_own_table(iso, o->shape);
    o->shape->enumerable_names = NULL;
    notify_dependents(o, key);
    return o->shape;
}

static bool can_be_watched(Key key, uint8_t flags)
{
    return !(flags & (PROPERTY_ACCESSOR | PROPERTY_BINDING)) && !key_is_private(key);
}

void object_make_prototype(Isolate *iso, Object *o)
{
    if (o->shape->info)
        return;
    Shape *shape = begin_change(iso, o, (Key){0}, false);
    STORE(iso, shape, info, RECORD_NEW(iso, PrototypeInfo));
    shape->cell.flags |= SHAPE_IRREGULAR;
    for (uint32_t slot = 0; slot < shape_count(shape); slot++)
        if (shape_key_at(shape, slot).bits &&
            can_be_watched(shape_key_at(shape, slot), shape_flags_at(shape, slot)))
            table_flags(shape->table)[slot] |= PROPERTY_WATCHED;
    elements_add_flags(iso, o, ELEMENTS_GUARDED);
}

void object_expect_computed_key(Isolate *iso, Object *o, Key key)
{
    const Shape *shape = o->shape;
    if (!is_dictionary(o) && shape_count(shape) >= (uint32_t)shape->inline_count + MAX_COMPUTED_PROPERTIES &&
        !shape_find_transition(shape, key, ALL_ATTRIBUTES))
        object_make_dictionary(iso, o);
}

Value object_reserve_slots(Isolate *iso, Object *o, uint32_t count)
{
    uint32_t capacity = value_array_count(o->slots);
    if (count <= capacity)
        return VALUE_UNDEFINED;
    uint32_t grown = MAX(count, MAX(capacity * 2 + 1, 3));
    ValueArray *slots =
        count <= MAX_SHARED_PROPERTIES ? value_array_new(iso, grown) : value_array_try_new(iso, grown);
    if (!slots)
        return VALUE_EXCEPTION;
    for (uint32_t i = 0; i < capacity; i++)
        slots->items[i] = o->slots->items[i];
    STORE(iso, o, slots, slots);
    return VALUE_UNDEFINED;
}

static Value reserve_slot(Isolate *iso, Object *o, uint32_t slot)
{
    return slot < o->shape->inline_count ? VALUE_UNDEFINED
                                         : object_reserve_slots(iso, o, slot - o->shape->inline_count + 1);
}

// Closes the gaps that deletions left, in place.
static void compact_dictionary(Isolate *iso, Object *o)
{
    if (shape_has(o->shape, SHAPE_CACHED))
        leave_cached_shape(iso, o);
    PropertyTable *table = o->shape->table;
    uint32_t count = table->count;
    uint8_t *flags = table_flags(table);
    if (table->index_mask)
        memset(flags + table->capacity, 0, ((size_t)table->index_mask + 1) * sizeof(uint32_t));
    table->count = table->deleted = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        Value word = object_slot(o, slot);
        object_store_slot(iso, o, slot, VALUE_HOLE);
        if (table->keys[slot].bits) {
            object_store_slot(iso, o, table->count, word);
            table_append(iso, table, table->keys[slot], flags[slot]);
        }
    }
    memset(table->keys + table->count, 0, (count - table->count) * sizeof(Key));
    o->shape->cell.aux = table->count;
}

// What the slot and flags of a new or redefined property of a dictionary are.
static Value dictionary_word(Isolate *iso, const Shape *shape, Key key, Value value, uint8_t *flags)
{
    if (shape_has(shape, SHAPE_BINDINGS) && can_be_watched(key, *flags)) {
        *flags |= PROPERTY_BINDING;
        return from_cell(binding_new(iso, value, *flags & WRITABLE ? 0 : BINDING_READ_ONLY));
    }
    if (shape->info && can_be_watched(key, *flags))
        *flags |= PROPERTY_WATCHED;
    return value;
}

static Value add_to_dictionary(Isolate *iso, Object *o, Key key, Value value, uint8_t flags)
{
    PropertyTable *table = begin_change(iso, o, key, true)->table;
    if (table->count == table->capacity && table->deleted > table->count / 4) {
        compact_dictionary(iso, o);
    } else if (table->count == table->capacity) {
        table = table_copy(iso, table, table->count, MAX(table->count * 2, 8));
        if (!table)
            return VALUE_EXCEPTION;
        STORE(iso, o->shape, table, table);
    }
    uint32_t slot = table->count;
    TRY(reserve_slot(iso, o, slot));
    value = dictionary_word(iso, o->shape, key, value, &flags);
    table_append(iso, table, key, flags);
    o->shape->cell.aux = slot + 1;
    if (flags != ALL_ATTRIBUTES)
        o->shape->cell.flags |= SHAPE_IRREGULAR;
    object_store_slot(iso, o, slot, value);
    return VALUE_TRUE;
}

Value object_add_property(Isolate *iso, Object *o, Key key, Value value, uint8_t flags)
{
    if (UNLIKELY(shape_has(o->shape, SHAPE_LAZY_FUNCTION)))
        function_materialize(iso, o);
    uint32_t slot = shape_count(o->shape);
    if (is_dictionary(o) || slot >= MAX_SHARED_PROPERTIES)
        return add_to_dictionary(iso, o, key, value, flags);
    Shape *shape = shape_add(iso, o->shape, key, flags);
    reserve_slot(iso, o, slot);
    STORE(iso, o, shape, shape);
    object_store_slot(iso, o, slot, value);
    return VALUE_TRUE;
}

static bool is_constructor_prototype_key(const Object *o, Key key)
{
    return object_class(o) == CLASS_Function && same_key(key, KEY(prototype));
}

void object_write(Isolate *iso, Object *o, uint32_t slot, Value value)
{
    uint8_t flags = shape_flags_at(o->shape, slot);
    if (flags & PROPERTY_BINDING) {
        binding_store(iso, as_pointer(object_slot(o, slot)), value);
        return;
    }
    if (flags & PROPERTY_WATCHED && !same_bits(object_slot(o, slot), value)) {
        Key key = shape_key_at(o->shape, slot);
        notify_dependents(o, key);
        if (is_constructor_prototype_key(o, key))
            ((Function *)o)->instance_shape = NULL;
        else
            table_flags(shape_own_table(iso, o->shape))[slot] &= ~PROPERTY_WATCHED;
    }
    object_store_slot(iso, o, slot, value);
}

// The shared shape under `root` with the same properties, of which one may have other flags.
static Shape *replay(Isolate *iso, Shape *root, const Shape *model, int32_t changed_slot,
                     uint8_t changed_flags)
{
    for (int32_t slot = 0; slot < (int32_t)shape_count(model); slot++)
        root = shape_add(iso, root, shape_key_at(model, slot),
                         slot == changed_slot ? changed_flags : shape_flags_at(model, slot));
    return root;
}

static bool can_replay(const Shape *shape)
{
    return !shape_has(shape, SHAPE_DICTIONARY | SHAPE_NOT_EXTENSIBLE) &&
           shape_count(shape) <= MAX_REPLAYED_PROPERTIES;
}

static void retire_if_binding(const Object *o, uint32_t slot)
{
    if ((shape_flags_at(o->shape, slot) & (PROPERTY_BINDING | PROPERTY_LAZY)) == PROPERTY_BINDING)
        binding_retire(as_pointer(object_slot(o, slot)));
}

void object_redefine(Isolate *iso, Object *o, uint32_t slot, Value value, uint8_t flags)
{
    Key key = shape_key_at(o->shape, slot);
    if (is_constructor_prototype_key(o, key)) {
        ((Function *)o)->instance_shape = NULL;
        flags |= flags & PROPERTY_ACCESSOR ? 0 : PROPERTY_WATCHED;
    }
    if (can_replay(o->shape)) {
        Shape *root = o->shape;
        while (root->parent)
            root = root->parent;
        STORE(iso, o, shape, replay(iso, root, o->shape, (int32_t)slot, flags));
    } else {
        Shape *shape = begin_change(iso, o, key, false);
        retire_if_binding(o, slot);
        value = dictionary_word(iso, shape, key, value, &flags);
        table_flags(shape->table)[slot] = flags;
        shape->cell.flags |= SHAPE_IRREGULAR;
    }
    object_store_slot(iso, o, slot, value);
}

void object_remove(Isolate *iso, Object *o, uint32_t slot)
{
    Shape *shape = o->shape;
    Key key = shape_key_at(shape, slot);
    if (same_key(shape->added_key, key)) {
        object_store_slot(iso, o, slot, VALUE_HOLE);
        STORE(iso, o, shape, shape->parent);
        return;
    }
    PropertyTable *table = begin_change(iso, o, key, false)->table;
    retire_if_binding(o, slot);
    object_store_slot(iso, o, slot, VALUE_HOLE);
    table->keys[slot] = (Key){0};
    table_flags(table)[slot] = 0;
    // Compacting clears the whole index, so it waits until that is paid for.
    if (++table->deleted > MAX(table->count / 2, MAX(table->capacity / 16, 8)))
        compact_dictionary(iso, o);
}

void object_change_prototype(Isolate *iso, Object *o, Object *prototype)
{
    function_materialize(iso, o);
    if (can_replay(o->shape)) {
        Shape *root = shape_root(iso, object_class(o), prototype, o->shape->inline_count);
        STORE(iso, o, shape, replay(iso, root, o->shape, NOT_FOUND, 0));
    } else {
        shape_set_prototype(iso, begin_change(iso, o, (Key){0}, false), prototype);
    }
}

void object_restrict(Isolate *iso, Object *o, uint8_t removed)
{
    function_materialize(iso, o);
    if (!is_dictionary(o)) {
        STORE(iso, o, shape, shape_restrict(iso, o->shape, removed));
        return;
    }
    // No value changes, so no assumption breaks: the key is one that none names.
    Shape *shape = begin_change(iso, o, KEY(freeze), false);
    shape->cell.flags |= SHAPE_NOT_EXTENSIBLE | (removed ? SHAPE_IRREGULAR : 0);
    table_remove_attributes(shape->table, removed);
    for (uint32_t slot = 0; removed & WRITABLE && slot < shape_count(shape); slot++) {
        uint8_t flags = shape_flags_at(shape, slot);
        if ((flags & (PROPERTY_BINDING | PROPERTY_LAZY)) == PROPERTY_BINDING)
            object_redefine(iso, o, slot, object_read(o, slot), flags & ALL_ATTRIBUTES);
    }
}

int32_t object_find_lazily(Isolate *iso, Object *o, Key key)
{
    if (shape_has(o->shape, SHAPE_LAZY_FUNCTION)) {
        if (!same_key(key, KEY(prototype)) && !same_key(key, KEY(length)) && !same_key(key, KEY(name)))
            return NOT_FOUND;
        function_materialize(iso, o);
        return shape_find(o->shape, key);
    }
    int32_t slot = shape_find(o->shape, key);
    return materialize_property(iso, o, (uint32_t)slot) ? slot : NOT_FOUND;
}

static Value keep_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    if (prototype == object_prototype(o))
        return VALUE_TRUE;
    return REFUSE(iso, refusal,
                  "Immutable prototype object 'Object.prototype' cannot have their prototype set");
}

static const ExoticMethods immutable_prototype_methods = {.set_prototype = keep_prototype};

const ClassInfo Object_class = {.size = sizeof(Object)};
const ClassInfo ImmutablePrototype_class = {.size = sizeof(Object), .exotic = &immutable_prototype_methods};
const CellInfo Accessor_cell = {.references = REFERENCES(Accessor, getter, setter)};
