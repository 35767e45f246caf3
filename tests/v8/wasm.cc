// wasm.cc: modules that isolates share, memories, and the permission to compile.
#include <optional>

#include "harness.h"
#include "v8-wasm.h"

// It exports a memory, and `call()`, which calls the import `host.f`.
static const uint8_t module_bytes[] = {
    // clang-format off
    0, 'a', 's', 'm', 1, 0, 0, 0,
    1, 5, 1, 0x60, 0, 1, 0x7F,
    2, 10, 1, 4, 'h', 'o', 's', 't', 1, 'f', 0, 0,
    3, 2, 1, 0,
    5, 3, 1, 0, 1,
    7, 17, 2, 6, 'm', 'e', 'm', 'o', 'r', 'y', 2, 0, 4, 'c', 'a', 'l', 'l', 0, 1,
    10, 6, 1, 4, 0, 0x10, 0, 0x0B,
    // clang-format on
};

static MaybeLocal<WasmModuleObject> compile(Isolate *isolate, size_t size = sizeof module_bytes)
{
    return WasmModuleObject::Compile(isolate, {module_bytes, size});
}

TEST(wasm_sharing)
{
    Local<WasmModuleObject> module = compile(isolate).ToLocalChecked();
    CompiledWasmModule compiled = module->GetCompiledModule();
    Line("compiled") << module->IsWasmModuleObject() << module->IsWasmMemoryObject()
                     << compiled.GetWireBytesRef().size();
    Isolate *other = new_isolate();
    {
        Isolate::Scope isolate_scope(other);
        HandleScope handle_scope(other);
        Context::Scope context_scope(Context::New(other));
        set_global("module", WasmModuleObject::FromCompiledModule(other, compiled).ToLocalChecked());
        set_function("f", [](const FunctionCallbackInfo<Value> &info) {
            Local<StackFrame> frame =
                StackTrace::CurrentStackTrace(info.GetIsolate(), 1)->GetFrame(info.GetIsolate(), 0);
            Line("frame") << frame->IsWasm() << frame->GetLineNumber() << frame->GetColumn();
            info.GetReturnValue().Set(42);
        });
        Line("called") << outcome(
            "var e = new WebAssembly.Instance(module, { host: { f } }).exports; e.call()");
        Local<WasmMemoryObject> memory = run<WasmMemoryObject>("e.memory.grow(1), e.memory");
        Line("memory") << memory->IsWasmMemoryObject() << memory->Buffer()->ByteLength()
                       << memory->Buffer()->IsDetachable();
    }
    other->Dispose();
    TryCatch try_catch(isolate);
    Line("cut short") << compile(isolate, 20).IsEmpty() << try_catch.HasCaught();
}

struct ModuleCarrier : ValueSerializer::Delegate, ValueDeserializer::Delegate {
    void ThrowDataCloneError(Local<String>) override {}
    Maybe<uint32_t> GetWasmModuleTransferId(Isolate *, Local<WasmModuleObject> module) override
    {
        return compiled.emplace(module->GetCompiledModule()), Just(9U);
    }
    MaybeLocal<WasmModuleObject> GetWasmModuleFromId(Isolate *isolate, uint32_t id) override
    {
        Line("asked for") << id;
        return WasmModuleObject::FromCompiledModule(isolate, *compiled);
    }

    std::optional<CompiledWasmModule> compiled;
};

TEST(wasm_serialization)
{
    ModuleCarrier carrier;
    ValueSerializer writer(isolate, &carrier);
    writer.WriteHeader();
    Line("written") << writer.WriteValue(context, compile(isolate).ToLocalChecked());
    auto [bytes, size] = writer.Release();
    Line("bytes") << size << bytes[size - 2] << bytes[size - 1];
    ValueDeserializer reader(isolate, bytes, size, &carrier);
    reader.ReadHeader(context).Check();
    Line("read") << reader.ReadValue(context).ToLocalChecked()->IsWasmModuleObject();
    free(bytes);
}

TEST(wasm_permission)
{
    const char *compiling =
        "new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])) && 'compiled'";
    isolate->SetAllowWasmCodeGenerationCallback([](Local<Context>, Local<String>) { return false; });
    Line("refused") << outcome(compiling) << outcome("WebAssembly.validate(new Uint8Array(8))");
    isolate->SetAllowWasmCodeGenerationCallback([](Local<Context>, Local<String>) { return true; });
    Line("allowed") << outcome(compiling);
}
