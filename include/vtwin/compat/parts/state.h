// state.h: the callbacks that V8 keeps for each isolate. The C API has one of each kind, and v8.h passes it
// on.
#pragma once

#include "local.h"

namespace v8
{

enum GCType {
    kGCTypeScavenge = 1 << 0,
    kGCTypeMarkSweepCompact = 1 << 2,
    kGCTypeAll = kGCTypeScavenge | kGCTypeMarkSweepCompact,
};
enum GCCallbackFlags { kNoGCCallbackFlags = 0 };
enum class MicrotasksPolicy {
    kExplicit = VT_JOBS_EXPLICIT,
    kScoped = VT_JOBS_SCOPED,
    kAuto = VT_JOBS_AUTOMATIC
};

class PromiseRejectMessage;

namespace debug
{
class ConsoleDelegate;
}

using InterruptCallback = void (*)(Isolate *isolate, void *data);
using MicrotaskCallback = void (*)(void *data);
using AllowWasmCodeGenerationCallback = bool (*)(Local<Context> context, Local<String> source);
using FatalErrorCallback = vt_fatal_callback;
using MessageCallback = void (*)(Local<Message> message, Local<Value> data);
using NearHeapLimitCallback = size_t (*)(void *data, size_t current_heap_limit, size_t initial_heap_limit);
using PromiseRejectCallback = void (*)(PromiseRejectMessage message);
using HostInitializeImportMetaObjectCallback = void (*)(Local<Context> context, Local<Module> module,
                                                        Local<Object> meta);
using HostImportModuleDynamicallyCallback = MaybeLocal<Promise> (*)(Local<Context> context,
                                                                    Local<Data> host_defined_options,
                                                                    Local<Value> resource_name,
                                                                    Local<String> specifier,
                                                                    Local<FixedArray> import_attributes);

namespace internal
{

using ResolveModuleCallback = MaybeLocal<Module> (*)(Local<Context> context, Local<String> specifier,
                                                     Local<FixedArray> import_attributes,
                                                     Local<Module> referrer);

struct CollectionListener {
    void (*plain)(Isolate *isolate, GCType type, GCCallbackFlags flags);
    void (*with_data)(Isolate *isolate, GCType type, GCCallbackFlags flags, void *data);
    void *data;
    GCType filter;
    bool is_epilogue;
};

struct IsolateState {
    vt_allocator allocator{};
    std::vector<vt_isolate *> entered_from;
    std::vector<std::pair<MessageCallback, vt_persistent *>> message_listeners;
    std::vector<CollectionListener> collection_listeners;
    std::vector<std::pair<NearHeapLimitCallback, void *>> heap_limit_callbacks;
    size_t initial_heap_limit = 0;
    PromiseRejectCallback on_rejection = nullptr;
    HostImportModuleDynamicallyCallback on_import = nullptr;
    HostInitializeImportMetaObjectCallback on_import_meta = nullptr;
    ResolveModuleCallback resolve = nullptr; // of the innermost InstantiateModule()
    debug::ConsoleDelegate *console = nullptr;
    vt_snapshot *snapshot = nullptr;
    std::vector<bool> is_snapshot_data_taken;
};

inline IsolateState &state_of(vt_isolate *iso)
{
    require(iso->binding, "v8.h", "this isolate was not made by Isolate::New");
    return *static_cast<IsolateState *>(iso->binding);
}

} // namespace internal

} // namespace v8
