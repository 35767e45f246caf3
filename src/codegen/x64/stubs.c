// stubs.c: the two routines that all code in a space shares, both of which save every register.
#include "codegen/x64/assembler.h"

bool target_is_supported(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

// With `stride` 16, whole vectors move.
static void transfer_registers(Assembler *as, RegisterSet set, int32_t stride, bool save)
{
    FOR_EACH_REGISTER(reg, set) {
        Operand slot = in_memory(RSP, (int32_t)reg * stride);
        if (reg >= XMM0)
            asm_op(as, (stride == 8 ? PREFIX_F2 : 0) | (save ? X_FLOAT_STORE : X_FLOAT_LOAD), 0, reg, slot);
        else
            asm_op(as, save ? X_STORE : X_LOAD, WIDE, reg, slot);
    }
}

// Called from a function's row of exits, or by a fault. It returns twice, so that returns stay paired with
// calls: first to its own last instructions, and then to the function's caller.
static void write_exit_stub(Assembler *as, CodeSpace *space)
{
    enum { SIZE = offsetof(SavedRegisters, frame_pointer) };
    Label leave = asm_new_label(as);
    asm_stack_op(as, X_PUSH, RBP);
    asm_op(as, X_LOAD, WIDE, RBP, in_register(RSP));
    asm_alu_immediate(as, X_SUB, WIDE, in_register(RSP), SIZE);
    transfer_registers(as, INTEGER_REGISTERS | FLOAT_REGISTERS, 8, true);
    asm_load_immediate(as, RDI, (uintptr_t)space);
    asm_op(as, X_LOAD, WIDE, RSI, in_register(RSP));
    asm_call(as, code_space_take_exit);
    transfer_registers(as, CALLEE_SAVED, 8, false);
    asm_bytes(as, X_LEAVE, 1);
    asm_stack_op(as, X_POP, SCRATCH);
    asm_op(as, X_INDIRECT, 0, INDIRECT_PUSH, asm_label_address(as, leave));
    asm_bytes(as, X_RET, 1);
    asm_bind(as, leave);
    asm_bytes(as, X_RET << 8 | X_LEAVE, 2);
}

// Calls the function in the scratch register, and leaves its result there. The arguments were pushed from
// last to first, and the caller pops them.
static void write_preserving_stub(Assembler *as)
{
    RegisterSet clobbered = (INTEGER_REGISTERS | FLOAT_REGISTERS) & ~CALLEE_SAVED;
    asm_stack_op(as, X_PUSH, RBP);
    asm_op(as, X_LOAD, WIDE, RBP, in_register(RSP));
    asm_alu_immediate(as, X_SUB, WIDE, in_register(RSP), REGISTER_COUNT * 16);
    asm_alu_immediate(as, X_AND, WIDE, in_register(RSP), -16);
    transfer_registers(as, clobbered, 16, true);
    for (uint32_t i = 0; i < IR_MAX_PRESERVING_ARGUMENTS; i++)
        asm_op(as, X_LOAD, WIDE, argument_register(false, i), in_memory(RBP, 16 + 8 * (int32_t)i));
    asm_op(as, X_INDIRECT, 0, INDIRECT_CALL, in_register(SCRATCH));
    asm_op(as, X_LOAD, WIDE, SCRATCH, in_register(RAX));
    transfer_registers(as, clobbered, 16, false);
    asm_bytes(as, X_RET << 8 | X_LEAVE, 2);
}

bool target_install_stubs(CodeSpace *space)
{
    Arena arena = {.guard = space->guard};
    Assembler as = {.arena = &arena, .space = space};
    write_exit_stub(&as, space);
    CodePoint preserving = asm_here(&as);
    write_preserving_stub(&as);
    space->exit_stub = asm_install(&as, space, asm_lay_out(&as));
    if (space->exit_stub)
        space->preserving_stub = space->exit_stub + asm_offset(&as, preserving);
    arena_free(&arena);
    return space->exit_stub;
}
