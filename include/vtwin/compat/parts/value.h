// value.h: the tests and conversions of any value.
#pragma once

#include "local.h"

namespace v8
{

// clang-format off
#define VT_V8_TYPED_ARRAYS(X) \
    X(Int8Array, VT_INT8_ARRAY) X(Uint8Array, VT_UINT8_ARRAY) X(Uint8ClampedArray, VT_UINT8_CLAMPED_ARRAY) \
    X(Int16Array, VT_INT16_ARRAY) X(Uint16Array, VT_UINT16_ARRAY) X(Int32Array, VT_INT32_ARRAY) \
    X(Uint32Array, VT_UINT32_ARRAY) X(Float16Array, VT_FLOAT16_ARRAY) X(Float32Array, VT_FLOAT32_ARRAY) \
    X(Float64Array, VT_FLOAT64_ARRAY) X(BigInt64Array, VT_BIGINT64_ARRAY) X(BigUint64Array, VT_BIGUINT64_ARRAY)
// clang-format on

class Value : public Data
{
  public:
    template <class T> static Value *Cast(T *value) { return static_cast<Value *>(value); }

    bool IsUndefined() const { return vt_is_undefined(handle()); }
    bool IsNull() const { return vt_is_null(handle()); }
    bool IsNullOrUndefined() const { return IsNull() || IsUndefined(); }
    bool IsTrue() const { return vt_handle_is_same(this, vt_boolean(true)); }
    bool IsFalse() const { return vt_handle_is_same(this, vt_boolean(false)); }
    bool IsBoolean() const { return IsTrue() || IsFalse(); }
    bool IsNumber() const { return vt_is_number(handle()); }
    bool IsInt32() const { return vt_is_int32(handle()); }
    bool IsUint32() const { return vt_is_uint32(handle()); }
    bool IsBigInt() const { return is(VT_BIGINT); }
    bool IsString() const { return is(VT_STRING); }
    bool IsSymbol() const { return is(VT_SYMBOL); }
    bool IsName() const { return IsString() || IsSymbol(); }
    bool IsPrimitive() const { return !IsObject(); }
    bool IsObject() const { return vt_is_object(handle()); }
    bool IsFunction() const { return vt_is_callable(handle()); }
    bool IsAsyncFunction() const { return vt_function_traits(handle()) & VT_FUNCTION_IS_ASYNC; }
    bool IsGeneratorFunction() const { return vt_function_traits(handle()) & VT_FUNCTION_IS_GENERATOR; }
    bool IsGeneratorObject() const { return is(VT_GENERATOR); }
    bool IsArray() const { return is(VT_ARRAY); }
    bool IsExternal() const { return is(VT_EXTERNAL); }
    bool IsDate() const { return is(VT_DATE); }
    bool IsArgumentsObject() const { return is(VT_ARGUMENTS); }
    bool IsBigIntObject() const { return wraps(VT_BIGINT); }
    bool IsBooleanObject() const { return wraps(VT_BOOLEAN); }
    bool IsNumberObject() const { return wraps(VT_NUMBER); }
    bool IsStringObject() const { return wraps(VT_STRING); }
    bool IsSymbolObject() const { return wraps(VT_SYMBOL); }
    bool IsNativeError() const { return is(VT_ERROR); }
    bool IsRegExp() const { return is(VT_REGEXP); }
    bool IsPromise() const { return is(VT_PROMISE); }
    bool IsWasmModuleObject() const { return is(VT_WASM_MODULE); }
    bool IsWasmMemoryObject() const { return is(VT_WASM_MEMORY); }
    bool IsMap() const { return is(VT_MAP); }
    bool IsSet() const { return is(VT_SET); }
    bool IsMapIterator() const { return is(VT_MAP_ITERATOR); }
    bool IsSetIterator() const { return is(VT_SET_ITERATOR); }
    bool IsWeakMap() const { return is(VT_WEAK_MAP); }
    bool IsWeakSet() const { return is(VT_WEAK_SET); }
    bool IsWeakRef() const { return is(VT_WEAK_REF); }
    bool IsProxy() const { return is(VT_PROXY); }
    bool IsModuleNamespaceObject() const { return is(VT_MODULE_NAMESPACE); }
    bool IsArrayBuffer() const { return is(VT_ARRAY_BUFFER); }
    bool IsSharedArrayBuffer() const { return is(VT_SHARED_ARRAY_BUFFER); }
    bool IsTypedArray() const { return is(VT_TYPED_ARRAY); }
    bool IsDataView() const { return is(VT_DATA_VIEW); }
    bool IsArrayBufferView() const { return IsTypedArray() || IsDataView(); }
#define VT_V8_TYPED_ARRAY_TEST(Class, view_type) \
    bool Is##Class() const { return IsTypedArray() && vt_view_describe(handle()).type == (view_type); }
    VT_V8_TYPED_ARRAYS(VT_V8_TYPED_ARRAY_TEST)

    [[nodiscard]] MaybeLocal<Primitive> ToPrimitive(Local<Context> context) const
    {
        return convert(context, VT_TO_PRIMITIVE);
    }
    [[nodiscard]] MaybeLocal<Numeric> ToNumeric(Local<Context> context) const
    {
        return convert(context, VT_TO_NUMERIC);
    }
    [[nodiscard]] MaybeLocal<BigInt> ToBigInt(Local<Context> context) const
    {
        return convert(context, VT_TO_BIGINT);
    }
    [[nodiscard]] MaybeLocal<Integer> ToInteger(Local<Context> context) const
    {
        return convert(context, VT_TO_INTEGER);
    }
    [[nodiscard]] MaybeLocal<String> ToString(Local<Context> context) const
    {
        return convert(context, VT_TO_STRING);
    }
    [[nodiscard]] MaybeLocal<String> ToDetailString(Local<Context> context) const
    {
        return convert(context, VT_TO_DESCRIPTION);
    }
    [[nodiscard]] MaybeLocal<Object> ToObject(Local<Context> context) const
    {
        return convert(context, VT_TO_OBJECT);
    }
    [[nodiscard]] MaybeLocal<Number> ToNumber(Local<Context> context) const
    {
        return boxed(NumberValue(context));
    }
    [[nodiscard]] MaybeLocal<Int32> ToInt32(Local<Context> context) const
    {
        return boxed(Int32Value(context));
    }
    [[nodiscard]] MaybeLocal<Uint32> ToUint32(Local<Context> context) const
    {
        return boxed(Uint32Value(context));
    }
    Local<Boolean> ToBoolean(Isolate *isolate) const
    {
        return internal::local(vt_boolean(BooleanValue(isolate)));
    }

    [[nodiscard]] MaybeLocal<Uint32> ToArrayIndex(Local<Context> context) const
    {
        vt_value index = vt_convert(internal::In(context), handle(), VT_TO_ARRAY_INDEX);
        return internal::local(index && vt_is_number(index) ? index : nullptr);
    }

    bool BooleanValue(Isolate *) const { return vt_to_boolean(handle()); }
    [[nodiscard]] Maybe<double> NumberValue(Local<Context> context) const
    {
        return IsNumber() ? Just(vt_slot_number(*handle())) : read(context, vt_to_number);
    }
    [[nodiscard]] Maybe<int64_t> IntegerValue(Local<Context> context) const
    {
        return read(context, vt_to_int64);
    }
    [[nodiscard]] Maybe<int32_t> Int32Value(Local<Context> context) const
    {
        return read(context, vt_to_int32);
    }
    [[nodiscard]] Maybe<uint32_t> Uint32Value(Local<Context> context) const
    {
        return read(context, vt_to_uint32);
    }

    [[nodiscard]] Maybe<bool> Equals(Local<Context> context, Local<Value> other) const
    {
        return internal::answer(vt_loose_equals(internal::In(context), handle(), internal::raw(other)));
    }
    bool StrictEquals(Local<Value> other) const
    {
        return vt_strict_equals(internal::current(), handle(), internal::raw(other));
    }
    bool SameValue(Local<Value> other) const
    {
        return vt_same_value(internal::current(), handle(), internal::raw(other));
    }
    Local<String> TypeOf(Isolate *isolate) const
    {
        return internal::local(vt_type_of(internal::raw(isolate), handle()));
    }
    Maybe<bool> InstanceOf(Local<Context> context, Local<Object> constructor) const
    {
        return internal::answer(vt_instance_of(internal::In(context), handle(), internal::raw(constructor)));
    }

  private:
    bool is(vt_kind kind) const { return vt_kind_of(handle()) == kind; }
    bool wraps(vt_kind kind) const
    {
        return is(VT_WRAPPER) && vt_kind_of(vt_wrapper_value(internal::current(), handle())) == kind;
    }

    internal::AnyLocal convert(Local<Context> context, vt_conversion conversion) const
    {
        return {vt_convert(internal::In(context), handle(), conversion)};
    }

    template <class T>
    Maybe<T> read(Local<Context> context, bool (*to_number)(vt_isolate *, vt_value, T *)) const
    {
        T number;
        return to_number(internal::In(context), handle(), &number) ? Just(number) : Nothing<T>();
    }

    template <class T> static internal::AnyLocal boxed(Maybe<T> number)
    {
        return {number.IsJust() ? vt_number_new(internal::current(), number.FromJust()) : nullptr};
    }
};

class Primitive : public Value
{
};

class Boolean : public Primitive
{
  public:
    VT_V8_CAST(Boolean)
    static Local<Boolean> New(Isolate *, bool value) { return internal::local(vt_boolean(value)); }
    bool Value() const { return IsTrue(); }
};

inline Local<Primitive> Undefined(Isolate *) { return internal::local(vt_undefined()); }
inline Local<Primitive> Null(Isolate *) { return internal::local(vt_null()); }
inline Local<Boolean> True(Isolate *isolate) { return Boolean::New(isolate, true); }
inline Local<Boolean> False(Isolate *isolate) { return Boolean::New(isolate, false); }

class Numeric : public Primitive
{
  public:
    VT_V8_CAST(Numeric)
};

class Number : public Numeric
{
  public:
    VT_V8_CAST(Number)
    static Local<Number> New(Isolate *isolate, double value)
    {
        return internal::local(vt_handle_new(internal::raw(isolate), vt_slot_of_number(value)));
    }
    double Value() const
    {
        return V8_LIKELY(IsNumber()) ? vt_slot_number(*handle()) : vt_number_value(handle());
    }
};

class Integer : public Number
{
  public:
    VT_V8_CAST(Integer)
    static Local<Integer> New(Isolate *isolate, int32_t value)
    {
        return internal::local(vt_int32_new(internal::raw(isolate), value));
    }
    static Local<Integer> NewFromUnsigned(Isolate *isolate, uint32_t value)
    {
        return Number::New(isolate, value).As<Integer>();
    }
    int64_t Value() const { return static_cast<int64_t>(Number::Value()); }
};

class Int32 : public Integer
{
  public:
    VT_V8_CAST(Int32)
    int32_t Value() const { return static_cast<int32_t>(Integer::Value()); }
};

class Uint32 : public Integer
{
  public:
    VT_V8_CAST(Uint32)
    uint32_t Value() const { return static_cast<uint32_t>(Integer::Value()); }
};

class BigInt : public Numeric
{
  public:
    VT_V8_CAST(BigInt)
    static Local<BigInt> New(Isolate *isolate, int64_t value)
    {
        return internal::local(vt_bigint_new(internal::raw(isolate), value));
    }
    static Local<BigInt> NewFromUnsigned(Isolate *isolate, uint64_t value)
    {
        return internal::local(vt_bigint_from_words(internal::raw(isolate), false, 1, &value));
    }
    static MaybeLocal<BigInt> NewFromWords(Local<Context> context, int sign_bit, int word_count,
                                           const uint64_t *words)
    {
        return internal::local(
            vt_bigint_from_words(internal::In(context), sign_bit, static_cast<size_t>(word_count), words));
    }

    uint64_t Uint64Value(bool *lossless = nullptr) const
    {
        if (lossless)
            *lossless = WordCount() <= 1 && !is_negative();
        return static_cast<uint64_t>(vt_bigint_value(handle()));
    }

    int64_t Int64Value(bool *lossless = nullptr) const
    {
        int64_t value = vt_bigint_value(handle());
        if (lossless)
            *lossless = WordCount() <= 1 && is_negative() == (value < 0);
        return value;
    }

    int WordCount() const
    {
        int sign_bit, word_count = 0;
        ToWordsArray(&sign_bit, &word_count, nullptr);
        return word_count;
    }

    void ToWordsArray(int *sign_bit, int *word_count, uint64_t *words) const
    {
        bool negative;
        *word_count =
            static_cast<int>(vt_bigint_words(handle(), &negative, static_cast<size_t>(*word_count), words));
        *sign_bit = negative;
    }

  private:
    bool is_negative() const
    {
        bool negative;
        vt_bigint_words(handle(), &negative, 0, nullptr);
        return negative;
    }
};

using ExternalPointerTypeTag = uint16_t;
constexpr ExternalPointerTypeTag kExternalPointerTypeTagDefault = 0;

// Tags serve V8's sandbox. As in a V8 built without it, they are not checked.
class External : public Value
{
  public:
    VT_V8_CAST(External)
    static Local<External> New(Isolate *isolate, void *pointer, ExternalPointerTypeTag = 0)
    {
        return internal::local(vt_external_new(internal::raw(isolate), pointer));
    }
    void *Value(ExternalPointerTypeTag = 0) const { return vt_external_value(handle()); }
};

} // namespace v8
