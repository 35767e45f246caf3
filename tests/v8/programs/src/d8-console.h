// d8-console.h: a console delegate under the name that the article on running files expects.
#pragma once

#include <cstdio>

#include "v8.h"

namespace v8
{

class D8Console : public debug::ConsoleDelegate
{
  public:
    explicit D8Console(Isolate *isolate) : isolate_(isolate) {}

    void Log(const debug::ConsoleCallArguments &arguments, const debug::ConsoleContext &) override
    {
        for (int i = 0; i < arguments.Length(); i++)
            printf("%s%s", i ? " " : "", *String::Utf8Value(isolate_, arguments[i]));
        printf("\n");
    }

  private:
    Isolate *isolate_;
};

} // namespace v8
