// constants.c: evaluates constant expressions, which the decoder has validated.
#include "wasm/opcodes.h"
#include "wasm/reader.h"
#include "wasm/runtime.h"

typedef VECTOR(WasmValue) ValueStack;

static Value make_aggregate(Isolate *iso, const WasmModule *module, WasmReader *r, uint32_t opcode,
                            ValueStack *stack)
{
    const DefinedType *type = module->types.items[read_u32(r)];
    bool is_array = type->form == DEFINES_ARRAY;
    uint32_t count = !is_array                     ? type->fields.count
                     : opcode == W_ARRAY_NEW_FIXED ? read_u32(r)
                                                   : (uint32_t)VECTOR_POP(stack).i32;
    WasmObject *object = wasm_object_new(iso, type, is_array ? count : 0);
    if (!object)
        return VALUE_EXCEPTION;
    if (opcode == W_ARRAY_NEW || opcode == W_ARRAY_NEW_DEFAULT) {
        WasmValue value =
            opcode == W_ARRAY_NEW ? VECTOR_POP(stack) : wasm_default_value(type->fields.items[0].type);
        wasm_array_fill(object, 0, &value, count, iso);
        return from_cell(object);
    }
    while (count-- > 0) {
        Field field = type->fields.items[is_array ? 0 : count];
        WasmValue value = opcode == W_STRUCT_NEW_DEFAULT ? wasm_default_value(field.type) : VECTOR_POP(stack);
        wasm_store_field(iso, object, is_array ? (size_t)count * type->size : field.offset, field.type,
                         &value);
    }
    return from_cell(object);
}

static Value evaluate_gc(WasmInstance *instance, WasmReader *r, ValueStack *stack)
{
    uint32_t opcode = read_u32(r);
    if (opcode == W_REF_I31)
        return from_int((int32_t)((uint32_t)VECTOR_POP(stack).i32 << 1) >> 1);
    return opcode >= W_ANY_CONVERT_EXTERN ? VECTOR_POP(stack).ref
                                          : make_aggregate(instance->iso, instance->module, r, opcode, stack);
}

// The low half of 64-bit arithmetic is the 32-bit result.
static uint64_t evaluate_arithmetic(uint8_t opcode, ValueStack *stack)
{
    uint64_t y = VECTOR_POP(stack).halves[0], x = VECTOR_POP(stack).halves[0];
    return opcode == W_I32_ADD || opcode == W_I64_ADD   ? x + y
           : opcode == W_I32_SUB || opcode == W_I64_SUB ? x - y
                                                        : x * y;
}

static Value evaluate_onto(WasmInstance *instance, WasmReader *r, ValueStack *stack)
{
    for (uint8_t opcode; (opcode = read_byte(r)) != W_END;) {
        WasmValue value = {.halves = {0}};
        switch (opcode) {
        case W_I32_CONST:
        case W_I64_CONST: value.i64 = read_signed(r, 64); break;
        case W_F32_CONST:
        case W_F64_CONST: value.halves[0] = read_fixed(r, opcode == W_F32_CONST ? 4 : 8); break;
        case W_PREFIX_SIMD:
            read_u32(r);
            memcpy(&value, read_span(r, sizeof value).bytes, sizeof value);
            break;
        case W_GLOBAL_GET:
            value = ((WasmGlobal *)instance_item(instance, EXTERN_GLOBAL, read_u32(r)))->value;
            break;
        case W_REF_NULL:
            read_heap_type(r, instance->module, 0);
            value.ref = VALUE_NULL;
            break;
        case W_REF_FUNC: value.ref = from_cell(wasm_function_at(instance, read_u32(r))); break;
        case W_PREFIX_GC: value.ref = TRY(evaluate_gc(instance, r, stack)); break;
        default: value.halves[0] = evaluate_arithmetic(opcode, stack);
        }
        VECTOR_PUSH(&instance->iso->guard, stack, value);
    }
    return VALUE_UNDEFINED;
}

Value wasm_evaluate(WasmInstance *instance, WasmReader *r, WasmValue *result)
{
    Isolate *iso = instance->iso;
    ValueStack stack = {0};
    VECTOR_RESERVE(&iso->guard, &stack, 1);
    // The collector does not see the stack.
    iso->heap.collection_holds++;
    Value outcome = evaluate_onto(instance, r, &stack);
    iso->heap.collection_holds--;
    if (!is_exception(outcome))
        *result = stack.items[0];
    VECTOR_FREE(&iso->guard, &stack);
    return TRY(outcome), poll_interrupts(iso);
}
