// iteration.c: for-of and destructuring over arrays, Maps and Sets, and for-in over an object that keeps its
// shape.
#include "vm/iteration.h"
#include "builtins/collections/collections.h"
#include "jit/graph.h"
#include "vm/object_internal.h"

// Guards that the value is an array whose iteration nobody can observe, if that is all the site has seen.
static bool speculate_on_array(Graph *g, Term *value)
{
    return feedback(g) == STEPPED_ARRAY && may_speculate(g) && assume(g, ASSUME_ARRAY_ITERATION) &&
           expect_plain_array(g, value);
}

void build_plain_array_test(Graph *g)
{
    if (speculate_on_array(g, input(g, 0)))
        conclude_with(g, &(Decision){0}, true);
    else if (feedback(g) || !leave_if_unreached(g))
        conclude_by_slow_path(g, &(Decision){0});
}

Term *build_array_iterator(Graph *g, Term *array, IterationKind kind)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_array_iterator_shape]);
    if (!shape)
        return NULL;
    expect_type(g, array, TYPE_OBJECT);
    Term *iterator = allocate_object(g, shape);
    IrNode *cell = iterator->node;
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, ArrayIterator, iterated, ALIAS_ITERATOR), boxed(g, array));
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, ArrayIterator, index, ALIAS_ITERATOR), ir_i64(&g->fn, 0));
    ir_initialize(&g->fn, MEM_I32, FIELD(cell, ArrayIterator, kind, ALIAS_IMMUTABLE), ir_i32(&g->fn, kind));
    return iterator;
}

// Whether the operand is a short literal with no holes, made by the instruction before for this one alone.
static bool iterates_own_literal(Graph *g, const Term *array)
{
    enum { MAX_ITEMS = 8 };
    const Scope *scope = g->scope;
    uint32_t reg = (uint32_t)operand(g, 1);
    if (!array->items || array->items->count > MAX_ITEMS || array->node != g->knowledge.newest ||
        scope->literal_end != scope->pc ||
        (reg != scope->pc[1] &&
         bitset_has(live_before(scope->analysis, current_offset(g) + LENGTH_GetIterator), reg)))
        return false;
    for (uint32_t i = 0; i < array->items->count; i++)
        if (may_be(g, array->items->items[i], TYPE_HOLE))
            return false;
    return true;
}

// The builtin methods give objects, so their results need no check. Null unless the site has seen just one.
static Term *call_builtin_iterator_method(Graph *g, Term *iterable)
{
    const PropertyCache *cache = operand_cache(g, 2);
    const CacheEntry *entry = &cache->first;
    if (!may_speculate(g) || cache->more || entry->state != CACHE_RAN || !entry->shape ||
        entry->shape->cell.gc & GC_STATIC || entry->handler != GET_CONSTANT ||
        !watchpoint_holds(entry->watchpoint))
        return NULL;
    bool is_iterator = is_builtin(entry->target, INTRINSIC_IteratorPrototype, SYM_iterator);
    if (!is_iterator && !is_builtin(entry->target, INTRINSIC_MapPrototype, ATOM_entries) &&
        !is_builtin(entry->target, INTRINSIC_SetPrototype, ATOM_values) &&
        !is_builtin(entry->target, INTRINSIC_TypedArrayPrototype, ATOM_values))
        return NULL;
    depend_on(g, entry->watchpoint);
    expect_shape(g, iterable, entry->shape);
    Term *iterator =
        is_iterator ? iterable : build_call(g, (CallTerms){constant(g, entry->target), .receiver = iterable});
    learn_type(g, iterator, TYPE_OBJECT);
    return iterator;
}

Term *build_get_iterator(Graph *g)
{
    if (!feedback(g) && leave_if_unreached(g))
        return g->undefined;
    Term *made = feedback(g) == STEPPED_OTHER ? call_builtin_iterator_method(g, input(g, 1)) : NULL;
    if (made)
        return made;
    if (is_hole(g->realm->caches[CACHE_array_iterator_shape]) || !speculate_on_array(g, input(g, 1)))
        return call_slow_path(g);
    Terms *items = iterates_own_literal(g, input(g, 1)) ? input(g, 1)->items : NULL;
    Term *iterator = build_array_iterator(g, input(g, 1), ITERATE_VALUES);
    iterator->iterator_class = CLASS_ArrayIterator;
    iterator->items = items;
    return iterator;
}

static Term *allocate_pair(Graph *g, Term *first, Term *second)
{
    Term **items = ARENA_ARRAY(g->fn.arena, Term *, 2);
    items[0] = first;
    items[1] = second;
    return allocate_array(g, (Terms){2, items});
}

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

static void require_or_join(Graph *g, IrTest test, Join *other)
{
    if (other)
        join_rarely_if(g, ir_not(test), other);
    else
        guard(g, test);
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
static Term *step_collection(Graph *g, Term *iterator, ClassId class_id)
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
    require_or_join(g, test_with(g, IR_NE, collection, 0), other);
    require_or_join(
        g, ir_test(IR_EQ, table, load_word(g, FIELD(collection, KeyedCollection, table, ALIAS_RUNTIME))),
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
        IrNode *item = call_fallible(g, object_classes[class_id]->step, WRITES(ALIAS_ITERATOR),
                                     NODES(isolate_node(g), cell));
        join(g, &done, tagged_term(g, item, TYPE_ANY));
    }
    return meet(g, &done);
}

static IrTest has_kind(Graph *g, IrNode *iterator, IterationKind kind)
{
    return test_with(g, IR_EQ, load_int(g, FIELD(iterator, ArrayIterator, kind, ALIAS_IMMUTABLE)), kind);
}

static void join_unless_class(Graph *g, IrNode *object, ClassId class_id, Join *to)
{
    join_if(g, test_with(g, IR_NE, load_byte(g, FIELD(object, Cell, subkind, ALIAS_IMMUTABLE)), class_id), to,
            NULL);
}

// For the type of element that the site has seen.
static Term *read_typed_item(Graph *g, IrNode *iterator, IrNode *object, IrNode *index, Join *other)
{
    uint32_t type = (feedback(g) >> STEPPED_TYPE_SHIFT) - 1U;
    ir_note(&g->fn, "typed array iteration");
    Term *array = tagged_term(g, object, TYPE_OBJECT);
    join_if(g, ir_not(has_kind(g, iterator, ITERATE_VALUES)), other, NULL);
    join_unless_class(g, object, CLASS_TypedArray, other);
    join_if(g, ir_not(element_type_test(g, array, type)), other, NULL);
    join_if(g, ir_test(IR_ABOVE_EQ, index, load_fast_length(g, array)), other, NULL);
    return load_present_element(g, array, type, index);
}

static Term *read_key_or_entry(Graph *g, IrNode *iterator, IrNode *array, IrNode *index, Join *other)
{
    Join done = {0};
    join_unless_class(g, array, CLASS_Array, other);
    IrNode *elements = load_elements(g, array);
    join_if(g, ir_test(IR_ABOVE_EQ, index, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))),
            other, NULL);
    IrNode *item = load_word(g, item_address(elements, index));
    join_if(g, test_with(g, IR_EQ, item, BITS_HOLE), other, NULL);
    join_if(g, has_kind(g, iterator, ITERATE_KEYS), &done, int_term(g, index));
    join_if(g, ir_not(has_kind(g, iterator, ITERATE_ENTRIES)), other, NULL);
    join(g, &done, allocate_pair(g, int_term(g, index), tagged_term(g, item, TYPE_VALUE)));
    return meet(g, &done);
}

// The keys and entries of a dense array, and the values of a typed one. All else is left to the class.
static Term *step_cautiously(Graph *g, Term *iterator)
{
    expect_class(g, iterator, CLASS_ArrayIterator);
    Join other = {0}, done = {0};
    IrNode *cell = boxed(g, iterator);
    IrAddress position = FIELD(cell, ArrayIterator, index, ALIAS_ITERATOR);
    IrNode *array = load_word(g, FIELD(cell, ArrayIterator, iterated, ALIAS_ITERATOR)),
           *wide_index = load_word(g, position), *index = ir_convert(&g->fn, IR_WRAP, IR_I32, wide_index);
    join_if(g, test_with(g, IR_EQ, array, 0), &other, NULL);
    bool is_typed = is_compilable_element_type((feedback(g) >> STEPPED_TYPE_SHIFT) - 1U);
    Term *item = (is_typed ? read_typed_item : read_key_or_entry)(g, cell, array, index, &other);
    ir_store(&g->fn, MEM_I64, position, apply(g, IR_ADD, wide_index, 1));
    join(g, &done, item);
    meet(g, &other);
    make_cold(g);
    IrNode *target = ir_pointer(&g->fn, ArrayIterator_class.step);
    join(g, &done, tagged_term(g, call_anything(g, target, NODES(isolate_node(g), cell)), TYPE_ANY));
    return meet(g, &done);
}

// Nothing can change the literal, so it is not read, and need not be made.
static Term *step_literal(Graph *g, const Term *iterator)
{
    ir_note(&g->fn, "literal iteration");
    Join done = {0};
    IrAddress position = FIELD(iterator->node, ArrayIterator, index, ALIAS_ITERATOR);
    IrNode *index = load_word(g, position);
    for (uint32_t i = 0; i < iterator->items->count; i++) {
        Join other = {0};
        join_if(g, test_with(g, IR_NE, index, i), &other, NULL);
        ir_store(&g->fn, MEM_I64, position, ir_i64(&g->fn, i + 1));
        join(g, &done, iterator->items->items[i]);
        meet(g, &other);
    }
    join(g, &done, constant(g, VALUE_HOLE));
    return meet(g, &done);
}

// The next element of a dense array, or a hole at its end.
static Term *step_values(Graph *g, Term *iterator)
{
    IrFunction *fn = &g->fn;
    expect_class(g, iterator, CLASS_ArrayIterator);
    IrNode *cell = boxed(g, iterator);
    IrAddress iterated = FIELD(cell, ArrayIterator, iterated, ALIAS_ITERATOR),
              position = FIELD(cell, ArrayIterator, index, ALIAS_ITERATOR);
    guard(g, has_kind(g, cell, ITERATE_VALUES));
    IrNode *array = load_word(g, iterated);
    guard(g, test_with(g, IR_NE, array, 0));
    guard(g, test_with(g, IR_EQ, load_byte(g, FIELD(array, Cell, subkind, ALIAS_IMMUTABLE)), CLASS_Array));
    IrNode *elements = load_elements(g, array), *wide_index = load_word(g, position),
           *index = ir_convert(fn, IR_WRAP, IR_I32, wide_index);
    Join at_end = {0}, done = {0};
    join_if(g, ir_test(IR_ABOVE_EQ, index, load_int(g, FIELD(elements, Elements, length, ALIAS_LENGTH))),
            &at_end, NULL);
    guard(g, ir_test(IR_BELOW, index, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    IrNode *item = load_word(g, item_address(elements, index));
    guard(g, test_with(g, IR_NE, item, BITS_HOLE));
    ir_store(fn, MEM_I64, position, apply(g, IR_ADD, wide_index, 1));
    join(g, &done, tagged_term(g, item, TYPE_VALUE));
    meet(g, &at_end);
    ir_store(fn, MEM_I64, iterated, ir_i64(fn, 0));
    join(g, &done, constant(g, VALUE_HOLE));
    return meet(g, &done);
}

static bool can_step(const Graph *g, const Term *iterator, ClassId class_id)
{
    return may_speculate(g) || iterator->iterator_class == class_id;
}

Term *build_close_iterator(Graph *g, Term *iterator)
{
    if (iterator->iterator_class == CLASS_ArrayIterator)
        return g->undefined;
    Shape *shape = iterator->iterator_class && may_speculate(g)
                       ? collection_iterator_shape(g, iterator->iterator_class)
                       : NULL;
    if (!shape || lookup_name(g->iso, shape->prototype, KEY(return )).holder)
        return call_slow_path(g);
    watch_object(g, shape->prototype);
    expect_shape(g, iterator, shape);
    return g->undefined;
}

Term *build_iterator_step(Graph *g)
{
    Term *iterator = input(g, 1);
    Object *next = constant_cell(input(g, 2), CELL_Object);
    if (next && is_callable(from_cell(next)) && ((Callable *)next)->realm == g->realm &&
        !is_hole(g->realm->caches[CACHE_array_shape])) {
        if (is_builtin(from_cell(next), INTRINSIC_MapIteratorPrototype, ATOM_next) &&
            can_step(g, iterator, CLASS_MapIterator))
            return step_collection(g, iterator, CLASS_MapIterator);
        if (is_builtin(from_cell(next), INTRINSIC_SetIteratorPrototype, ATOM_next) &&
            can_step(g, iterator, CLASS_SetIterator))
            return step_collection(g, iterator, CLASS_SetIterator);
    }
    if (!may_speculate(g) || !next ||
        !is_builtin(from_cell(next), INTRINSIC_ArrayIteratorPrototype, ATOM_next))
        return call_slow_path(g);
    if (feedback(g) != STEPPED_ARRAY)
        return ((Callable *)next)->realm == g->realm && !is_hole(g->realm->caches[CACHE_array_shape])
                   ? step_cautiously(g, iterator)
                   : call_slow_path(g);
    return iterator->iterator_class && iterator->items ? step_literal(g, iterator) : step_values(g, iterator);
}

// For loops that were compiled down to calls of `next`.
Term *build_next_call(Graph *g, Term *iterator, ClassId class_id)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_iterator_result_shape]);
    if (!shape || is_hole(g->realm->caches[CACHE_array_shape]))
        return NULL;
    Term *item =
        class_id == CLASS_ArrayIterator ? step_values(g, iterator) : step_collection(g, iterator, class_id);
    if (!is_reachable(g))
        return g->undefined;
    IrTest is_done = test_with(g, IR_EQ, boxed(g, item), BITS_HOLE);
    IrNode *slots[] = {ir_select(&g->fn, is_done, boxed(g, g->undefined), boxed(g, item)),
                       boxed(g, boolean_term(g, ir_set(&g->fn, is_done)))};
    Term *result = allocate_object(g, shape);
    for (uint32_t i = 0; i < ARRAY_LENGTH(slots); i++)
        ir_initialize(&g->fn, MEM_I64,
                      ir_at(result->node, (int32_t)((shape->first_inline_word + i) * sizeof(Value)),
                            property_alias(shape_key_at(shape, i))),
                      slots[i]);
    return result;
}

static Term *enumerated_name(Graph *g, IrNode *node, TypeSet type)
{
    Term *name = tagged_term(g, node, type);
    name->for_in = input(g, 1)->node;
    return name;
}

Term *build_for_in_next(Graph *g)
{
    IrFunction *fn = &g->fn;
    IrNode *state = input(g, 1)->node;
    IrAddress position = FIELD(state, ForInState, position, ALIAS_ITERATOR);
    IrNode *index = load_int(g, position),
           *object = load_word(g, FIELD(state, ForInState, object, ALIAS_IMMUTABLE));
    Join changed = {0}, done = {0};
    join_if(g, ir_test(IR_GE, index, load_int(g, FIELD(state, ForInState, count, ALIAS_IMMUTABLE))), &done,
            constant(g, VALUE_HOLE));
    join_rarely_if(g,
                   ir_test(IR_NE, load_word(g, FIELD(object, Object, shape, ALIAS_SHAPE)),
                           load_word(g, FIELD(state, ForInState, shape, ALIAS_IMMUTABLE))),
                   &changed);
    ir_store(fn, MEM_I32, position, apply(g, IR_ADD, index, 1));
    IrNode *names = load_word(g, FIELD(state, ForInState, names, ALIAS_IMMUTABLE));
    IrAddress listed = {names, index, offsetof(ValueArray, items), 3, ALIAS_IMMUTABLE};
    join(g, &done, enumerated_name(g, load_word(g, listed), TYPE_STRING));
    meet(g, &changed);
    join(g, &done, enumerated_name(g, call_slow_path(g)->node, TYPE_STRING | TYPE_HOLE));
    return meet(g, &done);
}

void join_unless_enumerated(Graph *g, Term *base, Term *key, Join *to)
{
    join_unless_type(g, base, TYPE_CELL, to);
    if (is_reachable(g))
        join_if(g,
                ir_test(IR_NE, load_word(g, FIELD(boxed(g, base), Object, shape, ALIAS_SHAPE)),
                        load_word(g, FIELD(key->for_in, ForInState, slot_shape, ALIAS_IMMUTABLE))),
                to, NULL);
}

static Term *load_unknown_slot(Graph *g, IrNode *owner, IrNode *index, int32_t offset)
{
    return tagged_term(g, load_word(g, (IrAddress){owner, index, offset, 3, ALIAS_VOLATILE}), TYPE_VALUE);
}

Term *build_get_enumerated(Graph *g)
{
    Term *base = input(g, 1), *key = input(g, 2);
    Join other = {0}, outside = {0}, done = {0};
    ir_note(&g->fn, "enumerated load");
    join_unless_enumerated(g, base, key, &other);
    if (is_reachable(g)) {
        IrNode *object = boxed(g, base),
               *shape = load_word(g, FIELD(key->for_in, ForInState, slot_shape, ALIAS_IMMUTABLE));
        IrNode *slot =
            apply(g, IR_SUB, load_int(g, FIELD(key->for_in, ForInState, position, ALIAS_ITERATOR)), 1);
        IrNode *inline_count = load_byte(g, FIELD(shape, Shape, inline_count, ALIAS_RUNTIME));
        join_if(g, ir_test(IR_ABOVE_EQ, slot, inline_count), &outside, NULL);
        join(g, &done, load_unknown_slot(g, object, slot, sizeof(Object)));
        meet(g, &outside);
        join(g, &done,
             load_unknown_slot(g, load_word(g, FIELD(object, Object, slots, ALIAS_SLOTS)),
                               ir_binary(&g->fn, IR_SUB, slot, inline_count), offsetof(ValueArray, items)));
    }
    meet(g, &other);
    join(g, &done, call_slow_path(g));
    return meet(g, &done);
}
