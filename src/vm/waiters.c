// waiters.c: Atomics.wait, waitAsync and notify, on the waiter lists of backing stores.
//
// Invariants:
// - A Waiter is in its store's list exactly while it is neither notified nor withdrawn. Both happen under
//   the store's lock, so a notifier never touches a waiter whose memory is gone.
// - The isolate lists its promises that wait, oldest first, and that keeps their buffers alive.
#include "vm/waiters.h"

#include <math.h>

#include "base/limits.h"
#include "base/os.h"
#include "vm/promise.h"

// How often a promise that another thread may notify is looked at, in milliseconds.
enum { NOTIFICATION_LATENCY = 1 };

typedef struct {
    Waiter waiter;
    double deadline;
} TimedWaiter;

// A record, in a ring whose newest member is ROOT_async_waiters.
typedef struct AsyncWait {
    Cell cell;
    struct AsyncWait *next;
    ArrayBuffer *buffer;
    Promise *promise;
    Bytes *timed_waiter;
} AsyncWait;

static double now(void) { return (double)os_monotonic_nanoseconds() / 1e6; }

static Value outcome(Isolate *iso, bool is_notified)
{
    return is_notified ? ATOM_STRING(ok) : string_from_ascii(iso, "timed-out");
}

static bool condition_holds(WaitCondition condition)
{
    void *place = condition.buffer->data + condition.byte_offset;
    return condition.is_wide ? atomic_load((_Atomic uint64_t *)place) == condition.expected
                             : atomic_load((_Atomic uint32_t *)place) == (uint32_t)condition.expected;
}

// Gives a hole if the waiter is now in the list, and otherwise the result of waiting.
static Value enlist(Isolate *iso, Waiter *waiter, WaitCondition condition, double milliseconds)
{
    BackingStore *store = condition.buffer->store;
    waiter->owner = condition.buffer;
    waiter->byte_offset = condition.byte_offset;
    os_lock(&store->lock);
    bool holds = condition_holds(condition);
    if (holds && milliseconds > 0)
        backing_store_add_waiter(store, waiter);
    os_unlock(&store->lock);
    return !holds ? ATOM_STRING(not_equal) : milliseconds > 0 ? VALUE_HOLE : outcome(iso, false);
}

// Tells whether it was notified first.
static bool withdraw(BackingStore *store, Waiter *waiter)
{
    os_lock(&store->lock);
    bool is_notified = waiter->is_notified;
    if (!is_notified)
        backing_store_remove_waiter(store, waiter);
    os_unlock(&store->lock);
    return is_notified;
}

static Value sleep_until(Isolate *iso, Waiter *waiter, double deadline)
{
    for (double left; !waiter->is_notified && (left = deadline - now()) > 0;) {
        TRY(poll_interrupts(iso));
        os_wait(&waiter->is_notified, false, (uint64_t)ceil(MIN(left, MAX_UNINTERRUPTED_WAIT) * 1e6));
    }
    return VALUE_UNDEFINED;
}

Value waiters_wait(Isolate *iso, WaitCondition condition, double milliseconds)
{
    Waiter waiter = {0};
    Value immediate = enlist(iso, &waiter, condition, milliseconds);
    if (!is_hole(immediate))
        return immediate;
    Value slept = sleep_until(iso, &waiter, now() + milliseconds);
    bool is_notified = withdraw(condition.buffer->store, &waiter);
    KEEP_ALIVE(condition.buffer);
    TRY(slept);
    return outcome(iso, is_notified);
}

static void remember(Isolate *iso, AsyncWait *wait)
{
    AsyncWait *newest = as_pointer(iso->roots[ROOT_async_waiters]);
    STORE(iso, wait, next, newest ? newest->next : wait);
    if (newest)
        STORE(iso, newest, next, wait);
    iso->roots[ROOT_async_waiters] = from_cell(wait);
}

Value waiters_wait_async(Isolate *iso, WaitCondition condition, double milliseconds)
{
    Bytes *bytes = cell_new(iso, CELL_Bytes, sizeof(Bytes) + sizeof(TimedWaiter));
    TimedWaiter *timed = (TimedWaiter *)bytes->data;
    timed->waiter.is_async = true;
    timed->deadline = now() + milliseconds;
    Value immediate = enlist(iso, &timed->waiter, condition, milliseconds);
    if (!is_hole(immediate))
        return immediate;
    Promise *promise = promise_new(iso);
    AsyncWait *wait = RECORD_NEW(iso, AsyncWait);
    wait->buffer = condition.buffer;
    wait->promise = promise;
    wait->timed_waiter = bytes;
    remember(iso, wait);
    return from_cell(promise);
}

// Resolves the promise if it is due by `time`. Otherwise keeps it, and returns when to look again.
static double settle(Isolate *iso, AsyncWait *wait, double time)
{
    BackingStore *store = wait->buffer->store;
    TimedWaiter *timed = (TimedWaiter *)wait->timed_waiter->data;
    // Read first: a thread may notify and then let go of the store.
    bool has_other_users = store->references > 1;
    if (!timed->waiter.is_notified && timed->deadline > time) {
        remember(iso, wait);
        return has_other_users ? MIN(timed->deadline - time, NOTIFICATION_LATENCY) : timed->deadline - time;
    }
    Value result = outcome(iso, withdraw(store, &timed->waiter));
    if (!is_exception(result))
        promise_fulfill(iso, wait->promise, result);
    return INFINITY;
}

static double settle_all(Isolate *iso, double time)
{
    AsyncWait *newest = as_pointer(iso->roots[ROOT_async_waiters]);
    double delay = INFINITY;
    iso->roots[ROOT_async_waiters] = VALUE_HOLE;
    for (AsyncWait *wait = newest ? newest->next : NULL, *next; wait; wait = next) {
        next = wait == newest ? NULL : wait->next;
        delay = fmin(delay, settle(iso, wait, time));
    }
    return delay;
}

size_t waiters_count(const Isolate *iso)
{
    const AsyncWait *newest = as_pointer(iso->roots[ROOT_async_waiters]);
    size_t count = newest != NULL;
    for (const AsyncWait *wait = newest; wait && wait->next != newest; wait = wait->next)
        count++;
    return count;
}

double waiters_settle(Isolate *iso) { return settle_all(iso, now()); }

Value waiters_notify(Isolate *iso, ArrayBuffer *buffer, size_t byte_offset, double count)
{
    BackingStore *store = buffer->store;
    int64_t woken = 0;
    os_lock(&store->lock);
    for (Waiter *waiter = store->first_waiter, *next; waiter && (double)woken < count; waiter = next) {
        next = waiter->next;
        if (waiter->byte_offset != byte_offset)
            continue;
        backing_store_remove_waiter(store, waiter);
        bool is_async = waiter->is_async;
        waiter->is_notified = true;
        if (!is_async)
            os_wake(&waiter->is_notified);
        woken++;
    }
    os_unlock(&store->lock);
    KEEP_ALIVE(buffer);
    // This isolate's own promises resolve at once. Timeouts are left to the event loop.
    if (woken)
        settle_all(iso, -INFINITY);
    return from_int64(woken);
}
