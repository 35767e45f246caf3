// pacing.c: decides when to collect, and how much.
//
// The young generation stays small enough for the processor's caches while little survives, and grows when
// collections get costly. A full collection comes when the old generation has grown by a share of itself, and
// marks in steps, in proportion to what is allocated meanwhile.
//
// Where nearly all cells survive their youth and die later, young collections only mark them one time more.
// Then one short young collection after each full one checks that this is still so, and the rest are skipped.
//
// Nothing here reads a clock, so a run's collections can be repeated.
#include "heap/outside.h"
#include "heap/state.h"

enum {
    KB = 1024,
    MB = 1024 * KB,
    MIN_YOUNG_BUDGET = 1 * MB,
    MAX_YOUNG_BUDGET = 32 * MB,
    PROBE_BUDGET = 4 * MB,
    MIN_LARGE_BUDGET = 2 * MB,
    // More than this goes to a full collection, which takes steps and can be cut short.
    MAX_YOUNG_LARGE_BYTES = 128 * MB,
    // Bytes allocated for each slot that a young collection traced: below the first the budget doubles, above
    // the second it shrinks.
    COSTLY_BYTES_PER_SLOT = 256,
    CHEAP_BYTES_PER_SLOT = 2 * KB,
    MIN_OLD_GROWTH = 8 * MB,
    // Free memory that fragmented blocks may hold. Past it, a full collection cleans them if the program has
    // allocated so many times the size of the heap since the last one that this costs next to nothing.
    MAX_SET_ASIDE = 4 * MB,
    CLEANING_PERIOD = 32,
    SMALL_HEAP = 32 * MB,
    BIG_HEAP = 256 * MB,
    // Even next to the limit, so that a collection is never due at every allocation.
    MIN_STEP = 64 * KB,
    // A step of marking traces a slot for each byte allocated since the last, within these bounds.
    MARKING_INTERVAL = 256 * KB,
    MAX_STEP_WORK = 1 * MB,

    // Under stress a heap's first collections come very often. Later ones keep the slowdown bounded.
    EAGER_STRESS_COLLECTIONS = 1000,
    EAGER_STRESS_SLOTS_PER_RUN = 512,
    STRESS_SLOTS_PER_RUN = 16,
    STRESS_FULL_PERIOD = 8,
    STRESS_STEP_WORK = 64,
};

// Old cells, and outside memory, which old cells may be holding.
static size_t footprint(const Heap *heap)
{
    return heap->state->old_bytes + (heap->guard->memory_used - heap->state->space.block_bytes);
}

// Memory that is charged without a collection must not find the limit filled with garbage, so the heap plans
// on a part of what is left.
static size_t within_limit(const Heap *heap, size_t bytes, size_t divisor)
{
    size_t limit = heap->guard->memory_limit, used = MIN(heap->guard->memory_used, limit);
    return MIN(bytes, MAX((limit - used) / divisor, MIN_STEP));
}

static void set_full_threshold(Heap *heap)
{
    size_t live = footprint(heap);
    // Without young collections all the cost lies in full ones, so more room saves the most.
    size_t tripling_end = heap->state->pacer.skips_young ? BIG_HEAP / 2 : SMALL_HEAP;
    size_t growth = live < tripling_end ? 2 * live
                    : live < BIG_HEAP   ? MAX(live, 2 * tripling_end)
                                        : MAX(live / 2, BIG_HEAP);
    heap->state->pacer.full_threshold = live + within_limit(heap, MAX(growth, MIN_OLD_GROWTH), 2);
}

static size_t next_young_budget(size_t budget, size_t allocated, size_t work)
{
    if (work * COSTLY_BYTES_PER_SLOT > allocated)
        return budget * 2;
    return work * CHEAP_BYTES_PER_SLOT < allocated ? budget - budget / 8 : budget;
}

// Large cells are cheap to collect and dear to fault in, so where they are most of what is allocated, they do
// not wait for the whole young budget.
static bool has_many_large_cells(const Pacer *pacer, size_t allocated)
{
    return pacer->young_large_bytes >= MAX(pacer->large_budget, allocated / 4 * 3);
}

// The one in use survives each collection, which must therefore come after several.
static size_t next_large_budget(size_t budget, size_t allocated, size_t survived)
{
    if (survived > allocated / 4)
        return MIN(2 * MAX(budget, allocated), MAX_YOUNG_BUDGET);
    return survived < allocated / 16 ? MAX(budget - budget / 8, MIN_LARGE_BUDGET) : budget;
}

static void plan_next_turn(Heap *heap, size_t bytes)
{
    Pacer *pacer = &heap->state->pacer;
    pacer->last_turn = pacer->young_bytes;
    pacer->due_at = heap->options.stress ? 0 : pacer->young_bytes + bytes;
}

static void set_young_budget(Heap *heap, size_t budget)
{
    heap->state->pacer.young_budget =
        within_limit(heap, MIN(MAX(budget, MIN_YOUNG_BUDGET), MAX_YOUNG_BUDGET), 4);
    plan_next_turn(heap, heap->state->pacer.young_budget);
}

void pacer_init(Heap *heap)
{
    heap->state->pacer.large_budget = MIN_LARGE_BUDGET;
    set_young_budget(heap, MIN_YOUNG_BUDGET);
    set_full_threshold(heap);
}

static uint64_t next_stress_random(Pacer *pacer)
{
    pacer->stress_random = pacer->stress_random * 6364136223846793005ULL + 1442695040888963407ULL;
    return pacer->stress_random >> 33;
}

static void plan_stress(Heap *heap, size_t work)
{
    Pacer *pacer = &heap->state->pacer;
    bool is_eager = heap->state->statistics.young_collections < EAGER_STRESS_COLLECTIONS;
    size_t mean_runs = 1 + work / (is_eager ? EAGER_STRESS_SLOTS_PER_RUN : STRESS_SLOTS_PER_RUN);
    pacer->stress_countdown = next_stress_random(pacer) % (2 * mean_runs);
}

static void plan_after_young(Heap *heap, size_t allocated, size_t work)
{
    Pacer *pacer = &heap->state->pacer;
    size_t survived = heap->state->old_bytes - pacer->old_bytes;
    pacer->allocated_since_full += allocated;
    if (has_many_large_cells(pacer, allocated))
        pacer->large_budget = next_large_budget(pacer->large_budget, allocated, survived);
    bool was_due = allocated >= pacer->young_budget;
    set_young_budget(heap,
                     was_due ? next_young_budget(pacer->young_budget, allocated, work) : pacer->young_budget);
    pacer->skips_young =
        was_due && pacer->old_cells_die && survived > allocated / 8 * 7 && !heap->options.stress;
    if (pacer->skips_young)
        plan_next_turn(heap, pacer->full_threshold - MIN(footprint(heap), pacer->full_threshold));
}

static void plan_after_full(Heap *heap, size_t allocated)
{
    Pacer *pacer = &heap->state->pacer;
    size_t added = pacer->old_bytes - pacer->old_bytes_after_full + allocated;
    pacer->old_cells_die = heap->state->old_bytes < pacer->old_bytes_after_full + added / 2;
    pacer->old_bytes_after_full = heap->state->old_bytes;
    pacer->allocated_since_full = pacer->set_aside = 0;
    set_young_budget(heap, pacer->skips_young ? PROBE_BUDGET : pacer->young_budget);
    set_full_threshold(heap);
    pacer->skips_young = false;
}

void pacer_update(Heap *heap, Collection collection, size_t work)
{
    Pacer *pacer = &heap->state->pacer;
    size_t allocated = pacer->young_bytes;
    pacer->young_bytes = 0;
    if (collection == COLLECT_YOUNG)
        plan_after_young(heap, allocated, work);
    else
        plan_after_full(heap, allocated);
    pacer->young_large_bytes = 0;
    pacer->old_bytes = heap->state->old_bytes;
    if (heap->options.stress)
        plan_stress(heap, work);
}

bool pacer_set_aside(Heap *heap, size_t size)
{
    Pacer *pacer = &heap->state->pacer;
    if (pacer->set_aside >= within_limit(heap, MAX_SET_ASIDE, 8))
        return false;
    pacer->set_aside += size;
    return true;
}

size_t pacer_expected_growth(const Heap *heap)
{
    const Pacer *pacer = &heap->state->pacer;
    // The threshold is passed by up to one young generation, and by more while marking catches up.
    return within_limit(heap, (pacer->full_threshold - footprint(heap)) / 2 * 3 + 2 * pacer->young_budget, 2);
}

static size_t step_work(Heap *heap)
{
    Pacer *pacer = &heap->state->pacer;
    // Marking that does not keep up, or that allocation has left far behind, is finished at once.
    if (pacer->young_bytes - pacer->marking_from >
        within_limit(heap, MAX(heap->state->old_bytes / 2, MIN_OLD_GROWTH), 2))
        return SIZE_MAX;
    if (heap->options.stress)
        return STRESS_STEP_WORK + (heap->state->marking ? heap->state->marking->work / 8 : 0);
    return MIN(MAX(pacer->young_bytes - pacer->last_turn, MARKING_INTERVAL), MAX_STEP_WORK);
}

static bool wants_full_collection(Heap *heap)
{
    Pacer *pacer = &heap->state->pacer;
    return footprint(heap) >= pacer->full_threshold ||
           (pacer->set_aside >= MAX_SET_ASIDE &&
            pacer->allocated_since_full / CLEANING_PERIOD > footprint(heap)) ||
           (heap->options.stress && next_stress_random(pacer) % STRESS_FULL_PERIOD == 0);
}

void collect_if_due(Heap *heap)
{
    HeapState *state = heap->state;
    Pacer *pacer = &state->pacer;
    if (pacer->young_bytes < pacer->due_at || heap->collection_holds || is_terminated(heap))
        return;
    if (!state->marking) {
        if (heap->options.stress && pacer->young_bytes < pacer->young_budget && pacer->stress_countdown--)
            return;
        if (!pacer->skips_young && pacer->young_large_bytes < MAX_YOUNG_LARGE_BYTES) {
            heap_collect(heap, COLLECT_YOUNG);
            if (!wants_full_collection(heap))
                return;
        }
        pacer->marking_from = pacer->last_turn = pacer->young_bytes;
    }
    collect_incrementally(heap, step_work(heap));
    if (state->marking)
        plan_next_turn(heap, MARKING_INTERVAL);
}

void pacer_note_large_cell(Heap *heap, size_t size)
{
    Pacer *pacer = &heap->state->pacer;
    pacer->young_large_bytes += size;
    if (has_many_large_cells(pacer, pacer->young_bytes + size) && !pacer->skips_young &&
        !heap->state->marking)
        pacer->due_at = MIN(pacer->due_at, pacer->young_bytes);
}

void heap_expect_outside_allocation(Heap *heap, size_t size)
{
    Pacer *pacer = &heap->state->pacer;
    // With little allocated there is little to free.
    if (pacer->young_bytes >= pacer->due_at / 2 && pacer->young_bytes + size >= pacer->due_at) {
        pacer->due_at = MIN(pacer->due_at, pacer->young_bytes);
        collect_if_due(heap);
    }
}
