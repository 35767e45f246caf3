// emit.h: selects x86-64 instructions for the SSA form, allocating registers as it goes.
#pragma once

#include "codegen/allocator.h"
#include "codegen/x64/assembler.h"

// The rare part of an allocation, barrier, decoding or check of the guard, which is written after all blocks.
typedef struct {
    const IrNode *node;
    Label entry, resume, exit;
    Register object;
    Operand value, slot;
} SlowPath;

typedef struct {
    CodeExit exit;
    Label label;
} PendingExit;

typedef struct {
    uint32_t size, frame_size, exit_offset;
    RegisterSet saved;
    struct Heap *heap;
} CodeLayout;

typedef struct Emitter {
    Allocator allocator; // first, so that target_move() finds the rest
    Assembler as;
    const CodeSpace *space;
    VECTOR(SlowPath) slow_paths;
    VECTOR(PendingExit) exits;
    VECTOR(ValueLocation) locations;
    VECTOR(uint64_t) exit_constants;
    uint32_t *exit_constant_numbers; // by node id, plus one
    CodeLayout layout;               // once all is emitted
} Emitter;

// emit.c. Null if the function is too large.
Emitter *emit_function(const CodeSpace *space, IrFunction *fn);
MachineCode *install_emitted_code(CodeSpace *space, const Emitter *e);
// A label that takes the node's exit, with the values where they are now.
Label exit_label(Emitter *e, const IrNode *node);

// operands.c
static inline uint32_t width_of(IrType type) { return type == IR_I64 ? WIDE : 0; }
static inline uint32_t scalar_prefix(IrType type)
{
    return type == IR_F32 ? PREFIX_F3 : type == IR_F64 ? PREFIX_F2 : 0;
}
// Whether `node` can be the 32-bit immediate of an operation on `type`.
bool is_immediate(const IrNode *node, IrType type);
// A register or memory operand: a spill slot, a constant, or the address of a folded load.
Operand use_operand(Emitter *e, const IrNode *node);
// The address whose base is input number `base` of `node`.
Operand use_address(Emitter *e, const IrNode *node, uint32_t base);

// arithmetic.c
void emit_arithmetic(Emitter *e, const IrNode *node);

// vector.c
void emit_machine_instruction(Emitter *e, const IrNode *node);

// compare.c
void emit_set(Emitter *e, const IrNode *node);
void emit_select(Emitter *e, const IrNode *node);
// Compares, and returns what to pass to emit_jump_if().
IrCondition emit_compare(Emitter *e, const IrNode *node);
void emit_jump_if(Emitter *e, IrCondition condition, Label target);

// memory.c
void emit_load(Emitter *e, const IrNode *node);
void emit_store(Emitter *e, const IrNode *node);
void emit_allocate(Emitter *e, const IrNode *node);
void emit_barrier(Emitter *e, const IrNode *node);
// IR_POLL or IR_CHECK_STACK.
void emit_guard_check(Emitter *e, const IrNode *node);
// Jumps to it on the condition. The caller binds `resume`.
SlowPath *add_slow_path(Emitter *e, const IrNode *node, ConditionCode condition, Register object);
void emit_slow_path(Emitter *e, const SlowPath *path);
// Calls `target` with the `pushed` arguments on top of the stack. The result is in the scratch register.
void emit_preserving_call(Emitter *e, const void *target, uint32_t pushed, uint32_t tag);
void note_call_site(Emitter *e, uint32_t tag);
