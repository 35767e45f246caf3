// runner_helpers.h: the two functions that the article on running files uses without showing them.
#pragma once

#include <cstdio>

#include "v8.h"

inline const char *ToCString(const v8::String::Utf8Value &value) { return *value ? *value : "(no text)"; }

inline void ReportException(v8::Isolate *isolate, v8::TryCatch *caught)
{
    v8::HandleScope scope(isolate);
    v8::String::Utf8Value text(isolate, caught->Exception());
    fprintf(stderr, "%s\n", ToCString(text));
}
