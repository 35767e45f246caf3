// state.h: what the allocator, the marker and the collector share. Private to this folder.
#pragma once

#include "base/hash.h"
#include "heap/space.h"

typedef VECTOR(Cell *) CellList;

typedef struct {
    Block *current; // the block that the class's run lies in; the search for the next run resumes at its end
    Block *with_room, *fragmented; // old blocks that have free cells; those with short runs are used last
    uint32_t next_block_size;
    uint32_t run_size; // the most that is zeroed at once
} SizeClass;

// When to collect. See pacing.c.
typedef struct {
    size_t young_bytes;       // allocated since the last collection, outside memory included
    size_t young_large_bytes; // the part of it that is in large cells
    size_t due_at;            // the value of `young_bytes` at which the collector next gets a turn
    size_t last_turn;         // and the one at which it last had one
    size_t marking_from;      // and the one at which the full collection in progress started
    size_t young_budget, large_budget;
    size_t full_threshold;
    size_t old_bytes; // after the last collection
    size_t old_bytes_after_full;
    size_t allocated_since_full;
    size_t set_aside;   // free bytes in fragmented blocks, which wait for the next full collection
    bool old_cells_die; // the last full collection freed half as much as was added since the one before
    bool skips_young;   // the next collection is a full one
    uint64_t stress_random;
    uint64_t stress_countdown;
} Pacer;

enum { MAX_SPARES = 32 };

typedef struct {
    void *memory;
    size_t size;
} Spare;

typedef struct {
    Spare items[MAX_SPARES];
    uint32_t count;
    size_t bytes;
} Spares;

typedef struct HeapState {
    SizeClass classes[CLASS_COUNT];
    FreeRun other_runs[CLASS_COUNT - HEAP_INLINE_CLASSES];
    Block *young_blocks; // allocated in since the last collection
    Pacer pacer;
    Space space;
    CellList remembered; // old cells that may refer to young ones
    CellList young_finalizable, old_finalizable;
    // The collector's own memory is in proportion to the heap, and must not trip the limit that it serves.
    Guard work_guard;
    unsigned epoch;
    struct Marker *marking; // of the full collection in progress, during which there are no young ones
    uint8_t live_bit;       // what the latest marking leaves in live cells
    bool is_collecting;
    size_t old_bytes;
    HeapStatistics statistics;
    Spares spares;
} HeapState;

typedef struct {
    Cell *key, *value;
    uint32_t next; // in its bucket, counting from one
} Ephemeron;

// Those whose keys were unmarked when they were met, hashed by key.
typedef struct {
    VECTOR(Ephemeron) entries;
    uint32_t *buckets; // as many as `entries` has room for
} Ephemerons;

// The whole of every Tracer.
typedef struct Marker {
    Tracer tracer;
    uint64_t *stack;
    // If set, it sees each reference, the stack never has room, and nothing is marked.
    void (*inspect)(struct Marker *marker, const void *slot, Cell *cell);
    Heap *heap;
    Collection collection;
    unsigned epoch; // of the bitmap being filled
    Block *carded;  // the large cell whose cards are being traced
    size_t next_card;
    size_t work;    // a measure of time spent: about one for each reference followed
    bool may_yield; // a termination ends the step early
    Guard *guard;
    CellList weak_cells;
    Ephemerons ephemerons;
} Marker;

static inline FreeRun *class_run(Heap *heap, unsigned size_class)
{
    return size_class < HEAP_INLINE_CLASSES ? &heap->runs[size_class]
                                            : &heap->state->other_runs[size_class - HEAP_INLINE_CLASSES];
}

// Running out of memory does not count: that is when collections must finish.
static inline bool is_terminated(const Heap *heap)
{
    return atomic_load_explicit(&heap->guard->interrupts, memory_order_relaxed) & INTERRUPT_TERMINATE &&
           guard_should_stop(heap->guard);
}

// allocate.c

// Makes each young block's `allocated_end` exact, until the next allocation.
void note_run_positions(Heap *heap);
// Makes the allocator let go of its blocks.
void close_runs(Heap *heap);
// Whether `cell`, a cell boundary in `block`, is in use.
bool block_has_cell(const Block *block, const char *cell, unsigned epoch);
// The cell in use that contains `address`, or null. Needs note_run_positions().
Cell *find_cell(const HeapState *state, uintptr_t address);

// barrier.c

// Adds a large cell to the remembered set with all its cards dirty.
void remember_all_cards(HeapState *state, Block *block);

// mark.c

void marking_start(Heap *heap, Marker *marker, Collection collection);
// Marks for about `work`. True if all that is reachable is then marked.
bool marking_advance(Marker *marker, size_t work);
// Clears weak references. Nothing may have run since marking_advance() returned true.
void marking_finish(Marker *marker);
void marking_free(Marker *marker);

// heap.c

// Starts a full collection or goes on with it, for about `work` or until the script is terminated.
void collect_incrementally(Heap *heap, size_t work);

// outside.c

void free_spares(Spares *spares);

// pacing.c

void pacer_init(Heap *heap);
// Gives the collector its turn, if that is due.
void collect_if_due(Heap *heap);
void pacer_note_large_cell(Heap *heap, size_t size);
void pacer_update(Heap *heap, Collection collection, size_t work);
// Whether this much more free memory may go unused until the next full collection. If so, counts it.
bool pacer_set_aside(Heap *heap, size_t size);
// The free memory that the heap expects to use before its next full collection.
size_t pacer_expected_growth(const Heap *heap);

// verify.c

// Aborts if a root or cell refers to no cell, or if a barrier was missed. Returns the work done, in slots.
size_t verify_heap(Heap *heap);
// Overwrites the unmarked cells below `end`, so that a use of them is noticed.
void poison_dead_cells(Block *block, const char *end, unsigned epoch);
