// tests.c: how an instruction that decides something ends, and the tests of truth, type and inheritance.
//
// A test is built for the first opcode of its pair. The negation is applied when it is concluded.
#include "jit/graph.h"
#include "jit/helpers.h"

static bool is_negated(Opcode op)
{
    if (op == OP_Not || op == OP_NotEqual || op == OP_StrictNotEqual || op == OP_JumpIfNotPlainArray)
        return true;
    return op >= OP_JumpIfTrue && op <= OP_JumpIfNotGreaterEqualInt && (op - OP_JumpIfTrue) & 1;
}

static void finish(Graph *g, Decision *decision)
{
    bool negated = is_negated(current_opcode(g));
    Join *taken = negated ? &decision->no : &decision->yes, *other = negated ? &decision->yes : &decision->no;
    if (has_label(g->scope->pc)) {
        meet(g, taken);
        jump_to(g, current_offset(g) + (uint32_t)label_distance(g->scope->pc));
        meet(g, other);
        return;
    }
    Join done = {0};
    meet(g, taken);
    join(g, &done, constant(g, VALUE_TRUE));
    meet(g, other);
    join(g, &done, constant(g, VALUE_FALSE));
    give(g, meet(g, &done));
}

void conclude_with(Graph *g, Decision *decision, bool outcome)
{
    join(g, outcome ? &decision->yes : &decision->no, NULL);
    finish(g, decision);
}

// What each outcome tells about `subject`, if that is not null.
static void conclude_and_learn(Graph *g, Decision *decision, IrTest test, Term *subject, TypeSet if_true,
                               TypeSet if_false)
{
    IrFunction *fn = &g->fn;
    bool negated = is_negated(current_opcode(g)), is_alone = !decision->yes.edges && !decision->no.edges;
    if (is_alone && !has_label(g->scope->pc)) {
        give(g, boolean_term(g, ir_set(fn, negated ? ir_not(test) : test)));
        return;
    }
    Knowledge before = g->knowledge;
    IrBlock *blocks[] = {ir_new_block(fn), ir_new_block(fn)};
    ir_branch(fn, test, blocks[true], blocks[false]);
    for (int i = 0; i < 2; i++) {
        bool outcome = (i == 0) != negated;
        ir_bind(fn, blocks[outcome]);
        restore_knowledge(g, before);
        if (subject)
            learn_type(g, subject, outcome ? if_true : if_false);
        if (!is_alone)
            join(g, outcome ? &decision->yes : &decision->no, NULL);
        else if (i == 0)
            jump_to(g, current_offset(g) + (uint32_t)label_distance(g->scope->pc));
    }
    if (!is_alone)
        finish(g, decision);
}

void conclude(Graph *g, Decision *decision, IrTest test)
{
    conclude_and_learn(g, decision, test, NULL, 0, 0);
}

void conclude_by_slow_path(Graph *g, Decision *decision)
{
    IrNode *result = call_slow_path(g)->node;
    conclude(g, decision, test_with(g, is_negated(current_opcode(g)) ? IR_NE : IR_EQ, result, BITS_TRUE));
}

static IrTest truth_of_type(Graph *g, Term *value, TypeSet type)
{
    IrFunction *fn = &g->fn;
    switch (type) {
    case TYPE_INT32: return test_with(g, IR_NE, expect_int32(g, value), 0);
    case TYPE_NUMBER: return ir_test(IR_FGT, ir_unary(fn, IR_ABS, expect_double(g, value)), ir_f64(fn, 0));
    case TYPE_STRING: return test_with(g, IR_NE, load_string_length(g, value), 0);
    default: return test_with(g, IR_EQ, ir_i32(fn, 0), 0);
    }
}

// Of the values up to undefined, only true is truthy.
static void decide_oddballs(Graph *g, Decision *decision, Term *value, uint8_t seen)
{
    if (may_be(g, value, TYPE_BOOLEAN)) {
        IrTest is_true = test_with(g, IR_EQ, value->node, BITS_TRUE);
        if (seen & TESTED_TRUE)
            join_if(g, is_true, &decision->yes, NULL);
        else
            guard(g, ir_not(is_true));
    }
    join_if(g, type_test(g, value, TYPE_ODDBALL), &decision->no, NULL);
    learn_type(g, value, TYPE_VALUE & ~TYPE_ODDBALL);
}

static void build_mixed_truth_test(Graph *g, Term *value)
{
    static const struct {
        uint8_t seen;
        TypeSet type;
    } cases[] = {{TESTED_OBJECT, TYPE_OBJECT}, {TESTED_INT32, TYPE_INT32}, {TESTED_STRING, TYPE_STRING}};
    Decision decision = {0};
    uint8_t seen = may_speculate(g) ? feedback(g) : TESTED_TRUE | TESTED_OBJECT | TESTED_OTHER;
    if (!(seen & ~TESTED_TRUE)) {
        expect_type(g, value, TYPE_ODDBALL);
        conclude(g, &decision, test_with(g, IR_EQ, value->node, BITS_TRUE));
        return;
    }
    decide_oddballs(g, &decision, value, seen);
    seen &= ~TESTED_TRUE;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        if (seen == cases[i].seen) {
            expect_type(g, value, cases[i].type);
            conclude(g, &decision, truth_of_type(g, value, cases[i].type));
            return;
        }
        if (seen & cases[i].seen) {
            Join other = {0};
            join_unless_type(g, value, cases[i].type, &other);
            join_if(g, truth_of_type(g, value, cases[i].type), &decision.yes, NULL);
            join(g, &decision.no, NULL);
            meet(g, &other);
        }
        seen &= ~cases[i].seen;
    }
    conclude(g, &decision,
             test_with(g, IR_NE, call_helper(g, jit_to_boolean, IR_I32, 0, NODES(value->node)), 0));
}

void decide_truth(Graph *g, Decision *decision, Term *value)
{
    if (value->form == FORM_TAGGED) {
        join_if(g, test_with(g, IR_EQ, value->node, BITS_TRUE), &decision->yes, NULL);
        join_if(g, type_test(g, value, TYPE_ODDBALL), &decision->no, NULL);
        join_if(g, test_with(g, IR_NE, call_helper(g, jit_to_boolean, IR_I32, 0, NODES(value->node)), 0),
                &decision->yes, NULL);
    } else {
        join_if(g,
                value->form <= FORM_BOOLEAN ? test_with(g, IR_NE, value->node, 0)
                                            : truth_of_type(g, value, TYPE_NUMBER),
                &decision->yes, NULL);
    }
    join(g, &decision->no, NULL);
}

void build_truth_test(Graph *g)
{
    static const TypeSet simple_types[] = {TYPE_INT32, TYPE_NUMBER, TYPE_STRING, TYPE_OBJECT | TYPE_SYMBOL};
    Term *value = input(g, current_opcode(g) == OP_Not);
    Decision decision = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(simple_types); i++) {
        if (is_known(g, value, simple_types[i])) {
            conclude(g, &decision, truth_of_type(g, value, simple_types[i]));
            return;
        }
    }
    if (value->form == FORM_BOOLEAN)
        conclude(g, &decision, test_with(g, IR_NE, value->node, 0));
    else if (is_known(g, value, TYPE_ODDBALL))
        conclude(g, &decision, test_with(g, IR_EQ, value->node, BITS_TRUE));
    else if (is_known(g, value, TYPE_OBJECT | TYPE_NULLISH))
        conclude_and_learn(g, &decision, test_with(g, IR_ABOVE, value->node, BITS_UNDEFINED), value,
                           TYPE_OBJECT, TYPE_NULLISH);
    else
        build_mixed_truth_test(g, value);
}

static void conclude_by_type(Graph *g, Decision *decision, Term *value, TypeSet type)
{
    if (type & TYPE_CELL && may_be(g, value, type))
        join_unless_type(g, value, TYPE_CELL, &decision->no);
    conclude_and_learn(g, decision, type_test(g, value, type), value, type, (TypeSet)~type);
}

void build_type_test(Graph *g)
{
    static const TypeSet types[] = {TYPE_UNDEFINED, TYPE_NULL, TYPE_NULLISH, TYPE_HOLE, TYPE_OBJECT};
    Term *value = input(g, 0);
    Decision decision = {0};
    if (current_opcode(g) != OP_JumpIfScriptFunction) {
        conclude_by_type(g, &decision, value, types[(current_opcode(g) - OP_JumpIfUndefined) / 2]);
    } else if (constant_cell(value, CELL_Object)) {
        conclude_with(g, &decision, constant_object(value, CLASS_Function));
    } else {
        join_unless_type(g, value, TYPE_OBJECT, &decision.no);
        conclude(g, &decision,
                 test_with(g, IR_EQ, load_byte(g, FIELD(boxed(g, value), Cell, subkind, ALIAS_IMMUTABLE)),
                           CLASS_Function));
    }
}

void build_typeof_test(Graph *g)
{
    static const TypeSet types[] = {
        [TYPEOF_UNDEFINED] = TYPE_UNDEFINED, [TYPEOF_BOOLEAN] = TYPE_BOOLEAN, [TYPEOF_NUMBER] = TYPE_NUMBER,
        [TYPEOF_STRING] = TYPE_STRING,       [TYPEOF_SYMBOL] = TYPE_SYMBOL,   [TYPEOF_BIGINT] = TYPE_BIGINT};
    Term *value = input(g, 0);
    TypeOf name = operand(g, 1);
    Decision decision = {0};
    if (name != TYPEOF_OBJECT && name != TYPEOF_FUNCTION) {
        conclude_by_type(g, &decision, value, types[name]);
        return;
    }
    if (name == TYPEOF_OBJECT)
        join_if(g, type_test(g, value, TYPE_NULL), &decision.yes, NULL);
    join_unless_type(g, value, TYPE_OBJECT, &decision.no);
    IrNode *flags = load_byte(g, FIELD(boxed(g, value), Cell, flags, ALIAS_IMMUTABLE));
    conclude(g, &decision,
             test_with(g, name == TYPEOF_OBJECT ? IR_NO_BITS : IR_ANY_BITS, flags, OBJECT_CALLABLE));
}

// The prototype that `instanceof` looks for, if the constructor is a constant with the ordinary behaviour.
static Object *instance_prototype(Graph *g, Term *constructor)
{
    if (!may_speculate(g) || (!constant_object(constructor, CLASS_Function) &&
                              !constant_object(constructor, CLASS_NativeFunction) &&
                              !constant_object(constructor, CLASS_TemplateFunction)))
        return NULL;
    Term *method = load_watched_property(g, constructor, SYMBOL_KEY(hasInstance));
    Object *known = method ? constant_cell(method, CELL_Object) : NULL;
    if (!known || !is_builtin(from_cell(known), INTRINSIC_FunctionPrototype, SYM_hasInstance))
        return NULL;
    Term *prototype = load_watched_property(g, constructor, KEY(prototype));
    return prototype ? constant_cell(prototype, CELL_Object) : NULL;
}

IrNode *load_prototype(Graph *g, IrNode *object)
{
    return load_word(
        g, FIELD(load_word(g, FIELD(object, Object, shape, ALIAS_SHAPE)), Shape, prototype, ALIAS_RUNTIME));
}

// Null if it takes more than the prototypes, which are watched, to tell.
static Term *inherits_statically(Graph *g, const Shape *shape, const Object *prototype)
{
    if (!shape || shape_has(shape, SHAPE_EXOTIC))
        return NULL;
    const Object *o = shape->prototype;
    for (; o && o != prototype; o = object_prototype(o))
        if (object_class(o) == CLASS_Proxy)
            return NULL;
    depend_on(g, shape_prototype_watchpoint(g->iso, shape));
    return constant(g, from_bool(o));
}

// The same at run time, for constructors of the one shape that the site has seen. Null if it has seen others.
static IrNode *load_instance_prototype(Graph *g, Term *constructor)
{
    const PropertyCache *cache = operand_cache(g, 3);
    const CacheEntry *entry = &cache->first;
    if (!may_speculate(g) || !entry->shape || cache->more || !watchpoint_holds(entry->watchpoint) ||
        entry->handler != GET_CONSTANT || entry->shape->cell.subkind != CLASS_Function ||
        !is_builtin(entry->target, INTRINSIC_FunctionPrototype, SYM_hasInstance))
        return NULL;
    depend_on(g, entry->watchpoint);
    expect_shape(g, constructor, entry->shape);
    IrNode *shape = load_word(g, FIELD(boxed(g, constructor), Function, instance_shape, ALIAS_RUNTIME));
    guard(g, test_with(g, IR_NE, shape, 0));
    return load_word(g, FIELD(shape, Shape, prototype, ALIAS_RUNTIME));
}

void build_instance_of(Graph *g)
{
    IrFunction *fn = &g->fn;
    Term *value = input(g, 1);
    Object *prototype = instance_prototype(g, input(g, 2));
    IrNode *wanted = prototype ? cell_node(g, prototype) : load_instance_prototype(g, input(g, 2));
    if (!wanted) {
        if (((PropertyCache *)operand_cache(g, 3))->first.state & CACHE_RAN || !leave_if_unreached(g))
            give(g, call_slow_path(g));
        return;
    }
    Decision decision = {0};
    Term *known = prototype ? inherits_statically(g, known_shape(g, value), prototype) : NULL;
    if (known) {
        give(g, known);
        return;
    }
    join_unless_type(g, value, TYPE_OBJECT, &decision.no);
    join_if(g, ir_test(IR_EQ, load_prototype(g, boxed(g, value)), wanted), &decision.yes, NULL);
    IrBlock *step = ir_new_block(fn);
    IrNode *object = ir_phi(fn, step, IR_I64, 2);
    ir_add_phi_input(fn, object, boxed(g, value));
    ir_bind(fn, step);
    IrNode *next = load_prototype(g, object);
    join_if(g, ir_test(IR_EQ, next, wanted), &decision.yes, NULL);
    ir_add_phi_input(fn, object, next);
    ir_jump_if(fn, test_with(g, IR_NE, next, 0), step);
    // A proxy's shape has no prototype, so a chain that meets one ends there.
    guard(g, test_with(g, IR_NE, load_byte(g, FIELD(object, Cell, subkind, ALIAS_IMMUTABLE)), CLASS_Proxy));
    conclude_with(g, &decision, false);
}
