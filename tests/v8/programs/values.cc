// values.cc: an old tutorial's numbers, booleans and arrays, in today's API.
#include <iostream>

#include <libplatform/libplatform.h>
#include <v8-debug.h>
#include <v8.h>

using namespace v8;

static void show(const char *name, Handle<Value> value)
{
    std::cout << name << " = " << *String::Utf8Value(value) << std::endl;
}

static void show_values(Isolate *isolate, Handle<Context> context)
{
    show("Num", Number::New(isolate, 100.5));
    show("inte", Integer::New(isolate, 10));
    show("inte2", Integer::New(isolate, -10));
    show("int_max", Integer::New(isolate, 2147483647));
    show("int_min", Integer::New(isolate, -2147483648));
    show("str", String::NewFromUtf8Literal(isolate, "just string"));
    show("boolean", Boolean::New(isolate, 1));
    show("boolean2", Boolean::New(isolate, 0));
    show("boolean3", Boolean::New(isolate, 2));
    show("boolean4", Boolean::New(isolate, 3));

    Handle<Array> outer = Array::New(isolate, 4), inner = Array::New(isolate, 2);
    for (uint32_t i = 0; i < 2; i++)
        inner->Set(context, i, Integer::New(isolate, 2)).Check();
    outer->Set(context, 0, Integer::New(isolate, 1)).Check();
    outer->Set(context, 1, String::NewFromUtf8Literal(isolate, "string test")).Check();
    outer->Set(context, 2, String::NewFromUtf8Literal(isolate, "中文")).Check();
    outer->Set(context, 3, inner).Check();
    std::cout << "Length = " << outer->Length() << "\n" << *String::Utf8Value(outer) << std::endl;
}

int main()
{
    std::unique_ptr<Platform> platform = platform::NewDefaultPlatform();
    V8::InitializePlatform(platform.get());
    V8::Initialize();
    Isolate *isolate = Isolate::New({});
    {
        Isolate::Scope isolate_scope(isolate);
        HandleScope handle_scope(isolate);
        Persistent<Context> context(isolate, Context::New(isolate));
        Context::Scope context_scope(context.Get(isolate));
        show_values(isolate, context.Get(isolate));
        context.Reset();
    }
    isolate->Dispose();
}
