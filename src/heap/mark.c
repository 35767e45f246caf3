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
    FIRST_STACK_CAPACITY = 1024,
    // How many cells are on their way into the cache while one is traced.
    PREFETCH_DISTANCE = 64,
    LATER_FIELDS = 56, // an offset that may lie in the next cache line
    // Scanning this many slots that may hold anything counts as following one reference.
    SLOTS_PER_WORK = 4,
    WORK_PER_POLL = 16 * 1024,
};

static ALWAYS_INLINE uint64_t read_slot(const void *slot) { return *(const uint64_t *)slot; }

static bool is_live(const Marker *marker, const Cell *cell) { return cell->gc & marker->tracer.live_bit; }
static size_t stack_depth(const Marker *marker) { return (size_t)(marker->tracer.top - marker->stack); }
static size_t stack_capacity(const Marker *marker) { return (size_t)(marker->tracer.limit - marker->stack); }

// Dropping the references to marked cells first keeps the stack from growing with the number of references.
static NOINLINE void make_stack_room(Marker *marker, size_t count)
{
    size_t depth = 0, capacity = stack_capacity(marker);
    for (uint64_t *entry = marker->stack; entry < marker->tracer.top; entry++)
        if (!is_live(marker, (Cell *)*entry))
            marker->stack[depth++] = *entry;
    size_t grown = MAX(capacity, 2 * (depth + count));
    marker->stack =
        guard_realloc(marker->guard, marker->stack, capacity * sizeof(uint64_t), grown * sizeof(uint64_t));
    marker->tracer.top = marker->stack + depth;
    marker->tracer.limit = marker->stack + grown;
}

static void push(Marker *marker, const Cell *cell)
{
    if (marker->tracer.top == marker->tracer.limit)
        make_stack_room(marker, 1);
    *marker->tracer.top++ = (uintptr_t)cell;
}

void trace_slots_slow(Tracer *tracer, const void *first_slot, size_t count)
{
    Marker *marker = (Marker *)tracer;
    if (!marker->inspect && count > 1 && count <= SLICE_SIZE / sizeof(uint64_t)) {
        make_stack_room(marker, count);
        return trace_slots(tracer, first_slot, count);
    }
    for (const uint64_t *slot = first_slot, *end = slot + count; slot < end; slot++) {
        if (!is_reference(*slot))
            continue;
        if (marker->inspect)
            marker->inspect(marker, slot, (Cell *)*slot);
        else
            push(marker, (Cell *)*slot);
    }
}

static uint32_t *bucket_of(const Ephemerons *table, const Cell *key)
{
    return &table->buckets[hash_word((uintptr_t)key) & (table->entries.capacity - 1)];
}

static void link_ephemeron(Ephemerons *table, uint32_t index)
{
    uint32_t *bucket = bucket_of(table, table->entries.items[index].key);
    table->entries.items[index].next = *bucket;
    *bucket = index + 1;
}

static void await_key(Marker *marker, Cell *key, Cell *value)
{
    Ephemerons *table = &marker->ephemerons;
    size_t old_size = table->entries.capacity * sizeof(uint32_t);
    VECTOR_PUSH(marker->guard, &table->entries, (Ephemeron){key, value, 0});
    size_t size = table->entries.capacity * sizeof(uint32_t);
    if (size != old_size)
        table->buckets = memset(guard_realloc(marker->guard, table->buckets, old_size, size), 0, size);
    for (uint32_t i = size == old_size ? table->entries.count - 1 : 0; i < table->entries.count; i++)
        link_ephemeron(table, i);
    key->gc |= GC_AWAITED;
    marker->work += 2;
}

static NOINLINE void push_awaited_values(Marker *marker, const Cell *key)
{
    const Ephemeron *entries = marker->ephemerons.entries.items;
    for (uint32_t i = *bucket_of(&marker->ephemerons, key); i; i = entries[i - 1].next)
        if (entries[i - 1].key == key)
            push(marker, entries[i - 1].value);
}

static void push_ambiguous_word(Marker *marker, uintptr_t word)
{
    Cell *cell = find_cell(marker->heap->state, word);
    if (cell && !is_live(marker, cell))
        push(marker, cell);
    // A loop may keep nothing but a pointer just past the end.
    if ((!cell || (uintptr_t)cell == word) && (cell = find_cell(marker->heap->state, word - 1)) &&
        !is_live(marker, cell))
        push(marker, cell);
    marker->work += 2;
}

READS_ANY_STACK_WORD void trace_conservatively(Tracer *tracer, const void *from, const void *to)
{
    Marker *marker = (Marker *)tracer;
    if (marker->inspect)
        return;
    const Space *space = &marker->heap->state->space;
    uintptr_t low = (uintptr_t)VECTOR_LAST(&space->mappings).chunk;
    uintptr_t span = (uintptr_t)space->mappings.items[0].chunk + space->mappings.items[0].size - low;
    for (uintptr_t at = ALIGN_UP((uintptr_t)from, 8); at + 8 <= (uintptr_t)to; at += 8) {
        uintptr_t word = *(const uintptr_t *)at;
        if (word - low <= span)
            push_ambiguous_word(marker, word);
    }
    marker->work += ((uintptr_t)to - (uintptr_t)from) / sizeof(uintptr_t) / SLOTS_PER_WORK;
}

static bool clears_weak_references(const Marker *marker)
{
    return marker->collection == COLLECT_FULL && !marker->inspect;
}

void trace_ephemeron(Tracer *tracer, const void *key_slot, const void *value_slot)
{
    Marker *marker = (Marker *)tracer;
    Cell *key = (Cell *)read_slot(key_slot);
    if (!clears_weak_references(marker)) {
        trace_slot(tracer, key_slot);
        trace_slot(tracer, value_slot);
    } else if (!is_reference((uintptr_t)key) || is_live(marker, key)) {
        trace_slot(tracer, value_slot);
    } else if (is_reference(read_slot(value_slot))) {
        await_key(marker, key, (Cell *)read_slot(value_slot));
    }
}

bool trace_defer_weak(Tracer *tracer, Cell *cell)
{
    Marker *marker = (Marker *)tracer;
    if (!clears_weak_references(marker))
        return false;
    if (!(cell->gc & GC_DEFERRED))
        VECTOR_PUSH(marker->guard, &marker->weak_cells, cell);
    cell->gc |= GC_DEFERRED;
    return true;
}

bool heap_is_live(const Heap *heap, const void *cell)
{
    return ((const Cell *)cell)->gc & heap->state->live_bit;
}

READS_ANY_STACK_WORD static NOINLINE void trace_callers_frames(Marker *marker)
{
    void **from = __builtin_frame_address(0), **to = (void **)marker->heap->stack_base;
    trace_conservatively(&marker->tracer, from, to);
#ifdef HAS_FAKE_STACKS
    // The sanitizer moves locals to frames of its own, to which the real ones point.
    void *fake_stack = __asan_get_current_fake_stack(), *start, *end;
    for (void **word = from; fake_stack && word < to; word++)
        if (__asan_addr_is_in_fake_stack(fake_stack, *word, &start, &end))
            trace_conservatively(&marker->tracer, start, end);
#endif
}

static NOINLINE void trace_native_stack(Marker *marker)
{
    __builtin_unwind_init(); // saves every callee-saved register in this frame
    trace_callers_frames(marker);
    KEEP_ALIVE(marker); // a tail call would pop them again
}

static void clear_cards(Block *block) { memset(block_cards(block), 0, card_count(block->cell_size)); }

static void trace_next_cards(Marker *marker)
{
    Block *block = marker->carded;
    char *cell = block_cells(block);
    uint8_t *cards = block_cards(block), *end = cards + card_count(block->cell_size);
    uint8_t *first = memchr(cards + marker->next_card, 1, (size_t)(end - cards) - marker->next_card),
            *card = first;
    if (!first) {
        marker->carded = NULL;
        return;
    }
    while (card < end && *card && card - first < SLICE_SIZE / CARD_SIZE)
        *card++ = 0;
    marker->next_card = (size_t)(card - cards);
    marker->work += (size_t)(card - first) * CARD_SIZE / sizeof(uint64_t) / SLOTS_PER_WORK;
    char *to = MIN(cell + marker->next_card * CARD_SIZE, block_cells_end(block));
    char *from = cell + (first - cards) * CARD_SIZE;
    if (!marker->heap->client->trace_range((Cell *)cell, from, to, &marker->tracer)) {
        clear_cards(block);
        marker->heap->client->trace_cell((Cell *)cell, &marker->tracer);
    }
}

static void trace_next_remembered(Marker *marker)
{
    CellList *set = &marker->heap->state->remembered;
    Cell *cell = VECTOR_POP(set);
    if (set->count >= PREFETCH_DISTANCE)
        __builtin_prefetch(set->items[set->count - PREFETCH_DISTANCE], 1);
    Block *block = large_block_of(cell);
    if (block) {
        if (!(cell->gc & GC_CLEAN))
            remember_all_cards(marker->heap->state, block);
        block->is_remembered = false;
        marker->carded = block;
        marker->next_card = 0;
    } else {
        marker->heap->client->trace_cell(cell, &marker->tracer);
    }
    cell->gc |= GC_CLEAN;
    marker->work += 2;
}

static ALWAYS_INLINE void mark_and_trace(Marker *marker, Cell *cell, void (*trace_cell)(Cell *, Tracer *))
{
    if (UNLIKELY(cell->gc & GC_AWAITED))
        push_awaited_values(marker, cell);
    cell->gc = marker->tracer.live_bit | GC_CLEAN;
    *mark_word(cell, marker->epoch) |= mark_bit(cell);
    Block *block = large_block_of(cell);
    if (UNLIKELY(block) && block->cell_size > SLICE_SIZE)
        remember_all_cards(marker->heap->state, block);
    else
        trace_cell(cell, &marker->tracer);
}

// References pass from the stack through a short queue, during which their cells are fetched.
static NOINLINE void drain_stack(Marker *marker, size_t work)
{
    void (*trace_cell)(Cell *, Tracer *) = marker->heap->client->trace_cell;
    Cell *queue[PREFETCH_DISTANCE];
    size_t entered = 0, left = 0;
    for (;; left++) {
        uint64_t *top = marker->tracer.top;
        for (size_t end = MIN(left + PREFETCH_DISTANCE, work); entered < end && top > marker->stack;
             entered++) {
            Cell *cell = queue[entered % PREFETCH_DISTANCE] = (Cell *)*--top;
            __builtin_prefetch(cell, 1);
            __builtin_prefetch((char *)cell + LATER_FIELDS, 0);
            __builtin_prefetch(mark_word(cell, marker->epoch), 1);
        }
        marker->tracer.top = top;
        if (left == entered)
            break;
        Cell *cell = queue[left % PREFETCH_DISTANCE];
        if (!is_live(marker, cell))
            mark_and_trace(marker, cell, trace_cell);
    }
    marker->work += left;
}

// True if no work is left.
static bool drain(Marker *marker, size_t work_limit)
{
    while (marker->work < work_limit && !(marker->may_yield && is_terminated(marker->heap))) {
        // The stack is topped up early, so that the queue stays full.
        bool is_low = stack_depth(marker) < FIRST_STACK_CAPACITY / 2;
        if (is_low && marker->carded)
            trace_next_cards(marker);
        else if (is_low && marker->heap->state->remembered.count)
            trace_next_remembered(marker);
        else if (stack_depth(marker))
            drain_stack(marker, MIN(work_limit - marker->work, WORK_PER_POLL));
        else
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

void marking_start(Heap *heap, Marker *marker, Collection collection)
{
    HeapState *state = heap->state;
    unsigned epoch = state->epoch ^ (collection == COLLECT_FULL);
    state->live_bit = epoch_bit(epoch);
    uint64_t *stack = guard_alloc(&state->work_guard, FIRST_STACK_CAPACITY * sizeof(uint64_t));
    *marker = (Marker){.tracer = {stack, stack + FIRST_STACK_CAPACITY, state->live_bit},
                       .stack = stack,
                       .heap = heap,
                       .collection = collection,
                       .epoch = epoch,
                       .guard = &state->work_guard};
    if (collection == COLLECT_FULL)
        forget_remembered_set(state);
}

bool marking_advance(Marker *marker, size_t work)
{
    size_t before = marker->work;
    if (!drain(marker, before + work))
        return false;
    // The roots do not count, or a deep stack would leave no step enough work to finish.
    size_t left = work - (marker->work - before);
    if (marker->heap->stack_base)
        trace_native_stack(marker);
    marker->heap->client->trace_roots(marker->heap, &marker->tracer);
    return drain(marker, marker->work + left);
}

void marking_finish(Marker *marker)
{
    Heap *heap = marker->heap;
    for (uint32_t i = 0; i < marker->weak_cells.count; i++) {
        marker->weak_cells.items[i]->gc &= ~GC_DEFERRED;
        heap->client->clear_weak_cell(heap, marker->weak_cells.items[i]);
    }
    heap->client->clear_weak_roots(heap, marker->collection);
}

void marking_free(Marker *marker)
{
    guard_free(marker->guard, marker->stack, stack_capacity(marker) * sizeof(uint64_t));
    guard_free(marker->guard, marker->ephemerons.buckets,
               marker->ephemerons.entries.capacity * sizeof(uint32_t));
    VECTOR_FREE(marker->guard, &marker->ephemerons.entries);
    VECTOR_FREE(marker->guard, &marker->weak_cells);
}
