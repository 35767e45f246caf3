// ranges.c: removes bounds and overflow checks that the ranges of 32-bit integers make needless.
//
// One forward pass records what each definition, guard and branch proves of a value, for the blocks that it
// dominates. A loop's variable is bounded by the tests on the edges into its header.
//
// A check that may overflow gives its result no range: it is dropped if unused, and so proves nothing.
#include "codegen/passes.h"

enum { MAX_BOUNDS_SEARCHED = 8, MAX_BLOCKS_SEARCHED = 4 };

typedef struct {
    int64_t min, max;
    const IrNode *limit; // if not null, the value is less than this one
} Range;

#define FULL_RANGE ((Range){INT32_MIN, INT32_MAX, NULL})

typedef struct Bound {
    struct Bound *earlier;
    const IrBlock *block;
    Range range;
} Bound;

typedef struct {
    IrFunction *fn;
    const IrBlock *block;
    Bound **bounds; // by node, newest first. An IR_I64 has one only if it fits in 32 bits.
} Ranges;

static Range range_in(const Ranges *r, const IrBlock *block, const IrNode *node)
{
    if (ir_is_constant(node))
        return node->type == IR_I32 ? (Range){node->immediate, node->immediate, NULL} : FULL_RANGE;
    const Bound *bound = r->bounds[node->id];
    for (int i = 0; bound && i < MAX_BOUNDS_SEARCHED; i++, bound = bound->earlier)
        if (ir_dominates(bound->block, block))
            return bound->range;
    return FULL_RANGE;
}

static Range range_of(const Ranges *r, const IrNode *node) { return range_in(r, r->block, node); }

static void record(Ranges *r, const IrNode *node, Range range)
{
    Range known = range_of(r, node);
    if (ir_is_constant(node) || range.min > range.max ||
        (range.min == known.min && range.max == known.max && range.limit == known.limit))
        return;
    Bound *bound = ARENA_NEW(r->fn->arena, Bound);
    *bound = (Bound){r->bounds[node->id], r->block, range};
    r->bounds[node->id] = bound;
}

static IrTest swapped(IrTest test) { return ir_test(ir_swap_condition(test.condition), test.b, test.a); }

// Narrows the range of the first operand of a test that holds.
static Range narrow(const Ranges *r, Range range, IrTest test)
{
    Range other = range_of(r, test.b);
    bool is_unsigned = test.condition == IR_BELOW || test.condition == IR_BELOW_EQ;
    if (is_unsigned && other.min < 0)
        return range;
    if (is_unsigned)
        range.min = MAX(range.min, 0);
    switch (test.condition) {
    case IR_BELOW:
    case IR_LT: return (Range){range.min, MIN(range.max, other.max - 1), test.b};
    case IR_BELOW_EQ:
    case IR_LE: range.max = MIN(range.max, other.max); break;
    case IR_GT: range.min = MAX(range.min, other.min + 1); break;
    case IR_GE: range.min = MAX(range.min, other.min); break;
    default: break;
    }
    return range;
}

static void learn(Ranges *r, IrTest test)
{
    if (test.a->type == IR_I32) {
        record(r, test.a, narrow(r, range_of(r, test.a), test));
        record(r, test.b, narrow(r, range_of(r, test.b), swapped(test)));
    } else if (test.condition == IR_BELOW_EQ && ir_is_constant(test.b) &&
               (uint64_t)test.b->immediate <= INT32_MAX) {
        record(r, test.a, (Range){0, test.b->immediate, NULL});
    }
}

// The test that holds on the edge, if it leaves a branch.
static bool find_edge_test(const IrBlock *from, const IrBlock *to, IrTest *test)
{
    if (from->last->op != IR_BRANCH || from->successors.items[0] == from->successors.items[1])
        return false;
    *test = from->successors.items[0] == to ? ir_test_of(from->last) : ir_not(ir_test_of(from->last));
    return true;
}

// Narrows the range of a phi's input by a branch on it just before its edge. False if there is none.
static bool narrow_on_edge(const Ranges *r, const IrNode *input, const IrBlock *from, Range *range)
{
    const IrBlock *to = r->block;
    for (int i = 0; i < MAX_BLOCKS_SEARCHED; i++) {
        IrTest test;
        if (find_edge_test(from, to, &test) && (test.a == input || test.b == input)) {
            *range = narrow(r, *range, test.a == input ? test : swapped(test));
            return true;
        }
        if (from->predecessors.count != 1)
            break;
        to = from;
        from = from->predecessors.items[0];
    }
    return false;
}

// A variable that only grows keeps the minimum that it entered with, and one that only shrinks the maximum.
static Range range_after_step(const IrNode *phi, const IrNode *next, Range entering)
{
    if ((next->op != IR_CHECKED_ADD && next->op != IR_CHECKED_SUB) || next->inputs[0] != phi ||
        !ir_is_constant(next->inputs[1]))
        return FULL_RANGE;
    bool grows = (next->inputs[1]->immediate >= 0) == (next->op == IR_CHECKED_ADD);
    return grows ? (Range){entering.min, INT32_MAX, NULL} : (Range){INT32_MIN, entering.max, entering.limit};
}

// The header's first predecessor enters the loop, and its second repeats it.
static void bound_loop_variable(Ranges *r, const IrNode *phi)
{
    IrBlock *const *from = r->block->predecessors.items;
    const IrNode *first = ir_resolve(phi->inputs[0]), *next = ir_resolve(phi->inputs[1]);
    Range entering = range_in(r, from[0], first);
    narrow_on_edge(r, first, from[0], &entering);
    Range repeating = range_after_step(phi, next, entering);
    if (narrow_on_edge(r, next, from[1], &repeating))
        record(r, phi,
               (Range){MIN(entering.min, repeating.min), MAX(entering.max, repeating.max),
                       entering.limit == repeating.limit ? entering.limit : NULL});
}

// Of the exact result, which may not fit.
static Range arithmetic_range(IrOp op, Range a, Range b)
{
    if (op == IR_ADD)
        return (Range){a.min + b.min, a.max + b.max, b.max <= 0 ? a.limit : NULL};
    if (op == IR_SUB)
        return (Range){a.min - b.max, a.max - b.min, b.min >= 0 ? a.limit : NULL};
    int64_t p = a.min * b.min, q = a.min * b.max, s = a.max * b.min, t = a.max * b.max;
    return (Range){MIN(MIN(p, q), MIN(s, t)), MAX(MAX(p, q), MAX(s, t)), NULL};
}

static void bound_arithmetic(Ranges *r, IrNode *node, IrOp op)
{
    Range range = arithmetic_range(op, range_of(r, node->inputs[0]), range_of(r, node->inputs[1]));
    if (range.min < INT32_MIN || range.max > INT32_MAX)
        return;
    node->op = op;
    node->exit = NULL;
    node->tag = 0;
    record(r, node, range);
}

static void bound_bits(Ranges *r, const IrNode *node)
{
    Range a = range_of(r, node->inputs[0]), b = range_of(r, node->inputs[1]);
    int count = (int)(b.min & 31);
    if (node->op == IR_AND && b.min >= 0)
        record(r, node, (Range){0, b.max, NULL});
    else if (node->op == IR_SAR && b.min == b.max)
        record(r, node, (Range){a.min >> count, a.max >> count, NULL});
    else if (node->op == IR_SHR && b.min == b.max && count)
        record(r, node, (Range){0, UINT32_MAX >> count, NULL});
}

static void bound_result(Ranges *r, IrNode *node)
{
    switch (node->op) {
    case IR_ADD ... IR_MUL: bound_arithmetic(r, node, node->op); break;
    case IR_CHECKED_ADD ... IR_CHECKED_MUL:
        bound_arithmetic(r, node, IR_ADD + (node->op - IR_CHECKED_ADD));
        break;
    case IR_AND:
    case IR_SAR:
    case IR_SHR: bound_bits(r, node); break;
    case IR_WRAP: record(r, node, range_of(r, node->inputs[0])); break;
    case IR_LOAD:
        if (node->access == MEM_U8 || node->access == MEM_U16)
            record(r, node, (Range){0, node->access == MEM_U8 ? UINT8_MAX : UINT16_MAX, NULL});
        break;
    default: break;
    }
}

static bool always_holds(const Ranges *r, IrTest test)
{
    if (test.a->type != IR_I32)
        return false;
    if (test.condition == IR_ABOVE)
        test = swapped(test);
    Range a = range_of(r, test.a), b = range_of(r, test.b);
    return a.min >= 0 && (test.condition == IR_BELOW ? a.limit == test.b || a.max < b.min
                                                     : test.condition == IR_GE && a.min >= b.max);
}

static void visit_block(Ranges *r, IrBlock *block)
{
    IrBlock *const *from = block->predecessors.items;
    IrTest test;
    r->block = block;
    if (block->predecessors.count == 1 && find_edge_test(from[0], block, &test))
        learn(r, test);
    if (block->predecessors.count == 2 && from[0]->index < block->index && from[1]->index >= block->index)
        IR_FOR_EACH(phi, block->phis)
            if (phi->type == IR_I32)
                bound_loop_variable(r, phi);
    for (IrNode **link = &block->first, *node; (node = *link);) {
        if (node->op == IR_GUARD && always_holds(r, ir_test_of(node))) {
            ir_note(r->fn, "bounds-check elimination");
            *link = node->next;
            continue;
        }
        if (node->op == IR_GUARD)
            learn(r, ir_test_of(node));
        else if (node->type == IR_I32)
            bound_result(r, node);
        link = &node->next;
    }
}

void ir_remove_checks_by_range(IrFunction *fn)
{
    Ranges r = {.fn = fn, .bounds = ARENA_ARRAY(fn->arena, Bound *, fn->node_count)};
    IR_FOR_EACH_BLOCK(block, fn)
        visit_block(&r, block);
}
