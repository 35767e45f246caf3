// slow_operators.c: the slow paths of arithmetic, comparisons and conversions, which record operand types.
#include "interpreter/slow_paths.h"
#include "vm/bigint.h"

static uint8_t feedback_for(Value v)
{
    if (!is_cell(v))
        return is_int(v) ? 0 : is_number(v) ? SAW_DOUBLE : SAW_ODDBALL;
    if (is_bigint(v))
        return SAW_BIGINT | (bigint_length(as_bigint(v)) > SMALL_BIGINT_LIMBS ? SAW_OVERFLOW : 0);
    return is_string(v) ? SAW_STRING : SAW_REFERENCE;
}

static Value note_result(CodeUnit *pc, uint8_t operands, Value result)
{
    add_feedback(pc, operands || is_int(result) ? operands : SAW_OVERFLOW);
    return result;
}

static Value binary(Isolate *iso, CodeUnit *pc, BinaryOperator op, Value a, Value b)
{
    return note_result(pc, feedback_for(a) | feedback_for(b), apply_binary(iso, op, a, b));
}

Value slow_add(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    if (!is_string(a) || !is_string(b))
        return binary(iso, pc, OPERATOR_ADD, a, b);
    add_feedback(pc, SAW_STRING);
    return string_concat(iso, as_string(a), as_string(b));
}

Value slow_binary(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    return binary(iso, pc, instruction_opcode(pc) - OP_Add, a, b);
}

Value slow_binary_int(Isolate *iso, CodeUnit *pc, Value a)
{
    Opcode op = instruction_opcode(pc);
    BinaryOperator operation =
        op <= OP_MultiplyInt ? OPERATOR_ADD + (op - OP_AddInt) : OPERATOR_BIT_AND + (op - OP_BitAndInt);
    return binary(iso, pc, operation, a, from_int(operand_of(OP_AddInt, pc, 2)));
}

Value slow_unary(Isolate *iso, CodeUnit *pc, Value a)
{
    return note_result(pc, feedback_for(a), apply_unary(iso, instruction_opcode(pc) - OP_Increment, a));
}

Value slow_convert(Isolate *iso, CodeUnit *pc, Value a)
{
    add_feedback(pc, feedback_for(a));
    switch (instruction_opcode(pc)) {
    case OP_ToNumber: return to_number(iso, a);
    case OP_ToNumeric: return to_numeric(iso, a);
    default: return to_string(iso, a);
    }
}

Value slow_to_key(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    add_feedback(pc, feedback_for(a));
    return is_object(a) && !is_nullish(b) ? to_primitive(iso, a, HINT_STRING) : a;
}

Value slow_type_of(Isolate *iso, CodeUnit *pc, Value a) { return type_name(type_of(a)); }

// The six tests, in the order in which each family of opcodes has them.
enum { TEST_EQUAL, TEST_STRICT_EQUAL, TEST_LESS };

static bool is_compared_by_bits(Value v) { return feedback_for(v) & (SAW_ODDBALL | SAW_REFERENCE); }

static Value test(Isolate *iso, CodeUnit *pc, int kind, bool negated, Value a, Value b)
{
    bool by_bits = kind == TEST_STRICT_EQUAL && (is_compared_by_bits(a) || is_compared_by_bits(b));
    uint8_t seen = by_bits ? SAW_REFERENCE : feedback_for(a) | feedback_for(b);
    // For ==, SAW_REFERENCE alone promises two objects.
    if (kind == TEST_EQUAL && seen == SAW_REFERENCE && !(is_object(a) && is_object(b)))
        seen |= SAW_ODDBALL;
    if (kind < TEST_LESS && is_string(a) && is_string(b) && !same_bits(a, b) &&
        string_length(as_string(a)) == string_length(as_string(b)) &&
        !(as_cell(a)->flags & as_cell(b)->flags & STRING_INTERNED))
        seen |= SAW_OVERFLOW;
    add_feedback(pc, seen);
    Value result = kind == TEST_EQUAL          ? loosely_equal(iso, a, b)
                   : kind == TEST_STRICT_EQUAL ? strictly_equal(iso, a, b)
                                               : compare(iso, kind - TEST_LESS, a, b);
    return from_bool(TRY_BOOL(result) != negated);
}

Value slow_compare(Isolate *iso, CodeUnit *pc, Value a, Value b)
{
    int op = instruction_opcode(pc);
    if (op >= OP_Less && op <= OP_GreaterEqual)
        return test(iso, pc, TEST_LESS + op - OP_Less, false, a, b);
    int pair = op - (op >= OP_JumpIfEqual ? OP_JumpIfEqual : OP_Equal);
    return test(iso, pc, pair / 2, pair % 2, a, b);
}

Value slow_compare_int(Isolate *iso, CodeUnit *pc, Value a)
{
    int pair = (int)instruction_opcode(pc) - OP_JumpIfEqualInt;
    return test(iso, pc, pair / 2, pair % 2, a, from_int(operand_of(OP_JumpIfEqualInt, pc, 1)));
}
