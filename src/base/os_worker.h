// os_worker.h: one background thread that runs tasks in order, for hosts that allow threads.
//
// The thread starts with the first task. In the child of a fork there is none: the worker takes no more
// tasks, and those that it had never finish.
#pragma once

#include "base/os_sync.h"

typedef enum { TASK_QUEUED, TASK_RUNNING, TASK_DONE } TaskState;

// From worker_submit() until it is done, a task belongs to the worker.
typedef struct Task {
    void (*run)(struct Task *task);
    struct Task *next;
    _Atomic uint32_t state;
} Task;

typedef struct Worker Worker;

// Null if memory is short.
Worker *worker_new(void);
// It has no tasks left. Takes null.
void worker_free(Worker *worker);

// False if the task cannot run in the background.
MUST_USE bool worker_submit(Worker *worker, Task *task);
// Drops the task if it is queued, and waits for it if it is running. False if a fork caught it running, so
// that what it was changing cannot be trusted.
bool worker_withdraw(Worker *worker, Task *task);
// Whether this process is the child of a fork that came after the thread had started.
bool worker_is_lost(const Worker *worker);

static inline bool task_is_done(const Task *task) { return atomic_load(&task->state) == TASK_DONE; }
