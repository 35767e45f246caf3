// lifetime.cc: handles, the collector, isolates and threads.
#include <thread>
#include <vector>

#include "harness.h"

static Local<Object> make_escaping(Isolate *isolate)
{
    EscapableHandleScope scope(isolate);
    for (int i = 0; i < 3000; i++)
        num(i);
    return scope.Escape(run<Object>("({ escaped: true })"));
}

TEST(handle_kinds)
{
    Local<Object> local = make_escaping(isolate), target;
    MaybeLocal<Object> nothing;
    Line("local") << local << nothing.IsEmpty() << nothing.ToLocal(&target)
                  << MaybeLocal<Object>(local).ToLocal(&target) << (target == local)
                  << (Local<Object>::New(isolate, local) != local) << Local<Object>::Cast(Local<Value>(local))
                  << (Local<Value>() == Local<Value>());
    int number = 0;
    Line("maybe") << Just(3).To(&number) << number << Nothing<int>().FromMaybe(4)
                  << Nothing<int>().IsNothing() << JustVoid().IsJust() << (Just(1) == Just(1));
    Global<Object> first(isolate, local), second(std::move(first));
    Persistent<Object> persistent(isolate, local);
    Eternal<String> eternal;
    {
        HandleScope scope(isolate);
        eternal.Set(isolate, str("forever"));
    }
    isolate->LowMemoryNotification();
    Line("lasting") << first.IsEmpty() << second.Get(isolate) << (second == local) << (persistent == second)
                    << Local<Object>::New(isolate, persistent) << eternal.Get(isolate) << eternal.IsEmpty();
    persistent.Reset();
    second.Reset(isolate, Local<Object>());
    Line("reset") << persistent.IsEmpty() << second.IsEmpty() << second.Get(isolate);
}

struct Watched {
    Global<Object> handle;
    int number;
};

static void on_collected(const WeakCallbackInfo<Watched> &info)
{
    info.GetParameter()->handle.Reset();
    Line("collected") << info.GetParameter()->number << (info.GetInternalField(0) == info.GetParameter());
    info.SetSecondPassCallback([](const WeakCallbackInfo<Watched> &second) {
        Line("second pass") << second.GetParameter()->number;
    });
}

TEST(handle_weak)
{
    Watched dying{{}, 1}, held{{}, 2}, restored{{}, 3};
    Global<Object> silent;
    {
        HandleScope scope(isolate);
        Local<ObjectTemplate> shape = ObjectTemplate::New(isolate);
        shape->SetInternalFieldCount(2);
        for (Watched *watched : {&dying, &held, &restored}) {
            Local<Object> object = shape->NewInstance(context).ToLocalChecked();
            object->SetAlignedPointerInInternalField(0, watched, kEmbedderDataTypeTagDefault);
            watched->handle.Reset(isolate, object);
            watched->handle.SetWeak(watched, on_collected, WeakCallbackType::kInternalFields);
        }
        set_global("held", held.handle.Get(isolate));
        silent.Reset(isolate, Object::New(isolate));
        silent.SetWeak();
    }
    Line("cleared") << restored.handle.ClearWeak<Watched>()->number << restored.handle.IsWeak()
                    << held.handle.IsWeak();
    isolate->RequestGarbageCollectionForTesting(Isolate::kFullGarbageCollection);
    Line("after") << dying.handle.IsEmpty() << held.handle.IsEmpty() << restored.handle.IsEmpty()
                  << silent.IsEmpty();
}

TEST(isolate_state)
{
    static int target, before, after;
    isolate->SetData(Isolate::GetNumberOfDataSlots() - 1, &target);
    Line("data") << Isolate::GetNumberOfDataSlots() << (isolate->GetData(3) == &target)
                 << (isolate->GetData(0) == nullptr) << isolate->IsInUse()
                 << (Isolate::TryGetCurrent() == isolate) << (V8::GetVersion()[0] != 0);
    Isolate::GCCallbackWithData count = [](Isolate *, GCType, GCCallbackFlags, void *counter) {
        ++*static_cast<int *>(counter);
    };
    isolate->AddGCPrologueCallback(count, &before, kGCTypeMarkSweepCompact);
    isolate->AddGCEpilogueCallback(count, &after, kGCTypeMarkSweepCompact);
    isolate->RequestGarbageCollectionForTesting(Isolate::kFullGarbageCollection);
    isolate->RemoveGCPrologueCallback(count, &before);
    isolate->RequestGarbageCollectionForTesting(Isolate::kFullGarbageCollection);
    Line("collections") << before << after;
    HeapStatistics empty, full;
    isolate->GetHeapStatistics(&empty);
    run("var kept = new Array(1e6).fill(0.5)");
    isolate->GetHeapStatistics(&full);
    Line("statistics") << (full.used_heap_size() > empty.used_heap_size() + 4000000)
                       << (full.total_heap_size() >= full.used_heap_size())
                       << (full.heap_size_limit() > full.total_heap_size());
    int64_t with_more = isolate->AdjustAmountOfExternalAllocatedMemory(1000);
    Line("external") << with_more - isolate->AdjustAmountOfExternalAllocatedMemory(-1000);
}

TEST(isolate_heap_limit)
{
    Isolate::CreateParams params;
    params.constraints.ConfigureDefaultsFromHeapSize(0, 16 << 20);
    Isolate *limited = new_isolate(params);
    {
        Isolate::Scope isolate_scope(limited);
        HandleScope handle_scope(limited);
        Context::Scope context_scope(Context::New(limited));
        limited->AddNearHeapLimitCallback(
            [](void *data, size_t limit, size_t) {
                static_cast<Isolate *>(data)->TerminateExecution();
                return 2 * limit;
            },
            limited);
        TryCatch caught(limited);
        Line("stopped") << try_run("for (let list; ; ) list = { list };").IsEmpty() << caught.HasTerminated();
    }
    limited->Dispose();
}

TEST(isolate_threads)
{
    Isolate *shared = new_isolate();
    Global<Context> shared_context;
    auto with_lock = [&](const char *source) {
        Locker locker(shared);
        Isolate::Scope isolate_scope(shared);
        HandleScope handle_scope(shared);
        if (shared_context.IsEmpty())
            shared_context.Reset(shared, Context::New(shared));
        Context::Scope context_scope(shared_context.Get(shared));
        return outcome(source);
    };
    with_lock("var total = 0");
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; i++)
        threads.emplace_back(with_lock, "for (let i = 0; i < 1000; i++) total++");
    for (std::thread &thread : threads)
        thread.join();
    Line("total") << with_lock("total") << Locker::IsLocked(shared);
    {
        Locker locker(shared);
        {
            Unlocker unlocker(shared);
            std::thread(with_lock, "total = 'changed meanwhile'").join();
        }
        Line("relocked") << with_lock("total") << Locker::IsLocked(shared);
        shared_context.Reset();
    }
    shared->Dispose();
}

TEST(isolate_entries)
{
    Isolate::CreateParams params;
    params.constraints.set_max_old_generation_size_in_bytes(64 << 20);
    params.allow_atomics_wait = false;
    Isolate *other = new_isolate(params);
    other->Enter();
    {
        HandleScope scope(other);
        Local<Context> inner = Context::New(other);
        Line("entered") << other->IsCurrent() << isolate->IsCurrent() << other->InContext()
                        << other->GetCurrentContext().IsEmpty();
        inner->Enter();
        HeapStatistics heap;
        other->GetHeapStatistics(&heap);
        Line("inside") << outcome("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0)")
                       << outcome("console.log(1)")
                       << (heap.heap_size_limit() >= params.constraints.max_old_generation_size_in_bytes())
                       << (heap.total_available_size() > 0);
        inner->SetEmbedderDataV2(7, num(1));
        EscapableHandleScope escapable(other);
        Line("more") << inner->GetNumberOfEmbedderDataFields() << escapable.EscapeMaybe(MaybeLocal<Value>())
                     << Global<Value>(other, num(2)).Pass().Get(other);
        inner->Exit();
    }
    other->Exit();
    Line("left") << isolate->IsCurrent() << other->IsInUse();
    other->Dispose();
}
