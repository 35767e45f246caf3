// arena.h: bump allocation of memory that is freed all at once.
#pragma once

#include <string.h>

#include "base/guard.h"

typedef struct ArenaChunk ArenaChunk;

// `(Arena){.guard = guard}` is an empty arena.
typedef struct Arena {
    Guard *guard;
    char *cursor, *end;
    ArenaChunk *chunks;
    bool starts_small; // for arenas that last, of which there may be thousands
} Arena;

typedef struct {
    char *cursor, *end;
    ArenaChunk *chunks;
} ArenaMark;

void *arena_alloc_in_new_chunk(Arena *arena, size_t size);

// Aligned to 8 bytes. Cannot fail: see guard_charge().
static inline void *arena_alloc_uninitialized(Arena *arena, size_t size)
{
    size = ALIGN_UP(size, 8);
    if (UNLIKELY(size >= (uintptr_t)arena->end - (uintptr_t)arena->cursor))
        return arena_alloc_in_new_chunk(arena, size);
    void *memory = arena->cursor;
    arena->cursor += size;
    return memory;
}

static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_uninitialized(arena, size), 0, size);
}

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->cursor, arena->end, arena->chunks};
}

// Frees all that was allocated since `mark`.
void arena_rewind(Arena *arena, ArenaMark mark);
// Leaves the arena empty and usable.
void arena_free(Arena *arena);
