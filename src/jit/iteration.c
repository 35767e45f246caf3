// iteration.c: for-of and destructuring over arrays, and for-in over an object that keeps its shape.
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

Term *build_get_iterator(Graph *g)
{
    Shape *shape = as_pointer(g->realm->caches[CACHE_array_iterator_shape]);
    if (!feedback(g) && leave_if_unreached(g))
        return g->undefined;
    if (!shape || !speculate_on_array(g, input(g, 1)))
        return call_slow_path(g);
    Term *iterator = allocate_object(g, shape);
    IrNode *cell = iterator->node;
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, ArrayIterator, iterated, ALIAS_ITERATOR),
                  boxed(g, input(g, 1)));
    ir_initialize(&g->fn, MEM_I64, FIELD(cell, ArrayIterator, index, ALIAS_ITERATOR), ir_i64(&g->fn, 0));
    ir_initialize(&g->fn, MEM_I32, FIELD(cell, ArrayIterator, kind, ALIAS_IMMUTABLE),
                  ir_i32(&g->fn, ITERATE_VALUES));
    return iterator;
}

Term *build_iterator_step(Graph *g)
{
    IrFunction *fn = &g->fn;
    Term *iterator = input(g, 1);
    Object *next = constant_cell(input(g, 2), CELL_Object);
    if (feedback(g) != STEPPED_ARRAY || !may_speculate(g) || !next ||
        !is_builtin(from_cell(next), INTRINSIC_ArrayIteratorPrototype, ATOM_next))
        return call_slow_path(g);
    expect_class(g, iterator, CLASS_ArrayIterator);
    IrNode *cell = boxed(g, iterator);
    IrAddress iterated = FIELD(cell, ArrayIterator, iterated, ALIAS_ITERATOR),
              position = FIELD(cell, ArrayIterator, index, ALIAS_ITERATOR);
    guard(g, test_with(g, IR_EQ, load_int(g, FIELD(cell, ArrayIterator, kind, ALIAS_IMMUTABLE)),
                       ITERATE_VALUES));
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
    join(g, &done,
         tagged_term(g,
                     load_word(g, (IrAddress){names, index, offsetof(ValueArray, items), 3, ALIAS_IMMUTABLE}),
                     TYPE_STRING));
    meet(g, &changed);
    Term *name = call_slow_path(g);
    name->type = TYPE_STRING | TYPE_HOLE;
    join(g, &done, name);
    return meet(g, &done);
}
