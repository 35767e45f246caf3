// arithmetic.inc: the handlers of operators on numbers, and of conversions.
// clang-format off

// Each sets `*result` and returns true, unless the result is no int32.
#define ADD_INTS(a, b, result) !__builtin_add_overflow(a, b, result)
#define SUBTRACT_INTS(a, b, result) !__builtin_sub_overflow(a, b, result)
// A zero product is negative if either factor is.
#define MULTIPLY_INTS(a, b, result) (!__builtin_mul_overflow(a, b, result) && (*(result) || ((a) | (b)) >= 0))

#define ARITHMETIC(on_ints, operator, right, ...) \
    { \
        Value a = R(1), b = (right); \
        if (LIKELY(both_int(a, b))) { \
            int32_t exact; \
            if (LIKELY(on_ints(as_int(a), as_int(b), &exact))) \
                GIVE(from_int(exact)); \
            add_feedback(pc, SAW_OVERFLOW); \
            GIVE(from_double((double)as_int(a) operator(double) as_int(b))); \
        } \
        if (LIKELY(both_numbers(a, b))) { \
            add_feedback(pc, SAW_DOUBLE); \
            GIVE(from_double(as_number(a) operator as_number(b))); \
        } \
        GIVE(SLOW(__VA_ARGS__)); \
    }

HANDLER(Add) ARITHMETIC(ADD_INTS, +, R(2), slow_add, a, b)
HANDLER(Subtract) ARITHMETIC(SUBTRACT_INTS, -, R(2), slow_binary, a, b)
HANDLER(Multiply) ARITHMETIC(MULTIPLY_INTS, *, R(2), slow_binary, a, b)
HANDLER(AddInt) ARITHMETIC(ADD_INTS, +, from_int(OPERAND(2)), slow_binary_int, a)
HANDLER(SubtractInt) ARITHMETIC(SUBTRACT_INTS, -, from_int(OPERAND(2)), slow_binary_int, a)
HANDLER(MultiplyInt) ARITHMETIC(MULTIPLY_INTS, *, from_int(OPERAND(2)), slow_binary_int, a)
HANDLER(Increment) ARITHMETIC(ADD_INTS, +, from_int(1), slow_unary, a)
HANDLER(Decrement) ARITHMETIC(SUBTRACT_INTS, -, from_int(1), slow_unary, a)
HANDLER(Negate) ARITHMETIC(MULTIPLY_INTS, *, from_int(-1), slow_unary, a)

HANDLER(Divide)
{
    Value a = R(1), b = R(2);
    if (UNLIKELY(!both_numbers(a, b)))
        GIVE(SLOW(slow_binary, a, b));
    if (!both_int(a, b)) {
        add_feedback(pc, SAW_DOUBLE);
        GIVE(from_double(as_number(a) / as_number(b)));
    }
    Value quotient = from_number((double)as_int(a) / as_int(b));
    if (!is_int(quotient))
        add_feedback(pc, SAW_OVERFLOW);
    GIVE(quotient);
}

HANDLER(Remainder)
{
    Value a = R(1), b = R(2);
    if (LIKELY(both_int(a, b) && as_int(a) >= 0 && as_int(b) > 0))
        GIVE(from_int(as_int(a) % as_int(b)));
    GIVE(SLOW(slow_binary, a, b));
}

HANDLER(Power) { GIVE(SLOW(slow_binary, R(1), R(2))); }

#define NUMBER_TO_INT32(v) (is_int(v) ? as_int(v) : double_to_int32(as_double(v)))

// `expression` makes the result of the int32s x and y.
#define BITWISE(expression, right, ...) \
    { \
        Value a = R(1), b = (right); \
        if (LIKELY(both_int(a, b))) { \
            int32_t x = as_int(a), y = as_int(b); \
            GIVE(expression); \
        } \
        if (both_numbers(a, b)) { \
            add_feedback(pc, SAW_DOUBLE); \
            int32_t x = NUMBER_TO_INT32(a), y = NUMBER_TO_INT32(b); \
            GIVE(expression); \
        } \
        GIVE(SLOW(__VA_ARGS__)); \
    }

#define BITWISE_PAIR(name, expression) \
    HANDLER(name) BITWISE(expression, R(2), slow_binary, a, b) \
    HANDLER(name##Int) BITWISE(expression, from_int(OPERAND(2)), slow_binary_int, a)

#define FROM_UNSIGNED(u) (LIKELY((u) <= INT32_MAX) ? from_int((int32_t)(u)) : (add_feedback(pc, SAW_OVERFLOW), from_double(u)))

BITWISE_PAIR(BitAnd, from_int(x & y))
BITWISE_PAIR(BitOr, from_int(x | y))
BITWISE_PAIR(BitXor, from_int(x ^ y))
BITWISE_PAIR(ShiftLeft, from_int((int32_t)((uint32_t)x << (y & 31))))
BITWISE_PAIR(ShiftRight, from_int(x >> (y & 31)))
BITWISE_PAIR(ShiftRightUnsigned, FROM_UNSIGNED((uint32_t)x >> (y & 31)))
HANDLER(BitNot) BITWISE(from_int(x ^ y), from_int(-1), slow_unary, a)

#define NUMBER_CONVERSION \
    { \
        Value a = R(1); \
        if (LIKELY(is_int(a))) \
            GIVE(a); \
        if (!is_number(a)) \
            GIVE(SLOW(slow_convert, a)); \
        add_feedback(pc, SAW_DOUBLE); \
        GIVE(a); \
    }

HANDLER(ToNumber) NUMBER_CONVERSION
HANDLER(ToNumeric) NUMBER_CONVERSION
HANDLER(ToString) { GIVE(SLOW(slow_convert, R(1))); }
HANDLER(ToKey) { GIVE(is_int(R(1)) ? R(1) : SLOW(slow_to_key, R(1), R(2))); }
HANDLER(Not) { GIVE(from_bool(!test_truth(pc, R(1)))); }
HANDLER(TypeOf) { GIVE(type_name(type_of(R(1)))); }
