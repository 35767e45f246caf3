// mark.c: finds the live cells.
//
// Marking a cell makes it old. Its header says whether it is marked; the bitmap repeats that for the
// allocator, which must not touch dead cells. A full collection fills the other epoch's bitmap, so that the
// current one can still tell conservative scanning which cells exist.
//
// Scripts may run between the steps of a full collection. The barrier then remembers each marked cell that
// gets an unmarked one, and marking ends with a step that scans the roots and runs out of work.
#include "heap/state.h"

#if defined(__SANITIZE_ADDRESS__)
#define HAS_FAKE_STACKS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_FAKE_STACKS 1
#endif
#endif
#ifdef HAS_FAKE_STACKS
#include <sanitizer/asan_interface.h>
#endif

#define READS_ANY_STACK_WORD __attribute__((no_sanitize("address", "thread")))

enum {
    // A cell this large is traced through its cards, a slice at a time, which bounds both the step and the
    // stack.
    SLICE_SIZE = 16 * 1024,
    KEPT_STACK_CAPACITY = 16 * 1024,
};

typedef struct AwaitedValue {
    Cell *value;
    struct AwaitedValue *next;
} AwaitedValue;

static ALWAYS_INLINE uint64_t read_slot(const void *slot) { return *(const uint64_t *)slot; }

static ALWAYS_INLINE void mark(Tracer *tracer, Cell *cell)
{
    uint8_t gc = cell->gc;
    if (gc & tracer->live_bit)
        return;
    cell->gc = tracer->live_bit | GC_CLEAN | (gc & GC_AWAITED);
    *mark_word(cell, tracer->epoch) |= mark_bit(cell);
    VECTOR_PUSH(&tracer->heap->state->work_guard, &tracer->stack, cell);
}

// Starts to fetch `cell`, and marks one whose fetch started a while ago.
static ALWAYS_INLINE void reach(Tracer *tracer, Cell *cell)
{
    __builtin_prefetch(cell, 1);
    Cell **place = &tracer->arriving[tracer->reference_count++ % PREFETCH_DISTANCE];
    Cell *arrived = *place;
    *place = cell;
    if (arrived)
        mark(tracer, arrived);
}

static ALWAYS_INLINE void visit_slot(Tracer *tracer, const void *slot)
{
    uint64_t word = read_slot(slot);
    if (!is_reference(word))
        return;
    if (UNLIKELY(tracer->inspect))
        tracer->inspect(tracer, slot, (Cell *)word);
    else
        reach(tracer, (Cell *)word);
}

void trace_slot(Tracer *tracer, const void *slot) { visit_slot(tracer, slot); }

static NOINLINE void reach_awaited_values(Tracer *tracer, Cell *key)
{
    key->gc &= ~GC_AWAITED;
    AwaitedValue *list = (AwaitedValue *)*word_map_find(&tracer->awaited_keys, (uintptr_t)key);
    for (; list; list = list->next)
        reach(tracer, list->value);
}

void trace_slots(Tracer *tracer, const void *first_slot, size_t count)
{
    const uint64_t *slots = first_slot;
    tracer->slot_count += count;
    for (size_t i = 0; i < count; i++)
        visit_slot(tracer, slots + i);
}

static void mark_ambiguous_word(Tracer *tracer, uintptr_t word)
{
    Cell *cell = find_cell(tracer->heap->state, word);
    if (cell)
        mark(tracer, cell);
    // A loop may keep nothing but a pointer just past the end.
    if ((!cell || (uintptr_t)cell == word) && (cell = find_cell(tracer->heap->state, word - 1)))
        mark(tracer, cell);
}

READS_ANY_STACK_WORD void trace_conservatively(Tracer *tracer, const void *from, const void *to)
{
    if (tracer->inspect)
        return;
    const Space *space = &tracer->heap->state->space;
    uintptr_t low = (uintptr_t)VECTOR_LAST(&space->mappings).chunk;
    uintptr_t span = (uintptr_t)space->mappings.items[0].chunk + space->mappings.items[0].size - low;
    for (uintptr_t at = ALIGN_UP((uintptr_t)from, 8); at + 8 <= (uintptr_t)to; at += 8) {
        uintptr_t word = *(const uintptr_t *)at;
        tracer->slot_count++;
        if (word - low <= span)
            mark_ambiguous_word(tracer, word);
    }
}

static bool clears_weak_references(const Tracer *tracer)
{
    return tracer->collection == COLLECT_FULL && !tracer->inspect;
}

void trace_ephemeron(Tracer *tracer, const void *key_slot, const void *value_slot)
{
    Cell *key = (Cell *)read_slot(key_slot);
    if (!clears_weak_references(tracer)) {
        trace_slot(tracer, key_slot);
        trace_slot(tracer, value_slot);
    } else if (!is_reference((uintptr_t)key) || key->gc & tracer->live_bit) {
        trace_slot(tracer, value_slot);
    } else if (is_reference(read_slot(value_slot))) {
        AwaitedValue *entry = ARENA_NEW(&tracer->arena, AwaitedValue);
        uint64_t *list = word_map_insert(&tracer->arena, &tracer->awaited_keys, (uintptr_t)key);
        *entry = (AwaitedValue){(Cell *)read_slot(value_slot), (AwaitedValue *)*list};
        *list = (uintptr_t)entry;
        key->gc |= GC_AWAITED;
    }
}

bool trace_defer_weak(Tracer *tracer, Cell *cell)
{
    if (!clears_weak_references(tracer))
        return false;
    if (!(cell->gc & GC_DEFERRED))
        ARENA_PUSH(&tracer->arena, &tracer->weak_cells, cell);
    cell->gc |= GC_DEFERRED;
    return true;
}

bool heap_is_live(const Heap *heap, const void *cell)
{
    return ((const Cell *)cell)->gc & heap->state->live_bit;
}

READS_ANY_STACK_WORD static NOINLINE void trace_callers_frames(Tracer *tracer)
{
    void **from = __builtin_frame_address(0), **to = (void **)tracer->heap->stack_base;
    trace_conservatively(tracer, from, to);
#ifdef HAS_FAKE_STACKS
    // The sanitizer moves locals to frames of its own, to which the real ones point.
    void *fake_stack = __asan_get_current_fake_stack(), *start, *end;
    for (void **word = from; fake_stack && word < to; word++)
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &start, &end))
            trace_conservatively(tracer, start, end);
#endif
}

static NOINLINE void trace_native_stack(Tracer *tracer)
{
    __builtin_unwind_init(); // saves every callee-saved register in this frame
    trace_callers_frames(tracer);
    KEEP_ALIVE(tracer); // a tail call would pop them again
}

static void clear_cards(Block *block) { memset(block_cards(block), 0, card_count(block->cell_size)); }

static void trace_next_cards(Tracer *tracer)
{
    Block *block = tracer->carded;
    char *cell = block_cells(block);
    uint8_t *cards = block_cards(block), *end = cards + card_count(block->cell_size);
    uint8_t *first = memchr(cards + tracer->next_card, 1, (size_t)(end - cards) - tracer->next_card),
            *card = first;
    if (!first) {
        tracer->carded = NULL;
        return;
    }
    while (card < end && *card && card - first < SLICE_SIZE / CARD_SIZE)
        *card++ = 0;
    tracer->next_card = (size_t)(card - cards);
    char *to = MIN(cell + tracer->next_card * CARD_SIZE, block_cells_end(block));
    if (!tracer->heap->client->trace_range((Cell *)cell, cell + (first - cards) * CARD_SIZE, to, tracer)) {
        clear_cards(block);
        tracer->heap->client->trace_cell((Cell *)cell, tracer);
    }
}

static void trace_next_remembered(Tracer *tracer)
{
    CellList *set = &tracer->heap->state->remembered;
    Cell *cell = VECTOR_POP(set);
    if (set->count >= PREFETCH_DISTANCE)
        __builtin_prefetch(set->items[set->count - PREFETCH_DISTANCE], 1);
    Block *block = large_block_of(cell);
    if (block) {
        if (!(cell->gc & GC_CLEAN))
            remember_all_cards(tracer->heap->state, block);
        block->is_remembered = false;
        tracer->carded = block;
        tracer->next_card = 0;
    } else {
        tracer->heap->client->trace_cell(cell, tracer);
    }
    cell->gc |= GC_CLEAN;
    tracer->reference_count++;
}

static void drain_stack(Tracer *tracer, size_t work_limit)
{
    void (*trace_cell)(Cell *, Tracer *) = tracer->heap->client->trace_cell;
    while (tracer->stack.count && tracer->reference_count < work_limit) {
        Cell *cell = VECTOR_POP(&tracer->stack);
        if (UNLIKELY(cell->gc & GC_AWAITED))
            reach_awaited_values(tracer, cell);
        Block *block = large_block_of(cell);
        if (UNLIKELY(block) && block->cell_size > SLICE_SIZE)
            remember_all_cards(tracer->heap->state, block);
        else
            trace_cell(cell, tracer);
    }
}

// Whether that gave the stack more work.
static bool mark_arrivals(Tracer *tracer)
{
    for (int i = 0; i < PREFETCH_DISTANCE; i++) {
        if (tracer->arriving[i])
            mark(tracer, tracer->arriving[i]);
        tracer->arriving[i] = NULL;
    }
    return tracer->stack.count;
}

// True if no work is left.
static bool drain(Tracer *tracer, size_t work_limit)
{
    while (tracer_work(tracer) < work_limit) {
        if (tracer->stack.count)
            drain_stack(tracer, work_limit - tracer->slot_count / 4);
        else if (tracer->carded)
            trace_next_cards(tracer);
        else if (tracer->heap->state->remembered.count)
            trace_next_remembered(tracer);
        else if (!mark_arrivals(tracer))
            return true;
    }
    return false;
}

static void forget_remembered_set(HeapState *state)
{
    while (state->remembered.count) {
        Block *block = large_block_of(VECTOR_POP(&state->remembered));
        if (block) {
            clear_cards(block);
            block->is_remembered = false;
        }
    }
}

void marking_start(Heap *heap, Tracer *tracer, Collection collection)
{
    HeapState *state = heap->state;
    unsigned epoch = state->epoch ^ (collection == COLLECT_FULL);
    state->live_bit = epoch_bit(epoch);
    *tracer = (Tracer){.heap = heap,
                       .collection = collection,
                       .epoch = epoch,
                       .live_bit = state->live_bit,
                       .stack = state->mark_stack,
                       .arena = {.guard = &state->work_guard}};
    state->mark_stack = (CellList){0};
    if (collection == COLLECT_FULL)
        forget_remembered_set(state);
}

bool marking_advance(Tracer *tracer, size_t work)
{
    size_t before = tracer_work(tracer);
    if (!drain(tracer, before + work))
        return false;
    // The roots do not count, or a deep stack would leave no step enough work to finish.
    size_t left = work - (tracer_work(tracer) - before);
    if (tracer->heap->stack_base)
        trace_native_stack(tracer);
    tracer->heap->client->trace_roots(tracer->heap, tracer);
    return drain(tracer, tracer_work(tracer) + left);
}

void marking_finish(Tracer *tracer)
{
    Heap *heap = tracer->heap;
    for (uint32_t i = 0; i < tracer->weak_cells.count; i++) {
        tracer->weak_cells.items[i]->gc &= ~GC_DEFERRED;
        heap->client->clear_weak_cell(heap, tracer->weak_cells.items[i]);
    }
    heap->client->clear_weak_roots(heap, tracer->collection);
}

void marking_free(Tracer *tracer)
{
    HeapState *state = tracer->heap->state;
    arena_free(&tracer->arena);
    if (tracer->stack.capacity > KEPT_STACK_CAPACITY)
        VECTOR_FREE(&state->work_guard, &tracer->stack);
    state->mark_stack = tracer->stack;
}
