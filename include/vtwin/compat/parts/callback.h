// callback.h: what a host function, accessor or interceptor is given.
//
// These classes have the layouts of vt_call and vt_access, so the engine calls V8's callbacks directly.
#pragma once

#include "name.h"

namespace v8
{

namespace internal
{

// For a callback whose parameters are passed just as those of `To` are.
template <class To, class From> To callback_cast(From callback)
{
    return reinterpret_cast<To>(reinterpret_cast<void (*)()>(callback));
}
template <class To, class From> void assign_callback(To &to, From callback)
{
    to = callback_cast<To>(callback);
}

} // namespace internal

template <class T> class ReturnValue
{
  public:
    explicit ReturnValue(const vt_call &call) : call_(const_cast<vt_call *>(&call)) {}

    template <class S> void Set(Local<S> value)
    {
        static_assert(std::is_void_v<T> || std::is_base_of_v<T, S>, "the callback returns another type");
        call_->result = *internal::or_undefined(value);
    }
    template <class S> void Set(const PersistentBase<S> &value) { Set(value.Get(GetIsolate())); }
    template <class S> void SetNonEmpty(const S &value) { Set(value); }
    template <class S> void Set(S *) = delete;

    void Set(bool value) { call_->result = *vt_boolean(value); }
    void Set(double value) { call_->result = vt_slot_of_number(value); }
    void Set(int32_t value) { call_->result = vt_slot_of_int32(value); }
    void Set(int16_t value) { Set(int32_t{value}); }
    void Set(uint16_t value) { Set(int32_t{value}); }
    void Set(uint32_t value) { Set(static_cast<double>(value)); }
    void Set(int64_t value) { Set(static_cast<double>(value)); }
    void Set(uint64_t value) { Set(static_cast<double>(value)); }
    void SetNull() { call_->result = *vt_null(); }
    void SetUndefined() { call_->result = *vt_undefined(); }
    void SetFalse() { Set(false); }
    void SetEmptyString() { Set(String::Empty(GetIsolate())); }

    Local<Value> Get() const { return internal::local(vt_handle_new(call_->isolate, call_->result)); }
    Isolate *GetIsolate() const { return internal::wrap(call_->isolate); }

  private:
    vt_call *call_;
};

template <class T> class FunctionCallbackInfo
{
  public:
    FunctionCallbackInfo(const FunctionCallbackInfo &) = delete;

    int Length() const { return static_cast<int>(call_.argument_count); }
    Local<Value> operator[](int index) const
    {
        return internal::local(vt_call_argument(&call_, static_cast<uint32_t>(index)));
    }
    Local<Object> This() const { return internal::local(call_.receiver); }
    Local<Value> NewTarget() const { return internal::local(vt_call_new_target(&call_)); }
    bool IsConstructCall() const { return !NewTarget()->IsUndefined(); }
    Local<Value> Data() const { return internal::local(call_.data_value); }
    Isolate *GetIsolate() const { return internal::wrap(call_.isolate); }
    ReturnValue<T> GetReturnValue() const { return ReturnValue<T>(call_); }

  private:
    mutable vt_call call_;
};

template <class T> class PropertyCallbackInfo
{
  public:
    PropertyCallbackInfo(const PropertyCallbackInfo &) = delete;

    Local<Object> HolderV2() const { return internal::local(access_.holder); }
    Local<Object> Holder() const { return HolderV2(); }
    Local<Object> This() const { return internal::local(access_.call.receiver); }
    Local<Value> Data() const { return internal::local(access_.call.data_value); }
    bool ShouldThrowOnError() const { return access_.should_throw; }
    Isolate *GetIsolate() const { return internal::wrap(access_.call.isolate); }
    ReturnValue<T> GetReturnValue() const { return ReturnValue<T>(access_.call); }

  private:
    mutable vt_access access_;
};

using FunctionCallback = void (*)(const FunctionCallbackInfo<Value> &info);
using AccessorNameGetterCallback = void (*)(Local<Name> property, const PropertyCallbackInfo<Value> &info);
using AccessorNameSetterCallback = void (*)(Local<Name> property, Local<Value> value,
                                            const PropertyCallbackInfo<void> &info);

// Only a debugger would read these.
enum class SideEffectType { kHasSideEffect, kHasNoSideEffect, kHasSideEffectToReceiver };
enum class ConstructorBehavior { kThrow, kAllow };
enum PropertyAttribute { None = 0, ReadOnly = 1 << 0, DontEnum = 1 << 1, DontDelete = 1 << 2 };

namespace internal
{

constexpr unsigned all_attributes = VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE;

// V8 names the attributes that a property lacks, and the C API those that it has.
inline unsigned granted(unsigned attributes) { return ~attributes & all_attributes; }

inline vt_native_property native_property(AccessorNameGetterCallback getter,
                                          AccessorNameSetterCallback setter, Local<Value> data,
                                          PropertyAttribute attributes, bool is_lazy)
{
    vt_native_property property{};
    assign_callback(property.get, getter);
    assign_callback(property.set, setter);
    property.data.value = raw(data);
    property.attributes = granted(attributes);
    property.is_lazy = is_lazy;
    return property;
}

inline vt_function_options function_options(FunctionCallback callback, Local<Data> data, int length,
                                            ConstructorBehavior behavior)
{
    vt_function_options options{};
    assign_callback(options.callback, callback);
    options.data.value = raw(data);
    options.length = static_cast<uint32_t>(length);
    options.is_method = behavior == ConstructorBehavior::kThrow;
    return options;
}

} // namespace internal

} // namespace v8
