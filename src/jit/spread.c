// spread.c: spreading short lists whose length is known, such as the rest parameter of an inlined function.
//
// An array literal under construction is reachable only through its register. So appending to one whose items
// are known just puts a longer literal there, and the shorter one is never allocated.
#include "jit/graph.h"

enum { MAX_KNOWN_ITEMS = 12 };

// The array may have changed since it was made, so its items are loaded, which costs nothing if it has not.
bool expect_known_list(Graph *g, Term *array, Terms *list)
{
    if (!array->items || !may_speculate(g) || !assume(g, ASSUME_ARRAY_ITERATION))
        return false;
    ir_note(&g->fn, "known spread");
    *list = (Terms){array->items->count, ARENA_ARRAY(g->fn.arena, Term *, array->items->count)};
    expect_shape(g, array, as_pointer(g->realm->caches[CACHE_array_shape]));
    IrNode *elements = load_elements(g, array->node);
    if (!list->count) {
        guard(g, ir_test(IR_EQ, elements, cell_node(g, &empty_elements)));
        return true;
    }
    guard(g, test_with(g, IR_EQ, load_int(g, FIELD(elements, Elements, length, ALIAS_LENGTH)), list->count));
    guard(g, test_with(g, IR_ABOVE_EQ, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS)),
                       list->count));
    for (uint32_t i = 0; i < list->count; i++) {
        Term *original = list->items[i] = array->items->items[i];
        IrNode *item = load_word(g, item_address(elements, ir_i32(&g->fn, (int32_t)i)));
        guard(g, may_be(g, original, TYPE_VALUE) ? ir_test(IR_EQ, item, boxed(g, original))
                                                 : ir_test(IR_NE, item, item));
    }
    return true;
}

// Whether the literal is the argument list of `f(...list)`.
static bool is_only_passed_on(const Graph *g)
{
    const CodeUnit *next = g->scope->pc + instruction_length(g->scope->pc);
    if (instruction_opcode(next) == OP_LoadUndefined)
        next += instruction_length(next);
    Opcode op = instruction_opcode(next);
    return (op == OP_CallSpread || op == OP_ConstructSpread) && instruction_operand(next, 3) == operand(g, 0);
}

// The call copies its arguments, so a packed array needs no copy of its own.
static Term *pass_on(Graph *g, Term *list)
{
    Join other = {0}, done = {0};
    join_unless_type(g, list, TYPE_CELL, &other);
    IrNode *cell = boxed(g, list), *shape = load_word(g, FIELD(cell, Object, shape, ALIAS_SHAPE));
    join_if(g, ir_test(IR_NE, shape, constant(g, g->realm->caches[CACHE_array_shape])->node), &other, NULL);
    IrNode *flags = load_byte(g, FIELD(load_elements(g, cell), Cell, flags, ALIAS_VOLATILE));
    join_if(g, test_with(g, IR_ANY_BITS, flags, ELEMENTS_HOLEY | ELEMENTS_SPARSE), &other, NULL);
    join(g, &done, tagged_term(g, cell, TYPE_OBJECT));
    meet(g, &other);
    Term *copy = g->scope->registers[operand(g, 0)] = allocate_array(g, (Terms){0});
    call_slow_path(g);
    join(g, &done, copy);
    return tagged_term(g, meet(g, &done)->node, TYPE_OBJECT);
}

void build_append(Graph *g)
{
    Term *literal = input(g, 0), *added = input(g, 1);
    const Terms *before = literal->items;
    Terms more = {1, &added};
    bool is_spread = current_opcode(g) == OP_AppendSpread;
    if (before && before->count + (is_spread && added->items ? added->items->count : 1) <= MAX_KNOWN_ITEMS &&
        (is_spread ? expect_known_list(g, added, &more) : !may_be(g, added, TYPE_HOLE))) {
        g->scope->registers[operand(g, 0)] = allocate_array(g, join_lists(g, *before, more));
        return;
    }
    if (is_spread && before && !before->count && is_only_passed_on(g) && assume(g, ASSUME_ARRAY_ITERATION)) {
        g->scope->registers[operand(g, 0)] = pass_on(g, added);
        return;
    }
    call_slow_path(g);
    g->scope->registers[operand(g, 0)] = tagged_term(g, literal->node, TYPE_OBJECT);
}

Term *build_spread_call(Graph *g)
{
    const Terms *arguments = input(g, 3)->items;
    if (!arguments)
        return call_slow_path(g);
    bool constructs = current_opcode(g) == OP_ConstructSpread;
    return build_call(g, (CallTerms){input(g, 1), constructs ? g->undefined : input(g, 2),
                                     constructs ? input(g, 2) : NULL, *arguments});
}
