// verify.c: checks the heap's invariants before a collection relies on them.
#include <stdio.h>

#include "heap/state.h"

// Read as a pointer it faults, and as a header it is no cell.
enum { POISON_BYTE = 0xDB };

typedef struct {
    Marker marker;
    Cell *owner; // null for the roots
    Block *owner_block;
} Verifier;

static void describe_cell(const char *role, const Cell *cell)
{
    fprintf(stderr, "  %s %p: kind %u, subkind %u, gc %#x\n", role, (void *)cell, cell->kind, cell->subkind,
            cell->gc);
}

static COLD _Noreturn void fail(const Verifier *verifier, const void *slot, const Cell *target,
                                const char *what)
{
    fprintf(stderr, "heap verification failed in %s:\n", verifier->owner ? "a cell" : "the roots");
    if (verifier->owner)
        describe_cell("owner", verifier->owner);
    if (slot)
        fprintf(stderr, "  slot %p (offset %td) holds %p\n", slot, (intptr_t)slot - (intptr_t)verifier->owner,
                (void *)target);
    if (target)
        describe_cell("target", target);
    fatal_error(__FILE__, __LINE__, what);
}

static bool will_be_traced(const Verifier *verifier, const void *slot)
{
    const Block *block = verifier->owner_block;
    if (!verifier->owner || !(verifier->owner->gc & GC_CLEAN))
        return true;
    if (!block->is_remembered)
        return false;
    size_t offset = (uintptr_t)slot - (uintptr_t)verifier->owner;
    return offset >= block->cell_size || block_cards(block)[offset / CARD_SIZE];
}

static void verify_reference(Marker *marker, const void *slot, Cell *target)
{
    Verifier *verifier = (Verifier *)marker;
    const HeapState *state = marker->heap->state;
    marker->work++;
    if (find_cell(state, (uintptr_t)target) != target) {
        if (space_find_mapping(&state->space, (uintptr_t)target))
            fail(verifier, slot, target, "reference to a dead cell, or into a cell");
        if (!(target->gc & GC_STATIC))
            fail(verifier, slot, target, "reference to memory outside the heap");
    } else if (!(target->gc & GC_OLD) && !will_be_traced(verifier, slot)) {
        fail(verifier, slot, target, "missed write barrier");
    }
}

static void verify_block(Block *block, void *context)
{
    Verifier *verifier = context;
    Heap *heap = verifier->marker.heap;
    unsigned epoch = heap->state->epoch;
    verifier->owner_block = block;
    verifier->marker.work += block->cells_end / block->cell_size / 4;
    for (char *cell = block_cells(block); cell < block_cells_end(block); cell += block->cell_size) {
        if (!block_has_cell(block, cell, epoch))
            continue;
        verifier->owner = (Cell *)cell;
        uint8_t expected = is_marked(cell, epoch) ? epoch_bit(epoch) : 0;
        if ((verifier->owner->gc & ~(expected ? GC_CLEAN : 0)) != expected)
            fail(verifier, NULL, NULL, "a cell's `gc` byte was overwritten");
        heap->client->trace_cell(verifier->owner, &verifier->marker.tracer);
    }
}

size_t verify_heap(Heap *heap)
{
    Verifier verifier = {.marker = {.inspect = verify_reference, .heap = heap}};
    heap->client->trace_roots(heap, &verifier.marker.tracer);
    space_for_each_block(&heap->state->space, verify_block, &verifier);
    return verifier.marker.work;
}

void poison_dead_cells(Block *block, const char *end, unsigned epoch)
{
    for (char *cell = block_cells(block); cell < end; cell += block->cell_size)
        if (!is_marked(cell, epoch))
            memset(cell, POISON_BYTE, block->cell_size);
}
