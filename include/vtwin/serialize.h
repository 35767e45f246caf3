// serialize.h: structured serialization, in version 15 of V8's wire format.
//
// Serializers and deserializers are disposed of before their isolate. Their callbacks may call the engine,
// and fail by throwing.
#pragma once

#include "handles.h"

typedef struct vt_serializer vt_serializer;

// Zero is the default of each field.
typedef struct {
    // Whether `object` is for write_host_object(). By default those with internal fields are.
    vt_maybe (*is_host_object)(vt_isolate *iso, vt_value object, void *data);
    // Writes the object with the calls below. Without it a host object cannot be cloned.
    void (*write_host_object)(vt_isolate *iso, vt_serializer *serializer, vt_value object, void *data);
    // A number by which the deserializer's host will find this SharedArrayBuffer. Without it none can be
    // cloned.
    uint32_t (*shared_buffer_id)(vt_isolate *iso, vt_value buffer, void *data);
    // Throws the error for a value that cannot be cloned. By default that is an Error.
    void (*throw_clone_error)(vt_isolate *iso, vt_value message, void *data);
    void *data;
    // The same as shared_buffer_id() for a WebAssembly.Module.
    uint32_t (*wasm_module_id)(vt_isolate *iso, vt_value module, void *data);
} vt_serializer_options;

// `options` may be null.
VT_API vt_serializer *vt_serializer_new(vt_isolate *iso, const vt_serializer_options *options);
VT_API void vt_serializer_dispose(vt_serializer *serializer);
// Whether typed arrays and DataViews go to write_host_object(). At first they do not.
VT_API void vt_serializer_treat_views_as_host_objects(vt_serializer *serializer, bool treat);
// Writes `id` in place of this ArrayBuffer's contents from now on. Detaching it is up to the host.
VT_API void vt_serializer_transfer_buffer(vt_serializer *serializer, uint32_t id, vt_value buffer);

// Writes the format's version, which comes first.
VT_API void vt_serializer_write_header(vt_serializer *serializer);
// An object that was written before, by any call, is referred to. Throws.
VT_API bool vt_serializer_write_value(vt_serializer *serializer, vt_value value);
// For host objects. If memory is short, the value that is being written fails.
VT_API void vt_serializer_write_integer(vt_serializer *serializer, uint64_t integer);
VT_API void vt_serializer_write_double(vt_serializer *serializer, double number);
VT_API void vt_serializer_write_bytes(vt_serializer *serializer, const void *bytes, size_t size);
// Hands over what was written, for the host to free(), and starts again. Null if memory was short.
VT_API uint8_t *vt_serializer_release(vt_serializer *serializer, size_t *size);

typedef struct vt_deserializer vt_deserializer;

// Each callback gives an object. Without it, data that needs it is refused.
typedef struct {
    vt_value (*read_host_object)(vt_isolate *iso, vt_deserializer *deserializer, void *data);
    vt_value (*shared_buffer_from_id)(vt_isolate *iso, uint32_t id, void *data);
    void *data;
    vt_value (*wasm_module_from_id)(vt_isolate *iso, uint32_t id, void *data);
} vt_deserializer_options;

// The bytes are not copied, and need not be trusted. `options` may be null.
VT_API vt_deserializer *vt_deserializer_new(vt_isolate *iso, const void *bytes, size_t size,
                                            const vt_deserializer_options *options);
VT_API void vt_deserializer_dispose(vt_deserializer *deserializer);
// Gives the buffer that stands for what was transferred as `id`.
VT_API void vt_deserializer_transfer_buffer(vt_deserializer *deserializer, uint32_t id, vt_value buffer);

// Gives the version, 13 to 15. Throws for any other, and gives zero.
VT_API uint32_t vt_deserializer_read_header(vt_deserializer *deserializer);
// Throws if the data is cut short or damaged.
VT_API vt_value vt_deserializer_read_value(vt_deserializer *deserializer);
// For host objects. These throw nothing: they give false or null past the end.
VT_API bool vt_deserializer_read_integer(vt_deserializer *deserializer, uint64_t *integer);
VT_API bool vt_deserializer_read_double(vt_deserializer *deserializer, double *number);
VT_API const void *vt_deserializer_read_bytes(vt_deserializer *deserializer, size_t size);
