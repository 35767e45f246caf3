// maybe.h: results that may be absent, and spans.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../../../vtwin.h"

#define V8_INLINE inline __attribute__((always_inline))
#define V8_WARN_UNUSED_RESULT [[nodiscard]]
#define V8_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define V8_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

namespace v8
{

namespace internal
{

// The isolate of this thread's innermost Isolate::Scope or HandleScope, for the calls that are given none.
__attribute__((visibility("default"))) inline thread_local vt_isolate *current_isolate;

inline void require(bool condition, const char *call, const char *cause)
{
    if (V8_UNLIKELY(!condition))
        vt_misuse(call, cause);
}

inline vt_isolate *current()
{
    require(current_isolate, "v8.h", "this thread has no Isolate::Scope and no HandleScope");
    return current_isolate;
}

} // namespace internal

template <class T> class Maybe;
template <class T, std::enable_if_t<!std::is_lvalue_reference_v<T>> * = nullptr> Maybe<T> Just(T &&value);

template <class T> class Maybe
{
  public:
    Maybe() = default;

    bool IsNothing() const { return !has_value_; }
    bool IsJust() const { return has_value_; }
    void Check() const
    {
        internal::require(has_value_, "Maybe::FromJust", "it holds nothing, since a call threw");
    }
    T FromJust() const & { return Check(), value_; }
    T FromJust() && { return Check(), std::move(value_); }
    T ToChecked() const { return FromJust(); }
    T FromMaybe(const T &otherwise) const { return has_value_ ? value_ : otherwise; }

    [[nodiscard]] bool To(T *out) const
    {
        if (has_value_)
            *out = value_;
        return has_value_;
    }

    bool operator==(const Maybe &other) const
    {
        return has_value_ == other.has_value_ && (!has_value_ || value_ == other.value_);
    }
    bool operator!=(const Maybe &other) const { return !(*this == other); }

  private:
    explicit Maybe(T value) : has_value_(true), value_(std::move(value)) {}
    template <class U> friend Maybe<U> Just(const U &);
    template <class U, std::enable_if_t<!std::is_lvalue_reference_v<U>> *> friend Maybe<U> Just(U &&);

    bool has_value_ = false;
    T value_{};
};

template <> class Maybe<void>
{
  public:
    bool IsNothing() const { return !has_value_; }
    bool IsJust() const { return has_value_; }
    bool operator==(const Maybe &other) const { return has_value_ == other.has_value_; }
    bool operator!=(const Maybe &other) const { return has_value_ != other.has_value_; }

  private:
    friend Maybe<void> JustVoid();
    bool has_value_ = false;
};

template <class T> Maybe<T> Nothing() { return {}; }
template <class T> Maybe<T> Just(const T &value) { return Maybe<T>(value); }

template <class T, std::enable_if_t<!std::is_lvalue_reference_v<T>> *> Maybe<T> Just(T &&value)
{
    return Maybe<T>(std::move(value));
}

inline Maybe<void> JustVoid()
{
    Maybe<void> result;
    result.has_value_ = true;
    return result;
}

namespace internal
{

inline Maybe<bool> answer(vt_maybe result)
{
    return result == VT_THROWN ? Nothing<bool>() : Just(result == VT_YES);
}
inline Maybe<bool> done(bool succeeded) { return succeeded ? Just(true) : Nothing<bool>(); }

} // namespace internal

template <class T> class MemorySpan
{
  public:
    constexpr MemorySpan() = default;
    constexpr MemorySpan(T *items, size_t count) : items_(items), count_(count) {}
    template <size_t N> constexpr MemorySpan(T (&items)[N]) : MemorySpan(items, N) {}
    template <class U, size_t N> constexpr MemorySpan(std::array<U, N> &items) : MemorySpan(items.data(), N)
    {
    }
    template <class U, size_t N>
    constexpr MemorySpan(const std::array<U, N> &items) : MemorySpan(items.data(), N)
    {
    }

    constexpr T *data() const { return items_; }
    constexpr size_t size() const { return count_; }
    constexpr bool empty() const { return !count_; }
    constexpr T &operator[](size_t index) const { return items_[index]; }
    constexpr T *begin() const { return items_; }
    constexpr T *end() const { return items_ + count_; }

  private:
    T *items_ = nullptr;
    size_t count_ = 0;
};

} // namespace v8
