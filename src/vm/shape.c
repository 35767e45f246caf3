// shape.c: roots, transitions and the watchpoints of prototypes.
//
// A list of transitions is sorted by `added_hash`. A transition that restricts has an index as its key.
#include <stdlib.h>

#include "base/vector.h"
#include "vm/object_internal.h"
#include "vm/property_table.h"
#include "vm/realm.h"

enum {
    // Past this, new transitions are not remembered, so that adding one stays cheap.
    MAX_TRANSITIONS = 1024,
    SLACK_INLINE_SLOTS = 32,
    SLACK_OBJECTS = 8,
};

static Shape *shape_clone(Isolate *iso, const Shape *model, PropertyTable *table)
{
    Shape *shape = cell_new(iso, CELL_Shape, sizeof(Shape));
    shape->cell.subkind = model->cell.subkind;
    shape->cell.flags = model->cell.flags & ~SHAPE_CACHED;
    shape->cell.aux = shape_count(model);
    shape->prototype = model->prototype;
    shape->table = table;
    shape->first_inline_word = model->first_inline_word;
    shape->inline_count = model->inline_count;
    return shape;
}

Shape *shape_new_dictionary(Isolate *iso, const Shape *model, PropertyTable *table)
{
    Shape *shape = shape_clone(iso, model, table);
    shape->cell.flags |= SHAPE_DICTIONARY;
    shape->info = model->info;
    return shape;
}

static bool is_plain_chain(const Object *prototype)
{
    if (!prototype)
        return true;
    Value id = prototype->shape->info->intrinsic;
    return same_bits(id, from_int(INTRINSIC_ObjectPrototype)) ||
           same_bits(id, from_int(INTRINSIC_ArrayPrototype));
}

void shape_set_prototype(Isolate *iso, Shape *shape, Object *prototype)
{
    if (prototype)
        object_make_prototype(iso, prototype);
    STORE(iso, shape, prototype, prototype);
    shape->cell.flags =
        (shape->cell.flags & ~SHAPE_PLAIN_CHAIN) | (is_plain_chain(prototype) ? SHAPE_PLAIN_CHAIN : 0);
}

static Shape *new_root(Isolate *iso, ClassId class_id, Object *prototype, uint32_t inline_count,
                       uint8_t flags)
{
    const ClassInfo *info = object_classes[class_id];
    Shape model = {.cell = {.subkind = class_id, .flags = flags | (info->exotic ? SHAPE_EXOTIC : 0)},
                   .first_inline_word = (uint8_t)(ALIGN_UP(info->size, 8) / 8),
                   .inline_count = (uint8_t)inline_count};
    Shape *shape = shape_clone(iso, &model, (PropertyTable *)&empty_property_table);
    shape_set_prototype(iso, shape, prototype);
    return shape;
}

static WeakList *roots_of(const Isolate *iso, const Object *prototype)
{
    if (!prototype)
        return as_pointer(iso->roots[ROOT_null_prototype_shapes]);
    return prototype->shape->info ? prototype->shape->info->roots : NULL;
}

static Shape *find_root(Isolate *iso, ClassId class_id, Object *prototype, uint32_t inline_count,
                        uint8_t laziness)
{
    ASSERT(inline_count <= MAX_INLINE_SLOTS);
    WeakList *roots = roots_of(iso, prototype);
    for (uint32_t i = 0; roots && i < roots->count; i++) {
        Shape *root = (Shape *)roots->items[i];
        if (root->cell.subkind == class_id && root->inline_count == inline_count &&
            (root->cell.flags & SHAPE_LAZY_FUNCTION) == laziness)
            return root;
    }
    Shape *root = new_root(iso, class_id, prototype, inline_count, laziness);
    roots = weak_list_add(iso, roots, root);
    if (prototype)
        STORE(iso, prototype->shape->info, roots, roots);
    else
        iso->roots[ROOT_null_prototype_shapes] = from_cell(roots);
    return root;
}

Shape *shape_root(Isolate *iso, uint8_t class_id, Object *prototype, uint32_t inline_count)
{
    return find_root(iso, class_id, prototype, inline_count, 0);
}

Shape *shape_lazy_function_root(Isolate *iso, ClassId class_id, Object *prototype)
{
    return find_root(iso, class_id, prototype, 0, SHAPE_LAZY_FUNCTION);
}

Shape *shape_instance_root(Isolate *iso, Object *prototype)
{
    Shape *root = new_root(iso, CLASS_Object, prototype, SLACK_INLINE_SLOTS, 0);
    root->slack_countdown = SLACK_OBJECTS;
    return root;
}

typedef struct {
    Shape *const *items;
    uint32_t count;
} Children;

static Children children_of(const Shape *shape)
{
    if (!shape->transitions || shape->transitions->kind == CELL_Shape)
        return (Children){(Shape *const *)&shape->transitions, shape->transitions != NULL};
    const WeakList *list = (const WeakList *)shape->transitions;
    return (Children){(Shape *const *)list->items, list->count};
}

// Objects made so far are larger than they need be, which is harmless. No slot in use moves.
void shape_shrink_tree(Isolate *iso, Shape *root)
{
    VECTOR(Shape *) tree = {0};
    uint32_t used = 0;
    VECTOR_PUSH(&iso->guard, &tree, root);
    for (uint32_t i = 0; i < tree.count; i++) {
        used = MAX(used, shape_count(tree.items[i]));
        Children children = children_of(tree.items[i]);
        for (uint32_t j = 0; j < children.count; j++)
            VECTOR_PUSH(&iso->guard, &tree, children.items[j]);
    }
    used = MIN(used, root->inline_count);
    for (uint32_t i = 0; i < tree.count; i++)
        tree.items[i]->inline_count = (uint8_t)used;
    VECTOR_FREE(&iso->guard, &tree);
}

static uint32_t first_with_hash(Children children, uint32_t hash)
{
    uint32_t low = 0, high = children.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (children.items[middle]->added_hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Shape *shape_find_transition(const Shape *shape, Key key, uint8_t flags)
{
    Children children = children_of(shape);
    uint32_t hash = key_hash(key);
    for (uint32_t i = children.count > 1 ? first_with_hash(children, hash) : 0;
         i < children.count && children.items[i]->added_hash == hash; i++)
        if (same_key(children.items[i]->added_key, key) && children.items[i]->added_flags == flags)
            return children.items[i];
    return NULL;
}

static int compare_hashes(const void *a, const void *b)
{
    uint32_t first = (*(Shape *const *)a)->added_hash, second = (*(Shape *const *)b)->added_hash;
    return (first > second) - (first < second);
}

void shape_rehash_transitions(Shape *shape)
{
    Children children = children_of(shape);
    for (uint32_t i = 0; i < children.count; i++)
        children.items[i]->added_hash = key_hash(children.items[i]->added_key);
    if (children.count > 1)
        qsort((void *)children.items, children.count, sizeof(Shape *), compare_hashes);
}

static void remember_transition(Isolate *iso, Shape *parent, Shape *child)
{
    if (!parent->transitions) {
        STORE(iso, parent, transitions, &child->cell);
        return;
    }
    if (children_of(parent).count >= MAX_TRANSITIONS) {
        // Shrinking would miss this child, so the tree must keep its size.
        while (parent->parent)
            parent = parent->parent;
        parent->slack_countdown = 0;
        return;
    }
    WeakList *list = parent->transitions->kind == CELL_Shape ? weak_list_add(iso, NULL, parent->transitions)
                                                             : (WeakList *)parent->transitions;
    list = weak_list_add(iso, list, child);
    uint32_t position =
        first_with_hash((Children){(Shape *const *)list->items, list->count - 1}, child->added_hash);
    memmove(list->items + position + 1, list->items + position,
            (list->count - 1 - position) * sizeof(Cell *));
    list->items[position] = &child->cell;
    STORE(iso, parent, transitions, &list->cell);
}

static Shape *new_child(Isolate *iso, Shape *parent, PropertyTable *table, Key key, uint8_t flags)
{
    Shape *child = shape_clone(iso, parent, table);
    child->parent = parent;
    child->added_key = key;
    child->added_hash = key_hash(key);
    child->added_flags = flags;
    remember_transition(iso, parent, child);
    return child;
}

Shape *shape_add(Isolate *iso, Shape *shape, Key key, uint8_t flags)
{
    ASSERT(!shape_has(shape, SHAPE_DICTIONARY | SHAPE_LAZY_FUNCTION) && !key_is_index(key) &&
           shape_find(shape, key) == NOT_FOUND);
    Shape *child = shape_find_transition(shape, key, flags);
    if (child)
        return child;
    uint32_t count = shape_count(shape);
    PropertyTable *table = shape->table;
    if (table->count != count || count == table->capacity)
        table = table_copy(iso, table, count, count + MAX(count / 2, 1));
    table_append(iso, table, key, flags);
    child = new_child(iso, shape, table, key, flags);
    child->cell.aux = count + 1;
    if (flags != ALL_ATTRIBUTES)
        child->cell.flags |= SHAPE_IRREGULAR;
    return child;
}

void table_remove_attributes(PropertyTable *table, uint8_t removed)
{
    for (uint32_t slot = 0; slot < table->count; slot++)
        if (table->keys[slot].bits && !key_is_private(table->keys[slot]))
            table_flags(table)[slot] &= ~removed;
}

Shape *shape_restrict(Isolate *iso, Shape *shape, uint8_t removed)
{
    Key key = key_from_index(0);
    if (shape_is_restriction(shape) && !(removed & ~shape->added_flags))
        return shape;
    Shape *child = shape_find_transition(shape, key, removed);
    if (child)
        return child;
    PropertyTable *table = shape->table;
    if (removed) {
        table = table_copy(iso, table, shape_count(shape), shape_count(shape));
        table_remove_attributes(table, removed);
    }
    child = new_child(iso, shape, table, key, removed);
    child->cell.flags |= SHAPE_NOT_EXTENSIBLE | (removed ? SHAPE_IRREGULAR : 0);
    return child;
}

static bool is_enumerable_name(const Shape *shape, uint32_t slot)
{
    Key key = shape_key_at(shape, slot);
    return key.bits && shape_flags_at(shape, slot) & ENUMERABLE && !key_is_symbol(key);
}

ValueArray *shape_enumerable_names(Isolate *iso, Shape *shape)
{
    if (shape->enumerable_names)
        return shape->enumerable_names;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < shape_count(shape); slot++)
        count += is_enumerable_name(shape, slot);
    ValueArray *names = count ? value_array_try_new(iso, count) : (ValueArray *)&empty_value_array;
    if (!names)
        return NULL;
    for (uint32_t slot = 0, next = 0; next < count; slot++)
        if (is_enumerable_name(shape, slot))
            names->items[next++] = key_as_word(shape_key_at(shape, slot));
    // A dictionary forgets its names whenever it changes.
    STORE(iso, shape, enumerable_names, names);
    return names;
}

// While an object's watchpoint holds, so do those of its prototypes, and it depends on them.
Watchpoint *prototype_watchpoint(Isolate *iso, Object *prototype)
{
    Watchpoint *below = NULL;
    for (Object *o = prototype; o; o = object_prototype(o)) {
        PrototypeInfo *info = o->shape->info;
        bool was_watched = info->chain && watchpoint_holds(info->chain);
        if (!was_watched)
            STORE(iso, info, chain, watchpoint_new(iso));
        if (below)
            watchpoint_depend(iso, info->chain, below);
        if (was_watched)
            break;
        below = info->chain;
    }
    return prototype->shape->info->chain;
}

Watchpoint *shape_prototype_watchpoint(Isolate *iso, const Shape *shape)
{
    return shape->prototype ? prototype_watchpoint(iso, shape->prototype)
                            : (Watchpoint *)&unbreakable_watchpoint;
}

static void trace_shape(void *cell, Tracer *tracer)
{
    Shape *shape = cell;
    trace_slot(tracer, &shape->added_key);
    if (shape->transitions && (shape->transitions->kind != CELL_Shape || !trace_defer_weak(tracer, cell)))
        trace_slot(tracer, &shape->transitions);
}

static void clear_dead_transition(Isolate *iso, void *cell)
{
    Shape *shape = cell;
    if (!heap_is_live(&iso->heap, shape->transitions))
        shape->transitions = NULL;
}

const CellInfo Shape_cell = {.references = REFERENCES(Shape, prototype, enumerable_names),
                             .trace = trace_shape,
                             .clear_weak = clear_dead_transition};
