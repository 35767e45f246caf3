// vector.c: vector operations as SSE instructions, each an IR_MACHINE node.
#include "codegen/x64/machine.h"

#define FLOATS(opcode) [LANES_F32] = 0x0F00 | (opcode), P(opcode)

enum { COMPARE_EQ, COMPARE_LT, COMPARE_LE, COMPARE_UNORDERED, COMPARE_NE };

// The operations that are one instruction, by lanes. Shifts take their count in a vector.
static const uint32_t encodings[VECTOR_SELECT][LANES_F64 + 1] = {
    [VECTOR_ABS] = {P38(0x1C), P38(0x1D), P38(0x1E)},
    [VECTOR_SQRT] = {FLOATS(0x51)},
    [VECTOR_EXTEND_LOW_S] = {0, P38(0x20), P38(0x23), P38(0x25)},
    [VECTOR_EXTEND_LOW_U] = {0, P38(0x30), P38(0x33), P38(0x35)},
    [VECTOR_CONVERT_FLOAT] = {[LANES_F32] = P(0x5A), 0x0F5A},
    [VECTOR_CONVERT_S] = {[LANES_F32] = 0x0F5B, PREFIX_F3 | 0x0FE6},
    [VECTOR_BITMASK] = {PMOVMSKB, 0, 0x0F50, P(0x50)},
    [VECTOR_SHL] = {0, P(0xF1), P(0xF2), P(0xF3)},
    [VECTOR_SHR_S] = {0, P(0xE1), P(0xE2)},
    [VECTOR_SHR_U] = {0, P(0xD1), P(0xD2), P(0xD3)},
    [VECTOR_EQ] = {P(0x74), P(0x75), P(0x76), P38(0x29)},
    [VECTOR_GT_S] = {P(0x64), P(0x65), P(0x66), P38(0x37)},
    [VECTOR_AND] = {PAND},
    [VECTOR_OR] = {POR},
    [VECTOR_XOR] = {PXOR},
    [VECTOR_ADD] = {P(0xFC), P(0xFD), P(0xFE), P(0xD4), FLOATS(0x58)},
    [VECTOR_ADD_SAT_S] = {P(0xEC), P(0xED)},
    [VECTOR_ADD_SAT_U] = {P(0xDC), P(0xDD)},
    [VECTOR_SUB] = {P(0xF8), P(0xF9), P(0xFA), P(0xFB), FLOATS(0x5C)},
    [VECTOR_SUB_SAT_S] = {P(0xE8), P(0xE9)},
    [VECTOR_SUB_SAT_U] = {P(0xD8), P(0xD9)},
    [VECTOR_MUL] = {0, P(0xD5), P38(0x40), FLOATS(0x59)},
    [VECTOR_DIV] = {FLOATS(0x5E)},
    [VECTOR_MIN_S] = {P38(0x38), P(0xEA), P38(0x39)},
    [VECTOR_MIN_U] = {P(0xDA), P38(0x3A), P38(0x3B)},
    [VECTOR_MAX_S] = {P38(0x3C), P(0xEE), P38(0x3D)},
    [VECTOR_MAX_U] = {P(0xDE), P38(0x3E), P38(0x3F)},
    [VECTOR_AVERAGE] = {P(0xE0), P(0xE3)},
    [VECTOR_NARROW_S] = {P(0x63), P(0x6B)},
    [VECTOR_NARROW_U] = {P(0x67), P38(0x2B)},
    [VECTOR_DOT] = {[LANES_I32] = PMADDWD},
};

static const uint8_t lane_bits[] = {8, 16, 32, 64, 32, 64};

#define OP(name, lanes, a, b) ir_vector(fn, VECTOR_##name, lanes, a, b, NULL)

// `bits` in every lane.
static IrNode *filled(IrFunction *fn, Lanes lanes, uint64_t bits)
{
    for (unsigned width = lane_bits[lanes]; width < 64; width *= 2)
        bits |= bits << width;
    return ir_vector_constant(fn, bits, bits);
}

static IrNode *zeros(IrFunction *fn) { return ir_vector_constant(fn, 0, 0); }
static IrNode *sign_bits(IrFunction *fn, Lanes lanes)
{
    return filled(fn, lanes, 1ULL << (lane_bits[lanes] - 1));
}
static uint32_t packed(Lanes lanes, uint32_t opcode)
{
    return (lanes == LANES_F64 ? PREFIX_66 : 0) | 0x0F00 | opcode;
}
static IrNode *compare_floats(IrFunction *fn, Lanes lanes, uint8_t predicate, IrNode *a, IrNode *b)
{
    return binary_with(fn, packed(lanes, 0xC2), a, b, predicate);
}

// These give their second operand if either is NaN, or both are zeros.
static IrNode *raw_min(IrFunction *fn, Lanes lanes, IrNode *a, IrNode *b)
{
    return binary(fn, packed(lanes, 0x5D), a, b);
}
static IrNode *raw_max(IrFunction *fn, Lanes lanes, IrNode *a, IrNode *b)
{
    return binary(fn, packed(lanes, 0x5F), a, b);
}

static IrNode *splat(IrFunction *fn, Lanes lanes, IrNode *scalar)
{
    if (ir_is_constant(scalar))
        return filled(fn, lanes, (uint64_t)scalar->immediate & UINT64_MAX >> (64 - lane_bits[lanes]));
    IrNode *vector = lanes >= LANES_F32 ? scalar : ir_vector_from_integer(fn, scalar);
    if (lanes <= LANES_I16)
        return binary(fn, PSHUFB, vector, lanes == LANES_I8 ? zeros(fn) : filled(fn, lanes, 0x0100));
    return unary_with(fn, IR_V128, PSHUFD, vector, lane_bits[lanes] == 32 ? 0 : 0x44);
}

static IrNode *shift(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, IrNode *count)
{
    count = ir_binary_immediate(fn, IR_AND, count, lane_bits[lanes] - 1);
    if (encodings[op][lanes] && ir_is_constant(count)) {
        uint8_t extension = op == VECTOR_SHL ? 6 : op == VECTOR_SHR_S ? 4 : 2;
        Instruction instruction = {
            {P(0x70 + lanes), FORM_SHIFT, extension, 0, true, (uint8_t)count->immediate}};
        return ir_machine(fn, a->type, instruction, a, NULL);
    }
    if (encodings[op][lanes])
        return binary(fn, encodings[op][lanes], a, ir_vector_from_integer(fn, count));
    if (op == VECTOR_SHR_S) {
        IrNode *sign = OP(SHR_U, lanes, sign_bits(fn, lanes), count);
        return OP(SUB, lanes, binary(fn, PXOR, OP(SHR_U, lanes, a, count), sign), sign);
    }
    IrNode *kept = ir_binary(fn, op == VECTOR_SHL ? IR_SHL : IR_SHR, ir_i32(fn, 0xFF), count);
    return binary(fn, PAND, shift(fn, op, LANES_I16, a, count), splat(fn, LANES_I8, kept));
}

static IrNode *shift_by(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, int32_t count)
{
    return shift(fn, op, lanes, a, ir_i32(fn, count));
}

static IrNode *compare(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, IrNode *b)
{
    if (lanes >= LANES_F32) {
        bool is_swapped = op == VECTOR_GT_S || op == VECTOR_GE_S;
        uint8_t predicate = op == VECTOR_EQ     ? COMPARE_EQ
                            : op == VECTOR_NE   ? COMPARE_NE
                            : op <= VECTOR_GT_S ? COMPARE_LT
                                                : COMPARE_LE;
        return compare_floats(fn, lanes, predicate, is_swapped ? b : a, is_swapped ? a : b);
    }
    if (op == VECTOR_NE)
        return OP(NOT, LANES_I8, OP(EQ, lanes, a, b), NULL);
    if ((op - VECTOR_LT_S) % 2) {
        IrNode *flipped = binary(fn, PXOR, a, sign_bits(fn, lanes));
        return ir_vector(fn, op - 1, lanes, flipped, binary(fn, PXOR, b, sign_bits(fn, lanes)), NULL);
    }
    IrNode *greater = op == VECTOR_LE_S ? OP(GT_S, lanes, a, b) : OP(GT_S, lanes, b, a);
    return op == VECTOR_LT_S ? greater : OP(NOT, LANES_I8, greater, NULL);
}

// Both orders together get the sign of zero right. A lane with a NaN becomes all ones, then loses its
// payload.
static IrNode *float_extreme(IrFunction *fn, bool is_min, Lanes lanes, IrNode *a, IrNode *b)
{
    IrNode *one_way = (is_min ? raw_min : raw_max)(fn, lanes, a, b),
           *other_way = (is_min ? raw_min : raw_max)(fn, lanes, b, a);
    IrNode *unordered = compare_floats(fn, lanes, COMPARE_UNORDERED, a, b);
    IrNode *merged = binary(fn, POR, binary(fn, is_min ? POR : PAND, one_way, other_way), unordered);
    IrNode *payload = lanes == LANES_F32 ? shift_by(fn, VECTOR_SHR_U, LANES_I32, unordered, 10)
                                         : shift_by(fn, VECTOR_SHR_U, LANES_I64, unordered, 13);
    return binary(fn, PXOR, merged, payload);
}

static IrNode *count_bits(IrFunction *fn, IrNode *a)
{
    static const uint8_t masks[] = {0x55, 0x33, 0x0F};
    for (int i = 0; i < 3; i++) {
        IrNode *mask = filled(fn, LANES_I8, masks[i]),
               *high = binary(fn, PAND, shift_by(fn, VECTOR_SHR_U, LANES_I16, a, 1 << i), mask);
        a = OP(ADD, LANES_I8, binary(fn, PAND, a, mask), high);
    }
    return a;
}

static IrNode *multiply_i64(IrFunction *fn, IrNode *a, IrNode *b)
{
    IrNode *first = binary(fn, PMULUDQ, shift_by(fn, VECTOR_SHR_U, LANES_I64, a, 32), b);
    IrNode *crossed =
        OP(ADD, LANES_I64, first, binary(fn, PMULUDQ, shift_by(fn, VECTOR_SHR_U, LANES_I64, b, 32), a));
    return OP(ADD, LANES_I64, shift_by(fn, VECTOR_SHL, LANES_I64, crossed, 32), binary(fn, PMULUDQ, a, b));
}

static IrNode *add_pairs(IrFunction *fn, bool is_signed, Lanes lanes, IrNode *a)
{
    IrNode *ones = filled(fn, lanes - 1, 1);
    if (lanes == LANES_I16)
        return binary(fn, PMADDUBSW, is_signed ? ones : a, is_signed ? a : ones);
    if (is_signed)
        return binary(fn, PMADDWD, a, ones);
    return OP(ADD, lanes, shift_by(fn, VECTOR_SHR_U, lanes, a, 16),
              binary(fn, PAND, a, filled(fn, lanes, 0xFFFF)));
}

// Bit patterns.
#define F32_TWO_TO(power) ((127ULL + (power)) << 23)
#define F64_TWO_TO_52 ((1023ULL + 52) << 52)
#define F64_INT32_MAX 0x41DFFFFFFFC00000ULL
#define F64_UINT32_MAX 0x41EFFFFFFFE00000ULL

// The conversions give the least integer for whatever does not fit.
static IrNode *truncate_signed(IrFunction *fn, Lanes lanes, IrNode *a)
{
    a = binary(fn, PAND, a, compare_floats(fn, lanes, COMPARE_EQ, a, a));
    if (lanes == LANES_F64)
        return unary(fn, IR_V128, CVTTPD2DQ, raw_min(fn, lanes, a, filled(fn, lanes, F64_INT32_MAX)));
    return binary(fn, PXOR, unary(fn, IR_V128, CVTTPS2DQ, a),
                  OP(GE_S, lanes, a, filled(fn, lanes, F32_TWO_TO(31))));
}

static IrNode *truncate_unsigned(IrFunction *fn, Lanes lanes, IrNode *a)
{
    a = raw_max(fn, lanes, a, zeros(fn));
    if (lanes == LANES_F64) {
        IrNode *whole = OP(TRUNC, lanes, raw_min(fn, lanes, a, filled(fn, lanes, F64_UINT32_MAX)), NULL);
        return binary_with(fn, SHUFPS, OP(ADD, lanes, whole, filled(fn, lanes, F64_TWO_TO_52)), zeros(fn),
                           0x88);
    }
    IrNode *low = unary(fn, IR_V128, CVTTPS2DQ, a),
           *excess = unary(fn, IR_V128, CVTTPS2DQ, OP(SUB, lanes, a, filled(fn, lanes, F32_TWO_TO(31))));
    IrNode *sum =
        binary(fn, POR, low, binary(fn, PAND, excess, shift_by(fn, VECTOR_SHR_S, LANES_I32, low, 31)));
    return binary(fn, POR, sum, OP(GE_S, lanes, a, filled(fn, lanes, F32_TWO_TO(32))));
}

static IrNode *convert_unsigned(IrFunction *fn, Lanes lanes, IrNode *a)
{
    if (lanes == LANES_F64) {
        IrNode *bias = filled(fn, lanes, F64_TWO_TO_52);
        return OP(SUB, lanes, binary(fn, POR, OP(EXTEND_LOW_U, LANES_I64, a, NULL), bias), bias);
    }
    IrNode *high = OP(CONVERT_S, lanes, shift_by(fn, VECTOR_SHR_U, LANES_I32, a, 16), NULL);
    IrNode *low = OP(CONVERT_S, lanes, binary(fn, PAND, a, filled(fn, lanes, 0xFFFF)), NULL);
    return OP(ADD, lanes, OP(MUL, lanes, high, filled(fn, lanes, F32_TWO_TO(16))), low);
}

static IrNode *absolute(IrFunction *fn, Lanes lanes, IrNode *a)
{
    if (lanes >= LANES_F32)
        return binary(fn, PANDN, sign_bits(fn, lanes), a);
    IrNode *is_negative = OP(GT_S, lanes, zeros(fn), a);
    return OP(SUB, lanes, binary(fn, PXOR, a, is_negative), is_negative);
}

static IrNode *zero_lanes_are(IrFunction *fn, IrCondition condition, int32_t mask, Lanes lanes, IrNode *a)
{
    return ir_set(
        fn, ir_test_immediate(fn, condition, unary(fn, IR_I32, PMOVMSKB, OP(EQ, lanes, a, zeros(fn))), mask));
}

// An index past 15 gets its top bit set, which selects zero.
static IrNode *swizzle(IrFunction *fn, IrNode *a, IrNode *indices)
{
    const uint64_t middle_bits = 0x7070707070707070;
    bool is_ready =
        indices->op == IR_VECTOR_CONSTANT && !((indices->halves[0] | indices->halves[1]) & middle_bits);
    return binary(fn, PSHUFB, a,
                  is_ready ? indices : OP(ADD_SAT_U, LANES_I8, indices, filled(fn, LANES_I8, 0x70)));
}

static IrNode *multiply_extended(IrFunction *fn, VectorOp extend, Lanes lanes, IrNode *a, IrNode *b)
{
    IrNode *left = ir_vector(fn, extend, lanes, a, NULL, NULL),
           *right = ir_vector(fn, extend, lanes, b, NULL, NULL);
    return lanes == LANES_I64 ? binary(fn, extend < VECTOR_EXTEND_LOW_U ? PMULDQ : PMULUDQ, left, right)
                              : OP(MUL, lanes, left, right);
}

static IrNode *compose(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, IrNode *b, IrNode *c)
{
    enum { ROUND_QUIETLY = 8 };
    switch (op) {
    case VECTOR_NOT: return binary(fn, PXOR, a, ir_vector_constant(fn, ~0ULL, ~0ULL));
    case VECTOR_ABS: return absolute(fn, lanes, a);
    case VECTOR_NEG:
        return lanes >= LANES_F32 ? binary(fn, PXOR, a, sign_bits(fn, lanes)) : OP(SUB, lanes, zeros(fn), a);
    case VECTOR_POPCOUNT: return count_bits(fn, a);
    case VECTOR_NEAREST ... VECTOR_TRUNC:
        return unary_with(fn, IR_V128, P3A(lanes == LANES_F32 ? 0x08 : 0x09), a,
                          ROUND_QUIETLY | (op - VECTOR_NEAREST));
    case VECTOR_PAIRWISE_S:
    case VECTOR_PAIRWISE_U: return add_pairs(fn, op == VECTOR_PAIRWISE_S, lanes, a);
    case VECTOR_EXTEND_HIGH_S:
    case VECTOR_EXTEND_HIGH_U:
        return ir_vector(fn, op - 1, lanes, unary_with(fn, IR_V128, PSHUFD, a, 0xEE), NULL, NULL);
    case VECTOR_TRUNCATE_S: return truncate_signed(fn, lanes, a);
    case VECTOR_TRUNCATE_U: return truncate_unsigned(fn, lanes, a);
    case VECTOR_CONVERT_U: return convert_unsigned(fn, lanes, a);
    case VECTOR_ANY_TRUE: return zero_lanes_are(fn, IR_NE, 0xFFFF, lanes, a);
    case VECTOR_ALL_TRUE: return zero_lanes_are(fn, IR_EQ, 0, lanes, a);
    case VECTOR_BITMASK: return OP(BITMASK, LANES_I8, OP(NARROW_S, LANES_I8, a, zeros(fn)), NULL);
    case VECTOR_SPLAT: return splat(fn, lanes, a);
    case VECTOR_EQ ... VECTOR_GE_U: return compare(fn, op, lanes, a, b);
    case VECTOR_AND_NOT: return binary(fn, PANDN, b, a);
    case VECTOR_MUL: return multiply_i64(fn, a, b);
    case VECTOR_MIN_S:
    case VECTOR_MAX_S: return float_extreme(fn, op == VECTOR_MIN_S, lanes, a, b);
    case VECTOR_PSEUDO_MIN: return raw_min(fn, lanes, b, a);
    case VECTOR_PSEUDO_MAX: return raw_max(fn, lanes, b, a);
    case VECTOR_Q15_MUL: {
        IrNode *product = binary(fn, PMULHRSW, a, b);
        return binary(fn, PXOR, product, OP(EQ, lanes, product, sign_bits(fn, lanes)));
    }
    case VECTOR_DOT: return binary(fn, PMADDUBSW, b, a);
    case VECTOR_SWIZZLE: return swizzle(fn, a, b);
    case VECTOR_EXTMUL_LOW_S ... VECTOR_EXTMUL_HIGH_U:
        return multiply_extended(fn, VECTOR_EXTEND_LOW_S + (op - VECTOR_EXTMUL_LOW_S), lanes, a, b);
    case VECTOR_SELECT: return binary(fn, PXOR, binary(fn, PAND, binary(fn, PXOR, a, b), c), b);
    case VECTOR_MUL_ADD: return OP(ADD, lanes, OP(MUL, lanes, a, b), c);
    case VECTOR_NEGATED_MUL_ADD: return OP(SUB, lanes, c, OP(MUL, lanes, a, b));
    case VECTOR_DOT_ADD: return OP(ADD, lanes, OP(PAIRWISE_S, lanes, OP(DOT, LANES_I16, a, b), NULL), c);
    default: UNREACHABLE();
    }
}

IrNode *ir_vector(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, IrNode *b, IrNode *c)
{
    if (op >= VECTOR_SHL && op <= VECTOR_SHR_U)
        return shift(fn, op, lanes, a, b);
    uint32_t encoding = op < VECTOR_SELECT ? encodings[op][lanes] : 0;
    if (!encoding)
        return compose(fn, op, lanes, a, b, c);
    return b ? binary(fn, encoding, a, b) : unary(fn, op == VECTOR_BITMASK ? IR_I32 : IR_V128, encoding, a);
}
