// jobs.c: the microtask queue, a chain of segments in the heap.
//
// A queue that runs empty starts over in its last segment, so a chain of awaits allocates nothing here.
#include "vm/jobs.h"

#include "vm/promise.h"
#include "vm/waiters.h"
#include "vm/weak_references.h"

enum { SEGMENT_JOBS = 24 };
// So that a queue which never runs empty does not starve Atomics.waitAsync.
enum { JOBS_BETWEEN_WAITER_CHECKS = 4096 };

typedef struct {
    Value kind;
    Realm *realm;
    Value a, b, c;
} Job;

typedef struct JobSegment {
    Cell cell;
    struct JobSegment *next;
    Job jobs[SEGMENT_JOBS];
} JobSegment;

// `cell.subkind` counts the jobs taken from the first segment, and `cell.flags` those put in the last.
typedef struct {
    Cell cell;
    JobSegment *first, *last;
} JobQueue;

static JobQueue *job_queue(const Isolate *iso) { return as_pointer(iso->roots[ROOT_jobs]); }

static NOINLINE JobQueue *add_segment(Isolate *iso)
{
    JobSegment *segment = RECORD_NEW(iso, JobSegment);
    JobQueue *queue = job_queue(iso);
    if (queue) {
        STORE(iso, queue->last, next, segment);
    } else {
        queue = RECORD_NEW(iso, JobQueue);
        queue->first = segment;
        iso->roots[ROOT_jobs] = from_cell(queue);
    }
    STORE(iso, queue, last, segment);
    queue->cell.flags = 0;
    return queue;
}

void enqueue_job(Isolate *iso, Realm *realm, JobKind kind, Value a, Value b, Value c)
{
    JobQueue *queue = job_queue(iso);
    if (UNLIKELY(!queue || queue->cell.flags == SEGMENT_JOBS))
        queue = add_segment(iso);
    queue->last->jobs[queue->cell.flags++] = (Job){from_int(kind), realm, a, b, c};
    heap_barrier_cell(&iso->heap, queue->last);
}

static bool is_empty(const JobQueue *queue) { return !queue || !queue->cell.flags; }

bool has_queued_jobs(const Isolate *iso) { return !is_empty(job_queue(iso)); }
bool has_pending_jobs(const Isolate *iso) { return has_queued_jobs(iso) || has_pending_cleanup(iso); }

static Job take_job(Isolate *iso, JobQueue *queue)
{
    JobSegment *segment = queue->first;
    Job job = segment->jobs[queue->cell.subkind];
    segment->jobs[queue->cell.subkind++] = (Job){0};
    if (segment == queue->last && queue->cell.subkind == queue->cell.flags) {
        queue->cell.subkind = queue->cell.flags = 0;
    } else if (queue->cell.subkind == SEGMENT_JOBS) {
        STORE(iso, queue, first, segment->next);
        queue->cell.subkind = 0;
        // Were it old, it would keep all its successors alive through young collections.
        segment->next = NULL;
    }
    return job;
}

static Value run_job(Isolate *iso, Job job)
{
    iso->realm = job.realm;
    switch ((JobKind)as_int(job.kind)) {
    case JOB_FULFILLED:
    case JOB_REJECTED: {
        iso->roots[ROOT_running_reaction] = job.b;
        Value result = run_reaction_job(iso, job.a, job.b, job.c, as_int(job.kind) == JOB_REJECTED);
        iso->roots[ROOT_running_reaction] = VALUE_HOLE;
        return result;
    }
    case JOB_ADOPT: return run_adoption_job(iso, as_pointer(job.a), job.b, job.c);
    case JOB_CALL: break;
    }
    return call(iso, job.a, VALUE_UNDEFINED,
                (Args){(Value[]){job.b, job.c}, !is_hole(job.b) + !is_hole(job.c)});
}

static Value drain_jobs(Isolate *iso)
{
    for (uint32_t count = 1;; count++) {
        TRY(poll_interrupts(iso));
        if (count % JOBS_BETWEEN_WAITER_CHECKS == 0)
            waiters_settle(iso);
        JobQueue *queue = job_queue(iso);
        if (!is_empty(queue))
            TRY(run_job(iso, take_job(iso, queue)));
        else if (has_pending_cleanup(iso))
            TRY(run_next_cleanup(iso));
        else
            return VALUE_UNDEFINED;
    }
}

Value run_jobs(Isolate *iso)
{
    Realm *realm = iso->realm;
    Value result = drain_jobs(iso);
    iso->realm = realm;
    if (is_terminating(iso))
        discard_jobs(iso);
    if (is_empty(job_queue(iso)))
        clear_kept_objects(iso);
    return result;
}

void discard_jobs(Isolate *iso) { iso->roots[ROOT_jobs] = VALUE_HOLE; }
