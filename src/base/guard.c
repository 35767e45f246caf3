// guard.c: memory accounting.
#include "base/guard.h"

#include <stdlib.h>

#include "base/reserve.h"

bool guard_grants(const Guard *guard, Grace grace) { return guard->grants && guard->grants(guard, grace); }

static bool fits(const Guard *guard, size_t size)
{
    return size <= guard->memory_limit && guard->memory_used <= guard->memory_limit - size;
}

static COLD bool fits_raised_limit(Guard *guard, size_t size)
{
    if (guard->near_limit && !guard_stop_is_requested(guard))
        guard->near_limit(guard);
    return fits(guard, size);
}

void guard_charge(Guard *guard, size_t size)
{
    // Nothing is reclaimed for a script that is ending anyway, so the account may then be full of garbage.
    if ((!fits(guard, size) && !fits_raised_limit(guard, size) && !guard_stop_is_requested(guard)) ||
        reserve_is_in_use())
        guard_interrupt(guard, INTERRUPT_OUT_OF_MEMORY);
    guard->memory_used += size;
}

bool guard_try_charge(Guard *guard, size_t size)
{
    if (size > guard->memory_limit)
        return false;
    if (!fits(guard, size) && !(guard->reclaim && guard->reclaim(guard, size)) &&
        !fits_raised_limit(guard, size))
        return false;
    guard->memory_used += size;
    return true;
}

void *guard_alloc(Guard *guard, size_t size) { return guard_realloc(guard, NULL, 0, size); }

void *guard_realloc(Guard *guard, void *memory, size_t old_size, size_t new_size)
{
    // First, so that the charge sees if the reserve was needed.
    memory = realloc_with_reserve(memory, new_size);
    guard_refund(guard, old_size);
    guard_charge(guard, new_size);
    return memory;
}

void *guard_try_calloc(Guard *guard, size_t size)
{
    if (!guard_try_charge(guard, size))
        return NULL;
    void *memory = calloc(1, MAX(size, 1));
    if (!memory)
        guard_refund(guard, size);
    return memory;
}

void guard_free(Guard *guard, void *memory, size_t size)
{
    guard_refund(guard, size);
    free(memory);
}
