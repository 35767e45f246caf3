// allocate.c: finds free runs for the bump allocators, and room for large cells.
//
// This is also all the sweeping there is: a run is a gap between mark bits, found when it is needed.
#include "base/reserve.h"
#include "heap/state.h"

enum {
    // Zeroing in pieces this small leaves the cells in the first-level cache until they are used.
    RUN_SIZE = 2048,
    STRESS_RUN_CELLS = 2,
    CLASS_STEP_BITS = 2,
    FIRST_STEPPED_BIT = 7,
};
_Static_assert(1 << FIRST_STEPPED_BIT == HEAP_MAX_INLINE_SIZE, "the stepped classes follow the inline ones");

static unsigned top_bit(size_t size) { return 63 - (unsigned)__builtin_clzll(size); }

static size_t small_cell_size(size_t size)
{
    if (size <= HEAP_MAX_INLINE_SIZE)
        return ALIGN_UP(MAX(size, HEAP_MIN_CELL_SIZE), 8);
    return ALIGN_UP(size, (size_t)1 << (top_bit(size - 1) - CLASS_STEP_BITS));
}

static unsigned class_of(size_t cell_size)
{
    if (cell_size <= HEAP_MAX_INLINE_SIZE)
        return (unsigned)cell_size / 8;
    unsigned bit = top_bit(cell_size - 1);
    unsigned step = (unsigned)((cell_size - 1) >> (bit - CLASS_STEP_BITS)) % (1 << CLASS_STEP_BITS);
    return HEAP_INLINE_CLASSES + ((bit - FIRST_STEPPED_BIT) << CLASS_STEP_BITS) + step;
}

size_t heap_good_size(size_t size)
{
    return size <= MAX_SMALL_SIZE ? small_cell_size(size) : ALIGN_UP(size, 8);
}

// The first marked cell in [from, limit), or `limit`.
static ALWAYS_INLINE char *next_marked(char *from, char *limit, unsigned epoch)
{
    const uint64_t *word = mark_word(from, epoch);
    uintptr_t unit = (uintptr_t)from / UNIT_SIZE * UNIT_SIZE;
    for (uint64_t bits = *word & -mark_bit(from);; bits = *++word) {
        if (bits)
            return MIN((char *)unit + __builtin_ctzll(bits) * 8, limit);
        unit += UNIT_SIZE;
        if (unit >= (uintptr_t)limit)
            return limit;
    }
}

// Moves `run` to the next gap in the class's current block. False if there is none.
static ALWAYS_INLINE bool advance_run(HeapState *state, const SizeClass *class, FreeRun *run)
{
    const Block *block = class->current;
    if (!block)
        return false;
    char *start = run->end, *end = block_cells_end(block);
    if (block->old_count)
        while (start < end && is_marked(start, state->epoch))
            start += block->cell_size;
    if (start == end)
        return false;
    end = MIN(end, start + class->run_size);
    if (block->old_count)
        end = next_marked(start, end, state->epoch);
    memset(start, 0, (size_t)(end - start));
    *run = (FreeRun){start, end};
    state->pacer.young_bytes += (size_t)(end - start);
    return true;
}

static void add_young_block(HeapState *state, Block *block)
{
    block->allocated_end = block->cells_end;
    block->next = state->young_blocks;
    state->young_blocks = block;
}

static bool has_room(const Heap *heap, size_t size)
{
    return heap->guard->memory_used + size <= heap->guard->memory_limit;
}

static bool is_out_of_memory(const Heap *heap)
{
    return atomic_load_explicit(&heap->guard->interrupts, memory_order_relaxed) & INTERRUPT_OUT_OF_MEMORY;
}

// Collects until `size` more bytes fit the limit, if they can.
static void make_room(Heap *heap, size_t size)
{
    if (!has_room(heap, size) && !is_out_of_memory(heap))
        heap->guard->reclaim(heap->guard, size);
}

// The system has refused memory to an allocation that cannot fail.
static COLD void survive_refusal(Heap *heap, unsigned attempt)
{
    if (attempt == 0 && !is_out_of_memory(heap) && !reserve_is_in_use()) {
        heap_shrink(heap);
        return;
    }
    CHECK(reserve_spend());
}

// A class's blocks start tiny and double, so that a heap that holds little is small.
static Block *new_small_block(Heap *heap, unsigned size_class, uint32_t cell_size)
{
    SizeClass *class = &heap->state->classes[size_class];
    Block *block = space_take_small_block(&heap->state->space, cell_size, class->next_block_size);
    if (!block)
        return NULL;
    guard_charge(heap->guard, block->size);
    block->size_class = (uint8_t)size_class;
    class->next_block_size = MIN(class->next_block_size + block->size, MAX_BLOCK_SIZE);
    class->run_size = cell_size * (heap->options.stress ? STRESS_RUN_CELLS : MAX(RUN_SIZE / cell_size, 1));
    return block;
}

static NOINLINE void open_next_block(Heap *heap, unsigned size_class, uint32_t cell_size)
{
    SizeClass *class = &heap->state->classes[size_class];
    if (!class->with_room && !class->fragmented)
        make_room(heap, MAX(class->next_block_size, ALIGN_UP(sizeof(Block) + cell_size, UNIT_SIZE)));
    Block *block;
    for (unsigned attempt = 0;; attempt++) {
        Block **list = class->with_room ? &class->with_room : &class->fragmented;
        if ((block = *list)) {
            *list = block->next;
            break;
        }
        if ((block = new_small_block(heap, size_class, cell_size)))
            break;
        survive_refusal(heap, attempt);
    }
    if (class->current)
        class->current->allocated_end = class->current->cells_end;
    add_young_block(heap->state, block);
    class->current = block;
    *class_run(heap, size_class) = (FreeRun){block_cells(block), block_cells(block)};
}

static ALWAYS_INLINE void *allocate_small(Heap *heap, size_t size)
{
    HeapState *state = heap->state;
    size_t cell_size = small_cell_size(size);
    unsigned size_class = class_of(cell_size);
    FreeRun *run = class_run(heap, size_class);
    if (run->cursor == run->end) {
        ASSERT(!state->is_collecting);
        if (UNLIKELY(state->pacer.young_bytes >= state->pacer.due_at))
            collect_if_due(heap);
        while (!advance_run(state, &state->classes[size_class], run))
            open_next_block(heap, size_class, (uint32_t)cell_size);
    }
    char *cell = run->cursor;
    run->cursor += cell_size;
    return cell;
}

// The caller has charged for the block.
static void *take_large_cell(Heap *heap, size_t cell_size)
{
    Block *block = space_take_large_block(&heap->state->space, cell_size);
    if (!block)
        return NULL;
    add_young_block(heap->state, block);
    pacer_note_large_cell(heap, cell_size);
    // A collection that this makes due comes before the next small cell. Before the next large one, it would
    // make that cell's new owner old, and so keep the cell until a full collection.
    heap_note_outside_allocation(heap, cell_size);
    return block_cells(block);
}

static NOINLINE void *allocate_large(Heap *heap, size_t cell_size)
{
    collect_if_due(heap);
    make_room(heap, large_block_size(cell_size));
    guard_charge(heap->guard, large_block_size(cell_size));
    void *cell;
    for (unsigned attempt = 0; !(cell = take_large_cell(heap, cell_size)); attempt++)
        survive_refusal(heap, attempt);
    return cell;
}

void *heap_alloc_slow(Heap *heap, size_t size)
{
    return size <= MAX_SMALL_SIZE ? allocate_small(heap, size) : allocate_large(heap, ALIGN_UP(size, 8));
}

void *heap_try_alloc_slow(Heap *heap, size_t size)
{
    if (size <= MAX_SMALL_SIZE)
        return heap_alloc_slow(heap, size);
    // Filling a big cell takes long, and is not worth starting for a script that must stop.
    if (size > UINT32_MAX || (size > MAX_BLOCK_SIZE && guard_should_stop(heap->guard)))
        return NULL;
    size = ALIGN_UP(size, 8);
    collect_if_due(heap);
    if (!guard_try_charge(heap->guard, large_block_size(size)))
        return NULL;
    void *cell = take_large_cell(heap, size);
    if (!cell) {
        heap_shrink(heap);
        cell = take_large_cell(heap, size);
    }
    if (!cell)
        guard_refund(heap->guard, large_block_size(size));
    return cell;
}

void heap_note_outside_allocation(Heap *heap, size_t size)
{
    Pacer *pacer = &heap->state->pacer;
    pacer->young_bytes += size;
    if (pacer->young_bytes < pacer->due_at)
        return;
    // Only the slow path collects, so send the next allocation there.
    for (unsigned i = 0; i < CLASS_COUNT; i++)
        class_run(heap, i)->end = class_run(heap, i)->cursor;
}

void note_run_positions(Heap *heap)
{
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        Block *block = heap->state->classes[i].current;
        if (block)
            block->allocated_end = (uint32_t)(class_run(heap, i)->cursor - (char *)block);
    }
}

void close_runs(Heap *heap)
{
    for (unsigned i = 0; i < CLASS_COUNT; i++) {
        heap->state->classes[i].current = NULL;
        *class_run(heap, i) = (FreeRun){0};
    }
}

bool block_has_cell(const Block *block, const char *cell, unsigned epoch)
{
    return is_marked(cell, epoch) || (cell < (char *)block + block->allocated_end && ((Cell *)cell)->kind);
}

Cell *find_cell(const HeapState *state, uintptr_t address)
{
    Block *block = space_find_block(&state->space, address);
    if (!block)
        return NULL;
    uint32_t offset = (uint32_t)(address - (uintptr_t)block_cells(block));
    char *cell = block_cells(block) + (offset - offset % block->cell_size);
    return block_has_cell(block, cell, state->epoch) ? (Cell *)cell : NULL;
}
