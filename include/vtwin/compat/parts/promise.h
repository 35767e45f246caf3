// promise.h: promises and microtask scopes.
#pragma once

#include "script.h"

namespace v8
{

class Promise : public Object
{
  public:
    VT_V8_CAST(Promise)
    enum PromiseState { kPending = VT_PENDING, kFulfilled = VT_FULFILLED, kRejected = VT_REJECTED };

    // The promise itself, as in V8.
    class Resolver : public Object
    {
      public:
        VT_V8_CAST(Resolver)
        [[nodiscard]] static MaybeLocal<Resolver> New(Local<Context> context)
        {
            return internal::local(vt_promise_new(internal::In(context)));
        }
        Local<Promise> GetPromise() { return internal::local(this); }

        [[nodiscard]] Maybe<bool> Resolve(Local<Context> context, Local<Value> value)
        {
            return internal::done(vt_promise_resolve(internal::In(context), handle(), internal::raw(value)));
        }

        [[nodiscard]] Maybe<bool> Reject(Local<Context> context, Local<Value> reason)
        {
            vt_promise_reject(internal::In(context), handle(), internal::raw(reason));
            return Just(true);
        }
    };

    [[nodiscard]] MaybeLocal<Promise> Catch(Local<Context> context, Local<Function> handler)
    {
        return Then(context, {}, handler);
    }

    [[nodiscard]] MaybeLocal<Promise> Then(Local<Context> context, Local<Function> on_fulfilled,
                                           Local<Function> on_rejected = {})
    {
        return internal::local(vt_promise_then(internal::In(context), handle(),
                                               internal::or_undefined(on_fulfilled),
                                               internal::or_undefined(on_rejected)));
    }

    PromiseState State() { return static_cast<PromiseState>(vt_promise_get_state(handle())); }
    Local<Value> Result() { return internal::local(vt_promise_get_result(internal::current(), handle())); }
    bool HasHandler() const { return vt_promise_has_handler(handle()); }
    void MarkAsHandled() { vt_promise_mark_handled(handle()); }
};

enum PromiseRejectEvent {
    kPromiseRejectWithNoHandler = VT_REJECTED_WITHOUT_HANDLER,
    kPromiseHandlerAddedAfterReject = VT_HANDLER_ADDED_AFTER_REJECTION,
};

class PromiseRejectMessage
{
  public:
    PromiseRejectMessage(Local<Promise> promise, PromiseRejectEvent event) : promise_(promise), event_(event)
    {
    }

    Local<Promise> GetPromise() const { return promise_; }
    PromiseRejectEvent GetEvent() const { return event_; }
    Local<Value> GetValue() const
    {
        return event_ == kPromiseRejectWithNoHandler ? promise_->Result() : Local<Value>();
    }

  private:
    Local<Promise> promise_;
    PromiseRejectEvent event_;
};

class MicrotasksScope : internal::OnStack
{
  public:
    enum Type { kRunMicrotasks, kDoNotRunMicrotasks };

    MicrotasksScope(Local<Context>, Type type) : MicrotasksScope(internal::wrap(internal::current()), type) {}
    // An isolate has only its own queue.
    MicrotasksScope(Isolate *isolate, std::nullptr_t, Type type) : MicrotasksScope(isolate, type) {}

    MicrotasksScope(Isolate *isolate, Type type)
        : iso_(type == kRunMicrotasks ? internal::raw(isolate) : nullptr)
    {
        if (iso_)
            vt_job_scope_open(iso_);
    }

    ~MicrotasksScope()
    {
        if (iso_)
            vt_job_scope_close(iso_);
    }

    static int GetCurrentDepth(Isolate *isolate)
    {
        return static_cast<int>(vt_job_scope_depth(internal::raw(isolate)));
    }
    static bool IsRunningMicrotasks(Isolate *isolate)
    {
        return vt_isolate_is_running_jobs(internal::raw(isolate));
    }

    static void PerformCheckpoint(Isolate *isolate)
    {
        HandleScope scope(isolate);
        if (!GetCurrentDepth(isolate))
            vt_isolate_run_jobs(internal::raw(isolate));
    }

  private:
    vt_isolate *iso_;
};

} // namespace v8
