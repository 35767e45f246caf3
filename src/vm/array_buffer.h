// array_buffer.h: ArrayBuffer and SharedArrayBuffer objects.
//
// Invariants:
// - A small buffer keeps its bytes in a heap cell, and moves them to a store only when a host asks for one.
// - Any script may detach, resize or move a buffer: read `data` and the length again after running one.
// - A buffer charges the length of its store to its isolate for as long as it holds the store.
// - A buffer that is not shared knows its views, and keeps their `data` and `fast_length` right.
#pragma once

#include "vm/backing_store.h"
#include "vm/typed_array.h"

typedef struct ArrayBuffer {
    Object object;
    Bytes *bytes;           // null if it has a store or is detached
    TypedArray *first_view; // most buffers have only one, which then needs no finalizer
    TypedArray *more_views; // a weak list
    BackingStore *store;
    uint8_t *data;      // never null
    size_t byte_length; // another thread may have grown a shared one: see array_buffer_length()
    size_t charged;
    bool is_resizable, is_detached;
    bool
        is_pinned; // it is a WebAssembly memory's: scripts cannot detach it, and resizing it grows the memory
} ArrayBuffer;

// An ArrayBuffer or a SharedArrayBuffer, or null.
static inline ArrayBuffer *as_buffer(Value v)
{
    return is_object_of(v, CLASS_ArrayBuffer) || is_object_of(v, CLASS_SharedArrayBuffer) ? as_pointer(v)
                                                                                          : NULL;
}

static inline bool array_buffer_is_shared(const ArrayBuffer *buffer)
{
    return object_class(&buffer->object) == CLASS_SharedArrayBuffer;
}

static inline size_t array_buffer_length(const ArrayBuffer *buffer)
{
    return buffer->is_resizable && buffer->store ? buffer->store->byte_length : buffer->byte_length;
}

// Zeroed buffers of the current realm. Can fail.
Value array_buffer_new(Isolate *iso, size_t byte_length);
Value shared_array_buffer_new(Isolate *iso, size_t byte_length);
// Its bytes hold anything: the caller overwrites them all, or lets no script see the buffer. Can fail.
Value array_buffer_new_unfilled(Isolate *iso, size_t byte_length);
// Shared if the store is. Takes a reference of its own. Cannot fail.
ArrayBuffer *array_buffer_from_store(Isolate *iso, BackingStore *store);

// Gives memory to a buffer object that has none yet. `max_byte_length` may be NOT_RESIZABLE. Can fail.
Value array_buffer_allocate(Isolate *iso, ArrayBuffer *buffer, size_t byte_length, size_t max_byte_length);
// The same with a store however small it is, whose first `byte_length` bytes hold anything.
Value array_buffer_allocate_store(Isolate *iso, ArrayBuffer *buffer, size_t byte_length,
                                  size_t max_byte_length);
// The same with a store that exists. Takes a reference of its own.
void array_buffer_use_store(Isolate *iso, ArrayBuffer *buffer, BackingStore *store);

// The buffer's store, borrowed; `data` stays where it is from then on. Null if it is detached.
BackingStore *array_buffer_store(Isolate *iso, ArrayBuffer *buffer);
// For one that is not shared. Ignores `is_pinned`.
void array_buffer_detach(Isolate *iso, ArrayBuffer *buffer);
// Gives the memory of `from` to a new buffer, and detaches `from`.
ArrayBuffer *array_buffer_move(Isolate *iso, ArrayBuffer *from);
// For a resizable one, up to its maximum. False if it is shared and longer already. Can fail.
Value array_buffer_resize(Isolate *iso, ArrayBuffer *buffer, size_t byte_length);

// For a pinned one, after its store may have grown. The growth is charged, whether or not it fits.
void array_buffer_follow_store(Isolate *iso, ArrayBuffer *buffer);

// Makes `view`, whose offset and length are set, a view of `buffer`.
void array_buffer_add_view(Isolate *iso, ArrayBuffer *buffer, TypedArray *view);
// Recomputes `data` and `fast_length` from the view's buffer.
void view_refresh(TypedArray *view);
// The finalizer of views.
void array_buffer_forget_view(Isolate *iso, void *view);
// The buffer of a typed array or DataView, made now if it has none yet. Cannot fail.
ArrayBuffer *view_buffer(Isolate *iso, TypedArray *view);
