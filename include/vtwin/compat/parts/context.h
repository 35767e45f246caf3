// context.h: contexts, and the console that each of them has.
#pragma once

#include "object.h"
#include "startup_data.h"
#include "state.h"

namespace v8
{

class Context : public Data
{
  public:
    VT_V8_CAST(Context)

    class Scope : internal::OnStack
    {
      public:
        explicit Scope(Local<Context> context) : iso_(internal::current()) { context->Enter(); }
        ~Scope() { vt_context_exit(iso_); }

      private:
        vt_isolate *iso_;
    };

    // There are no extensions, no reuse of a global object, and no microtask queues but the isolate's. An
    // isolate that has a snapshot starts from its default context.
    static Local<Context> New(Isolate *isolate, std::nullptr_t = nullptr,
                              MaybeLocal<ObjectTemplate> global = {}, MaybeLocal<Value> reused = {},
                              DeserializeInternalFieldsCallback of_objects = {}, std::nullptr_t = nullptr,
                              DeserializeContextDataCallback of_contexts = {})
    {
        vt_isolate *iso = internal::raw(isolate);
        vt_template blueprint = internal::raw<vt_template>(global);
        internal::require(reused.IsEmpty(), "Context::New", "a global object cannot be reused");
        if (!internal::state_of(iso).snapshot)
            return internal::local(blueprint ? vt_context_new_from_template(iso, blueprint)
                                             : vt_context_new(iso));
        vt_context made = restore(iso, 0, {of_objects, of_contexts});
        return internal::local(
            !made || !blueprint || vt_context_apply_template(iso, made, blueprint) ? made : nullptr);
    }

    static MaybeLocal<Context> FromSnapshot(Isolate *isolate, size_t index,
                                            DeserializeInternalFieldsCallback of_objects = {},
                                            std::nullptr_t = nullptr, MaybeLocal<Value> reused = {},
                                            std::nullptr_t = nullptr,
                                            DeserializeContextDataCallback of_contexts = {})
    {
        vt_isolate *iso = internal::raw(isolate);
        vt_snapshot *snapshot = internal::state_of(iso).snapshot;
        internal::require(reused.IsEmpty(), "Context::FromSnapshot", "a global object cannot be reused");
        bool exists = snapshot && index < vt_snapshot_context_count(snapshot) - 1;
        return internal::local(exists ? restore(iso, index + 1, {of_objects, of_contexts}) : nullptr);
    }

    template <class T> MaybeLocal<T> GetDataFromSnapshotOnce(size_t index)
    {
        return internal::local(vt_context_take_saved_handle(internal::current(), context(), index));
    }

    void Enter() { vt_context_enter(internal::current(), context()); }
    void Exit() { vt_context_exit(internal::current()); }
    Local<Object> Global() { return internal::local(vt_context_global(internal::current(), context())); }
    Isolate *GetIsolate() { return internal::wrap(internal::current()); }

    void SetSecurityToken(Local<Value> token)
    {
        vt_context_set_security_token(internal::current(), context(), internal::raw(token));
    }
    void UseDefaultSecurityToken() { SetSecurityToken({}); }
    Local<Value> GetSecurityToken()
    {
        return internal::local(vt_context_security_token(internal::current(), context()));
    }
    void AllowCodeGenerationFromStrings(bool is_allowed) { vt_context_allow_eval(context(), is_allowed); }
    bool IsCodeGenerationFromStringsAllowed() const { return vt_context_allows_eval(context()); }

    uint32_t GetNumberOfEmbedderDataFields() { return vt_context_field_count(context()); }
    Local<Data> GetEmbedderDataV2(int index) { return GetEmbedderData(index); }
    Local<Value> GetEmbedderData(int index)
    {
        return internal::local(
            vt_context_get_field(internal::current(), context(), static_cast<uint32_t>(index)));
    }
    void SetEmbedderDataV2(int index, Local<Data> value)
    {
        vt_context_set_field(internal::current(), context(), static_cast<uint32_t>(index), *value);
    }
    void SetEmbedderData(int index, Local<Value> value) { SetEmbedderDataV2(index, value); }
    void *GetAlignedPointerFromEmbedderData(int index, EmbedderDataTypeTag = 0)
    {
        return vt_context_get_pointer(context(), static_cast<uint32_t>(index));
    }
    void *GetAlignedPointerFromEmbedderData(Isolate *, int index, EmbedderDataTypeTag = 0)
    {
        return GetAlignedPointerFromEmbedderData(index);
    }
    void SetAlignedPointerInEmbedderData(int index, void *pointer, EmbedderDataTypeTag = 0)
    {
        vt_context_set_pointer(internal::current(), context(), static_cast<uint32_t>(index), pointer);
    }

  private:
    vt_context context() const { return internal::self<vt_context>(this); }

    static vt_context restore(vt_isolate *iso, size_t index,
                              internal::FieldCallbacks<internal::FieldRestorer> restorers)
    {
        vt_field_callback callback = restorers.combined();
        return vt_context_from_snapshot(iso, internal::state_of(iso).snapshot, index, &callback);
    }
};

// V8 declares these in src/debug/interface-types.h.
namespace debug
{

using ConsoleCallArguments = FunctionCallbackInfo<Value>;

class ConsoleContext
{
};

// clang-format off
#define VT_V8_CONSOLE_METHODS(X) \
    X(Debug, "debug") X(Error, "error") X(Info, "info") X(Log, "log") X(Warn, "warn") X(Dir, "dir") \
    X(DirXml, "dirxml") X(Table, "table") X(Trace, "trace") X(Group, "group") X(GroupCollapsed, "groupCollapsed") \
    X(GroupEnd, "groupEnd") X(Clear, "clear") X(Count, "count") X(CountReset, "countReset") X(Assert, "assert") \
    X(Profile, "profile") X(ProfileEnd, "profileEnd") X(Time, "time") X(TimeLog, "timeLog") X(TimeEnd, "timeEnd") \
    X(TimeStamp, "timeStamp")
// clang-format on

class ConsoleDelegate
{
  public:
    virtual ~ConsoleDelegate() = default;
#define VT_V8_CONSOLE_METHOD(Method, name) \
    virtual void Method(const ConsoleCallArguments &, const ConsoleContext &) {}
    VT_V8_CONSOLE_METHODS(VT_V8_CONSOLE_METHOD)
};

inline void SetConsoleDelegate(Isolate *isolate, ConsoleDelegate *delegate)
{
    internal::state_of(internal::raw(isolate)).console = delegate;
}

} // namespace debug

namespace internal
{

inline void serve_console(const char *method, vt_call *call)
{
    debug::ConsoleDelegate *delegate = state_of(call->isolate).console;
#define VT_V8_CONSOLE_CASE(Method, name)   \
    if (delegate && !strcmp(method, name)) \
        delegate->Method(*reinterpret_cast<debug::ConsoleCallArguments *>(call), {});
    VT_V8_CONSOLE_METHODS(VT_V8_CONSOLE_CASE)
}

} // namespace internal

} // namespace v8
