// older_forms.cc: what V8 14 no longer has, so that the suite cannot cover it.
#include <iostream>

#include <libplatform/libplatform.h>
#include <v8.h>

using namespace v8;

static void get_receiver(Local<Name>, const PropertyCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(info.This() == info.Holder());
}

static void use_older_forms(Isolate *isolate, Local<Context> context)
{
    MicrotasksScope jobs(isolate, MicrotasksScope::kRunMicrotasks);
    Local<String> name = String::NewFromUtf8Literal(isolate, "h\xC3\xA9");
    Local<ObjectTemplate> shape = ObjectTemplate::New(isolate);
    shape->SetInternalFieldCount(1);
    shape->SetNativeDataProperty(name, get_receiver);
    Local<Object> parent = shape->NewInstance(context).ToLocalChecked(), child = Object::New(isolate);
    parent->SetAlignedPointerInInternalField(0, isolate);
    child->SetPrototype(context, parent).Check();
    context->SetEmbedderData(1, External::New(isolate, isolate));
    std::cout << name->Utf8Length(isolate) << (child->GetPrototype() == parent)
              << parent->Get(context, name).ToLocalChecked()->IsTrue()
              << (parent->GetAlignedPointerFromInternalField(0) == child->GetIsolate())
              << (context->GetEmbedderData(1).As<External>()->Value() == context->GetIsolate())
              << ScriptOrigin(isolate, name, 6).LineOffset() << (*String::Value(isolate, name))[1]
              << std::endl;
}

int main()
{
    std::unique_ptr<Platform> platform = platform::NewSingleThreadedDefaultPlatform();
    V8::InitializeICU();
    V8::InitializePlatform(platform.get());
    V8::Initialize();
    Isolate *isolate = Isolate::New({});
    {
        HandleScope handle_scope(isolate);
        Context::Scope context_scope(Context::New(isolate));
        use_older_forms(isolate, isolate->GetCurrentContext());
    }
    isolate->Dispose();
    V8::Dispose();
    V8::ShutdownPlatform();
}
