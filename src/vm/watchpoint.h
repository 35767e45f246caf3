// watchpoint.h: an assumption that holds until it fires, once and for good.
//
// A fast path either tests the watchpoint, or owns one that depends on it: compiled code tests only its own.
#pragma once

#include "vm/cell.h"

// Cells that drop out when they die. `cell.aux` is the capacity.
typedef struct {
    Cell cell;
    uint32_t count;
    Cell *items[];
} WeakList;

// Returns the list, or a larger one that replaces it. `list` may be null.
WeakList *weak_list_add(Isolate *iso, WeakList *list, void *cell);

// It has fired if `cell.flags` is not zero.
struct Watchpoint {
    Cell cell;
    WeakList *dependents;
    Watchpoint *next_to_fire;
    uint64_t *alarm; // if not null, firing fills it with ones
};

// For assumptions that need no watching.
extern const Watchpoint unbreakable_watchpoint;

static ALWAYS_INLINE bool watchpoint_holds(const Watchpoint *watchpoint) { return !watchpoint->cell.flags; }
Watchpoint *watchpoint_new(Isolate *iso);
// Makes `dependent` fire when `source` does, or now if it has.
void watchpoint_depend(Isolate *iso, Watchpoint *source, Watchpoint *dependent);
// Takes null. Never allocates.
void watchpoint_fire(Watchpoint *watchpoint);
