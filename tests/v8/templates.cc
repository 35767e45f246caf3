// templates.cc: function and object templates, and access between contexts.
#include <map>

#include "harness.h"

struct Counter {
    int count;
};

static Counter *counter_of(Local<Object> object)
{
    return static_cast<Counter *>(object->GetAlignedPointerFromInternalField(0, kEmbedderDataTypeTagDefault));
}

static void construct_counter(const FunctionCallbackInfo<Value> &info)
{
    static Counter counters[4];
    static int used;
    counters[used].count = info[0].As<Int32>()->Value();
    info.This()->SetAlignedPointerInInternalField(0, &counters[used++], kEmbedderDataTypeTagDefault);
    info.This()->SetInternalField(1, str("second field"));
}

static void increment(const FunctionCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(++counter_of(info.This())->count);
}
static void return_data(const FunctionCallbackInfo<Value> &info) { info.GetReturnValue().Set(info.Data()); }
static void get_count(Local<Name>, const PropertyCallbackInfo<Value> &info)
{
    info.GetReturnValue().Set(counter_of(info.HolderV2())->count);
}

static void set_count(Local<Name> name, Local<Value> value, const PropertyCallbackInfo<void> &info)
{
    Line("setter") << name << value << info.Data();
    counter_of(info.HolderV2())->count = value.As<Int32>()->Value();
}

TEST(template_classes)
{
    Local<FunctionTemplate> base = FunctionTemplate::New(isolate, construct_counter, {}, {}, 1);
    Local<FunctionTemplate> method =
        FunctionTemplate::New(isolate, increment, {}, Signature::New(isolate, base));
    base->SetClassName(str("Counter"));
    base->InstanceTemplate()->SetInternalFieldCount(2);
    base->InstanceTemplate()->SetNativeDataProperty(str("count"), get_count, set_count, str("data"));
    base->PrototypeTemplate()->Set(isolate, "increment", method);
    base->PrototypeTemplate()->SetAccessorProperty(str("next"), method, {}, DontEnum);
    base->Set(str("LIMIT"), num(9), ReadOnly);
    base->ReadOnlyPrototype();
    Local<FunctionTemplate> derived = FunctionTemplate::New(isolate);
    derived->SetCallHandler(construct_counter);
    derived->SetLength(3);
    derived->Inherit(base);
    derived->InstanceTemplate()->SetInternalFieldCount(2);
    set_global("Counter", base->GetFunction(context).ToLocalChecked());
    set_global("Derived", derived->GetFunction(context).ToLocalChecked());
    Local<Object> counter = run<Object>("var c = new Counter(5), d = new Derived(1); c");
    Line("instance") << outcome("c.increment()") << outcome("c.next")
                     << outcome("c.count = 20, c.increment()") << counter
                     << outcome("Object.getOwnPropertyDescriptor(c, 'count')")
                     << counter->InternalFieldCount() << counter->GetInternalField(1).As<Value>()
                     << counter->GetConstructorName();
    Line("constructor") << outcome("[Counter.name, Counter.length, Derived.length, Counter.LIMIT]")
                        << outcome("Object.getOwnPropertyDescriptor(Counter, 'prototype').writable")
                        << (base->GetFunction(context).ToLocalChecked() == run("Counter"));
    Line("inheritance") << outcome("[d instanceof Counter, d.increment(), d.count]")
                        << base->HasInstance(run("d")) << derived->HasInstance(counter)
                        << base->HasInstance(run("Object.create(c)"))
                        << outcome("new (class extends Counter {})(7).increment()")
                        << (run<Object>("Object.create(c)")->FindInstanceInPrototypeChain(base) == counter);
    Line("signature") << outcome("c.increment.call({})") << outcome("Counter.prototype.next");
}

TEST(template_objects)
{
    Local<ObjectTemplate> inner = ObjectTemplate::New(isolate), outer = ObjectTemplate::New(isolate);
    inner->Set(isolate, "x", num(1));
    inner->SetImmutableProto();
    outer->Set(isolate, "inner", inner);
    outer->SetLazyDataProperty(str("lazy"), [](Local<Name> name, const PropertyCallbackInfo<Value> &info) {
        Line("computed") << name;
        info.GetReturnValue().Set(42);
    });
    Local<ObjectTemplate> callable = ObjectTemplate::New(isolate);
    callable->SetCallAsFunctionHandler(return_data, str("result"));
    set_global("a", outer->NewInstance(context).ToLocalChecked());
    set_global("b", outer->NewInstance(context).ToLocalChecked());
    set_global("f", callable->NewInstance(context).ToLocalChecked());
    Line("objects") << outcome("[a.inner, a.lazy, a.lazy, a.inner === b.inner]")
                    << outcome("Object.setPrototypeOf(a.inner, null)") << outcome("[f(), typeof f]")
                    << outer->InternalFieldCount();
    Local<Object> plain = Object::New(isolate);
    auto echo = [](Local<Name> name, const PropertyCallbackInfo<Value> &info) {
        info.GetReturnValue().Set(name);
    };
    Line("on an object") << plain->SetNativeDataProperty(context, str("echo"), echo) << plain;
}

static std::map<std::string, int> stored;

static Intercepted answer(bool is_handled) { return is_handled ? Intercepted::kYes : Intercepted::kNo; }
static bool is_stored(Local<Name> name) { return stored.count(describe(name)); }

static Intercepted get_named(Local<Name> name, const PropertyCallbackInfo<Value> &info)
{
    if (is_stored(name))
        info.GetReturnValue().Set(stored[describe(name)]);
    return answer(is_stored(name));
}

static Intercepted set_named(Local<Name> name, Local<Value> value, const PropertyCallbackInfo<void> &info)
{
    Line("set") << name << value << info.ShouldThrowOnError();
    if (value->IsInt32())
        stored[describe(name)] = value.As<Int32>()->Value();
    return answer(value->IsInt32());
}

static Intercepted query_named(Local<Name> name, const PropertyCallbackInfo<Integer> &info)
{
    if (is_stored(name))
        info.GetReturnValue().Set(describe(name) == "hidden" ? DontEnum : None);
    return answer(is_stored(name));
}

static Intercepted delete_named(Local<Name> name, const PropertyCallbackInfo<Boolean> &info)
{
    bool was_stored = stored.erase(describe(name));
    if (was_stored)
        info.GetReturnValue().Set(true);
    return answer(was_stored);
}

static void list_named(const PropertyCallbackInfo<Array> &info)
{
    LocalVector<Value> names(info.GetIsolate());
    for (const auto &entry : stored)
        names.push_back(str(entry.first.c_str()));
    info.GetReturnValue().Set(Array::New(info.GetIsolate(), names.data(), names.size()));
}

static Intercepted get_square(uint32_t index, const PropertyCallbackInfo<Value> &info)
{
    if (index < 100)
        info.GetReturnValue().Set(index * index);
    return answer(index < 100);
}

static Intercepted set_indexed(uint32_t index, Local<Value> value, const PropertyCallbackInfo<void> &info)
{
    Line("set index") << index << value << info.Data();
    return answer(index < 100);
}

TEST(template_interceptors)
{
    Local<ObjectTemplate> shape = ObjectTemplate::New(isolate);
    shape->SetHandler(NamedPropertyHandlerConfiguration(get_named, set_named, query_named, delete_named,
                                                        list_named, {},
                                                        PropertyHandlerFlags::kOnlyInterceptStrings));
    shape->SetHandler(
        IndexedPropertyHandlerConfiguration(get_square, set_indexed, nullptr, nullptr, nullptr, str("data")));
    Local<Object> object = shape->NewInstance(context).ToLocalChecked();
    set_global("o", object);
    run("o.a = 1; (() => { 'use strict'; o.hidden = 2; })(); o.real = 'text'; o[3] = 1; o[200] = 2");
    Line("named") << outcome("[o.a, o.hidden, o.real, o.absent, 'a' in o, 'absent' in o]")
                  << outcome("Object.keys(o)") << outcome("[delete o.a, o.a]")
                  << object->HasNamedLookupInterceptor() << object->HasIndexedLookupInterceptor()
                  << object->HasRealNamedProperty(context, str("hidden"))
                  << object->GetRealNamedProperty(context, str("real"));
    Line("indexed") << outcome("[o[7], o[200], o[300], Object.create(o)[4]]");

    Local<ObjectTemplate> defining = ObjectTemplate::New(isolate);
    auto define = [](Local<Name> name, const PropertyDescriptor &descriptor,
                     const PropertyCallbackInfo<void> &) {
        Line("define") << name << descriptor.value() << descriptor.has_writable()
                       << descriptor.has_enumerable() << descriptor.has_get();
        return Intercepted::kNo;
    };
    auto describe_any = [](Local<Name>, const PropertyCallbackInfo<Value> &) { return Intercepted::kNo; };
    defining->SetHandler(
        NamedPropertyHandlerConfiguration(get_named, nullptr, describe_any, nullptr, nullptr, define));
    set_global("p", defining->NewInstance(context).ToLocalChecked());
    Line("defined") << outcome("Object.defineProperty(p, 'k', { value: 3, writable: true }).k");
}

TEST(context_globals)
{
    Local<ObjectTemplate> global = ObjectTemplate::New(isolate);
    global->Set(isolate, "greet", FunctionTemplate::New(isolate, return_data, str("hello")));
    Local<Context> other = Context::New(isolate, nullptr, global);
    static int target;
    other->SetAlignedPointerInEmbedderData(2, &target, kEmbedderDataTypeTagDefault);
    other->SetEmbedderDataV2(1, str("kept"));
    other->AllowCodeGenerationFromStrings(false);
    Local<Value> made =
        Script::Compile(other, str("var mine = 1; [greet()]")).ToLocalChecked()->Run(other).ToLocalChecked();
    Line("outside") << made << (isolate->GetCurrentContext() == context) << isolate->InContext()
                    << outcome("typeof mine")
                    << (made.As<Object>()->GetCreationContextChecked(isolate) == other)
                    << other->Global()->Get(other, str("mine"));
    Context::Scope scope(other);
    Line("inside") << outcome("eval('1')") << outcome("Function('')")
                   << other->IsCodeGenerationFromStringsAllowed() << other->GetEmbedderDataV2(1).As<Value>()
                   << (other->GetAlignedPointerFromEmbedderData(2, kEmbedderDataTypeTagDefault) == &target)
                   << (isolate->GetEnteredOrMicrotaskContext() == other);
}

TEST(context_security)
{
    static bool allows;
    Local<ObjectTemplate> guarded = ObjectTemplate::New(isolate);
    guarded->Set(isolate, "secret", num(7));
    Local<Context> other = Context::New(isolate, nullptr, guarded);
    set_global("other", other->Global());
    Line("different tokens") << outcome("other.secret") << outcome("other.secret = 1");
    context->SetSecurityToken(str("token"));
    other->SetSecurityToken(context->GetSecurityToken());
    Line("same token") << outcome("other.secret") << other->GetSecurityToken();
    other->UseDefaultSecurityToken();
    Line("default token") << outcome("other.secret");

    Local<ObjectTemplate> checked = ObjectTemplate::New(isolate);
    checked->Set(isolate, "secret", num(8));
    checked->SetAccessCheckCallback(
        [](Local<Context>, Local<Object>, Local<Value> data) { return allows && data->IsString(); },
        str("data"));
    set_global("checked", Context::New(isolate, nullptr, checked)->Global());
    Line("refused") << outcome("checked.secret");
    allows = true;
    Line("allowed") << outcome("checked.secret");
}

TEST(template_prototypes)
{
    Local<FunctionTemplate> provider = FunctionTemplate::New(isolate),
                            borrower = FunctionTemplate::New(isolate),
                            method = FunctionTemplate::New(isolate);
    Local<ObjectTemplate> instance = ObjectTemplate::New(isolate, provider);
    Local<Private> key = Private::New(isolate);
    borrower->SetPrototypeProviderTemplate(provider);
    method->RemovePrototype();
    instance->SetPrivate(key, num(3));
    for (auto [name, blueprint] :
         {std::pair("Provider", provider), {"Borrower", borrower}, {"method", method}})
        set_global(name, blueprint->GetFunction(context).ToLocalChecked());
    Local<Object> object = instance->NewInstance(context).ToLocalChecked();
    Line("prototypes") << outcome("[Borrower.prototype === Provider.prototype, 'prototype' in method]")
                       << outcome("new method") << provider->HasInstance(object)
                       << object->GetPrivate(context, key) << object->HasRealIndexedProperty(context, 0)
                       << method->IsFunctionTemplate() << method->IsObjectTemplate()
                       << instance->IsObjectTemplate();

    Local<ObjectTemplate> fallback = ObjectTemplate::New(isolate);
    auto echo = [](Local<Name> name, const PropertyCallbackInfo<Value> &info) {
        return info.GetReturnValue().SetNonEmpty(name), Intercepted::kYes;
    };
    fallback->Set(isolate, "own", num(1));
    fallback->SetHandler(NamedPropertyHandlerConfiguration(echo, nullptr, nullptr, nullptr, nullptr, {},
                                                           PropertyHandlerFlags::kNonMasking));
    set_global("o", fallback->NewInstance(context).ToLocalChecked());
    Line("non-masking") << outcome("[o.own, o.other, typeof o.toString]");
}
