// for_in.c: for-in over an object that keeps its shape, and reading its properties by position.
#include "jit/graph.h"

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
