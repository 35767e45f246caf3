// main.cc: runs the tests in the order of their names, or those that the command line names among its flags.
#include <algorithm>
#include <map>

#include "harness.h"

Platform *the_platform;

static std::map<std::string, void (*)(Isolate *, Local<Context>)> &tests()
{
    static std::map<std::string, void (*)(Isolate *, Local<Context>)> all;
    return all;
}

Test::Test(const char *name, void (*run)(Isolate *, Local<Context>)) { tests()[name] = run; }

Isolate *new_isolate(Isolate::CreateParams params)
{
    static std::unique_ptr<ArrayBuffer::Allocator> allocator(ArrayBuffer::Allocator::NewDefaultAllocator());
    if (!params.array_buffer_allocator)
        params.array_buffer_allocator = allocator.get();
    return Isolate::New(params);
}

static Local<Context> current_context() { return Isolate::GetCurrent()->GetCurrentContext(); }

Local<String> str(const char *text)
{
    return String::NewFromUtf8(Isolate::GetCurrent(), text).ToLocalChecked();
}
Local<Integer> num(int value) { return Integer::New(Isolate::GetCurrent(), value); }

MaybeLocal<Value> try_run(const char *source, const char *name)
{
    ScriptOrigin origin(str(name));
    Local<Script> script;
    if (!Script::Compile(current_context(), str(source), &origin).ToLocal(&script))
        return {};
    return script->Run(current_context());
}

void set_global(const char *name, Local<Value> value)
{
    current_context()->Global()->Set(current_context(), str(name), value).Check();
}

Local<Function> set_function(const char *name, FunctionCallback callback, Local<Value> data)
{
    Local<Function> function = Function::New(current_context(), callback, data).ToLocalChecked();
    set_global(name, function);
    return function;
}

std::string describe(Local<Value> value)
{
    if (value.IsEmpty())
        return "(empty)";
    Isolate *isolate = Isolate::GetCurrent();
    if (value->IsSymbol())
        return "@" + describe(value.As<Symbol>()->Description(isolate));
    if (value->IsObject() && !value->IsNativeError() && !value->IsFunction())
        value = JSON::Stringify(current_context(), value).ToLocalChecked();
    return *String::Utf8Value(isolate, value);
}

std::string outcome(const char *source)
{
    TryCatch caught(Isolate::GetCurrent());
    Local<Value> result;
    if (try_run(source).ToLocal(&result))
        return describe(result);
    Local<Value> error = caught.Exception();
    return "throws " +
           describe(error->IsObject() ? error.As<Object>()->GetConstructorName().As<Value>() : error);
}

int main(int argc, char *argv[])
{
    V8::InitializeICUDefaultLocation(argv[0]);
    V8::InitializeExternalStartupData(argv[0]);
    V8::SetFlagsFromString("--expose-gc");
    V8::SetFlagsFromCommandLine(&argc, argv, true);
    std::unique_ptr<Platform> platform = platform::NewDefaultPlatform();
    V8::InitializePlatform(the_platform = platform.get());
    V8::Initialize();
    for (const auto &[name, test] : tests()) {
        if (argc > 1 && std::find(argv + 1, argv + argc, name) == argv + argc)
            continue;
        std::cout << "## " << name << std::endl;
        Isolate *isolate = new_isolate();
        {
            Isolate::Scope isolate_scope(isolate);
            HandleScope handle_scope(isolate);
            Local<Context> context = Context::New(isolate);
            Context::Scope context_scope(context);
            test(isolate, context);
        }
        platform::NotifyIsolateShutdown(the_platform, isolate);
        isolate->Dispose();
    }
    V8::Dispose();
    V8::DisposePlatform();
}
