// outside.h: pacing and reuse of large pieces of outside memory.
#pragma once

#include "heap/heap.h"

// Runs now the collection that `size` more bytes would make due. Call it before making the cells that will
// own them: those then stay young, and the memory that dead owners give up is reused while it is warm.
void heap_expect_outside_allocation(Heap *heap, size_t size);

// Offers memory from malloc for reuse. If this gives true, the heap owns it.
MUST_USE bool heap_keep_spare(Heap *heap, void *memory, size_t size);
// Memory of exactly this size that holds anything, for the caller to free; or null.
void *heap_take_spare(Heap *heap, size_t size);
