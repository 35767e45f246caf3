// inspect.c: a cell's size and references, for those who copy cells.
#include "heap/inspect.h"

#include "heap/state.h"

size_t heap_cell_size(const Heap *heap, const void *cell)
{
    const Block *block = space_find_block(&heap->state->space, (uintptr_t)cell);
    return block ? block->cell_size : 0;
}

typedef struct {
    Marker marker;
    void (*visit)(void *context, const void *slot);
    void *context;
} Visitor;

static void pass_on(Marker *marker, const void *slot, Cell *target)
{
    const Visitor *visitor = (Visitor *)marker;
    visitor->visit(visitor->context, slot);
}

void heap_visit_references(Heap *heap, Cell *cell, void (*visit)(void *context, const void *slot),
                           void *context)
{
    Visitor visitor = {{.inspect = pass_on, .heap = heap}, visit, context};
    heap->client->trace_cell(cell, &visitor.marker.tracer);
}
