// primitives.c: operators and builtins on strings, numbers and BigInts, as direct calls.
//
// Once the operands are known to be primitives no script can run, so unlike a slow path or a call of the
// builtin these keep all that is known about objects.
#include "base/text_search.h"
#include "builtins/number.h"
#include "jit/graph.h"
#include "vm/bigint.h"
#include "vm/string_search.h"

static Term *call_direct(Graph *g, const void *function, TypeSet result, IrNode *const *arguments,
                         uint32_t count)
{
    // Any of them may flatten a rope.
    return tagged_term(g, call_fallible(g, function, WRITES(ALIAS_STRING), arguments, count), result);
}

static Term *string_of_number(Graph *g, Term *number)
{
    return tagged_term(g, call_fallible(g, number_to_string, 0, NODES(isolate_node(g), boxed(g, number))),
                       TYPE_STRING);
}

Term *string_of_string_or_number(Graph *g, Term *value, Join *other)
{
    Join not_string = {0}, done = {0};
    join_unless_type(g, value, TYPE_STRING, &not_string);
    join(g, &done, value);
    meet(g, &not_string);
    join_unless_type(g, value, TYPE_NUMBER, other);
    if (is_reachable(g))
        join(g, &done, string_of_number(g, value));
    Term *string = meet(g, &done);
    return tagged_term(g, boxed(g, string), TYPE_STRING);
}

void try_bigint_operation(Graph *g, BinaryOperator op, Term *left, Term *right, Join *done)
{
    Join other = {0};
    join_unless_type(g, left, TYPE_BIGINT, &other);
    join_unless_type(g, right, TYPE_BIGINT, &other);
    IrNode *result = call_fallible(
        g, bigint_binary, 0, NODES(isolate_node(g), ir_i32(&g->fn, op), boxed(g, left), boxed(g, right)));
    join(g, done, tagged_term(g, result, TYPE_BIGINT));
    meet(g, &other);
}

IrNode *order_of_cells(Graph *g, TypeSet type, Term *left, Term *right)
{
    if (type == TYPE_BIGINT)
        return call_helper(g, bigint_compare, IR_I32, 0, NODES(boxed(g, left), boxed(g, right)));
    return expect_int32(g, call_direct(g, string_compare, TYPE_INT32,
                                       NODES(isolate_node(g), boxed(g, left), boxed(g, right))));
}

static IrTest number_predicate(Graph *g, Atom name, IrNode *number)
{
    IrFunction *fn = &g->fn;
    if (name == ATOM_isNaN)
        return ir_not(ir_test(IR_FEQ, number, number));
    // The difference is NaN for an infinity.
    IrNode *whole = name == ATOM_isFinite ? number : ir_unary(fn, IR_TRUNC, number);
    return ir_test(IR_FEQ, ir_binary(fn, IR_SUB, number, whole), ir_f64(fn, 0));
}

// The global functions convert what is no number; those of Number say no.
static Term *build_predicate(Graph *g, Atom name, CallTerms call, bool converts)
{
    Term *value = call.arguments.items[0];
    if (is_integer(g, value))
        return constant(g, from_bool(name != ATOM_isNaN));
    Join other = {0}, done = {0};
    join_unless_type(g, value, TYPE_NUMBER, &other);
    join(g, &done, boolean_term(g, ir_set(&g->fn, number_predicate(g, name, expect_double(g, value)))));
    meet(g, &other);
    if (is_reachable(g))
        join(g, &done, converts ? enter_unknown(g, call) : constant(g, VALUE_FALSE));
    return meet(g, &done);
}

// Number() and parseInt() leave numbers of the type `kept` as they are.
static Term *build_number_reader(Graph *g, CallTerms call, TypeSet kept, Value (*read)(Isolate *, Value))
{
    Term *value = call.arguments.items[0];
    if (is_known(g, value, kept))
        return value;
    Join not_kept = {0}, other = {0}, done = {0};
    join_unless_type(g, value, kept, &not_kept);
    join(g, &done, value);
    meet(g, &not_kept);
    join_unless_type(g, value, TYPE_STRING, &other);
    join(g, &done, call_direct(g, read, TYPE_NUMBER, NODES(isolate_node(g), boxed(g, value))));
    meet(g, &other);
    if (is_reachable(g))
        join(g, &done, enter_unknown(g, call));
    return meet(g, &done);
}

static Value parse_int_in_any_radix(Isolate *iso, Value s)
{
    return from_number(text_to_integer(TRY_TEXT(iso, s), 0));
}
static Value parse_decimal_int(Isolate *iso, Value s)
{
    return from_number(text_to_integer(TRY_TEXT(iso, s), 10));
}

static Term *build_parse_int(Graph *g, CallTerms call)
{
    if (call.arguments.count == 1)
        return build_number_reader(g, call, TYPE_INT32, parse_int_in_any_radix);
    bool is_decimal = call.arguments.items[1] == constant(g, from_int(10));
    return is_decimal ? build_number_reader(g, call, TYPE_INT32, parse_decimal_int) : NULL;
}

static Term *build_string_conversion(Graph *g, CallTerms call, Term *value)
{
    Join other = {0}, done = {0};
    join(g, &done, string_of_string_or_number(g, value, &other));
    meet(g, &other);
    if (is_reachable(g))
        join(g, &done, enter_unknown(g, call));
    return meet(g, &done);
}

static IrNode *clamp_position(Graph *g, IrNode *position, IrNode *length, bool counts_from_end)
{
    IrFunction *fn = &g->fn;
    if (counts_from_end)
        position = ir_select(fn, test_with(g, IR_LT, position, 0), ir_binary(fn, IR_ADD, position, length),
                             position);
    position = ir_select(fn, test_with(g, IR_LT, position, 0), ir_i32(fn, 0), position);
    return ir_select(fn, ir_test(IR_GT, position, length), length, position);
}

static Term *build_substring(Graph *g, CallTerms call, bool is_slice)
{
    IrFunction *fn = &g->fn;
    for (uint32_t i = 0; i < call.arguments.count; i++)
        if (!may_be(g, call.arguments.items[i], TYPE_NUMBER))
            return NULL;
    expect_type(g, call.receiver, TYPE_STRING);
    IrNode *length = load_string_length(g, call.receiver), *bounds[] = {NULL, length};
    for (uint32_t i = 0; i < MIN(call.arguments.count, 2); i++)
        bounds[i] = clamp_position(g, expect_int32(g, call.arguments.items[i]), length, is_slice);
    IrTest is_reversed = ir_test(IR_GT, bounds[0], bounds[1]);
    IrNode *start = is_slice ? bounds[0] : ir_select(fn, is_reversed, bounds[1], bounds[0]);
    IrNode *end = ir_select(fn, is_reversed, bounds[0], bounds[1]);
    return call_direct(g, string_slice, TYPE_STRING,
                       NODES(isolate_node(g), boxed(g, call.receiver), start, end));
}

static Value find_string(Isolate *iso, Value s, Value pattern)
{
    Text text = TRY_TEXT(iso, s);
    return find_text(iso, text, TRY_TEXT(iso, pattern), 0);
}

static ALWAYS_INLINE Value has_affix(Isolate *iso, Value s, Value affix, bool at_end)
{
    Text text = TRY_TEXT(iso, s), wanted = TRY_TEXT(iso, affix);
    if (wanted.length - 1 >= text.length)
        return from_bool(wanted.length == 0);
    uint32_t start = at_end ? text.length - wanted.length : 0;
    return from_bool(text_at(text, start) == text_at(wanted, 0) &&
                     text_equals(text_slice(text, start, start + wanted.length), wanted));
}

static Value has_prefix(Isolate *iso, Value s, Value prefix) { return has_affix(iso, s, prefix, false); }
static Value has_suffix(Isolate *iso, Value s, Value suffix) { return has_affix(iso, s, suffix, true); }

static Term *build_search(Graph *g, CallTerms call, Atom name)
{
    Term *pattern = call.arguments.items[0];
    if (call.arguments.count > 1 || !may_be(g, pattern, TYPE_STRING))
        return NULL;
    expect_type(g, call.receiver, TYPE_STRING);
    expect_type(g, pattern, TYPE_STRING);
    IrNode *arguments[] = {isolate_node(g), boxed(g, call.receiver), boxed(g, pattern)};
    if (name == ATOM_startsWith || name == ATOM_endsWith)
        return call_direct(g, name == ATOM_startsWith ? has_prefix : has_suffix, TYPE_BOOLEAN, arguments,
                           ARRAY_LENGTH(arguments));
    IrNode *index =
        expect_int32(g, call_direct(g, find_string, TYPE_INT32, arguments, ARRAY_LENGTH(arguments)));
    return name == ATOM_indexOf ? int_term(g, index)
                                : boolean_term(g, ir_set(&g->fn, test_with(g, IR_GE, index, 0)));
}

static Term *build_string_method(Graph *g, CallTerms call, Atom name)
{
    switch (name) {
    case ATOM_slice:
    case ATOM_substring: return build_substring(g, call, name == ATOM_slice);
    case ATOM_indexOf:
    case ATOM_includes:
    case ATOM_startsWith:
    case ATOM_endsWith: return build_search(g, call, name);
    default: return NULL;
    }
}

Term *build_primitive_intrinsic(Graph *g, const NativeFunction *function, CallTerms call)
{
    if (call.arguments.count == 0)
        return NULL;
    Atom name = function->name;
    switch (function->home) {
    case INTRINSIC_Global:
        return name == ATOM_isNaN || name == ATOM_isFinite ? build_predicate(g, name, call, true) : NULL;
    case INTRINSIC_Number:
        if (name == ATOM_Number)
            return build_number_reader(g, call, TYPE_NUMBER, to_number_slow);
        return name == ATOM_isSafeInteger ? NULL : build_predicate(g, name, call, false);
    case INTRINSIC_ParseInt: return build_parse_int(g, call);
    case INTRINSIC_String:
        return name == ATOM_String ? build_string_conversion(g, call, call.arguments.items[0]) : NULL;
    case INTRINSIC_StringPrototype: return may_speculate(g) ? build_string_method(g, call, name) : NULL;
    default: return NULL;
    }
}
