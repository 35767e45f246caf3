// operators.h: what the operators mean for any values. Fast paths for numbers belong to their callers.
#pragma once

#include "vm/convert.h"

// In the order of their opcodes.
typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_POWER,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_SHIFT_RIGHT_UNSIGNED,
} BinaryOperator;
typedef enum { OPERATOR_INCREMENT, OPERATOR_DECREMENT, OPERATOR_NEGATE, OPERATOR_BIT_NOT } UnaryOperator;
typedef enum { RELATION_LESS, RELATION_LESS_EQUAL, RELATION_GREATER, RELATION_GREATER_EQUAL } Relation;

// A whole result is an int32 where it can be.
Value apply_binary(Isolate *iso, BinaryOperator op, Value left, Value right);
Value apply_unary(Isolate *iso, UnaryOperator op, Value operand);
double number_power(double base, double exponent);
double number_remainder(double dividend, double divisor);

// By code unit: a negative, zero or positive int32. Can fail.
Value string_compare(Isolate *iso, String *a, String *b);

// These give true or false. Even the last three can fail, in flattening a rope.
Value compare(Isolate *iso, Relation relation, Value left, Value right);
Value loosely_equal(Isolate *iso, Value a, Value b);
Value strictly_equal(Isolate *iso, Value a, Value b);
Value same_value(Isolate *iso, Value a, Value b);
Value same_value_zero(Isolate *iso, Value a, Value b);
