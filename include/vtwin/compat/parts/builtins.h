// builtins.h: arrays, collections, dates, regular expressions, proxies, wrappers and JSON.
#pragma once

#include "object.h"

namespace v8
{

class Array : public Object
{
  public:
    VT_V8_CAST(Array)
    enum class CallbackResult { kException, kBreak, kContinue };
    using IterationCallback = CallbackResult (*)(uint32_t index, Local<Value> element, void *data);

    static Local<Array> New(Isolate *isolate, int length = 0)
    {
        return internal::local(
            vt_array_with_length(internal::raw(isolate), length > 0 ? static_cast<uint32_t>(length) : 0));
    }
    static Local<Array> New(Isolate *isolate, Local<Value> *elements, size_t length)
    {
        return internal::local(vt_array_new(internal::raw(isolate), length, internal::raw_list(elements)));
    }

    uint32_t Length() const { return vt_array_length(handle()); }

    Maybe<void> Iterate(Local<Context> context, IterationCallback callback, void *data)
    {
        CallbackResult result = CallbackResult::kContinue;
        for (uint32_t i = 0; result == CallbackResult::kContinue && i < Length(); i++) {
            HandleScope scope(GetIsolate());
            Local<Value> element;
            result =
                Get(context, i).ToLocal(&element) ? callback(i, element, data) : CallbackResult::kException;
        }
        return result == CallbackResult::kException ? Nothing<void>() : JustVoid();
    }
};

namespace internal
{

class Collection : public Object
{
  public:
    size_t Size() const { return vt_collection_size(handle()); }
    void Clear() { vt_collection_clear(current(), handle()); }
    [[nodiscard]] Maybe<bool> Has(Local<Context> context, Local<Value> key)
    {
        return answer(vt_collection_has(In(context), handle(), raw(key)));
    }
    [[nodiscard]] Maybe<bool> Delete(Local<Context> context, Local<Value> key)
    {
        return answer(vt_collection_delete(In(context), handle(), raw(key)));
    }

    Local<Array> AsArray() const
    {
        bool are_pairs;
        return local(vt_collection_entries(current(), handle(), SIZE_MAX, &are_pairs));
    }
};

class Wrapper : public Object
{
  protected:
    static Local<Value> around(Isolate *isolate, Local<Value> primitive)
    {
        return local(vt_convert(raw(isolate), raw(primitive), VT_TO_OBJECT));
    }
    template <class T> Local<T> primitive() const { return local(vt_wrapper_value(current(), handle())); }
};

} // namespace internal

class Map : public internal::Collection
{
  public:
    VT_V8_CAST(Map)
    static Local<Map> New(Isolate *isolate) { return internal::local(vt_map_new(internal::raw(isolate))); }

    [[nodiscard]] MaybeLocal<Value> Get(Local<Context> context, Local<Value> key)
    {
        return internal::local(vt_map_get(internal::In(context), handle(), internal::raw(key)));
    }
    [[nodiscard]] MaybeLocal<Map> Set(Local<Context> context, Local<Value> key, Local<Value> value)
    {
        return internal::local(
            vt_map_set(internal::In(context), handle(), internal::raw(key), internal::raw(value)) ? this
                                                                                                  : nullptr);
    }
};

class Set : public internal::Collection
{
  public:
    VT_V8_CAST(v8::Set)
    static Local<v8::Set> New(Isolate *isolate)
    {
        return internal::local(vt_set_new(internal::raw(isolate)));
    }

    [[nodiscard]] MaybeLocal<v8::Set> Add(Local<Context> context, Local<Value> value)
    {
        return internal::local(vt_set_add(internal::In(context), handle(), internal::raw(value)) ? this
                                                                                                 : nullptr);
    }
};

class Date : public Object
{
  public:
    VT_V8_CAST(Date)
    [[nodiscard]] static MaybeLocal<Value> New(Local<Context> context, double time)
    {
        return internal::local(vt_date_new(internal::In(context), time));
    }
    double ValueOf() const { return vt_date_value(handle()); }
    Local<String> ToISOString() const
    {
        return internal::local(vt_date_to_iso_string(internal::current(), handle()));
    }
};

class RegExp : public Object
{
  public:
    VT_V8_CAST(RegExp)
    enum Flags {
        kNone = 0,
        kGlobal = VT_REGEXP_GLOBAL,
        kIgnoreCase = VT_REGEXP_IGNORE_CASE,
        kMultiline = VT_REGEXP_MULTILINE,
        kSticky = VT_REGEXP_STICKY,
        kUnicode = VT_REGEXP_UNICODE,
        kDotAll = VT_REGEXP_DOT_ALL,
        kHasIndices = VT_REGEXP_HAS_INDICES,
        kUnicodeSets = VT_REGEXP_UNICODE_SETS,
    };

    [[nodiscard]] static MaybeLocal<RegExp> New(Local<Context> context, Local<String> pattern, Flags flags)
    {
        return internal::local(vt_regexp_new(internal::In(context), internal::raw(pattern), flags));
    }
    [[nodiscard]] MaybeLocal<Object> Exec(Local<Context> context, Local<String> subject)
    {
        return internal::local(vt_regexp_exec(internal::In(context), handle(), internal::raw(subject)));
    }
    Local<String> GetSource() const
    {
        return internal::local(vt_regexp_source(internal::current(), handle()));
    }
    Flags GetFlags() const { return static_cast<Flags>(vt_regexp_flags(handle())); }
};

class Proxy : public Object
{
  public:
    VT_V8_CAST(Proxy)
    static MaybeLocal<Proxy> New(Local<Context> context, Local<Object> target, Local<Object> handler)
    {
        return internal::local(
            vt_proxy_new(internal::In(context), internal::raw(target), internal::raw(handler)));
    }
    Local<Value> GetTarget() const { return internal::local(vt_proxy_target(internal::current(), handle())); }
    Local<Value> GetHandler() const
    {
        return internal::local(vt_proxy_handler(internal::current(), handle()));
    }
    bool IsRevoked() const { return GetHandler()->IsNull(); }
    void Revoke() { vt_proxy_revoke(handle()); }
};

class NumberObject : public internal::Wrapper
{
  public:
    VT_V8_CAST(NumberObject)
    static Local<Value> New(Isolate *isolate, double value)
    {
        return around(isolate, Number::New(isolate, value));
    }
    double ValueOf() const { return primitive<Number>()->Value(); }
};

class BigIntObject : public internal::Wrapper
{
  public:
    VT_V8_CAST(BigIntObject)
    static Local<Value> New(Isolate *isolate, int64_t value)
    {
        return around(isolate, BigInt::New(isolate, value));
    }
    Local<BigInt> ValueOf() const { return primitive<BigInt>(); }
};

class BooleanObject : public internal::Wrapper
{
  public:
    VT_V8_CAST(BooleanObject)
    static Local<Value> New(Isolate *isolate, bool value)
    {
        return around(isolate, Boolean::New(isolate, value));
    }
    bool ValueOf() const { return primitive<Boolean>()->Value(); }
};

class StringObject : public internal::Wrapper
{
  public:
    VT_V8_CAST(StringObject)
    static Local<Value> New(Isolate *isolate, Local<String> value) { return around(isolate, value); }
    Local<String> ValueOf() const { return primitive<String>(); }
};

class SymbolObject : public internal::Wrapper
{
  public:
    VT_V8_CAST(SymbolObject)
    static Local<Value> New(Isolate *isolate, Local<Symbol> value) { return around(isolate, value); }
    Local<Symbol> ValueOf() const { return primitive<Symbol>(); }
};

class JSON
{
  public:
    [[nodiscard]] static MaybeLocal<Value> Parse(Local<Context> context, Local<String> text)
    {
        return internal::local(vt_json_parse(internal::In(context), internal::raw(text)));
    }

    [[nodiscard]] static MaybeLocal<String> Stringify(Local<Context> context, Local<Value> value,
                                                      Local<String> gap = {})
    {
        internal::In iso(context);
        vt_value text = vt_json_stringify_indented(iso, internal::raw(value), internal::or_undefined(gap));
        return internal::local(text ? vt_to_string(iso, text) : nullptr);
    }
};

} // namespace v8
