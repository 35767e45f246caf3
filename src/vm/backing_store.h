// backing_store.h: the memory of a buffer, outside any heap, so that it can outlive an isolate and cross
// threads. It is reference counted, never moves, and belongs to no isolate's account: buffers count it.
#pragma once

#include "base/os_sync.h"

typedef void (*BackingStoreDeleter)(void *data, size_t size, void *context);

// A thread or promise in Atomics.wait. It stays in its store's list until it is notified or gives up.
typedef struct Waiter {
    struct Waiter *previous, *next;
    const void *owner; // the buffer through which it waits
    size_t byte_offset;
    _Atomic uint32_t is_notified;
    bool is_async; // no thread sleeps on it
} Waiter;

typedef struct BackingStore {
    uint8_t *data;
    _Atomic size_t byte_length; // the bytes from here to `max_byte_length` are zero
    size_t max_byte_length;
    _Atomic uint32_t references;
    bool is_shared, is_resizable;
    OsLock lock;                        // guards the waiters
    Waiter *first_waiter, *last_waiter; // oldest first
    BackingStoreDeleter deleter;
    void *deleter_context;
} BackingStore;

// From these sizes on memory is mapped, so that pages cost nothing until they are touched, and can be given
// back. Fixed sizes map later, since malloc reuses memory without new page faults.
enum { MAP_RESIZABLE_FROM = 16 * 1024, MAP_FIXED_FROM = 32 * 1024 * 1024 };

// For `max_byte_length` arguments.
#define NOT_RESIZABLE SIZE_MAX

// These give one reference, or null if the system has no memory. The first zeroes; the second takes over the
// host's memory, and `deleter` may be null.
BackingStore *backing_store_new(size_t byte_length, size_t max_byte_length, bool is_shared);
BackingStore *backing_store_wrap(void *data, size_t byte_length, bool is_shared, BackingStoreDeleter deleter,
                                 void *context);
// A fixed and unshared store that takes over memory from malloc, even if it fails. Null if `data` is.
BackingStore *backing_store_adopt(void *data, size_t byte_length);
// Whether its memory is from malloc and the caller has the only reference.
bool backing_store_is_sole_allocation(const BackingStore *store);

static inline BackingStore *backing_store_retain(BackingStore *store)
{
    atomic_fetch_add(&store->references, 1);
    return store;
}

void backing_store_release(BackingStore *store);
// For a resizable store that is not shared.
void backing_store_resize(BackingStore *store, size_t byte_length);

// These two need the lock.
void backing_store_add_waiter(BackingStore *store, Waiter *waiter);
void backing_store_remove_waiter(BackingStore *store, Waiter *waiter);
void backing_store_drop_waiters(BackingStore *store, const void *owner);
