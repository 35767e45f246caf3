// arithmetic.c: instructions for arithmetic and conversions.
#include "codegen/x64/emit.h"

static uint32_t binary_encoding(const IrNode *node)
{
    static const uint16_t integer[IR_OP_COUNT] = {
        [IR_ADD] = X_ADD,         [IR_SUB] = X_SUB,         [IR_MUL] = X_IMUL,
        [IR_AND] = X_AND,         [IR_OR] = X_OR,           [IR_XOR] = X_XOR,
        [IR_CHECKED_ADD] = X_ADD, [IR_CHECKED_SUB] = X_SUB, [IR_CHECKED_MUL] = X_IMUL};
    static const uint16_t floating[] = {
        [IR_ADD] = X_FADD, [IR_SUB] = X_FSUB, [IR_MUL] = X_FMUL, [IR_DIV] = X_FDIV};
    return ir_is_float(node->type) ? scalar_prefix(node->type) | floating[node->op] : integer[node->op];
}

static bool can_overwrite(const Allocator *a, const IrNode *node)
{
    return !node->folded && is_in_register(a, node) && dies_here(a, node);
}

// An addition that must keep its first operand needs no move.
static bool emit_add_as_address(Emitter *e, const IrNode *node, const IrNode *left, const IrNode *right)
{
    Allocator *a = &e->allocator;
    bool immediate = is_immediate(right, node->type);
    if (node->op != IR_ADD || ir_is_float(node->type) || !is_in_register(a, left) || dies_here(a, left) ||
        (!immediate && (right->folded || !is_in_register(a, right))))
        return false;
    Operand sum = in_memory(use_register(a, left), immediate ? (int32_t)right->immediate : 0);
    if (!immediate)
        sum.index = use_register(a, right);
    asm_op(&e->as, X_LEA, width_of(node->type), define_over_inputs(a, node), sum);
    return true;
}

static void emit_scaled_add(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    const IrNode *base = node->inputs[0], *shift = node->inputs[1];
    Operand sum = is_immediate(base, node->type) ? in_memory(NO_REGISTER, (int32_t)base->immediate)
                                                 : in_memory(use_register(a, base), 0);
    sum.index = use_register(a, shift->inputs[0]);
    sum.scale = (uint8_t)shift->inputs[1]->immediate;
    asm_op(&e->as, X_LEA, width_of(node->type), define_over_inputs(a, node), sum);
}

static void emit_binary(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    const IrNode *left = node->inputs[0], *right = node->inputs[1];
    uint32_t encoding = binary_encoding(node), width = width_of(node->type);
    if (ir_has(node, IR_COMMUTATIVE) && can_overwrite(a, right) &&
        (!can_overwrite(a, left) || live_value(a, right)->reg == preferred_register(live_value(a, node)))) {
        left = node->inputs[1];
        right = node->inputs[0];
    }
    if (emit_add_as_address(e, node, left, right))
        return;
    if (!is_immediate(right, node->type)) {
        Operand operand = use_operand(e, right);
        asm_op(&e->as, encoding, width, define_from(a, node, left), operand);
    } else if (encoding == X_IMUL) {
        Operand operand = use_operand(e, left);
        asm_with_immediate(&e->as, X_IMUL_IMMEDIATE, width, define_over_inputs(a, node), operand,
                           right->immediate, 4);
    } else {
        asm_alu_immediate(&e->as, encoding, width, in_register(define_from(a, node, left)),
                          (int32_t)right->immediate);
    }
    if (node->exit)
        asm_jump(&e->as, CC_O, exit_label(e, node));
}

static void emit_shift(Emitter *e, const IrNode *node)
{
    static const uint8_t extensions[] = {SHIFT_SHL, SHIFT_SHR, SHIFT_SAR, SHIFT_ROR};
    Allocator *a = &e->allocator;
    const IrNode *count = node->inputs[1];
    uint32_t extension = extensions[node->op - IR_SHL], width = width_of(node->type);
    if (ir_is_constant(count)) {
        Register result = define_from(a, node, node->inputs[0]);
        asm_with_immediate(&e->as, X_SHIFT_IMMEDIATE, width, extension, in_register(result), count->immediate,
                           1);
        return;
    }
    if (location_of(a, count) == RCX) {
        use_register(a, count);
    } else {
        reserve_registers(a, REGISTER_BIT(RCX));
        target_move(a, RCX, location_of(a, count));
    }
    asm_op(&e->as, X_SHIFT, width, extension, in_register(define_from(a, node, node->inputs[0])));
}

static void emit_integer_division(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    bool is_signed = node->op == IR_DIV || node->op == IR_REM;
    uint32_t width = width_of(node->type);
    reserve_registers(a, REGISTER_BIT(RAX) | REGISTER_BIT(RDX));
    Operand divisor = use_operand(e, node->inputs[1]);
    asm_op(&e->as, X_LOAD, width, RAX, use_operand(e, node->inputs[0]));
    if (!is_signed)
        asm_op(&e->as, X_XOR, 0, RDX, in_register(RDX));
    else
        asm_bytes(&e->as, width ? X_SIGN_EXTEND_RAX << 8 | 0x48 : X_SIGN_EXTEND_RAX, width ? 2 : 1);
    asm_op(&e->as, X_UNARY, width, is_signed ? UNARY_IDIV : UNARY_DIV, divisor);
    define_fixed(a, node, node->op == IR_DIV || node->op == IR_UDIV ? RAX : RDX);
}

static void emit_count_leading_zeros(Emitter *e, const IrNode *node)
{
    int32_t top_bit = node->type == IR_I64 ? 63 : 31;
    Operand input = use_operand(e, node->inputs[0]);
    Register result = define_over_inputs(&e->allocator, node);
    asm_op(&e->as, X_BSR, width_of(node->type), result, input);
    asm_op(&e->as, X_CMOV | CC_E, 0, result, asm_constant(&e->as, 2 * (uint64_t)top_bit + 1));
    asm_alu_immediate(&e->as, X_XOR, 0, in_register(result), top_bit);
}

static void emit_sign_change(Emitter *e, const IrNode *node)
{
    Register result = define_from(&e->allocator, node, node->inputs[0]);
    if (!ir_is_float(node->type)) {
        asm_op(&e->as, X_UNARY, width_of(node->type), UNARY_NEG, in_register(result));
        return;
    }
    uint64_t sign = node->type == IR_F64 ? 1ULL << 63 : 1ULL << 31;
    asm_op(&e->as, PREFIX_F2 | X_FLOAT_LOAD, 0, FLOAT_SCRATCH,
           asm_constant(&e->as, node->op == IR_NEG ? sign : sign - 1));
    asm_op(&e->as, node->op == IR_NEG ? X_XORPS : X_ANDPS, 0, result, in_register(FLOAT_SCRATCH));
}

// These instructions keep the rest of their destination, so they work in place to depend on nothing else.
static void emit_float_in_place(Emitter *e, const IrNode *node)
{
    enum { ROUND_QUIETLY = 8 };
    Register result = define_from(&e->allocator, node, node->inputs[0]);
    if (node->op == IR_SQRT || node->op == IR_CONVERT_FLOAT)
        asm_op(&e->as, scalar_prefix(node->operand_type) | (node->op == IR_SQRT ? X_SQRT : X_CONVERT_FLOAT),
               0, result, in_register(result));
    else
        asm_with_immediate(&e->as, node->type == IR_F64 ? X_ROUNDSD : X_ROUNDSS, 0, result,
                           in_register(result), ROUND_QUIETLY | (node->op - IR_NEAREST), 1);
}

static void emit_conversion(Emitter *e, const IrNode *node)
{
    Assembler *as = &e->as;
    IrType from = node->operand_type, to = node->type;
    bool from_float_bits = node->op == IR_BITCAST && ir_is_float(from);
    Operand input = from_float_bits ? in_register(use_register(&e->allocator, node->inputs[0]))
                                    : use_operand(e, node->inputs[0]);
    Register result = define_over_inputs(&e->allocator, node);
    switch (node->op) {
    case IR_SIGN_EXTEND: asm_op(as, X_MOVSXD, WIDE, result, input); break;
    case IR_WRAP: asm_op(as, X_LOAD, 0, result, input); break;
    case IR_FLOAT_TO_INT:
        asm_op(as, scalar_prefix(from) | X_FLOAT_TO_INT, width_of(to), result, input);
        break;
    case IR_INT_TO_FLOAT:
        asm_op(as, X_XORPS, 0, result, in_register(result));
        asm_op(as, scalar_prefix(to) | X_INT_TO_FLOAT, width_of(from), result, input);
        break;
    default:
        if (from_float_bits)
            asm_op(as, X_MOVQ_FROM_FLOAT, width_of(to), input.base, in_register(result));
        else
            asm_op(as, X_MOVQ_TO_FLOAT, width_of(from), result, input);
    }
}

static void emit_encode_number(Emitter *e, const IrNode *node)
{
    Register number = use_register(&e->allocator, node->inputs[0]);
    Operand tag = use_operand(e, node->inputs[1]);
    Register word = define_register(&e->allocator, node);
    asm_op(&e->as, X_MOVQ_FROM_FLOAT, WIDE, number, in_register(word));
    asm_op(&e->as, X_SUB, WIDE, word, tag);
}

static void emit_decode_number(Emitter *e, const IrNode *node)
{
    Assembler *as = &e->as;
    Register word = use_register(&e->allocator, node->inputs[0]);
    Register tag = use_register(&e->allocator, node->inputs[1]);
    Register result = define_register(&e->allocator, node);
    asm_op(as, X_CMP, WIDE, word, in_register(tag));
    SlowPath *path = add_slow_path(e, node, CC_AE, result);
    path->value = in_register(word);
    asm_op(as, X_LEA, WIDE, SCRATCH, (Operand){OPERAND_MEMORY, word, .index = tag});
    asm_op(as, X_MOVQ_TO_FLOAT, WIDE, result, in_register(SCRATCH));
    asm_bind(as, path->resume);
}

void emit_arithmetic(Emitter *e, const IrNode *node)
{
    switch (node->op) {
    case IR_DIV ... IR_UREM: (ir_is_float(node->type) ? emit_binary : emit_integer_division)(e, node); break;
    case IR_SHL ... IR_ROR: emit_shift(e, node); break;
    case IR_ENCODE_NUMBER: emit_encode_number(e, node); break;
    case IR_DECODE_NUMBER: emit_decode_number(e, node); break;
    case IR_SWAP_BYTES:
        asm_swap_bytes(&e->as, width_of(node->type), define_from(&e->allocator, node, node->inputs[0]));
        break;
    case IR_CLZ: emit_count_leading_zeros(e, node); break;
    case IR_NEG:
    case IR_ABS: emit_sign_change(e, node); break;
    case IR_SQRT ... IR_TRUNC:
    case IR_CONVERT_FLOAT: emit_float_in_place(e, node); break;
    case IR_SIGN_EXTEND ... IR_FLOAT_TO_INT:
    case IR_BITCAST: emit_conversion(e, node); break;
    default:
        (node->inputs[1]->folded && node->inputs[1]->op == IR_SHL ? emit_scaled_add : emit_binary)(e, node);
    }
}
