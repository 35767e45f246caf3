// exceptions.c: traps, and throwing and catching exceptions.
#include "vm/stack_trace.h"
#include "wasm/runtime.h"

Value throw_wasm_error(Isolate *iso, Intrinsic prototype, Value message)
{
    TRY(message);
    Object *error = builtin_object_new(iso, CLASS_Error, prototype);
    error_add_stack(iso, error, VALUE_UNDEFINED);
    object_add_property(iso, error, KEY(message), message, HIDDEN);
    return throw_value(iso, from_cell(error));
}

Value wasm_trap(Isolate *iso, Trap trap)
{
    static const char messages[TRAP_STACK][48] = {
        [TRAP_UNREACHABLE] = "unreachable",
        [TRAP_MEMORY_BOUNDS] = "memory access out of bounds",
        [TRAP_TABLE_BOUNDS] = "table index is out of bounds",
        [TRAP_ARRAY_BOUNDS] = "array element access out of bounds",
        [TRAP_ARRAY_SIZE] = "requested new array is too large",
        [TRAP_DIVIDE_BY_ZERO] = "divide by zero",
        [TRAP_REMAINDER_BY_ZERO] = "remainder by zero",
        [TRAP_DIVISION_OVERFLOW] = "divide result unrepresentable",
        [TRAP_CONVERSION] = "float unrepresentable in integer range",
        [TRAP_SIGNATURE] = "function signature mismatch",
        [TRAP_NULL] = "dereferencing a null pointer",
        [TRAP_CAST] = "illegal cast",
        [TRAP_UNALIGNED] = "operation does not support unaligned accesses",
        [TRAP_CANNOT_WAIT] = "Atomics.wait cannot be called in this context",
        [TRAP_STRING_BOUNDS] = "string offset out of bounds",
        [TRAP_CODE_POINT] = "Invalid code point",
    };
    if (trap == TRAP_STACK)
        throw_stack_overflow(iso);
    else
        throw_wasm_error(iso, INTRINSIC_RuntimeErrorPrototype, string_from_ascii(iso, messages[trap]));
    if (!is_terminating(iso))
        object_set_private(iso, as_object(iso->exception), SYMBOL_KEY(wasm_trap), VALUE_TRUE);
    return VALUE_EXCEPTION;
}

uint64_t wasm_take_exit(const TakenExit *exit)
{
    const WasmFunction *function = exit->code->owner;
    if (exit->tag != TRAP_NONE)
        wasm_trap(function->instance->iso, exit->tag == EXIT_TAG_FAULT ? TRAP_MEMORY_BOUNDS : exit->tag);
    return BITS_EXCEPTION;
}

Value wasm_exception_new(Isolate *iso, Object *prototype, WasmTag *tag, const WasmValue *values)
{
    size_t size = tag->signature->fields.count * sizeof(WasmValue);
    WasmException *exception = wasm_sized_object_new(iso, shape_root(iso, CLASS_WasmException, prototype, 0),
                                                     sizeof(WasmException) + size);
    if (!exception)
        return VALUE_EXCEPTION;
    exception->tag = tag;
    memcpy(exception->values, values, size);
    return from_cell(exception);
}

void wasm_throw(Isolate *iso, WasmTag *tag, const WasmValue *values)
{
    Value exception =
        tag == wasm_state(iso)->js_tag
            ? values[0].ref
            : wasm_exception_new(iso, intrinsic(iso, INTRINSIC_WasmExceptionPrototype), tag, values);
    if (!is_exception(exception))
        throw_value(iso, exception);
}

static Value thrown_value(Value exception)
{
    return same_bits(exception, THROWN_NULL) ? VALUE_NULL : exception;
}

void wasm_throw_ref(Isolate *iso, Value exception) { rethrow(iso, thrown_value(exception)); }

Value wasm_catch(Isolate *iso)
{
    Value exception = iso->exception;
    if (is_terminating(iso) ||
        (is_object(exception) && !is_hole(object_get_private(as_object(exception), SYMBOL_KEY(wasm_trap)))))
        return VALUE_HOLE;
    iso->exception = VALUE_HOLE;
    return is_null(exception) ? THROWN_NULL : exception;
}

const WasmValue *wasm_payload(Isolate *iso, Value exception, const WasmTag *tag)
{
    const WasmException *own = as_object_of(exception, CLASS_WasmException);
    if (own)
        return own->tag == tag ? own->values : NULL;
    WasmState *state = wasm_state(iso);
    state->transfer->ref = thrown_value(exception);
    return tag == state->js_tag ? state->transfer : NULL;
}

static void trace_payload(void *cell, Tracer *tracer)
{
    WasmException *exception = cell;
    Fields payload = exception->tag->signature->fields;
    for (uint32_t i = 0; i < payload.count; i++)
        if (is_ref_type(payload.items[i].type))
            trace_slot(tracer, &exception->values[i].ref);
}

const ClassInfo WasmTag_class = {.size = sizeof(WasmTag)};
const ClassInfo WasmException_class = {
    .size = sizeof(WasmException),
    .gc = {.references = REFERENCES(WasmException, tag, stack), .trace = trace_payload}};
