// harness.h: the frame of the v8.h suite. The suite asserts nothing: it prints what it sees, and expected.out
// is what it prints when built against V8.
#pragma once

#include <iostream>
#include <string>

#include "libplatform/libplatform.h"
#include "v8.h"

using namespace v8;

extern Platform *the_platform;

// Each test runs in an isolate and a context of its own.
struct Test {
    Test(const char *name, void (*run)(Isolate *, Local<Context>));
};

#define TEST(name)                                      \
    static void test_##name(Isolate *, Local<Context>); \
    static Test register_##name(#name, test_##name);    \
    static void test_##name([[maybe_unused]] Isolate *isolate, [[maybe_unused]] Local<Context> context)

// An isolate that is not entered, with the default allocator unless `params` has one.
Isolate *new_isolate(Isolate::CreateParams params = {});

// These work in the current context.
Local<String> str(const char *text);
Local<Integer> num(int value);
MaybeLocal<Value> try_run(const char *source, const char *name = "test.js");
void set_global(const char *name, Local<Value> value);
Local<Function> set_function(const char *name, FunctionCallback callback, Local<Value> data = {});
std::string describe(Local<Value> value);
// The script's result, or the name of the error that it throws.
std::string outcome(const char *source);

template <class T = Value> Local<T> run(const char *source)
{
    return try_run(source).ToLocalChecked().As<T>();
}

// `Line("label") << a << b;` prints one line.
class Line
{
  public:
    explicit Line(const char *label) : text_(std::string(label) + ":") {}
    ~Line() { std::cout << text_ << std::endl; }

    Line &operator<<(const std::string &text) { return text_ += " " + text, *this; }
    Line &operator<<(const char *text) { return *this << std::string(text ? text : "(null)"); }
    template <class T> Line &operator<<(Local<T> value)
    {
        return *this << describe(value.template As<Value>());
    }
    template <class T> Line &operator<<(MaybeLocal<T> value) { return *this << value.FromMaybe(Local<T>()); }
    template <class T> Line &operator<<(Maybe<T> value)
    {
        return value.IsJust() ? *this << value.FromJust() : *this << "(nothing)";
    }
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    Line &operator<<(T value)
    {
        if constexpr (std::is_enum_v<T>)
            return *this << static_cast<int>(value);
        else
            return *this << std::to_string(value);
    }

  private:
    std::string text_;
};
