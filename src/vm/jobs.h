// jobs.h: the isolate's queue of microtasks.
#pragma once

#include "vm/cell.h"

// What a job does with its three operands. It runs in the realm that it was queued for.
typedef enum {
    JOB_CALL,      // a function, then its two arguments; holes are not passed
    JOB_FULFILLED, // a reaction's handler and target, then the value
    JOB_REJECTED,  // the same with the reason
    JOB_ADOPT,     // a promise, the thenable that it was resolved with, and that one's `then`
} JobKind;

// Cannot fail.
void enqueue_job(Isolate *iso, Realm *realm, JobKind kind, Value a, Value b, Value c);
bool has_queued_jobs(const Isolate *iso);
// Those, or callbacks of a FinalizationRegistry.
bool has_pending_jobs(const Isolate *iso);
// Runs jobs and FinalizationRegistry callbacks until none is left, then lets go of the targets that WeakRefs
// were keeping alive. If a job throws, this fails, and another call goes on with the next job. A termination
// drops all jobs.
Value run_jobs(Isolate *iso);
void discard_jobs(Isolate *iso);
