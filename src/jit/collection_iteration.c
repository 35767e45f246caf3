// collection_iteration.c: the iterators of Maps and Sets, in line.
#include "builtins/collections/collections.h"
#include "jit/graph.h"
#include "vm/object_internal.h"

static IrAddress entry_address(Graph *g, IrNode *table, IrNode *number, bool is_map, uint32_t word)
{
    return (IrAddress){table, is_map ? apply(g, IR_SHL, number, 1) : number,
                       (int32_t)(offsetof(OrderedTable, entries) + word * sizeof(Value)), 3, ALIAS_RUNTIME};
}

// What an iterator gives for the entry.
static Term *load_entry(Graph *g, IrNode *iterator, IrNode *table, IrNode *number, bool is_map)
{
    Join done = {0}, other = {0};
    IrNode *kind = load_int(g, FIELD(iterator, CollectionIterator, kind, ALIAS_IMMUTABLE));
    Term *key = tagged_term(g, load_word(g, entry_address(g, table, number, is_map, 0)), TYPE_VALUE),
         *value = key;
    if (is_map) {
        join_if(g, test_with(g, IR_EQ, kind, ITERATE_KEYS), &done, key);
        value = tagged_term(g, load_word(g, entry_address(g, table, number, is_map, 1)), TYPE_VALUE);
    }
    join_if(g, test_with(g, IR_EQ, kind, ITERATE_ENTRIES), &other, NULL);
    join(g, &done, value);
    meet(g, &other);
    join(g, &done, allocate_pair(g, key, value));
    return meet(g, &done);
}

static Shape *collection_iterator_shape(const Graph *g, ClassId class_id)
{
    return as_pointer(g->realm->caches[class_id == CLASS_MapIterator ? CACHE_map_iterator_shape
                                                                     : CACHE_set_iterator_shape]);
}

// It starts at the table's first entry, as cursor_catch_up() would make it.
Term *build_collection_iterator(Graph *g, Term *collection, ClassId class_id, IterationKind kind)
{
    IrFunction *fn = &g->fn;
    ClassId iterator_class = class_id == CLASS_Map ? CLASS_MapIterator : CLASS_SetIterator;
    Shape *shape = collection_iterator_shape(g, iterator_class);
    if (!shape)
        return NULL;
    expect_class(g, collection, class_id);
    IrNode *table = load_word(g, FIELD(boxed(g, collection), KeyedCollection, table, ALIAS_RUNTIME));
    Join marked = {0};
    join_if(g, ir_test(IR_EQ, table, cell_node(g, &empty_ordered_table)), &marked, NULL);
    ir_store(fn, MEM_U8, FIELD(table, OrderedTable, has_cursors, ALIAS_VOLATILE), ir_i32(fn, 1));
    join(g, &marked, NULL);
    meet(g, &marked);
    IrNode *first = load_int(g, FIELD(table, OrderedTable, first, ALIAS_RUNTIME));
    Term *iterator = allocate_object(g, shape);
    IrNode *cell = iterator->node;
    iterator->iterator_class = iterator_class;
    ir_initialize(fn, MEM_I64, FIELD(cell, CollectionIterator, cursor.collection, ALIAS_ITERATOR),
                  boxed(g, collection));
    ir_initialize(fn, MEM_I64, FIELD(cell, CollectionIterator, cursor.table, ALIAS_ITERATOR), table);
    ir_initialize(fn, MEM_I32, FIELD(cell, CollectionIterator, cursor.position, ALIAS_ITERATOR), first);
    ir_initialize(fn, MEM_I32, FIELD(cell, CollectionIterator, kind, ALIAS_IMMUTABLE), ir_i32(fn, kind));
    return iterator;
}

// Goes on at the first entry from `start` that is not deleted, and gives its number. Joins `end` if there is
// none.
static IrNode *find_live_entry(Graph *g, IrNode *table, IrNode *start, bool is_map, Join *end)
{
    IrFunction *fn = &g->fn;
    IrNode *used = load_int(g, FIELD(table, OrderedTable, used, ALIAS_RUNTIME));
    IrBlock *next = ir_new_block(fn);
    IrNode *number = ir_phi(fn, next, IR_I32, 2);
    ir_add_phi_input(fn, number, start);
    ir_bind(fn, next);
    join_if(g, ir_test(IR_ABOVE_EQ, number, used), end, NULL);
    Join found = {0};
    join_if(g, test_with(g, IR_NE, load_word(g, entry_address(g, table, number, is_map, 0)), BITS_HOLE),
            &found, NULL);
    ir_add_phi_input(fn, number, apply(g, IR_ADD, number, 1));
    ir_jump(fn, next);
    meet(g, &found);
    return number;
}

// An iterator that was made here need not exist, unless its collection moves to another table.
Term *step_collection(Graph *g, Term *iterator, ClassId class_id)
{
    IrFunction *fn = &g->fn;
    bool is_map = class_id == CLASS_MapIterator;
    Join moved = {0}, end = {0}, done = {0},
         *other = iterator->iterator_class && may_speculate(g) ? NULL : &moved;
    if (iterator->iterator_class != class_id)
        expect_class(g, iterator, class_id);
    IrNode *cell = boxed(g, iterator);
    IrAddress position = FIELD(cell, CollectionIterator, cursor.position, ALIAS_ITERATOR),
              owner = FIELD(cell, CollectionIterator, cursor.collection, ALIAS_ITERATOR);
    IrNode *collection = load_word(g, owner),
           *table = load_word(g, FIELD(cell, CollectionIterator, cursor.table, ALIAS_ITERATOR));
    require(g, test_with(g, IR_NE, collection, 0), other);
    require(g, ir_test(IR_EQ, table, load_word(g, FIELD(collection, KeyedCollection, table, ALIAS_RUNTIME))),
            other);
    IrNode *number = find_live_entry(g, table, load_int(g, position), is_map, &end);
    ir_store(fn, MEM_I32, position, apply(g, IR_ADD, number, 1));
    join(g, &done, load_entry(g, cell, table, number, is_map));
    meet(g, &end);
    ir_store(fn, MEM_I64, owner, ir_i64(fn, 0));
    ir_store(fn, MEM_I64, FIELD(cell, CollectionIterator, cursor.table, ALIAS_ITERATOR), ir_i64(fn, 0));
    join(g, &done, constant(g, VALUE_HOLE));
    meet(g, &moved);
    if (is_reachable(g)) {
        make_cold(g);
        IrNode *item = call_fallible(g, object_classes[class_id]->step, WRITES(ALIAS_ITERATOR),
                                     NODES(isolate_node(g), cell));
        join(g, &done, tagged_term(g, item, TYPE_ANY));
    }
    return meet(g, &done);
}

Term *close_collection_iterator(Graph *g, Term *iterator)
{
    Shape *shape = iterator->iterator_class && may_speculate(g)
                       ? collection_iterator_shape(g, iterator->iterator_class)
                       : NULL;
    if (!shape || lookup_name(g->iso, shape->prototype, KEY(return )).holder)
        return call_slow_path(g);
    watch_object(g, shape->prototype);
    expect_shape(g, iterator, shape);
    return g->undefined;
}
