// operators.c: arithmetic, comparison and equality on any values.
#include <math.h>

#include "base/decimal.h"
#include "base/text_search.h"
#include "vm/bigint.h"
#include "vm/error.h"
#include "vm/long_pass.h"

// #sec-numeric-types-number-exponentiate
double number_power(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    if (base == 2 && exponent >= 0 && exponent < 63 && exponent == (int)exponent)
        return (double)(1LL << (int)exponent);
    if (exponent == 0.5)
        return isinf(base) ? INFINITY : sqrt(base + 0.0);
    if (isnan(exponent) || (isinf(exponent) && fabs(base) == 1))
        return NAN;
    return pow(base, exponent);
}

// Divides the significands as integers, a word at a time. The C library's fmod takes a step for each bit.
double number_remainder(double dividend, double divisor)
{
    if (!isfinite(dividend) || !isnormal(divisor))
        return fmod(dividend, divisor);
    if (fabs(dividend) < fabs(divisor))
        return dividend;
    if (fabs(dividend) < 0x1p63 && (double)(int64_t)divisor == divisor) {
        int64_t whole = (int64_t)dividend;
        return copysign((double)(whole % (int64_t)divisor) + (dividend - (double)whole), dividend);
    }
    Binary a = binary_of(dividend), b = binary_of(divisor);
    uint64_t rest = a.significand;
    int shift = a.exponent - b.exponent;
    do {
        rest = (uint64_t)(((__uint128_t)rest << MIN(shift, 63)) % b.significand);
        shift -= 63;
    } while (shift > 0);
    double unit = fabs(divisor) / (double)(int64_t)b.significand;
    return copysign((double)(int64_t)rest * unit, dividend);
}

static Value apply_bitwise(BinaryOperator op, int32_t a, int32_t b)
{
    switch (op) {
    case OPERATOR_BIT_AND: return from_int(a & b);
    case OPERATOR_BIT_OR: return from_int(a | b);
    case OPERATOR_BIT_XOR: return from_int(a ^ b);
    case OPERATOR_SHIFT_LEFT: return from_int((int32_t)((uint32_t)a << (b & 31)));
    case OPERATOR_SHIFT_RIGHT: return from_int(a >> (b & 31));
    default: return from_int64((uint32_t)a >> (b & 31));
    }
}

static Value apply_to_numbers(BinaryOperator op, double a, double b)
{
    switch (op) {
    case OPERATOR_ADD: return from_number(a + b);
    case OPERATOR_SUBTRACT: return from_number(a - b);
    case OPERATOR_MULTIPLY: return from_number(a * b);
    case OPERATOR_DIVIDE: return from_number(a / b);
    case OPERATOR_REMAINDER: return from_number(number_remainder(a, b));
    case OPERATOR_POWER: return from_number(number_power(a, b));
    default: return apply_bitwise(op, double_to_int32(a), double_to_int32(b));
    }
}

// #sec-applystringornumericbinaryoperator
Value apply_binary(Isolate *iso, BinaryOperator op, Value left, Value right)
{
    if (is_number(left) && is_number(right))
        return apply_to_numbers(op, as_number(left), as_number(right));
    if (is_bigint(left) && is_bigint(right))
        return bigint_binary(iso, op, as_bigint(left), as_bigint(right));
    if (op == OPERATOR_ADD) {
        if (is_object(left))
            left = TRY(to_primitive(iso, left, HINT_DEFAULT));
        if (is_object(right))
            right = TRY(to_primitive(iso, right, HINT_DEFAULT));
        if (is_string(left) || is_string(right)) {
            String *first = as_string(TRY(to_string(iso, left)));
            return string_concat(iso, first, as_string(TRY(to_string(iso, right))));
        }
    }
    left = TRY(to_numeric(iso, left));
    right = TRY(to_numeric(iso, right));
    if (is_number(left) != is_number(right))
        return throw_type_error(iso, "Cannot mix BigInt and other types, use explicit conversions");
    return apply_binary(iso, op, left, right);
}

Value apply_unary(Isolate *iso, UnaryOperator op, Value operand)
{
    operand = TRY(to_numeric(iso, operand));
    if (is_bigint(operand))
        return bigint_unary(iso, op, as_bigint(operand));
    double number = as_number(operand);
    switch (op) {
    case OPERATOR_INCREMENT: return from_number(number + 1);
    case OPERATOR_DECREMENT: return from_number(number - 1);
    case OPERATOR_NEGATE: return from_number(-number);
    default: return from_int(~double_to_int32(number));
    }
}

// Negative, zero or positive, or NaN if the two have no order.
static double order_of_numerics(Value a, Value b)
{
    if (is_number(a) && is_number(b))
        return as_number(a) == as_number(b) ? 0 : as_number(a) - as_number(b);
    if (is_number(a))
        return -order_of_numerics(b, a);
    if (is_bigint(b))
        return bigint_compare(as_bigint(a), as_bigint(b));
    return isnan(as_number(b)) ? NAN : (double)bigint_compare_to_number(as_bigint(a), as_number(b));
}

// A string that meets a BigInt is read as one. NaN if it is none.
static Value to_comparable(Isolate *iso, Value v, Value other)
{
    if (!is_string(v) || !is_bigint(other))
        return to_numeric(iso, v);
    Value parsed = TRY(bigint_from_text(iso, TRY_TEXT(iso, v)));
    return is_undefined(parsed) ? VALUE_NAN : parsed;
}

Value string_compare(Isolate *iso, String *a, String *b)
{
    Text first = TRY_TEXT(iso, from_cell(a)), second = TRY_TEXT(iso, from_cell(b));
    int order = first.length && second.length ? text_at(first, 0) - text_at(second, 0) : 0;
    if (order)
        return from_int(order);
    TRY(poll_if_long(iso, first.length));
    return from_int(text_compare(first, second));
}

// The same order as a number, for two primitives.
static Value order_of(Isolate *iso, Value a, Value b)
{
    if (is_string(a) && is_string(b))
        return string_compare(iso, as_string(a), as_string(b));
    Value first = TRY(to_comparable(iso, a, b));
    return from_number(order_of_numerics(first, TRY(to_comparable(iso, b, a))));
}

// #sec-islessthan
Value compare(Isolate *iso, Relation relation, Value left, Value right)
{
    if (is_object(left))
        left = TRY(to_primitive(iso, left, HINT_NUMBER));
    if (is_object(right))
        right = TRY(to_primitive(iso, right, HINT_NUMBER));
    double order = TRY_NUMBER(order_of(iso, left, right));
    switch (relation) {
    case RELATION_LESS: return from_bool(order < 0);
    case RELATION_LESS_EQUAL: return from_bool(order <= 0);
    case RELATION_GREATER: return from_bool(order > 0);
    default: return from_bool(order >= 0);
    }
}

// #sec-samevaluenonnumber, for values of any two types.
static ALWAYS_INLINE Value same_non_number(Isolate *iso, Value a, Value b)
{
    if (same_bits(a, b))
        return VALUE_TRUE;
    if (is_string(a) && is_string(b))
        return string_equals(iso, as_string(a), as_string(b));
    return from_bool(is_bigint(a) && is_bigint(b) && bigint_equals(as_bigint(a), as_bigint(b)));
}

Value strictly_equal(Isolate *iso, Value a, Value b)
{
    return is_number(a) && is_number(b) ? from_bool(as_number(a) == as_number(b))
                                        : same_non_number(iso, a, b);
}

Value same_value_zero(Isolate *iso, Value a, Value b)
{
    if (!is_number(a) || !is_number(b))
        return same_non_number(iso, a, b);
    double x = as_number(a), y = as_number(b);
    return from_bool(x == y || (isnan(x) && isnan(y)));
}

Value same_value(Isolate *iso, Value a, Value b)
{
    if (!is_number(a) || !is_number(b))
        return same_non_number(iso, a, b);
    return from_bool(same_bits(from_number(as_number(a)), from_number(as_number(b))));
}

// #sec-islooselyequal
Value loosely_equal(Isolate *iso, Value a, Value b)
{
    if (is_nullish(a) || is_nullish(b))
        return from_bool(is_nullish(a) && is_nullish(b));
    if (is_object(a) && is_object(b))
        return from_bool(same_bits(a, b));
    if (is_object(a))
        return loosely_equal(iso, TRY(to_primitive(iso, a, HINT_DEFAULT)), b);
    if (is_object(b))
        return loosely_equal(iso, a, TRY(to_primitive(iso, b, HINT_DEFAULT)));
    if (is_symbol(a) || is_symbol(b) || type_of(a) == type_of(b))
        return strictly_equal(iso, a, b);
    return from_bool(TRY_NUMBER(order_of(iso, a, b)) == 0);
}
