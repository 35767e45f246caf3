// primitives.c: operators and builtins on strings, numbers and BigInts, as direct calls.
//
// Once the operands are known to be primitives no script can run, so unlike a slow path or a call of the
// builtin these keep all that is known about objects.
#include "base/limits.h"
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
    return tagged_term(g, call_if_used(g, number_to_string, NODES(isolate_node(g), boxed(g, number))),
                       TYPE_STRING);
}

// The length is known without the string, which is then made only if it is needed.
Term *build_concatenation(Graph *g)
{
    IrFunction *fn = &g->fn;
    if (!may_speculate(g))
        return call_slow_path(g);
    Terms parts = list_operand(g);
    IrNode *length = ir_i64(fn, 0);
    for (uint32_t i = 0; i < parts.count; i++)
        length = ir_binary(fn, IR_ADD, length,
                           ir_convert(fn, IR_ZERO_EXTEND, IR_I64, load_string_length(g, parts.items[i])));
    guard(g, test_with(g, IR_BELOW_EQ, length, MAX_STRING_LENGTH));
    IrNode *list = pass_list(g, parts), *count = ir_i32(fn, (int32_t)parts.count);
    Term *string =
        tagged_term(g, call_if_used(g, string_concat_all, NODES(isolate_node(g), list, count)), TYPE_STRING);
    string->length = ir_convert(fn, IR_WRAP, IR_I32, length);
    return string;
}

Term *number_of_string(Graph *g, Term *string)
{
    expect_type(g, string, TYPE_STRING);
    return call_direct(g, to_number_slow, TYPE_NUMBER, NODES(isolate_node(g), boxed(g, string)));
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
    IrTest is_exact = ir_test(IR_FEQ, ir_binary(fn, IR_SUB, number, whole), ir_f64(fn, 0));
    if (name != ATOM_isSafeInteger)
        return is_exact;
    IrTest is_safe = ir_test(IR_FLT, ir_unary(fn, IR_ABS, number), ir_f64(fn, 0x1p53));
    return ir_test(IR_ANY_BITS, ir_set(fn, is_exact), ir_set(fn, is_safe));
}

// The global functions convert what is no number; those of Number say no.
static Term *build_predicate(Graph *g, Atom name, CallTerms call, bool converts)
{
    Term *value = call.arguments.items[0];
    if (is_integer(g, value) && value->bits < MAX_EXACT_BITS)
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

static Term *build_number_conversion(Graph *g, CallTerms call)
{
    Term *whole = number_of_bigint(g, call.arguments.items[0]);
    return whole ? whole : build_number_reader(g, call, TYPE_NUMBER, to_number_slow);
}

static Value parse_int_in_any_radix(Isolate *iso, Value s)
{
    return text_to_integer(iso, TRY_TEXT(iso, s), 0);
}
static Value parse_decimal_int(Isolate *iso, Value s) { return text_to_integer(iso, TRY_TEXT(iso, s), 10); }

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

// Its first argument may be anything if `skipped` is one.
static bool may_be_positions(const Graph *g, Terms arguments, uint32_t skipped)
{
    for (uint32_t i = skipped; i < arguments.count; i++)
        if (!may_be(g, arguments.items[i], TYPE_NUMBER))
            return false;
    return true;
}

static Term *build_substring(Graph *g, CallTerms call, Atom name)
{
    IrFunction *fn = &g->fn;
    if (!may_be_positions(g, call.arguments, 0))
        return NULL;
    expect_type(g, call.receiver, TYPE_STRING);
    IrNode *length = load_string_length(g, call.receiver), *bounds[] = {NULL, length};
    for (uint32_t i = 0; i < MIN(call.arguments.count, 2); i++) {
        bool is_count = name == ATOM_substr && i == 1;
        bounds[i] = clamp_position(g, expect_int32(g, call.arguments.items[i]),
                                   is_count ? ir_binary(fn, IR_SUB, length, bounds[0]) : length,
                                   name != ATOM_substring && !is_count);
        if (is_count)
            bounds[1] = ir_binary(fn, IR_ADD, bounds[0], bounds[1]);
    }
    IrTest is_reversed = ir_test(IR_GT, bounds[0], bounds[1]);
    IrNode *start = name == ATOM_substring ? ir_select(fn, is_reversed, bounds[1], bounds[0]) : bounds[0];
    IrNode *end = ir_select(fn, is_reversed, bounds[0], bounds[1]);
    return call_direct(g, string_slice, TYPE_STRING,
                       NODES(isolate_node(g), boxed(g, call.receiver), start, end));
}

static Value find_string(Isolate *iso, Value s, Value pattern, uint32_t from)
{
    Text text = TRY_TEXT(iso, s);
    return find_text(iso, text, TRY_TEXT(iso, pattern), from);
}

// The affix lies within the string.
static Value has_affix_at(Isolate *iso, Value s, Value affix, uint32_t start)
{
    Text text = TRY_TEXT(iso, s), wanted = TRY_TEXT(iso, affix);
    return from_bool(text_equals(text_slice(text, start, start + wanted.length), wanted));
}

// Most tests end at the first character.
static Term *build_affix_test(Graph *g, Term *string, Term *affix, IrNode *start)
{
    IrFunction *fn = &g->fn;
    Join done = {0};
    IrNode *length = load_string_length(g, affix);
    join_if(g, test_with(g, IR_EQ, length, 0), &done, constant(g, VALUE_TRUE));
    join_if(g, test_with(g, IR_LT, start, 0), &done, constant(g, VALUE_FALSE));
    join_if(g, ir_test(IR_GT, ir_binary(fn, IR_ADD, start, length), load_string_length(g, string)), &done,
            constant(g, VALUE_FALSE));
    IrNode *first = load_code_unit(g, affix, ir_i32(fn, 0));
    join_if(g, ir_test(IR_NE, load_code_unit(g, string, start), first), &done, constant(g, VALUE_FALSE));
    join_if(g, test_with(g, IR_EQ, length, 1), &done, constant(g, VALUE_TRUE));
    if (is_reachable(g)) {
        IrNode *rest = call_direct(g, has_affix_at, TYPE_BOOLEAN,
                                   NODES(isolate_node(g), boxed(g, string), boxed(g, affix), start))
                           ->node;
        join(g, &done, boolean_term(g, ir_set(fn, test_with(g, IR_EQ, rest, BITS_TRUE))));
    }
    return meet(g, &done);
}

static Term *build_search(Graph *g, CallTerms call, Atom name)
{
    Term *string = call.receiver, *pattern = call.arguments.items[0];
    if (!may_be(g, pattern, TYPE_STRING) || !may_be_positions(g, call.arguments, 1))
        return NULL;
    expect_type(g, string, TYPE_STRING);
    expect_type(g, pattern, TYPE_STRING);
    IrNode *length = load_string_length(g, string);
    IrNode *position = call.arguments.count > 1
                           ? clamp_position(g, expect_int32(g, call.arguments.items[1]), length, false)
                       : name == ATOM_endsWith ? length
                                               : ir_i32(&g->fn, 0);
    if (name == ATOM_endsWith)
        position = ir_binary(&g->fn, IR_SUB, position, load_string_length(g, pattern));
    if (name == ATOM_startsWith || name == ATOM_endsWith)
        return build_affix_test(g, string, pattern, position);
    IrNode *index =
        expect_int32(g, call_direct(g, find_string, TYPE_INT32,
                                    NODES(isolate_node(g), boxed(g, string), boxed(g, pattern), position)));
    return name == ATOM_indexOf ? int_term(g, index)
                                : boolean_term(g, ir_set(&g->fn, test_with(g, IR_GE, index, 0)));
}

static Term *build_string_method(Graph *g, CallTerms call, Atom name)
{
    switch (name) {
    case ATOM_slice:
    case ATOM_substr:
    case ATOM_substring: return build_substring(g, call, name);
    case ATOM_indexOf:
    case ATOM_includes:
    case ATOM_startsWith:
    case ATOM_endsWith: return build_search(g, call, name);
    default: return NULL;
    }
}

Term *build_primitive_intrinsic(Graph *g, const NativeFunction *function, CallTerms call)
{
    Atom name = function->name;
    if (call.arguments.count == 0)
        return function->home == INTRINSIC_NumberPrototype && name == ATOM_toString &&
                       is_known(g, call.receiver, TYPE_NUMBER)
                   ? string_of_number(g, call.receiver)
                   : NULL;
    switch (function->home) {
    case INTRINSIC_Global:
        return name == ATOM_isNaN || name == ATOM_isFinite ? build_predicate(g, name, call, true) : NULL;
    case INTRINSIC_Number:
        return name == ATOM_Number ? build_number_conversion(g, call) : build_predicate(g, name, call, false);
    case INTRINSIC_ParseInt: return build_parse_int(g, call);
    case INTRINSIC_String:
        return name == ATOM_String ? build_string_conversion(g, call, call.arguments.items[0]) : NULL;
    case INTRINSIC_StringPrototype: return may_speculate(g) ? build_string_method(g, call, name) : NULL;
    default: return NULL;
    }
}
