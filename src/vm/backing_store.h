// backing_store.h: the memory of a buffer, outside any heap, so that it can outlive an isolate and cross
// threads. It is reference counted, never moves, and belongs to no isolate's account: buffers count it.
#pragma once

#include "base/os_sync.h"

typedef void (*BackingStoreDeleter)(void *data, size_t size, void *context);

typedef struct BackingStore {
    uint8_t *data;
    _Atomic size_t byte_length; // the bytes from here to `max_byte_length` are zero
    size_t max_byte_length;
    _Atomic uint32_t references;
    bool is_shared, is_resizable;
    OsLock lock;                               // guards the waiters
    struct Waiter *first_waiter, *last_waiter; // of Atomics.wait, oldest first
    BackingStoreDeleter deleter;
    void *deleter_context;
} BackingStore;

// For `max_byte_length` arguments.
#define NOT_RESIZABLE SIZE_MAX

// These give one reference, or null if the system has no memory. The first zeroes; the second takes over the
// host's memory, and `deleter` may be null.
BackingStore *backing_store_new(size_t byte_length, size_t max_byte_length, bool is_shared);
BackingStore *backing_store_wrap(void *data, size_t byte_length, bool is_shared, BackingStoreDeleter deleter,
                                 void *context);

static inline BackingStore *backing_store_retain(BackingStore *store)
{
    atomic_fetch_add(&store->references, 1);
    return store;
}

void backing_store_release(BackingStore *store);
// For a resizable store that is not shared.
void backing_store_resize(BackingStore *store, size_t byte_length);
