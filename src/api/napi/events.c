// events.c: how other threads and the collector hand things to the isolate's thread.
//
// A group's events wait in one queue, which a task serves. Nothing that is posted can outlive the group
// unrun, as a task of its own could.
#include <stdlib.h>

#include "api/napi/env.h"

#define LONGEST_WAIT_NANOSECONDS 1000000000U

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
        event->next = NULL;
        *(group->first_event ? &group->last_event->next : &group->first_event) = event;
        group->last_event = event;
        group->event_count++;
        signal_isolate(group);
    }
    os_unlock(&group->lock);
    group_release(group);
    return is_open;
}

// False if there was none.
static bool run_event(AddonGroup *group)
{
    os_lock(&group->lock);
    Event *event = group->first_event;
    if (event) {
        group->first_event = event->next;
        group->event_count--;
    }
    os_unlock(&group->lock);
    if (event)
        event->run(event);
    return event;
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
    if (group->first_event)
        signal_isolate(group);
    os_unlock(&group->lock);
    group_release(group);
}

// Whether to sleep: if so, the next event signals.
static bool prepare_to_sleep(AddonGroup *group)
{
    os_lock(&group->lock);
    bool is_idle = !group->first_event;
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
    bool is_closed = group->is_closed = !group->first_event;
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
    if (!group->is_closing)
        vt_isolate_run_jobs(env->isolate);
}
