// from_snapshot.cc: what a fresh context from a snapshot costs, on whichever engine provides v8.h.
//
// The arguments are the files of lodash and marked. A request also uses both, so work that an engine puts off
// until first use is counted there.
#include <sstream>
#include <vector>

#include "engine.h"
#include "measure.h"

using namespace v8;

constexpr char request_script[] =
    "marked.parse(_.map(_.range(3), n => `* **${_.camelCase('item ' + n)}**`).join('\\n')).length";
constexpr int live_contexts = 1000;

static Local<Script> compile(Isolate *isolate, Local<Context> context, const std::string &source)
{
    return Script::Compile(context, String::NewFromUtf8(isolate, source.c_str()).ToLocalChecked())
        .ToLocalChecked();
}

static StartupData make_snapshot(const Isolate::CreateParams &params, char **files)
{
    SnapshotCreator creator(params);
    Isolate *isolate = creator.GetIsolate();
    {
        HandleScope handle_scope(isolate);
        creator.SetDefaultContext(Context::New(isolate));
        Local<Context> context = Context::New(isolate);
        Context::Scope context_scope(context);
        for (; *files; files++) {
            std::stringstream source;
            source << std::ifstream(*files).rdbuf();
            compile(isolate, context, source.str())->Run(context).ToLocalChecked();
        }
        compile(isolate, context, request_script)->Run(context).ToLocalChecked();
        creator.AddContext(context);
    }
    return creator.CreateBlob(SnapshotCreator::FunctionCodeHandling::kKeep);
}

static Local<Context> fresh_context(Isolate *isolate, bool serves_request)
{
    Local<Context> context = Context::FromSnapshot(isolate, 0).ToLocalChecked();
    if (serves_request) {
        Context::Scope context_scope(context);
        compile(isolate, context, request_script)->Run(context).ToLocalChecked();
    }
    return context;
}

static double kilobytes_in_use(Isolate *isolate)
{
    isolate->LowMemoryNotification();
    HeapStatistics statistics;
    isolate->GetHeapStatistics(&statistics);
    return static_cast<double>(statistics.used_heap_size()) / 1024;
}

static void measure_contexts(const Isolate::CreateParams &params, const char *name, bool serves_request)
{
    Isolate *isolate = Isolate::New(params);
    {
        Isolate::Scope isolate_scope(isolate);
        measure(name, [&](int count) {
            for (int i = 0; i < count; i++) {
                HandleScope handle_scope(isolate);
                fresh_context(isolate, serves_request);
            }
        });
        std::vector<Global<Context>> contexts;
        double before = kilobytes_in_use(isolate);
        for (int i = 0; i < live_contexts; i++) {
            HandleScope handle_scope(isolate);
            contexts.emplace_back(isolate, fresh_context(isolate, serves_request));
        }
        printf("%s-memory %.1f\n", name, (kilobytes_in_use(isolate) - before) / live_contexts);
    }
    isolate->Dispose();
}

int main(int, char *argv[])
{
    Engine engine(argv[0]);
    Isolate::CreateParams &params = engine.params;
    StartupData blob = make_snapshot(params, argv + 1);
    params.snapshot_blob = &blob;
    measure_contexts(params, "context", false);
    measure_contexts(params, "request", true);
    delete[] blob.data;
}
