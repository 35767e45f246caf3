// memory.h: watching and steering an isolate's memory.
#pragma once

#include "handles.h"

// Runs a full garbage collection, and then the weak callbacks.
VT_API void vt_isolate_collect_garbage(vt_isolate *iso);
// The same, and gives all free pages back to the system.
VT_API void vt_isolate_notify_low_memory(vt_isolate *iso);
// The bytes that count towards the heap limit now.
VT_API size_t vt_isolate_memory_used(vt_isolate *iso);

// Sizes are in bytes.
typedef struct {
    size_t limit;
    size_t counted;  // what counts towards the limit: blocks, buffers, bytecode, machine code and tables
    size_t blocks;   // the part of that which holds cells
    size_t cells;    // the part of that which no collection has found dead
    size_t mapped;   // the address space of the blocks
    size_t external; // see vt_isolate_adjust_external_memory()
    size_t persistent_count;
    uint64_t allocated; // in cells, since the isolate was made
    uint64_t young_collections, full_collections;
    uint64_t pause_nanoseconds, longest_pause_nanoseconds;
} vt_heap_statistics;

// The figures of this moment.
VT_API vt_heap_statistics vt_isolate_statistics(vt_isolate *iso);

// Says that JavaScript objects keep `change` more bytes of the host's alive, or fewer. Growth brings the next
// collection closer, but does not count towards the limit. Returns the total.
VT_API int64_t vt_isolate_adjust_external_memory(vt_isolate *iso, int64_t change);
// Counts memory that the host holds at a script's request, such as a pending timer's, towards the limit.
// Crossing it terminates the script.
VT_API void vt_isolate_charge_memory(vt_isolate *iso, size_t size);
// The same, but gives false and counts nothing if it does not fit. May collect.
VT_API bool vt_isolate_try_charge_memory(vt_isolate *iso, size_t size);
// Takes back either charge.
VT_API void vt_isolate_refund_memory(vt_isolate *iso, size_t size);

// The two callbacks below run inside the allocator. They may read statistics, dispose of persistent handles
// and make the calls that are safe from any thread, but nothing else.

typedef enum { VT_YOUNG_COLLECTION, VT_FULL_COLLECTION } vt_collection;

// Runs at the start and at the end of each collection. Scripts may run during a full one, between its steps.
typedef void (*vt_collection_callback)(vt_isolate *iso, vt_collection collection, bool has_ended);
// Sets that callback. Null removes it.
VT_API void vt_isolate_on_collection(vt_isolate *iso, vt_collection_callback callback);

// Runs when an allocation would cross `limit`, and returns a higher one or the same.
typedef size_t (*vt_heap_limit_callback)(vt_isolate *iso, size_t limit);
// Sets that callback. Null removes it.
VT_API void vt_isolate_on_heap_limit(vt_isolate *iso, vt_heap_limit_callback callback);
// Moves the limit.
VT_API void vt_isolate_set_heap_limit(vt_isolate *iso, size_t limit);
