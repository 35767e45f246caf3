// shared_bytes.h: read-only memory with a count of references, which any thread may hold.
#pragma once

#include <stdatomic.h>

#include "base/compiler.h"

typedef struct SharedBytes {
    const uint8_t *data;
    size_t size;
    void (*release)(void *data, size_t size); // may be null
    atomic_size_t references;
} SharedBytes;

// Gives one reference. Cannot fail.
SharedBytes *shared_bytes_new(const void *data, size_t size, void (*release)(void *data, size_t size));

static inline SharedBytes *shared_bytes_retain(SharedBytes *bytes)
{
    bytes->references++;
    return bytes;
}

void shared_bytes_release(SharedBytes *bytes);
