// waiters.h: the threads and promises that wait on a location in shared memory.
#pragma once

#include "vm/array_buffer.h"

// A place in a shared buffer that should hold `expected`, in 4 or 8 bytes.
typedef struct {
    ArrayBuffer *buffer;
    size_t byte_offset;
    uint64_t expected;
    bool is_wide;
} WaitCondition;

// Blocks, and gives "ok", "not-equal" or "timed-out". Fails on termination.
Value waiters_wait(Isolate *iso, WaitCondition condition, double milliseconds);
// Gives "not-equal", "timed-out" or a promise.
Value waiters_wait_async(Isolate *iso, WaitCondition condition, double milliseconds);
// Gives how many it woke.
Value waiters_notify(Isolate *iso, ArrayBuffer *buffer, size_t byte_offset, double count);

// For the host's event loop, inside the engine: resolves the promises of Atomics.waitAsync that another
// thread has notified or that have timed out. Returns the milliseconds after which to call it again, or
// infinity if no waiter can wake but through a script of this isolate.
double waiters_settle(Isolate *iso);
// How many of those promises are still pending.
size_t waiters_count(const Isolate *iso);
