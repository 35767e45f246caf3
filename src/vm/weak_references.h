// weak_references.h: the state behind WeakRef and FinalizationRegistry.
#pragma once

#include "vm/object.h"

typedef struct WeakRef {
    Object object;
    Value target; // weak; a hole once it is dead
} WeakRef;

typedef struct FinalizationRegistry {
    Object object;
    Value callback;
    ValueArray *buckets;                       // chains of registrations, by the hash of their tokens
    struct Registration *dead;                 // whose callbacks are due
    struct FinalizationRegistry *next_pending; // the isolate lists those that have any
    uint32_t count;
} FinalizationRegistry;

// The target or undefined. Keeps it alive until clear_kept_objects(). Can fail.
Value weak_ref_deref(Isolate *iso, WeakRef *ref);
// #sec-clear-kept-objects
void clear_kept_objects(Isolate *iso);

// `token` may be a hole.
Value registry_add(Isolate *iso, FinalizationRegistry *registry, Value target, Value held, Value token);
// Whether anything was registered with this token.
bool registry_remove(Isolate *iso, FinalizationRegistry *registry, Value token);

// Adds it to the isolate's list of those with callbacks due. Has no barrier.
void registry_schedule(Isolate *iso, FinalizationRegistry *registry);

static inline bool has_pending_cleanup(const Isolate *iso)
{
    return !is_hole(iso->roots[ROOT_finalization_registries]);
}
// Makes one of the pending callbacks.
Value run_next_cleanup(Isolate *iso);
