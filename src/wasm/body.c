// body.c: locals, the operand stack, and the loop that sends each instruction to its family.
#include "wasm/body.h"

#include <stdlib.h>

#include "base/limits.h"
#include "codegen/vector.h"
#include "wasm/opcodes.h"

void require_subtype(Body *b, ValType found, ValType expected)
{
    if (b->r.error || is_subtype(found, expected))
        return;
    b->r.expected_type = expected;
    b->r.found_type = found;
    reader_fail(&b->r, "type mismatch");
}

StackItem pop_reference(Body *b)
{
    StackItem item = pop_any(b);
    if (item.type == WASM_BOTTOM ||
        !require(&b->r, is_ref_type(item.type), "type mismatch: expected a reference"))
        item.type = ref_type(HEAP_BOTTOM, false);
    return item;
}

IrNode **pop_some(Body *b, Fields types)
{
    IrNode **nodes = BUILD(b, ARENA_ARRAY(b->arena, IrNode *, types.count));
    for (uint32_t i = types.count; i-- > 0;) {
        IrNode *node = pop(b, unpacked(types.items[i].type));
        if (nodes)
            nodes[i] = node;
    }
    return nodes;
}

IrNode *default_node(Body *b, ValType type)
{
    return type == WASM_V128   ? ir_vector_constant(b->fn, 0, 0)
           : is_ref_type(type) ? null_node(b)
                               : ir_constant(b->fn, ir_type_of(type), 0);
}

static IrAddress local_address(Body *b, uint32_t index)
{
    IrNode *first = ir_stack_address(b->fn, FIRST_LOCAL_OFFSET, b->local_types.count * b->local_stride);
    return ir_at(first, (int32_t)(index * b->local_stride), ALIAS_VOLATILE);
}

static IrNode *get_local(Body *b, uint32_t index)
{
    return b->keeps_locals_in_frame
               ? ir_load(b->fn, access_of(b->local_types.items[index]), local_address(b, index))
               : b->locals[index];
}

static void set_local(Body *b, uint32_t index, IrNode *value)
{
    if (b->keeps_locals_in_frame)
        ir_store(b->fn, access_of(b->local_types.items[index]), local_address(b, index), value);
    else
        b->locals[index] = value;
}

static void translate_local(Body *b, uint8_t opcode)
{
    uint32_t index = read_u32(&b->r);
    if (!require(&b->r, index < b->local_types.count, "unknown local"))
        return;
    ValType type = b->local_types.items[index];
    bool is_set = is_defaultable(type) || bitset_has(b->initialized, index);
    IrNode *value;
    if (opcode == W_LOCAL_GET) {
        require(&b->r, is_set, "uninitialized local");
        value = BUILD(b, get_local(b, index));
    } else {
        value = pop(b, type);
        if (is_live(b))
            set_local(b, index, value);
        b->assigned |= 1ULL << index % 64;
        if (!is_set) {
            bitset_add(b->initialized, index);
            ARENA_PUSH(b->arena, &b->newly_initialized, index);
        }
    }
    if (opcode != W_LOCAL_SET)
        push(b, type, value);
}

static void translate_constant(Body *b, uint8_t opcode)
{
    ValType type = WASM_I32 - (opcode - W_I32_CONST);
    unsigned size = 1U << type_size_shift(type);
    int64_t bits = opcode <= W_I64_CONST ? read_signed(&b->r, size * 8) : (int64_t)read_fixed(&b->r, size);
    push(b, type, BUILD(b, ir_constant(b->fn, ir_type_of(type), bits)));
}

static bool has_more(Body *b) { return b->controls.count && may_go_on(b); }

// False once the code has ended or failed. Only instructions whose work can be long look for that; after a
// failure the reader gives one of them.
static ALWAYS_INLINE bool translate_instruction(Body *b)
{
    if (LIKELY(!b->r.error))
        b->instruction = b->r.next;
    uint8_t opcode = read_byte(&b->r);
    switch (opcode) {
    case W_UNREACHABLE ... W_RETURN:
    case W_DELEGATE:
    case W_CATCH_ALL:
    case W_TRY_TABLE: translate_control(b, opcode); return has_more(b);
    case W_CALL ... W_RETURN_CALL_REF: translate_call(b, opcode); return has_more(b);
    case W_DROP: pop_any(b); break;
    case W_SELECT:
    case W_SELECT_TYPED: translate_select(b, opcode == W_SELECT_TYPED); break;
    case W_LOCAL_GET ... W_LOCAL_TEE: translate_local(b, opcode); break;
    case W_GLOBAL_GET ... W_TABLE_SET:
    case W_MEMORY_SIZE:
    case W_MEMORY_GROW: translate_storage(b, opcode); break;
    case W_I32_LOAD ... W_I64_STORE32: translate_memory_access(b, opcode); break;
    case W_I32_CONST ... W_F64_CONST: translate_constant(b, opcode); break;
    case W_I32_EQZ ... W_I64_EXTEND32: translate_numeric(b, opcode); break;
    case W_REF_NULL ... W_BR_ON_NON_NULL: translate_reference(b, opcode); return has_more(b);
    case W_PREFIX_GC: translate_gc(b, read_u32(&b->r)); return has_more(b);
    case W_PREFIX_BULK: translate_bulk(b, read_u32(&b->r)); break;
    case W_PREFIX_SIMD: translate_simd(b, read_u32(&b->r)); break;
    case W_PREFIX_ATOMIC: translate_atomic(b, read_u32(&b->r)); break;
    default: reader_fail(&b->r, "invalid opcode");
    }
    return true;
}

static void declare_locals(Body *b, Fields parameters)
{
    b->local_types.count = 0;
    for (uint32_t i = 0; i < parameters.count; i++)
        ARENA_PUSH(b->arena, &b->local_types, parameters.items[i].type);
    for (uint32_t runs = read_count(&b->r, UINT32_MAX); runs > 0 && !b->r.error; runs--) {
        uint32_t count = read_u32(&b->r);
        ValType type = read_value_type(&b->r, b->module, 0);
        if (require(&b->r, count <= MAX_WASM_LOCALS - b->local_types.count, "too many locals"))
            while (count--)
                ARENA_PUSH(b->arena, &b->local_types, type);
    }
    b->initialized = bitset_new(b->arena, b->local_types.count);
    for (uint32_t i = 0; i < parameters.count; i++)
        bitset_add(b->initialized, i);
}

static void initialize_locals(Body *b, uint32_t parameter_count)
{
    IrNode **arguments = b->locals;
    for (uint32_t i = 0; b->keeps_locals_in_frame && i < b->local_types.count; i++)
        b->local_stride = MAX(b->local_stride, b->local_types.items[i] == WASM_V128 ? 16U : 8U);
    b->ssa_local_count = b->keeps_locals_in_frame ? 0 : b->local_types.count;
    b->locals = ARENA_ARRAY(b->arena, IrNode *, b->ssa_local_count);
    for (uint32_t i = 0; i < b->local_types.count; i++)
        set_local(b, i, i < parameter_count ? arguments[i] : default_node(b, b->local_types.items[i]));
}

// While building, `locals` holds the parameters on entry.
void translate_function(Body *b, const Definition *function)
{
    Fields parameters = function->signature->fields;
    b->r = reader_of(function->code);
    b->loop_count = b->stack.count = 0;
    declare_locals(b, parameters);
    if (is_live(b))
        initialize_locals(b, parameters.count);
    open_function(b, function->signature->results);
    while (translate_instruction(b))
        continue;
    require(&b->r, b->r.next == b->r.end, "code after the end of the function");
}

WasmReader validate_function(WasmModule *module, const Definition *function, Arena *scratch,
                             FunctionFacts *facts)
{
    ArenaMark mark = arena_mark(scratch);
    Body b = {.module = module, .arena = scratch, .fn = &(IrFunction){0}};
    translate_function(&b, function);
    size_t size = b.loop_count * sizeof(uint64_t);
    b.facts.loop_assignments = size && !b.r.error ? malloc(size) : NULL;
    if (size && require(&b.r, b.facts.loop_assignments, "out of memory"))
        memcpy(b.facts.loop_assignments, b.loop_assignments.items, size);
    b.facts.local_count = b.local_types.count;
    b.facts.is_valid = !b.r.error;
    *facts = b.facts;
    if (b.r.error && b.instruction)
        b.r.error_at = b.instruction;
    arena_rewind(scratch, mark);
    return b.r;
}

// Looks at the next instruction. A function that a constant names is thereby declared.
static bool is_constant_instruction(WasmModule *module, WasmReader r)
{
    uint32_t index;
    switch (read_byte(&r)) {
    case W_END:
    case W_I32_CONST ... W_F64_CONST:
    case W_I32_ADD ... W_I32_MUL:
    case W_I64_ADD ... W_I64_MUL:
    case W_REF_NULL: return true;
    case W_GLOBAL_GET: return !read_definition(&r, module, EXTERN_GLOBAL, &index)->is_mutable;
    case W_REF_FUNC:
        read_definition(&r, module, EXTERN_FUNCTION, &index);
        if (!r.error)
            module->spaces[EXTERN_FUNCTION].items[index].is_referenced = true;
        return true;
    case W_PREFIX_SIMD: return read_u32(&r) == W_V128_CONST;
    case W_PREFIX_GC:
        index = read_u32(&r);
        return index <= W_STRUCT_NEW_DEFAULT || (index >= W_ARRAY_NEW && index <= W_ARRAY_NEW_FIXED) ||
               (index >= W_ANY_CONVERT_EXTERN && index <= W_REF_I31);
    default: return false;
    }
}

void validate_constant(WasmModule *module, WasmReader *r, ValType type, Arena *scratch)
{
    ArenaMark mark = arena_mark(scratch);
    Body b = {.r = *r, .module = module, .arena = scratch, .fn = &(IrFunction){0}};
    Field result = {.type = type};
    open_function(&b, (Fields){&result, 1});
    while (b.controls.count &&
           require(&b.r, is_constant_instruction(module, b.r), "constant expression required"))
        translate_instruction(&b);
    *r = b.r;
    arena_rewind(scratch, mark);
}
