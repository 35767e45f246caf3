// iteration.c: for-of and destructuring, with the iterators of arrays in line.
#include "vm/iteration.h"
#include "jit/graph.h"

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

// Where an array iterator stands.
typedef struct {
    IrNode *array, *wide_index, *index;
} Position;

// Sends an iterator that is done to `other`.
static Position load_position(Graph *g, IrNode *iterator, Join *other)
{
    IrNode *array = load_word(g, FIELD(iterator, ArrayIterator, iterated, ALIAS_ITERATOR)),
           *wide_index = load_word(g, FIELD(iterator, ArrayIterator, index, ALIAS_ITERATOR));
    join_if(g, test_with(g, IR_EQ, array, 0), other, NULL);
    return (Position){array, wide_index, ir_convert(&g->fn, IR_WRAP, IR_I32, wide_index)};
}

static void advance_position(Graph *g, IrNode *iterator, Position at)
{
    ir_store(&g->fn, MEM_I64, FIELD(iterator, ArrayIterator, index, ALIAS_ITERATOR),
             apply(g, IR_ADD, at.wide_index, 1));
}

static IrNode *read_present_item(Graph *g, Position at, Join *other)
{
    join_unless_class(g, at.array, CLASS_Array, other);
    IrNode *elements = load_elements(g, at.array);
    join_if(g,
            ir_test(IR_ABOVE_EQ, at.index, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))),
            other, NULL);
    IrNode *item = load_word(g, item_address(elements, at.index));
    join_if(g, test_with(g, IR_EQ, item, BITS_HOLE), other, NULL);
    return item;
}

static Term *read_key_or_entry(Graph *g, IrNode *iterator, Position at, Join *other)
{
    Join done = {0};
    IrNode *item = read_present_item(g, at, other), *index = at.index;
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
    Position at = load_position(g, cell, &other);
    bool is_typed = is_compilable_element_type((feedback(g) >> STEPPED_TYPE_SHIFT) - 1U);
    Term *item = is_typed ? read_typed_item(g, cell, at.array, at.index, &other)
                          : read_key_or_entry(g, cell, at, &other);
    advance_position(g, cell, at);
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

// With no guard, for a site that also meets other iterators, or holes.
static Term *step_mostly_values(Graph *g, Term *iterator, Term *next)
{
    Join other = {0}, done = {0};
    IrNode *cell = boxed(g, iterator), *method = boxed(g, next);
    join_unless_class(g, cell, CLASS_ArrayIterator, &other);
    join_unless_type(g, next, TYPE_OBJECT, &other);
    join_unless_class(g, method, CLASS_NativeFunction, &other);
    IrNode *entry = load_word(g, FIELD(method, Callable, entry, ALIAS_IMMUTABLE));
    join_if(g, ir_test(IR_NE, entry, ir_pointer(&g->fn, ArrayIterator_class.next)), &other, NULL);
    join_if(g, ir_not(has_kind(g, cell, ITERATE_VALUES)), &other, NULL);
    Position at = load_position(g, cell, &other);
    Term *item = tagged_term(g, read_present_item(g, at, &other), TYPE_VALUE);
    advance_position(g, cell, at);
    join(g, &done, item);
    meet(g, &other);
    join(g, &done, call_slow_path(g));
    return meet(g, &done);
}

// Surrogates are left to the class.
static Term *step_string(Graph *g, Term *iterator)
{
    expect_class(g, iterator, CLASS_StringIterator);
    IrNode *cell = boxed(g, iterator);
    IrAddress position = FIELD(cell, StringIterator, index, ALIAS_ITERATOR);
    Term *string =
        tagged_term(g, load_word(g, FIELD(cell, StringIterator, string, ALIAS_IMMUTABLE)), TYPE_STRING);
    IrNode *index = load_int(g, position);
    Join surrogate = {0}, done = {0};
    join_if(g, ir_test(IR_EQ, index, load_string_length(g, string)), &done, constant(g, VALUE_HOLE));
    IrNode *unit = load_code_unit(g, string, index);
    join_rarely_if(g, test_with(g, IR_EQ, apply(g, IR_AND, unit, 0xFC00), 0xD800), &surrogate);
    ir_store(&g->fn, MEM_I32, position, apply(g, IR_ADD, index, 1));
    join(g, &done, string_of_code_unit(g, unit));
    meet(g, &surrogate);
    IrNode *pair =
        call_fallible(g, StringIterator_class.step, WRITES(ALIAS_ITERATOR), NODES(isolate_node(g), cell));
    join(g, &done, tagged_term(g, pair, TYPE_STRING));
    return meet(g, &done);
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
    if (next && may_speculate(g) && is_builtin(from_cell(next), INTRINSIC_StringIteratorPrototype, ATOM_next))
        return step_string(g, iterator);
    bool is_array_next = next && is_builtin(from_cell(next), INTRINSIC_ArrayIteratorPrototype, ATOM_next);
    if (feedback(g) & STEPPED_ARRAY && (!may_speculate(g) || !is_array_next || feedback(g) != STEPPED_ARRAY))
        return step_mostly_values(g, iterator, input(g, 2));
    if (!may_speculate(g) || !is_array_next)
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
