// values.c: the types of references at run time, and conversions to and from JavaScript.
#include "vm/bigint.h"
#include "wasm/runtime.h"

static HeapType heap_type_of(Value reference)
{
    if (is_int(reference))
        return as_int(reference) >= -(1 << 30) && as_int(reference) < 1 << 30 ? HEAP_I31 : HEAP_ANY;
    const WasmObject *object = as_object_of(reference, CLASS_WasmObject);
    return object ? (uintptr_t)object->type : HEAP_ANY;
}

uint32_t wasm_has_heap_type(Value reference, HeapType heap)
{
    HeapType top = top_heap_type(heap);
    if (top != HEAP_FUNC)
        return heap == top || (top == HEAP_ANY && is_heap_subtype(heap_type_of(reference), heap));
    const WasmFunction *function = as_object_of(reference, CLASS_WasmFunction);
    return function && is_heap_subtype((uintptr_t)function->signature, heap);
}

Value wasm_internalize(Value reference)
{
    return is_double(reference) ? from_number(as_double(reference)) : reference;
}

uint64_t wasm_truncate(Isolate *iso, double number, uint32_t how)
{
    bool is_unsigned = how & TRUNCATE_UNSIGNED;
    unsigned value_bits = (how & TRUNCATE_TO_64 ? 63 : 31) + is_unsigned;
    uint64_t greatest = UINT64_MAX >> (64 - value_bits);
    double end = 2.0 * (double)((greatest >> 1) + 1), whole = __builtin_trunc(number);
    if (whole >= (is_unsigned ? 0 : -end) && whole < end)
        return is_unsigned ? (uint64_t)whole : (uint64_t)(int64_t)whole;
    if (!(how & TRUNCATE_SATURATES))
        wasm_trap(iso, TRAP_CONVERSION);
    return whole > 0 ? greatest : whole < 0 && !is_unsigned ? ~greatest : 0;
}

bool wasm_crosses_to_js(ValType type)
{
    return type != WASM_V128 && (!is_ref_type(type) || top_heap_type(heap_type(type)) != HEAP_EXN);
}

Value throw_incompatible_type(Isolate *iso)
{
    return throw_type_error(iso, "type incompatibility when transforming from/to JS");
}

Value wasm_from_js(Isolate *iso, Value value, ValType type, WasmValue *result)
{
    *result = (WasmValue){.halves = {0}};
    switch (type) {
    case WASM_I32: result->i32 = as_int(TRY(to_int32(iso, value))); break;
    case WASM_I64: result->i64 = bigint_to_int64(as_bigint(TRY(to_bigint(iso, value)))); break;
    case WASM_F32: result->f32 = (float)TRY_NUMBER(to_number(iso, value)); break;
    case WASM_F64: result->f64 = TRY_NUMBER(to_number(iso, value)); break;
    default:
        result->ref = wasm_internalize(value);
        if (!wasm_crosses_to_js(type) ||
            !(is_null(value) ? is_nullable(type) : wasm_has_heap_type(result->ref, heap_type(type))))
            return throw_incompatible_type(iso);
    }
    return VALUE_UNDEFINED;
}

Value wasm_to_js(Isolate *iso, const WasmValue *value, ValType type)
{
    switch (type) {
    case WASM_I32: return from_int(value->i32);
    case WASM_I64: return from_cell(bigint_from_int64(iso, value->i64));
    case WASM_F32: return from_number(value->f32);
    case WASM_F64: return from_number(value->f64);
    default: return wasm_crosses_to_js(type) ? value->ref : throw_incompatible_type(iso);
    }
}

uint64_t wasm_word_from_js(Isolate *iso, Value value, ValType type)
{
    WasmValue result;
    wasm_from_js(iso, value, type, &result);
    return result.halves[0];
}

WasmValue wasm_default_value(ValType type)
{
    return (WasmValue){.halves = {is_ref_type(type) ? BITS_NULL : 0}};
}
