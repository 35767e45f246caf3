// cases.cc: mistakes that must end the process with a message. Without an argument this lists the messages,
// as regular expressions; with a number it makes that mistake.
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "libplatform/libplatform.h"
#include "v8.h"

using namespace v8;

struct InContext {
    explicit InContext(Isolate *isolate)
        : handle_scope(isolate), context(Context::New(isolate)), context_scope(context)
    {
    }

    HandleScope handle_scope;
    Local<Context> context;
    Context::Scope context_scope;
};

static const struct {
    const char *message;
    void (*make)(Isolate *isolate);
} mistakes[] = {
    {"array.*no .*context",
     [](Isolate *isolate) {
         HandleScope scope(isolate);
         Array::New(isolate, 3);
     }},
    {"no .*scope", [](Isolate *isolate) { Integer::New(isolate, 1); }},
    {"ToLocalChecked.*empty", [](Isolate *) { MaybeLocal<Value>().ToLocalChecked(); }},
    {"FromJust.*nothing", [](Isolate *) { Nothing<int>().FromJust(); }},
    {"Local::operator->.*empty", [](Isolate *) { Local<Value>()->IsString(); }},
    {"object_.*set.*empty",
     [](Isolate *isolate) {
         InContext in(isolate);
         Object::New(isolate)->Set(in.context, 0, Local<Value>()).Check();
     }},
    {"Escape.*twice",
     [](Isolate *isolate) {
         InContext in(isolate);
         EscapableHandleScope scope(isolate);
         scope.Escape(in.context);
         scope.Escape(in.context);
     }},
    {"thread",
     [](Isolate *isolate) {
         InContext in(isolate);
         std::thread([&] { Object::New(isolate); }).join();
     }},
    {"another isolate",
     [](Isolate *isolate) {
         InContext first(isolate);
         Local<Object> object = Object::New(isolate);
         Isolate *other = Isolate::New({});
         InContext second(other);
         Object::New(other)->Set(second.context, 0, object).Check();
     }},
    {"dispose.*disposed",
     [](Isolate *isolate) {
         isolate->Dispose();
         isolate->Dispose();
     }},
    {"Isolate::New.*InitializePlatform",
     [](Isolate *) {
         V8::DisposePlatform();
         Isolate::New({});
     }},
};

int main(int argc, char *argv[])
{
    if (argc < 2) {
        for (const auto &mistake : mistakes)
            puts(mistake.message);
        return 0;
    }
    std::unique_ptr<Platform> platform = platform::NewDefaultPlatform();
    V8::InitializePlatform(platform.get());
    V8::Initialize();
    mistakes[atoi(argv[1])].make(Isolate::New({}));
}
