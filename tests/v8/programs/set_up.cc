// set_up.cc: an isolate set up as Node.js does it, but with no allocator and no Isolate::Scope.
#include <cstdio>

#include <libplatform/libplatform.h>
#include <v8.h>

using namespace v8;

static void get_binding(const FunctionCallbackInfo<Value> &info) { info.GetReturnValue().Set(12345); }

static void evaluate(Isolate *isolate, Local<Context> context, const char *text)
{
    Local<String> source =
        String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t *>(text)).ToLocalChecked();
    Local<Value> result;
    if (Script::Compile(context, source).ToLocalChecked()->Run(context).ToLocal(&result))
        puts(*String::Utf8Value(isolate, result->ToString(context).ToLocalChecked()));
}

int main()
{
    std::unique_ptr<Platform> platform = platform::NewDefaultPlatform();
    V8::InitializePlatform(platform.get());
    V8::Initialize();
    Isolate::CreateParams params;
    Isolate *const isolate = Isolate::New(params);
    isolate->AddMessageListener(
        [](Local<Message> message, Local<Value>) { puts(*String::Utf8Value(message->Get())); });
    isolate->SetAbortOnUncaughtExceptionCallback([](Isolate *) { return false; });
    isolate->SetMicrotasksPolicy(MicrotasksPolicy::kExplicit);
    isolate->SetFatalErrorHandler(
        [](const char *location, const char *message) { printf("%s: %s\n", location, message); });
    {
        Locker locker(isolate);
        HandleScope handle_scope(isolate);
        auto context = Context::New(isolate, nullptr, ObjectTemplate::New(isolate));
        Context::Scope context_scope(context);
        Local<Function> function =
            FunctionTemplate::New(isolate, get_binding)->GetFunction(context).ToLocalChecked();
        context->Global()->Set(context, String::NewFromUtf8Literal(isolate, "getBinding"), function).Check();
        evaluate(isolate, context, "getBinding()");
        evaluate(isolate, context, "throw 'heard'");
    }
    isolate->Dispose();
}
