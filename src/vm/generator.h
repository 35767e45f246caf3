// generator.h: what drives suspended calls: generators, async functions and async generators.
#pragma once

#include "vm/coroutine_calls.h"
#include "vm/promise.h"

// A Coroutine's `state`. A Generator is a bare Coroutine.
typedef enum {
    COROUTINE_AT_START,
    COROUTINE_AT_YIELD,
    COROUTINE_RUNNING,  // or awaiting
    COROUTINE_YIELDING, // an async generator, between AsyncYield and the Suspend after it
    COROUTINE_DRAINING, // an async generator that has ended and still has requests to answer
    COROUTINE_DONE,
} CoroutineState;

typedef struct {
    Coroutine coroutine;
    Promise *promise;
} AsyncFunctionState;

typedef struct {
    Coroutine coroutine;
    struct AsyncRequest *first_request, *last_request;
} AsyncGenerator;

typedef struct {
    Object object;
    IteratorRecord sync;
} AsyncFromSyncIterator;

// What it yields or returns: `state` tells which, and `is_delegating` whether that is a result object.
Value generator_resume(Isolate *iso, Coroutine *generator, ResumeMode mode, Value sent);
// Queues a call of next, throw or return, and gives its promise.
Value async_generator_request(Isolate *iso, AsyncGenerator *generator, ResumeMode mode, Value sent);
// Fails only on termination.
Value resume_after_await(Isolate *iso, Coroutine *coroutine, ResumeMode mode, Value sent);
