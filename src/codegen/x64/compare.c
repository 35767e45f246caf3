// compare.c: comparisons, fused with the jump, move or flag that uses them.
#include "codegen/x64/emit.h"

// Float equality also depends on the parity flag. The less-than conditions never get here: they are swapped.
static ConditionCode condition_code(IrCondition condition)
{
    static const uint8_t codes[IR_CONDITION_COUNT] = {
        [IR_EQ] = CC_E,      [IR_LT] = CC_L,  [IR_GT] = CC_G,  [IR_BELOW] = CC_B, [IR_ABOVE] = CC_A,
        [IR_NO_BITS] = CC_E, [IR_FEQ] = CC_E, [IR_FGT] = CC_A, [IR_FGE] = CC_AE,  [IR_ORDERED] = CC_NP};
    return codes[condition & ~1] ^ (condition & 1);
}

static IrCondition compare_floats(Emitter *e, IrTest test, IrType type)
{
    IrCondition positive = test.condition & ~1;
    if (positive == IR_FLT || positive == IR_FLE)
        test = (IrTest){ir_swap_condition(test.condition), test.b, test.a};
    Register left = use_register(&e->allocator, test.a);
    asm_op(&e->as, (type == IR_F64 ? PREFIX_66 : 0) | X_UCOMIS, 0, left, use_operand(e, test.b));
    return test.condition;
}

static void compare_with_immediate(Emitter *e, IrTest test, uint32_t width)
{
    Assembler *as = &e->as;
    int32_t immediate = (int32_t)test.b->immediate;
    bool is_byte = test.a->folded && test.a->access == MEM_U8;
    Operand left = use_operand(e, test.a);
    if ((test.condition & ~1) == IR_NO_BITS) {
        if ((uint32_t)immediate <= UINT8_MAX)
            asm_with_immediate(as, X_UNARY_BYTE, BYTE_REGISTERS, UNARY_TEST, left, immediate, 1);
        else
            asm_with_immediate(as, X_UNARY, width, UNARY_TEST, left, immediate, 4);
    } else if (is_byte) {
        asm_with_immediate(as, X_ALU_BYTE, 0, X_CMP >> 3, left, immediate, 1);
    } else if (!immediate && left.kind == OPERAND_REGISTER) {
        asm_op(as, X_TEST, width, left.base, left);
    } else {
        asm_alu_immediate(as, X_CMP, width, left, immediate);
    }
}

IrCondition emit_compare(Emitter *e, const IrNode *node)
{
    IrTest test = ir_test_of(node);
    IrType type = node->operand_type;
    if (ir_is_float(type))
        return compare_floats(e, test, type);
    if (is_immediate(test.b, type)) {
        compare_with_immediate(e, test, width_of(type));
        return test.condition;
    }
    bool left_in_memory = test.a->folded || (!test.b->folded && !is_in_register(&e->allocator, test.a) &&
                                             is_in_register(&e->allocator, test.b));
    if (left_in_memory)
        test = (IrTest){ir_swap_condition(test.condition), test.b, test.a};
    Operand right = use_operand(e, test.b);
    bool is_stack_pointer = test.a->op == IR_STACK_ADDRESS && !test.a->immediate;
    Register left = is_stack_pointer ? RSP : use_register(&e->allocator, test.a);
    asm_op(&e->as, (test.condition & ~1) == IR_NO_BITS ? X_TEST : X_CMP, width_of(type), left, right);
    return test.condition;
}

void emit_jump_if(Emitter *e, IrCondition condition, Label target)
{
    if (condition == IR_FEQ) {
        Label unordered = asm_new_label(&e->as);
        asm_jump(&e->as, CC_P, unordered);
        asm_jump(&e->as, CC_E, target);
        asm_bind(&e->as, unordered);
        return;
    }
    if (condition == IR_NOT_FEQ)
        asm_jump(&e->as, CC_P, target);
    asm_jump(&e->as, condition_code(condition), target);
}

// Leaves the outcome in the low byte of `reg`.
static void set_byte(Emitter *e, IrCondition condition, Register reg)
{
    asm_op(&e->as, X_SET | condition_code(condition), BYTE_REGISTERS, 0, in_register(reg));
    if ((condition & ~1) != IR_FEQ)
        return;
    asm_op(&e->as, X_SET | (condition == IR_FEQ ? CC_NP : CC_P), BYTE_REGISTERS, 0, in_register(SCRATCH));
    asm_op(&e->as, condition == IR_FEQ ? X_AND : X_OR, 0, reg, in_register(SCRATCH));
}

// Finding a register for the result can only spill, which leaves the flags alone.
void emit_set(Emitter *e, const IrNode *node)
{
    IrCondition condition = emit_compare(e, node);
    Register result = define_over_inputs(&e->allocator, node);
    set_byte(e, condition, result);
    asm_op(&e->as, X_MOVZX_BYTE, BYTE_REGISTERS, result, in_register(result));
}

void emit_select(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    Register choices[] = {use_register(a, node->inputs[2]), use_register(a, node->inputs[3])};
    IrCondition condition = emit_compare(e, node);
    // Unequal floats take two moves, so that case is always the one that moves.
    bool moves_on_failure = condition == IR_FEQ;
    condition ^= moves_on_failure;
    Register result = define_from(a, node, node->inputs[moves_on_failure ? 2 : 3]);
    Operand moved = in_register(choices[moves_on_failure]);
    asm_op(&e->as, X_CMOV | condition_code(condition), WIDE, result, moved);
    if (condition == IR_NOT_FEQ)
        asm_op(&e->as, X_CMOV | CC_P, WIDE, result, moved);
}
