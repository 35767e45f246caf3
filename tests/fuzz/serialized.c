// serialized.c: bytes are refused with an exception, or give a value that can be serialized again.
#include "target.h"

static vt_value read_host_object(vt_isolate *iso, vt_deserializer *deserializer, void *data)
{
    uint64_t size;
    double number;
    if (vt_deserializer_read_integer(deserializer, &size) && vt_deserializer_read_bytes(deserializer, size))
        vt_deserializer_read_double(deserializer, &number);
    return vt_object_new(iso);
}

static void read_and_write(vt_isolate *iso, const uint8_t *data, size_t size)
{
    vt_deserializer *deserializer = vt_deserializer_new(
        iso, data, size, &(vt_deserializer_options){.read_host_object = read_host_object});
    vt_deserializer_transfer_buffer(deserializer, 0, vt_buffer_new(iso, 16));
    vt_value value =
        vt_deserializer_read_header(deserializer) ? vt_deserializer_read_value(deserializer) : NULL;
    vt_deserializer_dispose(deserializer);
    if (!value)
        return;
    vt_serializer *serializer = vt_serializer_new(iso, NULL);
    vt_serializer_write_header(serializer);
    vt_serializer_write_value(serializer, value);
    vt_serializer_dispose(serializer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    with_isolate(read_and_write, data, size);
    return 0;
}
