// shared_bytes.c: the life of read-only memory that is shared.
#include "base/shared_bytes.h"

#include <stdlib.h>

#include "base/reserve.h"

SharedBytes *shared_bytes_new(const void *data, size_t size, void (*release)(void *data, size_t size))
{
    SharedBytes *bytes = realloc_with_reserve(NULL, sizeof *bytes);
    *bytes = (SharedBytes){.data = data, .size = size, .release = release, .references = 1};
    return bytes;
}

void shared_bytes_release(SharedBytes *bytes)
{
    if (--bytes->references)
        return;
    if (bytes->release)
        bytes->release((void *)bytes->data, bytes->size);
    free(bytes);
}
