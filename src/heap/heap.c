// heap.c: a heap's life, and the steps of a collection.
//
// A young collection looks only at the blocks allocated in since the last one.
#include <stdio.h>

#include "base/os.h"
#include "heap/state.h"

// A block with less than this share free is left alone: its runs would be too short to pay for the search.
enum { REUSE_DIVISOR = 8 };

static bool reclaim(Guard *guard, size_t size)
{
    Heap *heap = guard->reclaimer;
    if (heap->state->is_collecting)
        return false;
    heap_collect(heap, COLLECT_YOUNG);
    if (guard->memory_used + size > guard->memory_limit)
        heap_collect(heap, COLLECT_FULL);
    return guard->memory_used + size <= guard->memory_limit;
}

bool heap_init(Heap *heap, Guard *guard, const HeapClient *client, HeapOptions options)
{
    HeapState *state = guard_alloc(guard, sizeof(HeapState));
    *state = (HeapState){.work_guard = GUARD_UNLIMITED};
    if (!space_init(&state->space, &state->work_guard)) {
        guard_free(guard, state, sizeof(HeapState));
        return false;
    }
    *heap = (Heap){.guard = guard, .client = client, .options = options, .state = state};
    guard->reclaim = reclaim;
    guard->reclaimer = heap;
    pacer_init(heap);
    return true;
}

static void finalize_all(Heap *heap, CellList *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        heap->client->finalize(heap, list->items[i]);
    VECTOR_FREE(heap->guard, list);
}

void heap_destroy(Heap *heap)
{
    HeapState *state = heap->state;
    state->is_collecting = true;
    finalize_all(heap, &state->young_finalizable);
    finalize_all(heap, &state->old_finalizable);
    VECTOR_FREE(&state->work_guard, &state->remembered);
    VECTOR_FREE(&state->work_guard, &state->mark_stack);
    guard_refund(heap->guard, state->space.block_bytes);
    space_destroy(&state->space, state->statistics.young_collections || state->statistics.full_collections);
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

static uint32_t count_marks(const Block *block, unsigned epoch)
{
    const uint64_t *words = mark_word(block, epoch);
    uint32_t count = 0;
    for (uint32_t i = 0, end = mark_word_count(block); i < end; i++)
        if (words[i])
            count += (uint32_t)__builtin_popcountll(words[i]);
    return count;
}

// Frees the block if it is empty, or offers its free cells to the allocator.
static void sort_block(Heap *heap, Block *block)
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
    if (free_bytes >= block->size / REUSE_DIVISOR) {
        SizeClass *class = &state->classes[block->size_class];
        block->next = class->with_room;
        class->with_room = block;
    }
}

static void sort_young_blocks(Heap *heap)
{
    for (Block *block = heap->state->young_blocks, *next; block; block = next) {
        next = block->next;
        if (heap->options.verify)
            poison_dead_cells(block, (char *)block + block->allocated_end, heap->state->epoch);
        sort_block(heap, block);
    }
}

static void sort_block_of_new_epoch(Block *block, void *context)
{
    Heap *heap = context;
    if (block->old_count)
        memset(mark_word(block, !heap->state->epoch), 0, mark_word_count(block) * sizeof(uint64_t));
    if (heap->options.verify)
        poison_dead_cells(block, block_cells_end(block), heap->state->epoch);
    sort_block(heap, block);
}

static void sort_all_blocks(Heap *heap)
{
    HeapState *state = heap->state;
    state->epoch = !state->epoch;
    for (unsigned i = 0; i < CLASS_COUNT; i++)
        state->classes[i].with_room = NULL;
    space_for_each_block(&state->space, sort_block_of_new_epoch, heap);
}

static void record_collection(Heap *heap, Collection collection, size_t young_bytes, uint64_t pause)
{
    HeapState *state = heap->state;
    HeapStatistics *statistics = &state->statistics;
    statistics->allocated_bytes += young_bytes;
    statistics->young_collections += collection == COLLECT_YOUNG;
    statistics->full_collections += collection == COLLECT_FULL;
    statistics->pause_nanoseconds += pause;
    statistics->longest_pause_nanoseconds = MAX(statistics->longest_pause_nanoseconds, pause);
    if (heap->options.trace)
        fprintf(stderr, "[gc] %-5s %8.3f ms  allocated %zu KB  live %zu KB  blocks %zu KB  counted %zu KB\n",
                collection == COLLECT_FULL ? "full" : "young", (double)pause / 1e6, young_bytes / 1024,
                state->old_bytes / 1024, state->space.block_bytes / 1024, heap->guard->memory_used / 1024);
}

void heap_collect(Heap *heap, Collection collection)
{
    HeapState *state = heap->state;
    CHECK(!state->is_collecting);
    state->is_collecting = true;
    uint64_t start = os_monotonic_nanoseconds();
    size_t young_bytes = state->pacer.young_bytes;

    close_runs(heap);
    size_t work = heap->options.verify ? verify_heap(heap) : 0;
    work += mark_live_cells(heap, collection);
    run_finalizers(heap, collection);
    if (collection == COLLECT_FULL)
        sort_all_blocks(heap);
    else
        sort_young_blocks(heap);
    state->young_blocks = NULL;
    pacer_update(heap, collection, work);
    if (collection == COLLECT_FULL)
        space_trim(&state->space, pacer_expected_growth(heap));

    record_collection(heap, collection, young_bytes, os_monotonic_nanoseconds() - start);
    state->is_collecting = false;
}

void heap_shrink(Heap *heap)
{
    HeapState *state = heap->state;
    heap_collect(heap, COLLECT_FULL);
    space_trim(&state->space, 0);
    VECTOR_FREE(&state->work_guard, &state->remembered);
    VECTOR_FREE(&state->work_guard, &state->mark_stack);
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
