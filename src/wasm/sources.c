// sources.c: makes module objects, from bytes or from a source that another has validated.
//
// Each module object charges the whole of its source to its isolate.
#include <stdlib.h>

#include "base/limits.h"
#include "base/slices.h"
#include "wasm/runtime.h"

static size_t source_size(Span bytes, Span string_constants)
{
    return sizeof(WasmSource) + bytes.size + string_constants.size;
}

static Span copy_to(uint8_t *storage, Span span)
{
    return (Span){span.size ? memcpy(storage, span.bytes, span.size) : storage, span.size};
}

// It has a copy of the bytes, since a script may change them. Null if memory is short.
// Null if memory is short, or the guard says to stop.
static WasmSource *source_new(const Guard *guard, Span bytes, CompileOptions options)
{
    WasmSource *source = malloc(source_size(bytes, options.string_constants));
    if (!source)
        return NULL;
    *source = (WasmSource){.references = 1, .has_string_builtins = options.has_string_builtins};
    if (!copy_in_slices(guard, source->storage, bytes.bytes, bytes.size)) {
        free(source);
        return NULL;
    }
    source->bytes = (Span){source->storage, bytes.size};
    if (options.string_constants.bytes)
        source->string_constants = copy_to(source->storage + bytes.size, options.string_constants);
    return source;
}

void wasm_source_release(WasmSource *source)
{
    if (source && source->references-- == 1) {
        for (uint32_t i = 0; i < source->function_count; i++)
            free(source->facts[i].loop_assignments);
        free(source->facts);
        free(source);
    }
}

static void empty_module(Isolate *iso, void *cell)
{
    WasmModule *module = &((WasmModuleObject *)cell)->module;
    if (!module->source)
        return;
    guard_refund(&iso->guard, source_size(module->source->bytes, module->source->string_constants));
    wasm_source_release(module->source);
    arena_free(&module->arena);
    module->source = NULL;
}

// Gives a module with no source yet, for which `size` bytes are charged.
static Value module_new(Isolate *iso, size_t size)
{
    WasmModuleObject *owner = builtin_object_new(iso, CLASS_WasmModule, INTRINSIC_WasmModulePrototype);
    owner->module.arena.guard = &iso->guard;
    heap_add_finalizer(&iso->heap, &owner->object.cell);
    if (!guard_try_charge(&iso->guard, size))
        return throw_allocation_failure(iso, size);
    heap_note_outside_allocation(&iso->heap, size);
    return from_cell(owner);
}

// Gives a module, whose types are in `registry`. It is valid unless the reader has an error.
static Value decode(Isolate *iso, Span bytes, CompileOptions options, TypeRegistry *registry, WasmReader *r)
{
    size_t size = source_size(bytes, options.string_constants);
    WasmModuleObject *owner = as_pointer(TRY(module_new(iso, size)));
    WasmModule *module = &owner->module;
    module->source = source_new(&iso->guard, bytes, options);
    if (!module->source) {
        guard_refund(&iso->guard, size);
        return throw_allocation_failure(iso, size);
    }
    wasm_decode(module, registry, iso->options.worker, r);
    for (uint32_t i = 0; i < module->imports.count && !r->error; i++) {
        const Linkage *import = &module->imports.items[i];
        if (is_builtin_import(module, import) && !builtin_import_has_its_type(module, registry, import))
            *r = (WasmReader){.error = "a builtin is imported with the wrong type",
                              .error_at = import->name.bytes};
    }
    module->source->is_valid = !r->error;
    TRY(poll_interrupts(iso));
    return from_cell(owner);
}

static Value describe_error(Isolate *iso, const WasmModule *module, const WasmReader *r)
{
    Value cause =
        TRY(r->found_type ? format_string(iso, "%s: expected %s, got %s", r->error,
                                          value_type_name(r->expected_type), value_type_name(r->found_type))
                          : string_from_ascii(iso, r->error));
    if (module->failed_function)
        cause = TRY(format_string(iso, "Compiling function #%u failed: %V",
                                  (uint32_t)(module->failed_function - module->spaces[EXTERN_FUNCTION].items),
                                  cause));
    return format_string(iso, "%V @+%u", cause, (uint32_t)(r->error_at - module->source->bytes.bytes));
}

static Value throw_compile_error(Isolate *iso, const char *caller, Value cause)
{
    return throw_wasm_error(iso, INTRINSIC_CompileErrorPrototype,
                            format_string(iso, "WebAssembly.%s(): %V", caller, TRY(cause)));
}

Value wasm_compile_bytes(Isolate *iso, Span bytes, CompileOptions options, const char *caller)
{
    if (bytes.size == 0)
        return throw_compile_error(iso, caller, string_from_ascii(iso, "BufferSource argument is empty"));
    if (bytes.size > MAX_WASM_MODULE_SIZE)
        return throw_compile_error(
            iso, caller,
            format_string(iso, "buffer source exceeds maximum size of %u", MAX_WASM_MODULE_SIZE));
    WasmReader r;
    WasmModuleObject *owner = as_pointer(TRY(decode(iso, bytes, options, &wasm_state(iso)->types, &r)));
    if (!r.error)
        return from_cell(owner);
    Value cause = describe_error(iso, &owner->module, &r);
    empty_module(iso, owner);
    return throw_compile_error(iso, caller, cause);
}

Value wasm_validate_bytes(Isolate *iso, Span bytes, CompileOptions options)
{
    if (bytes.size > MAX_WASM_MODULE_SIZE)
        return VALUE_FALSE;
    TypeRegistry registry = {.arena.guard = &iso->guard};
    WasmReader r;
    Value module = decode(iso, bytes, options, &registry, &r);
    arena_free(&registry.arena);
    empty_module(iso, as_pointer(TRY(module)));
    return from_bool(!r.error);
}

Value wasm_module_from_source(Isolate *iso, WasmSource *source)
{
    TypeRegistry *registry = &wasm_state(iso)->types;
    WasmModuleObject *owner =
        as_pointer(TRY(module_new(iso, source_size(source->bytes, source->string_constants))));
    owner->module.source = wasm_source_retain(source);
    WasmReader r;
    return wasm_decode(&owner->module, registry, NULL, &r) ? from_cell(owner) : throw_guard_failure(iso);
}

const ClassInfo WasmModule_class = {.size = sizeof(WasmModuleObject), .gc.finalize = empty_module};
