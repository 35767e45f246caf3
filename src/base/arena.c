// arena.c: the chunks behind an arena.
#include "base/arena.h"

enum { SMALL_CHUNK_SIZE = 768, FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 64 * 1024 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    char data[];
};

void *arena_alloc_in_new_chunk(Arena *arena, size_t size)
{
    size_t chunk_size = arena->chunks         ? MIN(arena->chunks->size * 2, LARGEST_CHUNK_SIZE)
                        : arena->starts_small ? SMALL_CHUNK_SIZE
                                              : FIRST_CHUNK_SIZE;
    chunk_size = MAX(chunk_size, sizeof(ArenaChunk) + size);
    ArenaChunk *chunk = guard_alloc(arena->guard, chunk_size);
    chunk->previous = arena->chunks;
    chunk->size = chunk_size;
    arena->chunks = chunk;
    arena->cursor = chunk->data + size;
    arena->end = (char *)chunk + chunk_size;
    return chunk->data;
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->chunks != mark.chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        guard_free(arena->guard, chunk, chunk->size);
    }
    arena->cursor = mark.cursor;
    arena->end = mark.end;
}

void arena_free(Arena *arena) { arena_rewind(arena, (ArenaMark){0}); }
