// guard.h: an isolate's stack bound, interrupt flags and memory account.
//
// Layers that know nothing of isolates take a Guard, so that they stop when the isolate must.
#pragma once

#include <stdatomic.h>

#include "base/compiler.h"

enum {
    INTERRUPT_TERMINATE = 1 << 0,
    INTERRUPT_OUT_OF_MEMORY = 1 << 1,
    INTERRUPT_HOST_REQUEST = 1 << 2,
};

typedef enum { GRACE_FROM_STOPPING, GRACE_FROM_STACK_LIMIT } Grace;

typedef struct Guard {
    uintptr_t stack_limit; // the native stack may not grow below this address
    _Atomic uint32_t interrupts;
    size_t memory_used; // heap blocks and all memory below
    size_t memory_limit;
    // Frees what it can, and tells whether `size` more bytes then fit. May be null.
    bool (*reclaim)(struct Guard *guard, size_t size);
    void *reclaimer; // for reclaim()
    // Runs when memory would cross the limit, and may raise it. Never collects. May be null.
    void (*near_limit)(struct Guard *guard);
    // Asked at a stop or at the stack limit: whether the work at hand may go on a little. May be null.
    bool (*grants)(const struct Guard *guard, Grace grace);
} Guard;

// Not COLD: GCC then takes all that follows a check for cold code too.
bool guard_grants(const Guard *guard, Grace grace);

// For tools and tests that run a layer without an isolate.
#define GUARD_UNLIMITED ((Guard){.memory_limit = SIZE_MAX / 2})

// Every recursion checks this.
static ALWAYS_INLINE bool guard_stack_exhausted(const Guard *guard)
{
    return UNLIKELY((uintptr_t)__builtin_frame_address(0) < guard->stack_limit) &&
           !guard_grants(guard, GRACE_FROM_STACK_LIMIT);
}

// For starting or resuming a script, which gets no grace.
static ALWAYS_INLINE bool guard_stop_is_requested(const Guard *guard)
{
    return UNLIKELY(atomic_load_explicit(&guard->interrupts, memory_order_relaxed) &
                    (INTERRUPT_TERMINATE | INTERRUPT_OUT_OF_MEMORY));
}

// Every loop whose length a script controls checks this, and unwinds if it is true.
static ALWAYS_INLINE bool guard_should_stop(const Guard *guard)
{
    return guard_stop_is_requested(guard) && !guard_grants(guard, GRACE_FROM_STOPPING);
}

// Safe from any thread.
static inline void guard_interrupt(Guard *guard, uint32_t flags)
{
    atomic_fetch_or(&guard->interrupts, flags);
}

// After a request that failed or was cut short: ends the script for lack of memory, unless it is ending
// anyway.
static inline void guard_note_refusal(Guard *guard)
{
    if (!guard_stop_is_requested(guard))
        guard_interrupt(guard, INTERRUPT_OUT_OF_MEMORY);
}

// Counts memory that cannot be refused. Crossing the limit raises INTERRUPT_OUT_OF_MEMORY. Never collects.
void guard_charge(Guard *guard, size_t size);
// Counts memory if it fits, after reclaiming if need be. May collect.
MUST_USE bool guard_try_charge(Guard *guard, size_t size);
static inline void guard_refund(Guard *guard, size_t size) { guard->memory_used -= size; }

// Counted malloc memory. The first two cannot fail; the third zeroes, and is for sizes that a script picks.
void *guard_alloc(Guard *guard, size_t size);
void *guard_realloc(Guard *guard, void *memory, size_t old_size, size_t new_size);
MUST_USE void *guard_try_calloc(Guard *guard, size_t size);
void guard_free(Guard *guard, void *memory, size_t size);
