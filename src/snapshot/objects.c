// objects.c: what a snapshot does with the storage and the shapes of objects, to keep each context small.
//
// Transitions are weak, so a shape is saved only if something has it or one of its descendants.
#include "snapshot/writer.h"
#include "vm/elements.h"
#include "vm/property_table.h"

// A shape with fewer properties has too few ancestors to matter.
enum { LONG_SHAPE = 8 };

static ValueArray *trimmed_slots(Writer *w, const Object *o)
{
    uint32_t used = shape_count(o->shape) - MIN(shape_count(o->shape), o->shape->inline_count);
    if (used == value_array_count(o->slots))
        return o->slots;
    return used ? writer_make_list(w, (Values){o->slots->items, used, used})
                : (ValueArray *)&empty_value_array;
}

static Shape *dictionary_like(Writer *w, const Shape *model)
{
    uint32_t count = shape_count(model);
    PropertyTable layout = table_layout(count);
    PropertyTable *table = writer_make_cell(w, CELL_PropertyTable, table_size_in_bytes(&layout));
    *table = layout;
    table->count = count;
    memcpy(table->keys, model->table->keys, count * sizeof(Key));
    memcpy(table_flags(table), table_flags(model->table), count);
    Shape *shape = writer_make_cell(w, CELL_Shape, sizeof(Shape));
    *shape = (Shape){.cell = model->cell,
                     .prototype = model->prototype,
                     .table = table,
                     .first_inline_word = model->first_inline_word,
                     .inline_count = model->inline_count};
    shape->cell.flags |= SHAPE_DICTIONARY;
    return shape;
}

// An object that is alone with a long shape, as a library's namespace is, needs none of that shape's
// ancestors if it becomes a dictionary.
static void choose_shape(Draft *draft, void *copy)
{
    Shape *shape = ((const Object *)draft_original(draft))->shape;
    Object *o = copy;
    o->shape = writer_has_cell(draft->writer, shape) ? shape : dictionary_like(draft->writer, shape);
    draft_reference(draft, &o->shape, NULL);
}

static bool is_first_with_long_shape(Writer *w, const Object *o)
{
    bool is_long = !shape_has(o->shape, SHAPE_DICTIONARY) && shape_count(o->shape) >= LONG_SHAPE;
    return is_long && (object_class(o) == CLASS_Object || object_class(o) == CLASS_Function) &&
           !(*word_map_insert(&w->arena, &w->walk.long_shapes, (uintptr_t)o->shape))++;
}

void describe_object_header(Draft *draft, Object *copy)
{
    const Shape *shape = copy->shape;
    draft_clear_from(draft, object_inline_slots(copy) + MIN(shape->inline_count, shape_count(shape)));
    copy->slots = trimmed_slots(draft->writer, copy);
    draft_reference(draft, &copy->slots, NULL);
    draft_interior_pointer(draft, &copy->elements, elements_cell(copy->elements), NULL);
    if (is_first_with_long_shape(draft->writer, copy)) {
        if (shape->prototype)
            draft_reach(draft, &copy->shape, shape->prototype, NULL);
        draft_relocate(draft, &copy->shape, fixed_target(FIXED_SNAPSHOT), 0); // keeps tracing away
        draft_later(draft, choose_shape);
    }
}

// Items that shift() has dropped may lie before the header.
void describe_elements(Draft *draft, void *copy)
{
    uint32_t dropped = ((Cell *)copy)->aux;
    if (dropped > 1)
        memset(draft->words + 1, 0, (dropped - 1) * sizeof(Value));
}

void describe_table(Draft *draft, void *copy)
{
    PropertyTable *table = copy;
    table->filter = 0;
    draft_clear_from(draft, table_index(table));
    draft_fixup(draft, FIXUP_PROPERTY_TABLE, 0);
}

// A full table is never appended to, so the shared shapes of all contexts can have the same one.
static void describe_frozen_table(Draft *draft, void *copy)
{
    PropertyTable *table = copy;
    table->count = table->capacity;
    describe_table(draft, table);
}

static void describe_borrowed_table(Draft *draft, void *copy)
{
    ((Cell *)copy)->flags |= TABLE_BORROWED;
    describe_table(draft, copy);
}

// Null, for a copy in each context, if that has its own copy of one of the keys.
static const Treatment *table_treatment(Writer *w, const Shape *shape)
{
    static const Treatment frozen = {describe_frozen_table, .is_shared = true};
    static const Treatment borrowed = {describe_borrowed_table, .is_shared = true};
    if (table_size_in_bytes(shape->table) > MAX_BORROWED_TABLE_SIZE)
        return NULL;
    for (uint32_t slot = 0; slot < shape->table->count; slot++) {
        Key key = shape_key_at(shape, slot);
        if (key.bits && key_is_symbol(key) && !is_shared_symbol(w, &key_name(key)->symbol))
            return NULL;
    }
    return shape_has(shape, SHAPE_DICTIONARY) ? &borrowed : &frozen;
}

static void keep_saved_items(Draft *draft, void *copy)
{
    const WeakList *original = draft_original(draft);
    WeakList *list = copy;
    for (uint32_t i = 0; i < original->count; i++) {
        if (writer_has_cell(draft->writer, original->items[i])) {
            list->items[list->count] = original->items[i];
            draft_reference(draft, &list->items[list->count++], NULL);
        }
    }
}

void describe_weak_list(Draft *draft, void *copy)
{
    draft_clear_from(draft, &((WeakList *)copy)->count);
    draft_later(draft, keep_saved_items);
}

static void keep_saved_transition(Draft *draft, void *copy)
{
    Cell *child = ((const Shape *)draft_original(draft))->transitions;
    if (writer_has_cell(draft->writer, child)) {
        ((Shape *)copy)->transitions = child;
        draft_reference(draft, &((Shape *)copy)->transitions, NULL);
    }
}

static void describe_prototype_info(Draft *draft, void *copy) { ((PrototypeInfo *)copy)->chain = NULL; }

void describe_shape(Draft *draft, void *copy)
{
    static const Treatment prototype_info = {.describe = describe_prototype_info};
    Shape *shape = copy;
    shape->enumerable_names = NULL;
    shape->added_hash = 0;
    if (!writer_has_cell(draft->writer, shape->table))
        draft_reference(draft, &shape->table, table_treatment(draft->writer, shape));
    draft_reference(draft, &shape->info, &prototype_info);
    if (!shape->transitions)
        return;
    draft_fixup(draft, FIXUP_TRANSITIONS, 0);
    if (shape->transitions->kind == CELL_Shape) {
        shape->transitions = NULL;
        draft_later(draft, keep_saved_transition);
    }
}
