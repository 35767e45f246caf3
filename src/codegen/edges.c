// edges.c: register allocation between blocks: where values lie on entry, and the moves that put them there.
#include "codegen/allocator.h"

// Registers left to the values that live within one iteration.
enum { LOOP_TEMPORARIES = 3, CONSTANT_MARGIN = 1, NODES_PER_TEMPORARY = 16 };

typedef struct {
    LiveValue *value;
    uint32_t weight;
} Candidate;

static void place(RegisterState *state, Register reg, LiveValue *value, bool dirty)
{
    state->holder[reg] = value;
    state->occupied |= REGISTER_BIT(reg);
    state->dirty |= (RegisterSet)dirty << reg;
}

static void place_phi(RegisterState *state, Register reg, LiveValue *phi)
{
    place(state, reg, phi, true);
    phi->preferred = reg;
}

static RegisterSet bit_or_none(Register reg) { return reg == NO_REGISTER ? 0 : REGISTER_BIT(reg); }

// Whether the loop around `block` wants the constant in this register for its next iteration.
static bool is_loop_constant(const Allocator *a, const IrBlock *block, Register reg,
                             const LiveValue *constant)
{
    const IrBlock *header = block->cold ? NULL : ir_innermost_loop(block);
    const RegisterState *entry = header ? a->entry_states[header->index] : NULL;
    return entry && entry->occupied & REGISTER_BIT(reg) && entry->holder[reg] == constant;
}

// Values stay where they are, and each phi takes its input's register if it can.
static void plan_merge(Allocator *a, const IrBlock *target, RegisterState *entry)
{
    *entry = a->state;
    FOR_EACH_REGISTER(reg, entry->occupied) {
        const LiveValue *holder = entry->holder[reg];
        if (holder->node->block ? !is_live_in(&a->live, target, holder)
                                : target->predecessors.count > 1 && !is_loop_constant(a, target, reg, holder))
            entry->occupied &= ~REGISTER_BIT(reg);
    }
    entry->dirty &= entry->occupied;
    if (!target->phis)
        return;
    uint32_t index = a->live.blocks[a->block->index].edge;
    RegisterSet inputs = 0;
    IR_FOR_EACH(phi, target->phis)
        inputs |= bit_or_none(live_value(a, phi->inputs[index])->reg);
    IR_FOR_EACH(phi, target->phis) {
        LiveValue *value = live_value(a, phi);
        const LiveValue *input = live_value(a, phi->inputs[index]);
        RegisterSet free = registers_for(value) & ~entry->occupied;
        bool stays_spilled = input->reg == NO_REGISTER && input->group && input->group == value->group;
        if (free & bit_or_none(input->reg))
            place_phi(entry, input->reg, value);
        else if ((free & ~inputs) && value->uses && !stays_spilled)
            place_phi(entry, pick_register(a, value, free & ~inputs), value);
    }
}

static uint32_t uses_between(const LiveValue *value, uint32_t start, uint32_t end)
{
    uint32_t count = 0;
    for (const UsePosition *use = value->next_use; use && use->position <= end; use = use->next)
        count += use->position >= start;
    return count;
}

// Keeps the heaviest candidates, in descending order.
static void consider(Candidate *best, uint32_t *count, LiveValue *value, uint32_t weight)
{
    if (!weight)
        return;
    uint32_t i = *count;
    for (; i > 0 && best[i - 1].weight < weight; i--)
        best[i] = best[i - 1];
    best[i] = (Candidate){value, weight};
    *count = MIN(*count + 1, REGISTER_COUNT);
}

// A loop that leaves registers to spare has no reason to spill anything.
static void keep_passing_values(Allocator *a, const IrBlock *header, RegisterState *entry, uint32_t spare)
{
    RegisterSet placed = 0;
    FOR_EACH_REGISTER(reg, entry->occupied)
        if (entry->holder[reg]->node->block != header)
            placed |= bit_or_none(entry->holder[reg]->reg);
    bool is_crowded = false;
    FOR_EACH_REGISTER(reg, a->state.occupied & ~placed) {
        LiveValue *value = a->state.holder[reg];
        if (!is_live_in(&a->live, header, value))
            continue;
        bool fits = !(entry->occupied & REGISTER_BIT(reg)) &&
                    (uint32_t)__builtin_popcount(registers_for(value) & ~entry->occupied) > spare;
        if (fits)
            place(entry, reg, value, false);
        is_crowded |= !fits;
    }
    FOR_EACH_REGISTER(reg, is_crowded ? 0 : entry->occupied)
        if ((uint32_t)__builtin_popcount(registers_for(entry->holder[reg]) & ~entry->occupied) >= spare &&
            a->state.dirty & bit_or_none(entry->holder[reg]->reg))
            entry->dirty |= REGISTER_BIT(reg);
}

// The values that the loop uses most get registers. All others are spilled before it, so that nothing which
// the loop leaves unchanged is ever stored inside it.
static void plan_loop(Allocator *a, const IrBlock *header, RegisterState *entry)
{
    const LiveBlock *sets = &a->live.blocks[header->index];
    uint32_t start = sets->start, end = a->live.blocks[header->loop_end->index].end, count = 0;
    bool has_calls = a->live.calls_before[end] > a->live.calls_before[start];
    Candidate best[REGISTER_COUNT + 1];
    IR_FOR_EACH(phi, header->phis)
        consider(best, &count, live_value(a, phi), 8 * uses_between(live_value(a, phi), start, end));
    BITSET_FOR_EACH(bit, sets->live_in) {
        LiveValue *value = value_with_bit(&a->live, header, bit);
        consider(best, &count, value, 4 * uses_between(value, start, end));
    }
    for (uint32_t i = 0; i < a->live.wide_constants.count && !has_calls; i++) {
        LiveValue *constant = a->live.wide_constants.items[i];
        uint32_t uses = uses_between(constant, start, end);
        consider(best, &count, constant, MIN(uses, 3));
    }
    uint32_t index = a->live.blocks[a->block->index].edge;
    entry->occupied = entry->dirty = 0;
    for (uint32_t i = 0; i < count; i++) {
        LiveValue *value = best[i].value;
        bool is_phi = value->node->block == header;
        RegisterSet free = registers_for(value) & ~entry->occupied;
        if (__builtin_popcount(free) <=
            LOOP_TEMPORARIES +
                (value->node->block ? 0 : CONSTANT_MARGIN + (int)((end - start) / NODES_PER_TEMPORARY)))
            continue;
        if (has_calls && (!is_phi || (free & CALLEE_SAVED)))
            free &= CALLEE_SAVED;
        if (!free)
            continue;
        const LiveValue *source = is_phi ? live_value(a, value->node->inputs[index]) : value;
        Register reg = source->reg;
        if (!(free & bit_or_none(reg)) || (is_phi && is_live_in(&a->live, header, source)))
            reg = pick_register(a, value, free & ~a->state.occupied ? free & ~a->state.occupied : free);
        value->end = MAX(value->end, value->node->block ? 0 : end);
        if (is_phi)
            place_phi(entry, reg, value);
        else
            place(entry, reg, value, false);
    }
    if (!has_calls)
        keep_passing_values(a, header, entry,
                            MIN(LOOP_TEMPORARIES + (end - start) / NODES_PER_TEMPORARY, REGISTER_COUNT));
}

static void move_into(Allocator *a, const IrBlock *target, const RegisterState *entry)
{
    uint32_t index = a->live.blocks[a->block->index].edge;
    RegisterSet may_stay_dirty = 0;
    FOR_EACH_REGISTER(reg, entry->occupied) {
        const LiveValue *value = entry->holder[reg];
        if (value->node->block == target)
            continue;
        add_move(a, reg, value->node);
        if (entry->dirty & REGISTER_BIT(reg))
            may_stay_dirty |= bit_or_none(value->reg);
    }
    FOR_EACH_REGISTER(reg, a->state.dirty & ~may_stay_dirty) {
        LiveValue *value = a->state.holder[reg];
        if (is_live_in(&a->live, target, value))
            add_move(a, slot_of(a, value), value->node);
    }
    IR_FOR_EACH(phi, target->phis) {
        LiveValue *value = live_value(a, phi);
        bool in_register =
            (entry->occupied & bit_or_none(value->preferred)) && entry->holder[value->preferred] == value;
        add_move(a, in_register ? value->preferred : slot_of(a, value), phi->inputs[index]);
    }
    perform_moves(a);
}

void allocator_take_edge(Allocator *a, const IrBlock *target)
{
    RegisterState **entry = &a->entry_states[target->index];
    if (!*entry) {
        *entry = a->spare_states.count ? VECTOR_POP(&a->spare_states)
                                       : arena_alloc_uninitialized(a->fn->arena, sizeof(RegisterState));
        if (target->loop_end)
            plan_loop(a, target, *entry);
        else
            plan_merge(a, target, *entry);
    }
    if (target->predecessors.count > 1 || target->phis)
        move_into(a, target, *entry);
}
