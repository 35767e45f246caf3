// buffers.h: ArrayBuffer and SharedArrayBuffer, their memory, and views of them.
#pragma once

#include "handles.h"

// An ArrayBuffer of `size` zeros. Throws if it is too large.
VT_API vt_value vt_buffer_new(vt_isolate *iso, size_t size);
// The same for a SharedArrayBuffer.
VT_API vt_value vt_shared_buffer_new(vt_isolate *iso, size_t size);
// The bytes of a buffer of either kind, which stay put while it lives. Null if it is detached.
VT_API void *vt_buffer_data(vt_isolate *iso, vt_value buffer);
// Its `byteLength`.
VT_API size_t vt_buffer_size(vt_value buffer);
// Frees an ArrayBuffer's bytes, and leaves it and its views empty.
VT_API void vt_buffer_detach(vt_isolate *iso, vt_value buffer);

// What vt_buffer_flags() tells.
enum {
    VT_BUFFER_SHARED = 1 << 0,
    VT_BUFFER_RESIZABLE = 1 << 1,
    VT_BUFFER_DETACHABLE = 1 << 2,
    VT_BUFFER_DETACHED = 1 << 3,
};

VT_API unsigned vt_buffer_flags(vt_value buffer);
// Its `maxByteLength`.
VT_API size_t vt_buffer_max_size(vt_value buffer);

// The memory behind buffers. It belongs to no isolate, any thread may use it, and it is freed with its last
// user. Each call that gives you a store gives you a reference, to be passed to vt_store_dispose().
typedef struct vt_store vt_store;

// Frees the host's memory, on whichever thread lets go of it last. It may not call the engine.
typedef void (*vt_store_deleter)(void *bytes, size_t size, void *data);

// `size` zeros. Null if memory is short.
VT_API vt_store *vt_store_new(size_t size, bool is_shared);
// Takes over the host's memory, with no copy. `deleter` may be null. Null if memory is short.
VT_API vt_store *vt_store_wrap(void *bytes, size_t size, bool is_shared, vt_store_deleter deleter,
                               void *data);
// Another reference to it.
VT_API vt_store *vt_store_retain(vt_store *store);
// Null is ignored.
VT_API void vt_store_dispose(vt_store *store);

typedef struct {
    void *bytes;
    size_t size, max_size;
    bool is_shared, is_resizable;
} vt_store_info;

VT_API vt_store_info vt_store_describe(const vt_store *store);
// The store of a buffer of either kind, which outlives detaching. An empty one if it is detached already.
VT_API vt_store *vt_buffer_store(vt_isolate *iso, vt_value buffer);
// A buffer over `store`, in any isolate: a SharedArrayBuffer if the store is shared.
VT_API vt_value vt_buffer_from_store(vt_isolate *iso, vt_store *store);

typedef enum {
    VT_INT8_ARRAY,
    VT_UINT8_ARRAY,
    VT_UINT8_CLAMPED_ARRAY,
    VT_INT16_ARRAY,
    VT_UINT16_ARRAY,
    VT_INT32_ARRAY,
    VT_UINT32_ARRAY,
    VT_FLOAT32_ARRAY,
    VT_FLOAT64_ARRAY,
    VT_FLOAT16_ARRAY,
    VT_BIGINT64_ARRAY,
    VT_BIGUINT64_ARRAY,
    VT_DATA_VIEW_TYPE,
} vt_view_type;

// A view of `length` elements, or for a DataView bytes. Throws if it is misaligned or does not fit.
VT_API vt_value vt_view_new(vt_isolate *iso, vt_view_type type, vt_value buffer, size_t byte_offset,
                            size_t length);

// All but `type` are zero if the view is detached or out of bounds.
typedef struct {
    vt_view_type type;
    size_t length, byte_offset, byte_length;
    void *bytes; // the view's first. Valid until a script runs or its buffer is asked for its store or bytes
} vt_view_info;

// For a typed array or a DataView.
VT_API vt_view_info vt_view_describe(vt_value view);
// Its `buffer`.
VT_API vt_value vt_view_buffer(vt_isolate *iso, vt_value view);

// A store that is shared.
typedef vt_store vt_shared_memory;

// Keeps the memory of the SharedArrayBuffer `buffer` alive.
VT_API vt_shared_memory *vt_buffer_share(vt_isolate *iso, vt_value buffer);
// A SharedArrayBuffer over `memory`, in any isolate.
VT_API vt_value vt_buffer_from_shared(vt_isolate *iso, vt_shared_memory *memory);
// Lets go of it. The memory is freed with its last user.
VT_API void vt_shared_memory_dispose(vt_shared_memory *memory);
