// typed_arrays.c: the elements and length of typed arrays.
#include "jit/graph.h"
#include "vm/typed_array.h"

static const uint8_t accesses[] = {MEM_I8,  MEM_U8,  MEM_U8,  MEM_I16, MEM_U16,
                                   MEM_I32, MEM_I32, MEM_F32, MEM_F64, [ELEMENT_BigInt64] = MEM_I64,
                                   MEM_I64};

IrAccess element_access(uint32_t type) { return accesses[type]; }
bool is_compilable_element_type(uint32_t type)
{
    return type < ARRAY_LENGTH(accesses) && type != ELEMENT_Float16;
}

IrTest element_type_test(Graph *g, Term *array, uint32_t type)
{
    const TypedArray *known = constant_object(array, CLASS_TypedArray);
    return test_with(g, IR_EQ,
                     known ? ir_i32(&g->fn, known->type)
                           : load_byte(g, FIELD(boxed(g, array), TypedArray, type, ALIAS_IMMUTABLE)),
                     type);
}

// The array, if it is a constant whose data and length are too.
static const TypedArray *fixed_array(Graph *g, const Term *array)
{
    const TypedArray *known = constant_object(array, CLASS_TypedArray);
    Value *root = &g->iso->roots[ROOT_fixed_views];
    if (!known || known->tracks_length || !known->fast_length || known->fast_length > INT32_MAX)
        return NULL;
    if (is_hole(*root))
        *root = from_cell(watchpoint_new(g->iso));
    if (!watchpoint_holds(as_pointer(*root)))
        return NULL;
    depend_on(g, as_pointer(*root));
    return known;
}

IrNode *load_fast_length(Graph *g, Term *array)
{
    const TypedArray *fixed = fixed_array(g, array);
    if (fixed)
        return ir_i32(&g->fn, (int32_t)fixed->fast_length);
    IrNode *length = load_word(g, FIELD(boxed(g, array), TypedArray, fast_length, ALIAS_RUNTIME));
    guard(g, test_with(g, IR_BELOW_EQ, length, INT32_MAX));
    return ir_convert(&g->fn, IR_WRAP, IR_I32, length);
}

// A view of a shared buffer may be longer than it last knew, but only if it tracks the buffer's length.
static IrTest has_fixed_length(Graph *g, Term *array)
{
    IrAddress tracks_length = FIELD(boxed(g, array), TypedArray, tracks_length, ALIAS_IMMUTABLE);
    return test_with(g, IR_EQ, fixed_array(g, array) ? ir_i32(&g->fn, 0) : load_byte(g, tracks_length), 0);
}

Term *load_typed_length(Graph *g, Term *array)
{
    if (!may_speculate(g) || current_opcode(g) == OP_GetSuper)
        return call_slow_path(g);
    guard(g, has_fixed_length(g, array));
    return int_term(g, load_fast_length(g, array));
}

Term *build_view_getter(Graph *g, Atom name, Term *view, ClassId class_id)
{
    IrFunction *fn = &g->fn;
    if (name != ATOM_byteLength && name != ATOM_byteOffset)
        return NULL;
    expect_class(g, view, class_id);
    guard(g, has_fixed_length(g, view));
    // A view that is out of bounds has no length either.
    IrNode *length = load_fast_length(g, view), *cell = boxed(g, view), *bytes;
    guard(g, test_with(g, IR_NE, length, 0));
    if (name == ATOM_byteOffset) {
        bytes = load_word(g, FIELD(cell, TypedArray, byte_offset, ALIAS_IMMUTABLE));
    } else if (class_id == CLASS_DataView) {
        return int_term(g, length);
    } else {
        uint32_t shifts = 0;
        for (uint32_t type = 0; type < ELEMENT_TYPE_COUNT; type++)
            shifts |= element_shift(type) << 2 * type;
        IrNode *type = load_byte(g, FIELD(cell, TypedArray, type, ALIAS_IMMUTABLE));
        IrNode *shift = apply(
            g, IR_AND, ir_binary(fn, IR_SHR, ir_i32(fn, (int32_t)shifts), apply(g, IR_SHL, type, 1)), 3);
        bytes = ir_binary(fn, IR_SHL, ir_convert(fn, IR_ZERO_EXTEND, IR_I64, length),
                          ir_convert(fn, IR_ZERO_EXTEND, IR_I64, shift));
    }
    guard(g, test_with(g, IR_BELOW_EQ, bytes, INT32_MAX));
    return int_term(g, ir_convert(fn, IR_WRAP, IR_I32, bytes));
}

static void require_within(Graph *g, Term *array, IrNode *index, Join *outside)
{
    IrTest is_within = ir_test(IR_BELOW, index, load_fast_length(g, array));
    if (feedback(g) & ACCESSED_MISSING)
        join_rarely_if(g, ir_not(is_within), outside);
    else
        guard(g, is_within);
}

static IrAddress element_address(Graph *g, Term *array, uint32_t type, IrNode *index)
{
    const TypedArray *fixed = fixed_array(g, array);
    IrNode *data = fixed ? ir_pointer(&g->fn, fixed->data)
                         : load_word(g, FIELD(boxed(g, array), TypedArray, data, ALIAS_RUNTIME));
    return (IrAddress){data, index, 0, (uint8_t)element_shift(type), ALIAS_TYPED_ITEMS};
}

static void keep_data_alive(Graph *g, Term *array)
{
    if (!ir_is_constant(array->node))
        ir_keep_alive(&g->fn, array->node);
}

static Term *finish_access(Graph *g, Term *array, Join *outside, Term *result)
{
    Join done = {0};
    join(g, &done, result);
    meet(g, outside);
    guard(g, has_fixed_length(g, array));
    join(g, &done, result ? g->undefined : NULL);
    return meet(g, &done);
}

Term *element_term(Graph *g, uint32_t type, IrNode *element)
{
    IrFunction *fn = &g->fn;
    if (element_is_bigint(type))
        return bigint_of_word(g, element, type == ELEMENT_BigInt64);
    if (type == ELEMENT_Uint32)
        return uint32_term(g, element);
    if (!element_is_float(type))
        return int_term(g, element);
    Term *result =
        double_term(g, type == ELEMENT_Float32 ? ir_convert(fn, IR_CONVERT_FLOAT, IR_F64, element) : element);
    result->is_impure = true;
    return result;
}

Term *load_present_element(Graph *g, Term *array, uint32_t type, IrNode *index)
{
    IrNode *element = ir_load(&g->fn, accesses[type], element_address(g, array, type, index));
    keep_data_alive(g, array);
    return element_term(g, type, element);
}

Term *load_typed_element(Graph *g, Term *array, uint32_t type, IrNode *index)
{
    Join outside = {0};
    require_within(g, array, index, &outside);
    return finish_access(g, array, &outside, load_present_element(g, array, type, index));
}

static IrNode *clamp_to_byte(Graph *g, Term *value)
{
    IrFunction *fn = &g->fn;
    IrNode *zero = ir_i32(fn, 0), *most = ir_i32(fn, UINT8_MAX);
    if (is_known(g, value, TYPE_INT32)) {
        IrNode *integer = expect_int32(g, value);
        return ir_select(fn, ir_test(IR_BELOW_EQ, integer, most), integer,
                         ir_select(fn, ir_test(IR_LT, integer, zero), zero, most));
    }
    IrNode *number = expect_double(g, value),
           *rounded = ir_convert(fn, IR_FLOAT_TO_INT, IR_I32, ir_unary(fn, IR_NEAREST, number));
    return ir_select(fn, ir_test(IR_FGT, number, ir_f64(fn, 0)),
                     ir_select(fn, ir_test(IR_FLT, number, ir_f64(fn, UINT8_MAX)), rounded, most), zero);
}

IrNode *convert_to_element(Graph *g, uint32_t type, Term *value)
{
    switch (type) {
    case ELEMENT_Uint8Clamped: return clamp_to_byte(g, value);
    case ELEMENT_Float32: return ir_convert(&g->fn, IR_CONVERT_FLOAT, IR_F32, expect_double(g, value));
    case ELEMENT_Float64: return expect_double(g, value);
    case ELEMENT_BigInt64:
    case ELEMENT_BigUint64: return word_of_bigint(g, value);
    default: return speculate_truncated(g, value, SAW_DOUBLE);
    }
}

void store_typed_element(Graph *g, Term *array, uint32_t type, IrNode *index, Term *value)
{
    Join outside = {0};
    IrNode *element = convert_to_element(g, type, value);
    require_within(g, array, index, &outside);
    ir_store(&g->fn, accesses[type], element_address(g, array, type, index), element);
    keep_data_alive(g, array);
    finish_access(g, array, &outside, NULL);
}
