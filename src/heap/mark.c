// mark.c: finds the live cells.
//
// Marking a cell makes it old. Its header says whether it is marked; the bitmap repeats that for the
// allocator, which must not touch dead cells. A full collection fills the other epoch's bitmap, so that the
// current one can still tell conservative scanning which cells exist.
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
    SLICE_SLOTS = 1024,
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
    if (is_live_state(tracer->live_states, gc))
        return;
    cell->gc = tracer->live_gc | (gc & GC_AWAITED);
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

static void drain_stack(Tracer *tracer, uint32_t floor)
{
    void (*trace_cell)(Cell *, Tracer *) = tracer->heap->client->trace_cell;
    while (tracer->stack.count > floor) {
        Cell *cell = VECTOR_POP(&tracer->stack);
        if (UNLIKELY(cell->gc & GC_AWAITED))
            reach_awaited_values(tracer, cell);
        trace_cell(cell, tracer);
    }
}

static void drain(Tracer *tracer)
{
    do {
        drain_stack(tracer, 0);
        for (int i = 0; i < PREFETCH_DISTANCE; i++) {
            if (tracer->arriving[i])
                mark(tracer, tracer->arriving[i]);
            tracer->arriving[i] = NULL;
        }
    } while (tracer->stack.count);
}

// Finishing each slice before the next keeps the stack short, and traces cells while they are in the cache.
static NOINLINE void trace_in_slices(Tracer *tracer, const uint64_t *slots, size_t count)
{
    uint32_t floor = tracer->stack.count;
    tracer->is_nested = true;
    for (size_t done = 0; done < count; done += SLICE_SLOTS) {
        trace_slots(tracer, slots + done, MIN(count - done, SLICE_SLOTS));
        drain_stack(tracer, floor);
    }
    tracer->is_nested = false;
}

void trace_slots(Tracer *tracer, const void *first_slot, size_t count)
{
    const uint64_t *slots = first_slot;
    if (UNLIKELY(count > SLICE_SLOTS) && !tracer->is_nested) {
        trace_in_slices(tracer, slots, count);
        return;
    }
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
    } else if (!is_reference((uintptr_t)key) || is_live_state(tracer->live_states, key->gc)) {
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
    ARENA_PUSH(&tracer->arena, &tracer->weak_cells, cell);
    return true;
}

bool heap_is_live(const Heap *heap, const void *cell)
{
    return is_live_state(heap->state->live_states, ((const Cell *)cell)->gc);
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

// False if the cell's kind can only be traced whole.
static bool trace_dirty_cards(Tracer *tracer, Block *block)
{
    char *cell = block_cells(block);
    uint8_t *cards = block_cards(block), *end = cards + card_count(block->cell_size);
    for (uint8_t *card = cards; (card = memchr(card, 1, (size_t)(end - card)));) {
        char *from = cell + (card - cards) * CARD_SIZE;
        while (card < end && *card)
            card++;
        char *to = MIN(cell + (card - cards) * CARD_SIZE, block_cells_end(block));
        if (!tracer->heap->client->trace_range((Cell *)cell, from, to, tracer))
            return false;
    }
    return true;
}

// A full collection only forgets the set.
static void consume_remembered_set(Tracer *tracer)
{
    CellList *set = &tracer->heap->state->remembered;
    for (uint32_t i = 0; i < set->count; i++) {
        Cell *cell = set->items[i];
        Block *block = large_block_of(cell);
        if (tracer->collection == COLLECT_YOUNG) {
            __builtin_prefetch(set->items[MIN(i + PREFETCH_DISTANCE, set->count - 1)], 1);
            if (!(cell->gc & GC_CLEAN) || !trace_dirty_cards(tracer, block))
                tracer->heap->client->trace_cell(cell, tracer);
            cell->gc |= GC_CLEAN;
            drain_stack(tracer, 0);
        }
        if (block) {
            memset(block_cards(block), 0, card_count(block->cell_size));
            block->is_remembered = false;
        }
    }
    set->count = 0;
}

static uint32_t live_states_of(unsigned epoch)
{
    uint32_t states = 0;
    for (unsigned gc = 0; gc < 32; gc++)
        if ((gc & GC_STATIC) || ((gc & GC_OLD) && !!(gc & GC_EPOCH) == epoch))
            states |= 1U << gc;
    return states;
}

size_t mark_live_cells(Heap *heap, Collection collection)
{
    HeapState *state = heap->state;
    unsigned epoch = state->epoch ^ (collection == COLLECT_FULL);
    state->live_states = live_states_of(epoch);
    Tracer tracer = {.heap = heap,
                     .collection = collection,
                     .live_states = state->live_states,
                     .live_gc = GC_OLD | GC_CLEAN | (epoch ? GC_EPOCH : 0),
                     .epoch = epoch,
                     .stack = state->mark_stack,
                     .arena = {.guard = &state->work_guard}};
    consume_remembered_set(&tracer);
    if (heap->stack_base)
        trace_native_stack(&tracer);
    heap->client->trace_roots(heap, &tracer);
    drain(&tracer);

    for (uint32_t i = 0; i < tracer.weak_cells.count; i++)
        heap->client->clear_weak_cell(heap, tracer.weak_cells.items[i]);
    heap->client->clear_weak_roots(heap, collection);

    arena_free(&tracer.arena);
    if (tracer.stack.capacity > KEPT_STACK_CAPACITY)
        VECTOR_FREE(&state->work_guard, &tracer.stack);
    state->mark_stack = tracer.stack;
    // A slot that holds no reference costs a small part of one that does.
    return tracer.reference_count + tracer.slot_count / 4;
}
