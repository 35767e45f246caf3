// merges.c: merges paths, choosing for each phi the narrowest form that holds all its inputs.
//
// A path stays open until it is merged, so that its values can be converted at its end.
#include "jit/graph.h"

Edge *end_path(Graph *g, Edge *others, Term *const *values, uint32_t count)
{
    if (!is_reachable(g))
        return others;
    Edge *edge = arena_alloc_uninitialized(g->fn.arena, sizeof(Edge) + count * sizeof(Term *));
    IrBlock *block = ir_suspend(&g->fn);
    *edge = (Edge){others, block, block->last, g->knowledge};
    memcpy(edge->values, values, count * sizeof(Term *));
    return edge;
}

void join(Graph *g, Join *to, Term *result) { to->edges = end_path(g, to->edges, &result, 1); }

static void join_by_block_if(Graph *g, IrTest test, IrBlock *taken, Join *to, Term *result)
{
    IrBlock *rest = ir_new_block(&g->fn);
    ir_branch(&g->fn, test, taken, rest);
    ir_bind(&g->fn, taken);
    join(g, to, result);
    ir_bind(&g->fn, rest);
}

void join_if(Graph *g, IrTest test, Join *to, Term *result)
{
    if (ir_fold_test(&g->fn, &test) != TEST_FAILS)
        join_by_block_if(g, test, ir_new_block(&g->fn), to, result);
}

void join_rarely_if(Graph *g, IrTest test, Join *to)
{
    if (ir_fold_test(&g->fn, &test) != TEST_FAILS)
        join_by_block_if(g, test, ir_new_cold_block(&g->fn), to, NULL);
}

void require(Graph *g, IrTest test, Join *miss)
{
    if (miss)
        join_if(g, ir_not(test), miss, NULL);
    else
        guard(g, test);
}

void join_unless_type(Graph *g, Term *term, TypeSet type, Join *to)
{
    if (type & TYPE_CELL && type != TYPE_CELL && may_be(g, term, type))
        join_unless_type(g, term, TYPE_CELL, to);
    join_if(g, ir_not(type_test(g, term, type)), to, NULL);
    learn_type(g, term, type);
}

// A block that holds other code may be hot up to here.
void make_cold(Graph *g)
{
    IrBlock *block = g->fn.current;
    if (block && !block->first && block->index > 0)
        block->cold = true;
    else
        ir_bind(&g->fn, ir_new_cold_block(&g->fn));
}

Level level_of(const Graph *g, const Term *term)
{
    return is_known(g, term, TYPE_INT32)    ? LEVEL_INT32
           : term->is_word                  ? LEVEL_WORD
           : is_known(g, term, TYPE_NUMBER) ? LEVEL_DOUBLE
                                            : LEVEL_TAGGED;
}

IrNode *in_form(Graph *g, Term *term, Form form)
{
    switch (form) {
    case FORM_INT32: return expect_int32(g, term);
    case FORM_BOOLEAN: return term->node;
    case FORM_INT64: return as_int64(g, term);
    case FORM_DOUBLE: return expect_double(g, term);
    default: return boxed(g, term);
    }
}

static Fact *common_facts(Fact *a, Fact *b)
{
    while (a && b && a != b) {
        if (a->depth > b->depth)
            a = a->earlier;
        else
            b = b->earlier;
    }
    return a == b ? a : NULL;
}

static Knowledge common_knowledge(Graph *g, const Edge *edges)
{
    Knowledge common = edges->knowledge;
    for (const Edge *edge = edges->next; edge; edge = edge->next) {
        common.facts = common_facts(common.facts, edge->knowledge.facts);
        if (common.epoch != edge->knowledge.epoch)
            common.epoch = ++g->last_epoch;
        if (common.newest != edge->knowledge.newest)
            common.newest = NULL;
    }
    return common;
}

// What the inputs of one phi have in common.
typedef struct {
    uint32_t index;
    uint8_t forms; // a bit for each
    Term summary;
} Phi;

static void summarize(Graph *g, Phi *phi, const Term *input)
{
    Term *summary = &phi->summary;
    bool is_int32 = is_known(g, input, TYPE_INT32);
    summary->type |= type_set(g, input);
    summary->bits = MAX(summary->bits, input->form == FORM_INT64 ? input->bits : 31);
    Level hope = MIN(input->hope, level_of(g, input));
    summary->hope = MAX(summary->hope, hope);
    summary->often_whole |=
        input->often_whole || (input->form != FORM_DOUBLE && !ir_is_constant(input->node));
    summary->is_word = (!phi->forms || summary->is_word) && level_of(g, input) <= LEVEL_WORD;
    summary->is_impure |= input->is_impure;
    summary->for_in = !phi->forms || summary->for_in == input->for_in ? input->for_in : NULL;
    phi->forms |= 1 << (is_int32 ? FORM_INT32 : input->form);
}

static Form form_of_phi(const Phi *phi)
{
    if (phi->forms == 1 << FORM_INT32 || phi->forms == 1 << FORM_BOOLEAN)
        return __builtin_ctz(phi->forms);
    if (!(phi->forms & ~(1 << FORM_INT32 | 1 << FORM_INT64)))
        return FORM_INT64;
    return phi->forms & 1 << FORM_DOUBLE && !(phi->summary.type & ~TYPE_NUMBER) ? FORM_DOUBLE : FORM_TAGGED;
}

static void create_phi(Graph *g, Phi *phi, IrBlock *block, uint32_t edge_count)
{
    static const uint8_t types[] = {IR_I64, IR_I32, IR_I32, IR_I64, IR_F64};
    Term *summary = &phi->summary;
    summary->form = form_of_phi(phi);
    summary->node = ir_phi(&g->fn, block, types[summary->form], edge_count);
    summary->is_word &= summary->form == FORM_INT64;
    summary->is_impure &= summary->form == FORM_DOUBLE;
    summary->often_whole &= summary->form >= FORM_INT64;
    summary->type |= summary->form >= FORM_INT64 ? TYPE_NUMBER : 0;
}

static bool is_same_on_all(const Edge *edges, uint32_t index)
{
    for (const Edge *edge = edges->next; edge; edge = edge->next)
        if (edge->values[index] != edges->values[index])
            return false;
    return true;
}

void merge_edges(Graph *g, Edge *edges, Term **merged, uint32_t count, const Bitset *live)
{
    IrFunction *fn = &g->fn;
    uint32_t edge_count = 0, phi_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        merged[i] = edges->values[i];
        phi_count += edges->next && (!live || bitset_has(*live, i)) && !is_same_on_all(edges, i);
    }
    Phi *phis = phi_count ? ARENA_ARRAY(fn->arena, Phi, phi_count) : NULL;
    for (uint32_t i = 0, found = 0; found < phi_count; i++)
        if ((!live || bitset_has(*live, i)) && !is_same_on_all(edges, i))
            phis[found++].index = i;
    for (const Edge *edge = edges; edge; edge = edge->next, edge_count++) {
        if (phi_count)
            restore_knowledge(g, edge->knowledge);
        for (uint32_t i = 0; i < phi_count; i++)
            summarize(g, &phis[i], edge->values[phis[i].index]);
    }
    // Blocks must stay in order, so only the last one can simply go on.
    bool goes_on = edge_count == 1 && edges->block == VECTOR_LAST(&fn->blocks);
    IrBlock *block = goes_on ? edges->block : ir_new_block(fn);
    for (uint32_t i = 0; i < phi_count; i++)
        create_phi(g, &phis[i], block, edge_count);
    for (const Edge *edge = edges; edge && !goes_on; edge = edge->next) {
        fn->current = edge->block;
        if (phi_count)
            restore_knowledge(g, edge->knowledge);
        for (uint32_t i = 0; i < phi_count; i++)
            ir_add_phi_input(fn, phis[i].summary.node,
                             in_form(g, edge->values[phis[i].index], phis[i].summary.form));
        ir_jump(fn, block);
    }
    if (goes_on)
        fn->current = block;
    else
        ir_bind(fn, block);
    restore_knowledge(g, common_knowledge(g, edges));
    for (uint32_t i = 0; i < phi_count; i++)
        merged[phis[i].index] = &phis[i].summary;
    if (phi_count == 1)
        g->last_merge = (__typeof__(g->last_merge)){edges, phis[0].index, &phis[0].summary};
}

static bool can_undo_merge(const Graph *g, const Term *value)
{
    const IrBlock *block = g->fn.current;
    if (value != g->last_merge.phi || value->node->block != block || block->first ||
        block != VECTOR_LAST(&g->fn.blocks) || value->form > FORM_BOOLEAN)
        return false;
    uint32_t undecided = 0, decided = 0;
    for (const Edge *edge = g->last_merge.edges; edge; edge = edge->next) {
        const Term *input = edge->values[g->last_merge.index];
        if (input->form > FORM_BOOLEAN)
            return false;
        decided += ir_is_constant(input->node) || input->form == FORM_BOOLEAN;
        undecided += !ir_is_constant(input->node) && input->form != FORM_BOOLEAN;
    }
    return decided && undecided <= 2;
}

static void reopen(Graph *g, const Edge *edge)
{
    IrBlock *block = g->fn.current = edge->block;
    *(edge->last ? &edge->last->next : &block->first) = NULL;
    block->last = edge->last;
    block->successors.count = 0;
    restore_knowledge(g, edge->knowledge);
}

void build_on_each_path(Graph *g, Term *value, void (*build)(Graph *g))
{
    Scope *scope = g->scope;
    if (!can_undo_merge(g, value)) {
        build(g);
        return;
    }
    uint32_t count = scope->code->register_count, index = g->last_merge.index;
    Term **merged = memcpy(arena_alloc_uninitialized(g->fn.arena, count * sizeof(Term *)), scope->registers,
                           count * sizeof(Term *));
    g->fn.blocks.count--;
    for (const Edge *edge = g->last_merge.edges; edge; edge = edge->next) {
        reopen(g, edge);
        for (uint32_t i = 0; i < count; i++)
            scope->registers[i] = merged[i] == value ? edge->values[index] : merged[i];
        scope->guard_exit = NULL;
        build(g);
        jump_to(g, current_offset(g) + instruction_length(scope->pc));
    }
}

Term *meet(Graph *g, Join *paths)
{
    ASSERT(!is_reachable(g));
    Term *result = g->undefined;
    if (paths->edges)
        merge_edges(g, paths->edges, &result, 1, NULL);
    paths->edges = NULL;
    return result;
}
