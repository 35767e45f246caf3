// vector.c: how vectors grow.
#include "base/vector.h"

static uint32_t grown_capacity(uint32_t capacity, size_t needed)
{
    CHECK(needed <= UINT32_MAX);
    size_t doubled = MAX((size_t)capacity * 2, 4);
    return (uint32_t)MIN(MAX(doubled, needed), UINT32_MAX);
}

void *vector_grow(Guard *guard, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    *capacity = grown_capacity(*capacity, needed);
    return guard_realloc(guard, items, old_size, *capacity * item_size);
}

void *vector_grow_in_arena(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    size_t old_size = *capacity * item_size;
    *capacity = grown_capacity(*capacity, needed);
    void *grown = arena_alloc_uninitialized(arena, *capacity * item_size);
    return old_size ? memcpy(grown, items, old_size) : grown;
}
