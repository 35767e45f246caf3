// os_worker.c: the worker's thread and queue.
#include "base/os_worker.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/os_thread.h"

struct Worker {
    pthread_mutex_t lock;
    pthread_cond_t has_work, finished_task;
    Task *first, *last;
    pthread_t thread;
    _Atomic pid_t process; // in which the thread runs; zero until it starts
    bool is_closing;
};

Worker *worker_new(void)
{
    Worker *worker = malloc(sizeof *worker);
    if (worker)
        *worker = (Worker){.lock = PTHREAD_MUTEX_INITIALIZER,
                           .has_work = PTHREAD_COND_INITIALIZER,
                           .finished_task = PTHREAD_COND_INITIALIZER};
    return worker;
}

bool worker_is_lost(const Worker *worker) { return worker->process && worker->process != getpid(); }

void worker_free(Worker *worker)
{
    if (worker && worker->process == getpid()) {
        pthread_mutex_lock(&worker->lock);
        worker->is_closing = true;
        pthread_cond_signal(&worker->has_work);
        pthread_mutex_unlock(&worker->lock);
        pthread_join(worker->thread, NULL);
    }
    free(worker);
}

static void *serve(void *argument)
{
    Worker *worker = argument;
    pthread_mutex_lock(&worker->lock);
    while (!worker->is_closing) {
        Task *task = worker->first;
        if (!task) {
            pthread_cond_wait(&worker->has_work, &worker->lock);
            continue;
        }
        worker->first = task->next;
        task->state = TASK_RUNNING;
        pthread_mutex_unlock(&worker->lock);
        task->run(task);
        pthread_mutex_lock(&worker->lock);
        task->state = TASK_DONE;
        pthread_cond_broadcast(&worker->finished_task);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

static bool start_thread(Worker *worker)
{
    bool started = os_start_thread(&worker->thread, serve, worker);
    worker->process = started ? getpid() : 0;
    return started;
}

bool worker_submit(Worker *worker, Task *task)
{
    if (worker_is_lost(worker))
        return false;
    pthread_mutex_lock(&worker->lock);
    bool has_thread = worker->process || start_thread(worker);
    if (has_thread) {
        task->state = TASK_QUEUED;
        task->next = NULL;
        *(worker->first ? &worker->last->next : &worker->first) = task;
        worker->last = task;
    }
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->has_work);
    return has_thread;
}

static void unlink_task(Worker *worker, const Task *task)
{
    Task *before = NULL;
    for (Task *each = worker->first; each != task; each = each->next)
        before = each;
    *(before ? &before->next : &worker->first) = task->next;
    if (worker->last == task)
        worker->last = before;
}

bool worker_withdraw(Worker *worker, Task *task)
{
    if (worker_is_lost(worker))
        return task->state != TASK_RUNNING;
    pthread_mutex_lock(&worker->lock);
    if (task->state == TASK_QUEUED)
        unlink_task(worker, task);
    while (task->state == TASK_RUNNING)
        pthread_cond_wait(&worker->finished_task, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
    return true;
}
