// snapshot.h: making a snapshot. Its default context is the first in the C API's numbering.
#pragma once

#include "isolate.h"
#include "persistent.h"

namespace v8
{

class SnapshotCreator
{
  public:
    // Bytecode is always kept.
    enum class FunctionCodeHandling { kClear, kKeep };

    explicit SnapshotCreator(const Isolate::CreateParams &params)
        : SnapshotCreator(Isolate::New(params), params, true)
    {
    }
    explicit SnapshotCreator(const intptr_t *external_references = nullptr,
                             const StartupData *existing_blob = nullptr)
        : SnapshotCreator(params_with(external_references, existing_blob))
    {
    }
    // These two take an isolate from Isolate::Allocate().
    SnapshotCreator(Isolate *isolate, const Isolate::CreateParams &params)
        : SnapshotCreator(initialized(isolate, params), params, false)
    {
    }
    explicit SnapshotCreator(Isolate *isolate, const intptr_t *external_references = nullptr,
                             const StartupData *existing_blob = nullptr, bool owns_isolate = true)
        : SnapshotCreator(isolate, params_with(external_references, existing_blob))
    {
        owns_isolate_ = owns_isolate;
    }

    ~SnapshotCreator()
    {
        contexts_.clear();
        context_data_.clear();
        shared_.clear();
        isolate_->Exit();
        if (owns_isolate_)
            isolate_->Dispose();
    }

    SnapshotCreator(const SnapshotCreator &) = delete;
    void operator=(const SnapshotCreator &) = delete;

    Isolate *GetIsolate() { return isolate_; }

    void SetDefaultContext(Local<Context> context, SerializeInternalFieldsCallback of_objects = {},
                           SerializeContextDataCallback of_contexts = {})
    {
        contexts_[0] = {{isolate_, context}, {of_objects, of_contexts}};
    }

    size_t AddContext(Local<Context> context, SerializeInternalFieldsCallback of_objects = {},
                      SerializeContextDataCallback of_contexts = {})
    {
        contexts_.push_back({{isolate_, context}, {of_objects, of_contexts}});
        return contexts_.size() - 2;
    }

    template <class T> size_t AddData(Local<T> data)
    {
        shared_.emplace_back(isolate_, data.template As<Data>());
        return shared_.size() - 1;
    }

    template <class T> size_t AddData(Local<Context> context, Local<T> data)
    {
        auto found = std::find_if(context_data_.begin(), context_data_.end(),
                                  [&](const ContextData &entry) { return entry.first == context; });
        DataList &list =
            found != context_data_.end()
                ? found->second
                : context_data_.emplace_back(Global<Context>(isolate_, context), DataList()).second;
        list.emplace_back(isolate_, data.template As<Data>());
        return list.size() - 1;
    }

    // The caller frees `data` with delete[]. After a failure it is null, and the cause is on stderr.
    StartupData CreateBlob(FunctionCodeHandling)
    {
        internal::require(!contexts_[0].context.IsEmpty(), "SnapshotCreator::CreateBlob",
                          "call SetDefaultContext() first");
        vt_snapshot_error error;
        vt_snapshot_bytes saved = save(&error);
        if (!saved.bytes) {
            fprintf(stderr, "SnapshotCreator::CreateBlob: %s\n", error.message);
            return {nullptr, 0};
        }
        void *copy = memcpy(new char[saved.size], saved.bytes, saved.size);
        vt_snapshot_bytes_dispose(saved);
        return {static_cast<const char *>(copy), static_cast<int>(saved.size)};
    }

  private:
    using DataList = std::vector<Global<Data>>;
    using ContextData = std::pair<Global<Context>, DataList>;
    using Handles = std::vector<const void *>;

    struct AddedContext {
        Global<Context> context;
        internal::FieldCallbacks<internal::FieldSaver> savers;
    };

    SnapshotCreator(Isolate *isolate, const Isolate::CreateParams &params, bool owns_isolate)
        : isolate_(isolate), owns_isolate_(owns_isolate), external_references_(params.external_references),
          contexts_(1)
    {
        isolate->Enter();
    }

    static Isolate::CreateParams params_with(const intptr_t *external_references, const StartupData *blob)
    {
        Isolate::CreateParams params;
        params.external_references = external_references;
        params.snapshot_blob = blob;
        return params;
    }

    static Isolate *initialized(Isolate *isolate, const Isolate::CreateParams &params)
    {
        return Isolate::Initialize(isolate, params), isolate;
    }

    Handles handles_in(const DataList &list) const
    {
        Handles handles;
        for (const Global<Data> &data : list)
            handles.push_back(*data.Get(isolate_));
        return handles;
    }

    Handles handles_of(const Global<Context> &context) const
    {
        for (const ContextData &entry : context_data_)
            if (entry.first == context)
                return handles_in(entry.second);
        return {};
    }

    vt_snapshot_bytes save(vt_snapshot_error *error)
    {
        HandleScope scope(isolate_);
        std::vector<Handles> lists;
        std::vector<vt_saved_context> saved;
        for (AddedContext &added : contexts_) {
            const Handles &handles = lists.emplace_back(handles_of(added.context));
            saved.push_back({internal::raw<vt_context>(added.context.Get(isolate_)),
                             {handles.data(), handles.size()},
                             added.savers.combined()});
        }
        Handles shared = handles_in(shared_), references = internal::list_references(external_references_);
        vt_snapshot_plan plan{saved.data(),
                              saved.size(),
                              {shared.data(), shared.size()},
                              {references.data(), references.size(), nullptr}};
        return vt_snapshot_save(internal::raw(isolate_), &plan, error);
    }

    Isolate *isolate_;
    bool owns_isolate_;
    const intptr_t *external_references_;
    std::vector<AddedContext> contexts_;
    std::vector<ContextData> context_data_;
    DataList shared_;
};

} // namespace v8
