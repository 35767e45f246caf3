// heap.c: a heap's life, and the steps of a collection.
//
// A young collection looks only at the blocks allocated in since the last one.
#include <stdio.h>

#include "base/os.h"
#include "base/reserve.h"
#include "heap/state.h"

// A block with less than this share free is left alone: its runs would be too short to pay for the search.
enum { REUSE_DIVISOR = 8 };
// So is one with fewer free bytes than this for each old cell, while the pacer can spare the memory.
// Scattered survivors would otherwise pile up in the same few blocks, and send most allocations to the slow
// path.
enum { GOOD_RUN_SIZE = 512 };

// The share of the limit that finalizers must free for malloc to be trimmed.
enum { TRIM_DIVISOR = 8 };

#define ALL_WORK (SIZE_MAX / 4)

static bool reclaim(Guard *guard, size_t size)
{
    Heap *heap = guard->reclaimer;
    if (heap->state->is_collecting || heap->collection_holds || is_terminated(heap))
        return false;
    if (heap->state->marking)
        collect_incrementally(heap, ALL_WORK);
    else
        heap_collect(heap, COLLECT_YOUNG);
    if (guard->memory_used + size > guard->memory_limit && !is_terminated(heap))
        collect_incrementally(heap, ALL_WORK);
    return guard->memory_used + size <= guard->memory_limit;
}

bool heap_init(Heap *heap, Guard *guard, const HeapClient *client, HeapOptions options)
{
    HeapState *state = guard_alloc(guard, sizeof(HeapState));
    *state = (HeapState){.work_guard = GUARD_UNLIMITED, .live_bit = epoch_bit(0)};
    if (!space_init(&state->space, &state->work_guard, guard)) {
        guard_free(guard, state, sizeof(HeapState));
        return false;
    }
    *heap = (Heap){.guard = guard, .client = client, .options = options, .state = state};
    guard->reclaim = reclaim;
    guard->reclaimer = heap;
    pacer_init(heap);
    reserve_restore();
    return true;
}

static void finalize_all(Heap *heap, CellList *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        heap->client->finalize(heap, list->items[i]);
    VECTOR_FREE(heap->guard, list);
}

static void free_full_marking(HeapState *state)
{
    marking_free(state->marking);
    guard_free(&state->work_guard, state->marking, sizeof(Marker));
    state->marking = NULL;
}

void heap_destroy(Heap *heap)
{
    HeapState *state = heap->state;
    bool has_marks =
        state->marking || state->statistics.young_collections || state->statistics.full_collections;
    if (state->marking)
        free_full_marking(state);
    state->is_collecting = true;
    finalize_all(heap, &state->young_finalizable);
    finalize_all(heap, &state->old_finalizable);
    free_spares(&state->spares);
    VECTOR_FREE(&state->work_guard, &state->remembered);
    guard_refund(heap->guard, state->space.block_bytes);
    space_destroy(&state->space, has_marks);
    guard_free(heap->guard, state, sizeof(HeapState));
    heap->guard->reclaim = NULL;
    heap->state = NULL;
}

void heap_add_finalizer(Heap *heap, Cell *cell)
{
    VECTOR_PUSH(heap->guard, &heap->state->young_finalizable, cell);
}

static void finalize_dead(Heap *heap, CellList *list)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        Cell *cell = list->items[i];
        if (heap_is_live(heap, cell))
            list->items[kept++] = cell;
        else
            heap->client->finalize(heap, cell);
    }
    list->count = kept;
}

static void run_finalizers(Heap *heap, Collection collection)
{
    HeapState *state = heap->state;
    if (collection == COLLECT_FULL)
        finalize_dead(heap, &state->old_finalizable);
    finalize_dead(heap, &state->young_finalizable);
    while (state->young_finalizable.count)
        VECTOR_PUSH(heap->guard, &state->old_finalizable, VECTOR_POP(&state->young_finalizable));
}

static uint32_t mark_word_count(const Block *block)
{
    return block->size_class == LARGE_CLASS ? 1 : block->size / UNIT_SIZE;
}

// The baseline instruction set has no instruction for this, and the library's function is slow.
static uint32_t count_bits(uint64_t word)
{
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

static uint32_t count_marks(const Block *block, unsigned epoch)
{
    const uint64_t *words = mark_word(block, epoch);
    uint32_t count = 0;
    for (uint32_t i = 0, end = mark_word_count(block); i < end; i++)
        count += count_bits(words[i]);
    return count;
}

// Frees the block if it is empty, or offers its free cells to the allocator.
static void sort_block(Heap *heap, Block *block, Collection collection)
{
    HeapState *state = heap->state;
    uint32_t count = count_marks(block, state->epoch);
    state->old_bytes += ((size_t)count - block->old_count) * block->cell_size;
    block->old_count = count;
    block->allocated_end = 0;
    if (!count) {
        guard_refund(heap->guard, block->size);
        space_release_block(&state->space, block);
        return;
    }
    uint32_t free_bytes = block->cells_end - (uint32_t)sizeof(Block) - count * block->cell_size;
    bool is_fragmented = free_bytes / count < GOOD_RUN_SIZE;
    if (free_bytes < block->size / REUSE_DIVISOR ||
        (collection == COLLECT_YOUNG && is_fragmented && pacer_set_aside(heap, free_bytes)))
        return;
    SizeClass *class = &state->classes[block->size_class];
    Block **list = is_fragmented ? &class->fragmented : &class->with_room;
    block->next = *list;
    *list = block;
}

static void sort_young_blocks(Heap *heap)
{
    for (Block *block = heap->state->young_blocks, *next; block; block = next) {
        next = block->next;
        if (heap->options.verify)
            poison_dead_cells(block, (char *)block + block->allocated_end, heap->state->epoch);
        sort_block(heap, block, COLLECT_YOUNG);
    }
}

static void sort_block_of_new_epoch(Block *block, void *context)
{
    Heap *heap = context;
    if (block->old_count)
        memset(mark_word(block, !heap->state->epoch), 0, mark_word_count(block) * sizeof(uint64_t));
    if (heap->options.verify)
        poison_dead_cells(block, block_cells_end(block), heap->state->epoch);
    sort_block(heap, block, COLLECT_FULL);
}

static void sort_all_blocks(Heap *heap)
{
    HeapState *state = heap->state;
    state->epoch = !state->epoch;
    for (unsigned i = 0; i < CLASS_COUNT; i++)
        state->classes[i].with_room = state->classes[i].fragmented = NULL;
    space_for_each_block(&state->space, sort_block_of_new_epoch, heap);
}

// Gives the time.
static uint64_t start_pause(Heap *heap)
{
    CHECK(!heap->state->is_collecting);
    heap->state->is_collecting = true;
    note_run_positions(heap);
    return os_monotonic_nanoseconds();
}

static void end_pause(Heap *heap, uint64_t start, const char *what)
{
    HeapState *state = heap->state;
    uint64_t pause = os_monotonic_nanoseconds() - start;
    state->statistics.pause_nanoseconds += pause;
    state->statistics.longest_pause_nanoseconds = MAX(state->statistics.longest_pause_nanoseconds, pause);
    state->is_collecting = false;
    if (heap->options.trace)
        fprintf(stderr,
                "[gc] %-5s %8.3f ms  old %zu KB  blocks %zu KB  counted %zu KB  young budget %zu KB\n", what,
                (double)pause / 1e6, state->old_bytes / 1024, state->space.block_bytes / 1024,
                heap->guard->memory_used / 1024, state->pacer.young_budget / 1024);
}

static size_t verify_if_asked(Heap *heap) { return heap->options.verify ? verify_heap(heap) : 0; }

// All that follows marking.
static void free_dead_cells(Heap *heap, Marker *marker)
{
    HeapState *state = heap->state;
    marking_finish(marker);
    size_t used = heap->guard->memory_used;
    free_spares(&state->spares);
    run_finalizers(heap, marker->collection);
    // Cells cannot use what malloc keeps, so the process could otherwise grow to twice the limit.
    if (heap->guard->memory_used + heap->guard->memory_limit / TRIM_DIVISOR < used &&
        marker->collection == COLLECT_FULL)
        os_trim_malloc();
    close_runs(heap);
    if (marker->collection == COLLECT_FULL)
        sort_all_blocks(heap);
    else
        sort_young_blocks(heap);
    state->young_blocks = NULL;
    state->statistics.allocated_bytes += state->pacer.young_bytes;
}

static void tell_client(Heap *heap, Collection collection, bool has_ended)
{
    if (heap->client->note_collection)
        heap->client->note_collection(heap, collection, has_ended);
}

static void collect_young(Heap *heap)
{
    tell_client(heap, COLLECT_YOUNG, false);
    uint64_t start = start_pause(heap);
    size_t work = verify_if_asked(heap);
    Marker marker;
    marking_start(heap, &marker, COLLECT_YOUNG);
    marking_advance(&marker, ALL_WORK);
    free_dead_cells(heap, &marker);
    marking_free(&marker);
    heap->state->statistics.young_collections++;
    pacer_update(heap, COLLECT_YOUNG, work + marker.work);
    end_pause(heap, start, "young");
    tell_client(heap, COLLECT_YOUNG, true);
}

static void finish_full_collection(Heap *heap)
{
    HeapState *state = heap->state;
    free_dead_cells(heap, state->marking);
    // A barrier that was missed between the steps has now left a reference to a dead cell.
    size_t work = state->marking->work + verify_if_asked(heap);
    free_full_marking(state);
    state->statistics.full_collections++;
    pacer_update(heap, COLLECT_FULL, work);
    space_trim(&state->space, pacer_expected_growth(heap));
    // The collector may have spent it itself, where no charge would have told the script.
    if (reserve_is_in_use())
        guard_interrupt(heap->guard, INTERRUPT_OUT_OF_MEMORY);
    reserve_restore();
}

static void advance_full_collection(Heap *heap, size_t work, bool may_yield)
{
    HeapState *state = heap->state;
    if (!state->marking)
        tell_client(heap, COLLECT_FULL, false);
    uint64_t start = start_pause(heap);
    if (!state->marking) {
        verify_if_asked(heap);
        state->marking = guard_alloc(&state->work_guard, sizeof(Marker));
        marking_start(heap, state->marking, COLLECT_FULL);
    }
    state->marking->may_yield = may_yield;
    if (marking_advance(state->marking, MIN(work, ALL_WORK)))
        finish_full_collection(heap);
    end_pause(heap, start, state->marking ? "step" : "full");
    if (!state->marking)
        tell_client(heap, COLLECT_FULL, true);
}

void collect_incrementally(Heap *heap, size_t work) { advance_full_collection(heap, work, true); }

void heap_collect(Heap *heap, Collection collection)
{
    // This frees the young cells too, but keeps those that died after they were marked.
    bool was_marking = heap->state->marking;
    if (was_marking)
        advance_full_collection(heap, ALL_WORK, false);
    if (collection == COLLECT_FULL)
        advance_full_collection(heap, ALL_WORK, false);
    else if (!was_marking)
        collect_young(heap);
}

void heap_shrink(Heap *heap)
{
    HeapState *state = heap->state;
    heap_collect(heap, COLLECT_FULL);
    space_trim(&state->space, 0);
    free_spares(&state->spares);
    os_trim_malloc();
    VECTOR_FREE(&state->work_guard, &state->remembered);
}

HeapStatistics heap_statistics(const Heap *heap)
{
    const HeapState *state = heap->state;
    HeapStatistics statistics = state->statistics;
    statistics.cell_bytes = MIN(state->old_bytes + state->pacer.young_bytes, state->space.block_bytes);
    statistics.block_bytes = state->space.block_bytes;
    statistics.mapped_bytes = state->space.mapped_bytes;
    statistics.allocated_bytes += state->pacer.young_bytes;
    return statistics;
}

bool heap_owns(const Heap *heap, const Cell *cell)
{
    const Space *space = &heap->state->space;
    return chunk_of(cell) == space->first_chunk || space_find_mapping(space, (uintptr_t)cell) ||
           cell->gc & GC_STATIC;
}
