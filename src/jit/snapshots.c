// snapshots.c: records the registers that each exit needs, and builds the guards and calls that have one.
#include "jit/array_walk.h"
#include "jit/handlers.h"

static uint32_t add_snapshot(Graph *g, ExitKind kind, uint32_t first_slot, uint32_t slot_count)
{
    const Scope *scope = g->scope;
    ARENA_PUSH(g->fn.arena, &g->snapshots,
               (Snapshot){.parent = scope->caller_exit ? scope->caller_exit->id + 1 : 0,
                          .first_slot = first_slot,
                          .offset = current_offset(g),
                          .slot_count = (uint16_t)slot_count,
                          .frame = scope->frame,
                          .kind = kind,
                          .walk = scope->walk,
                          .feedback_digest = kind == EXIT_GUARD ? feedback_digest(scope->pc) : 0});
    return g->snapshots.count - 1;
}

IrExit *entry_snapshot(Graph *g, IrNode *const *values, uint32_t count)
{
    IrExit *exit = ir_new_exit(&g->fn, NULL, count, add_snapshot(g, EXIT_ENTRY, 0, 0));
    memcpy(exit->values, values, count * sizeof(IrNode *));
    return exit;
}

// The outermost frame's header is read back from its arguments, and an inlined one's is often constant.
static Bitset registers_to_save(Graph *g, ExitKind kind)
{
    const Scope *scope = g->scope;
    Bitset saved = {g->scratch_registers.words, scope->analysis->word_count};
    if (scope->walk) {
        saved.words[0] = (1U << WALK_STATE_SIZE) - 1;
        return (Bitset){saved.words, 1};
    }
    if (kind >= EXIT_AFTER_CALL)
        find_live_across(scope->analysis, current_offset(g), saved);
    else
        bitset_copy(saved, live_before(scope->analysis, current_offset(g)));
    bitset_remove(saved, REG_NEW_TARGET);
    bitset_remove(saved, REG_CALLEE);
    if (scope->caller && is_undefined(g->frames.items[scope->frame].callee))
        bitset_add(saved, REG_CALLEE);
    if (scope->call.new_target) {
        bitset_add(saved, REG_NEW_TARGET);
        bitset_add(saved, REG_THIS);
    }
    return saved;
}

static void save(Graph *g, IrExit *exit, uint32_t reg, const Term *term)
{
    SnapshotSlot *slot = &g->slots.items[g->slots.count++];
    memset(slot, 0, sizeof *slot);
    slot->reg = (uint16_t)reg;
    slot->form = term->form;
    exit->values[exit->count++] = term->node;
}

// Neighbouring snapshots often have the same registers in the same forms.
static uint32_t share_slots(Graph *g, uint32_t count)
{
    uint32_t first = g->slots.count - count;
    if (count > first ||
        memcmp(g->slots.items + first - count, g->slots.items + first, count * sizeof(SnapshotSlot)) != 0)
        return first;
    g->slots.count = first;
    return first - count;
}

IrExit *snapshot(Graph *g, ExitKind kind)
{
    const Scope *scope = g->scope;
    Bitset saved = registers_to_save(g, kind);
    uint32_t argument_count =
                 scope->analysis->reads_arguments && !scope->walk ? scope->call.arguments.count : 0,
             capacity = argument_count + 1;
    for (uint32_t i = 0; i < saved.word_count; i++)
        capacity += (uint32_t)__builtin_popcountll(saved.words[i]);
    IrExit *exit = ir_new_exit(&g->fn, scope->caller_exit, capacity, 0);
    exit->count = 0;
    ARENA_RESERVE(g->fn.arena, &g->slots, capacity);
    for (uint32_t i = 0; i < argument_count; i++)
        save(g, exit, scope->code->register_count + i, scope->call.arguments.items[i]);
    BITSET_FOR_EACH(reg, saved)
        save(g, exit, reg, scope->registers[reg]);
    exit->id = add_snapshot(g, kind, share_slots(g, exit->count), exit->count);
    return exit;
}

IrExit *guard_exit(Graph *g)
{
    if (!g->scope->guard_exit)
        g->scope->guard_exit = snapshot(g, EXIT_GUARD);
    return g->scope->guard_exit;
}

void guard(Graph *g, IrTest test)
{
    if (is_reachable(g) && ir_fold_test(&g->fn, &test) != TEST_HOLDS)
        ir_guard(&g->fn, test, guard_exit(g), 0);
}

// With a threshold of zero nothing has run, and the point is to compile it all.
bool builds_unreached_code(const Graph *g)
{
    return g->iso->options.jit_threshold == 0 ||
           g->compilation->function->code->deopt_count >= MAX_DISCARDS_FOR_UNREACHED;
}

IrNode *load_alarm(Graph *g)
{
    return load_word(g, ir_at(ir_pointer(&g->fn, g->compilation->alarm), 0, ALIAS_VOLATILE));
}

bool leave_if_unreached(Graph *g)
{
    if (builds_unreached_code(g))
        return false;
    make_cold(g);
    ir_exit(&g->fn, snapshot(g, EXIT_UNREACHED), 0);
    return true;
}

static IrNode *call_with_exit(Graph *g, IrExit *exit, IrNode *target, uint64_t writes,
                              IrNode *const *arguments, uint32_t count)
{
    IrNode *result = ir_call(&g->fn, (IrCall){target, IR_I64, writes, .tag = exit->id + 1}, arguments, count);
    exit->values[exit->count++] = result;
    g->knowledge.newest = NULL;
    return result;
}

// The alarm is zero or all ones, so one comparison finds both a failure and invalid code. A `throw` that
// nothing here catches needs no test: its failure is returned.
IrNode *call_anything(Graph *g, IrNode *target, IrNode *const *arguments, uint32_t count)
{
    IrExit *exit = snapshot(g, EXIT_AFTER_CALL);
    g->snapshots.items[exit->id].receivers = pass_inlined_receivers(g);
    IrNode *result = call_with_exit(g, exit, target, ALIAS_ALL, arguments, count);
    forget_shapes(g);
    Catcher catcher = find_catcher(g);
    g->snapshots.items[exit->id].lacks_handler = catcher.is_unreached;
    if (catcher.is_compiled)
        catch_failure(g, catcher, result, exit);
    Opcode op = current_opcode(g);
    if (catcher.scope || (op != OP_Throw && op != OP_Rethrow)) {
        IrNode *distance = apply(g, IR_SUB, result, BITS_EXCEPTION);
        ir_guard(&g->fn, ir_test(IR_ABOVE, distance, load_alarm(g)), exit, 0);
    }
    g->has_calls = true;
    return result;
}

IrNode *call_fallible(Graph *g, const void *function, uint64_t writes, IrNode *const *arguments,
                      uint32_t count)
{
    IrExit *exit = snapshot(g, EXIT_AFTER_CALL);
    IrNode *result = call_with_exit(g, exit, ir_pointer(&g->fn, function), writes, arguments, count);
    ir_guard(&g->fn, test_with(g, IR_NE, result, BITS_EXCEPTION), exit, 0);
    return result;
}

IrNode *call_helper(Graph *g, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                    uint32_t count)
{
    g->knowledge.newest = NULL;
    return ir_call(&g->fn, (IrCall){ir_pointer(&g->fn, function), result, .writes = writes}, arguments,
                   count);
}

IrNode *call_if_used(Graph *g, const void *function, IrNode *const *arguments, uint32_t count)
{
    g->knowledge.newest = NULL;
    return ir_call(&g->fn, (IrCall){ir_pointer(&g->fn, function), IR_I64, .is_optional = true}, arguments,
                   count);
}

IrNode *call_rarely(Graph *g, const void *function, IrType result, uint64_t writes, IrNode *const *arguments,
                    uint32_t count)
{
    g->knowledge.newest = NULL;
    return ir_call_preserving(&g->fn, (IrCall){ir_pointer(&g->fn, function), result, .writes = writes},
                              arguments, count);
}
