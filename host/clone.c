// clone.c: copies of values within an isolate (`structuredClone`) and between isolates (parcels).
#include <stdlib.h>

#include "host/support.h"

// What the bytes refer to by its index: the store of a buffer, or the source of a module.
typedef struct {
    vt_store *store;
    vt_wasm_source *source;
} Attachment;

struct vt_parcel {
    uint8_t *bytes;
    size_t size, transferred_size;
    Attachment *attachments; // transferred stores come first
    uint32_t transferred_count, attachment_count;
};

static void dispose_of_attachment(Attachment attachment)
{
    vt_store_dispose(attachment.store);
    vt_wasm_source_dispose(attachment.source);
}

static void throw_clone_error(vt_isolate *iso, vt_value message, void *data)
{
    vt_utf8 text = vt_to_utf8(iso, message);
    if (text.bytes)
        vt_host_throw_web_error(iso, WEB_DATA_CLONE_ERROR, text.bytes);
    vt_utf8_dispose(text);
}

// An empty one keeps a place.
static bool attach(vt_isolate *iso, vt_parcel *parcel, Attachment attachment)
{
    uint32_t count = parcel->attachment_count;
    bool is_full = !(count & (count - 1));
    Attachment *attachments = is_full
                                  ? realloc(parcel->attachments, (2 * (size_t)count + 1) * sizeof(Attachment))
                                  : parcel->attachments;
    if (!attachments) {
        dispose_of_attachment(attachment);
        vt_host_throw_web_error(iso, WEB_DATA_CLONE_ERROR, "Data cannot be cloned, out of memory.");
        return false;
    }
    parcel->attachments = attachments;
    attachments[parcel->attachment_count++] = attachment;
    return true;
}

static uint32_t share(vt_isolate *iso, vt_value object, void *data)
{
    vt_parcel *parcel = data;
    attach(iso, parcel,
           vt_kind_of(object) == VT_WASM_MODULE ? (Attachment){.source = vt_wasm_module_source(object)}
                                                : (Attachment){.store = vt_buffer_store(iso, object)});
    return parcel->attachment_count - 1;
}

static vt_value find_shared(vt_isolate *iso, uint32_t id, void *data)
{
    Attachment attachment = ((vt_parcel *)data)->attachments[id];
    return attachment.source ? vt_wasm_module_from_source(iso, attachment.source)
                             : vt_buffer_from_store(iso, attachment.store);
}

// An array of what is to be transferred.
static vt_value read_transfer_list(vt_isolate *iso, vt_value transfers)
{
    if (vt_is_object(transfers)) {
        vt_value iterate = vt_object_get(iso, transfers, vt_symbol_well_known(iso, "iterator"));
        if (!iterate ||
            (vt_is_undefined(iterate) && !(transfers = vt_object_get_named(iso, transfers, "transfer"))))
            return NULL;
    }
    return vt_is_undefined(transfers) || vt_is_null(transfers) ? vt_array_new(iso, 0, NULL)
                                                               : vt_array_from_iterable(iso, transfers);
}

static bool check_transfer_list(vt_isolate *iso, vt_value list)
{
    vt_value seen = vt_array_length(list) ? vt_set_new(iso) : NULL;
    for (uint32_t i = 0; i < vt_array_length(list); i++) {
        vt_value item = vt_object_get_index(iso, list, i);
        if (!vt_set_add(iso, seen, item))
            return false;
        unsigned flags = vt_kind_of(item) == VT_ARRAY_BUFFER ? vt_buffer_flags(item) : 0;
        const char *fault = !(flags & VT_BUFFER_DETACHABLE) ? "Found invalid object in transferList."
                            : flags & VT_BUFFER_DETACHED
                                ? "An ArrayBuffer is detached and could not be cloned."
                            : vt_collection_size(seen) == i ? "Transfer list contains duplicate ArrayBuffer."
                                                            : NULL;
        if (fault) {
            vt_host_throw_web_error(iso, WEB_DATA_CLONE_ERROR, fault);
            return false;
        }
    }
    return true;
}

static bool serialize_into(vt_isolate *iso, vt_parcel *parcel, vt_value value, vt_value list)
{
    vt_serializer *serializer =
        vt_serializer_new(iso, &(vt_serializer_options){.shared_buffer_id = share,
                                                        .wasm_module_id = share,
                                                        .throw_clone_error = throw_clone_error,
                                                        .data = parcel});
    bool ok = true;
    for (uint32_t i = 0; ok && i < parcel->transferred_count; i++) {
        vt_serializer_transfer_buffer(serializer, i, vt_object_get_index(iso, list, i));
        ok = attach(iso, parcel, (Attachment){0});
    }
    ok = ok && vt_serializer_write_value(serializer, value);
    parcel->bytes = vt_serializer_release(serializer, &parcel->size);
    vt_serializer_dispose(serializer);
    return ok;
}

static bool pack_into(vt_isolate *iso, vt_parcel *parcel, vt_value value, vt_value transfers)
{
    vt_value list = read_transfer_list(iso, transfers);
    if (!list || !check_transfer_list(iso, list))
        return false;
    parcel->transferred_count = vt_array_length(list);
    // A getter may detach a buffer meanwhile.
    if (!serialize_into(iso, parcel, value, list) || !check_transfer_list(iso, list))
        return false;
    for (uint32_t i = 0; i < parcel->transferred_count; i++) {
        vt_value buffer = vt_object_get_index(iso, list, i);
        parcel->attachments[i].store = vt_buffer_store(iso, buffer);
        parcel->transferred_size += vt_buffer_size(buffer);
        vt_buffer_detach(iso, buffer);
    }
    return true;
}

vt_parcel *vt_host_pack(vt_isolate *iso, vt_value value, vt_value transfers)
{
    vt_scope scope = vt_scope_open(iso);
    vt_parcel *parcel = calloc(1, sizeof(vt_parcel));
    if (!parcel) {
        vt_host_throw_web_error(iso, WEB_DATA_CLONE_ERROR, "Data cannot be cloned, out of memory.");
    } else if (!pack_into(iso, parcel, value, transfers)) {
        vt_parcel_dispose(parcel);
        parcel = NULL;
    }
    vt_scope_close(iso, scope);
    return parcel;
}

vt_value vt_host_unpack(vt_isolate *iso, vt_parcel *parcel)
{
    vt_scope scope = vt_scope_open(iso);
    vt_deserializer *deserializer = vt_deserializer_new(
        iso, parcel->bytes, parcel->size,
        &(vt_deserializer_options){
            .shared_buffer_from_id = find_shared, .wasm_module_from_id = find_shared, .data = parcel});
    for (uint32_t i = 0; i < parcel->transferred_count; i++)
        vt_deserializer_transfer_buffer(deserializer, i,
                                        vt_buffer_from_store(iso, parcel->attachments[i].store));
    vt_value value = vt_deserializer_read_value(deserializer);
    vt_deserializer_dispose(deserializer);
    return vt_scope_escape(iso, scope, value);
}

size_t vt_parcel_size(const vt_parcel *parcel)
{
    // Its bytes have room to grow, and malloc has overheads.
    enum { LEAST_ALLOCATED = 256 };
    return LEAST_ALLOCATED + parcel->size + parcel->transferred_size +
           parcel->attachment_count * sizeof(Attachment);
}

void vt_parcel_dispose(vt_parcel *parcel)
{
    if (!parcel)
        return;
    for (uint32_t i = 0; i < parcel->attachment_count; i++)
        dispose_of_attachment(parcel->attachments[i]);
    free(parcel->attachments);
    free(parcel->bytes);
    free(parcel);
}

static void structured_clone(vt_call *call)
{
    vt_parcel *parcel = vt_host_require_argument(call, "value")
                            ? vt_host_pack(call->isolate, call->arguments, vt_call_argument(call, 1))
                            : NULL;
    if (!parcel)
        return;
    vt_isolate_charge_memory(call->isolate, parcel->size);
    vt_call_return(call, vt_host_unpack(call->isolate, parcel));
    vt_isolate_refund_memory(call->isolate, parcel->size);
    vt_parcel_dispose(parcel);
}

bool vt_host_install_structured_clone(vt_isolate *iso)
{
    return vt_object_define_methods(iso, vt_host_global(iso), 1,
                                    &(vt_method){"structuredClone", 1, structured_clone}, NULL);
}
