// backing_store.c: allocating, resizing and freeing the memory of buffers.
#include "vm/backing_store.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"

static void free_allocated(void *data, size_t size, void *context) { free(data); }
static void free_mapped(void *data, size_t size, void *context) { os_unmap(data, size); }

BackingStore *backing_store_wrap(void *data, size_t byte_length, bool is_shared, BackingStoreDeleter deleter,
                                 void *context)
{
    BackingStore *store = malloc(sizeof *store);
    if (store)
        *store = (BackingStore){.data = data,
                                .byte_length = byte_length,
                                .max_byte_length = byte_length,
                                .references = 1,
                                .is_shared = is_shared,
                                .deleter = deleter,
                                .deleter_context = context};
    return store;
}

BackingStore *backing_store_new(size_t byte_length, size_t max_byte_length, bool is_shared)
{
    bool is_resizable = max_byte_length != NOT_RESIZABLE;
    size_t size = is_resizable ? max_byte_length : byte_length;
    bool is_mapped = size >= (is_resizable ? MAP_RESIZABLE_FROM : MAP_FIXED_FROM);
    void *data = is_mapped ? os_map(size, OS_PAGE_SIZE) : calloc(1, MAX(size, 1));
    if (!data)
        return NULL;
    BackingStoreDeleter deleter = is_mapped ? free_mapped : free_allocated;
    BackingStore *store = backing_store_wrap(data, byte_length, is_shared, deleter, NULL);
    if (!store) {
        deleter(data, size, NULL);
        return NULL;
    }
    store->max_byte_length = size;
    store->is_resizable = is_resizable;
    return store;
}

BackingStore *backing_store_adopt(void *data, size_t byte_length)
{
    BackingStore *store = data ? backing_store_wrap(data, byte_length, false, free_allocated, NULL) : NULL;
    if (!store)
        free(data);
    return store;
}

bool backing_store_is_sole_allocation(const BackingStore *store)
{
    return store->deleter == free_allocated && store->references == 1;
}

void backing_store_release(BackingStore *store)
{
    if (atomic_fetch_sub(&store->references, 1) != 1)
        return;
    if (store->deleter)
        store->deleter(store->data, store->max_byte_length, store->deleter_context);
    free(store);
}

void backing_store_resize(BackingStore *store, size_t byte_length)
{
    ASSERT(store->is_resizable && !store->is_shared && byte_length <= store->max_byte_length);
    size_t dirty_end = atomic_exchange(&store->byte_length, byte_length);
    size_t page_end = ALIGN_UP(byte_length, OS_PAGE_SIZE);
    if (store->deleter == free_mapped && page_end < dirty_end) {
        os_discard(store->data + page_end, ALIGN_UP(dirty_end, OS_PAGE_SIZE) - page_end);
        dirty_end = page_end;
    }
    if (byte_length < dirty_end)
        memset(store->data + byte_length, 0, dirty_end - byte_length);
}

void backing_store_add_waiter(BackingStore *store, Waiter *waiter)
{
    waiter->previous = store->last_waiter;
    waiter->next = NULL;
    *(waiter->previous ? &waiter->previous->next : &store->first_waiter) = waiter;
    store->last_waiter = waiter;
}

void backing_store_remove_waiter(BackingStore *store, Waiter *waiter)
{
    *(waiter->previous ? &waiter->previous->next : &store->first_waiter) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &store->last_waiter) = waiter->previous;
}

void backing_store_drop_waiters(BackingStore *store, const void *owner)
{
    os_lock(&store->lock);
    for (Waiter *waiter = store->first_waiter; waiter; waiter = waiter->next)
        if (waiter->owner == owner)
            backing_store_remove_waiter(store, waiter);
    os_unlock(&store->lock);
}
