// isolate.h: isolates, and sharing one between threads. An Isolate pointer is a vt_isolate pointer.
#pragma once

#include "buffer.h"
#include "context.h"
#include "exception.h"
#include "module.h"
#include "platform.h"
#include "promise.h"

namespace v8
{

namespace internal
{

// The callbacks of this header, then those of a list that ends with zero.
inline std::vector<const void *> list_references(const intptr_t *external_references)
{
    std::vector<const void *> all{reinterpret_cast<const void *>(evaluate_synthetic_module)};
    for (const intptr_t *next = external_references; next && *next; next++)
        all.push_back(reinterpret_cast<const void *>(*next));
    return all;
}

} // namespace internal

// There is one limit, on all of an isolate's memory: the sum of the two generations.
class ResourceConstraints
{
  public:
    void ConfigureDefaultsFromHeapSize(size_t /* initial */, size_t maximum) { old_ = maximum, young_ = 0; }
    size_t max_old_generation_size_in_bytes() const { return old_; }
    size_t max_young_generation_size_in_bytes() const { return young_; }
    void set_max_old_generation_size_in_bytes(size_t size) { old_ = size; }
    void set_max_young_generation_size_in_bytes(size_t size) { young_ = size; }

  private:
    friend class Isolate;
    size_t old_ = 0, young_ = 0;
};

class HeapStatistics
{
  public:
    size_t total_heap_size() const { return figures_.counted; }
    size_t total_physical_size() const { return figures_.counted; }
    size_t total_available_size() const
    {
        return figures_.limit - std::min(figures_.limit, figures_.counted);
    }
    size_t used_heap_size() const { return figures_.cells; }
    size_t heap_size_limit() const { return figures_.limit; }
    size_t malloced_memory() const { return figures_.counted - figures_.blocks; }
    size_t external_memory() const { return figures_.external; }
    uint64_t total_allocated_bytes() const { return figures_.allocated; }

  private:
    friend class Isolate;
    vt_heap_statistics figures_{};
};

class Isolate
{
  public:
    struct CreateParams {
        ResourceConstraints constraints;
        ArrayBuffer::Allocator *array_buffer_allocator = nullptr;
        const StartupData *snapshot_blob = nullptr; // it must outlive the isolate
        const intptr_t *external_references = nullptr;
        bool allow_atomics_wait = true;
    };

    class Scope : internal::OnStack
    {
      public:
        explicit Scope(Isolate *isolate) : isolate_(isolate) { isolate->Enter(); }
        ~Scope() { isolate_->Exit(); }

      private:
        Isolate *isolate_;
    };

    enum GarbageCollectionType { kFullGarbageCollection };
    using GCCallback = decltype(internal::CollectionListener::plain);
    using GCCallbackWithData = decltype(internal::CollectionListener::with_data);
    using AbortOnUncaughtExceptionCallback = bool (*)(Isolate *isolate);

    Isolate() = delete;
    ~Isolate() = delete;

    static Isolate *New(const CreateParams &params)
    {
        Isolate *isolate = Allocate();
        return Initialize(isolate, params), isolate;
    }

    static Isolate *Allocate()
    {
        internal::require(internal::process.engine, "Isolate::New",
                          "call V8::InitializePlatform() and V8::Initialize() first");
        vt_isolate *iso = vt_isolate_new(internal::process.engine, nullptr);
        internal::require(iso, "Isolate::New", "there is no memory for it");
        iso->binding = new internal::IsolateState;
        vt_isolate_set_job_policy(iso, VT_JOBS_AUTOMATIC);
        vt_isolate_on_uncaught(iso, report_uncaught);
        vt_isolate_on_console(iso, internal::serve_console);
        return internal::wrap(iso);
    }

    static void Initialize(Isolate *isolate, const CreateParams &params)
    {
        vt_isolate_options options = options_for(params);
        vt_isolate_configure(isolate->iso(), &options);
        isolate->state().allocator = options.allocator;
        if (params.snapshot_blob && params.snapshot_blob->raw_size)
            isolate->state().snapshot = load_snapshot(params);
    }

    void Dispose()
    {
        auto *binding = static_cast<internal::IsolateState *>(iso()->binding);
        vt_isolate_dispose(iso());
        if (binding)
            vt_snapshot_dispose(binding->snapshot);
        delete binding;
    }

    template <class T> MaybeLocal<T> GetDataFromSnapshotOnce(size_t index)
    {
        std::vector<bool> &is_taken = state().is_snapshot_data_taken;
        const void *data =
            state().snapshot ? vt_snapshot_shared_handle(iso(), state().snapshot, index) : nullptr;
        if (!data || (index < is_taken.size() && is_taken[index]))
            return {};
        is_taken.resize(std::max(is_taken.size(), index + 1));
        is_taken[index] = true;
        return internal::local(data);
    }

    static Isolate *GetCurrent() { return internal::wrap(internal::current_isolate); }
    static Isolate *TryGetCurrent() { return GetCurrent(); }
    bool IsCurrent() const { return GetCurrent() == this; }
    bool IsInUse() { return !state().entered_from.empty(); }
    void Enter() { state().entered_from.push_back(std::exchange(internal::current_isolate, iso())); }

    void Exit()
    {
        internal::require(IsInUse(), "Isolate::Exit", "the isolate has not been entered");
        internal::current_isolate = state().entered_from.back();
        state().entered_from.pop_back();
    }

    static uint32_t GetNumberOfDataSlots() { return VT_ISOLATE_DATA_COUNT; }
    void SetData(uint32_t slot, void *data) { vt_isolate_set_data(iso(), slot, data); }
    void *GetData(uint32_t slot) { return vt_isolate_get_data(iso(), slot); }

    bool InContext() { return iso()->current_context->bits; }
    Local<Context> GetCurrentContext() { return internal::local(vt_context_current(iso())); }
    Local<Context> GetEnteredOrMicrotaskContext()
    {
        return MicrotasksScope::IsRunningMicrotasks(this) ? GetCurrentContext()
                                                          : internal::local(vt_context_entered(iso()));
    }

    Local<Value> ThrowException(Local<Value> exception)
    {
        return vt_throw(iso(), internal::or_undefined(exception)), Undefined(this);
    }
    Local<Value> ThrowError(Local<String> message) { return ThrowException(Exception::Error(message)); }
    template <int N> Local<Value> ThrowError(const char (&message)[N])
    {
        return ThrowError(String::NewFromUtf8Literal(this, message));
    }

    void TerminateExecution() { vt_isolate_terminate(iso()); }
    bool IsExecutionTerminating() { return vt_isolate_termination(iso()) != VT_NOT_TERMINATED; }
    void CancelTerminateExecution() { vt_isolate_resume(iso()); }
    void RequestInterrupt(InterruptCallback callback, void *data)
    {
        vt_isolate_interrupt(iso(), internal::callback_cast<vt_action>(callback), data);
    }

    bool AddMessageListener(MessageCallback callback, Local<Value> data = {})
    {
        state().message_listeners.emplace_back(callback,
                                               data.IsEmpty() ? nullptr : vt_persistent_new(iso(), *data));
        return true;
    }

    void RemoveMessageListeners(MessageCallback callback)
    {
        erase_if(state().message_listeners, [&](const auto &listener) {
            return listener.first == callback && (vt_persistent_dispose(iso(), listener.second), true);
        });
    }

    // An error always has its stack, up to Error.stackTraceLimit, and other values never do.
    void SetCaptureStackTraceForUncaughtExceptions(bool, int = 10, StackTrace::StackTraceOptions = {}) {}
    void SetAbortOnUncaughtExceptionCallback(AbortOnUncaughtExceptionCallback callback)
    {
        vt_isolate_on_abort(iso(), internal::callback_cast<vt_abort_callback>(callback));
    }
    void SetAllowWasmCodeGenerationCallback(AllowWasmCodeGenerationCallback callback)
    {
        vt_isolate_on_wasm(iso(), internal::callback_cast<vt_wasm_callback>(callback));
    }
    // The whole process has one handler.
    void SetFatalErrorHandler(FatalErrorCallback callback) { vt_on_fatal_error(callback); }

    void SetMicrotasksPolicy(MicrotasksPolicy policy)
    {
        vt_isolate_set_job_policy(iso(), static_cast<vt_job_policy>(policy));
    }
    MicrotasksPolicy GetMicrotasksPolicy() const
    {
        return static_cast<MicrotasksPolicy>(vt_isolate_job_policy(iso()));
    }
    void PerformMicrotaskCheckpoint() { MicrotasksScope::PerformCheckpoint(this); }
    void EnqueueMicrotask(Local<Function> function) { vt_job_enqueue(iso(), internal::raw(function)); }

    void EnqueueMicrotask(MicrotaskCallback callback, void *data = nullptr)
    {
        // The job's function holds both pointers, so nothing leaks if it never runs.
        HandleScope scope(this);
        vt_function_options options{};
        options.callback = [](vt_call *call) {
            reinterpret_cast<MicrotaskCallback>(call->data)(vt_external_value(call->data_value));
        };
        options.data = {reinterpret_cast<void *>(callback), vt_external_new(iso(), data)};
        options.is_method = true;
        vt_job_enqueue(iso(), vt_function_new_with(iso(), &options));
    }

    void SetPromiseRejectCallback(PromiseRejectCallback callback)
    {
        state().on_rejection = callback;
        vt_isolate_on_rejection(iso(), callback ? report_rejection : nullptr);
    }

    void SetHostImportModuleDynamicallyCallback(HostImportModuleDynamicallyCallback callback)
    {
        state().on_import = callback;
        vt_isolate_on_import(iso(), callback ? import_module : nullptr);
    }

    void SetHostInitializeImportMetaObjectCallback(HostInitializeImportMetaObjectCallback callback)
    {
        state().on_import_meta = callback;
        vt_isolate_on_import_meta(iso(), callback ? fill_import_meta : nullptr);
    }

    void GetHeapStatistics(HeapStatistics *statistics)
    {
        statistics->figures_ = vt_isolate_statistics(iso());
    }
    int64_t AdjustAmountOfExternalAllocatedMemory(int64_t change)
    {
        return vt_isolate_adjust_external_memory(iso(), change);
    }
    void LowMemoryNotification() { vt_isolate_notify_low_memory(iso()); }
    void RequestGarbageCollectionForTesting(GarbageCollectionType) { vt_isolate_collect_garbage(iso()); }

    // Both return to the system's settings. To give one isolate its own, see vtwin/locale.h.
    enum class TimeZoneDetection { kSkip, kRedetect };
    void DateTimeConfigurationChangeNotification(TimeZoneDetection = TimeZoneDetection::kSkip)
    {
        vt_isolate_set_time_zone(iso(), nullptr);
    }
    void LocaleConfigurationChangeNotification() { vt_isolate_set_locale(iso(), nullptr); }
    std::string GetDefaultLocale()
    {
        std::string tag(vt_isolate_locale(iso(), nullptr, 0), '\0');
        vt_isolate_locale(iso(), tag.data(), tag.size() + 1);
        return tag;
    }

    void AddGCPrologueCallback(GCCallback callback, GCType filter = kGCTypeAll)
    {
        add_listener({callback, nullptr, nullptr, filter, false});
    }
    void AddGCEpilogueCallback(GCCallback callback, GCType filter = kGCTypeAll)
    {
        add_listener({callback, nullptr, nullptr, filter, true});
    }
    void AddGCPrologueCallback(GCCallbackWithData callback, void *data = nullptr, GCType filter = kGCTypeAll)
    {
        add_listener({nullptr, callback, data, filter, false});
    }
    void AddGCEpilogueCallback(GCCallbackWithData callback, void *data = nullptr, GCType filter = kGCTypeAll)
    {
        add_listener({nullptr, callback, data, filter, true});
    }
    void RemoveGCPrologueCallback(GCCallback callback)
    {
        remove_listener({callback, nullptr, nullptr, kGCTypeAll, false});
    }
    void RemoveGCEpilogueCallback(GCCallback callback)
    {
        remove_listener({callback, nullptr, nullptr, kGCTypeAll, true});
    }
    void RemoveGCPrologueCallback(GCCallbackWithData callback, void *data = nullptr)
    {
        remove_listener({nullptr, callback, data, kGCTypeAll, false});
    }
    void RemoveGCEpilogueCallback(GCCallbackWithData callback, void *data = nullptr)
    {
        remove_listener({nullptr, callback, data, kGCTypeAll, true});
    }

    // Only the newest is called.
    void AddNearHeapLimitCallback(NearHeapLimitCallback callback, void *data)
    {
        if (!state().initial_heap_limit)
            state().initial_heap_limit = vt_isolate_statistics(iso()).limit;
        state().heap_limit_callbacks.emplace_back(callback, data);
        vt_isolate_on_heap_limit(iso(), report_heap_limit);
    }

    void RemoveNearHeapLimitCallback(NearHeapLimitCallback callback, size_t heap_limit)
    {
        erase_if(state().heap_limit_callbacks, [&](const auto &entry) { return entry.first == callback; });
        if (heap_limit)
            vt_isolate_set_heap_limit(iso(), heap_limit);
    }

  private:
    vt_isolate *iso() const { return internal::raw(this); }
    internal::IsolateState &state() const { return internal::state_of(iso()); }

    template <class List, class Test> static void erase_if(List &list, Test test)
    {
        list.erase(std::remove_if(list.begin(), list.end(), test), list.end());
    }

    static vt_isolate_options options_for(const CreateParams &params)
    {
        using Allocator = ArrayBuffer::Allocator;
        vt_isolate_options options{};
        options.heap_limit =
            params.constraints.old_ ? params.constraints.old_ + params.constraints.young_ : 0;
        options.forbid_blocking = !params.allow_atomics_wait;
        options.resumes_itself = true;
        if (params.array_buffer_allocator && !params.array_buffer_allocator->is_default())
            options.allocator = {
                [](size_t size, void *data) { return static_cast<Allocator *>(data)->Allocate(size); },
                [](void *bytes, size_t size, void *data) {
                    static_cast<Allocator *>(data)->Free(bytes, size);
                },
                params.array_buffer_allocator};
        return options;
    }

    // As in V8, a blob that does not fit ends the process: StartupData::IsValid() tells beforehand.
    static vt_snapshot *load_snapshot(const CreateParams &params)
    {
        std::vector<const void *> list = internal::list_references(params.external_references);
        vt_references references{list.data(), list.size(), nullptr};
        vt_snapshot_error error;
        vt_snapshot *snapshot = vt_snapshot_load(
            params.snapshot_blob->data, static_cast<size_t>(std::max(params.snapshot_blob->raw_size, 0)),
            &references, &error);
        internal::require(snapshot, "Isolate::New", error.message);
        return snapshot;
    }

    void add_listener(internal::CollectionListener listener)
    {
        state().collection_listeners.push_back(listener);
        vt_isolate_on_collection(iso(), report_collection);
    }

    void remove_listener(internal::CollectionListener wanted)
    {
        erase_if(state().collection_listeners, [&](const internal::CollectionListener &listener) {
            return listener.plain == wanted.plain && listener.with_data == wanted.with_data &&
                   listener.data == wanted.data && listener.is_epilogue == wanted.is_epilogue;
        });
    }

    // The loops below copy their lists, which a listener may change.
    static void report_collection(vt_isolate *iso, vt_collection collection, bool has_ended)
    {
        GCType type = collection == VT_FULL_COLLECTION ? kGCTypeMarkSweepCompact : kGCTypeScavenge;
        for (const auto &listener : std::vector(internal::state_of(iso).collection_listeners)) {
            if (!(listener.filter & type) || listener.is_epilogue != has_ended)
                continue;
            if (listener.plain)
                listener.plain(internal::wrap(iso), type, kNoGCCallbackFlags);
            else
                listener.with_data(internal::wrap(iso), type, kNoGCCallbackFlags, listener.data);
        }
    }

    static void report_uncaught(vt_isolate *iso, vt_value exception, vt_message raw_message)
    {
        HandleScope scope(internal::wrap(iso));
        Local<Message> message = internal::local(raw_message);
        std::vector<std::pair<MessageCallback, Local<Value>>> listeners;
        for (auto [callback, data] : internal::state_of(iso).message_listeners)
            listeners.emplace_back(callback,
                                   internal::local(data ? vt_persistent_get(iso, data) : exception));
        for (auto [callback, data] : listeners)
            callback(message, data);
        if (listeners.empty()) {
            String::Utf8Value name(message->GetScriptResourceName()), text(message->Get());
            printf("%s:%d: %s\n", *name ? *name : "<unknown>", message->GetLineNumber({}).FromJust(),
                   *text ? *text : "");
        }
    }

    static size_t report_heap_limit(vt_isolate *iso, size_t limit)
    {
        const internal::IsolateState &shared = internal::state_of(iso);
        if (shared.heap_limit_callbacks.empty())
            return limit;
        auto [callback, data] = shared.heap_limit_callbacks.back();
        return std::max(limit, callback(data, limit, shared.initial_heap_limit));
    }

    static void report_rejection(vt_isolate *iso, vt_rejection_event event, vt_value promise)
    {
        internal::state_of(iso).on_rejection(
            {internal::local(promise), static_cast<PromiseRejectEvent>(event)});
    }

    static vt_value import_module(vt_isolate *iso, vt_value specifier, vt_value attributes,
                                  vt_value referrer_name)
    {
        using namespace internal;
        vt_script importer = vt_script_current(iso);
        vt_value options = importer ? vt_script_host_data(iso, importer) : vt_undefined();
        Local<FixedArray> list = list_attributes(iso, attributes, nullptr);
        if (list.IsEmpty())
            return nullptr;
        return raw(
            state_of(iso).on_import(local(vt_context_current(iso)),
                                    local(vt_is_undefined(options) ? vt_array_new(iso, 0, nullptr) : options),
                                    local(referrer_name), local(specifier), list));
    }

    static void fill_import_meta(vt_isolate *iso, vt_module module, vt_value meta)
    {
        internal::state_of(iso).on_import_meta(internal::local(vt_context_current(iso)),
                                               internal::local(module), internal::local(meta));
    }
};

class Locker
{
  public:
    explicit Locker(Isolate *isolate) : iso_(internal::raw(isolate)) { vt_isolate_lock(iso_); }
    ~Locker() { vt_isolate_unlock(iso_); }
    Locker(const Locker &) = delete;
    void operator=(const Locker &) = delete;

    static bool IsLocked(Isolate *isolate) { return vt_isolate_is_locked(internal::raw(isolate)); }

  private:
    vt_isolate *iso_;
};

class Unlocker
{
  public:
    explicit Unlocker(Isolate *isolate)
        : iso_(internal::raw(isolate)),
          entered_from_(std::exchange(internal::state_of(iso_).entered_from, {})),
          visit_(vt_isolate_step_out(iso_))
    {
    }

    ~Unlocker()
    {
        vt_isolate_step_in(iso_, visit_);
        internal::state_of(iso_).entered_from = std::move(entered_from_);
    }

    Unlocker(const Unlocker &) = delete;
    void operator=(const Unlocker &) = delete;

  private:
    vt_isolate *iso_;
    std::vector<vt_isolate *> entered_from_;
    vt_visit *visit_;
};

} // namespace v8
