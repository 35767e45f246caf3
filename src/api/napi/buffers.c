// buffers.c: ArrayBuffers, their views, and Node's Buffers, for which any view counts.
//
// An addon may keep a pointer to a buffer's bytes for as long as the buffer lives. So they leave the heap,
// where they could be dropped for a copy, before it first sees them.
#include <stdio.h>
#include <stdlib.h>

#include "api/napi/env.h"
#include "vm/array_buffer.h"
#include "vm/object_internal.h"

// In the order of napi_typedarray_type.
static const struct {
    vt_view_type type;
    const char *name;
} array_types[] = {
    {VT_INT8_ARRAY, "Int8Array"},
    {VT_UINT8_ARRAY, "Uint8Array"},
    {VT_UINT8_CLAMPED_ARRAY, "Uint8ClampedArray"},
    {VT_INT16_ARRAY, "Int16Array"},
    {VT_UINT16_ARRAY, "Uint16Array"},
    {VT_INT32_ARRAY, "Int32Array"},
    {VT_UINT32_ARRAY, "Uint32Array"},
    {VT_FLOAT32_ARRAY, "Float32Array"},
    {VT_FLOAT64_ARRAY, "Float64Array"},
    {VT_BIGINT64_ARRAY, "BigInt64Array"},
    {VT_BIGUINT64_ARRAY, "BigUint64Array"},
    {VT_FLOAT16_ARRAY, "Float16Array"},
};

static bool is_array_buffer(napi_value value) { return is_object_of(value_of(value), CLASS_ArrayBuffer); }
static bool is_typed_array(napi_value value) { return is_object_of(value_of(value), CLASS_TypedArray); }
static bool is_data_view(napi_value value) { return is_object_of(value_of(value), CLASS_DataView); }

// Null if there are none.
static void *bytes_of(napi_env env, vt_value buffer)
{
    return vt_buffer_size(buffer) ? vt_buffer_data(env->isolate, buffer) : NULL;
}

static napi_status give_buffer(napi_env env, vt_value buffer, void **bytes, napi_value *result)
{
    if (buffer)
        SET_OPTIONAL(bytes, bytes_of(env, buffer));
    return env_give(env, buffer, result);
}

napi_status napi_create_arraybuffer(napi_env env, size_t size, void **bytes, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    return give_buffer(env, vt_buffer_new(isolate, size), bytes, result);
}

napi_status node_api_create_sharedarraybuffer(napi_env env, size_t size, void **bytes, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    return give_buffer(env, vt_shared_buffer_new(isolate, size), bytes, result);
}

// Takes over the reference to `store`, which is null if memory was short. Throws.
static vt_value buffer_over(vt_isolate *isolate, vt_store *store)
{
    if (!store)
        vt_throw_error(isolate, VT_RANGE_ERROR, "Array buffer allocation failed");
    vt_value buffer = store ? vt_buffer_from_store(isolate, store) : NULL;
    vt_store_dispose(store);
    return buffer;
}

static void release_external_bytes(void *bytes, size_t size, void *finalization)
{
    if (finalization)
        finalization_post(finalization, false);
}

// Scripts cannot transfer it, since its bytes may not outlive the environment. Throws.
static vt_value external_buffer_new(napi_env env, size_t size, Finalizer finalizer)
{
    vt_store *store =
        vt_store_wrap(finalizer.data, finalizer.data ? size : 0, false, release_external_bytes, NULL);
    if (store && finalizer.callback)
        ((BackingStore *)store)->deleter_context = finalization_new(env, finalizer, size);
    vt_value buffer = buffer_over(env->isolate, store);
    if (!buffer)
        return NULL;
    as_buffer((Value){buffer->bits})->is_pinned = true;
    if (!finalizer.data)
        vt_buffer_detach(env->isolate, buffer);
    else if (finalizer.callback)
        env_detach_at_end(env, buffer);
    return buffer;
}

napi_status napi_create_external_arraybuffer(napi_env env, void *bytes, size_t size, napi_finalize finalize,
                                             void *hint, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    return env_give(env, external_buffer_new(env, size, (Finalizer){finalize, bytes, hint}), result);
}

typedef struct {
    node_api_noenv_finalize finalize;
    void *hint;
} SharedOwner;

static void release_shared_bytes(void *bytes, size_t size, void *data)
{
    SharedOwner *owner = data;
    if (owner->finalize)
        owner->finalize(bytes, owner->hint);
    free(owner);
}

napi_status node_api_create_external_sharedarraybuffer(napi_env env, void *bytes, size_t size,
                                                       node_api_noenv_finalize finalize, void *hint,
                                                       napi_value *result)
{
    ENV_ENTER_SCRIPT(result && (bytes || size == 0));
    SharedOwner *owner = malloc(sizeof *owner);
    vt_store *store = owner ? vt_store_wrap(bytes, size, true, release_shared_bytes, owner) : NULL;
    if (store)
        *owner = (SharedOwner){finalize, hint};
    else
        free(owner);
    return env_give(env, buffer_over(isolate, store), result);
}

napi_status napi_get_arraybuffer_info(napi_env env, napi_value buffer, void **bytes, size_t *size)
{
    ENV_CHECK(buffer && as_buffer(value_of(buffer)));
    SET_OPTIONAL(bytes, bytes_of(env, local(buffer)));
    SET_OPTIONAL(size, vt_buffer_size(local(buffer)));
    return env_status(env, napi_ok);
}

napi_status napi_detach_arraybuffer(napi_env env, napi_value value)
{
    ENV_CHECK(value);
    REQUIRE(is_array_buffer(value), napi_arraybuffer_expected);
    const ArrayBuffer *buffer = as_buffer(value_of(value));
    REQUIRE(!buffer->is_pinned || !buffer->store || buffer->store->deleter == release_external_bytes,
            napi_detachable_arraybuffer_expected);
    vt_buffer_detach(env->isolate, local(value));
    return env_status(env, napi_ok);
}

napi_status napi_is_detached_arraybuffer(napi_env env, napi_value value, bool *result)
{
    ENV_CHECK(value && result);
    *result = is_array_buffer(value) && as_buffer(value_of(value))->is_detached;
    return env_status(env, napi_ok);
}

static bool fits(napi_value buffer, size_t offset, size_t length, unsigned shift)
{
    size_t size = vt_buffer_size(local(buffer));
    return offset <= size && length <= (size - offset) >> shift;
}

static napi_status refuse_range(napi_env env, const char *code, const char *message, napi_status status)
{
    napi_throw_range_error(env, code, message);
    return env_status(env, status);
}

// Unlike the constructors it accepts a detached buffer. The caller has checked the range.
static vt_value view_new(napi_env env, vt_view_type type, napi_value target, size_t offset, size_t length)
{
    API_ENTER(env->isolate);
    ArrayBuffer *buffer = as_buffer(value_of(target));
    return wrap(iso, from_cell(type == VT_DATA_VIEW_TYPE
                                   ? data_view_over(iso, buffer, offset, length)
                                   : typed_array_over(iso, (ElementType)type, buffer, offset, length)));
}

napi_status napi_create_typedarray(napi_env env, napi_typedarray_type type, size_t length, napi_value buffer,
                                   size_t offset, napi_value *result)
{
    ENV_ENTER_SCRIPT(buffer && result && as_buffer(value_of(buffer)) && type < ARRAY_LENGTH(array_types));
    unsigned shift = element_shift((ElementType)array_types[type].type);
    if (offset % (1U << shift)) {
        char message[80];
        snprintf(message, sizeof message, "start offset of %s should be a multiple of %u",
                 array_types[type].name, 1U << shift);
        return refuse_range(env, "ERR_NAPI_INVALID_TYPEDARRAY_ALIGNMENT", message, napi_generic_failure);
    }
    if (!fits(buffer, offset, length, shift))
        return refuse_range(env, "ERR_NAPI_INVALID_TYPEDARRAY_LENGTH", "Invalid typed array length",
                            napi_generic_failure);
    return env_give(env, view_new(env, array_types[type].type, buffer, offset, length), result);
}

napi_status napi_create_dataview(napi_env env, size_t size, napi_value buffer, size_t offset,
                                 napi_value *result)
{
    ENV_ENTER_SCRIPT(buffer && result && as_buffer(value_of(buffer)));
    if (!fits(buffer, offset, size, 0))
        return refuse_range(env, "ERR_NAPI_INVALID_DATAVIEW_ARGS",
                            "byte_offset + byte_length should be less than or equal to the size in bytes of "
                            "the array passed in",
                            napi_pending_exception);
    return env_give(env, view_new(env, VT_DATA_VIEW_TYPE, buffer, offset, size), result);
}

static NOINLINE void move_bytes_out(napi_env env, TypedArray *view)
{
    ENV_ATTEMPT();
    API_ENTER(isolate);
    array_buffer_store(iso, view_buffer(iso, view));
}

// Each pointer may be null.
static vt_view_info describe_view(napi_env env, napi_value value, void **bytes, napi_value *buffer,
                                  size_t *offset)
{
    TypedArray *view = as_pointer(value_of(value));
    if ((bytes || buffer) && (!view->buffer || view->buffer->bytes))
        move_bytes_out(env, view);
    vt_view_info info = vt_view_describe(local(value));
    SET_OPTIONAL(bytes, array_buffer_length(view->buffer) ? info.bytes : NULL);
    SET_OPTIONAL(buffer, vt_value_to_napi(wrap(engine_of(env), from_cell(view->buffer))));
    SET_OPTIONAL(offset, info.byte_offset);
    return info;
}

napi_status napi_get_typedarray_info(napi_env env, napi_value array, napi_typedarray_type *type,
                                     size_t *length, void **bytes, napi_value *buffer, size_t *offset)
{
    ENV_CHECK(array && is_typed_array(array));
    vt_view_info info = describe_view(env, array, bytes, buffer, offset);
    SET_OPTIONAL(length, info.length);
    for (size_t i = 0; type && i < ARRAY_LENGTH(array_types); i++) {
        if (array_types[i].type == info.type)
            *type = (napi_typedarray_type)i;
    }
    return env_status(env, napi_ok);
}

napi_status napi_get_dataview_info(napi_env env, napi_value view, size_t *size, void **bytes,
                                   napi_value *buffer, size_t *offset)
{
    ENV_CHECK(view && is_data_view(view));
    vt_view_info info = describe_view(env, view, bytes, buffer, offset);
    SET_OPTIONAL(size, info.byte_length);
    return env_status(env, napi_ok);
}

napi_status napi_is_buffer(napi_env env, napi_value value, bool *result)
{
    ENV_CHECK(value && result);
    *result = is_typed_array(value) || is_data_view(value);
    return env_status(env, napi_ok);
}

napi_status napi_get_buffer_info(napi_env env, napi_value view, void **bytes, size_t *size)
{
    ENV_CHECK(view && (is_typed_array(view) || is_data_view(view)));
    vt_view_info info = describe_view(env, view, bytes, NULL, NULL);
    SET_OPTIONAL(size, info.byte_length);
    return env_status(env, napi_ok);
}

// Null unless `o` has an object there. Runs no script.
static Object *peek_object(Isolate *iso, Object *o, Key key)
{
    Value value = o ? object_peek(iso, o, key) : VALUE_HOLE;
    return !is_hole(value) && is_object(value) ? as_object(value) : NULL;
}

// A Uint8Array, of the global class `Buffer` if a script or the host has derived one from it.
static vt_value node_buffer_new(napi_env env, vt_value buffer, size_t offset, size_t size)
{
    if (!buffer)
        return NULL;
    vt_value view = view_new(env, VT_UINT8_ARRAY, vt_value_to_napi(buffer), offset, size);
    API_ENTER(env->isolate);
    Object *prototype = peek_object(iso, peek_object(iso, iso->realm->global, KEY(Buffer)), KEY(prototype));
    if (prototype && is_intrinsic(iso, object_prototype(prototype), INTRINSIC_Uint8ArrayPrototype))
        object_change_prototype(iso, UNWRAP_OBJECT(view), prototype);
    return view;
}

napi_status napi_create_buffer(napi_env env, size_t size, void **bytes, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    vt_value buffer = vt_buffer_new(isolate, size);
    REQUIRE_OK(give_buffer(env, buffer, bytes, NULL));
    return env_give(env, node_buffer_new(env, buffer, 0, size), result);
}

napi_status napi_create_buffer_copy(napi_env env, size_t size, const void *source, void **bytes,
                                    napi_value *result)
{
    ENV_ENTER_SCRIPT(result && (source || size == 0));
    vt_value buffer = vt_buffer_new(isolate, size);
    if (buffer && size > 0)
        memcpy(as_buffer((Value){buffer->bits})->data, source, size);
    REQUIRE_OK(give_buffer(env, buffer, bytes, NULL));
    return env_give(env, node_buffer_new(env, buffer, 0, size), result);
}

napi_status napi_create_external_buffer(napi_env env, size_t size, void *bytes, napi_finalize finalize,
                                        void *hint, napi_value *result)
{
    ENV_ENTER_SCRIPT(result);
    vt_value buffer = external_buffer_new(env, size, (Finalizer){finalize, bytes, hint});
    return env_give(env, node_buffer_new(env, buffer, 0, bytes ? size : 0), result);
}

napi_status node_api_create_buffer_from_arraybuffer(napi_env env, napi_value buffer, size_t offset,
                                                    size_t size, napi_value *result)
{
    ENV_ENTER_SCRIPT(buffer && result && is_array_buffer(buffer));
    if (!fits(buffer, offset, size, 0))
        return refuse_range(env, "ERR_OUT_OF_RANGE", "The byte offset + length is out of range", napi_ok);
    return env_give(env, node_buffer_new(env, local(buffer), offset, size), result);
}
