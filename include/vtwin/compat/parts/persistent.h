// persistent.h: handles that outlast their scope.
#pragma once

#include "local.h"

namespace v8
{

enum class WeakCallbackType { kParameter, kInternalFields };
constexpr int kEmbedderFieldsInWeakCallback = 2;

template <class T> class WeakCallbackInfo
{
  public:
    using Callback = void (*)(const WeakCallbackInfo<T> &info);

    WeakCallbackInfo(Isolate *isolate, T *parameter, void *const *fields, Callback *second_pass)
        : isolate_(isolate), parameter_(parameter), fields_(fields), second_pass_(second_pass)
    {
    }

    Isolate *GetIsolate() const { return isolate_; }
    T *GetParameter() const { return parameter_; }
    void SetSecondPassCallback(Callback callback) const { *second_pass_ = callback; }

    void *GetInternalField(int index) const
    {
        internal::require(index >= 0 && index < kEmbedderFieldsInWeakCallback,
                          "WeakCallbackInfo::GetInternalField", "only the first two are kept");
        return fields_[index];
    }

  private:
    Isolate *isolate_;
    T *parameter_;
    void *const *fields_;
    Callback *second_pass_;
};

namespace internal
{

// The `data` of a weak handle that has a callback.
struct Weakness {
    void *parameter;
    void (*callback)();

    template <class P> static void notify(vt_isolate *iso, const vt_weak_info *info)
    {
        using Callback = typename WeakCallbackInfo<P>::Callback;
        // The first pass resets the handle, which frees both of these.
        Weakness weakness = *static_cast<Weakness *>(info->data);
        void *fields[] = {info->pointers[0], info->pointers[1]};
        HandleScope scope(wrap(iso));
        for (auto pass = reinterpret_cast<Callback>(weakness.callback); pass;)
            std::exchange(pass, nullptr)(
                WeakCallbackInfo<P>(wrap(iso), static_cast<P *>(weakness.parameter), fields, &pass));
    }
};

} // namespace internal

template <class T> class PersistentBase
{
  public:
    PersistentBase(const PersistentBase &) = delete;
    void operator=(const PersistentBase &) = delete;

    bool IsEmpty() const { return !persistent_ || !slot()->bits; }
    Local<T> Get(Isolate *isolate) const
    {
        return internal::local(persistent_ ? vt_persistent_get(internal::raw(isolate), persistent_)
                                           : nullptr);
    }

    void Reset()
    {
        if (persistent_)
            vt_persistent_dispose(iso_, std::exchange(persistent_, nullptr));
        delete std::exchange(weakness_, nullptr);
    }

    template <class S, class = internal::IfDerived<S, T>> void Reset(Isolate *isolate, const Local<S> &target)
    {
        vt_persistent *fresh =
            target.IsEmpty() ? nullptr : vt_persistent_new(internal::raw(isolate), *target);
        Reset();
        iso_ = internal::raw(isolate);
        persistent_ = fresh;
    }

    template <class S> void Reset(Isolate *isolate, const PersistentBase<S> &other)
    {
        Reset(isolate, other.peek());
    }

    template <class S> bool operator==(const Local<S> &other) const { return peek() == other; }
    template <class S> bool operator==(const PersistentBase<S> &other) const
    {
        return peek() == other.peek();
    }
    template <class Other> bool operator!=(const Other &other) const { return !(*this == other); }

    template <class P>
    void SetWeak(P *parameter, typename WeakCallbackInfo<P>::Callback callback, WeakCallbackType)
    {
        delete std::exchange(weakness_, new internal::Weakness{const_cast<std::remove_cv_t<P> *>(parameter),
                                                               reinterpret_cast<void (*)()>(callback)});
        vt_persistent_make_weak(iso_, persistent_, internal::Weakness::notify<P>, weakness_);
    }

    void SetWeak() { vt_persistent_make_weak(iso_, persistent_, nullptr, nullptr); }
    bool IsWeak() const { return persistent_ && vt_persistent_is_weak(persistent_); }
    void ClearWeak() { ClearWeak<void>(); }

    template <class P> P *ClearWeak()
    {
        vt_persistent_make_strong(iso_, persistent_);
        void *parameter = weakness_ ? weakness_->parameter : nullptr;
        delete std::exchange(weakness_, nullptr);
        return static_cast<P *>(parameter);
    }

  protected:
    PersistentBase() = default;

    template <class S> void take(PersistentBase<S> &other)
    {
        static_assert(std::is_base_of_v<T, S>, "the handle is of another type");
        if (static_cast<void *>(&other) == this)
            return;
        Reset();
        iso_ = other.iso_;
        persistent_ = std::exchange(other.persistent_, nullptr);
        weakness_ = std::exchange(other.weakness_, nullptr);
    }

  private:
    template <class S> friend class PersistentBase;

    const vt_slot *slot() const { return reinterpret_cast<const vt_slot *>(persistent_); }
    // Needs no scope, and holds only until the handle changes.
    Local<T> peek() const { return internal::local(IsEmpty() ? nullptr : slot()); }

    vt_isolate *iso_ = nullptr;
    vt_persistent *persistent_ = nullptr;
    internal::Weakness *weakness_ = nullptr;
};

// Its destructor does not reset it.
template <class T> class Persistent : public PersistentBase<T>
{
  public:
    Persistent() = default;
    template <class Source> Persistent(Isolate *isolate, const Source &source)
    {
        this->Reset(isolate, source);
    }
};

template <class T> class Global : public PersistentBase<T>
{
  public:
    Global() = default;
    template <class Source> Global(Isolate *isolate, const Source &source) { this->Reset(isolate, source); }
    Global(Global &&other) noexcept { this->take(other); }
    ~Global() { this->Reset(); }

    Global &operator=(Global &&other) noexcept { return this->take(other), *this; }
    template <class S> Global &operator=(Global<S> &&other) { return this->take(other), *this; }
    Global Pass() { return std::move(*this); }
};

template <class T> using UniquePersistent = Global<T>;

template <class T> class Eternal
{
  public:
    Eternal() = default;
    template <class S> Eternal(Isolate *isolate, Local<S> target) { Set(isolate, target); }

    bool IsEmpty() const { return !persistent_; }
    // The slot lasts as long as the isolate, so it serves as the local handle.
    Local<T> Get(Isolate *) const { return internal::local(persistent_); }
    template <class S> void Set(Isolate *isolate, Local<S> target)
    {
        persistent_ = vt_persistent_new(internal::raw(isolate), *Local<T>(target));
    }

  private:
    vt_persistent *persistent_ = nullptr;
};

} // namespace v8
