// math.c: the methods of Math, for arguments that are numbers.
#include "builtins/math_functions.h"
#include "jit/graph.h"
#include "vm/operators.h"

typedef Term *NumberCase(Graph *g, Atom name, Term *a, Term *b);

static Term *derived_double(Graph *g, IrNode *node, const Term *a, const Term *b)
{
    Term *term = double_term(g, node);
    term->is_impure = a->is_impure || b->is_impure;
    return term;
}

// Calls have no feedback on their arguments, so unless the types are known both cases are built.
static Term *split_by_type(Graph *g, Atom name, Term *a, Term *b, NumberCase *of_int32s,
                           NumberCase *of_doubles)
{
    Join other = {0}, done = {0};
    if (a->form < FORM_INT64 && b->form < FORM_INT64) {
        join_unless_type(g, a, TYPE_INT32, &other);
        join_unless_type(g, b, TYPE_INT32, &other);
        join(g, &done, of_int32s(g, name, a, b));
        meet(g, &other);
    }
    Term *result = of_doubles(g, name, a, b);
    join(g, &done, done.edges && is_reachable(g) ? tagged_term(g, boxed(g, result), TYPE_NUMBER) : result);
    return meet(g, &done);
}

static Term *abs_of_int32(Graph *g, Atom name, Term *a, Term *b)
{
    IrNode *value = expect_int32(g, a);
    IrNode *magnitude =
        ir_select(&g->fn, test_with(g, IR_LT, value, 0), ir_unary(&g->fn, IR_NEG, value), value);
    if (!may_speculate(g))
        return uint32_term(g, magnitude);
    guard(g, test_with(g, IR_NE, value, (uint64_t)INT32_MIN));
    return int_term(g, magnitude);
}

static Term *abs_of_double(Graph *g, Atom name, Term *a, Term *b)
{
    Term *result = derived_double(g, ir_unary(&g->fn, IR_ABS, expect_double(g, a)), a, a);
    result->often_whole = a->often_whole;
    return result;
}

static Term *sign_of_int32(Graph *g, Atom name, Term *a, Term *b)
{
    IrNode *value = expect_int32(g, a);
    return int_term(g, ir_binary(&g->fn, IR_OR, apply(g, IR_SAR, value, 31),
                                 ir_set(&g->fn, test_with(g, IR_NE, value, 0))));
}

// Zeros and NaN are their own signs.
static Term *sign_of_double(Graph *g, Atom name, Term *a, Term *b)
{
    IrNode *value = expect_double(g, a), *zero = ir_f64(&g->fn, 0);
    Join done = {0};
    join_if(g, ir_test(IR_FGT, value, zero), &done, constant(g, from_int(1)));
    join_if(g, ir_test(IR_FLT, value, zero), &done, constant(g, from_int(-1)));
    join(g, &done, double_term(g, value));
    Term *result = derived_double(g, expect_double(g, meet(g, &done)), a, a);
    result->often_whole = true;
    return result;
}

static Term *extreme_of_int32s(Graph *g, Atom name, Term *a, Term *b)
{
    IrNode *x = expect_int32(g, a), *y = expect_int32(g, b);
    return int_term(g, ir_select(&g->fn, ir_test(name == ATOM_min ? IR_LT : IR_GT, x, y), x, y));
}

// Zeros of either sign and NaNs are left to the library.
static Term *extreme_of_doubles(Graph *g, Atom name, Term *a, Term *b)
{
    IrNode *x = expect_double(g, a), *y = expect_double(g, b);
    IrCondition wins = name == ATOM_min ? IR_FLT : IR_FGT;
    Join done = {0};
    join_if(g, ir_test(wins, x, y), &done, double_term(g, x));
    join_if(g, ir_test(wins, y, x), &done, double_term(g, y));
    make_cold(g);
    join(g, &done,
         double_term(g, call_helper(g, name == ATOM_min ? math_min : math_max, IR_F64, 0, NODES(x, y))));
    Term *result = derived_double(g, expect_double(g, meet(g, &done)), a, b);
    result->often_whole = true;
    return result;
}

static Term *build_rounding(Graph *g, Atom name, Term *value)
{
    IrFunction *fn = &g->fn;
    if (is_integer(g, value))
        return value;
    IrNode *number = expect_double(g, value);
    IrNode *rounded = ir_unary(fn,
                               name == ATOM_floor   ? IR_FLOOR
                               : name == ATOM_trunc ? IR_TRUNC
                                                    : IR_CEIL,
                               number);
    IrNode *excess =
        name == ATOM_round
            ? ir_set(fn, ir_test(IR_FGT, ir_binary(fn, IR_SUB, rounded, ir_f64(fn, 0.5)), number))
            : NULL;
    if (may_speculate(g)) {
        IrNode *integer = expect_whole_int32(g, rounded);
        return int_term(g,
                        excess ? ir_checked(fn, IR_CHECKED_SUB, integer, excess, guard_exit(g), 0) : integer);
    }
    Term *result = derived_double(
        g, excess ? ir_binary(fn, IR_SUB, rounded, ir_convert(fn, IR_INT_TO_FLOAT, IR_F64, excess)) : rounded,
        value, value);
    result->often_whole = true;
    return result;
}

static Term *build_unary(Graph *g, Atom name, Term *a)
{
    IrFunction *fn = &g->fn;
    switch (name) {
    case ATOM_abs: return split_by_type(g, name, a, a, abs_of_int32, abs_of_double);
    case ATOM_sign: return split_by_type(g, name, a, a, sign_of_int32, sign_of_double);
    case ATOM_floor:
    case ATOM_ceil:
    case ATOM_round:
    case ATOM_trunc: return build_rounding(g, name, a);
    case ATOM_sqrt: return derived_double(g, ir_unary(fn, IR_SQRT, expect_double(g, a)), a, a);
    case ATOM_fround:
        return derived_double(g,
                              ir_convert(fn, IR_CONVERT_FLOAT, IR_F64,
                                         ir_convert(fn, IR_CONVERT_FLOAT, IR_F32, expect_double(g, a))),
                              a, a);
    case ATOM_clz32: return int_term(g, ir_unary(fn, IR_CLZ, speculate_truncated(g, a, SAW_DOUBLE)));
    default: break;
    }
    UnaryMathFunction function = math_unary_function(name);
    return function ? derived_double(g, call_helper(g, function, IR_F64, 0, NODES(expect_double(g, a))), a, a)
                    : NULL;
}

static Term *build_binary(Graph *g, Atom name, Term *a, Term *b)
{
    switch (name) {
    case ATOM_min:
    case ATOM_max: return split_by_type(g, name, a, b, extreme_of_int32s, extreme_of_doubles);
    case ATOM_imul: {
        IrNode *left = speculate_truncated(g, a, SAW_DOUBLE);
        return int_term(g, ir_binary(&g->fn, IR_MUL, left, speculate_truncated(g, b, SAW_DOUBLE)));
    }
    case ATOM_pow:
    case ATOM_atan2: {
        IrNode *left = expect_double(g, a), *right = expect_double(g, b);
        Term *result =
            derived_double(g,
                           name == ATOM_pow ? build_power(g, left, right)->node
                                            : call_helper(g, math_atan2, IR_F64, 0, NODES(left, right)),
                           a, b);
        result->often_whole = name == ATOM_pow;
        return result;
    }
    default: return NULL;
    }
}

static Term *build_extreme(Graph *g, Atom name, Terms arguments)
{
    Term *extreme = arguments.items[0];
    for (uint32_t i = 1; i < arguments.count; i++)
        extreme = build_binary(g, name, extreme, arguments.items[i]);
    return extreme;
}

static Term *build_for_numbers(Graph *g, Atom name, Terms arguments)
{
    switch (arguments.count) {
    case 0:
        return name == ATOM_random
                   ? double_term(g, call_helper(g, math_random, IR_F64, 0, NODES(cell_node(g, g->realm))))
                   : NULL;
    case 1: return build_unary(g, name, arguments.items[0]);
    case 2: return build_binary(g, name, arguments.items[0], arguments.items[1]);
    case 3 ... 8: return name == ATOM_min || name == ATOM_max ? build_extreme(g, name, arguments) : NULL;
    default: return NULL;
    }
}

// A site that has failed a guard may have had a result that is no int32, or an argument that is no number.
Term *build_math_intrinsic(Graph *g, Atom name, CallTerms call)
{
    if (may_speculate(g))
        return build_for_numbers(g, name, call.arguments);
    Join other = {0}, done = {0};
    for (uint32_t i = 0; i < call.arguments.count; i++)
        join_unless_type(g, call.arguments.items[i], TYPE_NUMBER, &other);
    Term *result = is_reachable(g) ? build_for_numbers(g, name, call.arguments) : NULL;
    join(g, result ? &done : &other, result);
    meet(g, &other);
    if (is_reachable(g)) {
        result = enter_unknown(g, call);
        result->type = TYPE_NUMBER;
        join(g, &done, result);
    }
    return meet(g, &done);
}
