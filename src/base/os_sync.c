// os_sync.c: waits and locks on Linux futexes.
#include "base/os_sync.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };
enum { LOCK_FREE, LOCK_HELD, LOCK_CONTENDED };

void os_wait(_Atomic uint32_t *word, uint32_t expected, uint64_t nanoseconds)
{
    struct timespec timeout = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                               (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, &timeout, NULL, 0);
}

void os_wake(_Atomic uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0); }

// The three-state mutex of Drepper's "Futexes Are Tricky".
void os_lock(OsLock *lock)
{
    uint32_t expected = LOCK_FREE;
    if (atomic_compare_exchange_strong(&lock->state, &expected, LOCK_HELD))
        return;
    while (atomic_exchange(&lock->state, LOCK_CONTENDED) != LOCK_FREE)
        os_wait(&lock->state, LOCK_CONTENDED, NANOSECONDS_PER_SECOND);
}

void os_unlock(OsLock *lock)
{
    if (atomic_exchange(&lock->state, LOCK_FREE) == LOCK_CONTENDED)
        os_wake(&lock->state);
}
