// buffers.c: ArrayBuffer and SharedArrayBuffer. A vt_shared_memory is a BackingStore.
#include "api/api.h"
#include "vm/array_buffer.h"

static bool is_unshared(Value v) { return is_object_of(v, CLASS_ArrayBuffer); }
static bool is_shared(Value v) { return is_object_of(v, CLASS_SharedArrayBuffer); }

vt_value vt_buffer_new(vt_isolate *isolate, size_t size)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, array_buffer_new(iso, size));
}

void *vt_buffer_data(vt_isolate *isolate, vt_value buffer)
{
    API_ENTER(isolate);
    const BackingStore *store = array_buffer_store(iso, as_pointer(UNWRAP_IF(as_buffer, buffer, "a buffer")));
    return store ? store->data : NULL;
}

size_t vt_buffer_size(vt_value buffer)
{
    return array_buffer_length(as_pointer(UNWRAP_IF(as_buffer, buffer, "a buffer")));
}

void vt_buffer_detach(vt_isolate *isolate, vt_value buffer)
{
    API_ENTER(isolate);
    array_buffer_detach(iso, as_pointer(UNWRAP_IF(is_unshared, buffer, "an ArrayBuffer")));
}

vt_shared_memory *vt_buffer_share(vt_isolate *isolate, vt_value buffer)
{
    API_ENTER(isolate);
    ArrayBuffer *shared = as_pointer(UNWRAP_IF(is_shared, buffer, "a SharedArrayBuffer"));
    return (vt_shared_memory *)backing_store_retain(array_buffer_store(iso, shared));
}

vt_value vt_buffer_from_shared(vt_isolate *isolate, vt_shared_memory *memory)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(memory, "'memory' is null");
    return wrap(iso, from_cell(array_buffer_from_store(iso, (BackingStore *)memory)));
}

void vt_shared_memory_dispose(vt_shared_memory *memory) { backing_store_release((BackingStore *)memory); }
