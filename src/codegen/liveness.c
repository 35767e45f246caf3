// liveness.c: live sets by backward data flow, over only those values that leave their block.
//
// A value is live only from its own block to its last use, or to the end of a loop around that use. Values
// whose ranges of blocks are apart share a bit, so the sets of a huge function stay short.
#include "codegen/liveness.h"

#include "base/limits.h"
#include "codegen/x64/target.h"

// Pairs of values compared to join two slot groups.
enum { MAX_GROUP_COMPARISONS = 256 };

typedef struct {
    const IrBlock *block;
    LiveValue *value;
} OutsideUse;

typedef struct {
    IrFunction *fn;
    Liveness *result;
    VECTOR(OutsideUse) outside_uses;
    VECTOR(LiveValue *) crossing; // those that leave their block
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

static void note_outside_use(Analysis *a, LiveValue *value, const IrBlock *block)
{
    if (value->bit == NEVER) {
        value->bit = 0;
        value->first_block = value->node->block->index;
        ARENA_PUSH(a->fn->arena, &a->crossing, value);
    }
    ARENA_PUSH(a->fn->arena, &a->outside_uses, (OutsideUse){block, value});
    value->last_block = MAX(value->last_block, block->index);
    for (const IrBlock *loop = ir_innermost_loop(block); loop && loop->index > value->first_block;
         loop = loop->loop) {
        value->last_block = MAX(value->last_block, loop->loop_end->index);
        value->end = MAX(value->end, a->result->blocks[loop->loop_end->index].end);
    }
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
        value->last_use = block->index;
        note_outside_use(a, value, block);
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
    uint32_t index = a->result->blocks[block->index].edge;
    IR_FOR_EACH(phi, target->phis) {
        LiveValue *input = note_use(a, phi->inputs[index], block, position, true), *merged = value_of(a, phi);
        merged->end = MAX(merged->end, position);
        if (!input->phi && !block->cold)
            input->phi = merged;
    }
}

static void note_uses(Analysis *a, IrNode **nodes, uint32_t count)
{
    for (uint32_t position = count; position-- > 0 && !ir_should_stop(a->fn);) {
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
        for (uint32_t i = 0; block->phis && i < block->predecessors.count; i++)
            a->result->blocks[block->predecessors.items[i]->index].edge = i;
    }
    return position;
}

// Appends the value to the ring of a bit that is free, whose `by_bit` is the ring's last.
static void take_bit(Analysis *a, LiveValue *value, uint32_t bit)
{
    Liveness *live = a->result;
    value->next_with_bit = value;
    value->bit = bit;
    if (bit == live->by_bit.count)
        ARENA_PUSH(a->fn->arena, &live->by_bit, value);
    value->next_with_bit = live->by_bit.items[bit]->next_with_bit;
    live->by_bit.items[bit]->next_with_bit = value;
    live->by_bit.items[bit] = value;
}

static void assign_bits(Analysis *a)
{
    Arena *arena = a->fn->arena;
    // Lists by block: of values that start there, through `next_with_bit`, and of bits that end there, plus
    // one.
    LiveValue **starting = ARENA_ARRAY(arena, LiveValue *, a->fn->blocks.count);
    uint32_t *ending = ARENA_ARRAY(arena, uint32_t, a->fn->blocks.count);
    uint32_t *next_bit = ARENA_ARRAY(arena, uint32_t, a->crossing.count), free_bits = 0;
    for (uint32_t i = 0; i < a->crossing.count; i++) {
        LiveValue *value = a->crossing.items[i];
        value->next_with_bit = starting[value->first_block];
        starting[value->first_block] = value;
    }
    for (uint32_t block = 0; block < a->fn->blocks.count; block++) {
        for (LiveValue *value = starting[block], *next; value; value = next) {
            next = value->next_with_bit;
            take_bit(a, value, free_bits ? free_bits - 1 : a->result->by_bit.count);
            free_bits = next_bit[value->bit];
            next_bit[value->bit] = ending[value->last_block];
            ending[value->last_block] = value->bit + 1;
        }
        for (uint32_t ended = ending[block], next; ended; ended = next) {
            next = next_bit[ended - 1];
            next_bit[ended - 1] = free_bits;
            free_bits = ended;
        }
    }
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
    for (uint32_t i = 0; i < a->crossing.count; i++)
        bitset_add((Bitset){defined + (size_t)words * a->crossing.items[i]->first_block, words},
                   a->crossing.items[i]->bit);
    for (uint32_t i = 0; i < a->outside_uses.count; i++)
        bitset_add(live->blocks[a->outside_uses.items[i].block->index].live_in,
                   a->outside_uses.items[i].value->bit);
    for (bool changed = true; changed; changed &= has_loops && !ir_should_stop(fn)) {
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

// A phi's slot is written at the end of each predecessor.
static void find_phi_starts(Analysis *a)
{
    const LiveBlock *blocks = a->result->blocks;
    IR_FOR_EACH_BLOCK(block, a->fn) {
        uint32_t start = blocks[block->index].start;
        for (uint32_t i = 0; block->phis && i < block->predecessors.count; i++)
            start = MIN(start, blocks[block->predecessors.items[i]->index].end);
        IR_FOR_EACH(phi, block->phis)
            value_of(a, phi)->start = start;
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
            const IrBlock *x_block = x->node->block, *y_block = y->node->block;
            if (x_block == y_block || is_live_in(live, x_block, y) || is_live_in(live, y_block, x))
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
    if (ir_should_stop(fn))
        return false;
    assign_bits(&a);
    if ((uint64_t)live->by_bit.count * fn->blocks.count > MAX_LIVE_SET_BITS)
        return false;
    solve_live_sets(&a);
    find_phi_starts(&a);
    IR_FOR_EACH_BLOCK(block, fn)
        IR_FOR_EACH(phi, block->phis)
            for (uint32_t i = 0; i < phi->input_count && !ir_should_stop(fn); i++)
                if (phi->inputs[i]->op == IR_PHI)
                    try_to_share_slot(&a, live->values[phi->id], live->values[phi->inputs[i]->id]);
    return true;
}
