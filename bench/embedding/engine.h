// engine.h: the process's set-up of whichever engine provides v8.h.
#pragma once

#include <memory>

#include "libplatform/libplatform.h"
#include "v8.h"

struct Engine {
    explicit Engine(const char *program)
    {
        v8::V8::InitializeICUDefaultLocation(program);
        v8::V8::InitializePlatform(platform.get());
        v8::V8::Initialize();
        allocator.reset(v8::ArrayBuffer::Allocator::NewDefaultAllocator());
        params.array_buffer_allocator = allocator.get();
    }

    ~Engine()
    {
        v8::V8::Dispose();
        v8::V8::DisposePlatform();
    }

    std::unique_ptr<v8::Platform> platform = v8::platform::NewDefaultPlatform();
    std::unique_ptr<v8::ArrayBuffer::Allocator> allocator;
    v8::Isolate::CreateParams params;
};
