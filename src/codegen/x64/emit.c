// emit.c: blocks, calls, exits and the frame. A block's label is its index.
#include "codegen/x64/emit.h"

#include "base/limits.h"

enum { MAX_LOCATION_NUMBER = UINT16_MAX >> LOCATION_KIND_BITS };

static ValueLocation locate(Emitter *e, const IrNode *value)
{
    if (value->block) {
        Location at = location_of(&e->allocator, value);
        return is_register(at) ? at << LOCATION_KIND_BITS | LOCATION_REGISTER
                               : (at - REGISTER_COUNT) << LOCATION_KIND_BITS | LOCATION_SLOT;
    }
    if (value->op == IR_ELIDED)
        return (ValueLocation)(value->immediate << LOCATION_KIND_BITS | LOCATION_ELIDED);
    ASSERT(ir_is_constant(value));
    uint32_t *number = &e->exit_constant_numbers[value->id];
    if (!*number) {
        ARENA_PUSH(e->as.arena, &e->exit_constants, (uint64_t)value->immediate);
        *number = e->exit_constants.count;
    }
    return (ValueLocation)((*number - 1) << LOCATION_KIND_BITS | LOCATION_CONSTANT);
}

static void locate_values(Emitter *e, const IrExit *exit)
{
    if (exit->parent)
        locate_values(e, exit->parent);
    ARENA_RESERVE(e->as.arena, &e->locations, exit->count + 1);
    for (uint32_t i = 0; i < exit->count; i++)
        e->locations.items[e->locations.count++] = locate(e, exit->values[i]);
}

// Neighbouring checks often share their locations, or their whole exit.
Label exit_label(Emitter *e, const IrNode *node)
{
    uint32_t first = e->locations.count;
    locate_values(e, node->exit);
    uint32_t count = e->locations.count - first;
    const ValueLocation *locations = e->locations.items + first;
    if (count <= first && !memcmp(locations - count, locations, count * sizeof *locations)) {
        e->locations.count = first;
        first -= count;
    }
    CodeExit exit = {first, node->exit->id, (uint16_t)node->tag,
                     (uint16_t)(node->exit->is_recipe ? count - node->exit->count : 0)};
    if (!e->exits.count || memcmp(&VECTOR_LAST(&e->exits).exit, &exit, sizeof exit) != 0)
        ARENA_PUSH(e->as.arena, &e->exits, (PendingExit){exit, asm_new_label(&e->as)});
    return VECTOR_LAST(&e->exits).label;
}

// C leaves the upper half of a 32-bit argument or result undefined.
static void define_received(Emitter *e, const IrNode *node, Register reg, bool is_from_c)
{
    define_fixed(&e->allocator, node, reg);
    if (node->type == IR_I32 && is_from_c)
        asm_op(&e->as, X_LOAD, 0, reg, in_register(reg));
}

static void add_argument_moves(Allocator *a, const IrNode *node)
{
    uint32_t counts[2] = {0};
    for (uint32_t i = 1; i < node->input_count; i++) {
        bool is_float = ir_is_float(node->inputs[i]->type);
        add_move(a, argument_register(is_float, counts[is_float]++), node->inputs[i]);
    }
}

static Operand call_target(const IrNode *call)
{
    return call->entry_offset ? in_memory(CALL_TARGET, call->entry_offset) : in_register(CALL_TARGET);
}

static void emit_tail_call(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    add_argument_moves(a, node);
    add_move(a, CALL_TARGET, node->inputs[0]);
    perform_moves(a);
    asm_gap(&e->as, GAP_EPILOGUE_WITHOUT_RETURN);
    asm_op(&e->as, X_INDIRECT, 0, INDIRECT_JUMP, call_target(node));
}

static void emit_call(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    const IrNode *target = node->inputs[0];
    bool is_direct = ir_is_constant(target) && !node->entry_offset;
    add_argument_moves(a, node);
    if (!is_direct)
        add_move(a, CALL_TARGET, target);
    prepare_call(a);
    if (is_direct)
        asm_call(&e->as, (const void *)target->immediate);
    else
        asm_op(&e->as, X_INDIRECT, 0, INDIRECT_CALL, call_target(node));
    note_call_site(e, node->tag);
    if (node->use_count)
        define_received(e, node, ir_is_float(node->type) ? XMM0 : RAX, !node->entry_offset);
}

static void emit_call_preserving(Emitter *e, const IrNode *node)
{
    Operand arguments[IR_MAX_PRESERVING_ARGUMENTS];
    uint32_t count = node->input_count - 1;
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = use_operand(e, node->inputs[i + 1]);
    for (uint32_t i = count; i-- > 0;)
        asm_op(&e->as, X_INDIRECT, 0, INDIRECT_PUSH, arguments[i]);
    ASSERT(ir_is_constant(node->inputs[0]));
    emit_preserving_call(e, (const void *)node->inputs[0]->immediate, count, node->tag);
    if (node->use_count)
        asm_op(&e->as, X_LOAD, width_of(node->type), define_over_inputs(&e->allocator, node),
               in_register(SCRATCH));
}

static void emit_switch(Emitter *e, const IrNode *node)
{
    Register index = use_register(&e->allocator, node->inputs[0]);
    for (uint32_t i = 0; i < node->tag; i++) {
        Operand entry = asm_label_address(&e->as, node->block->successors.items[node->cases[i]]->index);
        if (i == 0)
            asm_op(&e->as, X_LEA, WIDE, SCRATCH, entry);
    }
    asm_op(&e->as, X_INDIRECT, 0, INDIRECT_JUMP, (Operand){OPERAND_MEMORY, SCRATCH, index, .scale = 3});
}

// The unconditional jump is the one that can vanish, so the conditional one goes to the block laid out later.
static void emit_branch(Emitter *e, const IrNode *node)
{
    IrBlock *const *targets = node->block->successors.items;
    bool true_first =
        targets[0]->cold != targets[1]->cold ? targets[1]->cold : targets[0]->index < targets[1]->index;
    emit_jump_if(e, emit_compare(e, node) ^ true_first, targets[true_first]->index);
    asm_jump(&e->as, CC_ALWAYS, targets[!true_first]->index);
}

static void emit_return(Emitter *e, const IrNode *node)
{
    if (node->input_count) {
        add_move(&e->allocator, ir_is_float(node->inputs[0]->type) ? XMM0 : RAX, node->inputs[0]);
        perform_moves(&e->allocator);
    }
    asm_gap(&e->as, GAP_EPILOGUE);
}

static void emit_node(Emitter *e, const IrNode *node)
{
    switch (node->op) {
    case IR_PARAMETER:
        define_received(e, node, argument_register(ir_is_float(node->type), (uint32_t)node->immediate),
                        !e->allocator.fn->has_compiled_callers);
        break;
    case IR_SET: emit_set(e, node); break;
    case IR_SELECT: emit_select(e, node); break;
    case IR_LOAD: emit_load(e, node); break;
    case IR_STORE: emit_store(e, node); break;
    case IR_GUARD: {
        IrCondition condition = emit_compare(e, node);
        emit_jump_if(e, condition ^ 1, exit_label(e, node));
        break;
    }
    case IR_CALL: emit_call(e, node); break;
    case IR_CALL_PRESERVING: emit_call_preserving(e, node); break;
    case IR_ALLOCATE: emit_allocate(e, node); break;
    case IR_BARRIER: emit_barrier(e, node); break;
    case IR_POLL:
    case IR_CHECK_STACK: emit_guard_check(e, node); break;
    case IR_KEEP_ALIVE:
    case IR_JUMP: break;
    case IR_BRANCH: emit_branch(e, node); break;
    case IR_SWITCH: emit_switch(e, node); break;
    case IR_RETURN: (node->tag ? emit_tail_call : emit_return)(e, node); break;
    case IR_MACHINE: emit_machine_instruction(e, node); break;
    case IR_EXIT: asm_jump(&e->as, CC_ALWAYS, exit_label(e, node)); break;
    default: emit_arithmetic(e, node);
    }
}

// The collector takes any word on the stack for a reference. While an outermost loop that makes calls runs, a
// stale slot would keep its cell alive, and all that this comes to refer to. So such frames are kept clean.
static bool starts_lasting_loop(const IrFunction *fn, const IrBlock *header)
{
    if (!fn->heap_base || !header->loop_end || header->loop)
        return false;
    for (uint32_t i = header->index; i <= header->loop_end->index; i++) {
        const IrBlock *block = fn->blocks.items[i];
        IR_FOR_EACH(node, block->first)
            if (node->op == IR_CALL && !block->cold)
                return true;
    }
    return false;
}

static void clear_slots_dead_at(Emitter *e, const IrBlock *header)
{
    const Allocator *a = &e->allocator;
    for (uint32_t slot = 0; slot < a->slots.count && !a->fn->has_vectors; slot++)
        if (a->slots.items[slot].end < a->live.blocks[header->index].start)
            asm_with_immediate(&e->as, X_STORE_IMMEDIATE, WIDE, 0, in_memory(RBP, slot_offset(slot)), 0, 4);
}

static void emit_block(Emitter *e, const IrBlock *block)
{
    allocator_begin_block(&e->allocator, block);
    if (block->loop_end && !block->cold)
        asm_gap(&e->as, GAP_ALIGN);
    asm_bind(&e->as, block->index);
    IR_FOR_EACH(node, block->first) {
        allocator_next_node(&e->allocator);
        if (!node->folded)
            emit_node(e, node);
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        allocator_take_edge(&e->allocator, block->successors.items[i]);
    if (block->last->op != IR_JUMP)
        return;
    const IrBlock *target = block->successors.items[0];
    if (target->index > block->index && starts_lasting_loop(e->allocator.fn, target))
        clear_slots_dead_at(e, target);
    asm_jump(&e->as, CC_ALWAYS, target->index);
}

static bool has_lasting_loop(const IrFunction *fn)
{
    for (uint32_t i = 0; i < fn->blocks.count; i++)
        if (starts_lasting_loop(fn, fn->blocks.items[i]))
            return true;
    return false;
}

static void clear_frame(Assembler *as, uint32_t saved_size, uint32_t frame_size)
{
    asm_op(as, X_XORPS, 0, FLOAT_SCRATCH, in_register(FLOAT_SCRATCH));
    uint32_t end = MIN(frame_size, MAX_CLEARED_FRAME_SIZE);
    for (uint32_t at = saved_size + 16; at < end + 16 && saved_size + 16 <= end; at += 16)
        asm_op(as, X_FLOAT_STORE, 0, FLOAT_SCRATCH, in_memory(RBP, -(int32_t)MIN(at, end)));
}

static void emit_frame(Emitter *e, RegisterSet saved, uint32_t frame_size)
{
    Assembler *as = &e->as;
    uint32_t start = as->bytes.count;
    asm_stack_op(as, X_PUSH, RBP);
    asm_op(as, X_LOAD, WIDE, RBP, in_register(RSP));
    FOR_EACH_REGISTER(reg, saved)
        asm_stack_op(as, X_PUSH, reg);
    asm_alu_immediate(as, X_SUB, WIDE, in_register(RSP), (int32_t)frame_size - 8 * __builtin_popcount(saved));
    if (has_lasting_loop(e->allocator.fn))
        clear_frame(as, 8 * (uint32_t)__builtin_popcount(saved), frame_size);
    as->prologue_size = asm_cut(as, start, as->prologue);
    int32_t offset = 0;
    FOR_EACH_REGISTER(reg, saved)
        asm_op(as, X_LOAD, WIDE, reg, in_memory(RBP, offset -= 8));
    asm_bytes(as, X_RET << 8 | X_LEAVE, 2);
    as->epilogue_size = asm_cut(as, start, as->epilogue);
}

// The tables follow the MachineCode in one allocation, in order of alignment.
static MachineCode *new_machine_code(Guard *guard, const Emitter *e)
{
    size_t size = sizeof(MachineCode) + e->exit_constants.count * sizeof(uint64_t) +
                  e->exits.count * sizeof(CodeExit) + e->as.sites.count * sizeof(TaggedCall) +
                  e->locations.count * sizeof(ValueLocation);
    MachineCode *code = guard_alloc(guard, size);
    *code = (MachineCode){
        .table_size = size, .constants = (uint64_t *)(code + 1), .call_site_count = e->as.sites.count};
    code->exits = (CodeExit *)(code->constants + e->exit_constants.count);
    code->call_sites = (TaggedCall *)(code->exits + e->exits.count);
    code->locations = (ValueLocation *)(code->call_sites + e->as.sites.count);
    for (uint32_t i = 0; i < e->exit_constants.count; i++)
        code->constants[i] = e->exit_constants.items[i];
    for (uint32_t i = 0; i < e->exits.count; i++)
        code->exits[i] = e->exits.items[i].exit;
    for (uint32_t i = 0; i < e->as.sites.count; i++)
        code->call_sites[i] =
            (TaggedCall){asm_offset(&e->as, e->as.sites.items[i].point), e->as.sites.items[i].tag};
    if (e->locations.count)
        memcpy(code->locations, e->locations.items, e->locations.count * sizeof(ValueLocation));
    return code;
}

// False if the function is too large.
static bool finish(Emitter *e)
{
    Assembler *as = &e->as;
    // Keeps the last block's jump from falling into the first exit, whose position must stay fixed.
    asm_bytes(as, X_TRAP, 1);
    CodePoint exits = asm_here(as);
    for (uint32_t i = 0; i < e->exits.count; i++) {
        asm_bind(as, e->exits.items[i].label);
        asm_call(as, e->space->exit_stub);
    }
    RegisterSet saved = e->allocator.used & CALLEE_SAVED;
    const IrFunction *fn = e->allocator.fn;
    uint32_t slots = e->allocator.slots.count, words = fn->has_vectors ? 2 * slots + 1 : slots;
    size_t frame_size = ALIGN_UP((size_t)(CALLEE_SAVED_COUNT + words) * 8 + fn->stack_area_size, 16);
    if (frame_size > (fn->checks_stack ? MAX_CHECKED_FRAME_SIZE : MAX_COMPILED_FRAME_SIZE) ||
        e->exit_constants.count > MAX_LOCATION_NUMBER)
        return false;
    emit_frame(e, saved, (uint32_t)frame_size);
    e->layout = (CodeLayout){.size = asm_lay_out(as), .frame_size = (uint32_t)frame_size, .saved = saved};
    e->layout.heap = fn->allocates ? (struct Heap *)(fn->heap_base->immediate + fn->heap_offset) : NULL;
    e->layout.exit_offset = asm_offset(as, exits);
    return true;
}

MachineCode *install_emitted_code(CodeSpace *space, const Emitter *e)
{
    uint8_t *entry = asm_install(&e->as, space, e->layout.size);
    if (!entry)
        return NULL;
    MachineCode *code = new_machine_code(space->guard, e);
    code->entry = entry;
    code->size = e->layout.size;
    code->instruction_size = e->as.instruction_size;
    code->frame_size = e->layout.frame_size;
    code->saved = e->layout.saved;
    code->heap = e->layout.heap;
    code->exit_offset = e->layout.exit_offset;
    return code;
}

Emitter *emit_function(const CodeSpace *space, IrFunction *fn)
{
    enum { BYTES_PER_NODE = 6 };
    Emitter *e = ARENA_NEW(fn->arena, Emitter);
    *e = (Emitter){.as = {.arena = fn->arena, .space = space}, .space = space};
    if (!allocator_init(&e->allocator, fn))
        return NULL;
    e->exit_constant_numbers = ARENA_ARRAY(fn->arena, uint32_t, fn->node_count);
    ARENA_RESERVE(fn->arena, &e->as.bytes, fn->node_count * BYTES_PER_NODE);
    ARENA_RESERVE(fn->arena, &e->as.labels, fn->blocks.count * 2);
    ARENA_RESERVE(fn->arena, &e->as.gaps, fn->blocks.count * 2);
    for (uint32_t i = 0; i < fn->blocks.count; i++)
        asm_new_label(&e->as);
    for (int cold = 0; cold <= 1; cold++)
        IR_FOR_EACH_BLOCK(block, fn)
            if (block->cold == cold && !ir_should_stop(fn))
                emit_block(e, block);
    if (ir_should_stop(fn))
        return NULL;
    for (uint32_t i = 0; i < e->slow_paths.count; i++)
        emit_slow_path(e, &e->slow_paths.items[i]);
    return finish(e) ? e : NULL;
}
