// state.h: what the allocator, the marker and the collector share. Private to this folder.
#pragma once

#include "base/hash.h"
#include "heap/space.h"

typedef VECTOR(Cell *) CellList;

typedef struct {
    Block *current; // the block that the class's run lies in; the search for the next run resumes at its end
    Block *with_room; // old blocks that have free cells
    uint32_t next_block_size;
    uint32_t run_size; // the most that is zeroed at once
} SizeClass;

// When to collect. See pacing.c.
typedef struct {
    size_t young_bytes; // allocated since the last collection, outside memory included
    size_t young_budget;
    size_t full_threshold;
    bool wants_full;
    uint64_t stress_random;
    uint64_t stress_countdown;
} Pacer;

typedef struct HeapState {
    SizeClass classes[CLASS_COUNT];
    FreeRun other_runs[CLASS_COUNT - HEAP_INLINE_CLASSES];
    Block *young_blocks; // allocated in since the last collection
    Pacer pacer;
    Space space;
    CellList remembered; // old cells that may refer to young ones
    CellList young_finalizable, old_finalizable;
    CellList mark_stack;
    // The collector's own memory is in proportion to the heap, and must not trip the limit that it serves.
    Guard work_guard;
    unsigned epoch;
    uint32_t live_states; // a bit for each value of a cell's `gc` that says it was found live
    bool is_collecting;
    size_t old_bytes;
    HeapStatistics statistics;
} HeapState;

enum { PREFETCH_DISTANCE = 8 };

struct Tracer {
    // If set, it sees each reference, and nothing is marked.
    void (*inspect)(Tracer *tracer, const void *slot, Cell *cell);
    Heap *heap;
    Collection collection;
    uint32_t live_states;
    uint8_t live_gc; // what marking leaves in a cell
    unsigned epoch;  // of the bitmap being filled
    bool is_nested;
    CellList stack;                    // marked and not yet traced
    Cell *arriving[PREFETCH_DISTANCE]; // referred to and on their way into the cache, not yet looked at
    size_t reference_count;
    size_t slot_count; // scanned in bulk, whatever they held
    Arena arena;
    CellList weak_cells;
    WordMap awaited_keys; // to lists of values
};

static inline FreeRun *class_run(Heap *heap, unsigned size_class)
{
    return size_class < HEAP_INLINE_CLASSES ? &heap->runs[size_class]
                                            : &heap->state->other_runs[size_class - HEAP_INLINE_CLASSES];
}

static inline bool is_live_state(uint32_t live_states, uint8_t gc) { return live_states >> (gc % 32) & 1; }

// allocate.c

// Ends all runs, so that each young block's `allocated_end` is exact.
void close_runs(Heap *heap);
// Whether `cell`, a cell boundary in `block`, is in use.
bool block_has_cell(const Block *block, const char *cell, unsigned epoch);
// The cell in use that contains `address`, or null. The runs are closed.
Cell *find_cell(const HeapState *state, uintptr_t address);

// mark.c

// Marks all that is reachable and clears weak references. Returns a measure of the work done, in slots.
size_t mark_live_cells(Heap *heap, Collection collection);

// pacing.c

void pacer_init(Heap *heap);
// Runs the collection that is due, if any.
void collect_if_due(Heap *heap);
void pacer_update(Heap *heap, Collection collection, size_t work);
// The free memory that the heap expects to use before its next full collection.
size_t pacer_expected_growth(const Heap *heap);

// verify.c

// Aborts if a root or cell refers to no cell, or if a barrier was missed. Returns the work done, in slots.
size_t verify_heap(Heap *heap);
// Overwrites the unmarked cells below `end`, so that a use of them is noticed.
void poison_dead_cells(Block *block, const char *end, unsigned epoch);
