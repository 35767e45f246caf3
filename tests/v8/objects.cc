// objects.cc: properties, prototypes and functions.
#include "harness.h"

TEST(object_properties)
{
    Local<Object> object = Object::New(isolate);
    set_global("o", object);
    Line("set") << object->Set(context, str("a"), num(1)) << object->Set(context, 2, num(3))
                << object->CreateDataProperty(context, str("b"), num(2))
                << object->CreateDataProperty(context, 0, num(0))
                << object->DefineOwnProperty(context, str("fixed"), num(5),
                                             PropertyAttribute(ReadOnly | DontDelete | DontEnum))
                << object;
    Line("refused") << object->Set(context, str("fixed"), num(6)) << object->Get(context, str("fixed"))
                    << object->Delete(context, str("fixed"))
                    << object->CreateDataProperty(context, str("fixed"), num(7))
                    << object->GetPropertyAttributes(context, str("fixed"))
                    << object->GetPropertyAttributes(context, str("absent"));
    Line("has") << object->Has(context, str("toString")) << object->HasOwnProperty(context, str("toString"))
                << object->HasOwnProperty(context, 2) << object->Delete(context, 2) << object->Has(context, 2)
                << object->Get(context, 0) << object->HasRealNamedProperty(context, str("a"));
    PropertyDescriptor accessor(run("() => 9"), Undefined(isolate)), partial;
    accessor.set_configurable(true);
    partial.set_enumerable(true);
    Line("descriptor") << accessor.has_get() << accessor.has_value() << accessor.has_enumerable()
                       << object->DefineProperty(context, str("c"), accessor)
                       << object->DefineProperty(context, str("c"), partial) << object
                       << object->GetOwnPropertyDescriptor(context, str("fixed"))
                       << object->GetOwnPropertyDescriptor(context, str("absent"));
    object->SetAccessorProperty(str("d"), run<Function>("(function () { return this.a; })"));
    Line("frozen") << object->Get(context, str("d"))
                   << object->SetIntegrityLevel(context, IntegrityLevel::kFrozen)
                   << outcome("Object.isFrozen(o)");
    TryCatch caught(isolate);
    Line("throwing") << run<Object>("({ set a(v) { throw v; } })")->Set(context, str("a"), num(8))
                     << caught.Exception();
}

TEST(object_enumeration)
{
    Local<Object> object = run<Object>("Object.defineProperty({ __proto__: { inherited: 1, a: 1 }, a: 1, 3: "
                                       "1, [Symbol.iterator]: 1 }, 'hidden', { value: 1 })");
    Line("names") << object->GetPropertyNames(context) << object->GetOwnPropertyNames(context)
                  << object->GetOwnPropertyNames(context, SKIP_SYMBOLS, KeyConversionMode::kConvertToString)
                  << object->GetOwnPropertyNames(context, SKIP_STRINGS).ToLocalChecked()->Length()
                  << object->GetPropertyNames(context, KeyCollectionMode::kOwnOnly,
                                              PropertyFilter(ONLY_WRITABLE | SKIP_SYMBOLS),
                                              IndexFilter::kSkipIndices);
}

TEST(object_identity)
{
    Local<Object> point = run<Object>("class Point { x = 1; }; new Point");
    Line("identity") << point->GetConstructorName() << point->ObjectProtoToString(context)
                     << point->Clone(isolate) << (point->Clone(isolate) == point)
                     << (point->GetIdentityHash() == point->GetIdentityHash())
                     << (point->GetCreationContextChecked(isolate) == context) << point->IsCallable()
                     << run<Object>("Point")->IsConstructor()
                     << (point->GetPrototypeV2() == run("Point.prototype"));
    Local<Name> names[] = {str("a"), str("b")};
    Local<Value> values[] = {num(1), num(2)};
    Local<Object> made = Object::New(isolate, Null(isolate), names, values, 2);
    Line("prototype") << made << made->GetPrototypeV2() << made->SetPrototypeV2(context, point)
                      << made->Get(context, str("x"));
}

static void report_call(const FunctionCallbackInfo<Value> &info)
{
    Line("called") << info.Length() << info[0] << info[5] << info[-1] << info.Data() << info.IsConstructCall()
                   << info.NewTarget()->IsFunction() << info.This()->GetConstructorName()
                   << (info.GetIsolate() == Isolate::GetCurrent());
}

static void return_by_kind(const FunctionCallbackInfo<Value> &info)
{
    ReturnValue<Value> result = info.GetReturnValue();
    switch (info[0].As<Int32>()->Value()) {
    case 0: return result.Set(true);
    case 1: return result.Set(1.5);
    case 2: return result.Set(-3);
    case 3: return result.Set(4000000000U);
    case 4: return result.Set(int64_t{1} << 40);
    case 5: return result.SetNull();
    case 6: return result.SetEmptyString();
    case 7: return result.Set(Global<String>(info.GetIsolate(), str("global")));
    case 8:
        return result.Set(1), result.Set(String::Concat(result.GetIsolate(), str("was "),
                                                        result.Get()->TypeOf(info.GetIsolate())));
    case 9: return result.Set(1), result.Set(Local<Value>());
    }
}

TEST(object_functions)
{
    Local<Function> function = set_function("report", report_call, str("data"));
    run("report(1, 2); report.call(5); new report('a'); [].constructor.prototype.report = report; "
        "[].report()");
    function->SetName(str("renamed"));
    set_function("returns", return_by_kind);
    Line("results") << outcome("Array.from({ length: 11 }, (_, i) => String(returns(i)))")
                    << function->GetName() << outcome("report.name");
    set_global("plain",
               Function::New(context, report_call, {}, 2, ConstructorBehavior::kThrow).ToLocalChecked());
    Line("plain") << outcome("new plain")
                  << outcome("[plain.length, 'prototype' in plain, 'prototype' in report]");
    Local<Function> script = run<Function>(
        "\n  (function sum(a, b) { 'use strict'; if (new.target) this.a = a; return [this, a + b]; })");
    Local<Value> arguments[] = {num(1), num(2)};
    Line("script") << script->Call(context, str("this"), 2, arguments)
                   << script->Call(isolate, context, Null(isolate), 0, nullptr)
                   << script->NewInstance(context, 2, arguments)
                   << script->CallAsFunction(context, num(0), 2, arguments)
                   << script->CallAsConstructor(context, 1, arguments) << script->GetName()
                   << script->GetScriptLineNumber() << script->GetScriptOrigin().ResourceName()
                   << function->GetScriptLineNumber();
}
