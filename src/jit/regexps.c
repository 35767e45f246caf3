// regexps.c: makes the objects of pattern literals in line, and tests a string without one.
#include "jit/graph.h"
#include "vm/regexp_object.h"

Term *build_new_regexp(Graph *g)
{
    Value pattern = ((SlotCache *)operand_cache(g, 3))->value;
    Shape *shape = as_pointer(g->realm->caches[CACHE_regexp_shape]);
    if (is_hole(pattern) || !shape)
        return call_slow_path(g);
    Term *regexp = allocate_object(g, shape);
    IrNode *cell = regexp->node;
    regexp->pattern = as_pointer(pattern);
    initialize_field(g, FIELD(cell, RegExpObject, pattern, ALIAS_RUNTIME), constant(g, pattern));
    initialize_field(g, FIELD(cell, RegExpObject, legacy_realm, ALIAS_RUNTIME),
                     constant(g, from_cell(g->realm)));
    initialize_field(g, slot_address(g, cell, shape, 0), constant(g, from_int(0)));
    return regexp;
}

static Value test_from_start(Isolate *iso, Pattern *pattern, String *subject)
{
    return pattern_match(iso, pattern, as_string(TRY(string_flatten(iso, subject))), 0);
}

Term *build_regexp_test(Graph *g, Term *regexp, Term *subject)
{
    const RegExpObject *known = constant_object(regexp, CLASS_RegExp);
    const Pattern *pattern = known                             ? known->pattern
                             : regexp->node->op == IR_ALLOCATE ? regexp->pattern
                                                               : NULL;
    Shape *shape = as_pointer(g->realm->caches[CACHE_regexp_shape]);
    if (!pattern || pattern_flags(pattern) & (REGEXP_GLOBAL | REGEXP_STICKY) || !shape ||
        !may_be(g, subject, TYPE_STRING) || !assume(g, ASSUME_REGEXP))
        return NULL;
    IrNode *cell = regexp->node, *expected = cell_node(g, pattern);
    expect_shape(g, regexp, shape);
    guard(g, ir_test(IR_EQ, load_word(g, FIELD(cell, RegExpObject, pattern, ALIAS_RUNTIME)), expected));
    expect_type(g, load_slot(g, cell, shape, 0), TYPE_INT32); // converting `lastIndex` then runs no script
    expect_type(g, subject, TYPE_STRING);
    IrNode *target = ir_pointer(&g->fn, test_from_start);
    return tagged_term(g, call_anything(g, target, NODES(isolate_node(g), expected, boxed(g, subject))),
                       TYPE_BOOLEAN);
}
