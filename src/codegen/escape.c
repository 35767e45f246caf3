// escape.c: removes the allocation of cells that are only read and written, and keeps their fields in SSA.
//
// An exit may still name such a cell. It then gets a recipe: the fields' values at that point, from which the
// cell is made when the exit is taken.
//
// A cell may be stored in another that is removed, provided that no load and no phi gets it from there. So
// the blocks are walked twice: first to find the cells that do escape that way, and then to rewrite.
#include "codegen/code.h"
#include "codegen/passes.h"

typedef struct Store {
    struct Store *next;
    IrNode *node;
} Store;

typedef struct Field {
    struct Field *next;
    Store *stores;
    uint32_t number; // among those of all cells
    uint8_t offset, access;
    bool is_loaded;
} Field;

typedef struct {
    IrNode *node;
    Field *fields;
    uint32_t seen_at; // the number of the exit that last reached it
    bool escapes;
} Candidate;

typedef struct {
    IrNode *phi;
    const Field *field;
} FieldPhi;

typedef struct {
    IrFunction *fn;
    Candidate cells[MAX_ELIDED_CELLS];
    uint32_t count, field_count, exit_count;
    bool rewrites;
    IrNode **values;        // by field; null for one that is still zero
    bool owns_values;       // blocks share values until one stores
    IrNode ***final_values; // by block
    VECTOR(FieldPhi) phis;
    VECTOR(IrNode *) recipe;
} Analysis;

#define FOR_EACH_CANDIDATE(cell, a) for (Candidate *cell = (a)->cells; cell < (a)->cells + (a)->count; cell++)

static uint8_t size_of(IrAccess access)
{
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 8, 4, 8, 16};
    return sizes[access];
}

// A candidate's `tag` is its number plus one. Null for other values, and for a cell that escapes.
static Candidate *candidate_of(Analysis *a, IrNode *value)
{
    value = value ? ir_resolve(value) : NULL;
    Candidate *cell = value && value->op == IR_ALLOCATE && value->tag ? &a->cells[value->tag - 1] : NULL;
    return cell && !cell->escapes ? cell : NULL;
}

static void escape(Analysis *a, IrNode *value);

static void escape_stored_values(Analysis *a, const Field *field)
{
    for (const Store *store = field->stores; store; store = store->next)
        escape(a, store->node->inputs[0]);
}

static void escape(Analysis *a, IrNode *value)
{
    Candidate *cell = candidate_of(a, value);
    if (!cell)
        return;
    cell->escapes = true;
    for (const Field *field = cell->fields; field; field = field->next)
        escape_stored_values(a, field);
}

// Null, and the cell escapes, if the access is no whole field of a candidate.
static Field *field_of(Analysis *a, const IrNode *access)
{
    uint32_t base = access->op == IR_STORE;
    Candidate *cell = candidate_of(a, access->inputs[base]);
    if (!cell)
        return NULL;
    int64_t start = access->immediate, end = start + size_of(access->access);
    bool is_field = access->input_count == base + 1 && start >= 0 && end <= cell->node->immediate &&
                    access->access >= MEM_I32 && access->access != MEM_V128;
    for (Field *field = cell->fields; is_field && field; field = field->next) {
        if (field->offset == start && field->access == access->access)
            return field;
        is_field = field->offset >= end || field->offset + size_of(field->access) <= start;
    }
    if (!is_field) {
        escape(a, cell->node);
        return NULL;
    }
    Field *field = ARENA_NEW(a->fn->arena, Field);
    *field = (Field){cell->fields, .offset = (uint8_t)start, .access = access->access};
    return cell->fields = field;
}

static void note_uses(Analysis *a, IrNode *node)
{
    Field *field = node->op == IR_LOAD || node->op == IR_STORE ? field_of(a, node) : NULL;
    if (field && node->op == IR_LOAD) {
        field->is_loaded = true;
    } else if (field) {
        Store *store = ARENA_NEW(a->fn->arena, Store);
        *store = (Store){field->stores, node};
        field->stores = store;
    } else if (node->op == IR_ALLOCATE && a->count < MAX_ELIDED_CELLS) {
        a->cells[a->count++] = (Candidate){.node = node};
        node->tag = a->count;
    } else if (node->op != IR_BARRIER) {
        for (uint32_t i = 0; i < node->input_count; i++)
            escape(a, node->inputs[i]);
    }
}

static void find_candidates(Analysis *a)
{
    IR_FOR_EACH_BLOCK(block, a->fn)
        IR_FOR_EACH(node, block->first)
            note_uses(a, node);
    IR_FOR_EACH_BLOCK(block, a->fn)
        IR_FOR_EACH(phi, block->phis)
            note_uses(a, phi);
    FOR_EACH_CANDIDATE(cell, a)
    for (const Field *field = cell->fields; field; field = field->next)
        if (field->is_loaded)
            escape_stored_values(a, field);
}

static void set_field(Analysis *a, const Field *field, IrNode *value)
{
    size_t size = a->field_count * sizeof(IrNode *);
    if (!a->owns_values)
        a->values = memcpy(arena_alloc_uninitialized(a->fn->arena, size), a->values, size);
    a->owns_values = true;
    a->values[field->number] = value;
}

static IrNode *value_in(Analysis *a, IrNode *const *values, const Field *field)
{
    return values[field->number] ? values[field->number]
                                 : ir_constant(a->fn, ir_access_type(field->access), 0);
}

static bool needs_phi(const Analysis *a, const IrBlock *block, const Field *field)
{
    for (const Store *store = field->stores; block->loop_end && store; store = store->next)
        if (store->node->block->index >= block->index && store->node->block->index <= block->loop_end->index)
            return true;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        uint32_t from = block->predecessors.items[i]->index;
        if (from < block->index && a->final_values[from][field->number] != a->values[field->number])
            return true;
    }
    return false;
}

static void merge_field(Analysis *a, IrBlock *block, const Field *field)
{
    if (!a->rewrites) {
        escape_stored_values(a, field);
        set_field(a, field, block->last); // any node that is this block's alone
        return;
    }
    IrNode *phi = ir_phi(a->fn, block, ir_access_type(field->access), block->predecessors.count);
    ARENA_PUSH(a->fn->arena, &a->phis, (FieldPhi){phi, field});
    set_field(a, field, phi);
}

static void enter_block(Analysis *a, IrBlock *block)
{
    a->owns_values = false;
    bool may_differ = block->loop_end;
    for (uint32_t i = 0, forward = 0; i < block->predecessors.count; i++) {
        uint32_t from = block->predecessors.items[i]->index;
        if (from < block->index) {
            may_differ |= forward++ && a->values != a->final_values[from];
            a->values = a->final_values[from];
        }
    }
    FOR_EACH_CANDIDATE(cell, a)
    {
        if (!may_differ || cell->escapes || cell->node->block == block ||
            !ir_dominates(cell->node->block, block))
            continue;
        for (const Field *field = cell->fields; field; field = field->next)
            if (needs_phi(a, block, field))
                merge_field(a, block, field);
    }
}

static void add_step(Analysis *a, RecipeStep step, IrNode *value)
{
    int64_t bits = 0;
    memcpy(&bits, &step, sizeof step);
    ARENA_PUSH(a->fn->arena, &a->recipe, ir_i64(a->fn, (uint64_t)bits));
    ARENA_PUSH(a->fn->arena, &a->recipe, value);
}

static void add_to_recipe(Analysis *a, IrNode *value)
{
    Candidate *cell = candidate_of(a, value);
    if (!cell || cell->seen_at == a->exit_count)
        return;
    cell->seen_at = a->exit_count;
    for (const Field *field = cell->fields; field; field = field->next) {
        IrNode *content = a->values[field->number];
        if (content)
            add_step(a,
                     (RecipeStep){(uint8_t)(cell - a->cells), (uint8_t)cell->node->immediate, field->offset,
                                  size_of(field->access)},
                     content);
        add_to_recipe(a, content);
    }
}

static void give_recipe(Analysis *a, IrNode *node)
{
    a->recipe.count = 0;
    a->exit_count++;
    for (const IrExit *exit = node->exit; exit; exit = exit->parent)
        for (uint32_t i = 0; i < exit->count; i++)
            add_to_recipe(a, exit->values[i]);
    if (!a->recipe.count)
        return;
    add_step(a, (RecipeStep){0}, ir_i64(a->fn, 0));
    node->exit = ir_new_exit(a->fn, node->exit, a->recipe.count, node->exit->id);
    node->exit->is_recipe = true;
    memcpy(node->exit->values, a->recipe.items, a->recipe.count * sizeof(IrNode *));
}

// Returns whether the node is needless. A barrier's value is elided only if its owner is too.
static bool follow_node(Analysis *a, IrNode *node)
{
    const Field *field = node->op == IR_LOAD || node->op == IR_STORE ? field_of(a, node) : NULL;
    if (field && node->op == IR_STORE)
        set_field(a, field, node->inputs[0]);
    else if (field && a->rewrites)
        node->replacement = value_in(a, a->values, field);
    else if (node->exit && a->rewrites)
        give_recipe(a, node);
    return field || candidate_of(a, node->op == IR_BARRIER ? node->inputs[0] : node);
}

// False if no candidate is left.
static bool walk_blocks(Analysis *a)
{
    a->field_count = 0;
    FOR_EACH_CANDIDATE(cell, a)
    for (Field *field = cell->escapes ? NULL : cell->fields; field; field = field->next)
        field->number = a->field_count++;
    if (!a->field_count)
        return false;
    a->values = ARENA_ARRAY(a->fn->arena, IrNode *, a->field_count);
    a->final_values = ARENA_ARRAY(a->fn->arena, IrNode **, a->fn->blocks.count);
    IR_FOR_EACH_BLOCK(block, a->fn) {
        enter_block(a, block);
        for (IrNode **link = &block->first, *node; (node = *link);) {
            if (follow_node(a, node) && a->rewrites)
                *link = node->next;
            else
                link = &node->next;
        }
        a->final_values[block->index] = a->values;
    }
    return true;
}

static void complete_phis(Analysis *a)
{
    for (const FieldPhi *made = a->phis.items; made != a->phis.items + a->phis.count; made++) {
        const IrBlockList *from = &made->phi->block->predecessors;
        for (uint32_t i = 0; i < from->count; i++)
            ir_add_phi_input(a->fn, made->phi,
                             value_in(a, a->final_values[from->items[i]->index], made->field));
    }
    ir_note(a->fn, "fields in phis");
    ir_remove_redundant_phis(a->fn);
}

void ir_elide_allocations(IrFunction *fn)
{
    if (!fn->allocates)
        return;
    Analysis a = {.fn = fn};
    find_candidates(&a);
    a.rewrites = walk_blocks(&a);
    if (!a.rewrites || !walk_blocks(&a))
        return;
    ir_note(fn, "escape analysis");
    if (a.phis.count)
        complete_phis(&a);
    FOR_EACH_CANDIDATE(cell, &a)
    if (!cell->escapes)
        *cell->node =
            (IrNode){.op = IR_ELIDED, .type = IR_I64, .id = cell->node->id, .immediate = cell - a.cells};
}
