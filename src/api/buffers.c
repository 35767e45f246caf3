// buffers.c: buffers, their stores and their views. A vt_store is a BackingStore.
#include "api/api.h"
#include "vm/array_buffer.h"

static bool is_unshared(Value v) { return is_object_of(v, CLASS_ArrayBuffer); }
static bool is_shared(Value v) { return is_object_of(v, CLASS_SharedArrayBuffer); }

vt_value vt_buffer_new(vt_isolate *isolate, size_t size)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, array_buffer_new(iso, size));
}

vt_value vt_shared_buffer_new(vt_isolate *isolate, size_t size)
{
    API_ENTER_CONTEXT(isolate);
    return api_handle(iso, shared_array_buffer_new(iso, size));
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

unsigned vt_buffer_flags(vt_value buffer)
{
    const ArrayBuffer *b = as_pointer(UNWRAP_IF(as_buffer, buffer, "a buffer"));
    return (array_buffer_is_shared(b) ? VT_BUFFER_SHARED
            : b->is_pinned            ? 0
                                      : VT_BUFFER_DETACHABLE) |
           (b->is_resizable ? VT_BUFFER_RESIZABLE : 0) | (b->is_detached ? VT_BUFFER_DETACHED : 0);
}

size_t vt_buffer_max_size(vt_value buffer)
{
    const ArrayBuffer *b = as_pointer(UNWRAP_IF(as_buffer, buffer, "a buffer"));
    return b->is_resizable && b->store ? b->store->max_byte_length : b->byte_length;
}

vt_store *vt_store_new(size_t size, bool is_shared)
{
    return (vt_store *)backing_store_new(size, NOT_RESIZABLE, is_shared);
}

vt_store *vt_store_wrap(void *bytes, size_t size, bool is_shared, vt_store_deleter deleter, void *data)
{
    API_REQUIRE(bytes || !size, "'bytes' is null");
    return (vt_store *)backing_store_wrap(bytes, size, is_shared, deleter, data);
}

vt_store *vt_store_retain(vt_store *store)
{
    API_REQUIRE(store, "'store' is null");
    return (vt_store *)backing_store_retain((BackingStore *)store);
}

void vt_store_dispose(vt_store *store)
{
    if (store)
        backing_store_release((BackingStore *)store);
}

vt_store_info vt_store_describe(const vt_store *store)
{
    API_REQUIRE(store, "'store' is null");
    const BackingStore *s = (const BackingStore *)store;
    size_t size = s->byte_length;
    return (vt_store_info){s->data, size, s->is_resizable ? s->max_byte_length : size, s->is_shared,
                           s->is_resizable};
}

vt_store *vt_buffer_store(vt_isolate *isolate, vt_value buffer)
{
    API_ENTER(isolate);
    BackingStore *store = array_buffer_store(iso, as_pointer(UNWRAP_IF(as_buffer, buffer, "a buffer")));
    return (vt_store *)(store ? backing_store_retain(store) : backing_store_new(0, NOT_RESIZABLE, false));
}

vt_value vt_buffer_from_store(vt_isolate *isolate, vt_store *store)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(store, "'store' is null");
    return wrap(iso, from_cell(array_buffer_from_store(iso, (BackingStore *)store)));
}

_Static_assert((int)VT_FLOAT16_ARRAY == ELEMENT_Float16 && (int)VT_DATA_VIEW_TYPE == ELEMENT_TYPE_COUNT,
               "the public types are the engine's");

Value api_view_new(Isolate *iso, vt_view_type type, Value buffer, size_t byte_offset, size_t length)
{
    ArrayBuffer *b = as_buffer(buffer);
    unsigned shift = type == VT_DATA_VIEW_TYPE ? 0 : element_shift((ElementType)type);
    size_t size = array_buffer_length(b);
    if (b->is_detached)
        return throw_detached(iso, "Construct");
    if (byte_offset % (1U << shift) || byte_offset > size)
        return throw_range_error(iso, "Invalid offset %g for a view of this buffer", (double)byte_offset);
    if (length != TRACK_LENGTH ? length > (size - byte_offset) >> shift : !b->is_resizable)
        return throw_range_error(iso, "Invalid typed array length: %g", (double)length);
    return from_cell(type == VT_DATA_VIEW_TYPE
                         ? data_view_over(iso, b, byte_offset, length)
                         : typed_array_over(iso, (ElementType)type, b, byte_offset, length));
}

vt_value vt_view_new(vt_isolate *isolate, vt_view_type type, vt_value buffer, size_t byte_offset,
                     size_t length)
{
    API_ENTER_CONTEXT(isolate);
    API_REQUIRE(type <= VT_DATA_VIEW_TYPE, "'type' is unknown");
    return api_handle(iso,
                      api_view_new(iso, type, UNWRAP_IF(as_buffer, buffer, "a buffer"), byte_offset, length));
}

static bool is_view(Value v) { return is_object_of(v, CLASS_TypedArray) || is_object_of(v, CLASS_DataView); }

vt_view_info vt_view_describe(vt_value view)
{
    const TypedArray *v = as_pointer(UNWRAP_IF(is_view, view, "a typed array or a DataView"));
    vt_view_type type = object_class(&v->object) == CLASS_DataView ? VT_DATA_VIEW_TYPE : v->type;
    if (view_is_out_of_bounds(v))
        return (vt_view_info){.type = type};
    size_t length = typed_array_length(v);
    return (vt_view_info){type, length, v->byte_offset, length << element_shift(v->type), v->data};
}

vt_value vt_view_buffer(vt_isolate *isolate, vt_value view)
{
    API_ENTER_CONTEXT(isolate);
    return wrap(iso, from_cell(view_buffer(
                         iso, as_pointer(UNWRAP_IF(is_view, view, "a typed array or a DataView")))));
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
