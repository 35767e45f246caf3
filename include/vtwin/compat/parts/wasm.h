// wasm.h: WebAssembly's modules, which isolates share, and its memories.
#pragma once

#include <memory>

#include "buffer.h"

namespace v8
{

// It belongs to no isolate, and any thread may use it.
class CompiledWasmModule
{
  public:
    MemorySpan<const uint8_t> GetWireBytesRef() const
    {
        size_t size = 0;
        const uint8_t *bytes = vt_wasm_source_bytes(source_.get(), &size);
        return {bytes, size};
    }

  private:
    friend class WasmModuleObject;
    explicit CompiledWasmModule(vt_wasm_source *source) : source_(source, vt_wasm_source_dispose) {}

    std::shared_ptr<vt_wasm_source> source_;
};

class WasmModuleObject : public Object
{
  public:
    VT_V8_CAST(WasmModuleObject)
    static MaybeLocal<WasmModuleObject> Compile(Isolate *isolate, MemorySpan<const uint8_t> bytes)
    {
        return internal::local(vt_wasm_module_compile(internal::raw(isolate), bytes.data(), bytes.size()));
    }
    static MaybeLocal<WasmModuleObject> FromCompiledModule(Isolate *isolate,
                                                           const CompiledWasmModule &compiled)
    {
        return internal::local(vt_wasm_module_from_source(internal::raw(isolate), compiled.source_.get()));
    }
    CompiledWasmModule GetCompiledModule() { return CompiledWasmModule(vt_wasm_module_source(handle())); }
};

class WasmMemoryObject : public Object
{
  public:
    VT_V8_CAST(WasmMemoryObject)
    Local<ArrayBuffer> Buffer()
    {
        return internal::local(vt_wasm_memory_buffer(internal::current(), handle()));
    }
};

} // namespace v8
