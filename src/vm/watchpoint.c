// watchpoint.c: watchpoints, and the weak lists that hold their dependents.
#include "vm/watchpoint.h"

const Watchpoint unbreakable_watchpoint = {.cell = {.kind = CELL_Watchpoint, .gc = GC_STATIC_CELL}};

WeakList *weak_list_add(Isolate *iso, WeakList *list, void *cell)
{
    if (!list || list->count == list->cell.aux) {
        uint32_t capacity = list ? list->cell.aux * 2 : 2;
        WeakList *grown = cell_new(iso, CELL_WeakList, sizeof(WeakList) + capacity * sizeof(Cell *));
        grown->cell.aux = capacity;
        if (list) {
            grown->count = list->count;
            memcpy(grown->items, list->items, list->count * sizeof(Cell *));
        }
        list = grown;
    }
    list->items[list->count++] = cell;
    heap_barrier_cell(&iso->heap, list);
    return list;
}

static void trace_weak_list(void *cell, Tracer *tracer)
{
    WeakList *list = cell;
    if (!trace_defer_weak(tracer, cell))
        trace_slots(tracer, list->items, list->count);
}

// Keeps the order, which lists of transitions rely on.
static void clear_weak_list(Isolate *iso, void *cell)
{
    WeakList *list = cell;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (heap_is_live(&iso->heap, list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

Watchpoint *watchpoint_new(Isolate *iso) { return cell_new(iso, CELL_Watchpoint, sizeof(Watchpoint)); }

void watchpoint_depend(Isolate *iso, Watchpoint *source, Watchpoint *dependent)
{
    if (source == &unbreakable_watchpoint)
        return;
    if (!watchpoint_holds(source)) {
        watchpoint_fire(dependent);
        return;
    }
    WeakList *list = source->dependents;
    if (!list || list->count == 0 || list->items[list->count - 1] != &dependent->cell)
        STORE(iso, source, dependents, weak_list_add(iso, list, dependent));
}

// Chains of prototypes can be very long, so the work list is threaded through the watchpoints.
void watchpoint_fire(Watchpoint *watchpoint)
{
    if (!watchpoint || !watchpoint_holds(watchpoint))
        return;
    watchpoint->cell.flags = 1;
    for (Watchpoint *pending = watchpoint; pending;) {
        Watchpoint *fired = pending;
        pending = fired->next_to_fire;
        for (uint32_t i = 0; fired->dependents && i < fired->dependents->count; i++) {
            Watchpoint *dependent = (Watchpoint *)fired->dependents->items[i];
            if (watchpoint_holds(dependent)) {
                dependent->cell.flags = 1;
                dependent->next_to_fire = pending;
                pending = dependent;
            }
        }
        if (fired->alarm)
            *fired->alarm = UINT64_MAX;
        fired->dependents = NULL;
        fired->next_to_fire = NULL;
    }
}

const CellInfo WeakList_cell = {.trace = trace_weak_list, .clear_weak = clear_weak_list};
const CellInfo Watchpoint_cell = {.references = REFERENCES(Watchpoint, dependents, dependents)};
