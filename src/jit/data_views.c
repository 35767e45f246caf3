// data_views.c: the getters and setters of DataView, for the element types that machine instructions hold.
#include "jit/graph.h"
#include "vm/typed_array.h"

typedef struct {
    uint16_t getter, setter;
    uint8_t type;
} Accessors;

static const Accessors *find_accessors(Atom name)
{
#define ACCESSORS(type)                                \
    {                                                  \
        ATOM_get##type, ATOM_set##type, ELEMENT_##type \
    }
    static const Accessors all[] = {
        ACCESSORS(Int8),   ACCESSORS(Uint8),   ACCESSORS(Int16),   ACCESSORS(Uint16),   ACCESSORS(Int32),
        ACCESSORS(Uint32), ACCESSORS(Float32), ACCESSORS(Float64), ACCESSORS(BigInt64), ACCESSORS(BigUint64)};
    for (size_t i = 0; i < ARRAY_LENGTH(all); i++)
        if (all[i].getter == name || all[i].setter == name)
            return &all[i];
    return NULL;
}

// Reverses the bytes of an element that lies in the low end of `bits`.
static IrNode *swap_bytes(Graph *g, IrNode *bits, ElementType type)
{
    IrFunction *fn = &g->fn;
    if (element_is_float(type)) {
        IrNode *word = ir_convert(fn, IR_BITCAST, bits->type == IR_F32 ? IR_I32 : IR_I64, bits);
        return ir_convert(fn, IR_BITCAST, bits->type, ir_unary(fn, IR_SWAP_BYTES, word));
    }
    if (element_is_bigint(type))
        return ir_unary(fn, IR_SWAP_BYTES, bits);
    if (element_shift(type) == 0)
        return bits;
    return apply(g, type == ELEMENT_Int16 ? IR_SAR : IR_SHR, ir_unary(fn, IR_SWAP_BYTES, bits),
                 32 - (8U << element_shift(type)));
}

// The byte order is nearly always a constant, and then one path is dropped.
static IrNode *in_byte_order(Graph *g, IrNode *bits, ElementType type, IrTest is_little)
{
    IrBlock *done = ir_new_block(&g->fn);
    ir_jump_with_if(&g->fn, is_little, done, bits);
    ir_jump_with(&g->fn, done, swap_bytes(g, bits, type));
    return ir_bind_value(&g->fn, done, bits->type);
}

Term *build_data_view_method(Graph *g, Atom name, CallTerms call)
{
    const Accessors *accessors = find_accessors(name);
    uint32_t order_index = accessors && name == accessors->setter ? 2 : 1;
    if (!accessors || call.arguments.count < order_index)
        return NULL;
    ElementType type = accessors->type;
    Term *view = call.receiver,
         *order = call.arguments.count > order_index ? call.arguments.items[order_index] : g->undefined;
    expect_class(g, view, CLASS_DataView);
    expect_type(g, order, TYPE_ODDBALL);
    IrTest is_little = test_with(g, IR_EQ, boxed(g, order), BITS_TRUE);
    IrNode *index = expect_int32(g, call.arguments.items[0]), *length = load_fast_length(g, view);
    guard(g, ir_test(IR_BELOW, index, length));
    guard(g, ir_test(IR_BELOW_EQ, apply(g, IR_ADD, index, 1U << element_shift(type)), length));
    IrAddress address = {load_word(g, FIELD(boxed(g, view), TypedArray, data, ALIAS_RUNTIME)), index, 0, 0,
                         ALIAS_TYPED_ITEMS};
    Term *result = g->undefined;
    if (name == accessors->setter)
        ir_store(&g->fn, element_access(type), address,
                 in_byte_order(g, convert_to_element(g, type, call.arguments.items[1]), type, is_little));
    else
        result = element_term(
            g, type, in_byte_order(g, ir_load(&g->fn, element_access(type), address), type, is_little));
    ir_keep_alive(&g->fn, boxed(g, view));
    return result;
}
