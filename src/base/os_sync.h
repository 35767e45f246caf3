// os_sync.h: putting threads to sleep and waking them.
#pragma once

#include <stdatomic.h>

#include "base/compiler.h"

// Sleeps while `*word` is `expected`, for at most this long. May return early for no reason.
void os_wait(_Atomic uint32_t *word, uint32_t expected, uint64_t nanoseconds);
// Wakes one thread that sleeps on `word`.
void os_wake(_Atomic uint32_t *word);

// A zeroed lock is free, and needs no destroying.
typedef struct {
    _Atomic uint32_t state;
} OsLock;

void os_lock(OsLock *lock);
void os_unlock(OsLock *lock);

// Tells the processor that this is a spin loop.
static inline void os_spin_hint(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}
