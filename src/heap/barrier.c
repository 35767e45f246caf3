// barrier.c: the write barrier's slow paths, which fill the remembered set.
//
// The set holds marked cells that may refer to unmarked ones, for young collections and incremental marking
// alike. A marked cell without GC_CLEAN is in the set and will be traced whole. A large cell can also be in
// the set while it keeps GC_CLEAN, so that further stores come here too; then only its dirty cards are
// traced.
#include "heap/state.h"

static void remember(HeapState *state, Cell *owner, Block *large_block)
{
    if (!(owner->gc & state->live_bit)) {
        owner->gc &= ~GC_CLEAN; // marking has yet to reach it, and will trace it whole
        return;
    }
    if (large_block) {
        if (large_block->is_remembered)
            return;
        large_block->is_remembered = true;
    }
    VECTOR_PUSH(&state->work_guard, &state->remembered, owner);
}

void heap_record_cell(Heap *heap, Cell *owner)
{
    owner->gc &= ~GC_CLEAN;
    remember(heap->state, owner, large_block_of(owner));
}

void heap_record_slot(Heap *heap, Cell *owner, const void *slot)
{
    Block *block = large_block_of(owner);
    size_t offset = (uintptr_t)slot - (uintptr_t)owner;
    if (block && offset < block->cell_size)
        block_cards(block)[offset / CARD_SIZE] = 1;
    else
        owner->gc &= ~GC_CLEAN;
    remember(heap->state, owner, block);
}

void heap_record_range(Heap *heap, Cell *owner, const void *from, const void *to)
{
    if (from == to)
        return;
    Block *block = large_block_of(owner);
    size_t first = (uintptr_t)from - (uintptr_t)owner, last = (uintptr_t)to - 1 - (uintptr_t)owner;
    if (block && first <= last && last < block->cell_size)
        memset(block_cards(block) + first / CARD_SIZE, 1, last / CARD_SIZE - first / CARD_SIZE + 1);
    else
        owner->gc &= ~GC_CLEAN;
    remember(heap->state, owner, block);
}

void remember_all_cards(HeapState *state, Block *block)
{
    memset(block_cards(block), 1, card_count(block->cell_size));
    remember(state, (Cell *)block_cells(block), block);
}
