// js_modules.c: the WebAssembly namespace, with Module and Instance.
#include "unicode/utf.h"
#include "vm/iteration.h"
#include "vm/promise.h"
#include "wasm/js_api.h"

// Holds until a script runs.
static Value source_bytes(Isolate *iso, Value source, const char *caller, Span *bytes)
{
    const ArrayBuffer *buffer = as_buffer(source);
    const TypedArray *view = is_object_of(source, CLASS_TypedArray) || is_object_of(source, CLASS_DataView)
                                 ? as_pointer(source)
                                 : NULL;
    if (!buffer && !view)
        return throw_type_error(iso, "WebAssembly.%s(): Argument 0 must be a buffer source", caller);
    size_t size =
        buffer ? array_buffer_length(buffer) : typed_array_length(view) << element_shift(view->type);
    *bytes = (Span){buffer ? buffer->data : view->data, (uint32_t)MIN(size, UINT32_MAX)};
    return VALUE_UNDEFINED;
}

// Gives a cell with the bytes that `options->string_constants` points to.
static Value read_string_constants(Isolate *iso, Value name, CompileOptions *options)
{
    Text text = flat_text(as_string(TRY(string_flatten(iso, as_string(TRY(to_string(iso, name)))))));
    size_t capacity = (size_t)text.length * 3;
    Bytes *bytes = bytes_try_new(iso, capacity);
    if (!bytes)
        return VALUE_EXCEPTION;
    options->string_constants =
        (Span){bytes->data, (uint32_t)text_to_utf8(text, (char *)bytes->data, capacity, NULL)};
    return from_cell(bytes);
}

// Gives what has to stay alive while the options are used.
static Value read_options(Isolate *iso, Value given, CompileOptions *options)
{
    *options = (CompileOptions){0};
    if (!is_object(given))
        return VALUE_UNDEFINED;
    Value builtins = TRY(object_get(iso, as_object(given), KEY(builtins)));
    Object *names = array_new(iso);
    if (is_object(builtins))
        TRY(iterate_into_array(iso, builtins, names));
    String *wanted = as_string(TRY(string_from_ascii(iso, "js-string")));
    for (uint32_t i = 0; i < array_length(names); i++)
        options->has_string_builtins |= TRY_BOOL(
            string_equals(iso, wanted, as_string(TRY(to_string(iso, dense_element_or_hole(names, i))))));
    Value constants = TRY(object_get(iso, as_object(given), KEY(importedStringConstants)));
    return is_nullish(constants) ? VALUE_UNDEFINED : read_string_constants(iso, constants, options);
}

Value wasm_check_permission(Isolate *iso, const char *caller)
{
    if (!iso->host->allows_wasm || iso->host->allows_wasm(iso))
        return VALUE_UNDEFINED;
    return throw_wasm_error(
        iso, INTRINSIC_CompileErrorPrototype,
        format_string(iso, "WebAssembly.%s(): Wasm code generation disallowed by embedder", caller));
}

// Gives a module, or with no `caller` whether there would be one.
static Value compile_source(Isolate *iso, Value source, Value given_options, const char *caller)
{
    if (caller)
        TRY(wasm_check_permission(iso, caller));
    CompileOptions options;
    Value options_storage = TRY(read_options(iso, given_options, &options));
    Span bytes = {0};
    TRY(source_bytes(iso, source, caller ? caller : "validate", &bytes));
    Value result =
        caller ? wasm_compile_bytes(iso, bytes, options, caller) : wasm_validate_bytes(iso, bytes, options);
    KEEP_ALIVE(as_pointer(source));
    KEEP_ALIVE(as_pointer(options_storage));
    return result;
}

static Value wasm_validate(Isolate *iso, Value receiver, Args args)
{
    return compile_source(iso, arg(args, 0), arg(args, 1), NULL);
}

static Value module_constructor(Isolate *iso, Value receiver, Args args)
{
    TRY(require_new(iso, args, "WebAssembly.Module"));
    Value module = TRY(compile_source(iso, arg(args, 0), arg(args, 1), "Module"));
    TRY(ordinary_set_prototype(iso, as_object(module), NEW_PROTOTYPE(Module), OR_THROW));
    return module;
}

#define MODULE_ARGUMENT()                                                                         \
    ({                                                                                            \
        if (!is_object_of(arg(args, 0), CLASS_WasmModule))                                        \
            return throw_type_error(iso, "WebAssembly: Argument 0 must be a WebAssembly.Module"); \
        (WasmModuleObject *)as_pointer(args.items[0]);                                            \
    })

static Value describe_linkages(Isolate *iso, Value receiver, Args args)
{
    static const uint16_t kinds[] = {ATOM_function, ATOM_table, ATOM_memory, ATOM_global, ATOM_tag};
    WasmModuleObject *owner = MODULE_ARGUMENT();
    bool are_imports = callee_variant(args);
    const Linkage *linkages = are_imports ? owner->module.imports.items : owner->module.exports.items;
    Object *array = array_new(iso);
    for (uint32_t i = 0; i < (are_imports ? owner->module.imports.count : owner->module.exports.count); i++) {
        if (are_imports && is_builtin_import(&owner->module, &linkages[i]))
            continue;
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
    return promise_of(iso, compile_source(iso, arg(args, 0), arg(args, 1), "compile"));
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
    Value module = compile_source(iso, source, arg(args, 2), "instantiate");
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
