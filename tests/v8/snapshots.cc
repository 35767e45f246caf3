// snapshots.cc: SnapshotCreator, and isolates and contexts from its blob.
#include <cstring>

#include "harness.h"

namespace snapshots
{

static int host_number = 7;

static void read_host_number(const FunctionCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(*static_cast<int *>(info.Data().As<External>()->Value(0)));
}

static void read_name(Local<Name> name, const PropertyCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(name);
}

static Intercepted double_index(uint32_t index, const PropertyCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(2 * index);
    return Intercepted::kYes;
}

static const intptr_t references[] = {
    reinterpret_cast<intptr_t>(read_host_number), reinterpret_cast<intptr_t>(&host_number),
    reinterpret_cast<intptr_t>(read_name), reinterpret_cast<intptr_t>(double_index), 0};

static StartupData bytes_of(void *pointer)
{
    return {static_cast<char *>(memcpy(new char[sizeof(int)], pointer, sizeof(int))), sizeof(int)};
}

static StartupData save_field(Local<Object> holder, int index, void *)
{
    return bytes_of(holder->GetAlignedPointerFromInternalField(index, 0));
}

static void restore_field(Local<Object> holder, int index, StartupData payload, void *storage)
{
    Line("field") << index << payload.raw_size;
    holder->SetAlignedPointerInInternalField(index, memcpy(storage, payload.data, sizeof(int)), 0);
}

static Isolate::CreateParams params_for(const StartupData *blob)
{
    static std::unique_ptr<ArrayBuffer::Allocator> allocator(ArrayBuffer::Allocator::NewDefaultAllocator());
    Isolate::CreateParams params;
    params.array_buffer_allocator = allocator.get();
    params.external_references = references;
    params.snapshot_blob = blob;
    return params;
}

static Local<Context> context_after(Isolate *isolate, const char *source)
{
    Local<Context> context = Context::New(isolate);
    Context::Scope scope(context);
    run(source);
    return context;
}

static void add_host_context(SnapshotCreator &creator)
{
    Isolate *isolate = creator.GetIsolate();
    Local<FunctionTemplate> thing = FunctionTemplate::New(isolate);
    thing->InstanceTemplate()->SetInternalFieldCount(2);
    thing->InstanceTemplate()->SetNativeDataProperty(str("own"), read_name);
    thing->InstanceTemplate()->SetHandler(IndexedPropertyHandlerConfiguration(double_index));
    thing->PrototypeTemplate()->Set(isolate, "number",
                                    FunctionTemplate::New(isolate, read_host_number,
                                                          External::New(isolate, &host_number, 0),
                                                          Signature::New(isolate, thing)));
    Local<Context> context = Context::New(isolate);
    Context::Scope scope(context);
    Local<Object> object = thing->InstanceTemplate()->NewInstance(context).ToLocalChecked();
    static int wrapped = 42;
    object->SetInternalField(0, str("a value"));
    object->SetAlignedPointerInInternalField(1, &wrapped, 0);
    set_global("thing", object);
    context->SetEmbedderData(1, str("embedder data"));
    Line("indices") << creator.AddData(thing) << creator.AddData(str("shared"))
                    << creator.AddData(context, run("[thing.own]"))
                    << creator.AddContext(context, save_field);
}

static StartupData make_blob()
{
    SnapshotCreator creator(params_for(nullptr));
    Isolate *isolate = creator.GetIsolate();
    {
        HandleScope scope(isolate);
        creator.SetDefaultContext(context_after(isolate, "var origin = 'default'"));
        Line("index") << creator.AddContext(
            context_after(isolate, "let count = 1; var next = () => ++count"));
        add_host_context(creator);
    }
    return creator.CreateBlob(SnapshotCreator::FunctionCodeHandling::kKeep);
}

template <class Action> void in_isolate_from(const StartupData &blob, Action action)
{
    Isolate *isolate = Isolate::New(params_for(&blob));
    {
        Isolate::Scope isolate_scope(isolate);
        HandleScope scope(isolate);
        action(isolate);
    }
    isolate->Dispose();
}

static std::string outcome_in(MaybeLocal<Context> context, const char *source)
{
    Context::Scope scope(context.ToLocalChecked());
    return outcome(source);
}

TEST(snapshot_contexts)
{
    StartupData blob = make_blob();
    Line("valid") << blob.IsValid();
    in_isolate_from(blob, [](Isolate *restored) {
        Line("default") << outcome_in(Context::New(restored), "[origin, typeof next]");
        Local<ObjectTemplate> global = ObjectTemplate::New(restored);
        global->Set(restored, "added", num(5));
        Line("with a template") << outcome_in(Context::New(restored, nullptr, global), "[origin, added]");
        MaybeLocal<Context> first = Context::FromSnapshot(restored, 0),
                            second = Context::FromSnapshot(restored, 0);
        Line("first") << outcome_in(first, "[next(), next(), typeof origin]");
        Line("second") << outcome_in(second, "next()");
        Line("absent") << Context::FromSnapshot(restored, 2).IsEmpty();
    });
    delete[] blob.data;
}

TEST(snapshot_host_objects)
{
    StartupData blob = make_blob();
    in_isolate_from(blob, [](Isolate *restored) {
        int storage = 0;
        Local<Context> made = Context::FromSnapshot(restored, 1, {restore_field, &storage}).ToLocalChecked();
        Context::Scope scope(made);
        Local<Object> object = run<Object>("thing");
        Line("callbacks") << outcome("[thing.number(), thing.own, thing[21]]")
                          << outcome("thing.number.call({})");
        Line("fields") << object->GetInternalField(0)
                       << (object->GetAlignedPointerFromInternalField(1, 0) == &storage) << storage
                       << made->GetEmbedderData(1);
        Line("context data") << made->GetDataFromSnapshotOnce<Value>(0)
                             << made->GetDataFromSnapshotOnce<Value>(0)
                             << made->GetDataFromSnapshotOnce<Value>(1);
        Local<FunctionTemplate> thing =
            restored->GetDataFromSnapshotOnce<FunctionTemplate>(0).ToLocalChecked();
        set_global("Thing", thing->GetFunction(made).ToLocalChecked());
        Line("template") << thing->HasInstance(object)
                         << outcome("[thing instanceof Thing, new Thing().own]");
        Line("isolate data") << restored->GetDataFromSnapshotOnce<Value>(1)
                             << restored->GetDataFromSnapshotOnce<Value>(1)
                             << restored->GetDataFromSnapshotOnce<Value>(2);
    });
    delete[] blob.data;
}

TEST(snapshot_of_a_snapshot)
{
    StartupData base = make_blob(), blob;
    Isolate *own = Isolate::Allocate();
    {
        SnapshotCreator creator(own, params_for(&base));
        {
            HandleScope scope(own);
            creator.SetDefaultContext(context_after(own, "origin += ' and more'"));
            Local<Context> counting = Context::FromSnapshot(own, 0).ToLocalChecked();
            Line("counted") << outcome_in(counting, "next()");
            creator.AddContext(counting);
        }
        blob = creator.CreateBlob(SnapshotCreator::FunctionCodeHandling::kClear);
    }
    own->Dispose();
    delete[] base.data;
    in_isolate_from(blob, [](Isolate *restored) {
        Line("restored") << outcome_in(Context::New(restored), "origin")
                         << outcome_in(Context::FromSnapshot(restored, 0), "next()");
    });
    delete[] blob.data;
}

} // namespace snapshots
