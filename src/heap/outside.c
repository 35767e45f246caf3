// outside.c: keeps the memory of buffers that died in one collection until the next.
//
// Freeing many at once makes malloc give their pages back, and the buffers that follow then fault them in
// again.
#include "heap/outside.h"

#include <stdlib.h>

#include "heap/state.h"

// Spares are in no account, so they are held to a small share of the limit.
enum { MIN_SPARE_SIZE = 16 * 1024, MAX_SPARE_BYTES = 8 * 1024 * 1024, LIMIT_DIVISOR = 16 };

bool heap_keep_spare(Heap *heap, void *memory, size_t size)
{
    Spares *spares = &heap->state->spares;
    size_t most = MIN(MAX_SPARE_BYTES, heap->guard->memory_limit / LIMIT_DIVISOR);
    if (size < MIN_SPARE_SIZE || spares->count == MAX_SPARES || spares->bytes + size > most)
        return false;
    spares->items[spares->count++] = (Spare){memory, size};
    spares->bytes += size;
    return true;
}

void *heap_take_spare(Heap *heap, size_t size)
{
    Spares *spares = &heap->state->spares;
    for (uint32_t i = size < MIN_SPARE_SIZE ? 0 : spares->count; i--;) {
        Spare spare = spares->items[i];
        if (spare.size == size) {
            spares->items[i] = spares->items[--spares->count];
            spares->bytes -= size;
            return spare.memory;
        }
    }
    return NULL;
}

void free_spares(Spares *spares)
{
    while (spares->count)
        free(spares->items[--spares->count].memory);
    spares->bytes = 0;
}
