// numeric.c: scalar arithmetic, comparisons, conversions and select.
#include "codegen/vector.h"
#include "wasm/body.h"
#include "wasm/opcodes.h"

static void translate_comparison(Body *b, ValType type, IrCondition condition)
{
    IrNode *right = pop(b, type), *left = pop(b, type);
    push(b, WASM_I32, BUILD(b, ir_set(b->fn, ir_test(condition, left, right))));
}

// `position` counts from eqz.
static void translate_integer_test(Body *b, ValType type, unsigned position)
{
    static const uint8_t conditions[] = {IR_EQ,    IR_EQ, IR_NE,       IR_LT, IR_BELOW,   IR_GT,
                                         IR_ABOVE, IR_LE, IR_BELOW_EQ, IR_GE, IR_ABOVE_EQ};
    if (position == 0)
        push(b, type, BUILD(b, default_node(b, type)));
    translate_comparison(b, type, conditions[position]);
}

static IrNode *divide(Body *b, IrOp op, IrNode *x, IrNode *y)
{
    IrFunction *fn = b->fn;
    trap_unless(b, ir_test_immediate(fn, IR_NE, y, 0),
                op == IR_DIV || op == IR_UDIV ? TRAP_DIVIDE_BY_ZERO : TRAP_REMAINDER_BY_ZERO);
    if (op == IR_REM) {
        y = ir_select(fn, ir_test_immediate(fn, IR_EQ, y, -1), ir_constant(fn, y->type, 1), y);
    } else if (op == IR_DIV && (!ir_is_constant(y) || y->immediate == -1)) {
        IrNode *from_least = ir_binary_immediate(fn, IR_XOR, x, x->type == IR_I32 ? INT32_MIN : INT64_MIN);
        trap_unless(b,
                    ir_test_immediate(fn, IR_NE,
                                      ir_binary(fn, IR_OR, from_least, ir_binary_immediate(fn, IR_ADD, y, 1)),
                                      0),
                    TRAP_DIVISION_OVERFLOW);
    }
    return ir_binary(fn, op, x, y);
}

// `position` counts from clz. `y` is null for the first three.
static IrNode *integer_operation(Body *b, unsigned position, IrNode *x, IrNode *y)
{
    enum { CLZ, CTZ, POPCOUNT, ROTATE_LEFT = 16 };
    static const uint8_t ops[] = {0,       0,      0,     IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_UDIV, IR_REM,
                                  IR_UREM, IR_AND, IR_OR, IR_XOR, IR_SHL, IR_SAR, IR_SHR, 0,       IR_ROR};
    IrFunction *fn = b->fn;
    switch (position) {
    case CLZ: return ir_unary(fn, IR_CLZ, x);
    case CTZ: return ir_count_trailing_zeros(fn, x);
    case POPCOUNT: return ir_popcount(fn, x);
    case ROTATE_LEFT: return ir_binary(fn, IR_ROR, x, ir_unary(fn, IR_NEG, y));
    default:
        return ops[position] >= IR_DIV && ops[position] <= IR_UREM ? divide(b, ops[position], x, y)
                                                                   : ir_binary(fn, ops[position], x, y);
    }
}

static IrNode *copy_sign(IrFunction *fn, IrNode *x, IrNode *y)
{
    IrType bits = x->type == IR_F32 ? IR_I32 : IR_I64;
    int64_t sign = bits == IR_I32 ? INT32_MIN : INT64_MIN;
    IrNode *magnitude = ir_binary_immediate(fn, IR_AND, ir_convert(fn, IR_BITCAST, bits, x), ~sign);
    return ir_convert(fn, IR_BITCAST, x->type,
                      ir_binary(fn, IR_OR, magnitude,
                                ir_binary_immediate(fn, IR_AND, ir_convert(fn, IR_BITCAST, bits, y), sign)));
}

// `position` counts from abs. `y` is null for the first seven.
static IrNode *float_operation(Body *b, unsigned position, IrNode *x, IrNode *y)
{
    enum { MINIMUM = 11, MAXIMUM, COPY_SIGN };
    static const uint8_t ops[] = {IR_ABS,  IR_NEG, IR_CEIL, IR_FLOOR, IR_TRUNC, IR_NEAREST,
                                  IR_SQRT, IR_ADD, IR_SUB,  IR_MUL,   IR_DIV};
    if (position == COPY_SIGN)
        return copy_sign(b->fn, x, y);
    if (position >= MINIMUM)
        return ir_vector(b->fn, position == MAXIMUM ? VECTOR_MAX_S : VECTOR_MIN_S,
                         x->type == IR_F32 ? LANES_F32 : LANES_F64, x, y, NULL);
    return y ? ir_binary(b->fn, ops[position], x, y) : ir_unary(b->fn, ops[position], x);
}

static void translate_arithmetic(Body *b, ValType type, unsigned position)
{
    bool is_integer = type >= WASM_I64;
    IrNode *y = position >= (is_integer ? 3 : 7) ? pop(b, type) : NULL, *x = pop(b, type);
    push(b, type, BUILD(b, (is_integer ? integer_operation : float_operation)(b, position, x, y)));
}

// What surely fits a signed 64-bit conversion takes that; the rest goes to C.
static IrNode *truncate_float(Body *b, IrNode *x, uint32_t how)
{
    IrFunction *fn = b->fn;
    double high = how & TRUNCATE_TO_64 ? 0x1p63 : how & TRUNCATE_UNSIGNED ? 0x1p32 : 0x1p31;
    if (x->type == IR_F32)
        x = ir_convert(fn, IR_CONVERT_FLOAT, IR_F64, x);
    IrBlock *extreme = ir_new_cold_block(fn), *done = ir_new_block(fn);
    ir_jump_if(fn, ir_test(IR_NOT_FLT, x, ir_f64(fn, high)), extreme);
    ir_jump_if(fn, ir_test(IR_NOT_FGT, x, ir_f64(fn, how & TRUNCATE_UNSIGNED ? -1 : -high)), extreme);
    ir_jump_with(fn, done, ir_convert(fn, IR_FLOAT_TO_INT, IR_I64, x));
    ir_bind(fn, extreme);
    ir_jump_with(
        fn, done,
        call_trapping(b, wasm_truncate, IR_I64, NODES(pointer_node(b, b->iso), x, ir_i32(fn, (int32_t)how))));
    IrNode *result = ir_bind_value(fn, done, IR_I64);
    return how & TRUNCATE_TO_64 || !is_live(b) ? result : ir_convert(fn, IR_WRAP, IR_I32, result);
}

void translate_truncation(Body *b, ValType from, uint32_t how)
{
    IrNode *x = pop(b, from);
    push(b, how & TRUNCATE_TO_64 ? WASM_I64 : WASM_I32, BUILD(b, truncate_float(b, x, how)));
}

// A number with its top bit set is halved, keeping the lost bit for the rounding, and doubled again.
static IrNode *convert_unsigned(Body *b, IrType to, IrNode *x)
{
    IrFunction *fn = b->fn;
    if (x->type == IR_I32)
        return ir_convert(fn, IR_INT_TO_FLOAT, to, widened(b, x));
    IrBlock *done = ir_new_block(fn);
    ir_jump_with_if(fn, ir_test_immediate(fn, IR_GE, x, 0), done, ir_convert(fn, IR_INT_TO_FLOAT, to, x));
    IrNode *half = ir_convert(
        fn, IR_INT_TO_FLOAT, to,
        ir_binary(fn, IR_OR, ir_binary_immediate(fn, IR_SHR, x, 1), ir_binary_immediate(fn, IR_AND, x, 1)));
    ir_jump_with(fn, done, ir_binary(fn, IR_ADD, half, half));
    return ir_bind_value(fn, done, to);
}

static void translate_conversion(Body *b, unsigned position)
{
    enum { I32 = WASM_I32, I64 = WASM_I64, F32 = WASM_F32, F64 = WASM_F64 };
    // clang-format off
    static const struct { uint8_t to, from, op, is_unsigned; } conversions[] = {
        {I32, I64, IR_WRAP, 0},
        {I32, F32, IR_FLOAT_TO_INT, 0}, {I32, F32, IR_FLOAT_TO_INT, 1}, {I32, F64, IR_FLOAT_TO_INT, 0}, {I32, F64, IR_FLOAT_TO_INT, 1},
        {I64, I32, IR_SIGN_EXTEND, 0}, {I64, I32, IR_ZERO_EXTEND, 0},
        {I64, F32, IR_FLOAT_TO_INT, 0}, {I64, F32, IR_FLOAT_TO_INT, 1}, {I64, F64, IR_FLOAT_TO_INT, 0}, {I64, F64, IR_FLOAT_TO_INT, 1},
        {F32, I32, IR_INT_TO_FLOAT, 0}, {F32, I32, IR_INT_TO_FLOAT, 1}, {F32, I64, IR_INT_TO_FLOAT, 0}, {F32, I64, IR_INT_TO_FLOAT, 1},
        {F32, F64, IR_CONVERT_FLOAT, 0},
        {F64, I32, IR_INT_TO_FLOAT, 0}, {F64, I32, IR_INT_TO_FLOAT, 1}, {F64, I64, IR_INT_TO_FLOAT, 0}, {F64, I64, IR_INT_TO_FLOAT, 1},
        {F64, F32, IR_CONVERT_FLOAT, 0},
        {I32, F32, IR_BITCAST, 0}, {I64, F64, IR_BITCAST, 0}, {F32, I32, IR_BITCAST, 0}, {F64, I64, IR_BITCAST, 0},
    };
    // clang-format on
    __typeof__(conversions[0]) c = conversions[position];
    if (c.op == IR_FLOAT_TO_INT) {
        translate_truncation(b, c.from, (c.to == I64 ? TRUNCATE_TO_64 : 0) | c.is_unsigned);
        return;
    }
    IrNode *x = pop(b, c.from);
    push(b, c.to,
         BUILD(b, c.is_unsigned ? convert_unsigned(b, ir_type_of(c.to), x)
                                : ir_convert(b->fn, c.op, ir_type_of(c.to), x)));
}

void translate_numeric(Body *b, uint8_t opcode)
{
    static const uint8_t float_conditions[] = {IR_FEQ, IR_NOT_FEQ, IR_FLT, IR_FGT, IR_FLE, IR_FGE},
                         extended_bits[] = {8, 16, 8, 16, 32};
    switch (opcode) {
    case W_I32_EQZ ... W_I64_EQZ - 1: translate_integer_test(b, WASM_I32, opcode - W_I32_EQZ); break;
    case W_I64_EQZ ... W_F32_EQ - 1: translate_integer_test(b, WASM_I64, opcode - W_I64_EQZ); break;
    case W_F32_EQ ... W_F64_EQ - 1:
        translate_comparison(b, WASM_F32, float_conditions[opcode - W_F32_EQ]);
        break;
    case W_F64_EQ ... W_I32_CLZ - 1:
        translate_comparison(b, WASM_F64, float_conditions[opcode - W_F64_EQ]);
        break;
    case W_I32_CLZ ... W_I64_CLZ - 1: translate_arithmetic(b, WASM_I32, opcode - W_I32_CLZ); break;
    case W_I64_CLZ ... W_F32_ABS - 1: translate_arithmetic(b, WASM_I64, opcode - W_I64_CLZ); break;
    case W_F32_ABS ... W_F64_ABS - 1: translate_arithmetic(b, WASM_F32, opcode - W_F32_ABS); break;
    case W_F64_ABS ... W_I32_WRAP - 1: translate_arithmetic(b, WASM_F64, opcode - W_F64_ABS); break;
    case W_I32_WRAP ... W_I32_EXTEND8 - 1: translate_conversion(b, opcode - W_I32_WRAP); break;
    default: {
        ValType type = opcode - W_I32_EXTEND8 < 2 ? WASM_I32 : WASM_I64;
        IrNode *x = pop(b, type);
        push(b, type, BUILD(b, ir_extend_sign(b->fn, x, extended_bits[opcode - W_I32_EXTEND8])));
    }
    }
}

static IrNode *choose(IrFunction *fn, IrNode *condition, IrNode *x, IrNode *y)
{
    IrTest test = ir_test_immediate(fn, IR_NE, condition, 0);
    if (!ir_is_float(x->type))
        return ir_select(fn, test, x, y);
    IrBlock *done = ir_new_block(fn);
    ir_jump_with_if(fn, test, done, x);
    ir_jump_with(fn, done, y);
    return ir_bind_value(fn, done, x->type);
}

void translate_select(Body *b, bool is_typed)
{
    ValType type = is_typed && require(&b->r, read_u32(&b->r) == 1, "invalid result arity")
                       ? read_value_type(&b->r, b->module, 0)
                       : WASM_BOTTOM;
    IrNode *condition = pop(b, WASM_I32);
    StackItem y = pop_any(b), x = pop_any(b);
    if (!is_typed)
        type = x.type == WASM_BOTTOM ? y.type : x.type;
    require(&b->r, is_subtype(x.type, type) && is_subtype(y.type, type) && (is_typed || !is_ref_type(type)),
            "type mismatch in select");
    push(b, type, BUILD(b, choose(b->fn, condition, x.node, y.node)));
}
