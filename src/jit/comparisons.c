// comparisons.c: equality and ordering.
#include "jit/graph.h"

typedef enum {
    COMPARE_EQUAL,
    COMPARE_STRICT,
    COMPARE_LESS,
    COMPARE_LESS_EQUAL,
    COMPARE_GREATER,
    COMPARE_GREATER_EQUAL
} CompareKind;

typedef struct {
    CompareKind kind;
    Term *left, *right;
    uint8_t seen;
    Decision decision;
} Comparison;

// Values of these types are equal only if their bits are.
enum { TYPE_UNIQUE = TYPE_OBJECT | TYPE_SYMBOL | TYPE_ODDBALL | TYPE_HOLE };

static Comparison decode(Graph *g)
{
    Opcode op = current_opcode(g);
    if (op >= OP_JumpIfEqualInt)
        return (Comparison){(op - OP_JumpIfEqualInt) / 2, input(g, 0), constant(g, from_int(operand(g, 1))),
                            .seen = feedback(g)};
    if (op >= OP_JumpIfEqual)
        return (Comparison){(op - OP_JumpIfEqual) / 2, input(g, 0), input(g, 1), .seen = feedback(g)};
    return (Comparison){op >= OP_Less ? COMPARE_LESS + (op - OP_Less) : (op - OP_Equal) / 2, input(g, 1),
                        input(g, 2), .seen = feedback(g)};
}

static bool both_known(const Graph *g, const Comparison *c, TypeSet type)
{
    return is_known(g, c->left, type) && is_known(g, c->right, type);
}
static IrTest same_bits_test(Graph *g, const Comparison *c)
{
    return ir_test(IR_EQ, boxed(g, c->left), boxed(g, c->right));
}

static const uint8_t signed_conditions[] = {IR_EQ, IR_EQ, IR_LT, IR_LE, IR_GT, IR_GE};

static bool is_character(Graph *g, Term *term)
{
    IrNode *length = is_known(g, term, TYPE_STRING) ? load_string_length(g, term) : NULL;
    return length && ir_is_constant(length) && length->immediate == 1;
}

static IrNode *first_difference(Graph *g, const Comparison *c)
{
    IrNode *zero = ir_i32(&g->fn, 0), *left = load_code_unit(g, c->left, zero);
    return ir_binary(&g->fn, IR_SUB, left, load_code_unit(g, c->right, zero));
}

// The first characters usually decide.
static IrTest compare_strings(Graph *g, const Comparison *c)
{
    Join undecided = {0}, done = {0};
    join_if(g, test_with(g, IR_EQ, load_string_length(g, c->left), 0), &undecided, NULL);
    join_if(g, test_with(g, IR_EQ, load_string_length(g, c->right), 0), &undecided, NULL);
    IrNode *difference = first_difference(g, c);
    if (!is_character(g, c->left) || !is_character(g, c->right))
        join_if(g, test_with(g, IR_EQ, difference, 0), &undecided, NULL);
    join(g, &done, int_term(g, difference));
    meet(g, &undecided);
    join(g, &done, int_term(g, order_of_cells(g, TYPE_STRING, c->left, c->right)));
    return test_with(g, signed_conditions[c->kind], expect_int32(g, meet(g, &done)), 0);
}

static IrTest compare_bigints(Graph *g, const Comparison *c)
{
    return test_with(g, signed_conditions[c->kind], order_of_cells(g, TYPE_BIGINT, c->left, c->right), 0);
}

static IrTest compare_numbers(Graph *g, const Comparison *c)
{
    static const uint8_t floating[] = {IR_FEQ, IR_FEQ, IR_FLT, IR_FLE, IR_FGT, IR_FGE};
    for (int i = 0; !c->seen && i < 2; i++) {
        Term *side = i ? c->right : c->left;
        if (side->form == FORM_TAGGED && !is_known(g, side, TYPE_NUMBER))
            expect_type(g, side, TYPE_INT32);
    }
    if (both_known(g, c, TYPE_INT32))
        return ir_test(signed_conditions[c->kind], expect_int32(g, c->left), expect_int32(g, c->right));
    if (is_integer(g, c->left) && is_integer(g, c->right))
        return ir_test(signed_conditions[c->kind], as_int64(g, c->left), as_int64(g, c->right));
    IrNode *left = speculate_double(g, c->left, c->seen | SAW_DOUBLE);
    return ir_test(floating[c->kind], left, speculate_double(g, c->right, c->seen | SAW_DOUBLE));
}

static void decide(Graph *g, Comparison *c, IrTest test)
{
    join_if(g, test, &c->decision.yes, NULL);
    join(g, &c->decision.no, NULL);
}

static void try_type(Graph *g, Comparison *c, TypeSet type, IrTest (*compare)(Graph *, const Comparison *))
{
    if (!may_be(g, c->left, type) || !may_be(g, c->right, type))
        return;
    Join other = {0};
    join_unless_type(g, c->left, type, &other);
    join_unless_type(g, c->right, type, &other);
    decide(g, c, compare(g, c));
    meet(g, &other);
}

static IrNode *string_flags(Graph *g, Term *string)
{
    const String *known = constant_cell(string, CELL_String);
    return known ? ir_i32(&g->fn, known->cell.flags)
                 : load_byte(g, FIELD(boxed(g, string), Cell, flags, ALIAS_STRING));
}

// Decides for a flat, narrow string that is as long as `known`, a word at a time.
static void compare_with_short_text(Graph *g, Comparison *c, Text known)
{
    static const uint8_t accesses[] = {MEM_U8, MEM_U16, MEM_I32, MEM_I64};
    uint32_t shift = MIN(31U - (uint32_t)__builtin_clz(known.length), 3), width = 1U << shift;
    Join other = {0};
    join_rarely_if(g, test_with(g, IR_ANY_BITS, string_flags(g, c->left), STRING_ROPE | STRING_WIDE), &other);
    IrNode *chars = load_word(g, FIELD(boxed(g, c->left), String, chars, ALIAS_STRING));
    for (uint32_t start = 0; start < known.length; start += width) {
        uint32_t offset = MIN(start, known.length - width);
        uint64_t expected = 0;
        memcpy(&expected, known.latin1 + offset, width);
        IrNode *found = ir_load(&g->fn, accesses[shift], ir_at(chars, (int32_t)offset, ALIAS_IMMUTABLE));
        join_if(g, test_with(g, IR_NE, found, expected), &c->decision.no, NULL);
    }
    join(g, &c->decision.yes, NULL);
    meet(g, &other);
}

// Decides for two strings, unless their characters have to be compared.
static void try_strings(Graph *g, Comparison *c, Join *not_strings)
{
    join_unless_type(g, c->left, TYPE_STRING, not_strings);
    join_unless_type(g, c->right, TYPE_STRING, not_strings);
    join_if(g, same_bits_test(g, c), &c->decision.yes, NULL);
    const String *known = constant_cell(c->right, CELL_String);
    IrNode *flags = string_flags(g, c->left);
    if (!known || !string_is_interned(known))
        flags = ir_binary(&g->fn, IR_AND, flags, string_flags(g, c->right));
    join_if(g, test_with(g, IR_ANY_BITS, flags, STRING_INTERNED), &c->decision.no, NULL);
    join_if(g, ir_test(IR_NE, load_string_length(g, c->left), load_string_length(g, c->right)),
            &c->decision.no, NULL);
    enum { MAX_INLINE_LENGTH = 24 };
    if (c->seen & SAW_OVERFLOW && known && string_is_flat(known) && !flat_text(known).is_wide &&
        string_length(known) - 1 < MAX_INLINE_LENGTH)
        compare_with_short_text(g, c, flat_text(known));
    make_cold(g);
    IrNode *equal = call_fallible(g, string_equals, WRITES(ALIAS_STRING),
                                  NODES(isolate_node(g), boxed(g, c->left), boxed(g, c->right)));
    decide(g, c, test_with(g, IR_EQ, equal, BITS_TRUE));
}

static void build_strict_equality(Graph *g, Comparison *c)
{
    if (is_known(g, c->right, TYPE_STRING)) {
        try_strings(g, c, &c->decision.no);
        conclude_with(g, &c->decision, false);
        return;
    }
    if (is_known(g, c->right, TYPE_INT32) && !(c->seen & SAW_DOUBLE) && may_speculate(g)) {
        guard(g, ir_not(type_test(g, c->left, TYPE_DOUBLE)));
        conclude(g, &c->decision, same_bits_test(g, c));
        return;
    }
    if (c->seen & SAW_REFERENCE) {
        Join by_bits = {0}, other = {0};
        join_if(g, type_test(g, c->left, TYPE_ODDBALL), &by_bits, NULL);
        join_unless_type(g, c->left, TYPE_OBJECT, &other);
        join(g, &by_bits, NULL);
        meet(g, &by_bits);
        decide(g, c, same_bits_test(g, c));
        meet(g, &other);
    }
    if (c->seen & SAW_STRING) {
        Join other = {0};
        try_strings(g, c, &other);
        meet(g, &other);
    }
    try_type(g, c, c->seen & SAW_DOUBLE ? TYPE_NUMBER : TYPE_INT32, compare_numbers);
    if (c->seen & SAW_REFERENCE)
        join_if(g, type_test(g, c->right, TYPE_ODDBALL), &c->decision.no, NULL);
    make_cold(g);
    conclude_by_slow_path(g, &c->decision);
}

static void build_loose_equality(Graph *g, Comparison *c)
{
    if (c->seen == SAW_REFERENCE && may_speculate(g)) {
        expect_type(g, c->left, TYPE_OBJECT);
        expect_type(g, c->right, TYPE_OBJECT);
        conclude(g, &c->decision, same_bits_test(g, c));
        return;
    }
    if (c->seen & SAW_REFERENCE)
        try_type(g, c, TYPE_OBJECT, same_bits_test);
    if (c->seen & SAW_STRING) {
        Join other = {0};
        try_strings(g, c, &other);
        meet(g, &other);
    }
    for (int i = 0; c->seen & SAW_ODDBALL && i < 2; i++) {
        Join other = {0};
        join_unless_type(g, i ? c->right : c->left, TYPE_NULLISH, &other);
        decide(g, c, type_test(g, i ? c->left : c->right, TYPE_NULLISH));
        meet(g, &other);
    }
    if (c->seen & SAW_ODDBALL)
        try_type(g, c, TYPE_BOOLEAN, same_bits_test);
    try_type(g, c, c->seen & SAW_DOUBLE ? TYPE_NUMBER : TYPE_INT32, compare_numbers);
    conclude_by_slow_path(g, &c->decision);
}

// Returns false if it takes more than the bits.
static bool try_identity(Graph *g, Comparison *c)
{
    bool is_strict =
        c->kind == COMPARE_STRICT || both_known(g, c, TYPE_OBJECT) || both_known(g, c, TYPE_BOOLEAN);
    if (!is_strict || (!is_known(g, c->left, TYPE_UNIQUE) && !is_known(g, c->right, TYPE_UNIQUE)))
        return false;
    conclude(g, &c->decision, same_bits_test(g, c));
    return true;
}

void build_comparison(Graph *g)
{
    Comparison c = decode(g);
    bool is_equality = c.kind <= COMPARE_STRICT;
    if (is_equality && (ir_is_constant(c.left->node) || is_known(g, c.left, TYPE_STRING)) &&
        !ir_is_constant(c.right->node))
        c = (Comparison){c.kind, c.right, c.left, .seen = c.seen};
    if (is_equality && try_identity(g, &c))
        return;
    if (c.seen & SAW_STRING && is_character(g, c.left) && is_character(g, c.right)) {
        conclude(g, &c.decision, compare_strings(g, &c));
        return;
    }
    if (c.seen & SAW_BIGINT)
        try_type(g, &c, TYPE_BIGINT, compare_bigints);
    if (c.seen & SAW_STRING && !is_equality)
        try_type(g, &c, TYPE_STRING, compare_strings);
    TypeSet numeric = is_equality ? TYPE_NUMBER : TYPE_NUMBER | TYPE_ODDBALL;
    bool saw_numbers = !(c.seen & ~(is_equality ? SAW_DOUBLE : SAW_DOUBLE | SAW_ODDBALL));
    if (both_known(g, &c, TYPE_NUMBER) ||
        (saw_numbers && may_speculate(g) && may_be(g, c.left, numeric) && may_be(g, c.right, numeric))) {
        conclude(g, &c.decision, compare_numbers(g, &c));
    } else if (c.kind == COMPARE_STRICT) {
        build_strict_equality(g, &c);
    } else if (is_equality) {
        build_loose_equality(g, &c);
    } else {
        try_type(g, &c, TYPE_NUMBER, compare_numbers);
        conclude_by_slow_path(g, &c.decision);
    }
}
