// inspect.h: looking at single cells from outside a collection.
#pragma once

#include "heap/heap.h"

// The bytes that the cell takes up, or zero if the address is not in this heap.
size_t heap_cell_size(const Heap *heap, const void *cell);

// Calls `visit` for each slot of the cell that holds a reference, weak ones included. The cell may be a copy
// that lies outside the heap.
void heap_visit_references(Heap *heap, Cell *cell, void (*visit)(void *context, const void *slot),
                           void *context);
