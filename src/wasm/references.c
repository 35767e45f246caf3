// references.c: the instructions on references, structs and arrays.
#include "base/limits.h"
#include "wasm/body.h"
#include "wasm/opcodes.h"

IrNode *non_null(Body *b, StackItem reference)
{
    if (is_live(b) && is_nullable(reference.type))
        trap_unless(b, ir_not(test_is_null(b, reference.node)), TRAP_NULL);
    return reference.node;
}

static IrNode *pop_non_null(Body *b, HeapType heap)
{
    StackItem reference = pop_reference(b);
    require(&b->r, is_heap_subtype(heap_type(reference.type), heap), "type mismatch");
    return non_null(b, reference);
}

// Branches with the operands below the reference, and with the reference as type `taken` unless that is zero.
static void branch_on(Body *b, uint32_t depth, Fields label, ValType taken, IrNode *reference, IrTest test)
{
    if (taken && require(&b->r, label.count > 0 && is_ref_type(label.items[label.count - 1].type),
                         "type mismatch: the label takes no reference"))
        push(b, taken, reference);
    push_all(b, label, pop_all(b, label));
    if (is_live(b))
        branch_if(b, depth, test);
    if (taken)
        pop_any(b);
}

static void translate_null_branch(Body *b, bool on_null)
{
    uint32_t depth;
    Fields label = read_label(b, &depth);
    StackItem reference = pop_reference(b);
    ValType known = ref_type(heap_type(reference.type), false);
    IrTest is_null = is_live(b) ? test_is_null(b, reference.node) : (IrTest){0};
    branch_on(b, depth, label, on_null ? 0 : known, reference.node, on_null ? is_null : ir_not(is_null));
    if (on_null)
        push(b, known, reference.node);
}

void translate_reference(Body *b, uint8_t opcode)
{
    uint32_t index;
    if (opcode == W_REF_NULL) {
        push(b, ref_type(read_heap_type(&b->r, b->module, 0), true), BUILD(b, null_node(b)));
    } else if (opcode == W_REF_FUNC) {
        const Definition *function = read_definition(&b->r, b->module, EXTERN_FUNCTION, &index);
        require(&b->r, function->is_referenced, "undeclared function reference");
        push(b, ref_to(function->signature, false),
             BUILD(b, pointer_node(b, wasm_function_at(b->instance, index))));
    } else if (opcode == W_REF_EQ) {
        IrNode *right = pop(b, ref_type(HEAP_EQ, true)), *left = pop(b, ref_type(HEAP_EQ, true));
        push(b, WASM_I32, BUILD(b, ir_set(b->fn, ir_test(IR_EQ, left, right))));
    } else if (opcode >= W_BR_ON_NULL) {
        translate_null_branch(b, opcode == W_BR_ON_NULL);
    } else {
        StackItem reference = pop_reference(b);
        if (opcode == W_REF_IS_NULL)
            push(b, WASM_I32, BUILD(b, ir_set(b->fn, test_is_null(b, reference.node))));
        else
            push(b, ref_type(heap_type(reference.type), false), non_null(b, reference));
    }
}

static IrAddress field_address(IrNode *object, uint32_t offset)
{
    return ir_at(object, (int32_t)(offsetof(WasmObject, data) + offset), ALIAS_FIELDS);
}

// New memory is zeroed.
static IrNode *allocate_in_line(Body *b, const DefinedType *type, uint32_t length, uint32_t size)
{
    IrFunction *fn = b->fn;
    uint64_t header;
    memcpy(&header, &(Cell){.kind = CELL_Object, .subkind = CLASS_WasmObject}, sizeof header);
    const struct {
        size_t offset;
        uint64_t bits;
    } words[] = {
        {0, header},
        {offsetof(Object, shape), (uintptr_t)wasm_state(b->iso)->object_shape},
        {offsetof(Object, slots), (uintptr_t)&empty_value_array},
        {offsetof(Object, elements), (uintptr_t)&empty_elements},
        {offsetof(WasmObject, type), (uintptr_t)type},
    };
    fn->heap_base = pointer_node(b, &b->iso->heap);
    IrNode *object = ir_allocate(fn, size);
    for (size_t i = 0; i < ARRAY_LENGTH(words); i++)
        ir_initialize(fn, MEM_I64, ir_at(object, (int32_t)words[i].offset, ALIAS_IMMUTABLE),
                      ir_i64(fn, words[i].bits));
    if (type->form == DEFINES_ARRAY)
        ir_initialize(fn, MEM_I32, ir_at(object, offsetof(WasmObject, length), ALIAS_IMMUTABLE),
                      ir_i32(fn, (int32_t)length));
    return object;
}

// Null if it is no longer built.
static IrNode *new_object(Body *b, const DefinedType *type, IrNode *length)
{
    if (!is_live(b))
        return NULL;
    length = length ? length : ir_i32(b->fn, 0);
    uint32_t count = (uint32_t)length->immediate;
    uint64_t size = sizeof(WasmObject) + (uint64_t)(type->form == DEFINES_ARRAY ? count : 1) * type->size;
    if (ir_is_constant(length) && size <= HEAP_MAX_INLINE_SIZE)
        return allocate_in_line(b, type, count, (uint32_t)ALIGN_UP(size, 8));
    return call_trapping(b, wasm_object_new, IR_I64,
                         NODES(pointer_node(b, b->iso), pointer_node(b, type), length));
}

static IrNode *default_field(Body *b, ValType type)
{
    require(&b->r, is_defaultable(type), "the type has no default value");
    return BUILD(b, default_node(b, unpacked(type)));
}

static void translate_struct_new(Body *b, bool is_default)
{
    const DefinedType *type = read_defined_type(&b->r, b->module, DEFINES_STRUCT);
    IrNode **values = is_default ? NULL : pop_all(b, type->fields), *object = new_object(b, type, NULL);
    for (uint32_t i = 0; i < type->fields.count; i++) {
        Field field = type->fields.items[i];
        IrNode *value = is_default ? default_field(b, field.type) : BUILD(b, values[i]);
        if (is_live(b))
            ir_initialize(b->fn, access_of(field.type), field_address(object, field.offset), value);
    }
    push(b, ref_to(type, false), object);
}

// `form` counts from the plain get: then signed, unsigned, and set.
static void access_field(Body *b, unsigned form, Field field, IrNode *object, IrAddress address,
                         IrNode *value)
{
    enum { GET, GET_SIGNED, GET_UNSIGNED, SET };
    if (form == SET) {
        if (require(&b->r, field.is_mutable, "the field is immutable") && is_live(b))
            store_with_barrier(b, object, address, field.type, value);
        return;
    }
    require(&b->r, (form == GET) == (field.type == unpacked(field.type)),
            "type mismatch: packed fields alone are read with a sign");
    push(b, unpacked(field.type),
         BUILD(b, ir_load(b->fn, access_of(field.type) - (form == GET_SIGNED), address)));
}

static void translate_struct_access(Body *b, uint32_t opcode)
{
    const DefinedType *type = read_defined_type(&b->r, b->module, DEFINES_STRUCT);
    uint32_t index = read_u32(&b->r);
    if (!require(&b->r, index < type->fields.count, "unknown field"))
        return;
    Field field = type->fields.items[index];
    IrNode *value = opcode == W_STRUCT_SET ? pop(b, unpacked(field.type)) : NULL,
           *object = pop_non_null(b, (uintptr_t)type);
    access_field(b, opcode - W_STRUCT_GET, field, object, field_address(object, field.offset), value);
}

static IrNode *array_length_of(Body *b, IrNode *array)
{
    return ir_load(b->fn, MEM_I32, ir_at(array, offsetof(WasmObject, length), ALIAS_IMMUTABLE));
}

static void translate_array_access(Body *b, uint32_t opcode, const DefinedType *type)
{
    Field field = type->fields.items[0];
    IrNode *value = opcode == W_ARRAY_SET ? pop(b, unpacked(field.type)) : NULL, *index = pop(b, WASM_I32),
           *array = pop_non_null(b, (uintptr_t)type);
    IrAddress address = field_address(array, 0);
    if (is_live(b)) {
        unsigned shift = type_size_shift(field.type);
        trap_unless(b, ir_test(IR_BELOW, index, array_length_of(b, array)), TRAP_ARRAY_BOUNDS);
        address.scale = MIN(shift, 3);
        address.index = ir_binary_immediate(b->fn, IR_SHL, widened(b, index), shift - address.scale);
    }
    access_field(b, opcode - W_ARRAY_GET, field, array, address, value);
}

static void fill_array(Body *b, IrNode *array, IrNode *to, IrNode *value, IrNode *count)
{
    if (is_live(b))
        call_trapping(b, wasm_array_fill, IR_VOID,
                      NODES(array, to ? widened(b, to) : ir_i64(b->fn, 0), spill_values(b, &value, 1),
                            widened(b, count), pointer_node(b, b->iso)));
}

// array.new_data, array.new_elem, array.init_data and array.init_elem.
static void translate_array_from_segment(Body *b, const DefinedType *type, bool is_new, bool is_data)
{
    Field field = type->fields.items[0];
    uint32_t segment = read_segment_index(b, is_data);
    require(&b->r,
            b->r.error || (is_data ? !is_ref_type(field.type)
                                   : is_subtype(b->module->elements.items[segment].type, field.type)),
            "type mismatch");
    IrNode *count = pop(b, WASM_I32), *from = pop(b, WASM_I32),
           *to = is_new ? BUILD(b, ir_i32(b->fn, 0)) : pop(b, WASM_I32);
    IrNode *array = is_new ? new_object(b, type, count) : pop_non_null(b, (uintptr_t)type);
    if (is_live(b))
        call_trapping(b, wasm_array_init, IR_VOID,
                      NODES(array, widened(b, to), ir_i32(b->fn, (int32_t)segment), widened(b, from),
                            widened(b, count), pointer_node(b, b->instance)));
    if (is_new)
        push(b, ref_to(type, false), array);
}

static void translate_array_fixed(Body *b, const DefinedType *type)
{
    ValType element = type->fields.items[0].type;
    uint32_t count = read_u32(&b->r);
    if (!require(&b->r, count <= MAX_WASM_FIELDS, "more items than the limit allows"))
        return;
    IrNode *array = new_object(b, type, BUILD(b, ir_i32(b->fn, (int32_t)count)));
    while (count-- > 0) {
        IrNode *value = pop(b, unpacked(element));
        if (is_live(b))
            ir_store(b->fn, access_of(element), field_address(array, count << type_size_shift(element)),
                     value);
    }
    push(b, ref_to(type, false), array);
}

static void translate_array_copy(Body *b, const DefinedType *type)
{
    const DefinedType *source_type = read_defined_type(&b->r, b->module, DEFINES_ARRAY);
    require(&b->r, is_subtype(source_type->fields.items[0].type, type->fields.items[0].type),
            "array types do not match");
    IrNode *count = pop(b, WASM_I32), *from = pop(b, WASM_I32),
           *source = pop_non_null(b, (uintptr_t)source_type);
    IrNode *to = pop(b, WASM_I32), *target = pop_non_null(b, (uintptr_t)type);
    if (is_live(b))
        call_trapping(b, wasm_array_copy, IR_VOID,
                      NODES(target, widened(b, to), source, widened(b, from), widened(b, count),
                            pointer_node(b, b->iso)));
}

static void translate_array(Body *b, uint32_t opcode)
{
    const DefinedType *type = read_defined_type(&b->r, b->module, DEFINES_ARRAY);
    Field field = type->fields.items[0];
    require(&b->r, opcode < W_ARRAY_FILL || field.is_mutable, "the array is immutable");
    if (opcode <= W_ARRAY_NEW_DEFAULT) {
        IrNode *count = pop(b, WASM_I32),
               *value = opcode == W_ARRAY_NEW ? pop(b, unpacked(field.type)) : default_field(b, field.type);
        IrNode *array = new_object(b, type, count);
        if (opcode == W_ARRAY_NEW || is_ref_type(field.type))
            fill_array(b, array, NULL, value, count);
        push(b, ref_to(type, false), array);
    } else if (opcode == W_ARRAY_NEW_FIXED) {
        translate_array_fixed(b, type);
    } else if (opcode >= W_ARRAY_GET && opcode <= W_ARRAY_SET) {
        translate_array_access(b, opcode, type);
    } else if (opcode == W_ARRAY_FILL) {
        IrNode *count = pop(b, WASM_I32), *value = pop(b, unpacked(field.type)), *to = pop(b, WASM_I32);
        fill_array(b, pop_non_null(b, (uintptr_t)type), to, value, count);
    } else if (opcode == W_ARRAY_COPY) {
        translate_array_copy(b, type);
    } else {
        translate_array_from_segment(b, type, opcode <= W_ARRAY_NEW_ELEM,
                                     opcode == W_ARRAY_NEW_DATA || opcode == W_ARRAY_INIT_DATA);
    }
}

static IrNode *load_constant_word(Body *b, IrNode *base, size_t offset)
{
    return ir_load(b->fn, MEM_I64, ir_at(base, (int32_t)offset, ALIAS_IMMUTABLE));
}

static IrTest outcome_at(Body *b, IrBlock *done)
{
    return ir_test_immediate(b->fn, IR_NE, ir_bind_value(b->fn, done, IR_I32), 0);
}

IrTest is_defined_subtype(Body *b, IrNode *type, const DefinedType *expected)
{
    IrFunction *fn = b->fn;
    IrTest is_exact = ir_test(IR_EQ, type, pointer_node(b, expected));
    if (expected->is_final)
        return is_exact;
    IrBlock *done = ir_new_block(fn);
    ir_jump_with_if(fn, is_exact, done, ir_i32(fn, true));
    IrNode *depth = ir_load(fn, MEM_I32, ir_at(type, offsetof(DefinedType, depth), ALIAS_IMMUTABLE));
    ir_jump_with_if(fn, ir_test_immediate(fn, IR_BELOW_EQ, depth, expected->depth), done, ir_i32(fn, false));
    IrNode *ancestor = load_constant_word(b, load_constant_word(b, type, offsetof(DefinedType, ancestors)),
                                          expected->depth * sizeof(DefinedType *));
    ir_jump_with(fn, done, ir_set(fn, ir_test(IR_EQ, ancestor, pointer_node(b, expected))));
    return outcome_at(b, done);
}

// For a reference that is not null. Goes to `done` with false unless it is a struct or an array.
static void require_object(Body *b, StackItem reference, IrBlock *done)
{
    IrFunction *fn = b->fn;
    if (heap_type(reference.type) != HEAP_ANY && heap_type(reference.type) != HEAP_EQ &&
        heap_type(reference.type) != HEAP_I31)
        return;
    ir_jump_with_if(fn, ir_test(IR_ANY_BITS, reference.node, ir_i64(fn, NON_REFERENCE_BITS)), done,
                    ir_i32(fn, false));
    IrNode *kinds = ir_load(fn, MEM_U16, ir_at(reference.node, offsetof(Cell, kind), ALIAS_IMMUTABLE));
    ir_jump_with_if(fn, ir_test_immediate(fn, IR_NE, kinds, CELL_Object | CLASS_WasmObject << 8), done,
                    ir_i32(fn, false));
}

static IrNode *has_heap_type(Body *b, StackItem reference, HeapType heap, IrBlock *done)
{
    IrFunction *fn = b->fn;
    const DefinedType *defined = as_defined(heap);
    if (is_heap_subtype(heap_type(reference.type), heap))
        return ir_i32(fn, true);
    if (heap == HEAP_I31) {
        ir_jump_with_if(fn, ir_test(IR_BELOW, reference.node, ir_i64(fn, INT_TAG)), done, ir_i32(fn, false));
        IrNode *biased =
            ir_binary_immediate(fn, IR_ADD, ir_convert(fn, IR_WRAP, IR_I32, reference.node), 1 << 30);
        return ir_set(fn, ir_test_immediate(fn, IR_GE, biased, 0));
    }
    if (!defined)
        return call_runtime(b, wasm_has_heap_type, IR_I32, 0, NODES(reference.node, ir_i64(fn, heap)));
    require_object(b, reference, done);
    size_t offset =
        defined->form == DEFINES_FUNCTION ? offsetof(WasmFunction, signature) : offsetof(WasmObject, type);
    return ir_set(fn, is_defined_subtype(b, load_constant_word(b, reference.node, offset), defined));
}

static IrTest has_type(Body *b, StackItem reference, ValType type)
{
    IrBlock *done = ir_new_block(b->fn);
    if (is_nullable(reference.type))
        ir_jump_with_if(b->fn, test_is_null(b, reference.node), done, ir_i32(b->fn, is_nullable(type)));
    ir_jump_with(b->fn, done, has_heap_type(b, reference, heap_type(type), done));
    return outcome_at(b, done);
}

static void translate_cast(Body *b, uint32_t opcode)
{
    ValType type = ref_type(read_heap_type(&b->r, b->module, 0), opcode & 1);
    StackItem reference = pop_reference(b);
    require_subtype(b, reference.type, ref_type(top_heap_type(heap_type(type)), true));
    if (opcode <= W_REF_TEST_NULL) {
        push(b, WASM_I32, BUILD(b, ir_set(b->fn, has_type(b, reference, type))));
        return;
    }
    if (is_live(b))
        trap_unless(b, has_type(b, reference, type), TRAP_CAST);
    push(b, type, reference.node);
}

static void translate_cast_branch(Body *b, bool on_success)
{
    uint8_t flags = read_byte(&b->r);
    uint32_t depth;
    Fields label = read_label(b, &depth);
    ValType from = ref_type(read_heap_type(&b->r, b->module, 0), flags & 1),
            to = ref_type(read_heap_type(&b->r, b->module, 0), flags & 2);
    ValType rest = ref_type(heap_type(from), is_nullable(from) && !is_nullable(to));
    require(&b->r, flags < 4 && is_subtype(to, from), "type mismatch in a cast");
    IrNode *reference = pop(b, from);
    IrTest matches = is_live(b) ? has_type(b, (StackItem){from, reference}, to) : (IrTest){0};
    branch_on(b, depth, label, on_success ? to : rest, reference, on_success ? matches : ir_not(matches));
    push(b, on_success ? rest : to, reference);
}

static void translate_hierarchy_change(Body *b, HeapType from, HeapType to)
{
    StackItem reference = pop_reference(b);
    require(&b->r, is_heap_subtype(heap_type(reference.type), from), "type mismatch");
    push(b, ref_type(to, is_nullable(reference.type)),
         to == HEAP_EXTERN ? reference.node
                           : BUILD(b, call_runtime(b, wasm_internalize, IR_I64, 0, NODES(reference.node))));
}

static void translate_i31(Body *b, uint32_t opcode)
{
    IrFunction *fn = b->fn;
    IrNode *x = opcode == W_REF_I31 ? pop(b, WASM_I32) : pop_non_null(b, HEAP_I31);
    if (is_live(b) && opcode == W_REF_I31) {
        x = ir_binary_immediate(fn, IR_SAR, ir_binary_immediate(fn, IR_SHL, x, 1), 1);
        x = ir_binary_immediate(fn, IR_OR, widened(b, x), (int64_t)INT_TAG);
    } else if (is_live(b)) {
        x = ir_binary_immediate(fn, IR_AND, ir_convert(fn, IR_WRAP, IR_I32, x),
                                opcode == W_I31_GET_U ? INT32_MAX : -1);
    }
    push(b, opcode == W_REF_I31 ? ref_type(HEAP_I31, false) : WASM_I32, x);
}

void translate_gc(Body *b, uint32_t opcode)
{
    b->fn->is_optimized = false;
    switch (opcode) {
    case W_STRUCT_NEW:
    case W_STRUCT_NEW_DEFAULT: translate_struct_new(b, opcode == W_STRUCT_NEW_DEFAULT); break;
    case W_STRUCT_GET ... W_STRUCT_SET: translate_struct_access(b, opcode); break;
    case W_ARRAY_NEW ... W_ARRAY_SET:
    case W_ARRAY_FILL ... W_ARRAY_INIT_ELEM: translate_array(b, opcode); break;
    case W_ARRAY_LEN: {
        IrNode *array = pop_non_null(b, HEAP_ARRAY);
        push(b, WASM_I32, BUILD(b, array_length_of(b, array)));
        break;
    }
    case W_REF_TEST ... W_REF_CAST_NULL: translate_cast(b, opcode); break;
    case W_BR_ON_CAST:
    case W_BR_ON_CAST_FAIL: translate_cast_branch(b, opcode == W_BR_ON_CAST); break;
    case W_ANY_CONVERT_EXTERN: translate_hierarchy_change(b, HEAP_EXTERN, HEAP_ANY); break;
    case W_EXTERN_CONVERT_ANY: translate_hierarchy_change(b, HEAP_ANY, HEAP_EXTERN); break;
    case W_REF_I31 ... W_I31_GET_U: translate_i31(b, opcode); break;
    default: reader_fail(&b->r, "invalid opcode");
    }
}
