// memory.c: loads and stores, the heap's allocation and write barrier, and checks of the guard.
#include "codegen/x64/emit.h"
#include "heap/heap.h"

void emit_load(Emitter *e, const IrNode *node)
{
    static const uint32_t encodings[] = {X_MOVSX_BYTE,
                                         X_MOVZX_BYTE,
                                         X_MOVSX_WORD,
                                         X_MOVZX_WORD,
                                         X_LOAD,
                                         X_LOAD,
                                         PREFIX_F3 | X_FLOAT_LOAD,
                                         PREFIX_F2 | X_FLOAT_LOAD,
                                         X_FLOAT_LOAD};
    Operand address = use_address(e, node, 0);
    asm_op(&e->as, encodings[node->access], width_of(node->type), define_over_inputs(&e->allocator, node),
           address);
}

void emit_store(Emitter *e, const IrNode *node)
{
    const IrNode *value = node->inputs[0];
    IrType type = ir_access_type(node->access);
    uint32_t size = node->access <= MEM_U8    ? 1
                    : node->access <= MEM_U16 ? 2
                                              : 4,
             prefix = size == 2 ? PREFIX_66 : 0;
    Operand address = use_address(e, node, 1);
    if (is_immediate(value, type)) {
        asm_with_immediate(&e->as, size == 1 ? X_STORE_BYTE_IMMEDIATE : prefix | X_STORE_IMMEDIATE,
                           width_of(type), 0, address, value->immediate, size);
        return;
    }
    uint32_t encoding = ir_is_float(type) ? scalar_prefix(type) | X_FLOAT_STORE
                        : size == 1       ? X_STORE_BYTE
                                          : prefix | X_STORE;
    asm_op(&e->as, encoding, size == 1 ? BYTE_REGISTERS : width_of(type), use_register(&e->allocator, value),
           address);
}

SlowPath *add_slow_path(Emitter *e, const IrNode *node, ConditionCode condition, Register object)
{
    SlowPath path = {
        .node = node, .entry = asm_new_label(&e->as), .resume = asm_new_label(&e->as), .object = object};
    asm_jump(&e->as, condition, path.entry);
    ARENA_PUSH(e->as.arena, &e->slow_paths, path);
    return &VECTOR_LAST(&e->slow_paths);
}

void emit_allocate(Emitter *e, const IrNode *node)
{
    Assembler *as = &e->as;
    Register base = use_register(&e->allocator, node->inputs[0]), cell = define_register(&e->allocator, node);
    int32_t run = e->allocator.fn->heap_offset +
                  (int32_t)(offsetof(Heap, runs) + (size_t)node->immediate / 8 * sizeof(FreeRun));
    Operand cursor = in_memory(base, run + (int32_t)offsetof(FreeRun, cursor));
    asm_op(as, X_LOAD, WIDE, cell, cursor);
    asm_op(as, X_CMP, WIDE, cell, in_memory(base, run + (int32_t)offsetof(FreeRun, end)));
    SlowPath *path = add_slow_path(e, node, CC_E, cell);
    asm_op(as, X_LEA, WIDE, SCRATCH, in_memory(cell, (int32_t)node->immediate));
    asm_op(as, X_STORE, WIDE, SCRATCH, cursor);
    asm_bind(as, path->resume);
}

static void test_gc_bit(Assembler *as, Register cell, uint8_t bit)
{
    asm_with_immediate(as, X_UNARY_BYTE, 0, UNARY_TEST, in_memory(cell, offsetof(Cell, gc)), bit, 1);
}

void emit_barrier(Emitter *e, const IrNode *node)
{
    Register owner = use_register(&e->allocator, node->inputs[0]);
    Operand value = use_operand(e, node->inputs[1]), slot = use_address(e, node, 2);
    test_gc_bit(&e->as, owner, GC_CLEAN);
    SlowPath *path = add_slow_path(e, node, CC_NE, owner);
    path->value = value;
    path->slot = slot;
    asm_bind(&e->as, path->resume);
}

static Operand guard_field(Emitter *e, size_t offset)
{
    uintptr_t address = (uintptr_t)e->allocator.fn->guard + offset;
    if (code_space_reaches(e->space, address))
        return at_address((intptr_t)address);
    if (fits_int32((int64_t)address))
        return in_memory(NO_REGISTER, (int32_t)address);
    asm_load_immediate(&e->as, SCRATCH, address);
    return in_memory(SCRATCH, 0);
}

void emit_guard_check(Emitter *e, const IrNode *node)
{
    if (node->op == IR_POLL)
        asm_alu_immediate(&e->as, X_CMP, 0, guard_field(e, offsetof(Guard, interrupts)), 0);
    else
        asm_op(&e->as, X_CMP, WIDE, RSP, guard_field(e, offsetof(Guard, stack_limit)));
    SlowPath *path = add_slow_path(e, node, node->op == IR_POLL ? CC_NE : CC_B, NO_REGISTER);
    path->exit = exit_label(e, node);
    asm_bind(&e->as, path->resume);
}

void note_call_site(Emitter *e, uint32_t tag)
{
    if (tag)
        ARENA_PUSH(e->as.arena, &e->as.sites, (Site){asm_here(&e->as), tag});
}

void emit_preserving_call(Emitter *e, const void *target, uint32_t pushed, uint32_t tag)
{
    if (code_space_reaches(e->space, (uintptr_t)target))
        asm_op(&e->as, X_LEA, WIDE, SCRATCH, at_address((intptr_t)target));
    else
        asm_load_immediate(&e->as, SCRATCH, (uintptr_t)target);
    asm_call(&e->as, e->space->preserving_stub);
    note_call_site(e, tag);
    if (pushed)
        asm_alu_immediate(&e->as, X_ADD, WIDE, in_register(RSP), 8 * (int32_t)pushed);
}

static void push_heap(Emitter *e)
{
    const IrFunction *fn = e->allocator.fn;
    asm_op(&e->as, X_INDIRECT, 0, INDIRECT_PUSH,
           asm_constant(&e->as, (uint64_t)(fn->heap_base->immediate + fn->heap_offset)));
}

static void emit_slow_allocation(Emitter *e, const SlowPath *path)
{
    enum { PUSH_IMMEDIATE = 0x68 };
    asm_bytes(&e->as, (uint64_t)path->node->immediate << 8 | PUSH_IMMEDIATE, 5);
    push_heap(e);
    emit_preserving_call(e, heap_alloc_slow, 2, 0);
    asm_op(&e->as, X_LOAD, WIDE, path->object, in_register(SCRATCH));
}

static void emit_slow_barrier(Emitter *e, const SlowPath *path)
{
    Assembler *as = &e->as;
    asm_op(as, X_LOAD, WIDE, SCRATCH, path->value);
    asm_op(as, X_TEST, WIDE, SCRATCH, asm_constant(as, NON_REFERENCE_BITS));
    asm_jump(as, CC_NE, path->resume);
    asm_op(as, X_TEST, WIDE, SCRATCH, in_register(SCRATCH));
    asm_jump(as, CC_E, path->resume);
    asm_op(as, X_MOVZX_BYTE, 0, SCRATCH, in_memory(SCRATCH, offsetof(Cell, gc)));
    asm_alu_immediate(as, X_AND, 0, in_register(SCRATCH), GC_OLD);
    asm_op(as, X_TEST_BYTE, BYTE_REGISTERS, SCRATCH, in_memory(path->object, offsetof(Cell, gc)));
    asm_jump(as, CC_NE, path->resume);
    asm_op(as, X_LEA, WIDE, SCRATCH, path->slot);
    asm_stack_op(as, X_PUSH, SCRATCH);
    asm_stack_op(as, X_PUSH, path->object);
    push_heap(e);
    emit_preserving_call(e, heap_record_slot, 3, 0);
}

static void emit_slow_poll(Emitter *e, const SlowPath *path)
{
    const IrFunction *fn = e->allocator.fn;
    asm_op(&e->as, X_INDIRECT, 0, INDIRECT_PUSH, asm_constant(&e->as, (uintptr_t)fn->guard));
    emit_preserving_call(e, fn->handle_interrupts, 1, path->node->exit->id);
    asm_op(&e->as, X_TEST_BYTE, BYTE_REGISTERS, SCRATCH, in_register(SCRATCH));
    asm_jump(&e->as, CC_E, path->exit);
}

void emit_slow_path(Emitter *e, const SlowPath *path)
{
    asm_bind(&e->as, path->entry);
    switch (path->node->op) {
    case IR_DECODE_NUMBER:
        asm_op(&e->as, X_XORPS, 0, path->object, in_register(path->object));
        asm_op(&e->as, PREFIX_F2 | X_INT_TO_FLOAT, 0, path->object, path->value);
        break;
    case IR_CHECK_STACK:
        // The frame may reach past the stack's end, so all but its saved registers is given back.
        asm_op(&e->as, X_LEA, WIDE, RSP, in_memory(RBP, -(int32_t)ALIGN_UP(8 * CALLEE_SAVED_COUNT, 16)));
        asm_jump(&e->as, CC_ALWAYS, path->exit);
        return;
    case IR_POLL: emit_slow_poll(e, path); break;
    case IR_ALLOCATE: emit_slow_allocation(e, path); break;
    default: emit_slow_barrier(e, path);
    }
    asm_jump(&e->as, CC_ALWAYS, path->resume);
}
