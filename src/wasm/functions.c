// functions.c: function objects, what their first calls do, and lists of results.
#include "vm/iteration.h"
#include "wasm/body.h"

bool wasm_signature_crosses_to_js(const DefinedType *signature)
{
    for (uint32_t i = 0; i < signature->fields.count + signature->results.count; i++)
        if (!wasm_crosses_to_js(signature->fields.items[i].type))
            return false;
    return true;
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
    void *code = compile_wasm_function(function);
    iso->heap.collection_holds--;
    if (code)
        function->code = code;
    else
        throw_compile_failure(iso);
    return code;
}

Value wasm_prepare_to_run(Isolate *iso)
{
    WasmState *state = wasm_state(iso);
    if (!state->lazy_entry)
        state->lazy_entry = compile_lazy_entry(iso);
    return state->lazy_entry ? VALUE_UNDEFINED : throw_compile_failure(iso);
}

Value wasm_results_to_js(Isolate *iso, const WasmValue *values, const DefinedType *signature)
{
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < signature->results.count; i++)
        TRY(array_append(iso, array, TRY(wasm_to_js(iso, &values[i], signature->results.items[i].type))));
    return from_cell(array);
}

Value wasm_results_from_js(Isolate *iso, Value iterable, const DefinedType *signature, WasmValue *values)
{
    Fields results = signature->results;
    Object *array = array_new(iso);
    TRY(iterate_into_array(iso, iterable, array));
    if (array_length(array) != results.count)
        return throw_type_error(iso, "multi-return length mismatch");
    for (uint32_t i = 0; i < results.count; i++)
        TRY(wasm_from_js(iso, dense_element_or_hole(array, i), results.items[i].type, &values[i]));
    return VALUE_UNDEFINED;
}

// A function's Entry until JavaScript first calls it.
static Value enter_first_time(Isolate *iso, Value receiver, Args args)
{
    WasmFunction *function = args_callee(args);
    DefinedType *signature = (DefinedType *)function->signature;
    if (!wasm_signature_crosses_to_js(signature))
        return throw_incompatible_type(iso);
    if (!signature->js_entry)
        signature->js_entry = compile_js_entry(iso, signature);
    if (!signature->js_entry)
        return throw_compile_failure(iso);
    function->callable.entry = signature->js_entry;
    return function->callable.entry(iso, receiver, args);
}

WasmFunction *wasm_function_new(WasmInstance *instance, uint32_t index, Value imported)
{
    Isolate *iso = instance->iso;
    Object *prototype = realm_intrinsic(iso, instance->realm, INTRINSIC_FunctionPrototype);
    WasmFunction *function = object_with_shape(iso, shape_root(iso, CLASS_WasmFunction, prototype, 2));
    Object *object = &function->callable.object;
    object->cell.flags = OBJECT_CALLABLE;
    function->callable.entry = enter_first_time;
    function->code = wasm_state(iso)->lazy_entry;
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
