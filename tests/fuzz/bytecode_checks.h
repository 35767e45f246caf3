// bytecode_checks.h: ends the process unless bytecode keeps the invariants of bytecode/opcodes.h.
#pragma once

#include <stdlib.h>

#include "bytecode/liveness.h"
#include "bytecode/unit_image.h"

static inline void check_jump(const Analysis *analysis, uint32_t offset, int32_t distance)
{
    const Bytecode *bytecode = analysis->bytecode;
    uint32_t target = offset + (uint32_t)distance;
    CHECK(target < bytecode->length && instruction_opcode(bytecode->code + target) != OP_Catch);
    for (uint32_t i = analysis->indices[offset] + 1; analysis->has_loops && i < analysis->indices[target];
         i++)
        CHECK(!analysis->loops[i] || analysis->loops[i]->end <= target);
}

static inline void check_instruction(const Analysis *analysis, uint32_t offset)
{
    const Bytecode *bytecode = analysis->bytecode;
    const CodeUnit *pc = bytecode->code + offset;
    const OpInfo *info = &op_info[instruction_opcode(pc)];
    for (int i = 0; i < MAX_OPERANDS; i++) {
        if (info->role[i] == ROLE_DEF || info->role[i] == ROLE_USE)
            CHECK(instruction_operand(pc, i) < bytecode->register_count);
        if (info->role[i] >= ROLE_CONST && info->role[i] <= ROLE_GLOBAL && info->role[i] != ROLE_KEYED)
            CHECK((uint32_t)instruction_operand(pc, i) < bytecode->constant_count);
    }
    if (info->role[0] == ROLE_DEF)
        CHECK(instruction_operand(pc, 0) >= REG_FIRST_PARAMETER || instruction_opcode(pc) == OP_CoerceThis);
    CHECK(info->flow & FLOW_ENDS || offset + instruction_length(pc) < bytecode->length);
    if (has_label(pc))
        check_jump(analysis, offset, label_distance(pc));
    for (size_t i = 0; instruction_opcode(pc) == OP_Switch && i < instruction_items(pc)[-1]; i++)
        check_jump(analysis, offset, read_int32(instruction_items(pc) + 2 * i));
}

static inline void check_bytecode(Guard *guard, const Bytecode *bytecode)
{
    Arena arena = {.guard = guard};
    const Analysis *analysis = analyze_bytecode(&arena, bytecode);
    CHECK(bitset_next(live_before(analysis, 0), REG_FIRST_PARAMETER + bytecode->parameter_count) ==
          BITSET_END);
    for (uint32_t offset = 0; offset < bytecode->length;
         offset += instruction_length(bytecode->code + offset))
        check_instruction(analysis, offset);
    for (uint32_t i = 0; i < bytecode->handler_count; i++)
        CHECK(instruction_opcode(bytecode->code + bytecode->handlers[i].target) == OP_Catch);
    arena_free(&arena);
}

// Compiles and checks `function` and all inside it. Returns the total length of their code.
static inline uint32_t compile_tree(Guard *guard, Unit *unit, FunctionInfo *function)
{
    const Bytecode *bytecode = unit_compile_function(guard, unit, function);
    // Only a lack of stack can fail here: the first pass has found every syntax error.
    CHECK(bytecode || guard->stack_limit);
    if (!bytecode)
        return 0;
    check_bytecode(guard, bytecode);
    uint32_t length = bytecode->length;
    for (uint32_t i = 0; i < bytecode->constant_count; i++)
        if (bytecode->constants[i].kind == CONSTANT_FUNCTION)
            length += compile_tree(guard, unit, bytecode->constants[i].function);
    return length;
}

static inline void free_image(void *bytes, size_t size) { free(bytes); }

// The unit as it comes back from a snapshot. Null if the stack runs out.
static inline Unit *through_image(Guard *guard, Unit *unit)
{
    size_t size;
    FunctionInfo *top_level = unit_top_level(unit);
    uint8_t *bytes = unit_image_write(guard, unit, &top_level, 1, &size);
    if (!bytes)
        return NULL;
    SharedBytes *owner = shared_bytes_new(bytes, size, free_image);
    Unit *opened = unit_image_open(owner, bytes, NULL);
    shared_bytes_release(owner);
    CHECK(unit_image_function(opened, 0) == unit_top_level(opened));
    return opened;
}
