// buffers.h: ArrayBuffer and SharedArrayBuffer.
#pragma once

#include "handles.h"

// An ArrayBuffer of `size` zeros. Throws if it is too large.
VT_API vt_value vt_buffer_new(vt_isolate *iso, size_t size);
// The bytes of a buffer of either kind, which stay put while it lives. Null if it is detached.
VT_API void *vt_buffer_data(vt_isolate *iso, vt_value buffer);
// Its `byteLength`.
VT_API size_t vt_buffer_size(vt_value buffer);
// Frees an ArrayBuffer's bytes, and leaves it and its views empty.
VT_API void vt_buffer_detach(vt_isolate *iso, vt_value buffer);

// The memory of a SharedArrayBuffer. It belongs to no isolate, and any thread may use it.
typedef struct vt_shared_memory vt_shared_memory;

// Keeps the memory of the SharedArrayBuffer `buffer` alive.
VT_API vt_shared_memory *vt_buffer_share(vt_isolate *iso, vt_value buffer);
// A SharedArrayBuffer over `memory`, in any isolate.
VT_API vt_value vt_buffer_from_shared(vt_isolate *iso, vt_shared_memory *memory);
// Lets go of it. The memory is freed with its last user.
VT_API void vt_shared_memory_dispose(vt_shared_memory *memory);
