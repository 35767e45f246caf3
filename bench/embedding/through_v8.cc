// through_v8.cc: the embedding costs of whichever engine provides v8.h.
#include <vector>

#include "engine.h"
#include "measure.h"

using namespace v8;

static Local<Value> run(Isolate *isolate, Local<Context> context, const char *source)
{
    Local<String> text = String::NewFromUtf8(isolate, source).ToLocalChecked();
    return Script::Compile(context, text).ToLocalChecked()->Run(context).ToLocalChecked();
}

static Local<Context> context_that_ran_script(Isolate *isolate)
{
    Local<Context> context = Context::New(isolate);
    Context::Scope context_scope(context);
    run(isolate, context, one_line_script);
    return context;
}

struct Instance {
    explicit Instance(const Isolate::CreateParams &params) : isolate(Isolate::New(params))
    {
        Isolate::Scope isolate_scope(isolate);
        HandleScope handle_scope(isolate);
        context.Reset(isolate, context_that_ran_script(isolate));
    }

    ~Instance()
    {
        context.Reset();
        isolate->Dispose();
    }

    Isolate *isolate;
    Global<Context> context;
};

static void measure_memory(const Isolate::CreateParams &params)
{
    std::vector<std::unique_ptr<Instance>> instances;
    instances.push_back(std::make_unique<Instance>(params));
    double before = resident_kilobytes();
    for (int i = 0; i < live_isolates; i++)
        instances.push_back(std::make_unique<Instance>(params));
    printf("memory %.1f\n", (resident_kilobytes() - before) / live_isolates);
}

static void add(const FunctionCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(info[0].As<Number>()->Value() + info[1].As<Number>()->Value());
}

static void measure_in_context(Isolate *isolate, Local<Context> context)
{
    Local<Function> increment = run(isolate, context, increment_script).As<Function>();
    measure("call-in", [&](int count) {
        for (int i = 0; i < count; i++) {
            HandleScope scope(isolate);
            Local<Value> argument = Integer::New(isolate, i);
            increment->Call(context, Undefined(isolate), 1, &argument).ToLocalChecked();
        }
    });
    context->Global()
        ->Set(context, String::NewFromUtf8Literal(isolate, "add"),
              Function::New(context, add).ToLocalChecked())
        .Check();
    Local<Function> loop = run(isolate, context, host_loop_script).As<Function>();
    measure("call-out", [&](int count) {
        Local<Value> argument = Integer::New(isolate, count);
        loop->Call(context, Undefined(isolate), 1, &argument).ToLocalChecked();
    });
    Local<String> id = String::NewFromUtf8Literal(isolate, "id", NewStringType::kInternalized);
    Local<String> name = String::NewFromUtf8Literal(isolate, "name", NewStringType::kInternalized);
    measure("object", [&](int count) {
        for (int i = 0; i < count; i++) {
            HandleScope scope(isolate);
            Local<Object> object = Object::New(isolate);
            object->Set(context, id, Integer::New(isolate, i)).Check();
            object->Set(context, name, String::NewFromUtf8(isolate, "a new string").ToLocalChecked()).Check();
            object->Get(context, id).ToLocalChecked();
        }
    });
}

static void measure_in_isolate(const Isolate::CreateParams &params)
{
    Instance instance(params);
    Isolate *isolate = instance.isolate;
    Isolate::Scope isolate_scope(isolate);
    HandleScope handle_scope(isolate);
    measure("context", [&](int count) {
        for (int i = 0; i < count; i++) {
            HandleScope scope(isolate);
            context_that_ran_script(isolate);
        }
    });
    Local<Context> context = instance.context.Get(isolate);
    Context::Scope context_scope(context);
    measure_in_context(isolate, context);
}

int main(int, char *argv[])
{
    Engine engine(argv[0]);
    Isolate::CreateParams &params = engine.params;
    measure_memory(params);
    measure("isolate", [&](int count) {
        for (int i = 0; i < count; i++)
            Instance instance(params);
    });
    measure_in_isolate(params);
}
