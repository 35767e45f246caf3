// flow.c: analysis and editing of the control-flow graph.
//
// Every block but the first has an earlier predecessor, so an edge that leads backwards closes a loop, and a
// loop is a range of blocks.
#include "codegen/passes.h"

// Predecessors are mostly asked for in their order.
uint32_t ir_predecessor_index(IrBlock *block, const IrBlock *predecessor)
{
    uint32_t i = block->last_found < block->predecessors.count ? block->last_found : 0;
    while (block->predecessors.items[i] != predecessor)
        i = i + 1 < block->predecessors.count ? i + 1 : 0;
    return block->last_found = i;
}

void ir_remove_edge(IrBlock *from, IrBlock *to)
{
    uint32_t i = ir_predecessor_index(to, from), last = --to->predecessors.count;
    to->predecessors.items[i] = to->predecessors.items[last];
    IR_FOR_EACH(phi, to->phis)
        phi->inputs[i] = phi->inputs[--phi->input_count];
    for (i = 0; from->successors.items[i] != to; i++) {
    }
    from->successors.items[i] = VECTOR_POP(&from->successors);
}

IrBlock *ir_common_dominator(IrBlock *a, IrBlock *b)
{
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static void analyze_predecessors(IrBlock *block)
{
    bool all_cold = block->index > 0;
    block->loop_end = NULL;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        IrBlock *from = block->predecessors.items[i];
        if (from->index < block->index)
            all_cold &= from->cold;
        else if (!block->loop_end || from->index > block->loop_end->index)
            block->loop_end = from;
    }
    block->cold |= all_cold;
}

// From the last predecessor, since a chain of branches to one block is then climbed only once.
static void find_dominator(IrBlock *block)
{
    block->dominator = NULL;
    for (uint32_t i = block->predecessors.count; i-- > 0;) {
        IrBlock *from = block->predecessors.items[i];
        if (from->index < block->index)
            block->dominator = block->dominator ? ir_common_dominator(block->dominator, from) : from;
    }
}

static void number_dominator_tree(IrFunction *fn)
{
    IR_FOR_EACH_BLOCK(block, fn)
        block->tree_size = 1;
    for (uint32_t i = fn->blocks.count; --i > 0;) {
        IrBlock *block = fn->blocks.items[i];
        block->tree_start = block->dominator->tree_size;
        block->dominator->tree_size += block->tree_size;
    }
    IR_FOR_EACH_BLOCK(block, fn)
        block->tree_start = block->dominator ? block->dominator->tree_start + block->tree_start : 0;
}

// Loops that overlap are widened until they nest.
static void nest_loops(IrFunction *fn)
{
    IrBlock *loop = NULL;
    IR_FOR_EACH_BLOCK(block, fn) {
        while (loop && loop->loop_end->index < block->index)
            loop = loop->loop;
        block->loop = loop;
        if (!block->loop_end)
            continue;
        for (IrBlock *outer = loop; outer && outer->loop_end->index < block->loop_end->index;
             outer = outer->loop)
            outer->loop_end = block->loop_end;
        loop = block;
    }
}

// These run at most once, however hot their loop is.
static void find_dead_ends(IrFunction *fn)
{
    for (uint32_t i = fn->blocks.count; i-- > 0;) {
        IrBlock *block = fn->blocks.items[i];
        bool is_dead_end = block->loop && !block->loop_end;
        for (uint32_t k = 0; is_dead_end && k < block->successors.count; k++)
            is_dead_end = block->successors.items[k]->index > i && block->successors.items[k]->is_dead_end;
        block->is_dead_end = is_dead_end;
        block->cold |= is_dead_end;
    }
}

// Whatever can only end in an exit is cold, such as the call that reports a failed assertion.
static void find_doomed_blocks(IrFunction *fn)
{
    for (uint32_t i = fn->blocks.count; --i > 0;) {
        IrBlock *block = fn->blocks.items[i];
        bool is_doomed = !block->loop_end && block->last->op != IR_RETURN;
        for (uint32_t k = 0; is_doomed && k < block->successors.count; k++)
            is_doomed = block->successors.items[k]->index > i && block->successors.items[k]->is_doomed;
        block->is_doomed = is_doomed;
        block->cold |= is_doomed;
    }
}

void ir_find_loops(IrFunction *fn)
{
    for (uint32_t i = 0; i < fn->blocks.count; i++)
        fn->blocks.items[i]->index = i;
    IR_FOR_EACH_BLOCK(block, fn)
        analyze_predecessors(block);
    nest_loops(fn);
    find_dead_ends(fn);
    find_doomed_blocks(fn);
}

bool ir_analyze_flow(IrFunction *fn)
{
    ir_find_loops(fn);
    IR_FOR_EACH_BLOCK(block, fn)
        find_dominator(block);
    number_dominator_tree(fn);
    IR_FOR_EACH_BLOCK(block, fn) {
        for (uint32_t i = 0; block->loop_end && i < block->predecessors.count; i++) {
            IrBlock *from = block->predecessors.items[i];
            if (from->index >= block->index && !ir_dominates(block, from))
                return false;
        }
    }
    return true;
}

void ir_split_critical_edges(IrFunction *fn)
{
    IrBlockList blocks = {0};
    ARENA_RESERVE(fn->arena, &blocks, fn->blocks.count * 3 / 2);
    IR_FOR_EACH_BLOCK(block, fn) {
        ARENA_PUSH(fn->arena, &blocks, block);
        for (uint32_t i = 0; block->last->op != IR_JUMP && i < block->successors.count; i++) {
            IrBlock *to = block->successors.items[i];
            if (to->predecessors.count == 1 && !to->phis)
                continue;
            IrBlock *edge = ir_new_block(fn);
            edge->cold = to->cold;
            ir_append(edge, ir_new_node(fn, IR_JUMP, IR_VOID, 0));
            ARENA_PUSH(fn->arena, &edge->predecessors, block);
            ARENA_PUSH(fn->arena, &edge->successors, to);
            block->successors.items[i] = to->predecessors.items[ir_predecessor_index(to, block)] = edge;
            ARENA_PUSH(fn->arena, &blocks, edge);
        }
    }
    fn->blocks = blocks;
}
