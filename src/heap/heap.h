// heap.h: the garbage-collected heap: non-moving, generational with sticky marks, and incremental.
//
// Invariants:
// - A new cell is zeroed, so it can be traced before its fields are set.
// - The native stack and registers are roots, interior pointers included. malloc memory never is.
// - Every store of a reference into a cell is followed by heap_barrier(), unless nothing was allocated
//   since that cell was. That holds for references to old cells too, but not to static ones.
#pragma once

#include "base/guard.h"

// The first word of every cell. All but `gc` belongs to the client.
typedef struct Cell {
    uint8_t kind; // never zero
    uint8_t subkind;
    uint8_t flags;
    uint8_t gc; // zero while the cell is young
    uint32_t aux;
} Cell;

enum {
    // A cell that was found live has the bit of that epoch. Each full collection starts the other epoch.
    GC_EPOCH_0 = 1 << 0,
    GC_EPOCH_1 = 1 << 1,
    GC_OLD = GC_EPOCH_0 | GC_EPOCH_1,
    GC_CLEAN = 1 << 2,    // a store of a cell that lacks this one's epoch must be recorded
    GC_STATIC = 1 << 3,   // outside every heap: never written, never traced, always live
    GC_AWAITED = 1 << 4,  // while marking: the key of an ephemeron whose value is not traced yet
    GC_DEFERRED = 1 << 5, // while marking: due for clear_weak_cell()
};
#define GC_STATIC_CELL (GC_OLD | GC_STATIC)

// A slot holds one word. It refers to the start of a cell unless it is zero or has one of these bits.
#define NON_REFERENCE_BITS 0xFFFE000000000002ULL
static inline bool is_reference(uint64_t word) { return !(word & NON_REFERENCE_BITS) && word; }

typedef struct Heap Heap;
typedef struct Tracer Tracer;

typedef enum { COLLECT_YOUNG, COLLECT_FULL } Collection;

// What the heap needs from the layer that knows what cells mean.
typedef struct {
    void (*trace_roots)(Heap *heap, Tracer *tracer);
    void (*trace_cell)(Cell *cell, Tracer *tracer);
    // Traces the slots between two addresses in a large cell; ranges that cover the cell do all that
    // trace_cell does. Returns false, having done nothing, for a kind that can only be traced whole.
    bool (*trace_range)(Cell *cell, void *from, void *to, Tracer *tracer);
    // After marking: first for each cell given to trace_defer_weak(), then once for the client's own tables.
    // Neither may allocate cells.
    void (*clear_weak_cell)(Heap *heap, Cell *cell);
    void (*clear_weak_roots)(Heap *heap, Collection collection);
    // For each dead cell given to heap_add_finalizer(), before any dead cell's memory is reused.
    void (*finalize)(Heap *heap, Cell *cell);
    // Before a collection starts and after it ends. May be null. It may not allocate cells.
    void (*note_collection)(Heap *heap, Collection collection, bool has_ended);
} HeapClient;

// Compiled code allocates from these as heap_alloc() does.
typedef struct {
    char *cursor, *end;
} FreeRun;

// Sizes up to this are multiples of 8, each with its own run. Greater ones take the slow path.
enum {
    HEAP_MIN_CELL_SIZE = 16,
    HEAP_MAX_INLINE_SIZE = 128,
    HEAP_INLINE_CLASSES = HEAP_MAX_INLINE_SIZE / 8 + 1
};

typedef struct {
    bool stress; // collect very often
    bool verify; // check the heap, and for missed barriers, at each collection
    bool trace;  // print a line for each collection
} HeapOptions;

struct Heap {
    FreeRun runs[HEAP_INLINE_CLASSES]; // indexed by size / 8
    Guard *guard;
    const HeapClient *client;
    uintptr_t stack_base;      // the native stack is scanned up to here; zero while no engine frame is on it
    uint32_t collection_holds; // while not zero, allocating never collects
    HeapOptions options;
    struct HeapState *state;
};

MUST_USE bool heap_init(Heap *heap, Guard *guard, const HeapClient *client, HeapOptions options);
// Runs every finalizer and frees every cell.
void heap_destroy(Heap *heap);

void *heap_alloc_slow(Heap *heap, size_t size);

// For sizes that the engine bounds, to about 64 KB. Cannot fail: crossing the limit raises
// INTERRUPT_OUT_OF_MEMORY. May collect. The caller sets `kind` before anything else allocates.
static ALWAYS_INLINE void *heap_alloc(Heap *heap, size_t size)
{
    size = ALIGN_UP(MAX(size, HEAP_MIN_CELL_SIZE), 8);
    if (size <= HEAP_MAX_INLINE_SIZE) {
        FreeRun *run = &heap->runs[size / 8];
        char *cell = run->cursor;
        if (LIKELY(cell != run->end)) {
            run->cursor = cell + size;
            return cell;
        }
    }
    return heap_alloc_slow(heap, size);
}

void *heap_try_alloc_slow(Heap *heap, size_t size);

// For sizes that a script picks. Null if the cell does not fit even after a full collection.
MUST_USE static ALWAYS_INLINE void *heap_try_alloc(Heap *heap, size_t size)
{
    return size <= HEAP_MAX_INLINE_SIZE ? heap_alloc(heap, size) : heap_try_alloc_slow(heap, size);
}

// The size that a request for `size` bytes really gets, so that growing storage can use all of it.
size_t heap_good_size(size_t size);

void heap_record_slot(Heap *heap, Cell *owner, const void *slot);

// The write barrier. Call it after storing `word` at `slot` in `owner`.
static ALWAYS_INLINE void heap_barrier(Heap *heap, void *owner, const void *slot, uint64_t word)
{
    uint8_t gc = ((Cell *)owner)->gc;
    if (UNLIKELY(gc & GC_CLEAN) && is_reference(word) && !(((Cell *)word)->gc & gc & GC_OLD))
        heap_record_slot(heap, owner, slot);
}

void heap_record_range(Heap *heap, Cell *owner, const void *from, const void *to);
void heap_record_cell(Heap *heap, Cell *owner);

// The barrier for a bulk copy into [from, to) of `owner`.
static inline void heap_barrier_range(Heap *heap, void *owner, const void *from, const void *to)
{
    if (((Cell *)owner)->gc & GC_CLEAN)
        heap_record_range(heap, owner, from, to);
}

// The barrier for any stores into `owner`, or into outside memory that its trace function visits.
static inline void heap_barrier_cell(Heap *heap, void *owner)
{
    if (((Cell *)owner)->gc & GC_CLEAN)
        heap_record_cell(heap, owner);
}

// Keeps `cell` alive up to here. Code that uses a cell's outside memory ends with it.
#define KEEP_ALIVE(cell) __asm__ volatile("" : : "g"(cell) : "memory")

void heap_add_finalizer(Heap *heap, Cell *cell);
// Brings the next collection closer, for outside memory that only a collection frees. Never collects.
void heap_note_outside_allocation(Heap *heap, size_t size);
void heap_collect(Heap *heap, Collection collection);
// A full collection that also gives all free pages back to the system.
void heap_shrink(Heap *heap);

typedef struct {
    size_t cell_bytes;        // in cells that no collection has found dead
    size_t block_bytes;       // the heap's share of the guard's account
    size_t mapped_bytes;      // address space
    uint64_t allocated_bytes; // since the heap was made
    uint64_t young_collections, full_collections;
    uint64_t pause_nanoseconds, longest_pause_nanoseconds;
} HeapStatistics;

HeapStatistics heap_statistics(const Heap *heap);
// Whether the cell is static or lies in this heap.
bool heap_owns(const Heap *heap, const Cell *cell);

// The end of the stack of references that marking has yet to follow.
struct Tracer {
    uint64_t *top, *limit;
    uint8_t live_bit;
};

void trace_slots_slow(Tracer *tracer, const void *first_slot, size_t count);

// For trace functions. A slot is the address of a word.
static ALWAYS_INLINE void trace_slots(Tracer *tracer, const void *first_slot, size_t count)
{
    uint64_t *top = tracer->top;
    if (UNLIKELY(count > (size_t)(tracer->limit - top))) {
        trace_slots_slow(tracer, first_slot, count);
        return;
    }
    for (const uint64_t *slot = first_slot, *end = slot + count; slot < end; slot++) {
        uint64_t word = *slot;
        *top = word;
        top += !(word & NON_REFERENCE_BITS) & !!word;
    }
    tracer->top = top;
}

static ALWAYS_INLINE void trace_slot(Tracer *tracer, const void *slot) { trace_slots(tracer, slot, 1); }

// For a slot that always holds a cell, and most likely one that is in the cache and marked already.
static ALWAYS_INLINE void trace_familiar_slot(Tracer *tracer, const void *slot)
{
    if (UNLIKELY(!((*(const Cell *const *)slot)->gc & tracer->live_bit)))
        trace_slots_slow(tracer, slot, 1);
}

// Words that may be stale or hold anything, like those of the native stack.
void trace_conservatively(Tracer *tracer, const void *from, const void *to);
// Keeps the value alive while the key is. The owner defers itself, to drop the entries of dead keys.
void trace_ephemeron(Tracer *tracer, const void *key_slot, const void *value_slot);
// Returns true if `cell` will get clear_weak_cell(), once, and must leave its weak slots untraced. Returns
// false in young collections and verification, which trace weak slots like any others.
MUST_USE bool trace_defer_weak(Tracer *tracer, Cell *cell);
// While weak references are being cleared: whether `cell` survives.
bool heap_is_live(const Heap *heap, const void *cell);
