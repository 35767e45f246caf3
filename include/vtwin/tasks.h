// tasks.h: work for later. Jobs (microtasks) come from scripts; tasks come from the host and from timeouts.
#pragma once

#include "isolate.h"

// When jobs run, apart from vt_isolate_run_jobs().
typedef enum {
    VT_JOBS_EXPLICIT,  // never; the default
    VT_JOBS_SCOPED,    // when the outermost job scope closes
    VT_JOBS_AUTOMATIC, // after each outermost task, or call that runs a script, module or function or settles
                       // a promise
} vt_job_policy;

VT_API void vt_isolate_set_job_policy(vt_isolate *iso, vt_job_policy policy);
VT_API vt_job_policy vt_isolate_job_policy(vt_isolate *iso);

// Runs jobs until none is left, unless a job is running already. False if scripts were terminated.
VT_API bool vt_isolate_run_jobs(vt_isolate *iso);
// Whether a job is running.
VT_API bool vt_isolate_is_running_jobs(vt_isolate *iso);

// Queues a call of `function`.
VT_API void vt_job_enqueue(vt_isolate *iso, vt_value function);
// Queues a call of `action`, in the current context.
VT_API void vt_job_enqueue_action(vt_isolate *iso, vt_action action, void *data);

// Job scopes nest. While one is open, neither policy runs jobs.
VT_API void vt_job_scope_open(vt_isolate *iso);
VT_API void vt_job_scope_close(vt_isolate *iso);
VT_API uint32_t vt_job_scope_depth(vt_isolate *iso);

typedef struct {
    vt_action run;            // in a scope of its own. What it throws is uncaught
    void (*drop)(void *data); // runs instead if the isolate is disposed of first; may be null
    void *data;
} vt_task;

// Queues a task, to run after at least this delay. Tasks run in the order in which they become due. Safe from
// any thread. False if memory is short.
VT_API bool vt_isolate_post_task(vt_isolate *iso, vt_task task, double delay_milliseconds);

// What to do while no task is due.
typedef enum {
    VT_DO_NOT_WAIT,
    VT_WAIT_IF_SCHEDULED, // sleep if a delayed task or an Atomics.waitAsync() is bound to come
    VT_WAIT_FOREVER,      // sleep until a task comes or scripts are terminated
} vt_wait;

// Pumps the message loop once: runs one task, or ends waits of Atomics.waitAsync(). False if there was
// nothing to do, or scripts were terminated.
VT_API bool vt_isolate_run_task(vt_isolate *iso, vt_wait wait);
// The same for all the tasks that are due, each followed by all jobs, whatever the policy.
VT_API bool vt_isolate_run_tasks(vt_isolate *iso, vt_wait wait);

// For a host with an event loop of its own: the milliseconds after which to run tasks, or -1 if none is
// scheduled.
VT_API double vt_isolate_next_task_delay(vt_isolate *iso);
// Has `wake` called, on the posting thread, whenever a task or an interrupt is posted. Null removes it. It
// may not call the engine.
VT_API void vt_isolate_on_post(vt_isolate *iso, vt_action wake, void *data);
