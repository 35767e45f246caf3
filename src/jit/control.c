// control.c: walks a function's bytecode in order, merging jumps and building loops.
//
// A loop's body may be built more than once. Until its header is open, a jump back is just another way in.
// That peels a first iteration, in which value numbering finds whatever is invariant, and it turns an entry
// into the middle of a loop, by a hot loop or a resumed coroutine, into one at the header.
//
// A loop variable's form is guessed from its value on entry. A wrong guess leaves a hint and has the whole
// graph built again.
#include "base/limits.h"
#include "jit/graph.h"

enum { MAX_PEELED_UNITS = 320, MAX_NODES_FOR_PEELING = 12000, MAX_GUESSING_ATTEMPTS = 5 };

typedef struct OpenLoop {
    struct OpenLoop *outer;
    uint32_t offset;
    IrBlock *header;
    Term **phis; // by register
    LoopHint *hints;
} OpenLoop;

static Edge **pending_at(const Graph *g, uint32_t offset)
{
    return &g->scope->pending[g->scope->analysis->indices[offset]];
}

static Level level_of_form(Form form)
{
    return form == FORM_INT32    ? LEVEL_INT32
           : form == FORM_INT64  ? LEVEL_WORD
           : form == FORM_DOUBLE ? LEVEL_DOUBLE
                                 : LEVEL_TAGGED;
}

static void feed_phi(Graph *g, Term *phi, Term *value)
{
    ir_add_phi_input(&g->fn, phi->node,
                     phi->form == FORM_DOUBLE  ? pure_double(g, value)
                     : phi->form == FORM_INT64 ? expect_word(g, value)
                                               : in_form(g, value, phi->form));
}

void close_loop_phi(Graph *g, Term *phi, Term *value, LoopHint *hint)
{
    Level level = level_of(g, value), hope = MIN(value->hope, level);
    hint->hope = MAX(hint->hope, hope);
    if (level > level_of_form(phi->form)) {
        hint->level = MAX(hint->level, level);
        g->must_retry = true;
        value = phi;
    }
    feed_phi(g, phi, value);
}

static void close_loop(Graph *g, const OpenLoop *loop)
{
    for (uint32_t reg = 0; reg < g->scope->code->register_count; reg++)
        if (loop->phis[reg])
            close_loop_phi(g, loop->phis[reg], g->scope->registers[reg], &loop->hints[reg]);
    ir_jump(&g->fn, loop->header);
}

void jump_to(Graph *g, uint32_t offset)
{
    const OpenLoop *loop = g->scope->loop;
    while (loop && loop->offset != offset)
        loop = loop->outer;
    if (loop && is_reachable(g))
        close_loop(g, loop);
    else
        *pending_at(g, offset) =
            end_path(g, *pending_at(g, offset), g->scope->registers, g->scope->code->register_count);
}

static void go_to_instruction(Graph *g, uint32_t offset)
{
    g->scope->pc = g->scope->code->bytecode + offset;
    g->scope->guard_exit = NULL;
}

static void merge_pending(Graph *g, uint32_t offset)
{
    Scope *scope = g->scope;
    Edge **pending = pending_at(g, offset);
    if (!*pending)
        return;
    Edge *edges = end_path(g, *pending, scope->registers, scope->code->register_count);
    Bitset live = live_before(scope->analysis, offset);
    *pending = NULL;
    merge_edges(g, edges, scope->registers, scope->code->register_count, &live);
}

static void build_loop(Graph *g, uint32_t header, const Loop *loop);

static void build_range(Graph *g, uint32_t start, uint32_t end, bool starts_in_loop)
{
    Scope *scope = g->scope;
    g->gave_up |= guard_stack_exhausted(&g->iso->guard);
    for (uint32_t offset = start; offset < end && !g->gave_up;) {
        g->gave_up = g->fn.arena->guard->memory_used > MAX_GRAPH_SIZE;
        const Loop *loop = scope->analysis->loops[scope->analysis->indices[offset]];
        if (loop && !(starts_in_loop && offset == start)) {
            build_loop(g, offset, loop);
            offset = loop->end;
            continue;
        }
        merge_pending(g, offset);
        go_to_instruction(g, offset);
        offset += instruction_length(scope->pc);
        if (is_reachable(g))
            build_instruction(g);
    }
}

static void build_iteration(Graph *g, uint32_t header, const Loop *loop)
{
    build_range(g, header, loop->end, true);
    jump_to(g, loop->end);
}

LoopHint *loop_hints(Graph *g, const void *key, uint32_t count)
{
    Compilation *c = g->compilation;
    uint64_t *hints = word_map_insert(&c->arena, &c->loop_hints, (uintptr_t)key);
    if (!*hints)
        *hints = (uintptr_t)ARENA_ARRAY(&c->arena, LoopHint, count);
    return (LoopHint *)*hints;
}

static bool may_speculate_on_entry(const Graph *g, const Term *entering)
{
    return may_be(g, entering, TYPE_INT32) && !is_known(g, entering, TYPE_NUMBER) &&
           entering->hope != LEVEL_DOUBLE && !(g->scope->code->jit_flags & JIT_DISTRUSTS_LOOP_TYPES);
}

// What a running loop's variable holds now is a good guess at what it always does.
static Level level_in_frame(const Graph *g, uint32_t reg)
{
    const Frame *frame = g->compilation->frame;
    if (!frame || g->scope->caller || frame->pc != g->scope->pc)
        return LEVEL_NONE;
    Value value = frame->registers[reg];
    if (is_int(value) || !is_number(value))
        return is_int(value) ? LEVEL_INT32 : LEVEL_TAGGED;
    double number = as_double(value);
    return number > INT32_MAX && number == (uint32_t)double_to_int32(number) ? LEVEL_WORD : LEVEL_DOUBLE;
}

Term *new_loop_phi(Graph *g, IrBlock *header, Level level, Term *entering)
{
    if (level == LEVEL_DOUBLE)
        ir_note(&g->fn, "unboxed phi");
    if (level == LEVEL_WORD)
        ir_note(&g->fn, "word phi");
    IrNode *node = ir_phi(&g->fn, header,
                          level == LEVEL_INT32    ? IR_I32
                          : level == LEVEL_DOUBLE ? IR_F64
                                                  : IR_I64,
                          2);
    Term *phi = level == LEVEL_INT32    ? int_term(g, node)
                : level == LEVEL_WORD   ? int64_term(g, node, NULL, 32)
                : level == LEVEL_DOUBLE ? double_term(g, node)
                                        : tagged_term(g, node, TYPE_ANY);
    phi->is_word = level == LEVEL_WORD;
    phi->often_whole |= level == LEVEL_DOUBLE && (entering->form != FORM_DOUBLE || entering->often_whole);
    if (level < level_of(g, entering) && !g->scope->guard_exit)
        g->scope->guard_exit = snapshot(g, EXIT_LOOP_TYPES);
    feed_phi(g, phi, entering);
    return phi;
}

static Term *new_variable_phi(Graph *g, const OpenLoop *loop, uint32_t reg)
{
    Term *entering = g->scope->registers[reg];
    LoopHint *hint = &loop->hints[reg];
    Level level = level_of(g, entering), running = level_in_frame(g, reg);
    hint->hope = MAX(hint->hope, running);
    if (hint->speculates && may_speculate_on_entry(g, entering))
        level = hint->hope;
    level = g->compilation->attempt < MAX_GUESSING_ATTEMPTS ? MAX(level, hint->level) : LEVEL_TAGGED;
    bool is_hopeless = hint->level == LEVEL_TAGGED || !may_be(g, entering, TYPE_NUMBER);
    Term *phi = new_loop_phi(g, loop->header, level, entering);
    phi->hope = is_hopeless ? LEVEL_TAGGED : level == LEVEL_TAGGED ? LEVEL_NONE : level;
    return phi;
}

void enter_loop_header(Graph *g, IrBlock *header)
{
    ir_bind(&g->fn, header);
    forget_shapes(g);
    g->knowledge.newest = NULL;
    IrNode *interrupts = load_int(g, FIELD(isolate_node(g), Isolate, guard.interrupts, ALIAS_VOLATILE));
    ir_guard(&g->fn, test_with(g, IR_EQ, interrupts, 0), snapshot(g, EXIT_POLL), 0);
}

// A variable that enters tagged, but only ever gets numbers in the loop, is unboxed on entry next time.
static void hint_at_unboxing(Graph *g, const OpenLoop *loop, const bool *could_speculate)
{
    for (uint32_t reg = 0; reg < g->scope->code->register_count; reg++) {
        LoopHint *hint = &loop->hints[reg];
        if (could_speculate[reg] && !hint->speculates && hint->level < LEVEL_TAGGED &&
            hint->hope >= LEVEL_INT32 && hint->hope <= LEVEL_DOUBLE &&
            g->compilation->attempt + 1 < MAX_GUESSING_ATTEMPTS)
            hint->speculates = g->must_retry = true;
    }
}

static void build_open_loop(Graph *g, uint32_t header, const Loop *loop)
{
    Scope *scope = g->scope;
    uint32_t count = scope->code->register_count;
    go_to_instruction(g, header);
    OpenLoop open = {scope->loop, header, ir_new_block(&g->fn), ARENA_ARRAY(g->fn.arena, Term *, count),
                     loop_hints(g, scope->pc, count)};
    bool *could_speculate = ARENA_ARRAY(g->fn.arena, bool, count);
    BITSET_FOR_EACH(reg, live_before(scope->analysis, header)) {
        if (bitset_has(loop->assigned, reg)) {
            could_speculate[reg] = may_speculate_on_entry(g, scope->registers[reg]);
            open.phis[reg] = new_variable_phi(g, &open, reg);
        }
    }
    for (uint32_t reg = 0; reg < count; reg++)
        if (open.phis[reg])
            scope->registers[reg] = open.phis[reg];
    enter_loop_header(g, open.header);
    scope->loop = &open;
    build_iteration(g, header, loop);
    scope->loop = open.outer;
    hint_at_unboxing(g, &open, could_speculate);
}

static bool is_entered_sideways(const Graph *g, uint32_t header, const Loop *loop)
{
    for (Edge **pending = pending_at(g, header) + 1; pending < pending_at(g, loop->end); pending++)
        if (*pending)
            return true;
    return false;
}

// Little is invariant in a loop that calls out, and much may be in one that only calls what it inlines.
static bool is_worth_peeling(const Graph *g, uint32_t header, const Loop *loop)
{
    if (loop->has_inner_loop || loop->end - header > MAX_PEELED_UNITS ||
        g->fn.node_count > MAX_NODES_FOR_PEELING)
        return false;
    for (const CodeUnit *pc = g->scope->code->bytecode + header; pc < g->scope->code->bytecode + loop->end;
         pc += instruction_length(pc))
        if (instruction_opcode(pc) >= OP_ApplyArguments && instruction_opcode(pc) <= OP_CallRuntime)
            return loop->end - header <= MAX_PEELED_UNITS / 4 && g->compilation->entry_kind == ENTRY_LOOP;
    return true;
}

static void build_loop(Graph *g, uint32_t header, const Loop *loop)
{
    Edge **entries = pending_at(g, header);
    jump_to(g, header);
    g->scope->loop_depth++;
    if (is_entered_sideways(g, header, loop)) {
        Edge *direct = *entries, **last = entries;
        *entries = NULL;
        build_iteration(g, header, loop);
        while (*last)
            last = &(*last)->next;
        *last = direct;
    }
    if (*entries && is_worth_peeling(g, header, loop)) {
        ir_note(&g->fn, "loop peeling");
        build_iteration(g, header, loop);
    }
    merge_pending(g, header);
    if (is_reachable(g))
        build_open_loop(g, header, loop);
    g->scope->loop_depth--;
}

void build_body(Graph *g) { build_range(g, 0, g->scope->analysis->bytecode->length, false); }

static IrNode *switch_key(Graph *g, Term *key, Join *otherwise)
{
    return !feedback(g) && may_speculate(g) ? expect_int32(g, key) : int32_of_number(g, key, otherwise);
}

void build_switch(Graph *g)
{
    IrFunction *fn = &g->fn;
    const CodeUnit *labels = instruction_items(g->scope->pc);
    uint32_t count = labels[-1];
    Join otherwise = {0};
    IrNode *row = apply(g, IR_SUB, switch_key(g, input(g, 0), &otherwise), (uint64_t)operand(g, 1));
    join_if(g, test_with(g, IR_ABOVE_EQ, row, count), &otherwise, NULL);
    IrBlock **targets = ARENA_ARRAY(fn->arena, IrBlock *, count);
    WordMap blocks = {0};
    for (size_t i = 0; i < count; i++) {
        uint64_t *block = word_map_insert(fn->arena, &blocks, (uint32_t)read_int32(labels + 2 * i));
        targets[i] = (IrBlock *)(*block = *block ? *block : (uintptr_t)ir_new_block(fn));
    }
    ir_switch(fn, row, targets, count);
    for (size_t i = 0; i < count; i++) {
        if (targets[i]->bound)
            continue;
        ir_bind(fn, targets[i]);
        jump_to(g, current_offset(g) + (uint32_t)read_int32(labels + 2 * i));
    }
    meet(g, &otherwise);
}
