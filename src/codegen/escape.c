// escape.c: removes the allocation of cells that are only written, once value numbering has replaced their
// loads.
//
// An exit may still name such a cell. It then gets a recipe: the stores that have run by that point, from
// which the cell is made when the exit is taken. So each store must either dominate the exit or come after
// it.
#include "codegen/code.h"
#include "codegen/passes.h"

typedef struct Store {
    struct Store *next; // in order
    IrNode *node;
    uint32_t position;
} Store;

typedef struct {
    IrNode *node;
    Store *first, *last;
    uint32_t seen_at; // the position of the exit that last reached it
    bool escapes;
} Candidate;

typedef struct {
    IrFunction *fn;
    Candidate cells[MAX_ELIDED_CELLS];
    uint32_t count, position;
    VECTOR(IrNode *) recipe;
} Analysis;

// A candidate's `tag` is its number plus one. Null for other values, and for a cell that escapes.
static Candidate *candidate_of(Analysis *a, IrNode *value)
{
    value = ir_resolve(value);
    Candidate *cell = value->op == IR_ALLOCATE && value->tag ? &a->cells[value->tag - 1] : NULL;
    return cell && !cell->escapes ? cell : NULL;
}

static void escape(Analysis *a, IrNode *value)
{
    Candidate *cell = candidate_of(a, value);
    if (!cell)
        return;
    cell->escapes = true;
    for (const Store *store = cell->first; store; store = store->next)
        escape(a, store->node->inputs[0]);
}

static void note_store(Analysis *a, IrNode *node)
{
    Candidate *cell = candidate_of(a, node->inputs[1]);
    if (!cell || node->input_count > 2 ||
        ir_innermost_loop(node->block) != ir_innermost_loop(cell->node->block)) {
        escape(a, node->inputs[0]);
        escape(a, node->inputs[1]);
        return;
    }
    Store *store = ARENA_NEW(a->fn->arena, Store);
    *store = (Store){NULL, node, a->position};
    *(cell->last ? &cell->last->next : &cell->first) = store;
    cell->last = store;
}

static void note_uses(Analysis *a, IrNode *node)
{
    if (node->op == IR_ALLOCATE && a->count < MAX_ELIDED_CELLS) {
        a->cells[a->count++] = (Candidate){.node = node};
        node->tag = a->count;
    } else if (node->op == IR_STORE) {
        note_store(a, node);
    } else if (node->op != IR_BARRIER) {
        for (uint32_t i = 0; i < node->input_count; i++)
            escape(a, node->inputs[i]);
    }
}

typedef void CellVisitor(Analysis *a, Candidate *cell, const IrNode *at);

static void visit_value(Analysis *a, IrNode *value, const IrNode *at, CellVisitor *visit)
{
    Candidate *cell = candidate_of(a, value);
    if (!cell || cell->seen_at == a->position)
        return;
    cell->seen_at = a->position;
    visit(a, cell, at);
    for (const Store *store = cell->first; store && store->position < a->position; store = store->next)
        visit_value(a, store->node->inputs[0], at, visit);
}

static void visit_exit(Analysis *a, const IrNode *at, CellVisitor *visit)
{
    for (const IrExit *exit = at->exit; exit; exit = exit->parent)
        for (uint32_t i = 0; i < exit->count; i++)
            visit_value(a, exit->values[i], at, visit);
}

static void require_known_contents(Analysis *a, Candidate *cell, const IrNode *at)
{
    for (const Store *store = cell->first; store && store->position < a->position; store = store->next)
        if (!ir_dominates(store->node->block, at->block))
            escape(a, cell->node);
}

static void check_exit(Analysis *a, IrNode *node) { visit_exit(a, node, require_known_contents); }

static void add_step(Analysis *a, RecipeStep step, IrNode *value)
{
    int64_t bits = 0;
    memcpy(&bits, &step, sizeof step);
    ARENA_PUSH(a->fn->arena, &a->recipe, ir_i64(a->fn, (uint64_t)bits));
    ARENA_PUSH(a->fn->arena, &a->recipe, value);
}

static bool is_overwritten(const Analysis *a, const Store *store)
{
    for (const Store *later = store->next; later && later->position < a->position; later = later->next)
        if (later->node->immediate == store->node->immediate && later->node->access == store->node->access)
            return true;
    return false;
}

static void add_to_recipe(Analysis *a, Candidate *cell, const IrNode *at)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 8, 4, 8};
    for (const Store *store = cell->first; store && store->position < a->position; store = store->next)
        if (!is_overwritten(a, store))
            add_step(a,
                     (RecipeStep){(uint8_t)(cell->node->tag - 1), (uint8_t)cell->node->immediate,
                                  (uint8_t)store->node->immediate, sizes[store->node->access]},
                     store->node->inputs[0]);
}

static void elide(Analysis *a, IrNode *node)
{
    a->recipe.count = 0;
    visit_exit(a, node, add_to_recipe);
    if (!a->recipe.count)
        return;
    add_step(a, (RecipeStep){0}, ir_i64(a->fn, 0));
    node->exit = ir_new_exit(a->fn, node->exit, a->recipe.count, node->exit->id);
    node->exit->is_recipe = true;
    memcpy(node->exit->values, a->recipe.items, a->recipe.count * sizeof(IrNode *));
}

static void visit_nodes(Analysis *a, void (*visit)(Analysis *a, IrNode *node))
{
    a->position = 0;
    for (uint32_t i = 0; i < a->count; i++)
        a->cells[i].seen_at = 0;
    IR_FOR_EACH_BLOCK(block, a->fn) {
        IR_FOR_EACH(node, block->first) {
            a->position++;
            visit(a, node);
        }
    }
}

static bool any_candidate(const Analysis *a)
{
    for (uint32_t i = 0; i < a->count; i++)
        if (!a->cells[i].escapes)
            return true;
    return false;
}

// A barrier's value is elided only if its owner is too.
static void remove_elided_nodes(Analysis *a)
{
    IR_FOR_EACH_BLOCK(block, a->fn) {
        for (IrNode **link = &block->first, *node; (node = *link);) {
            IrNode *cell = node->op == IR_STORE     ? node->inputs[1]
                           : node->op == IR_BARRIER ? node->inputs[0]
                                                    : node;
            if (candidate_of(a, cell))
                *link = node->next;
            else
                link = &node->next;
        }
    }
    for (Candidate *cell = a->cells; cell < a->cells + a->count; cell++)
        if (!cell->escapes)
            *cell->node =
                (IrNode){.op = IR_ELIDED, .type = IR_I64, .id = cell->node->id, .immediate = cell - a->cells};
}

void ir_elide_allocations(IrFunction *fn)
{
    if (!fn->allocates)
        return;
    Analysis a = {.fn = fn};
    visit_nodes(&a, note_uses);
    IR_FOR_EACH_BLOCK(block, fn)
        IR_FOR_EACH(phi, block->phis)
            for (uint32_t i = 0; i < phi->input_count; i++)
                escape(&a, phi->inputs[i]);
    if (any_candidate(&a))
        visit_nodes(&a, check_exit);
    if (!any_candidate(&a))
        return;
    ir_note(fn, "escape analysis");
    visit_nodes(&a, elide);
    remove_elided_nodes(&a);
}
