// operands.c: turns values into operands, and moves them between registers and slots.
#include "codegen/x64/emit.h"

// The slots of vectors are aligned.
static Operand operand_at(const Allocator *allocator, Location location)
{
    uint32_t slot = location - REGISTER_COUNT;
    return is_register(location)
               ? in_register(location)
               : in_memory(RBP, slot_offset(allocator->fn->has_vectors ? 2 * slot + 2 : slot));
}

static bool is_float_register(Location location) { return location >= XMM0 && location <= XMM15; }

void target_move(Allocator *allocator, Location to, Location from)
{
    Assembler *as = &((Emitter *)allocator)->as;
    uint32_t spill_prefix = allocator->fn->has_vectors ? 0 : PREFIX_F2;
    if (to == from)
        return;
    if (!is_register(to) && !is_register(from)) {
        target_move(allocator, FLOAT_SCRATCH, from);
        from = FLOAT_SCRATCH;
    }
    if (is_float_register(to) && is_register(from))
        asm_op(as, is_float_register(from) ? X_MOVAPS : X_MOVQ_TO_FLOAT, is_float_register(from) ? 0 : WIDE,
               to, in_register(from));
    else if (is_float_register(to))
        asm_op(as, spill_prefix | X_FLOAT_LOAD, 0, to, operand_at(allocator, from));
    else if (is_float_register(from))
        asm_op(as, is_register(to) ? X_MOVQ_FROM_FLOAT : spill_prefix | X_FLOAT_STORE,
               is_register(to) ? WIDE : 0, from, operand_at(allocator, to));
    else if (is_register(to))
        asm_op(as, X_LOAD, WIDE, to, operand_at(allocator, from));
    else
        asm_op(as, X_STORE, WIDE, from, operand_at(allocator, to));
}

static uint64_t bits_of(const IrNode *constant)
{
    return constant->type == IR_I32 || constant->type == IR_F32 ? (uint32_t)constant->immediate
                                                                : (uint64_t)constant->immediate;
}

static void materialize_vector(Allocator *allocator, Location to, const uint64_t halves[2])
{
    Assembler *as = &((Emitter *)allocator)->as;
    Register reg = is_register(to) ? to : FLOAT_SCRATCH;
    if (halves[0] || halves[1])
        asm_op(as, X_MOVAPS, 0, reg, asm_vector_constant(as, halves));
    else
        asm_op(as, X_XORPS, 0, reg, in_register(reg));
    target_move(allocator, to, reg);
}

void target_materialize(Allocator *allocator, Location to, const IrNode *floating)
{
    Assembler *as = &((Emitter *)allocator)->as;
    if (floating->op == IR_VECTOR_CONSTANT) {
        materialize_vector(allocator, to, floating->halves);
        return;
    }
    uint64_t bits = bits_of(floating);
    if (!is_register(to) && ir_is_constant(floating) && fits_int32((int64_t)bits)) {
        asm_with_immediate(as, X_STORE_IMMEDIATE, WIDE, 0, operand_at(allocator, to), (int64_t)bits, 4);
        return;
    }
    Register reg = is_register(to) ? to : SCRATCH;
    if (floating->op == IR_STACK_ADDRESS)
        asm_op(as, X_LEA, WIDE, reg, in_memory(RSP, (int32_t)bits));
    else if (!bits)
        asm_op(as, is_float_register(reg) ? X_XORPS : X_XOR, 0, reg, in_register(reg));
    else if (is_float_register(reg))
        asm_op(as, PREFIX_F2 | X_FLOAT_LOAD, 0, reg, asm_constant(as, bits));
    else
        asm_load_immediate(as, reg, bits);
    target_move(allocator, to, reg);
}

bool is_immediate(const IrNode *node, IrType type)
{
    return ir_is_constant(node) && !ir_is_float(type) &&
           (type == IR_I32 || fits_int32((int64_t)bits_of(node)));
}

Operand use_operand(Emitter *e, const IrNode *node)
{
    if (node->folded)
        return use_address(e, node, 0);
    if (ir_is_constant(node) && !is_in_register(&e->allocator, node))
        return asm_constant(&e->as, bits_of(node));
    if (node->op == IR_VECTOR_CONSTANT && !is_in_register(&e->allocator, node))
        return asm_vector_constant(&e->as, node->halves);
    return operand_at(&e->allocator, use_anywhere(&e->allocator, node));
}

Operand use_address(Emitter *e, const IrNode *node, uint32_t base_input)
{
    const IrNode *base = node->inputs[base_input];
    bool indexed = node->input_count > base_input + 1;
    int64_t absolute = (int64_t)((uint64_t)base->immediate + (uint64_t)node->immediate);
    Operand address = {OPERAND_MEMORY, RSP, NO_REGISTER, node->scale, .offset = node->immediate};
    if (base->op == IR_STACK_ADDRESS) {
        address.offset = absolute;
    } else if (!indexed && ir_is_constant(base) && code_space_reaches(e->space, (uintptr_t)absolute)) {
        address = at_address(absolute);
    } else if (ir_is_constant(base) && fits_int32(absolute)) {
        address.base = NO_REGISTER;
        address.offset = absolute;
    } else {
        address.base = use_register(&e->allocator, base);
    }
    if (indexed) {
        bool serves_as_base = address.base == NO_REGISTER && !address.scale;
        *(serves_as_base ? &address.base : &address.index) =
            use_register(&e->allocator, node->inputs[base_input + 1]);
    }
    address.tag = ir_may_fault(node) ? node->tag : 0;
    return address;
}
