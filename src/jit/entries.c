// entries.c: the three ways into compiled code, by a call, a hot loop or a resumption, and the ways back out.
#include "jit/graph.h"

#include "base/limits.h"
#include "vm/coroutine.h"

// The checks that only a function which calls others needs.
typedef struct {
    IrNode *stack, *interrupts;
} EntryChecks;

const Analysis *analysis_of(Graph *g, const Code *code)
{
    Compilation *c = g->compilation;
    const Bytecode *bytecode = code->info->bytecode;
    if (bytecode->length > MAX_COMPILED_UNITS || bytecode->register_count > MAX_COMPILED_REGISTERS ||
        bytecode->handler_count > MAX_COMPILED_HANDLERS)
        return NULL;
    uint64_t *entry = word_map_insert(&c->arena, &c->analyses, (uintptr_t)code->info);
    if (!*entry)
        *entry = (uintptr_t)analyze_bytecode(&c->arena, bytecode);
    return (const Analysis *)*entry;
}

Scope *begin_function(Graph *g, Code *code, SourceFrame frame)
{
    Arena *arena = g->fn.arena;
    Scope *scope = ARENA_NEW(arena, Scope);
    const Analysis *analysis = analysis_of(g, code);
    *scope =
        (Scope){.caller = g->scope,
                .code = code,
                .analysis = analysis,
                .pc = code->bytecode,
                .frame = (uint16_t)g->frames.count,
                .registers = arena_alloc_uninitialized(arena, code->register_count * sizeof(Term *)),
                .pending = ARENA_ARRAY(arena, Edge *, analysis->indices[analysis->bytecode->length] + 1)};
    for (uint32_t i = 0; i < code->register_count; i++)
        scope->registers[i] = g->undefined;
    cell_node(g, code);
    ARENA_PUSH(arena, &g->frames, frame);
    return g->scope = scope;
}

static IrAddress area_field(Graph *g, uint32_t offset)
{
    return ir_at(ir_stack_address(&g->fn, 0, sizeof(FrameArea)), (int32_t)offset, ALIAS_STACK);
}

static void record_arguments(Graph *g, IrNode *items, IrNode *count)
{
    ir_store(&g->fn, MEM_I64, area_field(g, offsetof(FrameArea, arguments)), items);
    ir_store(&g->fn, MEM_I32, area_field(g, offsetof(FrameArea, argument_count)), count);
}

// Code with one closure is specialized to it, which makes constants of the variables that it captured.
static bool specialize_to_closure(Graph *g)
{
    Function *function = g->compilation->function;
    Code *code = function->code;
    if (code->closure_count > 1)
        return false;
    if (!code->single_closure)
        STORE(g->iso, code, single_closure, watchpoint_new(g->iso));
    depend_on(g, code->single_closure);
    g->scope->registers[REG_CALLEE] = constant(g, from_cell(function));
    g->scope->registers[REG_ENVIRONMENT] = constant(g, from_cell(function->environment));
    return true;
}

static IrNode *add_entry_guard(Graph *g, IrTest test, IrExit *exit)
{
    ir_guard(&g->fn, test, exit, 0);
    return g->fn.current->last;
}

static EntryChecks check_entry(Graph *g, IrExit *exit)
{
    IrFunction *fn = &g->fn;
    add_entry_guard(
        g,
        test_with(g, IR_EQ, load_int(g, ir_at(ir_pointer(fn, g->compilation->alarm), 0, ALIAS_VOLATILE)), 0),
        exit);
    IrNode *limit = load_word(g, FIELD(isolate_node(g), Isolate, guard.stack_limit, ALIAS_VOLATILE));
    IrNode *stack = add_entry_guard(g, ir_test(IR_ABOVE_EQ, ir_stack_address(fn, 0, 0), limit), exit);
    IrNode *interrupts = load_int(g, FIELD(isolate_node(g), Isolate, guard.interrupts, ALIAS_VOLATILE));
    return (EntryChecks){stack, add_entry_guard(g, test_with(g, IR_EQ, interrupts, 0), exit)};
}

static void cancel_guard(Graph *g, IrNode *guard)
{
    guard->condition = IR_EQ;
    guard->inputs[0] = guard->inputs[1] = ir_i32(&g->fn, 0);
}

static void load_parameters(Graph *g, IrNode *items, IrNode *count)
{
    static const Value absent = {BITS_UNDEFINED};
    IrFunction *fn = &g->fn;
    Scope *scope = g->scope;
    Bitset live = live_before(scope->analysis, 0);
    Term **parameters = scope->registers + REG_FIRST_PARAMETER;
    uint32_t needed = scope->code->parameter_count;
    while (needed && !bitset_has(live, REG_FIRST_PARAMETER + needed - 1))
        needed--;
    if (!needed)
        return;
    Join too_few = {0};
    join_rarely_if(g, test_with(g, IR_BELOW, count, needed), &too_few);
    for (uint32_t i = 0; i < needed; i++)
        parameters[i] = tagged_term(
            g, load_word(g, ir_at(items, (int32_t)(i * sizeof(Value)), ALIAS_IMMUTABLE)), TYPE_VALUE);
    Edge *edges = end_path(g, NULL, parameters, needed);
    meet(g, &too_few);
    for (uint32_t i = 0; i + 1 < needed; i++) {
        IrNode *address = ir_select(fn, test_with(g, IR_ABOVE, count, i),
                                    apply(g, IR_ADD, items, i * sizeof(Value)), ir_pointer(fn, &absent));
        parameters[i] = tagged_term(g, load_word(g, ir_at(address, 0, ALIAS_IMMUTABLE)), TYPE_VALUE);
    }
    parameters[needed - 1] = g->undefined;
    merge_edges(g, end_path(g, edges, parameters, needed), parameters, needed, NULL);
}

static Term *load_header_word(Graph *g, IrNode *items, int index, TypeSet type)
{
    return tagged_term(g, load_word(g, ir_at(items, index * (int32_t)sizeof(Value), ALIAS_IMMUTABLE)), type);
}

static void load_header(Graph *g, IrNode *items)
{
    Term **registers = g->scope->registers;
    registers[REG_NEW_TARGET] = load_header_word(g, items, ARGS_NEW_TARGET, TYPE_OBJECT | TYPE_UNDEFINED);
    if (specialize_to_closure(g))
        return;
    registers[REG_CALLEE] = load_header_word(g, items, ARGS_CALLEE, TYPE_OBJECT);
    registers[REG_ENVIRONMENT] = tagged_term(
        g, load_word(g, FIELD(registers[REG_CALLEE]->node, Function, environment, ALIAS_IMMUTABLE)),
        TYPE_ANY);
}

static EntryChecks enter_by_call(Graph *g)
{
    IrFunction *fn = &g->fn;
    IrNode *receiver = ir_parameter(fn, IR_I64, 1), *items = ir_parameter(fn, IR_I64, 2),
           *count = ir_parameter(fn, IR_I32, 3);
    record_arguments(g, items, count);
    EntryChecks checks = check_entry(g, entry_snapshot(g, NODES(receiver)));
    load_header(g, items);
    g->scope->registers[REG_THIS] = tagged_term(g, receiver, TYPE_VALUE);
    load_parameters(g, items, count);
    return checks;
}

// Bytecode never writes the registers before REG_THIS.
static void load_live_registers(Graph *g, Bitset live, IrNode *base, size_t first_offset)
{
    BITSET_FOR_EACH(reg, live) {
        if (reg < REG_THIS)
            continue;
        Term *term = g->scope->registers[reg] = tagged_term(
            g, load_word(g, ir_at(base, (int32_t)(first_offset + reg * sizeof(Value)), ALIAS_RUNTIME)),
            TYPE_ANY);
        term->saved_in = g->compilation->entry_kind == ENTRY_RESUME ? (uint16_t)(reg + 1) : 0;
    }
}

static void enter_at_loop(Graph *g)
{
    IrFunction *fn = &g->fn;
    IrNode *frame = ir_parameter(fn, IR_I64, 1), *items = ir_parameter(fn, IR_I64, 2),
           *count = ir_parameter(fn, IR_I32, 3);
    uint32_t offset = (uint32_t)(g->compilation->frame->pc - g->scope->code->bytecode);
    record_arguments(g, items, count);
    ir_store(fn, MEM_I64, area_field(g, offsetof(FrameArea, interpreted)), frame);
    load_header(g, items);
    load_live_registers(g, live_before(g->scope->analysis, offset), frame, offsetof(Frame, registers));
    jump_to(g, offset);
}

static EntryChecks enter_by_resuming(Graph *g)
{
    IrFunction *fn = &g->fn;
    Scope *scope = g->scope;
    IrNode *coroutine = ir_parameter(fn, IR_I64, 1), *sent = ir_parameter(fn, IR_I64, 2);
    IrNode *saved = load_word(g, FIELD(coroutine, Coroutine, registers, ALIAS_RUNTIME));
    IrNode *items =
        apply(g, IR_ADD, saved, offsetof(ValueArray, items) + REG_FIRST_PARAMETER * sizeof(Value));
    record_arguments(g, items, ir_i32(fn, 0));
    IrExit *exit = entry_snapshot(g, NODES(coroutine, sent));
    EntryChecks checks = check_entry(g, exit);
    add_entry_guard(g,
                    test_with(g, IR_NE, load_byte(g, FIELD(coroutine, Coroutine, resume_mode, ALIAS_RUNTIME)),
                              RESUME_THROW),
                    exit);
    load_header(g, items);
    IrNode *place = load_int(g, FIELD(coroutine, Coroutine, suspended_at, ALIAS_RUNTIME));
    for (uint32_t offset = 0; offset < scope->analysis->bytecode->length;
         offset += instruction_length(scope->code->bytecode + offset)) {
        const CodeUnit *pc = scope->code->bytecode + offset;
        if (instruction_opcode(pc) != OP_Suspend)
            continue;
        Join elsewhere = {0};
        join_if(g, test_with(g, IR_NE, place, offset), &elsewhere, NULL);
        load_live_registers(g, live_before(scope->analysis, offset + LENGTH_Suspend), saved,
                            offsetof(ValueArray, items));
        scope->registers[pc[1]] = tagged_term(g, sent, TYPE_VALUE);
        jump_to(g, offset + LENGTH_Suspend);
        meet(g, &elsewhere);
    }
    ir_exit(fn, exit, 0);
    return checks;
}

void build_graph(Graph *g)
{
    Code *code = g->compilation->function->code;
    g->undefined = constant(g, VALUE_UNDEFINED);
    g->scratch_registers = bitset_new(g->fn.arena, MAX_COMPILED_REGISTERS);
    begin_function(g, code, (SourceFrame){.code = code, .callee = VALUE_UNDEFINED});
    EntryChecks checks = {0};
    switch (g->compilation->entry_kind) {
    case ENTRY_CALL: checks = enter_by_call(g); break;
    case ENTRY_LOOP: enter_at_loop(g); break;
    case ENTRY_RESUME: checks = enter_by_resuming(g); break;
    }
    build_body(g);
    if (checks.stack && !g->has_calls) {
        cancel_guard(g, checks.stack);
        cancel_guard(g, checks.interrupts);
    }
}

void build_return(Graph *g, Term *result)
{
    if (g->scope->caller)
        join(g, &g->scope->returns, result);
    else
        ir_return(&g->fn, boxed(g, result));
}

// What the function was entered with, for the registers that stack traces read even when bytecode does not.
static Term *header_register(Graph *g, uint32_t reg)
{
    IrNode *items, *count;
    pass_own_arguments(g, &items, &count);
    return reg == REG_THIS ? load_header_word(g, items, ARGS_RECEIVER, TYPE_VALUE) : g->scope->registers[reg];
}

void build_suspend(Graph *g)
{
    const Scope *scope = g->scope;
    IrNode *coroutine = input(g, 1)->node,
           *saved = load_word(g, FIELD(coroutine, Coroutine, registers, ALIAS_RUNTIME));
    Bitset live = {g->scratch_registers.words, scope->analysis->word_count};
    find_live_across(scope->analysis, current_offset(g), live);
    for (uint32_t reg = 0; reg < scope->code->register_count; reg++) {
        bool is_header = reg <= REG_THIS && g->compilation->entry_kind != ENTRY_RESUME;
        if (!is_header && (reg < REG_THIS || !bitset_has(live, reg)))
            continue;
        IrAddress slot =
            ir_at(saved, (int32_t)(offsetof(ValueArray, items) + reg * sizeof(Value)), ALIAS_STACK);
        Term *value = bitset_has(live, reg) ? scope->registers[reg] : header_register(g, reg);
        if (value->saved_in != reg + 1)
            store_term(g, saved, slot, value);
    }
    ir_store(&g->fn, MEM_I32, FIELD(coroutine, Coroutine, suspended_at, ALIAS_RUNTIME),
             ir_i32(&g->fn, (int32_t)current_offset(g)));
    ir_store(&g->fn, MEM_U8, FIELD(coroutine, Coroutine, is_suspended, ALIAS_RUNTIME), ir_i32(&g->fn, 1));
    build_return(g, input(g, 2));
}
