// local.h: local handles and their scopes.
//
// A Local<T> is a handle of the C API. No T is ever made: `->` passes the handle to T's methods as `this`.
#pragma once

#include <initializer_list>
#include <vector>

#include "maybe.h"

namespace v8
{

// clang-format off
class Array; class ArrayBuffer; class BigInt; class Boolean; class Context; class Data; class FixedArray;
class Function; class FunctionTemplate; class Int32; class Integer; class Isolate; class Message; class Module;
class Name; class Number; class Numeric; class Object; class ObjectTemplate; class Primitive; class Private;
class Promise; class Script; class SharedArrayBuffer; class StackTrace; class String; class Symbol; class Uint32;
class Value;
// clang-format on
template <class T> class Local;
template <class T> class MaybeLocal;
template <class T> class PersistentBase;

namespace internal
{

inline vt_isolate *raw(const Isolate *isolate)
{
    return reinterpret_cast<vt_isolate *>(const_cast<Isolate *>(isolate));
}
inline Isolate *wrap(vt_isolate *iso) { return reinterpret_cast<Isolate *>(iso); }

// The C handle in a Local, or behind `this`.
template <class Handle = vt_value, class T> Handle raw(Local<T> local)
{
    return reinterpret_cast<Handle>(*local);
}
template <class Handle = vt_value, class T> Handle raw(MaybeLocal<T> local)
{
    return raw<Handle>(local.FromMaybe(Local<T>()));
}
template <class Handle = vt_value> Handle self(const void *object) { return static_cast<Handle>(object); }
template <class T> const vt_value *raw_list(const Local<T> *locals)
{
    return reinterpret_cast<const vt_value *>(locals);
}

// Becomes any Local or MaybeLocal.
struct AnyLocal {
    template <class T> operator Local<T>() const { return Local<T>(handle); }
    template <class T> operator MaybeLocal<T>() const { return Local<T>(handle); }

    const void *handle;
};

inline AnyLocal local(const void *handle) { return {handle}; }

template <class S, class T> using IfDerived = std::enable_if_t<std::is_base_of_v<T, S>>;

} // namespace internal

template <class T> class Local
{
  public:
    Local() = default;
    template <class S, class = internal::IfDerived<S, T>> Local(Local<S> other) : handle_(*other) {}

    bool IsEmpty() const { return !handle_; }
    void Clear() { handle_ = nullptr; }
    T *operator*() const { return static_cast<T *>(const_cast<void *>(handle_)); }

    T *operator->() const
    {
        internal::require(handle_, "Local::operator->", "the handle is empty");
        return **this;
    }

    template <class S> bool operator==(const Local<S> &other) const
    {
        return handle_ && *other ? vt_handle_is_same(handle_, *other) : !handle_ && !*other;
    }
    template <class S> bool operator!=(const Local<S> &other) const { return !(*this == other); }
    template <class S> bool operator==(const PersistentBase<S> &other) const { return other == *this; }
    template <class S> bool operator!=(const PersistentBase<S> &other) const { return other != *this; }

    template <class S> static Local<T> Cast(Local<S> other) { return Local<T>(*other); }
    template <class S> Local<S> As() const { return Local<S>::Cast(*this); }

    static Local<T> New(Isolate *isolate, Local<T> other)
    {
        return Local<T>(*other ? vt_handle_new(internal::raw(isolate), *internal::raw(other)) : nullptr);
    }
    static Local<T> New(Isolate *isolate, const PersistentBase<T> &other) { return other.Get(isolate); }

  private:
    explicit Local(const void *handle) : handle_(handle) {}
    friend struct internal::AnyLocal;

    const void *handle_ = nullptr;
};

template <class T> using Handle = Local<T>;

template <class T> class MaybeLocal
{
  public:
    MaybeLocal() = default;
    template <class S, class = internal::IfDerived<S, T>> MaybeLocal(Local<S> local) : local_(local) {}
    template <class S, class = internal::IfDerived<S, T>>
    MaybeLocal(MaybeLocal<S> other) : local_(other.FromMaybe(Local<S>()))
    {
    }

    bool IsEmpty() const { return local_.IsEmpty(); }
    template <class S> [[nodiscard]] bool ToLocal(Local<S> *out) const { return *out = local_, !IsEmpty(); }
    template <class S> Local<S> FromMaybe(Local<S> otherwise) const
    {
        return IsEmpty() ? otherwise : Local<S>(local_);
    }
    template <class S> static MaybeLocal<T> Cast(MaybeLocal<S> other)
    {
        return other.FromMaybe(Local<S>()).template As<T>();
    }
    template <class S> MaybeLocal<S> As() const { return local_.template As<S>(); }

    Local<T> ToLocalChecked() const
    {
        internal::require(!IsEmpty(), "MaybeLocal::ToLocalChecked", "it is empty, since a call threw");
        return local_;
    }

  private:
    Local<T> local_;
};

template <class T> class LocalVector : public std::vector<Local<T>>
{
  public:
    explicit LocalVector(Isolate *, size_t count = 0) : std::vector<Local<T>>(count) {}
    LocalVector(Isolate *, std::initializer_list<Local<T>> items) : std::vector<Local<T>>(items) {}
};

namespace internal
{

// For scopes, which must end in the order of the stack.
class OnStack
{
  public:
    OnStack() = default;
    OnStack(const OnStack &) = delete;
    void operator=(const OnStack &) = delete;
    void *operator new(size_t) = delete;
    void *operator new[](size_t) = delete;
};

// Makes a context current for one call, as the temporary in `vt_object_get(In(context), ...)`.
class In : OnStack
{
  public:
    explicit In(Local<Context> context)
        : iso_(current()), enters_(context.IsEmpty() || !vt_handle_is_same(iso_->current_context, *context))
    {
        if (V8_UNLIKELY(enters_))
            vt_context_enter(iso_, raw<vt_context>(context));
    }

    ~In()
    {
        if (V8_UNLIKELY(enters_))
            vt_context_exit(iso_);
    }

    operator vt_isolate *() const { return iso_; }

  private:
    vt_isolate *iso_;
    bool enters_;
};

// For the calls that report a failure by no more than an empty result.
class Silence : OnStack
{
  public:
    explicit Silence(vt_isolate *iso) : iso_(iso) { vt_try_begin(iso, &try_catch_); }
    ~Silence() { vt_try_end(iso_, &try_catch_); }
    operator vt_isolate *() const { return iso_; }

  private:
    vt_isolate *iso_;
    vt_try_catch try_catch_;
};

} // namespace internal

class HandleScope : internal::OnStack
{
  public:
    explicit HandleScope(Isolate *isolate)
        : iso_(internal::raw(isolate)), outer_(std::exchange(internal::current_isolate, iso_)),
          scope_(vt_scope_open(iso_))
    {
    }

    ~HandleScope()
    {
        vt_scope_close(iso_, scope_);
        internal::current_isolate = outer_;
    }

    Isolate *GetIsolate() const { return internal::wrap(iso_); }

  private:
    vt_isolate *iso_, *outer_;
    vt_scope scope_;
};

namespace internal
{

// A base class, so that the slot is made before the scope opens.
struct EscapeSlot {
    vt_slot *slot;
};

} // namespace internal

class EscapableHandleScope : internal::EscapeSlot, public HandleScope
{
  public:
    explicit EscapableHandleScope(Isolate *isolate)
        : EscapeSlot{const_cast<vt_slot *>(vt_handle_new(internal::raw(isolate), *vt_undefined()))},
          HandleScope(isolate)
    {
    }

    template <class T> Local<T> Escape(Local<T> value)
    {
        internal::require(slot, "EscapableHandleScope::Escape", "it was called twice");
        vt_slot *outer = std::exchange(slot, nullptr);
        if (value.IsEmpty())
            return value;
        *outer = *internal::raw(value);
        return internal::local(outer);
    }

    template <class T> MaybeLocal<T> EscapeMaybe(MaybeLocal<T> value)
    {
        return Escape(value.FromMaybe(Local<T>()));
    }
};

// Unchecked, as in a release build of V8. The calls of the C API check what they are given.
#define VT_V8_CAST(Class) \
    static Class *Cast(Data *data) { return static_cast<Class *>(data); }

class Data
{
  public:
    Data() = delete;

    bool IsFunctionTemplate() const
    {
        return vt_handle_is_template(this) && vt_template_is_function(internal::self<vt_template>(this));
    }
    bool IsObjectTemplate() const { return vt_handle_is_template(this) && !IsFunctionTemplate(); }

  protected:
    vt_value handle() const { return internal::self(this); }
};

} // namespace v8
