// events.c: how other threads and the collector hand things to the isolate's thread.
//
// A group's events wait in its queues, which a task serves. Nothing that is posted can outlive the group
// unrun, as a task of its own could.
#include <stdlib.h>

#include "api/napi/env.h"

#define LONGEST_WAIT_NANOSECONDS 1000000000U

// Finalizers wait for a task until they hold this many bytes, or this fraction of the heap limit.
enum { PATIENT_GARBAGE = 32 << 20, PATIENT_GARBAGE_DIVISOR = 16 };

AddonGroup *group_retain(AddonGroup *group)
{
    atomic_fetch_add(&group->references, 1);
    return group;
}

void group_release(AddonGroup *group)
{
    if (atomic_fetch_sub(&group->references, 1) == 1)
        free(group);
}

static void serve_events(vt_isolate *isolate, void *group);
static void drop_task(void *group) { group_release(group); }

// With the lock held. If memory is short, the next event tries again.
static void signal_isolate(AddonGroup *group)
{
    if (atomic_exchange(&group->is_signalled, true))
        return;
    if (!vt_isolate_post_task(group->isolate, (vt_task){serve_events, drop_task, group_retain(group)}, 0)) {
        group->is_signalled = false;
        atomic_fetch_sub(&group->references, 1);
    }
    if (group->is_draining)
        os_wake(&group->is_signalled);
}

bool group_post(AddonGroup *group, Event *event)
{
    // The event may run, and the group close, while unlocking is still under way.
    os_lock(&group_retain(group)->lock);
    bool is_open = !group->is_closed;
    if (is_open) {
        EventQueue *queue = event->garbage ? &group->finalizers : &group->other_events;
        event->next = NULL;
        *(queue->first ? &queue->last->next : &queue->first) = event;
        queue->last = event;
        group->garbage += event->garbage;
        group->event_count++;
        signal_isolate(group);
    }
    os_unlock(&group->lock);
    group_release(group);
    return is_open;
}

// False if there was none.
static bool run_first(AddonGroup *group, EventQueue *queue)
{
    os_lock(&group->lock);
    Event *event = queue->first;
    if (event) {
        queue->first = event->next;
        group->garbage -= event->garbage;
        group->event_count--;
    }
    os_unlock(&group->lock);
    if (event)
        event->run(event);
    return event;
}

static bool run_event(AddonGroup *group)
{
    return (group->garbage && run_first(group, &group->finalizers)) || run_first(group, &group->other_events);
}

void env_check_garbage(napi_env env)
{
    Guard *guard = &engine_of(env)->guard;
    size_t garbage = env->group->garbage;
    env->has_garbage = garbage > MIN(PATIENT_GARBAGE, guard->memory_limit / PATIENT_GARBAGE_DIVISOR);
    // Only a script that an addon is calling gets this far.
    if (garbage > guard->memory_limit && env->group->attempt_depth > 1)
        guard_interrupt(guard, INTERRUPT_OUT_OF_MEMORY);
}

// An addon that is further down the stack does not expect its finalizers to run.
void env_collect_garbage(napi_env env)
{
    AddonGroup *group = env->group;
    env->has_garbage = false;
    if (group->attempt_depth > 0 || group->callback_depth > 0)
        return;
    group->callback_depth++;
    while (!vt_isolate_termination(env->isolate) && run_first(group, &group->finalizers))
        continue;
    group->callback_depth--;
}

// Events that come meanwhile wait for the next task, so that the host's loop gets its turn.
static void serve_events(vt_isolate *isolate, void *data)
{
    AddonGroup *group = data;
    os_lock(&group->lock);
    size_t count = group->event_count;
    os_unlock(&group->lock);
    for (; count > 0 && !vt_isolate_termination(isolate); count--)
        run_event(group);
    os_lock(&group->lock);
    group->is_signalled = false;
    if (group->event_count > 0)
        signal_isolate(group);
    os_unlock(&group->lock);
    group_release(group);
}

// Whether to sleep: if so, the next event signals.
static bool prepare_to_sleep(AddonGroup *group)
{
    os_lock(&group->lock);
    bool is_idle = group->event_count == 0;
    group->is_draining = true;
    group->is_signalled = false;
    os_unlock(&group->lock);
    return is_idle;
}

void group_drain(AddonGroup *group, const size_t *outstanding)
{
    for (;;) {
        while (run_event(group))
            continue;
        if (*outstanding == 0)
            return;
        if (!prepare_to_sleep(group))
            continue;
        if (group->host.wait)
            group->host.wait(group->host.data);
        else
            os_wait(&group->is_signalled, false, LONGEST_WAIT_NANOSECONDS);
    }
}

bool group_try_close(AddonGroup *group)
{
    os_lock(&group->lock);
    bool is_closed = group->is_closed = group->event_count == 0;
    os_unlock(&group->lock);
    return is_closed;
}

Turn turn_begin(napi_env env)
{
    vt_context_enter(env->isolate, (vt_context)env->context);
    env_status(env, napi_ok);
    env->group->calls_after_termination = 0;
    return (Turn){vt_scope_open(env->isolate), env->scopes.count, env->group->callback_depth++};
}

void turn_end(napi_env env, Turn turn)
{
    AddonGroup *group = env->group;
    while (env->scopes.count > turn.scope_count)
        vt_scope_close(env->isolate, VECTOR_POP(&env->scopes).scope);
    group->callback_depth = turn.callback_depth;
    if (env->exception)
        env_report_uncaught(env, env_take_exception(env));
    vt_scope_close(env->isolate, turn.scope);
    vt_context_exit(env->isolate);
    if (!group->is_closing && group->callback_depth == 0)
        vt_isolate_run_jobs(env->isolate);
}
