// functions.c: function objects, and calls between JavaScript and WebAssembly.
//
// Lists of values lie on the native stack, where the collector finds their references.
#include "vm/iteration.h"
#include "wasm/body.h"

static Value check_signature(Isolate *iso, const DefinedType *signature)
{
    for (uint32_t i = 0; i < signature->fields.count + signature->results.count; i++)
        if (!wasm_crosses_to_js(signature->fields.items[i].type))
            return throw_incompatible_type(iso);
    return VALUE_UNDEFINED;
}

static Value throw_compile_failure(Isolate *iso)
{
    TRY(poll_interrupts(iso));
    return throw_range_error(
        iso, "WebAssembly: a function is too large to compile, or no executable memory is left");
}

void *wasm_resolve(WasmFunction *function)
{
    Isolate *iso = function->instance->iso;
    if (is_exception(check_stack(iso)))
        return NULL;
    // The graph holds cells where the collector cannot see them.
    iso->heap.collection_holds++;
    function->code = compile_wasm_function(function);
    iso->heap.collection_holds--;
    if (!function->code)
        throw_compile_failure(iso);
    return function->code;
}

static Value results_to_js(Isolate *iso, const WasmValue *values, Fields results)
{
    if (results.count <= 1)
        return results.count ? wasm_to_js(iso, values, results.items[0].type) : VALUE_UNDEFINED;
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < results.count; i++)
        TRY(array_append(iso, array, TRY(wasm_to_js(iso, &values[i], results.items[i].type))));
    return from_cell(array);
}

static Value call_from_js(Isolate *iso, Value receiver, Args args)
{
    WasmFunction *function = args_callee(args);
    DefinedType *signature = (DefinedType *)function->signature;
    if (UNLIKELY(!signature->entry_stub)) {
        TRY(check_signature(iso, signature));
        signature->entry_stub = compile_entry_stub(iso, signature);
        if (!signature->entry_stub)
            return throw_compile_failure(iso);
    }
    WasmValue values[MAX(signature->fields.count, signature->results.count) + 1];
    TRY(check_stack(iso));
    for (uint32_t i = 0; i < signature->fields.count; i++)
        TRY(wasm_from_js(iso, arg(args, i), signature->fields.items[i].type, &values[i]));
    if (UNLIKELY(!function->code) && !wasm_resolve(function))
        return VALUE_EXCEPTION;
    ((void (*)(void *, WasmValue *))signature->entry_stub)(function->code, values);
    return is_hole(iso->exception) ? results_to_js(iso, values, signature->results) : VALUE_EXCEPTION;
}

static Value results_from_js(Isolate *iso, Value result, Fields results, WasmValue *values)
{
    if (results.count <= 1)
        return results.count ? wasm_from_js(iso, result, results.items[0].type, values) : VALUE_UNDEFINED;
    Object *array = array_new(iso);
    TRY(iterate_into_array(iso, result, array));
    if (array_length(array) != results.count)
        return throw_type_error(iso, "multi-return length mismatch");
    for (uint32_t i = 0; i < results.count; i++)
        TRY(wasm_from_js(iso, dense_element_or_hole(array, i), results.items[i].type, &values[i]));
    return VALUE_UNDEFINED;
}

static Value call_to_js(Isolate *iso, WasmFunction *function, WasmValue *values)
{
    const DefinedType *signature = function->signature;
    TRY(check_signature(iso, signature));
    Value words[ARGS_HEADER_WORDS + signature->fields.count];
    Args args = {words + ARGS_HEADER_WORDS, signature->fields.count};
    args.items[ARGS_NEW_TARGET] = args.items[ARGS_RECEIVER] = VALUE_UNDEFINED;
    args.items[ARGS_CALLEE] = function->imported;
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] = TRY(wasm_to_js(iso, &values[i], signature->fields.items[i].type));
    return results_from_js(iso, TRY(call_in_place(iso, args)), signature->results, values);
}

void wasm_call_import(WasmFunction *function, WasmValue *values)
{
    call_to_js(function->instance->iso, function, values);
}

WasmFunction *wasm_function_new(WasmInstance *instance, uint32_t index, Value imported)
{
    Isolate *iso = instance->iso;
    Object *prototype = realm_intrinsic(iso, instance->realm, INTRINSIC_FunctionPrototype);
    WasmFunction *function = object_with_shape(iso, shape_root(iso, CLASS_WasmFunction, prototype, 2));
    Object *object = &function->callable.object;
    object->cell.flags = OBJECT_CALLABLE;
    function->callable.entry = call_from_js;
    function->callable.realm = instance->realm;
    function->instance = instance;
    function->imported = imported;
    function->signature = instance->module->spaces[EXTERN_FUNCTION].items[index].signature;
    function->index = index;
    object_add_property(iso, object, KEY(length), from_int((int32_t)function->signature->fields.count),
                        CONFIGURABLE);
    object_add_property(iso, object, KEY(name), number_to_string(iso, from_int((int32_t)index)),
                        CONFIGURABLE);
    STORE(iso, instance->spaces[EXTERN_FUNCTION], items[index], from_cell(function));
    return function;
}

WasmFunction *wasm_function_at(WasmInstance *instance, uint32_t index)
{
    WasmFunction *function = instance_item(instance, EXTERN_FUNCTION, index);
    return function ? function : wasm_function_new(instance, index, VALUE_HOLE);
}

const ClassInfo WasmFunction_class = {.size = sizeof(WasmFunction),
                                      .gc.references = REFERENCES(WasmFunction, callable.realm, imported)};
