// hello_v8.cc: a program for V8, to be built against an installed or fetched vtwin.
#include <cstdio>

#include "libplatform/libplatform.h"
#include "v8.h"

int main()
{
    auto platform = v8::platform::NewDefaultPlatform();
    v8::V8::InitializePlatform(platform.get());
    v8::V8::Initialize();
    v8::Isolate *isolate = v8::Isolate::New({});
    {
        v8::Isolate::Scope isolate_scope(isolate);
        v8::HandleScope handle_scope(isolate);
        auto context = v8::Context::New(isolate);
        v8::Context::Scope context_scope(context);
        auto script = v8::Script::Compile(context, v8::String::NewFromUtf8Literal(isolate, "2n ** 64n"))
                          .ToLocalChecked();
        std::puts(*v8::String::Utf8Value(isolate, script->Run(context).ToLocalChecked()));
    }
    isolate->Dispose();
    v8::V8::Dispose();
    v8::V8::DisposePlatform();
}
