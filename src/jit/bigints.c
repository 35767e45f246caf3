// bigints.c: BigInt arithmetic, in machine words wherever only the low 64 bits of a result are used.
//
// A result whose size is bounded has both a cell and a low word. The call that makes the cell is dropped if
// nothing needs it, so `BigInt.asUintN(64, a * b + c)` is a multiplication and an addition.
#include "jit/graph.h"
#include "vm/bigint.h"

enum { WORD_BITS = 64, MAX_BOUNDED_BITS = (SHORT_BIGINT_LIMBS - 1) * WORD_BITS, UNBOUNDED = 1 << 20 };

// The value lies from -2^bits up to below 2^bits.
typedef struct BigIntBounds {
    uint32_t bits;
    bool is_natural;
    IrNode *word; // the value modulo 2^64, or null if that has to be read from the cell
} Bounds;

static bool fits_word(Bounds b) { return b.bits < WORD_BITS || (b.bits == WORD_BITS && b.is_natural); }
static const Bounds *known_bounds(const Term *term)
{
    return term->type == TYPE_BIGINT ? term->bounds : NULL;
}

static Term *bounded_term(Graph *g, IrNode *cell, Bounds bounds)
{
    Term *term = tagged_term(g, cell, TYPE_BIGINT);
    *(term->bounds = ARENA_NEW(g->fn.arena, Bounds)) = bounds;
    return term;
}

static Term *term_of_word(Graph *g, Bounds b)
{
    ir_note(&g->fn, "BigInt in a word");
    const void *make = b.is_natural ? (const void *)bigint_from_uint64 : (const void *)bigint_from_int64;
    return bounded_term(g, call_if_used(g, make, NODES(isolate_node(g), b.word)), b);
}

Term *bigint_of_word(Graph *g, IrNode *word, bool is_signed)
{
    return term_of_word(g, (Bounds){WORD_BITS - is_signed, !is_signed, word});
}

IrNode *word_of_bigint(Graph *g, Term *term)
{
    const BigInt *known = constant_cell(term, CELL_BigInt);
    if (known)
        return ir_i64(&g->fn, bigint_to_uint64(known));
    if (known_bounds(term) && term->bounds->word)
        return term->bounds->word;
    expect_type(g, term, TYPE_BIGINT);
    IrNode *cell = boxed(g, term);
    return ir_binary(&g->fn, IR_MUL, load_word(g, FIELD(cell, BigInt, limbs, ALIAS_IMMUTABLE)),
                     load_word(g, FIELD(cell, BigInt, sign, ALIAS_IMMUTABLE)));
}

static Bounds expect_bounds(Graph *g, Term *term)
{
    const BigInt *known = constant_cell(term, CELL_BigInt);
    if (known)
        return (Bounds){(uint32_t)MIN(bigint_bit_length(known), UNBOUNDED),
                        .is_natural = !bigint_is_negative(known)};
    if (known_bounds(term))
        return *term->bounds;
    expect_type(g, term, TYPE_BIGINT);
    if (feedback(g) & SAW_OVERFLOW)
        return (Bounds){.bits = UNBOUNDED};
    guard(g, test_with(g, IR_BELOW_EQ, load_int(g, FIELD(boxed(g, term), Cell, aux, ALIAS_IMMUTABLE)),
                       SMALL_BIGINT_LIMBS));
    return (Bounds){.bits = SMALL_BIGINT_LIMBS * WORD_BITS};
}

// WORD_BITS unless it is a constant below that.
static uint32_t shift_count(const Term *term)
{
    const BigInt *known = constant_cell(term, CELL_BigInt);
    return known && bigint_fits_uint64(known) ? (uint32_t)MIN(known->limbs[0], WORD_BITS) : WORD_BITS;
}

static Bounds bound_result(BinaryOperator op, Bounds a, Bounds b, uint32_t shift)
{
    bool both_natural = a.is_natural && b.is_natural;
    Bounds r = {.bits = MAX(a.bits, b.bits), .is_natural = both_natural};
    switch (op) {
    case OPERATOR_ADD: r.bits++; return r;
    case OPERATOR_SUBTRACT: return (Bounds){.bits = r.bits + 1};
    case OPERATOR_MULTIPLY: r.bits = a.bits + b.bits + !both_natural; return r;
    case OPERATOR_BIT_AND:
        r.bits = MIN(a.is_natural ? a.bits : r.bits, b.is_natural ? b.bits : r.bits);
        r.is_natural = a.is_natural || b.is_natural;
        return r;
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR: return r;
    case OPERATOR_SHIFT_LEFT: r.bits = a.bits + shift; break;
    case OPERATOR_SHIFT_RIGHT: r.bits = a.bits - MIN(a.bits, shift); break;
    default: break;
    }
    return op >= OPERATOR_SHIFT_LEFT && op <= OPERATOR_SHIFT_RIGHT && shift < WORD_BITS
               ? r
               : (Bounds){.bits = UNBOUNDED};
}

// Null if the operands' low words do not decide the result's.
static IrNode *word_of_result(Graph *g, BinaryOperator op, Term *left, Term *right, Bounds of_left)
{
    static const uint8_t ops[] = {IR_ADD, IR_SUB, IR_MUL, [OPERATOR_BIT_AND] = IR_AND,
                                  IR_OR,  IR_XOR, IR_SHL, IR_SAR};
    bool shifts_right = op == OPERATOR_SHIFT_RIGHT;
    if (shifts_right && !fits_word(of_left))
        return NULL;
    IrNode *a = word_of_bigint(g, left), *b = word_of_bigint(g, right);
    return ir_binary(&g->fn, shifts_right && of_left.is_natural ? IR_SHR : ops[op], a, b);
}

static Term *call_operator(Graph *g, BinaryOperator op, Term *left, Term *right, bool can_fail)
{
    IrNode *arguments[] = {isolate_node(g), ir_i32(&g->fn, op), boxed(g, left), boxed(g, right)};
    return tagged_term(g,
                       can_fail ? call_fallible(g, bigint_binary, 0, arguments, ARRAY_LENGTH(arguments))
                                : call_if_used(g, bigint_binary, arguments, ARRAY_LENGTH(arguments)),
                       TYPE_BIGINT);
}

Term *build_bigint_operation(Graph *g, BinaryOperator op, Term *left, Term *right)
{
    Bounds a = expect_bounds(g, left), b = expect_bounds(g, right),
           result = bound_result(op, a, b, shift_count(right));
    if (result.bits <= MAX_BOUNDED_BITS)
        result.word = word_of_result(g, op, left, right, a);
    if (result.word && fits_word(result))
        return term_of_word(g, result);
    bool can_fail = MAX(MAX(a.bits, b.bits), result.bits) > MAX_BOUNDED_BITS;
    Term *term = call_operator(g, op, left, right, can_fail);
    return can_fail ? term : bounded_term(g, term->node, result);
}

void try_bigint_operation(Graph *g, BinaryOperator op, Term *left, Term *right, Join *done)
{
    Join other = {0};
    join_unless_type(g, left, TYPE_BIGINT, &other);
    join_unless_type(g, right, TYPE_BIGINT, &other);
    join(g, done, call_operator(g, op, left, right, true));
    meet(g, &other);
}

Term *number_of_bigint(Graph *g, Term *term)
{
    const Bounds *b = known_bounds(term);
    if (!b || b->bits > MAX_EXACT_BITS)
        return NULL;
    IrNode *word = word_of_bigint(g, term), *low = ir_convert(&g->fn, IR_WRAP, IR_I32, word);
    return b->bits <= 31 ? int_term(g, low) : int64_term(g, word, low, b->bits);
}

static Term *build_wrap(Graph *g, Term *width, Term *value, bool is_signed)
{
    uint64_t bits = (uint64_t)width->node->immediate, unused = WORD_BITS - bits;
    if (width->form != FORM_INT32 || !ir_is_constant(width->node) || bits - 1 >= WORD_BITS)
        return NULL;
    IrNode *word =
        apply(g, is_signed ? IR_SAR : IR_SHR, apply(g, IR_SHL, word_of_bigint(g, value), unused), unused);
    return term_of_word(g, (Bounds){(uint32_t)bits - is_signed, !is_signed, word});
}

Term *build_bigint_intrinsic(Graph *g, Atom name, Terms arguments)
{
    if (name != ATOM_BigInt)
        return arguments.count == 2
                   ? build_wrap(g, arguments.items[0], arguments.items[1], name == ATOM_asIntN)
                   : NULL;
    Term *number = arguments.count ? arguments.items[0] : g->undefined;
    if (number->form == FORM_DOUBLE || !may_be(g, number, TYPE_INT32))
        return NULL;
    return term_of_word(
        g, (Bounds){number->form == FORM_INT64 ? number->bits + 1U : 31, false, as_int64(g, number)});
}
