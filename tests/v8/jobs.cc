// jobs.cc: promises, microtasks and the message loop.
#include "harness.h"

TEST(job_promises)
{
    isolate->SetPromiseRejectCallback([](PromiseRejectMessage message) {
        Line("rejection") << message.GetEvent() << message.GetValue() << message.GetPromise()->State();
    });
    Local<Promise::Resolver> resolver = Promise::Resolver::New(context).ToLocalChecked(),
                             failing = Promise::Resolver::New(context).ToLocalChecked();
    Local<Promise> promise = resolver->GetPromise(),
                   doubled = promise->Then(context, run<Function>("x => 2 * x")).ToLocalChecked();
    Line("pending") << promise->State() << promise->HasHandler() << doubled->HasHandler()
                    << resolver->Resolve(context, num(4)) << promise->Result();
    failing->Reject(context, str("reason")).Check();
    Local<Promise> caught =
        failing->GetPromise()->Catch(context, run<Function>("e => e + '!'")).ToLocalChecked();
    isolate->PerformMicrotaskCheckpoint();
    Line("settled") << doubled->State() << doubled->Result() << caught->Result();
    doubled->MarkAsHandled();
    Line("marked") << doubled->HasHandler();
}

TEST(job_policies)
{
    const char *queue_one = "globalThis.done = false; Promise.resolve().then(() => (done = true)); done";
    auto is_done = [&] { return context->Global()->Get(context, str("done")); };
    Line("automatic") << isolate->GetMicrotasksPolicy() << outcome(queue_one) << is_done();
    isolate->SetMicrotasksPolicy(MicrotasksPolicy::kExplicit);
    Line("explicit") << outcome(queue_one) << is_done();
    isolate->EnqueueMicrotask(
        [](void *data) {
            Line("native job") << static_cast<const char *>(data)
                               << MicrotasksScope::IsRunningMicrotasks(Isolate::GetCurrent());
        },
        const_cast<char *>("data"));
    isolate->EnqueueMicrotask(run<Function>("() => (done = done && 'in order')"));
    isolate->PerformMicrotaskCheckpoint();
    Line("checkpoint") << is_done();
    isolate->SetMicrotasksPolicy(MicrotasksPolicy::kScoped);
    {
        MicrotasksScope outer(context, MicrotasksScope::kRunMicrotasks);
        {
            MicrotasksScope inner(context, MicrotasksScope::kRunMicrotasks);
            Line("scoped") << outcome(queue_one) << MicrotasksScope::GetCurrentDepth(isolate);
        }
        Line("inner scope closed") << is_done();
    }
    MicrotasksScope quiet(context, MicrotasksScope::kDoNotRunMicrotasks);
    Line("outer scope closed") << is_done();
}

class PrintingTask : public Task
{
    void Run() override { Line("task") << "ran"; }
};

TEST(job_message_loop)
{
    the_platform->GetForegroundTaskRunner(isolate)->PostTask(std::make_unique<PrintingTask>());
    the_platform->GetForegroundTaskRunner(isolate)->PostDelayedTask(std::make_unique<PrintingTask>(), 3600);
    run("var woken; Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value.then(result "
        "=> (woken = result))");
    while (run("woken")->IsUndefined()) {
        platform::PumpMessageLoop(the_platform, isolate, platform::MessageLoopBehavior::kWaitForWork);
        isolate->PerformMicrotaskCheckpoint();
    }
    Line("woken") << outcome("woken") << (the_platform->MonotonicallyIncreasingTime() > 0);
}
