// wasm.c: WebAssembly's modules, their sources, and memories.
#include "api/api.h"
#include "wasm/runtime.h"

static Value compile(Isolate *iso, const void *bytes, size_t size)
{
    TRY(wasm_check_permission(iso, "Module"));
    return wasm_compile_bytes(iso, (Span){bytes, (uint32_t)MIN(size, UINT32_MAX)}, (CompileOptions){0},
                              "Module");
}

vt_value vt_wasm_module_compile(vt_isolate *isolate, const void *bytes, size_t size)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, compile(iso, bytes, size));
}

vt_wasm_source *vt_wasm_module_source(vt_value module)
{
    const WasmModuleObject *owner = (WasmModuleObject *)UNWRAP_CLASS(WasmModule, module);
    return (vt_wasm_source *)wasm_source_retain(owner->module.source);
}

vt_value vt_wasm_module_from_source(vt_isolate *isolate, vt_wasm_source *source)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(source, "'source' is null");
    return api_handle(iso, wasm_module_from_source(iso, (WasmSource *)source));
}

const uint8_t *vt_wasm_source_bytes(const vt_wasm_source *source, size_t *size)
{
    Span bytes = ((const WasmSource *)source)->bytes;
    *size = bytes.size;
    return bytes.bytes;
}

vt_wasm_source *vt_wasm_source_share(vt_wasm_source *source)
{
    return (vt_wasm_source *)wasm_source_retain((WasmSource *)source);
}

void vt_wasm_source_dispose(vt_wasm_source *source) { wasm_source_release((WasmSource *)source); }

vt_value vt_wasm_memory_buffer(vt_isolate *isolate, vt_value memory)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(wasm_memory_buffer(iso, (WasmMemory *)UNWRAP_CLASS(WasmMemory, memory))));
}
