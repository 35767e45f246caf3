// liveness.c: live sets by backward data flow, over only those values that leave their block.
#include "codegen/liveness.h"

#include "base/limits.h"
#include "codegen/x64/target.h"

// Pairs of values compared to join two slot groups.
enum { MAX_GROUP_COMPARISONS = 256 };

typedef struct {
    uint32_t block, bit;
} OutsideUse;

typedef struct {
    IrFunction *fn;
    Liveness *result;
    VECTOR(OutsideUse) outside_uses;
} Analysis;

static LiveValue *value_of(Analysis *a, IrNode *node)
{
    LiveValue **value = &a->result->values[node->id];
    if (!*value) {
        *value = arena_alloc_uninitialized(a->fn->arena, sizeof(LiveValue));
        **value = (LiveValue){
            .node = node, .bit = NEVER, .last_use = NEVER, .reg = NO_REGISTER, .preferred = NO_REGISTER};
        if (node->op == IR_VECTOR_CONSTANT ||
            (ir_is_constant(node) &&
             (ir_is_float(node->type) || node->immediate != (int32_t)node->immediate)))
            ARENA_PUSH(a->fn->arena, &a->result->wide_constants, *value);
    }
    return *value;
}

// Uses are noted from last to first.
static LiveValue *note_use(Analysis *a, IrNode *node, const IrBlock *block, uint32_t position,
                           bool wants_register)
{
    LiveValue *value = value_of(a, node);
    value->end = MAX(value->end, position);
    if (wants_register && !block->cold) {
        UsePosition *use = arena_alloc_uninitialized(a->fn->arena, sizeof(UsePosition));
        *use = (UsePosition){position, value->uses};
        value->uses = value->next_use = use;
    }
    // Until allocation starts, `last_use` names the block whose use was last recorded.
    if (node->block && node->block != block && value->last_use != block->index) {
        if (value->bit == NEVER) {
            value->bit = a->result->by_bit.count;
            ARENA_PUSH(a->fn->arena, &a->result->by_bit, value);
        }
        value->last_use = block->index;
        ARENA_PUSH(a->fn->arena, &a->outside_uses, (OutsideUse){block->index, value->bit});
    }
    return value;
}

static void note_inputs(Analysis *a, IrNode *node, uint32_t position)
{
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < node->input_count; i++) {
        IrNode *input = node->inputs[i];
        if (input->folded) {
            note_inputs(a, input, position);
            continue;
        }
        LiveValue *value = note_use(a, input, node->block, position, node->op != IR_KEEP_ALIVE);
        bool is_float = ir_is_float(input->type);
        if (node->op == IR_CALL)
            value->preferred = i ? argument_register(is_float, counts[is_float]++) : CALL_TARGET;
    }
}

static void note_phi_inputs(Analysis *a, const IrBlock *block, uint32_t position)
{
    const IrBlock *target = block->successors.items[0];
    uint32_t index = target->phis ? ir_predecessor_index(target, block) : 0;
    IR_FOR_EACH(phi, target->phis) {
        LiveValue *input = note_use(a, phi->inputs[index], block, position, true), *merged = value_of(a, phi);
        merged->end = MAX(merged->end, position);
        if (!input->phi && !block->cold)
            input->phi = merged;
    }
}

static void note_uses(Analysis *a, IrNode **nodes, uint32_t count)
{
    for (uint32_t position = count; position-- > 0;) {
        IrNode *node = nodes[position];
        if (!node || node->folded)
            continue;
        if (!node->next)
            a->fn->visit++;
        if (node->op == IR_JUMP)
            note_phi_inputs(a, node->block, position);
        if (node->type != IR_VOID)
            value_of(a, node)->start = position;
        note_inputs(a, node, position);
        IR_FOR_EACH_NEW_EXIT(exit, node->exit, a->fn->visit)
            for (uint32_t i = 0; i < exit->count; i++)
                if (exit->values[i]->block)
                    note_use(a, exit->values[i], node->block, position, false);
    }
}

// Each block starts with a position of its own, at which its phis are defined.
static uint32_t number_positions(Analysis *a, IrNode **nodes)
{
    uint32_t position = 0, calls = 0;
    IR_FOR_EACH_BLOCK(block, a->fn) {
        a->result->blocks[block->index].start = position;
        nodes[position] = NULL;
        a->result->calls_before[position++] = calls;
        IR_FOR_EACH(node, block->first) {
            nodes[position] = node;
            a->result->calls_before[position++] = calls;
            calls += node->op == IR_CALL && !block->cold;
        }
        a->result->blocks[block->index].end = position - 1;
    }
    return position;
}

static void solve_live_sets(Analysis *a)
{
    IrFunction *fn = a->fn;
    Liveness *live = a->result;
    uint32_t words = (live->by_bit.count + 63) / 64;
    uint64_t *memory = ARENA_ARRAY(fn->arena, uint64_t, (size_t)words * 3 * fn->blocks.count);
    uint64_t *defined = memory + (size_t)words * 2 * fn->blocks.count;
    bool has_loops = false;
    IR_FOR_EACH_BLOCK(block, fn) {
        live->blocks[block->index].live_in = (Bitset){memory + (size_t)words * 2 * block->index, words};
        live->blocks[block->index].live_out =
            (Bitset){memory + (size_t)words * (2 * block->index + 1), words};
        has_loops |= block->loop_end != NULL;
    }
    for (uint32_t bit = 0; bit < live->by_bit.count; bit++)
        bitset_add((Bitset){defined + (size_t)words * live->by_bit.items[bit]->node->block->index, words},
                   bit);
    for (uint32_t i = 0; i < a->outside_uses.count; i++)
        bitset_add(live->blocks[a->outside_uses.items[i].block].live_in, a->outside_uses.items[i].bit);
    for (bool changed = true; changed; changed &= has_loops) {
        changed = false;
        for (uint32_t i = fn->blocks.count; i-- > 0;) {
            const IrBlock *block = fn->blocks.items[i];
            LiveBlock *sets = &live->blocks[i];
            for (uint32_t k = 0; k < block->successors.count; k++)
                changed |=
                    bitset_unite(sets->live_out, live->blocks[block->successors.items[k]->index].live_in);
            for (uint32_t w = 0; w < words; w++)
                sets->live_in.words[w] |= sets->live_out.words[w] & ~defined[(size_t)words * i + w];
        }
    }
}

// Only an edge that leads backwards can keep a value live past its last use.
static void extend_over_loops(Analysis *a)
{
    Liveness *live = a->result;
    IR_FOR_EACH_BLOCK(block, a->fn) {
        LiveBlock *sets = &live->blocks[block->index];
        IR_FOR_EACH(phi, block->phis) {
            LiveValue *value = value_of(a, phi);
            value->start = sets->start;
            for (uint32_t i = 0; i < block->predecessors.count; i++)
                value->start = MIN(value->start, live->blocks[block->predecessors.items[i]->index].end);
        }
        if (!block->loop_end)
            continue;
        uint32_t end = live->blocks[block->loop_end->index].end;
        BITSET_FOR_EACH(bit, sets->live_in)
            live->by_bit.items[bit]->end = MAX(live->by_bit.items[bit]->end, end);
    }
}

static SlotGroup *group_of(Analysis *a, LiveValue *value)
{
    if (!value->group) {
        value->group = ARENA_NEW(a->fn->arena, SlotGroup);
        *value->group = (SlotGroup){value->start, value->end, NEVER, 1, value};
    }
    return value->group;
}

static bool groups_interfere(const Liveness *live, const SlotGroup *a, const SlotGroup *b)
{
    for (const LiveValue *x = a->first; x; x = x->next_in_group) {
        for (const LiveValue *y = b->first; y; y = y->next_in_group) {
            uint32_t x_block = x->node->block->index, y_block = y->node->block->index;
            if (x_block == y_block || is_live_in(live->blocks[x_block].live_in, y) ||
                is_live_in(live->blocks[y_block].live_in, x))
                return true;
        }
    }
    return false;
}

static void try_to_share_slot(Analysis *a, LiveValue *phi, LiveValue *input)
{
    SlotGroup *into = group_of(a, input), *from = group_of(a, phi);
    if (into == from || into->size * from->size > MAX_GROUP_COMPARISONS ||
        groups_interfere(a->result, into, from))
        return;
    into->start = MIN(into->start, from->start);
    into->end = MAX(into->end, from->end);
    into->size += from->size;
    for (LiveValue *member = from->first, *next; member; member = next) {
        next = member->next_in_group;
        member->group = into;
        member->next_in_group = into->first;
        into->first = member;
    }
}

bool ir_analyze_liveness(Liveness *live, IrFunction *fn)
{
    Analysis a = {.fn = fn, .result = live};
    size_t positions = fn->node_count + fn->blocks.count;
    *live = (Liveness){.values = ARENA_ARRAY(fn->arena, LiveValue *, fn->node_count),
                       .blocks = ARENA_ARRAY(fn->arena, LiveBlock, fn->blocks.count),
                       .calls_before = arena_alloc_uninitialized(fn->arena, positions * sizeof(uint32_t))};
    IrNode **nodes = arena_alloc_uninitialized(fn->arena, positions * sizeof(IrNode *));
    note_uses(&a, nodes, number_positions(&a, nodes));
    if ((uint64_t)live->by_bit.count * fn->blocks.count > MAX_LIVE_SET_BITS)
        return false;
    solve_live_sets(&a);
    extend_over_loops(&a);
    IR_FOR_EACH_BLOCK(block, fn)
        IR_FOR_EACH(phi, block->phis)
            for (uint32_t i = 0; i < phi->input_count; i++)
                if (phi->inputs[i]->op == IR_PHI)
                    try_to_share_slot(&a, live->values[phi->id], live->values[phi->inputs[i]->id]);
    return true;
}
