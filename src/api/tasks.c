// tasks.c: what any thread may send to an isolate, tasks and interrupts, and the loop that serves them.
//
// Invariants:
// - The tasks are a binary heap, ordered by when they are due and then by when they were posted.
// - A sender touches the isolate only while it holds the inbox's lock, which disposal takes too.
// - The loop sleeps on the isolate's interrupt flags, so a post and a termination both wake it.
#include <math.h>
#include <stdlib.h>

#include "api/api.h"
#include "vm/jobs.h"
#include "vm/waiters.h"

#define LONGEST_SLEEP_MILLISECONDS 1e9

typedef struct PostedTask {
    vt_task task;
    double due; // in milliseconds on the monotonic clock
    uint64_t number;
} PostedTask;

typedef struct Interrupt {
    struct Interrupt *next;
    vt_action action;
    void *data;
} Interrupt;

static double now(void) { return (double)os_monotonic_nanoseconds() / 1e6; }

static bool comes_before(const PostedTask *a, const PostedTask *b)
{
    return a->due != b->due ? a->due < b->due : a->number < b->number;
}

static bool push_task(Inbox *inbox, PostedTask posted)
{
    if (inbox->task_count == inbox->task_capacity) {
        size_t capacity = MAX(2 * inbox->task_capacity, 4);
        PostedTask *grown = realloc(inbox->tasks, capacity * sizeof(PostedTask));
        if (!grown)
            return false;
        inbox->tasks = grown;
        inbox->task_capacity = capacity;
    }
    size_t place = inbox->task_count++;
    for (; place > 0 && comes_before(&posted, &inbox->tasks[(place - 1) / 2]); place = (place - 1) / 2)
        inbox->tasks[place] = inbox->tasks[(place - 1) / 2];
    inbox->tasks[place] = posted;
    return true;
}

static vt_task pop_task(Inbox *inbox)
{
    PostedTask *tasks = inbox->tasks, first = tasks[0], last = tasks[--inbox->task_count];
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < inbox->task_count; place = child) {
        child += child + 1 < inbox->task_count && comes_before(&tasks[child + 1], &tasks[child]);
        if (!comes_before(&tasks[child], &last))
            break;
        tasks[place] = tasks[child];
    }
    tasks[place] = last;
    return first.task;
}

static void announce_and_unlock(ApiIsolate *api)
{
    Guard *guard = &api->engine.guard;
    if (!atomic_fetch_or(&guard->interrupts, INTERRUPT_HOST_REQUEST))
        os_wake(&guard->interrupts);
    if (api->inbox.wake)
        api->inbox.wake(&api->public, api->inbox.wake_data);
    os_unlock(&api->inbox.lock);
}

bool vt_isolate_post_task(vt_isolate *isolate, vt_task task, double delay_milliseconds)
{
    API_REQUIRE(task.run, "the task has nothing to run");
    API_REQUIRE(delay_milliseconds >= 0, "the delay is negative or NaN");
    Inbox *inbox = &api_of(isolate)->inbox;
    os_lock(&inbox->lock);
    bool is_posted = push_task(inbox, (PostedTask){task, now() + delay_milliseconds, inbox->posted_count++});
    announce_and_unlock(api_of(isolate));
    return is_posted;
}

bool vt_isolate_interrupt(vt_isolate *isolate, vt_action action, void *data)
{
    API_REQUIRE(action, "'action' is null");
    Interrupt *interrupt = malloc(sizeof(*interrupt));
    if (!interrupt)
        return false;
    Inbox *inbox = &api_of(isolate)->inbox;
    os_lock(&inbox->lock);
    *interrupt = (Interrupt){inbox->interrupts, action, data};
    inbox->interrupts = interrupt;
    announce_and_unlock(api_of(isolate));
    return true;
}

void vt_isolate_on_post(vt_isolate *isolate, vt_action wake, void *data)
{
    Inbox *inbox = &api_of(isolate)->inbox;
    os_lock(&inbox->lock);
    inbox->wake = wake;
    inbox->wake_data = data;
    os_unlock(&inbox->lock);
}

// The earliest first.
static Interrupt *take_interrupts(Inbox *inbox)
{
    Interrupt *in_order = NULL;
    os_lock(&inbox->lock);
    for (Interrupt *latest; (latest = inbox->interrupts); in_order = latest) {
        inbox->interrupts = latest->next;
        latest->next = in_order;
    }
    os_unlock(&inbox->lock);
    return in_order;
}

void api_handle_interrupt(Isolate *iso)
{
    api_run_weak_callbacks(iso);
    for (Interrupt *interrupt = take_interrupts(&api_of_engine(iso)->inbox), *next; interrupt;
         interrupt = next) {
        CallOut call_out;
        call_out_begin(iso, &call_out);
        interrupt->action(public_of(iso), interrupt->data);
        call_out_end_quietly(iso, &call_out);
        next = interrupt->next;
        free(interrupt);
    }
}

// Takes the first task if it was due by `time`. Otherwise `run` is null.
static vt_task take_task(Inbox *inbox, double time)
{
    os_lock(&inbox->lock);
    vt_task task = inbox->task_count > 0 && inbox->tasks[0].due <= time ? pop_task(inbox) : (vt_task){0};
    os_unlock(&inbox->lock);
    return task;
}

void api_close_inbox(ApiIsolate *api)
{
    for (vt_task task; (task = take_task(&api->inbox, INFINITY)).run;) {
        if (task.drop)
            task.drop(task.data);
    }
    free(api->inbox.tasks);
    for (Interrupt *interrupt = take_interrupts(&api->inbox), *next; interrupt; interrupt = next) {
        next = interrupt->next;
        free(interrupt);
    }
}

// Ends the waits of Atomics.waitAsync that are over. Gives the milliseconds until the next thing is due: zero
// if any has ended, and infinity if nothing is scheduled.
static double settle_waits(Isolate *iso, bool *has_settled)
{
    size_t waiting = waiters_count(iso);
    double delay = waiting ? waiters_settle(iso) : INFINITY;
    *has_settled = waiters_count(iso) < waiting;
    Inbox *inbox = &api_of_engine(iso)->inbox;
    os_lock(&inbox->lock);
    if (inbox->task_count > 0)
        delay = fmin(delay, inbox->tasks[0].due - now());
    os_unlock(&inbox->lock);
    return *has_settled ? 0 : fmax(delay, 0);
}

// Gives true once a wait has ended or a task is due, false if `wait` says to give up, or a failure.
static Value await_work(Isolate *iso, vt_wait wait, bool *has_settled)
{
    for (;;) {
        TRY(poll_interrupts(iso));
        double delay = settle_waits(iso, has_settled);
        if (delay == 0)
            return VALUE_TRUE;
        if (wait == VT_DO_NOT_WAIT || (wait == VT_WAIT_IF_SCHEDULED && isinf(delay)))
            return VALUE_FALSE;
        os_wait(&iso->guard.interrupts, 0, (uint64_t)(fmin(delay, LONGEST_SLEEP_MILLISECONDS) * 1e6));
    }
}

// Fails only on termination.
static Value run_task(Isolate *iso, vt_task task)
{
    CallOut call_out;
    call_out_begin(iso, &call_out);
    task.run(public_of(iso), task.data);
    if (is_exception(call_out_end(iso, &call_out, VALUE_UNDEFINED)) && !is_terminating(iso))
        api_report_uncaught(iso);
    return is_terminating(iso) ? VALUE_EXCEPTION : VALUE_TRUE;
}

static Value run_one(Isolate *iso, vt_wait wait)
{
    bool has_settled;
    if (!TRY_BOOL(await_work(iso, wait, &has_settled)))
        return VALUE_FALSE;
    vt_task task = has_settled ? (vt_task){0} : take_task(&api_of_engine(iso)->inbox, now());
    return task.run ? run_task(iso, task) : VALUE_TRUE;
}

bool vt_isolate_run_task(vt_isolate *isolate, vt_wait wait)
{
    API_ENTER_UNTIL(api_leave_script, isolate);
    return api_maybe(iso, run_one(iso, wait)) == VT_YES;
}

// Tasks that are posted meanwhile wait for the next call, so that the host's loop gets its turn.
static Value run_all_due(Isolate *iso, vt_wait wait)
{
    bool has_settled;
    if (!has_pending_jobs(iso) && !TRY_BOOL(await_work(iso, wait, &has_settled)))
        return VALUE_FALSE;
    TRY(api_drain_jobs(iso));
    double start = now();
    for (vt_task task; (task = take_task(&api_of_engine(iso)->inbox, start)).run;) {
        TRY(run_task(iso, task));
        TRY(api_drain_jobs(iso));
    }
    return VALUE_TRUE;
}

bool vt_isolate_run_tasks(vt_isolate *isolate, vt_wait wait)
{
    API_ENTER(isolate);
    return api_maybe(iso, run_all_due(iso, wait)) == VT_YES;
}

double vt_isolate_next_task_delay(vt_isolate *isolate)
{
    API_ENTER(isolate);
    bool has_settled;
    double delay = settle_waits(iso, &has_settled);
    return isinf(delay) ? -1 : delay;
}
