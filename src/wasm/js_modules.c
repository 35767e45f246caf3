// js_modules.c: the WebAssembly namespace, with Module and Instance.
#include "base/limits.h"
#include "vm/promise.h"
#include "wasm/js_api.h"

// Holds until a script runs.
static Value source_bytes(Isolate *iso, Value source, Span *bytes)
{
    const ArrayBuffer *buffer = as_buffer(source);
    const TypedArray *view = is_object_of(source, CLASS_TypedArray) || is_object_of(source, CLASS_DataView)
                                 ? as_pointer(source)
                                 : NULL;
    if (!buffer && !view)
        return throw_type_error(iso, "WebAssembly: Argument 0 must be a buffer source");
    size_t size =
        buffer ? array_buffer_length(buffer) : typed_array_length(view) << element_shift(view->type);
    if (size > MAX_WASM_MODULE_SIZE)
        return throw_range_error(iso, "WebAssembly: the module is larger than the limit of 1 GB");
    *bytes = (Span){buffer ? buffer->data : view->data, (uint32_t)size};
    return VALUE_UNDEFINED;
}

// Gives a module, whose types are in `registry`. It has a copy of the bytes, since a thread may change shared
// ones.
static Value decode(Isolate *iso, Value source, TypeRegistry *registry, WasmReader *r)
{
    Span bytes = {0};
    TRY(source_bytes(iso, source, &bytes));
    WasmModuleObject *owner = builtin_object_new(iso, CLASS_WasmModule, INTRINSIC_WasmModulePrototype);
    WasmModule *module = &owner->module;
    module->arena.guard = &iso->guard;
    heap_add_finalizer(&iso->heap, &owner->object.cell);
    Bytes *copy = bytes_try_new(iso, bytes.size);
    if (!copy)
        return VALUE_EXCEPTION;
    STORE(iso, owner, bytes, copy);
    module->bytes = (Span){bytes.size ? memcpy(copy->data, bytes.bytes, bytes.size) : copy->data, bytes.size};
    KEEP_ALIVE(as_pointer(source));
    wasm_decode(module, registry, r);
    TRY(poll_interrupts(iso));
    return from_cell(owner);
}

static Value throw_compile_error(Isolate *iso, Value message)
{
    return throw_wasm_error(iso, INTRINSIC_CompileErrorPrototype, message);
}

Value wasm_compile_source(Isolate *iso, Value source, const char *caller)
{
    if (iso->host->allows_wasm && !iso->host->allows_wasm(iso))
        return throw_compile_error(
            iso, format_string(iso, "WebAssembly.%s(): Wasm code generation disallowed by embedder", caller));
    WasmReader r;
    WasmModuleObject *owner = as_pointer(TRY(decode(iso, source, &wasm_state(iso)->types, &r)));
    if (r.error)
        return throw_compile_error(iso, format_string(iso, "WebAssembly.%s(): %s @+%u", caller, r.error,
                                                      (uint32_t)(r.error_at - owner->module.bytes.bytes)));
    return from_cell(owner);
}

static Value wasm_validate(Isolate *iso, Value receiver, Args args)
{
    TypeRegistry registry = {.arena.guard = &iso->guard};
    WasmReader r;
    Value module = decode(iso, arg(args, 0), &registry, &r);
    arena_free(&registry.arena);
    TRY(module);
    return from_bool(!r.error);
}

static Value module_constructor(Isolate *iso, Value receiver, Args args)
{
    TRY(require_new(iso, args, "WebAssembly.Module"));
    Value module = TRY(wasm_compile_source(iso, arg(args, 0), "Module"));
    TRY(ordinary_set_prototype(iso, as_object(module), NEW_PROTOTYPE(Module), OR_THROW));
    return module;
}

#define MODULE_ARGUMENT()                                                                         \
    ({                                                                                            \
        if (!is_object_of(arg(args, 0), CLASS_WasmModule))                                        \
            return throw_type_error(iso, "WebAssembly: Argument 0 must be a WebAssembly.Module"); \
        (WasmModuleObject *)as_pointer(args.items[0]);                                            \
    })

static Value span_to_string(Isolate *iso, Span span)
{
    return string_from_utf8(iso, (const char *)span.bytes, span.size);
}

static Value describe_linkages(Isolate *iso, Value receiver, Args args)
{
    static const uint16_t kinds[] = {ATOM_function, ATOM_table, ATOM_memory, ATOM_global, ATOM_tag};
    WasmModuleObject *owner = MODULE_ARGUMENT();
    bool are_imports = callee_variant(args);
    const Linkage *linkages = are_imports ? owner->module.imports.items : owner->module.exports.items;
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < (are_imports ? owner->module.imports.count : owner->module.exports.count); i++) {
        Object *entry = plain_object_new(iso);
        if (are_imports)
            object_add_property(iso, entry, KEY(module), TRY(span_to_string(iso, linkages[i].module)),
                                ALL_ATTRIBUTES);
        object_add_property(iso, entry, KEY(name), TRY(span_to_string(iso, linkages[i].name)),
                            ALL_ATTRIBUTES);
        object_add_property(iso, entry, KEY(kind), atom_value(kinds[linkages[i].kind]), ALL_ATTRIBUTES);
        TRY(array_append(iso, array, from_cell(entry)));
    }
    return from_cell(array);
}

static Value custom_sections(Isolate *iso, Value receiver, Args args)
{
    WasmModuleObject *owner = MODULE_ARGUMENT();
    if (args.count < 2)
        return throw_type_error(iso, "WebAssembly.Module.customSections(): Argument 1 is required");
    String *name = as_string(TRY(to_string(iso, args.items[1])));
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < owner->module.custom_sections.count; i++) {
        CustomSection section = owner->module.custom_sections.items[i];
        if (!TRY_BOOL(string_equals(iso, name, as_string(TRY(span_to_string(iso, section.name))))))
            continue;
        Value buffer = TRY(array_buffer_new(iso, section.content.size));
        memcpy(as_buffer(buffer)->data, section.content.bytes, section.content.size);
        TRY(array_append(iso, array, buffer));
    }
    return from_cell(array);
}

static Value instance_constructor(Isolate *iso, Value receiver, Args args)
{
    TRY(require_new(iso, args, "WebAssembly.Instance"));
    WasmModuleObject *owner = MODULE_ARGUMENT();
    return wasm_instantiate(iso, NEW_PROTOTYPE(Instance), owner, arg(args, 1));
}

static Value instance_exports(Isolate *iso, Value receiver, Args args)
{
    return from_cell(((WasmInstance *)THIS_OF(WasmInstance, "WebAssembly.Instance.exports"))->exports);
}

static Value promise_of(Isolate *iso, Value result)
{
    Promise *promise = promise_new(iso);
    TRY(promise_settle(iso, promise, result));
    return from_cell(promise);
}

static Value wasm_compile(Isolate *iso, Value receiver, Args args)
{
    return promise_of(iso, wasm_compile_source(iso, arg(args, 0), "compile"));
}

static Value instantiate(Isolate *iso, Value module, Value imports)
{
    return wasm_instantiate(iso, intrinsic(iso, INTRINSIC_WasmInstancePrototype), as_pointer(module),
                            imports);
}

// Its `data` is the imports, and its `extra` the module.
static Value instantiate_compiled(Isolate *iso, Value receiver, Args args)
{
    Value module = ((NativeFunction *)args_callee(args))->extra,
          instance = TRY(instantiate(iso, module, callee_data(args)));
    Object *result = plain_object_new(iso);
    object_add_property(iso, result, KEY(instance), instance, ALL_ATTRIBUTES);
    object_add_property(iso, result, KEY(module), module, ALL_ATTRIBUTES);
    return from_cell(result);
}

static Value wasm_instantiate_async(Isolate *iso, Value receiver, Args args)
{
    Value source = arg(args, 0), imports = arg(args, 1);
    if (!is_object(imports) && !is_undefined(imports))
        return promise_of(iso,
                          throw_type_error(iso, "WebAssembly.instantiate(): Argument 1 must be an object"));
    if (is_object_of(source, CLASS_WasmModule))
        return promise_of(iso, instantiate(iso, source, imports));
    Value module = wasm_compile_source(iso, source, "instantiate");
    if (is_exception(module))
        return promise_of(iso, module);
    // The imports are read in a later job.
    Promise *ready = as_pointer(TRY(promise_of(iso, VALUE_UNDEFINED))), *result = promise_new(iso);
    NativeFunction *step = native_function_new(iso, instantiate_compiled, ATOM_empty, 0, imports);
    step->extra = module;
    promise_then(iso, ready, from_cell(step), VALUE_UNDEFINED, result);
    return from_cell(result);
}

static Value get_js_tag(Isolate *iso, Value receiver, Args args)
{
    return from_cell(wasm_state(iso)->js_tag);
}

static void free_module(Isolate *iso, void *cell) { arena_free(&((WasmModuleObject *)cell)->module.arena); }

const ClassInfo WasmModule_class = {
    .size = sizeof(WasmModuleObject),
    .gc = {.references = REFERENCES(WasmModuleObject, bytes, bytes), .finalize = free_module}};

static const PropertySpec module_statics[] = {
    PROTOTYPE(WasmModule),
    METHOD_WITH(ATOM_imports, describe_linkages, 1, ALL_ATTRIBUTES, true),
    METHOD_WITH(ATOM_exports, describe_linkages, 1, ALL_ATTRIBUTES, false),
    IDL_METHOD(customSections, custom_sections, 2),
};
IDL_INTERFACE(Module, module_constructor, 1, module_statics);

static const PropertySpec instance_statics[] = {PROTOTYPE(WasmInstance)};
IDL_INTERFACE(Instance, instance_constructor, 1, instance_statics,
              IDL_ATTRIBUTE(exports, instance_exports, NULL));

#define INTERFACE(Name) INTRINSIC_VALUE(ATOM_##Name, INTRINSIC_Wasm##Name, HIDDEN)
#define ERROR_CLASS(Name) INTRINSIC_VALUE(ATOM_##Name, INTRINSIC_##Name, HIDDEN)
static const PropertySpec namespace_members[] = {
    IDL_METHOD(compile, wasm_compile, 1),
    IDL_METHOD(validate, wasm_validate, 1),
    IDL_METHOD(instantiate, wasm_instantiate_async, 1),
    INTERFACE(Module),
    INTERFACE(Instance),
    INTERFACE(Table),
    INTERFACE(Memory),
    INTERFACE(Global),
    INTERFACE(Tag),
    IDL_ATTRIBUTE(JSTag, get_js_tag, NULL),
    INTERFACE(Exception),
    ERROR_CLASS(CompileError),
    ERROR_CLASS(LinkError),
    ERROR_CLASS(RuntimeError),
    TO_STRING_TAG(ATOM_WebAssembly),
};
const IntrinsicSpec WebAssembly_spec = {PROPERTIES(namespace_members)};
