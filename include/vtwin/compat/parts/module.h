// module.h: modules.
#pragma once

#include "script.h"
#include "state.h"

namespace v8
{

namespace internal
{

// Keys and values in turn. Those of a static import are each followed by `offset`.
inline Local<FixedArray> list_attributes(vt_isolate *iso, vt_value attributes, vt_value offset)
{
    vt_value keys = vt_object_own_keys(iso, attributes);
    std::vector<vt_value> items;
    for (uint32_t i = 0; keys && i < vt_array_length(keys); i++) {
        items.push_back(vt_object_get_index(iso, keys, i));
        items.push_back(vt_object_get(iso, attributes, items.back()));
        if (offset)
            items.push_back(offset);
    }
    return local(keys ? vt_array_new(iso, items.size(), items.data()) : nullptr);
}

inline void evaluate_synthetic_module(vt_isolate *iso, vt_module module, void *steps)
{
    reinterpret_cast<MaybeLocal<Value> (*)(Local<Context>, Local<Module>)>(steps)(
        local(vt_context_current(iso)), local(module));
}

} // namespace internal

// A FixedArray of these three.
class ModuleRequest : public Data
{
  public:
    VT_V8_CAST(ModuleRequest)
    Local<String> GetSpecifier() const { return field<String>(0); }
    Local<FixedArray> GetImportAttributes() const { return field<FixedArray>(1); }
    int GetSourceOffset() const { return field<Int32>(2)->Value(); }

  private:
    template <class T> Local<T> field(uint32_t index) const
    {
        return internal::local(vt_object_get_index(internal::current(), handle(), index));
    }
};

class Module : public Data
{
  public:
    VT_V8_CAST(Module)
    enum Status { kUninstantiated, kInstantiating, kInstantiated, kEvaluating, kEvaluated, kErrored };
    using ResolveModuleCallback = internal::ResolveModuleCallback;
    using SyntheticModuleEvaluationSteps = MaybeLocal<Value> (*)(Local<Context> context,
                                                                 Local<Module> module);

    static Local<Module> CreateSyntheticModule(Isolate *isolate, Local<String> name,
                                               const MemorySpan<const Local<String>> &export_names,
                                               SyntheticModuleEvaluationSteps steps)
    {
        return internal::local(vt_module_new_deferred(
            internal::raw(isolate), internal::raw(name), internal::raw_list(export_names.data()),
            export_names.size(), internal::evaluate_synthetic_module, reinterpret_cast<void *>(steps)));
    }

    [[nodiscard]] Maybe<bool> SetSyntheticModuleExport(Isolate *isolate, Local<String> name,
                                                       Local<Value> value)
    {
        return internal::done(vt_module_set_export(internal::raw(isolate), module(), internal::raw(name),
                                                   internal::raw(value)));
    }

    [[nodiscard]] Maybe<bool> InstantiateModule(Local<Context> context, ResolveModuleCallback callback)
    {
        internal::In iso(context);
        ResolveModuleCallback outer = std::exchange(internal::state_of(iso).resolve, callback);
        bool is_linked = vt_module_link(iso, module(), resolve);
        internal::state_of(iso).resolve = outer;
        return internal::done(is_linked);
    }

    [[nodiscard]] MaybeLocal<Value> Evaluate(Local<Context> context)
    {
        return internal::local(vt_module_evaluate(internal::In(context), module()));
    }

    Status GetStatus() const
    {
        switch (vt_module_status(internal::current(), module())) {
        case VT_MODULE_UNLINKED: return kUninstantiated;
        case VT_MODULE_LINKED: return kInstantiated;
        case VT_MODULE_EVALUATING: return kEvaluating;
        case VT_MODULE_FAILED: return kErrored;
        default: return kEvaluated;
        }
    }

    Local<FixedArray> GetModuleRequests() const
    {
        vt_isolate *iso = internal::current();
        std::vector<vt_value> requests(vt_module_request_count(iso, module()));
        for (size_t i = 0; i < requests.size(); i++) {
            vt_module_request request;
            if (!vt_module_request_at(iso, module(), i, &request))
                return {};
            vt_value offset = vt_number_new(iso, request.offset);
            vt_value fields[] = {request.specifier,
                                 internal::raw(internal::list_attributes(iso, request.attributes, offset)),
                                 offset};
            requests[i] = vt_array_new(iso, std::size(fields), fields);
        }
        return internal::local(vt_array_new(iso, requests.size(), requests.data()));
    }

    Local<Value> GetResourceName() const
    {
        return internal::local(vt_module_name(internal::current(), module()));
    }
    Local<Value> GetException() const
    {
        return internal::local(vt_module_exception(internal::current(), module()));
    }
    Local<Value> GetModuleNamespace()
    {
        return internal::local(vt_module_namespace(internal::current(), module()));
    }
    Local<UnboundModuleScript> GetUnboundModuleScript() { return internal::local(script()); }
    Location SourceOffsetToLocation(int offset) const { return internal::locate(script(), offset); }
    int GetIdentityHash() const
    {
        return internal::positive_hash(vt_module_hash(internal::current(), module()));
    }
    int ScriptId() const { return vt_script_id(internal::current(), script()); }
    bool IsGraphAsync() const { return vt_module_graph_has_await(internal::current(), module()) == VT_YES; }
    bool HasTopLevelAwait() const { return vt_module_has_await(internal::current(), module()); }
    bool IsSourceTextModule() const { return script(); }
    bool IsSyntheticModule() const { return !script(); }

  private:
    vt_module module() const { return internal::self<vt_module>(this); }
    vt_script script() const { return vt_module_script(internal::current(), module()); }

    static vt_module resolve(vt_isolate *iso, vt_value specifier, vt_value attributes, vt_module referrer)
    {
        using namespace internal;
        Local<FixedArray> list = list_attributes(iso, attributes, vt_int32_new(iso, -1));
        return list.IsEmpty() ? nullptr
                              : raw<vt_module>(state_of(iso).resolve(
                                    local(vt_context_current(iso)), local(specifier), list, local(referrer)));
    }
};

} // namespace v8
