// vector.h: growable arrays of any type, in an arena or in counted malloc memory.
//
// A zeroed vector is empty. The collector never scans one: lists of values use vm/value_list.h.
#pragma once

#include "base/arena.h"

#define VECTOR(Type)              \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

void *vector_grow(Guard *guard, void *items, uint32_t *capacity, size_t needed, size_t item_size);
void *vector_grow_in_arena(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define VECTOR_ITEM_SIZE(vector) sizeof(__typeof__(*(vector)->items))

#define VECTOR_RESERVE_WITH(grow, owner, vector, extra)                                               \
    do {                                                                                              \
        size_t needed_ = (size_t)(vector)->count + (extra);                                           \
        if (UNLIKELY(needed_ > (vector)->capacity))                                                   \
            (vector)->items =                                                                         \
                grow(owner, (vector)->items, &(vector)->capacity, needed_, VECTOR_ITEM_SIZE(vector)); \
    } while (0)

// The item is evaluated first, so computing it may push to the same vector.
#define VECTOR_PUSH_WITH(grow, owner, vector, ...)          \
    do {                                                    \
        __typeof__(*(vector)->items) item_ = (__VA_ARGS__); \
        VECTOR_RESERVE_WITH(grow, owner, vector, 1);        \
        (vector)->items[(vector)->count++] = item_;         \
    } while (0)

#define VECTOR_RESERVE(guard, vector, extra) VECTOR_RESERVE_WITH(vector_grow, guard, vector, extra)
#define VECTOR_PUSH(guard, vector, ...) VECTOR_PUSH_WITH(vector_grow, guard, vector, __VA_ARGS__)
#define VECTOR_FREE(guard, vector)                                                        \
    do {                                                                                  \
        guard_free(guard, (vector)->items, (vector)->capacity *VECTOR_ITEM_SIZE(vector)); \
        memset(vector, 0, sizeof(*(vector)));                                             \
    } while (0)

#define ARENA_RESERVE(arena, vector, extra) VECTOR_RESERVE_WITH(vector_grow_in_arena, arena, vector, extra)
#define ARENA_PUSH(arena, vector, ...) VECTOR_PUSH_WITH(vector_grow_in_arena, arena, vector, __VA_ARGS__)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
