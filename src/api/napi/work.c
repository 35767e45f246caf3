// work.c: async work, which runs where the host says and completes on the isolate's thread.
//
// The host cannot be asked to give work back. So each queueing is a ticket of its own, and whoever takes it
// first, to run it or to cancel it, posts the completion.
#include <stdlib.h>

#include "api/napi/env.h"

typedef struct {
    _Atomic(napi_async_work) work; // null once it is taken
    _Atomic uint32_t references;   // the host's and the work's
} Ticket;

struct napi_async_work__ {
    Link link; // in the group's `works`
    Event event;
    napi_env env;
    napi_async_execute_callback execute;
    napi_async_complete_callback complete; // may be null
    void *data;
    Ticket *ticket; // null unless it is queued
    napi_status outcome;
    bool is_deleted; // while it was queued
};

napi_status env_check_resource(napi_env env, napi_value resource, napi_value name)
{
    REQUIRE(!resource || !is_nullish(value_of(resource)), napi_object_expected);
    REQUIRE(name, napi_invalid_arg);
    if (is_string(value_of(name)))
        return napi_ok;
    vt_try_catch ignored;
    vt_try_begin(env->isolate, &ignored);
    vt_value text = vt_convert(env->isolate, local(name), VT_TO_STRING);
    vt_try_end(env->isolate, &ignored);
    REQUIRE(text, napi_string_expected);
    return napi_ok;
}

static void ticket_release(Ticket *ticket)
{
    if (atomic_fetch_sub(&ticket->references, 1) == 1)
        free(ticket);
}

static void work_free(napi_async_work work)
{
    list_remove(&work->link);
    env_free(work->env, work, sizeof *work);
}

// The callback may delete the work, or queue it again.
static void complete_work(Event *event)
{
    napi_async_work work = CONTAINER_OF(event, struct napi_async_work__, event);
    napi_env env = work->env;
    ticket_release(work->ticket);
    work->ticket = NULL;
    env->group->busy_count--;
    if (work->is_deleted) {
        work_free(work);
    } else if (work->complete) {
        Turn turn = turn_begin(env);
        work->complete(env, work->outcome, work->data);
        turn_end(env, turn);
    }
}

static void post_completion(napi_async_work work, napi_status outcome)
{
    work->outcome = outcome;
    work->event.run = complete_work;
    group_post(work->env->group, &work->event);
}

static void redeem_ticket(void *data)
{
    Ticket *ticket = data;
    napi_async_work work = atomic_exchange(&ticket->work, NULL);
    ticket_release(ticket);
    if (!work)
        return;
    work->execute(work->env, work->data);
    post_completion(work, napi_ok);
}

static void redeem_as_task(vt_isolate *isolate, void *ticket) { redeem_ticket(ticket); }

static bool hand_over(AddonGroup *group, Ticket *ticket)
{
    const vt_napi_host *host = &group->host;
    if (host->run_in_background)
        return host->run_in_background(redeem_ticket, ticket, host->data);
    if (!group->is_closing)
        return vt_isolate_post_task(group->isolate, (vt_task){redeem_as_task, redeem_ticket, ticket}, 0);
    // No more tasks run.
    redeem_ticket(ticket);
    return true;
}

// False if it is not queued, or has begun.
static bool cancel(napi_async_work work)
{
    bool is_taken = work->ticket && atomic_exchange(&work->ticket->work, NULL);
    if (is_taken)
        post_completion(work, napi_cancelled);
    return is_taken;
}

// Work that a completion queues meanwhile is cancelled too, since a chain of it might never end.
void group_cancel_work(AddonGroup *group)
{
    group->cancels_work = true;
    for (Link *link = group->works.next; link != &group->works; link = link->next)
        cancel(CONTAINER_OF(link, struct napi_async_work__, link));
    group_drain(group, &group->busy_count);
    group->cancels_work = false;
}

void group_free_work(AddonGroup *group)
{
    for (Link *link = group->works.next, *next; link != &group->works; link = next) {
        next = link->next;
        work_free(CONTAINER_OF(link, struct napi_async_work__, link));
    }
}

napi_status napi_create_async_work(napi_env env, napi_value resource, napi_value name,
                                   napi_async_execute_callback execute, napi_async_complete_callback complete,
                                   void *data, napi_async_work *result)
{
    ENV_ENTER(execute && result);
    REQUIRE_OK(env_check_resource(env, resource, name));
    napi_async_work work = *result = env_alloc(env, sizeof *work);
    *work = (struct napi_async_work__){.env = env, .execute = execute, .complete = complete, .data = data};
    list_append(&env->group->works, &work->link);
    return env_status(env, napi_ok);
}

napi_status napi_delete_async_work(napi_env env, napi_async_work work)
{
    ENV_CHECK(work);
    work->is_deleted = true;
    if (!work->ticket)
        work_free(work);
    return env_status(env, napi_ok);
}

napi_status napi_queue_async_work(napi_env env, napi_async_work work)
{
    ENV_CHECK(work);
    Ticket *ticket = work->ticket ? NULL : malloc(sizeof *ticket);
    REQUIRE(ticket, napi_generic_failure);
    *ticket = (Ticket){work, 2};
    work->ticket = ticket;
    if (env->group->cancels_work) {
        cancel(work);
        ticket->references = 1;
    } else if (!hand_over(env->group, ticket)) {
        work->ticket = NULL;
        free(ticket);
        return env_status(env, napi_generic_failure);
    }
    env->group->busy_count++;
    return env_status(env, napi_ok);
}

napi_status napi_cancel_async_work(napi_env env, napi_async_work work)
{
    ENV_CHECK(work);
    return env_status(env, cancel(work) ? napi_ok : napi_generic_failure);
}
