// vector.h: operations on 128-bit vectors, and a few on scalars, which each target builds from its own
// instructions.
#pragma once

#include "codegen/ir.h"

typedef enum { LANES_I8, LANES_I16, LANES_I32, LANES_I64, LANES_F32, LANES_F64 } Lanes;

// They mean what their namesakes in WebAssembly do. The lanes are the result's, but the operand's for tests
// and for TRUNCATE. Floats use the signed forms.
// clang-format off
typedef enum {
    VECTOR_NONE,
    // One vector to a vector.
    VECTOR_NOT, VECTOR_ABS, VECTOR_NEG, VECTOR_POPCOUNT, VECTOR_SQRT, VECTOR_NEAREST, VECTOR_FLOOR, VECTOR_CEIL,
    VECTOR_TRUNC, VECTOR_PAIRWISE_S, VECTOR_PAIRWISE_U, VECTOR_EXTEND_LOW_S, VECTOR_EXTEND_HIGH_S,
    VECTOR_EXTEND_LOW_U, VECTOR_EXTEND_HIGH_U, VECTOR_CONVERT_FLOAT, VECTOR_TRUNCATE_S, VECTOR_TRUNCATE_U,
    VECTOR_CONVERT_S, VECTOR_CONVERT_U,
    // One vector to an IR_I32.
    VECTOR_ANY_TRUE, VECTOR_ALL_TRUE, VECTOR_BITMASK,
    // A scalar to a vector.
    VECTOR_SPLAT,
    // A vector and an IR_I32.
    VECTOR_SHL, VECTOR_SHR_S, VECTOR_SHR_U,
    // Two vectors. MIN_S and MAX_S take two scalar floats too.
    VECTOR_EQ, VECTOR_NE, VECTOR_LT_S, VECTOR_LT_U, VECTOR_GT_S, VECTOR_GT_U, VECTOR_LE_S, VECTOR_LE_U,
    VECTOR_GE_S, VECTOR_GE_U, VECTOR_AND, VECTOR_AND_NOT, VECTOR_OR, VECTOR_XOR, VECTOR_ADD, VECTOR_ADD_SAT_S,
    VECTOR_ADD_SAT_U, VECTOR_SUB, VECTOR_SUB_SAT_S, VECTOR_SUB_SAT_U, VECTOR_MUL, VECTOR_DIV, VECTOR_MIN_S,
    VECTOR_MIN_U, VECTOR_MAX_S, VECTOR_MAX_U, VECTOR_PSEUDO_MIN, VECTOR_PSEUDO_MAX, VECTOR_AVERAGE,
    VECTOR_NARROW_S, VECTOR_NARROW_U, VECTOR_Q15_MUL, VECTOR_DOT, VECTOR_SWIZZLE, VECTOR_EXTMUL_LOW_S,
    VECTOR_EXTMUL_HIGH_S, VECTOR_EXTMUL_LOW_U, VECTOR_EXTMUL_HIGH_U,
    // Three vectors.
    VECTOR_SELECT, VECTOR_MUL_ADD, VECTOR_NEGATED_MUL_ADD, VECTOR_DOT_ADD,
} VectorOp;
// clang-format on

// Operands that the operation lacks are null. An IR_F64 can stand for the low half that EXTEND_LOW reads.
IrNode *ir_vector(IrFunction *fn, VectorOp op, Lanes lanes, IrNode *a, IrNode *b, IrNode *c);
IrNode *ir_vector_constant(IrFunction *fn, uint64_t low, uint64_t high);
// Each of `bytes` picks one of the 32 bytes of the two vectors.
IrNode *ir_shuffle(IrFunction *fn, IrNode *a, IrNode *b, const uint8_t bytes[16]);
// An integer in the low lane, and zeros above.
IrNode *ir_vector_from_integer(IrFunction *fn, IrNode *integer);
// Narrow lanes are zero-extended.
IrNode *ir_extract_lane(IrFunction *fn, Lanes lanes, IrNode *vector, uint32_t lane);
IrNode *ir_replace_lane(IrFunction *fn, Lanes lanes, IrNode *vector, uint32_t lane, IrNode *scalar);
// The low `bits` of a scalar integer, which are 8, 16 or 32, with their sign.
IrNode *ir_extend_sign(IrFunction *fn, IrNode *integer, unsigned bits);
// Of a scalar integer.
IrNode *ir_popcount(IrFunction *fn, IrNode *integer);
IrNode *ir_count_trailing_zeros(IrFunction *fn, IrNode *integer);
// The upper half of the unsigned product of two IR_I64s.
IrNode *ir_multiply_high(IrFunction *fn, IrNode *a, IrNode *b);
