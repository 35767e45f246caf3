// terms.c: constants, the facts known about terms, and the checks and conversions between their forms.
#include "jit/graph.h"
#include "jit/helpers.h"

Term *new_term(Graph *g, IrNode *node, Form form, TypeSet type)
{
    Term *term = arena_alloc_uninitialized(g->fn.arena, sizeof(Term));
    *term = (Term){.node = node, .form = form, .type = type, .hope = LEVEL_TAGGED};
    return term;
}

Term *int64_term(Graph *g, IrNode *node, IrNode *low_word, uint32_t bits)
{
    Term *term = new_term(g, node, FORM_INT64, TYPE_NUMBER);
    term->low_word = low_word;
    term->bits = (uint8_t)bits;
    term->often_whole = true;
    return term;
}

Term *uint32_term(Graph *g, IrNode *node)
{
    Term *term = int64_term(g, ir_convert(&g->fn, IR_ZERO_EXTEND, IR_I64, node), node, 32);
    term->is_word = true;
    return term;
}

static IrNode *low_word(Graph *g, const Term *whole)
{
    return whole->low_word ? whole->low_word : ir_convert(&g->fn, IR_WRAP, IR_I32, whole->node);
}

static TypeSet type_of_constant(Value value)
{
    if (!is_reference(value.bits))
        return is_hole(value) ? TYPE_HOLE : is_null(value) ? TYPE_NULL : TYPE_UNDEFINED;
    CellKind kind = as_cell(value)->kind;
    return kind <= CELL_Object ? TYPE_STRING << (kind - CELL_String) : TYPE_ANY;
}

static Term *new_constant(Graph *g, Value value)
{
    if (is_int(value))
        return int_term(g, ir_i32(&g->fn, as_int(value)));
    if (is_boolean(value))
        return boolean_term(g, ir_i32(&g->fn, is_true(value)));
    if (!is_number(value))
        return tagged_term(g, ir_i64(&g->fn, value.bits), type_of_constant(value));
    double number = as_double(value);
    if (number > INT32_MAX && number <= UINT32_MAX && number == (uint32_t)number)
        return uint32_term(g, ir_i32(&g->fn, (int32_t)(uint32_t)number));
    return double_term(g, ir_f64(&g->fn, number));
}

Term *constant(Graph *g, Value value)
{
    uint64_t *entry = word_map_insert(g->fn.arena, &g->constants, value.bits);
    if (!*entry)
        *entry = (uintptr_t)new_constant(g, value);
    return (Term *)*entry;
}

void *constant_cell(const Term *term, CellKind kind)
{
    Value value = {(uint64_t)term->node->immediate};
    return term->form == FORM_TAGGED && ir_is_constant(term->node) && is_reference(value.bits) &&
                   as_cell(value)->kind == kind
               ? as_pointer(value)
               : NULL;
}

void *constant_object(const Term *term, ClassId class_id)
{
    Object *object = constant_cell(term, CELL_Object);
    return object && object_class(object) == class_id ? object : NULL;
}

void depend_on(Graph *g, Watchpoint *watchpoint)
{
    word_map_insert(g->fn.arena, &g->dependencies, (uintptr_t)watchpoint);
}

bool assume(Graph *g, Assumption assumption)
{
    if (realm_assumes(g->realm, assumption))
        depend_on(g, assumption_watchpoint(g->iso, g->realm, assumption));
    return realm_assumes(g->realm, assumption);
}

// Each fact includes those that held when it was learned, so the newest that holds says it all.
static const Fact *current_fact(const Graph *g, const Term *term)
{
    enum { MAX_FACTS_TRIED = 8 };
    const Fact *fact = term->facts;
    for (int i = 0; fact && i < MAX_FACTS_TRIED; i++, fact = fact->next_of_term)
        if (fact->depth < g->path.count && g->path.items[fact->depth] == fact)
            return fact;
    return NULL;
}

TypeSet type_set(const Graph *g, const Term *term)
{
    const Fact *fact = current_fact(g, term);
    return fact ? fact->type : term->type;
}

Shape *known_shape(const Graph *g, const Term *term)
{
    const Fact *fact = current_fact(g, term);
    return fact && fact->epoch == g->knowledge.epoch ? fact->shape : NULL;
}

static void learn(Graph *g, Term *term, TypeSet type, Shape *shape)
{
    Fact *fact = arena_alloc_uninitialized(g->fn.arena, sizeof(Fact));
    *fact = (Fact){g->knowledge.facts, term->facts, g->path.count, g->knowledge.epoch, type, shape};
    g->knowledge.facts = term->facts = fact;
    ARENA_PUSH(g->fn.arena, &g->path, fact);
}

void learn_type(Graph *g, Term *term, TypeSet type)
{
    TypeSet before = type_set(g, term);
    if (before & ~type && before & type && term->form == FORM_TAGGED)
        learn(g, term, before & type, known_shape(g, term));
}

void learn_shape(Graph *g, Term *term, Shape *shape)
{
    if (term->form == FORM_TAGGED)
        learn(g, term, TYPE_OBJECT, shape);
}

void forget_shapes(Graph *g) { g->knowledge.epoch = ++g->last_epoch; }

void restore_knowledge(Graph *g, Knowledge knowledge)
{
    uint32_t valid = g->path.count;
    g->knowledge = knowledge;
    g->path.count = knowledge.facts ? knowledge.facts->depth + 1 : 0;
    for (Fact *fact = knowledge.facts; fact && (fact->depth >= valid || g->path.items[fact->depth] != fact);
         fact = fact->earlier)
        g->path.items[fact->depth] = fact;
}

static IrNode *box_int32(Graph *g, IrNode *value)
{
    return apply(g, IR_OR, ir_convert(&g->fn, IR_ZERO_EXTEND, IR_I64, value), INT_TAG);
}
static IrNode *box_double(Graph *g, IrNode *value) { return ir_encode_number(&g->fn, value, INT_TAG); }

IrNode *pure_double(Graph *g, Term *term)
{
    IrFunction *fn = &g->fn;
    IrNode *value = expect_double(g, term);
    if (!term->is_impure)
        return value;
    IrBlock *not_a_number = ir_new_cold_block(fn), *done = ir_new_block(fn);
    ir_jump_if(fn, ir_test(IR_UNORDERED, value, value), not_a_number);
    ir_jump_with(fn, done, value);
    ir_bind(fn, not_a_number);
    ir_jump_with(fn, done, ir_f64(fn, as_double(VALUE_NAN)));
    return ir_bind_value(fn, done, IR_F64);
}

// Compares bits, which tells -0 from 0.
static IrTest is_same_number(Graph *g, IrNode *integer, IrNode *number)
{
    IrFunction *fn = &g->fn;
    IrNode *back = ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, integer);
    return ir_test(IR_EQ, ir_convert(fn, IR_BITCAST, IR_I64, back),
                   ir_convert(fn, IR_BITCAST, IR_I64, number));
}

static IrTest fits_int32_test(Graph *g, const Term *whole)
{
    return ir_test(IR_EQ, ir_convert(&g->fn, IR_SIGN_EXTEND, IR_I64, low_word(g, whole)), whole->node);
}

// A word that is no int32 has bit 31 as its leading one, which fixes its exponent as a double.
static IrNode *box_word(Graph *g, Term *word)
{
    enum { LEADING_BIT = 31, FRACTION_BITS = 52 };
    uint64_t rest = from_double(0x1p31).bits - (1ULL << FRACTION_BITS);
    IrNode *large = apply(g, IR_ADD, apply(g, IR_SHL, word->node, FRACTION_BITS - LEADING_BIT), rest);
    return ir_select(&g->fn, fits_int32_test(g, word), box_int32(g, low_word(g, word)), large);
}

static IrNode *box_number(Graph *g, Term *term)
{
    IrFunction *fn = &g->fn;
    if (term->is_word)
        return box_word(g, term);
    IrNode *number = pure_double(g, term);
    if (!term->often_whole)
        return box_double(g, number);
    bool is_int64 = term->form == FORM_INT64;
    IrNode *integer = is_int64 ? low_word(g, term) : ir_convert(fn, IR_FLOAT_TO_INT, IR_I32, number);
    IrTest fits = is_int64 ? fits_int32_test(g, term) : is_same_number(g, integer, number);
    return ir_select(fn, fits, box_int32(g, integer), box_double(g, number));
}

IrNode *boxed(Graph *g, Term *term)
{
    switch (term->form) {
    case FORM_TAGGED: return term->node;
    case FORM_INT32: return box_int32(g, term->node);
    case FORM_BOOLEAN:
        return apply(g, IR_ADD, ir_convert(&g->fn, IR_ZERO_EXTEND, IR_I64, term->node), BITS_FALSE);
    default: return box_number(g, term);
    }
}

IrTest type_test(Graph *g, Term *term, TypeSet type)
{
    if (is_known(g, term, type) || !may_be(g, term, type))
        return test_with(g, IR_EQ, ir_i32(&g->fn, may_be(g, term, type)), 1);
    IrNode *bits = boxed(g, term);
    switch (type) {
    case TYPE_INT32: return test_with(g, IR_ABOVE_EQ, bits, INT_TAG);
    case TYPE_DOUBLE: return test_with(g, IR_BELOW, apply(g, IR_ADD, bits, INT_TAG), INT_TAG - DOUBLE_OFFSET);
    case TYPE_NUMBER: return test_with(g, IR_ANY_BITS, bits, INT_TAG);
    case TYPE_CELL: return test_with(g, IR_NO_BITS, bits, NON_REFERENCE_BITS);
    case TYPE_ODDBALL: return test_with(g, IR_BELOW_EQ, bits, BITS_UNDEFINED);
    case TYPE_BOOLEAN: return test_with(g, IR_EQ, apply(g, IR_OR, bits, BITS_TRUE ^ BITS_FALSE), BITS_TRUE);
    case TYPE_NULLISH:
        return test_with(g, IR_EQ, apply(g, IR_OR, bits, BITS_UNDEFINED ^ BITS_NULL), BITS_UNDEFINED);
    case TYPE_UNDEFINED: return test_with(g, IR_EQ, bits, BITS_UNDEFINED);
    case TYPE_NULL: return test_with(g, IR_EQ, bits, BITS_NULL);
    case TYPE_HOLE: return test_with(g, IR_EQ, bits, BITS_HOLE);
    default: return kind_test(g, term, CELL_String + __builtin_ctz(type / TYPE_STRING));
    }
}

IrTest kind_test(Graph *g, Term *term, CellKind kind)
{
    return test_with(g, IR_EQ, load_byte(g, FIELD(boxed(g, term), Cell, kind, ALIAS_IMMUTABLE)), kind);
}

void expect_type(Graph *g, Term *term, TypeSet type)
{
    if (is_known(g, term, type))
        return;
    if (type & TYPE_CELL && type != TYPE_CELL)
        expect_type(g, term, TYPE_CELL);
    guard(g, type_test(g, term, type));
    learn_type(g, term, type);
}

void expect_class(Graph *g, Term *term, ClassId class_id)
{
    const Shape *shape = known_shape(g, term);
    if (constant_object(term, class_id) || (shape && shape->cell.subkind == class_id))
        return;
    expect_type(g, term, TYPE_CELL);
    guard(g, test_with(g, IR_EQ, ir_load(&g->fn, MEM_U16, ir_at(boxed(g, term), 0, ALIAS_IMMUTABLE)),
                       CELL_Object | class_id << 8));
    learn_type(g, term, TYPE_OBJECT);
}

void expect_shape(Graph *g, Term *term, Shape *shape)
{
    if (known_shape(g, term) == shape)
        return;
    expect_type(g, term, TYPE_CELL);
    guard(g, ir_test(IR_EQ, load_word(g, FIELD(boxed(g, term), Object, shape, ALIAS_SHAPE)),
                     cell_node(g, shape)));
    learn_shape(g, term, shape);
}

Term *expect_constant(Graph *g, Term *term, Value value)
{
    Term *expected = constant(g, value);
    if (term != expected)
        guard(g, ir_test(IR_EQ, boxed(g, term), boxed(g, expected)));
    return expected;
}

IrNode *expect_whole_int32(Graph *g, IrNode *number)
{
    IrNode *integer = ir_convert(&g->fn, IR_FLOAT_TO_INT, IR_I32, number);
    guard(g, is_same_number(g, integer, number));
    return integer;
}

IrNode *expect_int32(Graph *g, Term *term)
{
    switch (term->form) {
    case FORM_INT32: return term->node;
    case FORM_INT64: guard(g, fits_int32_test(g, term)); return low_word(g, term);
    case FORM_DOUBLE: return expect_whole_int32(g, term->node);
    default: expect_type(g, term, TYPE_INT32); return ir_convert(&g->fn, IR_WRAP, IR_I32, boxed(g, term));
    }
}

IrNode *expect_word(Graph *g, Term *term)
{
    if (level_of(g, term) <= LEVEL_WORD)
        return as_int64(g, term);
    IrNode *number = expect_double(g, term), *integer = ir_convert(&g->fn, IR_FLOAT_TO_INT, IR_I64, number);
    guard(g, is_same_number(g, integer, number));
    guard(g, test_with(g, IR_BELOW_EQ, apply(g, IR_SUB, integer, (uint64_t)INT32_MIN),
                       (uint64_t)UINT32_MAX - INT32_MIN));
    return integer;
}

IrNode *as_int64(Graph *g, Term *term)
{
    return term->form == FORM_INT64 ? term->node
                                    : ir_convert(&g->fn, IR_SIGN_EXTEND, IR_I64, expect_int32(g, term));
}

IrNode *expect_double(Graph *g, Term *term)
{
    if (term->form == FORM_DOUBLE)
        return term->node;
    if (is_integer(g, term))
        return ir_convert(&g->fn, IR_INT_TO_FLOAT, IR_F64,
                          term->form == FORM_INT64 ? term->node : expect_int32(g, term));
    expect_type(g, term, TYPE_NUMBER);
    return ir_decode_number(&g->fn, boxed(g, term), INT_TAG);
}

IrNode *int32_of_number(Graph *g, Term *term, Join *other)
{
    IrFunction *fn = &g->fn;
    Join not_int = {0}, done = {0};
    if (term->form <= FORM_BOOLEAN) {
        join_unless_type(g, term, TYPE_INT32, &not_int);
        if (is_reachable(g))
            join(g, &done, int_term(g, expect_int32(g, term)));
        meet(g, &not_int);
    }
    join_unless_type(g, term, TYPE_NUMBER, other);
    if (is_reachable(g)) {
        IrNode *number = expect_double(g, term), *integer = ir_convert(fn, IR_FLOAT_TO_INT, IR_I32, number);
        join_if(g, ir_test(IR_NOT_FEQ, ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, integer), number), other,
                NULL);
        join(g, &done, int_term(g, integer));
    }
    Term *result = meet(g, &done);
    return is_reachable(g) ? result->node : ir_i32(fn, 0);
}

IrNode *speculate_double(Graph *g, Term *term, uint8_t seen)
{
    IrFunction *fn = &g->fn;
    if (term->form == FORM_BOOLEAN)
        return ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, term->node);
    if (!(seen & (SAW_DOUBLE | SAW_ODDBALL)) && term->form == FORM_TAGGED && !is_known(g, term, TYPE_NUMBER))
        expect_type(g, term, TYPE_INT32);
    if (!(seen & SAW_ODDBALL) || !may_be(g, term, TYPE_ODDBALL))
        return expect_double(g, term);
    Join other = {0}, done = {0};
    join_unless_type(g, term, TYPE_NUMBER, &other);
    join(g, &done, double_term(g, expect_double(g, term)));
    meet(g, &other);
    expect_type(g, term, TYPE_ODDBALL);
    join_if(g, type_test(g, term, TYPE_UNDEFINED), &done, constant(g, VALUE_NAN));
    join(g, &done, int_term(g, ir_set(fn, test_with(g, IR_EQ, term->node, BITS_TRUE))));
    return expect_double(g, meet(g, &done));
}

// `wide` is the number converted to 64 bits, which gives the least integer if it fails.
static IrNode *finish_truncation(Graph *g, IrNode *wide, IrNode *number_bits)
{
    IrFunction *fn = &g->fn;
    IrBlock *huge = ir_new_cold_block(fn), *done = ir_new_block(fn);
    ir_jump_if(fn, test_with(g, IR_EQ, wide, (uint64_t)INT64_MIN), huge);
    ir_jump_with(fn, done, ir_convert(fn, IR_WRAP, IR_I32, wide));
    ir_bind(fn, huge);
    ir_jump_with(fn, done, call_rarely(g, jit_truncate_huge, IR_I32, 0, NODES(number_bits)));
    return ir_bind_value(fn, done, IR_I32);
}

static IrNode *truncate_double(Graph *g, IrNode *number)
{
    IrFunction *fn = &g->fn;
    if (ir_is_constant(number))
        return ir_i32(fn, double_to_int32(ir_f64_value(number)));
    return finish_truncation(g, ir_convert(fn, IR_FLOAT_TO_INT, IR_I64, number),
                             ir_convert(fn, IR_BITCAST, IR_I64, number));
}

// With no branch: half of all uint32s are held as doubles, and no processor can predict which.
static IrNode *truncate_tagged_number(Graph *g, Term *term)
{
    IrFunction *fn = &g->fn;
    IrNode *bits = apply(g, IR_ADD, term->node, INT_TAG);
    IrNode *converted = ir_convert(fn, IR_FLOAT_TO_INT, IR_I64, ir_convert(fn, IR_BITCAST, IR_F64, bits));
    return finish_truncation(g, ir_select(fn, type_test(g, term, TYPE_INT32), term->node, converted), bits);
}

IrNode *speculate_truncated(Graph *g, Term *term, uint8_t seen)
{
    switch (term->form) {
    case FORM_INT32:
    case FORM_BOOLEAN: return term->node;
    case FORM_INT64: return low_word(g, term);
    case FORM_DOUBLE: return truncate_double(g, term->node);
    default: break;
    }
    if (!(seen & (SAW_DOUBLE | SAW_ODDBALL)) || is_known(g, term, TYPE_INT32))
        return expect_int32(g, term);
    if (!(seen & SAW_ODDBALL)) {
        expect_type(g, term, TYPE_NUMBER);
        return truncate_tagged_number(g, term);
    }
    Join other = {0}, done = {0};
    join_unless_type(g, term, TYPE_INT32, &other);
    join(g, &done, int_term(g, expect_int32(g, term)));
    meet(g, &other);
    join_if(g, type_test(g, term, TYPE_UNDEFINED), &done, constant(g, from_int(0)));
    make_cold(g);
    join(g, &done, int_term(g, truncate_double(g, speculate_double(g, term, seen))));
    return expect_int32(g, meet(g, &done));
}
