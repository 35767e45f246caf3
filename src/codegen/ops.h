// ops.h: the operations, types and conditions of the machine-level SSA form, each declared once.
#pragma once

#include "base/compiler.h"

typedef enum { IR_VOID, IR_I32, IR_I64, IR_F32, IR_F64, IR_V128 } IrType;

// Vectors count too: they live in the same registers.
static inline bool ir_is_float(IrType type) { return type >= IR_F32; }

// What a load or store moves. Narrow integers widen to IR_I32.
typedef enum { MEM_I8, MEM_U8, MEM_I16, MEM_U16, MEM_I32, MEM_I64, MEM_F32, MEM_F64, MEM_V128 } IrAccess;

enum {
    IR_PURE = 1 << 0,        // the result depends on the inputs alone
    IR_COMMUTATIVE = 1 << 1, // the two inputs may swap
    IR_EFFECT = 1 << 2,      // stays even if its result is unused
    IR_FLOATING = 1 << 3,    // belongs to no block, and is recomputed rather than spilled
    IR_COMPARES = 1 << 4,    // applies `condition` to the first two inputs
    IR_CHECK = 1 << 5,       // may take `exit`; an equal one that dominates it makes it redundant
    IR_TERMINATOR = 1 << 6 | IR_EFFECT,
};

// The operand types that an operation takes.
enum {
    IR_INTS = 1 << IR_I32 | 1 << IR_I64,
    IR_FLOATS = 1 << IR_F32 | 1 << IR_F64,
    IR_ANY = IR_INTS | IR_FLOATS | 1 << IR_V128
};

// X(name, flags, types of the first input). Shift counts are taken modulo the width. Integer division by
// zero, or of the least integer by -1, must be ruled out beforehand. FLOAT_TO_INT truncates, and gives the
// least integer for what does not fit. MACHINE is one instruction of the target, which its `immediate` names.
// CONVERT_FLOAT changes between the two float types.
#define IR_OPS(X)                                        \
    X(CONSTANT, IR_FLOATING, 0)                          \
    X(VECTOR_CONSTANT, IR_FLOATING, 0)                   \
    X(STACK_ADDRESS, IR_FLOATING, 0)                     \
    X(ELIDED, IR_FLOATING, 0)                            \
    X(PARAMETER, 0, 0)                                   \
    X(PHI, 0, IR_ANY)                                    \
    X(ADD, IR_PURE | IR_COMMUTATIVE, IR_ANY)             \
    X(SUB, IR_PURE, IR_ANY)                              \
    X(MUL, IR_PURE | IR_COMMUTATIVE, IR_ANY)             \
    X(DIV, IR_PURE, IR_ANY)                              \
    X(REM, IR_PURE, IR_INTS)                             \
    X(UDIV, IR_PURE, IR_INTS)                            \
    X(UREM, IR_PURE, IR_INTS)                            \
    X(AND, IR_PURE | IR_COMMUTATIVE, IR_INTS)            \
    X(OR, IR_PURE | IR_COMMUTATIVE, IR_INTS)             \
    X(XOR, IR_PURE | IR_COMMUTATIVE, IR_INTS)            \
    X(SHL, IR_PURE, IR_INTS)                             \
    X(SHR, IR_PURE, IR_INTS)                             \
    X(SAR, IR_PURE, IR_INTS)                             \
    X(ROR, IR_PURE, IR_INTS)                             \
    X(NEG, IR_PURE, IR_ANY)                              \
    X(CLZ, IR_PURE, IR_INTS)                             \
    X(SWAP_BYTES, IR_PURE, IR_INTS)                      \
    X(ABS, IR_PURE, IR_FLOATS)                           \
    X(SQRT, IR_PURE, IR_FLOATS)                          \
    X(NEAREST, IR_PURE, IR_FLOATS)                       \
    X(FLOOR, IR_PURE, IR_FLOATS)                         \
    X(CEIL, IR_PURE, IR_FLOATS)                          \
    X(TRUNC, IR_PURE, IR_FLOATS)                         \
    X(ZERO_EXTEND, IR_PURE, 1 << IR_I32)                 \
    X(SIGN_EXTEND, IR_PURE, 1 << IR_I32)                 \
    X(WRAP, IR_PURE, 1 << IR_I64)                        \
    X(INT_TO_FLOAT, IR_PURE, IR_INTS)                    \
    X(FLOAT_TO_INT, IR_PURE, IR_FLOATS)                  \
    X(CONVERT_FLOAT, IR_PURE, IR_FLOATS)                 \
    X(BITCAST, IR_PURE, IR_ANY)                          \
    X(ENCODE_NUMBER, IR_PURE, 1 << IR_F64)               \
    X(DECODE_NUMBER, IR_PURE, 1 << IR_I64)               \
    X(MACHINE, IR_PURE, IR_ANY)                          \
    X(SET, IR_PURE | IR_COMPARES, IR_ANY)                \
    X(SELECT, IR_PURE | IR_COMPARES, IR_ANY)             \
    X(LOAD, 0, 1 << IR_I64)                              \
    X(STORE, IR_EFFECT, IR_ANY)                          \
    X(CHECKED_ADD, IR_CHECK | IR_COMMUTATIVE, IR_INTS)   \
    X(CHECKED_SUB, IR_CHECK, IR_INTS)                    \
    X(CHECKED_MUL, IR_CHECK | IR_COMMUTATIVE, IR_INTS)   \
    X(GUARD, IR_CHECK | IR_COMPARES | IR_EFFECT, IR_ANY) \
    X(CALL, IR_EFFECT, 1 << IR_I64)                      \
    X(CALL_PRESERVING, IR_EFFECT, 1 << IR_I64)           \
    X(ALLOCATE, 0, 1 << IR_I64)                          \
    X(BARRIER, IR_EFFECT, 1 << IR_I64)                   \
    X(POLL, IR_EFFECT, 0)                                \
    X(CHECK_STACK, IR_EFFECT, 0)                         \
    X(KEEP_ALIVE, IR_EFFECT, IR_ANY)                     \
    X(JUMP, IR_TERMINATOR, 0)                            \
    X(BRANCH, IR_TERMINATOR | IR_COMPARES, IR_ANY)       \
    X(SWITCH, IR_TERMINATOR, 1 << IR_I32)                \
    X(RETURN, IR_TERMINATOR, IR_ANY)                     \
    X(EXIT, IR_TERMINATOR, 0)

#define AS_ENUM(name, ...) IR_##name,
typedef enum { IR_OPS(AS_ENUM) IR_OP_COUNT } IrOp;
#undef AS_ENUM

typedef struct {
    char name[16];
    uint8_t flags, input_types;
} IrOpInfo;

extern const IrOpInfo ir_op_info[IR_OP_COUNT];

// X(name, name with the operands swapped). Neighbours are each other's negation. BELOW and ABOVE are
// unsigned; NO_BITS and ANY_BITS test `a & b`. For floats, the first of each pair is false on NaN.
#define IR_CONDITIONS(X)  \
    X(EQ, EQ)             \
    X(NE, NE)             \
    X(LT, GT)             \
    X(GE, LE)             \
    X(GT, LT)             \
    X(LE, GE)             \
    X(BELOW, ABOVE)       \
    X(ABOVE_EQ, BELOW_EQ) \
    X(ABOVE, BELOW)       \
    X(BELOW_EQ, ABOVE_EQ) \
    X(NO_BITS, NO_BITS)   \
    X(ANY_BITS, ANY_BITS) \
    X(FEQ, FEQ)           \
    X(NOT_FEQ, NOT_FEQ)   \
    X(FLT, FGT)           \
    X(NOT_FLT, NOT_FGT)   \
    X(FGT, FLT)           \
    X(NOT_FGT, NOT_FLT)   \
    X(FLE, FGE)           \
    X(NOT_FLE, NOT_FGE)   \
    X(FGE, FLE)           \
    X(NOT_FGE, NOT_FLE)   \
    X(ORDERED, ORDERED)   \
    X(UNORDERED, UNORDERED)

#define AS_ENUM(name, ...) IR_##name,
typedef enum { IR_CONDITIONS(AS_ENUM) IR_CONDITION_COUNT } IrCondition;
#undef AS_ENUM

IrCondition ir_swap_condition(IrCondition condition);
