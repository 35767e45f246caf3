// intrinsics.c: builtins whose common case is compiled in line. Their other cases fail a guard, after which
// the site calls the builtin.
#include "jit/graph.h"

CallTerms split_off_receiver(const Graph *g, CallTerms call)
{
    uint32_t skipped = MIN(call.arguments.count, 1);
    return (CallTerms){call.receiver,
                       argument(g, call, 0),
                       NULL,
                       {call.arguments.count - skipped, call.arguments.items + skipped}};
}

static Term *build_function_call(Graph *g, CallTerms call)
{
    if (!is_known_callable(call.receiver)) {
        expect_type(g, call.receiver, TYPE_OBJECT);
        guard(g, test_with(g, IR_ANY_BITS,
                           load_byte(g, FIELD(boxed(g, call.receiver), Cell, flags, ALIAS_IMMUTABLE)),
                           OBJECT_CALLABLE));
    }
    return build_call(g, split_off_receiver(g, call));
}

// Null unless the list is an array that was made here.
static Term *call_with_list(Graph *g, CallTerms call, Term *list)
{
    return is_known_callable(call.callee) && expect_known_list(g, list, &call.arguments) ? build_call(g, call)
                                                                                         : NULL;
}

static Term *build_function_method(Graph *g, CallTerms call, Atom name)
{
    switch (name) {
    case ATOM_call: return build_function_call(g, call);
    case ATOM_apply: return call_with_list(g, split_off_receiver(g, call), argument(g, call, 1));
    case ATOM_bind: return build_bind(g, call);
    default: return NULL;
    }
}

static Term *build_reflection(Graph *g, CallTerms call, Atom name)
{
    Term *target = argument(g, call, 0);
    if (name == ATOM_apply)
        return call_with_list(g, (CallTerms){target, .receiver = argument(g, call, 1)}, argument(g, call, 2));
    const Object *known = constant_cell(target, CELL_Object);
    if (name != ATOM_construct || call.arguments.count != 2 || !known || !is_constructor(from_cell(known)))
        return NULL;
    return call_with_list(g, (CallTerms){target, g->undefined, .new_target = target}, argument(g, call, 1));
}

static Term *build_from_code(Graph *g, Term *code, Atom name)
{
    if (name == ATOM_fromCharCode)
        return string_of_code_unit(g, apply(g, IR_AND, speculate_truncated(g, code, SAW_DOUBLE), UINT16_MAX));
    IrNode *point = expect_int32(g, code);
    guard(g, test_with(g, IR_BELOW_EQ, point, UINT16_MAX));
    return string_of_code_unit(g, point);
}

static Term *build_character(Graph *g, CallTerms call, Atom name)
{
    expect_type(g, call.receiver, TYPE_STRING);
    IrNode *index = call.arguments.count ? expect_int32(g, call.arguments.items[0]) : ir_i32(&g->fn, 0);
    IrTest is_within = ir_test(IR_BELOW, index, load_string_length(g, call.receiver));
    if (name != ATOM_charAt) {
        guard(g, is_within);
        IrNode *unit = load_code_unit(g, call.receiver, index);
        if (name == ATOM_codePointAt)
            guard(g, test_with(g, IR_NE, apply(g, IR_AND, unit, 0xFC00), 0xD800));
        return int_term(g, unit);
    }
    Join done = {0};
    join_if(g, ir_not(is_within), &done, constant(g, ATOM_STRING(empty)));
    join(g, &done, string_of_code_unit(g, load_code_unit(g, call.receiver, index)));
    return meet(g, &done);
}

// Scanners read past the end as a matter of course, so this case has a form with no guard.
static Term *build_cautious_char_code(Graph *g, CallTerms call)
{
    Join other = {0}, done = {0};
    Term *key = tagged_term(g, boxed(g, argument(g, call, 0)), type_set(g, argument(g, call, 0)));
    join_unless_type(g, call.receiver, TYPE_STRING, &other);
    join_unless_type(g, key, TYPE_INT32, &other);
    IrNode *index = expect_int32(g, key);
    join_rarely_if(g, ir_test(IR_ABOVE_EQ, index, load_string_length(g, call.receiver)), &other);
    join(g, &done, int_term(g, load_code_unit(g, call.receiver, index)));
    meet(g, &other);
    make_cold(g);
    join(g, &done, enter_unknown(g, call));
    return meet(g, &done);
}

static Term *build_push(Graph *g, CallTerms call)
{
    enum { MAX_PUSHED = 6 };
    if (call.arguments.count - 1 >= MAX_PUSHED || !expect_plain_array(g, call.receiver))
        return NULL;
    IrNode *elements = load_elements(g, boxed(g, call.receiver)),
           *length = load_int(g, FIELD(elements, Elements, length, ALIAS_LENGTH));
    // Then the elements stay dense, and only the first needs a guard.
    if (call.arguments.count > 1)
        guard(g,
              ir_test(IR_BELOW_EQ, length, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    add_element(g, call.receiver, NULL, call.arguments.items[0]);
    for (uint32_t i = 1; i < call.arguments.count; i++)
        append_element(g, call.receiver, call.arguments.items[i]);
    return int_term(g, apply(g, IR_ADD, length, call.arguments.count));
}

static Term *build_pop(Graph *g, CallTerms call)
{
    IrFunction *fn = &g->fn;
    if (!expect_plain_array(g, call.receiver))
        return NULL;
    Join done = {0};
    IrNode *elements = load_elements(g, boxed(g, call.receiver));
    IrAddress length = FIELD(elements, Elements, length, ALIAS_LENGTH);
    IrNode *last = apply(g, IR_SUB, load_int(g, length), 1);
    join_if(g, test_with(g, IR_EQ, last, UINT32_MAX), &done, g->undefined);
    guard(g, ir_test(IR_BELOW, last, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    IrNode *item = load_word(g, item_address(elements, last));
    guard(g, test_with(g, IR_NE, item, BITS_HOLE));
    ir_store(fn, MEM_I64, item_address(elements, last), ir_i64(fn, BITS_HOLE));
    ir_store(fn, MEM_I32, length, last);
    join(g, &done, tagged_term(g, item, TYPE_VALUE));
    return meet(g, &done);
}

static Term *build_at(Graph *g, CallTerms call)
{
    IrFunction *fn = &g->fn;
    if (!expect_plain_array(g, call.receiver))
        return NULL;
    IrNode *relative = expect_int32(g, argument(g, call, 0)),
           *elements = load_elements(g, boxed(g, call.receiver));
    IrNode *length = load_int(g, FIELD(elements, Elements, length, ALIAS_LENGTH));
    guard(g, ir_test(IR_BELOW_EQ, length, load_int(g, FIELD(elements, Elements, capacity, ALIAS_ELEMENTS))));
    IrNode *index =
        ir_select(fn, test_with(g, IR_LT, relative, 0), ir_binary(fn, IR_ADD, relative, length), relative);
    Join done = {0};
    join_if(g, ir_test(IR_ABOVE_EQ, index, length), &done, g->undefined);
    IrNode *item = load_word(g, item_address(elements, index));
    guard(g, test_with(g, IR_NE, item, BITS_HOLE));
    join(g, &done, tagged_term(g, item, TYPE_VALUE));
    return meet(g, &done);
}

static Term *build_is_array(Graph *g, Term *value)
{
    Join primitive = {0}, done = {0};
    join_unless_type(g, value, TYPE_OBJECT, &primitive);
    IrNode *class_id = load_byte(g, FIELD(boxed(g, value), Cell, subkind, ALIAS_IMMUTABLE));
    guard(g, test_with(g, IR_NE, class_id, CLASS_Proxy));
    join(g, &done, boolean_term(g, ir_set(&g->fn, test_with(g, IR_EQ, class_id, CLASS_Array))));
    meet(g, &primitive);
    join(g, &done, constant(g, VALUE_FALSE));
    return meet(g, &done);
}

static Term *build_new_array(Graph *g, Terms arguments)
{
    if (arguments.count != 1)
        return allocate_array(g, arguments);
    Term *length = arguments.items[0], *small = allocate_holes(g, length);
    if (small || !may_speculate(g) || !may_be(g, length, TYPE_INT32))
        return small;
    IrNode *count = expect_int32(g, length);
    guard(g, test_with(g, IR_GE, count, 0));
    return tagged_term(
        g,
        call_fallible(g, array_with_length, 0,
                      NODES(isolate_node(g), ir_convert(&g->fn, IR_ZERO_EXTEND, IR_I64, count))),
        TYPE_OBJECT);
}

static Term *build_array_method(Graph *g, CallTerms call, Atom name)
{
    switch (name) {
    case ATOM_push: return build_push(g, call);
    case ATOM_pop: return build_pop(g, call);
    case ATOM_at: return build_at(g, call);
    case ATOM_keys: return build_array_iterator(g, call.receiver, ITERATE_KEYS);
    case ATOM_entries: return build_array_iterator(g, call.receiver, ITERATE_ENTRIES);
    default: return build_array_callback_method(g, name, call);
    }
}

Term *build_intrinsic(Graph *g, const NativeFunction *function, CallTerms call)
{
    Atom name = function->name;
    if (&function->callable.object == g->realm->intrinsics[INTRINSIC_Array])
        return !call.new_target || call.new_target == call.callee ? build_new_array(g, call.arguments) : NULL;
    if (call.new_target)
        return NULL;
    Term *primitive = build_primitive_intrinsic(g, function, call);
    if (primitive)
        return primitive;
    if (function->home == INTRINSIC_Math)
        return build_math_intrinsic(g, name, call);
    if (!may_speculate(g))
        return function->home == INTRINSIC_StringPrototype && name == ATOM_charCodeAt
                   ? build_cautious_char_code(g, call)
                   : NULL;
    switch (function->home) {
    case INTRINSIC_FunctionPrototype: return build_function_method(g, call, name);
    case INTRINSIC_StringPrototype:
        return name == ATOM_charCodeAt || name == ATOM_charAt || name == ATOM_codePointAt
                   ? build_character(g, call, name)
                   : NULL;
    case INTRINSIC_String:
        return (name == ATOM_fromCharCode || name == ATOM_fromCodePoint) && call.arguments.count == 1
                   ? build_from_code(g, call.arguments.items[0], name)
                   : NULL;
    case INTRINSIC_RegExpPrototype:
        return name == ATOM_test ? build_regexp_test(g, call.receiver, argument(g, call, 0)) : NULL;
    case INTRINSIC_Reflect: return build_reflection(g, call, name);
    case INTRINSIC_BigInt: return build_bigint_intrinsic(g, name, call.arguments);
    case INTRINSIC_ArrayPrototype: return build_array_method(g, call, name);
    case INTRINSIC_TypedArrayPrototype: return build_view_getter(g, name, call.receiver, CLASS_TypedArray);
    case INTRINSIC_DataViewPrototype:
        return function->role == ROLE_GETTER ? build_view_getter(g, name, call.receiver, CLASS_DataView)
                                             : build_data_view_method(g, name, call);
    case INTRINSIC_Array: return name == ATOM_isArray ? build_is_array(g, argument(g, call, 0)) : NULL;
    default: return build_object_intrinsic(g, function, call);
    }
}
