// allocator.c: register allocation within a block.
#include "codegen/allocator.h"

static bool is_floating(const LiveValue *value) { return !value->node->block; }

bool allocator_init(Allocator *a, IrFunction *fn)
{
    *a = (Allocator){.fn = fn, .entry_states = ARENA_ARRAY(fn->arena, RegisterState *, fn->blocks.count)};
    a->entry_states[0] = ARENA_NEW(fn->arena, RegisterState);
    if (fn->has_vectors)
        ARENA_PUSH(fn->arena, &a->slots, (SlotUse){0, NEVER});
    return ir_analyze_liveness(&a->live, fn);
}

static void note_last_use(Allocator *a, LiveValue *value, uint32_t position)
{
    bool lives_on = is_floating(value) || is_live_out(&a->live, a->block, value);
    value->last_use = lives_on ? NEVER : position;
}

static void note_last_uses_of_inputs(Allocator *a, const IrNode *node, uint32_t position)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i]->folded)
            note_last_uses_of_inputs(a, node->inputs[i], position);
        else
            note_last_use(a, live_value(a, node->inputs[i]), position);
    }
}

// An exit reads its values after its instruction has written the result.
static void note_last_uses_of_exit(Allocator *a, const IrExit *exit, uint32_t position)
{
    for (; exit; exit = exit->parent)
        for (uint32_t i = 0; i < exit->count; i++)
            if (exit->values[i]->block)
                note_last_use(a, live_value(a, exit->values[i]), position + 1);
}

static void find_last_uses(Allocator *a, const IrBlock *block)
{
    uint32_t position = a->position;
    IR_FOR_EACH(node, block->first) {
        position++;
        if (node->folded)
            continue;
        if (node->type != IR_VOID)
            note_last_use(a, live_value(a, node), position);
        note_last_uses_of_inputs(a, node, position);
        note_last_uses_of_exit(a, node->exit, position);
    }
    if (block->last->op == IR_JUMP && block->successors.items[0]->phis) {
        uint32_t index = a->live.blocks[block->index].edge;
        IR_FOR_EACH(phi, block->successors.items[0]->phis)
            note_last_use(a, live_value(a, phi->inputs[index]), position);
    }
}

void allocator_begin_block(Allocator *a, const IrBlock *block)
{
    FOR_EACH_REGISTER(reg, a->state.occupied)
        a->state.holder[reg]->reg = NO_REGISTER;
    a->state = *a->entry_states[block->index];
    if (block->predecessors.count == 1)
        ARENA_PUSH(a->fn->arena, &a->spare_states, a->entry_states[block->index]);
    a->block = block;
    a->position = a->live.blocks[block->index].start;
    a->used |= a->state.occupied;
    FOR_EACH_REGISTER(reg, a->state.occupied) {
        a->state.holder[reg]->reg = (uint8_t)reg;
        note_last_use(a, a->state.holder[reg], a->position);
    }
    find_last_uses(a, block);
}

Location slot_of(Allocator *a, LiveValue *value)
{
    if (!value->group) {
        value->group = ARENA_NEW(a->fn->arena, SlotGroup);
        *value->group = (SlotGroup){value->start, value->end, NEVER, 1, value};
    }
    SlotGroup *group = value->group;
    if (group->slot == NEVER) {
        enum { MAX_SLOTS_SEARCHED = 256 };
        uint32_t slot = a->slots.count - MIN(a->slots.count, MAX_SLOTS_SEARCHED);
        while (slot < a->slots.count && a->slots.items[slot].end >= group->start &&
               a->slots.items[slot].start <= group->end)
            slot++;
        if (slot == a->slots.count)
            ARENA_PUSH(a->fn->arena, &a->slots, (SlotUse){group->start, group->end});
        SlotUse *use = &a->slots.items[slot];
        *use = (SlotUse){MIN(use->start, group->start), MAX(use->end, group->end)};
        group->slot = slot;
    }
    return REGISTER_COUNT + group->slot;
}

Location location_of(Allocator *a, const IrNode *node)
{
    LiveValue *value = live_value(a, node);
    return value->reg != NO_REGISTER ? value->reg : slot_of(a, value);
}

static void release(Allocator *a, Register reg)
{
    a->state.holder[reg]->reg = NO_REGISTER;
    a->state.occupied &= ~REGISTER_BIT(reg);
    a->state.dirty &= ~REGISTER_BIT(reg);
}

static void assign(Allocator *a, Register reg, LiveValue *value, bool dirty)
{
    if (a->state.occupied & REGISTER_BIT(reg))
        release(a, reg);
    a->state.holder[reg] = value;
    a->state.occupied |= REGISTER_BIT(reg);
    a->state.dirty |= (RegisterSet)dirty << reg;
    a->used |= REGISTER_BIT(reg);
    value->reg = reg;
}

static void write_back(Allocator *a, Register reg)
{
    if (a->state.dirty & REGISTER_BIT(reg))
        target_move(a, slot_of(a, a->state.holder[reg]), reg);
    a->state.dirty &= ~REGISTER_BIT(reg);
}

static void relocate(Allocator *a, Register from, Register to)
{
    LiveValue *value = a->state.holder[from];
    bool dirty = a->state.dirty & REGISTER_BIT(from);
    target_move(a, to, from);
    release(a, from);
    assign(a, to, value, dirty);
}

// How far off the next use in hot code is. In a loop that may be in the next iteration.
static uint32_t distance_to_use(const Allocator *a, LiveValue *value)
{
    while (value->next_use && value->next_use->position < a->position)
        value->next_use = value->next_use->next;
    uint32_t next = value->next_use ? value->next_use->position : NEVER;
    const IrBlock *loop = ir_innermost_loop(a->block);
    if (loop && !a->block->cold) {
        uint32_t start = a->live.blocks[loop->index].start, end = a->live.blocks[loop->loop_end->index].end;
        if (next > end && value->start < start && !is_floating(value)) {
            for (const UsePosition *use = value->uses; use != value->next_use; use = use->next)
                if (use->position >= start)
                    return end - a->position + use->position - start;
        }
        if (next > end && next != NEVER)
            next += end - start;
    }
    return next - a->position;
}

// Those of `set` that hold nothing which is needed at `position` or later.
static RegisterSet free_registers(const Allocator *a, RegisterSet set, uint32_t position)
{
    FOR_EACH_REGISTER(reg, set & a->state.occupied) {
        const LiveValue *holder = a->state.holder[reg];
        if ((is_floating(holder) ? holder->end : holder->last_use) >= position)
            set &= ~REGISTER_BIT(reg);
    }
    return set;
}

static Register evict(Allocator *a, RegisterSet candidates)
{
    Register victim = NO_REGISTER;
    uint64_t best = 0;
    FOR_EACH_REGISTER(reg, candidates) {
        LiveValue *holder = a->state.holder[reg];
        // A value that needs no store is cheaper to lose, and one that needs no load cheaper still.
        uint64_t weight = is_floating(holder) ? 8 : a->state.dirty & REGISTER_BIT(reg) ? 2 : 3;
        uint64_t score = (distance_to_use(a, holder) + 1ULL) * weight;
        if (score > best) {
            best = score;
            victim = reg;
        }
    }
    write_back(a, victim);
    release(a, victim);
    return victim;
}

Register preferred_register(const LiveValue *value)
{
    enum { MAX_PHI_CHAIN = 4 };
    const LiveValue *phi = value->phi;
    for (int i = 0; phi && i < MAX_PHI_CHAIN; i++, phi = phi->phi)
        if (phi->preferred != NO_REGISTER)
            return phi->preferred;
    return value->preferred;
}

static bool outlives_call(const Allocator *a, const LiveValue *value)
{
    const uint32_t *calls = a->live.calls_before;
    return !a->block->cold && value->end > a->position && calls[value->end] > calls[a->position + 1] &&
           value->uses;
}

Register pick_register(const Allocator *a, const LiveValue *value, RegisterSet candidates)
{
    bool wants_saved = (candidates & CALLEE_SAVED) && !is_floating(value) && outlives_call(a, value);
    RegisterSet best = candidates & (wants_saved ? CALLEE_SAVED : ~CALLEE_SAVED);
    Register preferred = preferred_register(value);
    if (preferred != NO_REGISTER &&
        (wants_saved && !value->phi ? best : candidates) & REGISTER_BIT(preferred))
        return preferred;
    if (!best)
        best = candidates;
    return __builtin_ctz(best & a->used & CALLEE_SAVED ? best & a->used : best);
}

static Register find_register(Allocator *a, const LiveValue *value, RegisterSet also_free)
{
    RegisterSet candidates = registers_for(value) & ~a->locked;
    RegisterSet free = free_registers(a, candidates, a->position) | (also_free & registers_for(value));
    // One more register to save on every call of the function is too much to pay for a cold path or a
    // constant.
    RegisterSet unsaved = CALLEE_SAVED & ~a->used;
    if ((a->block->cold || is_floating(value)) && (candidates & ~unsaved)) {
        free &= ~unsaved;
        candidates &= ~unsaved;
    }
    Register reg = free ? pick_register(a, value, free) : evict(a, candidates);
    a->locked |= REGISTER_BIT(reg);
    return reg;
}

static void load(Allocator *a, Location to, const IrNode *node)
{
    if (!node->block && !is_in_register(a, node))
        target_materialize(a, to, node);
    else
        target_move(a, to, location_of(a, node));
}

Register use_register(Allocator *a, const IrNode *node)
{
    LiveValue *value = live_value(a, node);
    if (value->reg == NO_REGISTER) {
        Register reg = find_register(a, value, 0);
        load(a, reg, node);
        assign(a, reg, value, false);
    }
    a->locked |= REGISTER_BIT(value->reg);
    return value->reg;
}

Location use_anywhere(Allocator *a, const IrNode *node)
{
    return is_in_register(a, node) || !node->block ? use_register(a, node) : location_of(a, node);
}

void define_fixed(Allocator *a, const IrNode *node, Register reg)
{
    assign(a, reg, live_value(a, node), true);
}

Register define_register(Allocator *a, const IrNode *node)
{
    Register reg = find_register(a, live_value(a, node), 0);
    define_fixed(a, node, reg);
    return reg;
}

Register define_over_inputs(Allocator *a, const IrNode *node)
{
    Register reg = find_register(a, live_value(a, node),
                                 free_registers(a, a->locked & a->state.occupied, a->position + 1));
    define_fixed(a, node, reg);
    return reg;
}

Register define_from(Allocator *a, const IrNode *node, const IrNode *input)
{
    Register reg = live_value(a, input)->reg;
    if (reg == NO_REGISTER || !dies_here(a, input)) {
        if (reg != NO_REGISTER)
            a->locked |= REGISTER_BIT(reg);
        reg = find_register(a, live_value(a, node), 0);
        load(a, reg, input);
    }
    a->locked |= REGISTER_BIT(reg);
    define_fixed(a, node, reg);
    return reg;
}

void reserve_registers(Allocator *a, RegisterSet set)
{
    a->locked |= set;
    FOR_EACH_REGISTER(reg, set & a->state.occupied) {
        LiveValue *holder = a->state.holder[reg];
        if (!is_floating(holder) && holder->last_use >= a->position) {
            RegisterSet free = free_registers(a, registers_for(holder) & ~a->locked, a->position);
            if (free) {
                relocate(a, reg, pick_register(a, holder, free));
                continue;
            }
            write_back(a, reg);
        }
        release(a, reg);
    }
}

void add_move(Allocator *a, Location to, const IrNode *from)
{
    Move move = !from->block && !is_in_register(a, from) ? (Move){to, NEVER, from}
                                                         : (Move){to, location_of(a, from), NULL};
    if (move.from != to)
        ARENA_PUSH(a->fn->arena, &a->moves, move);
}

static bool is_source(const Move *moves, uint32_t count, Location location)
{
    for (uint32_t i = 0; i < count; i++)
        if (moves[i].from == location)
            return true;
    return false;
}

// Floating values go last: they read nothing, and may need the scratch register, which breaks cycles.
void perform_moves(Allocator *a)
{
    Move *moves = a->moves.items;
    uint32_t count = a->moves.count;
    for (;;) {
        const Move *blocked = NULL;
        uint32_t before = count;
        for (uint32_t i = 0; i < count;) {
            if (moves[i].floating) {
                i++;
            } else if (is_source(moves, count, moves[i].to)) {
                blocked = &moves[i++];
            } else {
                target_move(a, moves[i].to, moves[i].from);
                moves[i] = moves[--count];
            }
        }
        if (!blocked)
            break;
        // The code is dropped then.
        if (ir_should_stop(a->fn))
            count = 0;
        if (count < before)
            continue;
        Location parked = blocked->to;
        // A vector does not fit the scratch register, so a function that has any keeps its first slot for
        // this.
        Location parking = a->fn->has_vectors ? REGISTER_COUNT : SCRATCH;
        target_move(a, parking, parked);
        for (uint32_t i = 0; i < count; i++)
            if (moves[i].from == parked)
                moves[i].from = parking;
    }
    for (uint32_t i = 0; i < count; i++)
        target_materialize(a, moves[i].to, moves[i].floating);
    a->moves.count = 0;
}

void prepare_call(Allocator *a)
{
    RegisterSet clobbered = a->state.occupied & ~CALLEE_SAVED;
    RegisterSet spare = a->block->cold ? 0 : free_registers(a, CALLEE_SAVED, a->position);
    FOR_EACH_REGISTER(reg, clobbered & a->state.dirty) {
        LiveValue *holder = a->state.holder[reg];
        if (holder->last_use <= a->position)
            continue;
        RegisterSet refuges = spare & registers_for(holder);
        if (refuges && distance_to_use(a, holder) < NEVER - a->position) {
            Register refuge = pick_register(a, holder, refuges);
            spare &= ~REGISTER_BIT(refuge);
            relocate(a, reg, refuge);
        } else {
            write_back(a, reg);
        }
    }
    perform_moves(a);
    FOR_EACH_REGISTER(reg, clobbered & a->state.occupied)
        release(a, reg);
}
