// fold.c: constant folding and algebraic simplification, for the builder and for value numbering.
//
// A rule either returns a constant or an existing node, or rewrites the node in place. None adds a node to a
// block. In canonical form a constant is the second operand.
#include <math.h>

#include "codegen/passes.h"
#include "heap/heap.h"

static uint64_t unsigned_value(const IrNode *constant)
{
    return constant->type == IR_I32 ? (uint32_t)constant->immediate : (uint64_t)constant->immediate;
}

static bool has_constant_operand(const IrNode *node, IrOp op)
{
    return node->op == op && ir_is_constant(node->inputs[1]);
}

uint64_t ir_upper_bound(const IrNode *node)
{
    uint64_t all = node->type == IR_I32 ? UINT32_MAX : UINT64_MAX;
    switch (node->op) {
    case IR_CONSTANT: return unsigned_value(node);
    case IR_SET: return 1;
    case IR_CLZ: return 64;
    case IR_ZERO_EXTEND: return ir_upper_bound(node->inputs[0]);
    case IR_LOAD: return node->access == MEM_U8 ? UINT8_MAX : node->access == MEM_U16 ? UINT16_MAX : all;
    case IR_AND: return ir_is_constant(node->inputs[1]) ? unsigned_value(node->inputs[1]) : all;
    case IR_SHR:
        return ir_is_constant(node->inputs[1])
                   ? all >> (node->inputs[1]->immediate & (node->type == IR_I32 ? 31 : 63))
                   : all;
    default: return all;
    }
}

static bool compare_floats(IrCondition condition, double a, double b)
{
    switch (condition) {
    case IR_FEQ: return a == b;
    case IR_FLT: return a < b;
    case IR_FGT: return a > b;
    case IR_FLE: return a <= b;
    case IR_FGE: return a >= b;
    default: return !isunordered(a, b);
    }
}

// `condition` is the first of its pair.
static bool compare_constants(IrCondition condition, const IrNode *a, const IrNode *b)
{
    switch (condition) {
    case IR_EQ: return a->immediate == b->immediate;
    case IR_LT: return a->immediate < b->immediate;
    case IR_GT: return a->immediate > b->immediate;
    case IR_BELOW: return unsigned_value(a) < unsigned_value(b);
    case IR_ABOVE: return unsigned_value(a) > unsigned_value(b);
    case IR_NO_BITS: return !(a->immediate & b->immediate);
    default: return compare_floats(condition, ir_f64_value(a), ir_f64_value(b));
    }
}

static TestOutcome compare_by_bounds(IrCondition condition, const IrNode *a, const IrNode *constant)
{
    uint64_t bound = ir_upper_bound(a), limit = unsigned_value(constant);
    if (a->op == IR_ENCODE_NUMBER && a->inputs[1] == constant &&
        (condition == IR_NO_BITS || condition == IR_BELOW))
        return condition == IR_BELOW;
    if (a->op == IR_ALLOCATE) {
        if ((condition == IR_NO_BITS && !(limit & ~NON_REFERENCE_BITS)) ||
            (condition == IR_ABOVE && limit < HEAP_MIN_CELL_SIZE) || (condition == IR_BELOW && limit >> 63))
            return TEST_HOLDS;
        return condition == IR_EQ ? TEST_FAILS : TEST_UNKNOWN;
    }
    if (a->op == IR_OR && ir_is_constant(a->inputs[1])) {
        uint64_t set_bits = unsigned_value(a->inputs[1]);
        if ((condition == IR_BELOW && set_bits >= limit) || (condition == IR_NO_BITS && (set_bits & limit)) ||
            (condition == IR_EQ && (set_bits & ~limit)))
            return TEST_FAILS;
    }
    if (condition == IR_BELOW && bound < limit)
        return TEST_HOLDS;
    if ((condition == IR_EQ && bound < limit) || (condition == IR_ABOVE && bound <= limit))
        return TEST_FAILS;
    return condition == IR_LT && constant->immediate <= 0 && bound <= INT32_MAX ? TEST_FAILS : TEST_UNKNOWN;
}

TestOutcome ir_fold_test(IrFunction *fn, IrTest *test)
{
    if (ir_is_constant(test->a) && !ir_is_constant(test->b))
        *test = (IrTest){ir_swap_condition(test->condition), test->b, test->a};
    IrNode *a = test->a, *b = test->b;
    IrCondition condition = test->condition & ~1;
    bool negated = test->condition & 1;
    if (ir_is_constant(a) && a->type != IR_F32)
        return compare_constants(condition, a, b) != negated;
    if (ir_is_float(a->type))
        return TEST_UNKNOWN;
    if (a == b && condition != IR_NO_BITS)
        return (condition == IR_EQ) != negated;
    if (!ir_is_constant(b))
        return TEST_UNKNOWN;
    if (condition == IR_EQ && b->immediate == 0) {
        if (a->op == IR_SET) {
            *test = negated ? ir_test_of(a) : ir_not(ir_test_of(a));
            return TEST_UNKNOWN;
        }
        if (a->op == IR_AND) {
            *test = (IrTest){IR_NO_BITS + negated, a->inputs[0], a->inputs[1]};
            return TEST_UNKNOWN;
        }
    }
    TestOutcome outcome = compare_by_bounds(condition, a, b);
    return outcome == TEST_UNKNOWN ? outcome : outcome ^ negated;
}

static IrNode *fold_integers(IrFunction *fn, IrOp op, const IrNode *a, const IrNode *b)
{
    uint64_t x = unsigned_value(a), y = unsigned_value(b), result;
    unsigned mask = a->type == IR_I32 ? 31 : 63, count = y & mask;
    if (op >= IR_DIV && op <= IR_UREM && (b->immediate == 0 || b->immediate == -1))
        return NULL;
    switch (op) {
    case IR_ADD: result = x + y; break;
    case IR_SUB: result = x - y; break;
    case IR_MUL: result = x * y; break;
    case IR_DIV: result = (uint64_t)(a->immediate / b->immediate); break;
    case IR_REM: result = (uint64_t)(a->immediate % b->immediate); break;
    case IR_UDIV: result = x / y; break;
    case IR_UREM: result = x % y; break;
    case IR_AND: result = x & y; break;
    case IR_OR: result = x | y; break;
    case IR_XOR: result = x ^ y; break;
    case IR_SHL: result = x << count; break;
    case IR_SHR: result = x >> count; break;
    case IR_SAR: result = (uint64_t)(a->immediate >> count); break;
    default: result = x >> count | x << (-count & mask); break;
    }
    return ir_constant(fn, a->type, (int64_t)result);
}

static IrNode *rewrite(IrNode *node, IrOp op, IrNode *a, IrNode *b)
{
    node->op = op;
    node->inputs[0] = a;
    node->inputs[1] = b;
    node->exit = NULL;
    node->tag = 0;
    return NULL;
}

static IrNode *fold_with_constant(IrFunction *fn, IrNode *node, IrNode *a, int64_t b)
{
    IrType type = node->type;
    switch (node->op) {
    case IR_SUB:
        rewrite(node, IR_ADD, a, ir_constant(fn, type, (int64_t) - (uint64_t)b));
        return ir_fold(fn, node);
    case IR_ADD:
        if (has_constant_operand(a, IR_ADD) && a->inputs[1]->immediate == (int64_t) - (uint64_t)b)
            return a->inputs[0];
        return b == 0 ? a : NULL;
    case IR_MUL:
        if (b > 1 && !(b & (b - 1)))
            return rewrite(node, IR_SHL, a, ir_constant(fn, type, __builtin_ctzll((uint64_t)b)));
        return b == 1 ? a : b == 0 ? node->inputs[1] : NULL;
    case IR_UDIV:
        return b > 0 && !(b & (b - 1))
                   ? rewrite(node, IR_SHR, a, ir_constant(fn, type, __builtin_ctzll((uint64_t)b)))
                   : NULL;
    case IR_UREM:
        return b > 0 && !(b & (b - 1)) ? rewrite(node, IR_AND, a, ir_constant(fn, type, b - 1)) : NULL;
    case IR_AND: {
        uint64_t mask = unsigned_value(node->inputs[1]);
        return b == 0 ? node->inputs[1] : !(mask & (mask + 1)) && ir_upper_bound(a) <= mask ? a : NULL;
    }
    case IR_SAR:
        if (type == IR_I32 && has_constant_operand(a, IR_SHL) && a->inputs[1]->immediate == b &&
            a->inputs[0]->op == IR_LOAD &&
            a->inputs[0]->access == (b == 24   ? MEM_I8
                                     : b == 16 ? MEM_I16
                                               : MEM_F64))
            return a->inputs[0];
        FALLTHROUGH;
    case IR_OR:
    case IR_XOR:
    case IR_SHL:
    case IR_SHR:
    case IR_ROR: return b == 0 ? a : NULL;
    default: return NULL;
    }
}

static IrNode *fold_floats(IrFunction *fn, IrNode *node, IrNode *a, IrNode *b)
{
    if (node->type != IR_F64 || !ir_is_constant(b))
        return NULL;
    double y = ir_f64_value(b);
    if (!ir_is_constant(a)) {
        int exponent;
        bool has_exact_inverse = node->op == IR_DIV && frexp(y, &exponent) == 0.5 && isnormal(1 / y);
        return has_exact_inverse ? rewrite(node, IR_MUL, a, ir_f64(fn, 1 / y)) : NULL;
    }
    double x = ir_f64_value(a);
    return ir_f64(fn, node->op == IR_ADD   ? x + y
                      : node->op == IR_SUB ? x - y
                      : node->op == IR_MUL ? x * y
                                           : x / y);
}

// Drops the overflow check where the operands' bounds make it needless.
static bool cannot_overflow(const IrNode *node, const IrNode *a, const IrNode *b)
{
    if (node->type != IR_I32)
        return false;
    if (ir_is_constant(b) && b->immediate == (node->op == IR_CHECKED_MUL))
        return true;
    bool exact = ir_is_constant(a) && ir_is_constant(b);
    int64_t x = exact ? a->immediate : (int64_t)ir_upper_bound(a),
            y = exact ? b->immediate : (int64_t)ir_upper_bound(b);
    if (x > INT32_MAX || y > INT32_MAX)
        return false;
    int64_t extreme = node->op == IR_CHECKED_ADD ? x + y : node->op == IR_CHECKED_SUB ? x - y : x * y;
    return extreme == (int32_t)extreme;
}

static IrNode *fold_binary(IrFunction *fn, IrNode *node)
{
    IrNode *a = node->inputs[0], *b = node->inputs[1];
    if (ir_has(node, IR_COMMUTATIVE) && ir_is_constant(a) && !ir_is_constant(b)) {
        node->inputs[1] = a;
        a = node->inputs[0] = b;
        b = node->inputs[1];
    }
    if (ir_is_float(node->type))
        return fold_floats(fn, node, a, b);
    if (ir_has(node, IR_CHECK)) {
        if (!cannot_overflow(node, a, b))
            return NULL;
        rewrite(node, IR_ADD + (node->op - IR_CHECKED_ADD), a, b);
    }
    if (!ir_is_constant(b))
        return NULL;
    return ir_is_constant(a) ? fold_integers(fn, node->op, a, b)
                             : fold_with_constant(fn, node, a, b->immediate);
}

static IrNode *fold_unary_constant(IrFunction *fn, const IrNode *node, const IrNode *a)
{
    if (a->type == IR_F32 || node->type == IR_F32)
        return NULL;
    switch (node->op) {
    case IR_NEG:
        return ir_constant(fn, a->type,
                           a->type == IR_F64 ? a->immediate ^ INT64_MIN : (int64_t)-unsigned_value(a));
    case IR_ZERO_EXTEND: return ir_i64(fn, unsigned_value(a));
    case IR_SIGN_EXTEND:
    case IR_WRAP:
    case IR_BITCAST: return ir_constant(fn, node->type, a->immediate);
    case IR_INT_TO_FLOAT: return ir_f64(fn, (double)a->immediate);
    case IR_FLOAT_TO_INT:
        return fabs(ir_f64_value(a)) <= INT32_MAX ? ir_constant(fn, node->type, (int64_t)ir_f64_value(a))
                                                  : NULL;
    default: return NULL;
    }
}

static IrNode *fold_unary(IrFunction *fn, IrNode *node)
{
    IrNode *a = node->inputs[0];
    if (ir_is_constant(a))
        return fold_unary_constant(fn, node, a);
    switch (node->op) {
    case IR_WRAP:
        if (has_constant_operand(a, IR_OR) && !(uint32_t)a->inputs[1]->immediate)
            a = a->inputs[0];
        return a->op == IR_ZERO_EXTEND || a->op == IR_SIGN_EXTEND ? a->inputs[0] : NULL;
    case IR_BITCAST: return a->op == IR_BITCAST ? a->inputs[0] : NULL;
    case IR_FLOAT_TO_INT:
        return a->op == IR_INT_TO_FLOAT && a->type == IR_F64 && node->type == IR_I32 &&
                       a->inputs[0]->type == IR_I32
                   ? a->inputs[0]
                   : NULL;
    default: return NULL;
    }
}

static IrNode *fold_choice(IrFunction *fn, IrNode *node)
{
    IrTest test = ir_test_of(node);
    TestOutcome outcome = ir_fold_test(fn, &test);
    if (outcome != TEST_UNKNOWN)
        return node->op == IR_SET ? ir_i32(fn, outcome) : node->inputs[outcome == TEST_HOLDS ? 2 : 3];
    node->condition = test.condition;
    node->operand_type = test.a->type;
    return rewrite(node, node->op, test.a, test.b);
}

static IrNode *fold_decoding(IrFunction *fn, IrNode *node)
{
    IrNode *word = node->inputs[0];
    uint64_t tag = unsigned_value(node->inputs[1]);
    if (ir_is_constant(word))
        return unsigned_value(word) >= tag ? ir_f64(fn, (int32_t)word->immediate)
                                           : ir_constant(fn, IR_F64, (int64_t)(unsigned_value(word) + tag));
    if (word->op == IR_OR && word->inputs[1] == node->inputs[1] && word->inputs[0]->op == IR_ZERO_EXTEND) {
        rewrite(node, IR_INT_TO_FLOAT, word->inputs[0]->inputs[0], NULL);
        node->input_count = 1;
        node->operand_type = IR_I32;
    }
    return word->op == IR_ENCODE_NUMBER ? word->inputs[0] : NULL;
}

IrNode *ir_fold(IrFunction *fn, IrNode *node)
{
    if (node->op == IR_MACHINE)
        return NULL;
    if (node->op == IR_ENCODE_NUMBER)
        return ir_is_constant(node->inputs[0])
                   ? ir_i64(fn, unsigned_value(node->inputs[0]) - unsigned_value(node->inputs[1]))
                   : NULL;
    if (node->op == IR_DECODE_NUMBER)
        return fold_decoding(fn, node);
    if (ir_has(node, IR_COMPARES))
        return fold_choice(fn, node);
    return node->input_count == 1 ? fold_unary(fn, node) : fold_binary(fn, node);
}
