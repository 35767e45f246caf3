// array_buffer.c: who owns a buffer's memory, and how its views learn of changes.
#include "vm/array_buffer.h"

#include <stdlib.h>

#include "base/limits.h"
#include "heap/outside.h"
#include "vm/realm.h"

// What `data` points to where there is no byte to access.
static const uint64_t no_bytes;

// Reserved address space brings the next collection closer too, at this fraction of its size.
enum { RESERVATION_WEIGHT = 256 };

static void update_views(Isolate *iso, ArrayBuffer *buffer)
{
    watchpoint_fire(as_pointer(iso->roots[ROOT_fixed_views]));
    if (buffer->first_view)
        view_refresh(buffer->first_view);
    for (TypedArray *view = buffer->more_views; view; view = view->next_view)
        view_refresh(view);
}

void array_buffer_add_view(Isolate *iso, ArrayBuffer *buffer, TypedArray *view)
{
    STORE(iso, view, buffer, buffer);
    view_refresh(view);
    if (array_buffer_is_shared(buffer))
        return;
    if (!buffer->first_view) {
        STORE(iso, buffer, first_view, view);
        return;
    }
    view->next_view = buffer->more_views;
    if (view->next_view)
        view->next_view->previous_link = &view->next_view;
    view->previous_link = &buffer->more_views;
    buffer->more_views = view;
    heap_add_finalizer(&iso->heap, &view->object.cell);
}

void array_buffer_forget_view(Isolate *iso, void *cell)
{
    TypedArray *view = cell;
    *view->previous_link = view->next_view;
    if (view->next_view)
        view->next_view->previous_link = view->previous_link;
}

static void use_bytes(Isolate *iso, ArrayBuffer *buffer, Bytes *bytes, size_t byte_length)
{
    STORE(iso, buffer, bytes, bytes);
    buffer->data = bytes->data;
    buffer->byte_length = byte_length;
}

// Takes over a reference to the store, and bytes that are charged already.
static void use_store(Isolate *iso, ArrayBuffer *buffer, BackingStore *store, size_t charged)
{
    buffer->bytes = NULL;
    buffer->store = store;
    buffer->data = store->data ? store->data : (uint8_t *)&no_bytes;
    buffer->byte_length = store->byte_length;
    buffer->is_resizable = store->is_resizable;
    buffer->charged = charged;
    heap_add_finalizer(&iso->heap, &buffer->object.cell);
}

static void charge_and_use_store(Isolate *iso, ArrayBuffer *buffer, BackingStore *store)
{
    size_t size = sizeof *store + store->byte_length;
    guard_charge(&iso->guard, size);
    heap_note_outside_allocation(&iso->heap, size);
    use_store(iso, buffer, store, size);
}

static void drop_store(Isolate *iso, void *cell)
{
    ArrayBuffer *buffer = cell;
    if (!buffer->store)
        return;
    guard_refund(&iso->guard, buffer->charged);
    BackingStore *store = buffer->store;
    if (backing_store_is_sole_allocation(store) &&
        heap_keep_spare(&iso->heap, store->data, store->max_byte_length))
        store->deleter = NULL;
    backing_store_release(store);
    buffer->store = NULL;
    buffer->charged = 0;
}

static void finalize_shared(Isolate *iso, void *cell)
{
    ArrayBuffer *buffer = cell;
    backing_store_drop_waiters(buffer->store, buffer);
    drop_store(iso, buffer);
}

static Value throw_buffer_refused(Isolate *iso)
{
    return throw_range_error(iso, "Array buffer allocation failed");
}

static Value try_charge(Isolate *iso, size_t size)
{
    if (size > iso->guard.memory_limit)
        return throw_buffer_refused(iso);
    if (!guard_try_charge(&iso->guard, size))
        return throw_allocation_failure(iso, size);
    heap_note_outside_allocation(&iso->heap, size);
    return VALUE_UNDEFINED;
}

static BackingStore *store_new(Isolate *iso, size_t byte_length, size_t max_byte_length, bool is_shared,
                               bool must_zero)
{
    const BufferAllocator *host = &iso->options.buffer_allocator;
    if (!host->allocate && max_byte_length == NOT_RESIZABLE && !is_shared && byte_length < MAP_FIXED_FROM) {
        void *spare = heap_take_spare(&iso->heap, byte_length);
        if (spare)
            return backing_store_adopt(must_zero ? memset(spare, 0, byte_length) : spare, byte_length);
        if (!must_zero)
            return backing_store_adopt(malloc(byte_length), byte_length);
    }
    if (!host->allocate || max_byte_length != NOT_RESIZABLE || byte_length == 0)
        return backing_store_new(byte_length, max_byte_length, is_shared);
    void *data = host->allocate(byte_length, host->context);
    BackingStore *store =
        data ? backing_store_wrap(data, byte_length, is_shared, host->release, host->context) : NULL;
    if (data && !store)
        host->release(data, byte_length, host->context);
    return store;
}

static Value allocate_store(Isolate *iso, ArrayBuffer *buffer, size_t byte_length, size_t max_byte_length,
                            bool must_zero)
{
    bool is_shared = array_buffer_is_shared(buffer), is_resizable = max_byte_length != NOT_RESIZABLE;
    size_t reserved = is_resizable ? max_byte_length : byte_length;
    if (reserved > MAX_BUFFER_LENGTH)
        return throw_buffer_refused(iso);
    size_t size = sizeof(BackingStore) + byte_length + MIN(reserved - byte_length, MAP_RESIZABLE_FROM);
    TRY(try_charge(iso, size));
    BackingStore *store = store_new(iso, byte_length, max_byte_length, is_shared, must_zero);
    if (!store) {
        guard_refund(&iso->guard, size);
        return throw_buffer_refused(iso);
    }
    heap_note_outside_allocation(&iso->heap, (reserved - byte_length) / RESERVATION_WEIGHT);
    use_store(iso, buffer, store, size);
    return from_cell(buffer);
}

static Value allocate(Isolate *iso, ArrayBuffer *buffer, size_t byte_length, size_t max_byte_length,
                      bool must_zero)
{
    if (byte_length > MAX_HEAP_BUFFER_SIZE || array_buffer_is_shared(buffer) ||
        max_byte_length != NOT_RESIZABLE)
        return allocate_store(iso, buffer, byte_length, max_byte_length, must_zero);
    use_bytes(iso, buffer, cell_new(iso, CELL_Bytes, sizeof(Bytes) + byte_length), byte_length);
    return from_cell(buffer);
}

Value array_buffer_allocate_store(Isolate *iso, ArrayBuffer *buffer, size_t byte_length,
                                  size_t max_byte_length)
{
    return allocate_store(iso, buffer, byte_length, max_byte_length, false);
}

void array_buffer_use_store(Isolate *iso, ArrayBuffer *buffer, BackingStore *store)
{
    charge_and_use_store(iso, buffer, backing_store_retain(store));
}

Value array_buffer_allocate(Isolate *iso, ArrayBuffer *buffer, size_t byte_length, size_t max_byte_length)
{
    return allocate(iso, buffer, byte_length, max_byte_length, true);
}

static ArrayBuffer *buffer_object_new(Isolate *iso, bool is_shared)
{
    return is_shared ? builtin_object_new(iso, CLASS_SharedArrayBuffer, INTRINSIC_SharedArrayBufferPrototype)
                     : builtin_object_new(iso, CLASS_ArrayBuffer, INTRINSIC_ArrayBufferPrototype);
}

Value array_buffer_new(Isolate *iso, size_t byte_length)
{
    return array_buffer_allocate(iso, buffer_object_new(iso, false), byte_length, NOT_RESIZABLE);
}

Value array_buffer_new_unfilled(Isolate *iso, size_t byte_length)
{
    heap_expect_outside_allocation(&iso->heap, byte_length);
    return allocate(iso, buffer_object_new(iso, false), byte_length, NOT_RESIZABLE, false);
}

Value shared_array_buffer_new(Isolate *iso, size_t byte_length)
{
    return array_buffer_allocate(iso, buffer_object_new(iso, true), byte_length, NOT_RESIZABLE);
}

ArrayBuffer *array_buffer_from_store(Isolate *iso, BackingStore *store)
{
    ArrayBuffer *buffer = buffer_object_new(iso, store->is_shared);
    charge_and_use_store(iso, buffer, backing_store_retain(store));
    return buffer;
}

BackingStore *array_buffer_store(Isolate *iso, ArrayBuffer *buffer)
{
    if (buffer->bytes) {
        BackingStore *store = backing_store_new(buffer->byte_length, NOT_RESIZABLE, false);
        CHECK(store);
        memcpy(store->data, buffer->data, buffer->byte_length);
        charge_and_use_store(iso, buffer, store);
        update_views(iso, buffer);
    }
    return buffer->store;
}

void array_buffer_detach(Isolate *iso, ArrayBuffer *buffer)
{
    ASSERT(!array_buffer_is_shared(buffer));
    drop_store(iso, buffer);
    buffer->bytes = NULL;
    buffer->data = (uint8_t *)&no_bytes;
    buffer->byte_length = 0;
    buffer->is_detached = true;
    update_views(iso, buffer);
}

ArrayBuffer *array_buffer_move(Isolate *iso, ArrayBuffer *from)
{
    ASSERT(!from->is_detached);
    ArrayBuffer *to = buffer_object_new(iso, false);
    if (from->store)
        use_store(iso, to, from->store, from->charged);
    else
        use_bytes(iso, to, from->bytes, from->byte_length);
    from->store = NULL;
    array_buffer_detach(iso, from);
    return to;
}

static bool grow_shared(BackingStore *store, size_t byte_length)
{
    size_t current = store->byte_length;
    while (current < byte_length && !atomic_compare_exchange_weak(&store->byte_length, &current, byte_length))
        continue;
    return current <= byte_length;
}

Value array_buffer_resize(Isolate *iso, ArrayBuffer *buffer, size_t byte_length)
{
    size_t old_length = buffer->byte_length;
    if (byte_length > old_length) {
        TRY(try_charge(iso, byte_length - old_length));
    } else if (byte_length < old_length) {
        if (array_buffer_is_shared(buffer))
            return VALUE_FALSE;
        guard_refund(&iso->guard, old_length - byte_length);
    }
    buffer->charged += byte_length - old_length;
    buffer->byte_length = byte_length;
    bool resized = true;
    if (array_buffer_is_shared(buffer))
        resized = grow_shared(buffer->store, byte_length);
    else
        backing_store_resize(buffer->store, byte_length);
    update_views(iso, buffer);
    return from_bool(resized);
}

void array_buffer_follow_store(Isolate *iso, ArrayBuffer *buffer)
{
    size_t growth = buffer->store->byte_length - buffer->byte_length;
    if (!growth)
        return;
    guard_charge(&iso->guard, growth);
    heap_note_outside_allocation(&iso->heap, growth);
    buffer->charged += growth;
    buffer->byte_length += growth;
    update_views(iso, buffer);
}

ArrayBuffer *view_buffer(Isolate *iso, TypedArray *view)
{
    if (!view->buffer) {
        Object *prototype =
            realm_intrinsic(iso, object_realm(iso, &view->object), INTRINSIC_ArrayBufferPrototype);
        ArrayBuffer *buffer = object_new(iso, CLASS_ArrayBuffer, prototype);
        use_bytes(iso, buffer, view->bytes, view->declared_length << element_shift(view->type));
        view->bytes = NULL;
        array_buffer_add_view(iso, buffer, view);
    }
    return view->buffer;
}

const ClassInfo ArrayBuffer_class = {
    .size = sizeof(ArrayBuffer),
    .gc = {.references = REFERENCES(ArrayBuffer, bytes, first_view), .finalize = drop_store},
};

const ClassInfo SharedArrayBuffer_class = {.size = sizeof(ArrayBuffer), .gc = {.finalize = finalize_shared}};
