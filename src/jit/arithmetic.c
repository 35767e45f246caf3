// arithmetic.c: operators on numbers, in the narrowest form that their feedback and operands allow.
//
// A sum of int32s that may overflow is held in 64 bits, along with its low word. If only that is used, as in
// `(a + b) | 0`, the rest is dead code.
#include "jit/graph.h"
#include "vm/bigint.h"

enum { SAW_NOT_NUMBER = SAW_STRING | SAW_REFERENCE | SAW_BIGINT };

typedef struct {
    BinaryOperator op;
    Term *left, *right;
    uint8_t seen;
} Operation;

static Operation decode(Graph *g)
{
    Opcode op = current_opcode(g);
    Term *left = input(g, 1);
    uint8_t seen = feedback(g);
    switch (op) {
    case OP_Add ... OP_ShiftRightUnsigned: return (Operation){op - OP_Add, left, input(g, 2), seen};
    case OP_AddInt ... OP_MultiplyInt:
        return (Operation){op - OP_AddInt, left, constant(g, from_int(operand(g, 2))), seen};
    case OP_Increment: return (Operation){OPERATOR_ADD, left, constant(g, from_int(1)), seen};
    case OP_Decrement: return (Operation){OPERATOR_SUBTRACT, left, constant(g, from_int(1)), seen};
    case OP_Negate: return (Operation){OPERATOR_MULTIPLY, left, constant(g, from_int(-1)), seen};
    case OP_BitNot: return (Operation){OPERATOR_BIT_XOR, left, constant(g, from_int(-1)), seen};
    default:
        return (Operation){OPERATOR_BIT_AND + (op - OP_BitAndInt), left, constant(g, from_int(operand(g, 2))),
                           seen};
    }
}

static bool is_positive_constant(const IrNode *node) { return ir_is_constant(node) && node->immediate > 0; }
static uint32_t magnitude_bits(const Term *term) { return term->form == FORM_INT64 ? term->bits : 31; }

static bool is_additive(Opcode op)
{
    return op == OP_Add || op == OP_Subtract || op == OP_AddInt || op == OP_SubtractInt;
}
static bool is_bitwise(Opcode op)
{
    return (op >= OP_BitAnd && op <= OP_ShiftRightUnsigned) ||
           (op >= OP_BitAndInt && op <= OP_ShiftRightUnsignedInt);
}

// Whether the instructions just ahead only take the low word of this one's result, perhaps after adding to
// it.
static bool is_truncated_next(const Graph *g)
{
    enum { LOOK_AHEAD = 6 };
    const CodeUnit *pc = g->scope->pc;
    uint32_t reg = pc[1];
    for (int i = 0; i < LOOK_AHEAD; i++) {
        pc += instruction_length(pc);
        Opcode op = instruction_opcode(pc);
        bool is_load = op == OP_LoadInt || op == OP_LoadConstant;
        if (!is_additive(op) && !is_bitwise(op) && !is_load)
            return false;
        if (is_load || (pc[2] != reg && (op >= OP_AddInt || pc[3] != reg)))
            continue;
        Bitset live = live_before(g->scope->analysis,
                                  (uint32_t)(pc - g->scope->code->bytecode) + instruction_length(pc));
        if (pc[1] != reg && bitset_has(live, reg))
            return false;
        if (is_bitwise(op))
            return true;
        reg = pc[1];
    }
    return false;
}

static Term *build_bitwise(Graph *g, Operation o)
{
    static const uint8_t ops[] = {IR_AND, IR_OR, IR_XOR, IR_SHL, IR_SAR, IR_SHR};
    IrNode *left = speculate_truncated(g, o.left, o.seen), *right = speculate_truncated(g, o.right, o.seen);
    IrNode *result = ir_binary(&g->fn, ops[o.op - OPERATOR_BIT_AND], left, right);
    if (o.op != OPERATOR_SHIFT_RIGHT_UNSIGNED || (ir_is_constant(right) && right->immediate & 31))
        return int_term(g, result);
    return uint32_term(g, result);
}

// Null if the result may be inexact or -0.
static Term *build_wide(Graph *g, Operation o)
{
    uint32_t bits = MAX(magnitude_bits(o.left), magnitude_bits(o.right)) + 1;
    if (o.op == OPERATOR_MULTIPLY && is_positive_constant(o.right->node))
        bits = magnitude_bits(o.left) + 64 - (uint32_t)__builtin_clzll((uint64_t)o.right->node->immediate);
    else if (o.op > OPERATOR_SUBTRACT)
        return NULL;
    if (bits > MAX_EXACT_BITS)
        return NULL;
    IrOp op = IR_ADD + o.op;
    IrNode *wide = ir_binary(&g->fn, op, as_int64(g, o.left), as_int64(g, o.right));
    return int64_term(
        g, wide, ir_binary(&g->fn, op, speculate_truncated(g, o.left, 0), speculate_truncated(g, o.right, 0)),
        bits);
}

// Guards that neither `a` nor `b` is negative wherever `result` is zero.
static void rule_out_negative_zero(Graph *g, IrNode *result, IrNode *a, IrNode *b)
{
    IrTest signs[] = {test_with(g, IR_GE, a, 0), test_with(g, IR_GE, b, 0)};
    if (ir_fold_test(&g->fn, &signs[0]) == TEST_HOLDS && ir_fold_test(&g->fn, &signs[1]) == TEST_HOLDS)
        return;
    Join zero = {0}, done = {0};
    join_rarely_if(g, test_with(g, IR_EQ, result, 0), &zero);
    join(g, &done, NULL);
    meet(g, &zero);
    guard(g, test_with(g, IR_GE, ir_binary(&g->fn, IR_OR, a, b), 0));
    join(g, &done, NULL);
    meet(g, &done);
}

// Whether the next instruction is the last to use this one's result, and takes -0 as it does 0.
static bool is_sign_of_zero_lost(const Graph *g)
{
    const Scope *scope = g->scope;
    const CodeUnit *next = scope->pc + instruction_length(scope->pc);
    Opcode op = instruction_opcode(next);
    uint32_t reg = scope->pc[1], after = (uint32_t)(next - scope->code->bytecode) + instruction_length(next);
    if (op >= OP_JumpIfEqualInt && op <= OP_JumpIfNotGreaterEqualInt) {
        uint32_t target = (uint32_t)(next + label_distance(next) - scope->code->bytecode);
        return next[1] == reg && !bitset_has(live_before(scope->analysis, after), reg) &&
               !bitset_has(live_before(scope->analysis, target), reg);
    }
    if ((op != OP_Add && op != OP_AddInt && !is_bitwise(op)) ||
        (next[1] != reg && bitset_has(live_before(scope->analysis, after), reg)))
        return false;
    if (op >= OP_AddInt)
        return next[2] == reg;
    return (next[2] == reg) != (next[3] == reg) &&
           is_known(g, scope->registers[next[2] == reg ? next[3] : next[2]], TYPE_INT32);
}

static IrNode *build_int32_remainder(Graph *g, IrNode *left, IrNode *right)
{
    guard(g, test_with(g, IR_GT, right, 0));
    IrNode *result = ir_binary(&g->fn, IR_REM, left, right);
    if (!is_sign_of_zero_lost(g))
        rule_out_negative_zero(g, result, left, ir_i32(&g->fn, 0));
    return result;
}

static IrNode *build_int32(Graph *g, Operation o)
{
    IrFunction *fn = &g->fn;
    IrNode *left = expect_int32(g, o.left), *right = expect_int32(g, o.right);
    if (o.op == OPERATOR_REMAINDER)
        return build_int32_remainder(g, left, right);
    if (o.op == OPERATOR_DIVIDE)
        return expect_whole_int32(g,
                                  ir_binary(fn, IR_DIV, expect_double(g, o.left), expect_double(g, o.right)));
    IrNode *result = ir_checked(fn, IR_CHECKED_ADD + o.op, left, right, guard_exit(g), 0);
    if (o.op == OPERATOR_MULTIPLY && !is_positive_constant(left) && !is_positive_constant(right) &&
        !is_sign_of_zero_lost(g))
        rule_out_negative_zero(g, result, left, right);
    return result;
}

// Whole operands that are not negative need no call.
static Term *build_remainder(Graph *g, IrNode *left, IrNode *right)
{
    IrFunction *fn = &g->fn;
    Join general = {0}, done = {0};
    IrNode *operands[] = {left, right}, *whole[2];
    for (int i = 0; i < 2; i++) {
        whole[i] = ir_convert(fn, IR_FLOAT_TO_INT, IR_I64, operands[i]);
        join_if(g, test_with(g, IR_LE, whole[i], 0), &general, NULL);
        join_if(g, ir_test(IR_NOT_FEQ, ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, whole[i]), operands[i]),
                &general, NULL);
    }
    join(g, &done,
         double_term(g, ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, ir_binary(fn, IR_UREM, whole[0], whole[1]))));
    meet(g, &general);
    make_cold(g);
    join(g, &done, double_term(g, call_helper(g, number_remainder, IR_F64, 0, NODES(left, right))));
    return double_term(g, expect_double(g, meet(g, &done)));
}

Term *build_power(Graph *g, IrNode *base, IrNode *exponent)
{
    if (ir_is_constant(base) && ir_is_constant(exponent))
        return double_term(g, ir_f64(&g->fn, number_power(ir_f64_value(base), ir_f64_value(exponent))));
    if (ir_is_constant(exponent) && ir_f64_value(exponent) == 2)
        return double_term(g, ir_binary(&g->fn, IR_MUL, base, base));
    return double_term(g, call_helper(g, number_power, IR_F64, 0, NODES(base, exponent)));
}

static Term *build_double(Graph *g, Operation o)
{
    IrNode *left = speculate_double(g, o.left, o.seen), *right = speculate_double(g, o.right, o.seen);
    Term *result;
    if (o.op == OPERATOR_REMAINDER)
        result = build_remainder(g, left, right);
    else if (o.op == OPERATOR_POWER)
        result = build_power(g, left, right);
    else if (current_opcode(g) == OP_Negate)
        result = double_term(g, ir_unary(&g->fn, IR_NEG, left));
    else
        result = double_term(g, ir_binary(&g->fn, IR_ADD + o.op, left, right));
    result->is_impure = o.left->is_impure || o.right->is_impure;
    result->often_whole = !(o.seen & SAW_DOUBLE) || o.op >= OPERATOR_REMAINDER || o.seen & SAW_OVERFLOW;
    return result;
}

static bool is_plain_double(const Term *term) { return term->form == FORM_DOUBLE && !term->often_whole; }

static Term *speculate_word(Graph *g, Term *tagged)
{
    Join other = {0}, done = {0};
    join_unless_type(g, tagged, TYPE_INT32, &other);
    join(g, &done, int_term(g, expect_int32(g, tagged)));
    meet(g, &other);
    make_cold(g);
    join(g, &done, int64_term(g, expect_word(g, tagged), NULL, 32));
    return meet(g, &done);
}

// In `(a + b + c) | 0`, an overflow of the first sum explains the doubles that the second has seen.
static Operation widen_sum(Graph *g, Operation o)
{
    Term **other = o.left->form == FORM_INT64 ? &o.right : o.right->form == FORM_INT64 ? &o.left : NULL;
    if (other && (*other)->form == FORM_TAGGED && may_be(g, *other, TYPE_INT32) &&
        o.op <= OPERATOR_SUBTRACT && (o.seen & ~SAW_OVERFLOW) == SAW_DOUBLE && may_speculate(g))
        *other = speculate_word(g, *other);
    return o;
}

static Term *build_numeric(Graph *g, Operation o)
{
    if (o.op >= OPERATOR_BIT_AND)
        return build_bitwise(g, o);
    o = widen_sum(g, o);
    bool only_ints = !(o.seen & ~SAW_OVERFLOW) && !is_plain_double(o.left) && !is_plain_double(o.right) &&
                     o.op != OPERATOR_POWER;
    bool is_wide = o.left->form == FORM_INT64 || o.right->form == FORM_INT64;
    if (only_ints && !o.seen && !(o.op <= OPERATOR_SUBTRACT && (is_wide || is_truncated_next(g))))
        return int_term(g, build_int32(g, o));
    for (int i = 0; only_ints && i < 2; i++)
        if ((i ? o.right : o.left)->form == FORM_TAGGED)
            expect_type(g, i ? o.right : o.left, TYPE_INT32);
    // Its overflow was most likely a -0, as in `(i % n + n) % n` or `i % 2 === 0`.
    if (only_ints && o.op == OPERATOR_REMAINDER && is_known(g, o.left, TYPE_INT32) &&
        is_known(g, o.right, TYPE_INT32) && is_sign_of_zero_lost(g))
        return int_term(g, build_int32(g, o));
    Term *wide = is_integer(g, o.left) && is_integer(g, o.right) ? build_wide(g, o) : NULL;
    if (wide && !o.seen && may_speculate(g) && !is_truncated_next(g))
        return int_term(g, expect_int32(g, wide));
    return wide ? wide : build_double(g, o);
}

// With no guard. Goes on unless both are numbers.
static void try_numbers(Graph *g, Operation o, Join *done)
{
    Join other = {0};
    bool has_int32_case =
        o.op <= OPERATOR_SUBTRACT && o.left->form <= FORM_INT32 && o.right->form <= FORM_INT32;
    if (has_int32_case) {
        join_unless_type(g, o.left, TYPE_INT32, &other);
        join_unless_type(g, o.right, TYPE_INT32, &other);
        if (is_reachable(g))
            join(g, done, tagged_term(g, boxed(g, build_wide(g, o)), TYPE_NUMBER));
        meet(g, &other);
    }
    join_unless_type(g, o.left, TYPE_NUMBER, &other);
    join_unless_type(g, o.right, TYPE_NUMBER, &other);
    o.seen = SAW_DOUBLE | (has_int32_case ? 0 : SAW_OVERFLOW);
    if (is_reachable(g))
        join(g, done, build_numeric(g, o));
    meet(g, &other);
}

static Term *build_addition_of_anything(Graph *g, Operation o)
{
    Join other = {0}, done = {0};
    if (o.seen & SAW_STRING) {
        // Beside a known string, a number is converted.
        Term *sides[] = {o.left, o.right};
        bool converts = is_known(g, o.left, TYPE_STRING) || is_known(g, o.right, TYPE_STRING);
        for (int i = 0; i < 2; i++) {
            if (converts && !is_known(g, sides[i], TYPE_STRING))
                sides[i] = string_of_string_or_number(g, sides[i], &other);
            else
                join_unless_type(g, sides[i], TYPE_STRING, &other);
        }
        IrNode *sum = call_fallible(g, string_concat, 0,
                                    NODES(isolate_node(g), boxed(g, sides[0]), boxed(g, sides[1])));
        join(g, &done, tagged_term(g, sum, TYPE_STRING));
        meet(g, &other);
    }
    // The feedback cannot tell whether int32s have come here too.
    if (may_be(g, o.left, TYPE_NUMBER) && may_be(g, o.right, TYPE_NUMBER))
        try_numbers(g, o, &done);
    Term *sum = call_slow_path(g);
    if (is_known(g, o.left, TYPE_STRING) || is_known(g, o.right, TYPE_STRING))
        sum->type = TYPE_STRING;
    join(g, &done, sum);
    return meet(g, &done);
}

// With no guard: numbers are handled in line, and all else by the slow path.
static Term *build_cautiously(Graph *g, Operation o)
{
    Join done = {0};
    if (o.seen & SAW_BIGINT)
        try_bigint_operation(g, o.op, o.left, o.right, &done);
    try_numbers(g, o, &done);
    join(g, &done, call_slow_path(g));
    return meet(g, &done);
}

static bool speculates_on_bigints(const Graph *g)
{
    return (feedback(g) & ~SAW_OVERFLOW) == SAW_BIGINT && may_speculate(g);
}

Term *build_arithmetic(Graph *g)
{
    Operation o = decode(g);
    if (speculates_on_bigints(g)) {
        if (current_opcode(g) >= OP_Increment)
            o.right = constant(g, from_cell(bigint_from_int64(g->iso, o.right->node->immediate)));
        return build_bigint_operation(g, o.op, o.left, o.right);
    }
    if (o.seen == SAW_ODDBALL && (o.left->form == FORM_BOOLEAN || o.right->form == FORM_BOOLEAN)) {
        o.left = o.left->form == FORM_BOOLEAN ? int_term(g, o.left->node) : o.left;
        o.right = o.right->form == FORM_BOOLEAN ? int_term(g, o.right->node) : o.right;
        o.seen = SAW_OVERFLOW;
    }
    TypeSet numeric = TYPE_NUMBER | TYPE_ODDBALL;
    bool may_be_numeric = may_be(g, o.left, numeric) && may_be(g, o.right, numeric);
    if (o.op == OPERATOR_ADD && current_opcode(g) != OP_Increment && (o.seen & SAW_STRING || !may_be_numeric))
        return build_addition_of_anything(g, o);
    if (!may_speculate(g) || o.seen & SAW_NOT_NUMBER || !may_be_numeric)
        return build_cautiously(g, o);
    if (!may_be(g, o.left, TYPE_NUMBER) || !may_be(g, o.right, TYPE_NUMBER))
        o.seen |= SAW_ODDBALL;
    return build_numeric(g, o);
}

static Term *build_to_key(Graph *g, Term *value)
{
    if (!feedback(g) && may_speculate(g) && value->form == FORM_TAGGED && may_be(g, value, TYPE_INT32))
        expect_type(g, value, TYPE_INT32);
    if (!may_be(g, value, TYPE_OBJECT))
        return value;
    Join primitive = {0}, done = {0};
    join_unless_type(g, value, TYPE_OBJECT, &primitive);
    make_cold(g);
    join(g, &done, call_slow_path(g));
    meet(g, &primitive);
    join(g, &done, value);
    return meet(g, &done);
}

Term *build_conversion(Graph *g)
{
    Opcode op = current_opcode(g);
    Term *value = input(g, 1);
    if (op == OP_ToKey)
        return build_to_key(g, value);
    TypeSet unchanged = op == OP_ToString ? TYPE_STRING : TYPE_NUMBER;
    if (is_known(g, value, unchanged))
        return value;
    if (op <= OP_ToNumeric && may_speculate(g) && !(feedback(g) & ~SAW_DOUBLE)) {
        expect_type(g, value, feedback(g) ? TYPE_NUMBER : TYPE_INT32);
        return value;
    }
    if (op == OP_ToNumeric && speculates_on_bigints(g)) {
        expect_type(g, value, TYPE_BIGINT);
        return value;
    }
    if (op <= OP_ToNumeric && feedback(g) == SAW_STRING && may_speculate(g))
        return number_of_string(g, value);
    if (op <= OP_ToNumeric && value->form == FORM_BOOLEAN)
        return int_term(g, value->node);
    Join other = {0}, done = {0};
    if (op == OP_ToString)
        value = string_of_string_or_number(g, value, &other);
    else
        join_unless_type(g, value, unchanged, &other);
    join(g, &done, value);
    meet(g, &other);
    Term *converted = call_slow_path(g);
    if (op == OP_ToString)
        converted->type = TYPE_STRING;
    join(g, &done, converted);
    return meet(g, &done);
}
