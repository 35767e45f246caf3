// outside.h: pacing for large pieces of outside memory.
#pragma once

#include "heap/heap.h"

// Runs now the collection that `size` more bytes would make due. Call it before making the cells that will
// own them: those then stay young, and the memory that dead owners give up is reused while it is warm.
void heap_expect_outside_allocation(Heap *heap, size_t size);
