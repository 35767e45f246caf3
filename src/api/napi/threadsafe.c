// threadsafe.c: thread-safe functions, each a queue from any thread to a callback on the isolate's thread.
//
// Invariants:
// - Once it is closing, other threads no longer touch its environment or its group.
// - It is freed when it has been finalized and its last thread has let go, whichever comes later.
#include <stdlib.h>

#include "api/napi/env.h"

// Calls that one event makes before it lets other events run.
enum { CALLS_PER_EVENT = 1000 };

#define LONGEST_WAIT_NANOSECONDS 60000000000U

typedef struct {
    void **items;
    size_t first, count, capacity;
} Ring;

struct napi_threadsafe_function__ {
    Link link; // in the group's `threadsafe_functions`
    Event event;
    napi_env env;
    AddonGroup *group;
    const void *thread;      // that made it
    vt_persistent *function; // may be null
    napi_threadsafe_function_call_js call;
    Finalizer finalizer; // whose hint is the context
    size_t queue_limit;  // zero for none
    bool holds_loop;

    _Atomic uint32_t room_made; // counts the wake-ups of threads that wait for room
    OsLock lock;                // guards the rest
    Ring queue;
    size_t thread_count, waiter_count;
    bool is_posted, is_closing, is_finalized;
};

typedef struct napi_threadsafe_function__ Channel;

// False if memory is short.
static bool ring_push(Ring *ring, void *item)
{
    if (ring->count == ring->capacity) {
        size_t capacity = MAX(2 * ring->capacity, 4);
        void **items = realloc(ring->items, capacity * sizeof *items);
        if (!items)
            return false;
        memcpy(items + ring->capacity, items, ring->first * sizeof *items);
        ring->items = items;
        ring->capacity = capacity;
    }
    ring->items[(ring->first + ring->count++) & (ring->capacity - 1)] = item;
    return true;
}

static void *ring_pop(Ring *ring)
{
    void *item = ring->items[ring->first];
    ring->first = (ring->first + 1) & (ring->capacity - 1);
    ring->count--;
    return item;
}

// The next three need the lock.

static void post(Channel *channel)
{
    if (!channel->is_posted)
        channel->is_posted = group_post(channel->group, &channel->event);
}

static void wake_waiter(Channel *channel)
{
    if (channel->waiter_count == 0)
        return;
    channel->room_made++;
    os_wake(&channel->room_made);
}

static void unlock_and_maybe_free(Channel *channel)
{
    bool is_unused = channel->is_finalized && channel->thread_count == 0 && channel->waiter_count == 0;
    os_unlock(&channel->lock);
    if (is_unused)
        free(channel);
}

static void hold_loop(Channel *channel, bool holds_loop)
{
    channel->group->busy_count += (size_t)holds_loop - channel->holds_loop;
    channel->holds_loop = holds_loop;
}

// It is closing, so the queue is this thread's alone. Calls that were never made get to free their data.
static void finalize(Channel *channel)
{
    napi_env env = channel->env;
    list_remove(&channel->link);
    Turn turn = turn_begin(env);
    while (channel->call && channel->queue.count > 0)
        channel->call(NULL, NULL, channel->finalizer.hint, ring_pop(&channel->queue));
    if (channel->finalizer.callback)
        channel->finalizer.callback(env, channel->finalizer.data, channel->finalizer.hint);
    hold_loop(channel, false);
    vt_persistent_dispose(env->isolate, channel->function);
    free(channel->queue.items);
    os_lock(&channel->lock);
    channel->is_finalized = true;
    unlock_and_maybe_free(channel);
    turn_end(env, turn);
}

static void make_call(Channel *channel, void *data)
{
    napi_env env = channel->env;
    Turn turn = turn_begin(env);
    napi_value function =
        vt_value_to_napi(channel->function ? vt_persistent_get(env->isolate, channel->function) : NULL);
    if (channel->call)
        channel->call(env, function, channel->finalizer.hint, data);
    else
        napi_call_function(env, vt_value_to_napi(vt_undefined()), function, 0, NULL, NULL);
    if (env->exception && env->version < LATEST_NAPI_VERSION) {
        const vt_napi_host *host = &env->group->host;
        vt_value exception = env_take_exception(env);
        if (host->warn && !vt_isolate_termination(env->isolate))
            host->warn(exception, host->data);
    }
    turn_end(env, turn);
}

static void serve_channel(Event *event)
{
    Channel *channel = CONTAINER_OF(event, Channel, event);
    os_lock(&channel->lock);
    for (int calls = 0; calls < CALLS_PER_EVENT && channel->queue.count > 0 && !channel->is_closing &&
                        !vt_isolate_termination(channel->env->isolate);
         calls++) {
        void *data = ring_pop(&channel->queue);
        wake_waiter(channel);
        os_unlock(&channel->lock);
        make_call(channel, data);
        os_lock(&channel->lock);
    }
    channel->is_posted = false;
    channel->is_closing |= channel->queue.count == 0 && channel->thread_count == 0;
    bool is_closing = channel->is_closing;
    if (!is_closing && channel->queue.count > 0)
        post(channel);
    os_unlock(&channel->lock);
    // A closing group finalizes it after the cleanup hooks.
    if (is_closing && !channel->group->is_closing)
        finalize(channel);
}

// Async work may be waiting for room in a queue, so this comes before waiting for that work.
void group_abort_threadsafe_functions(AddonGroup *group)
{
    for (Link *link = group->threadsafe_functions.next; link != &group->threadsafe_functions;
         link = link->next) {
        Channel *channel = CONTAINER_OF(link, Channel, link);
        hold_loop(channel, false);
        os_lock(&channel->lock);
        channel->is_closing = true;
        wake_waiter(channel);
        os_unlock(&channel->lock);
    }
}

bool group_finalize_threadsafe_function(AddonGroup *group)
{
    if (list_is_empty(&group->threadsafe_functions))
        return false;
    finalize(CONTAINER_OF(group->threadsafe_functions.previous, Channel, link));
    return true;
}

napi_status napi_create_threadsafe_function(napi_env env, napi_value function, napi_value resource,
                                            napi_value name, size_t queue_limit, size_t thread_count,
                                            void *finalize_data, napi_finalize finalize_callback,
                                            void *context, napi_threadsafe_function_call_js call,
                                            napi_threadsafe_function *result)
{
    ENV_ENTER(name && thread_count > 0 && result && (function ? is_callable(value_of(function)) : !!call));
    REQUIRE_OK(env_check_resource(env, resource, name));
    Channel *channel = *result = malloc(sizeof *channel);
    REQUIRE(channel, napi_generic_failure);
    *channel = (Channel){.event.run = serve_channel,
                         .env = env,
                         .group = env->group,
                         .thread = os_thread_id(),
                         .function = function ? vt_persistent_new(isolate, function) : NULL,
                         .call = call,
                         .finalizer = {finalize_callback, finalize_data, context},
                         .queue_limit = queue_limit,
                         .thread_count = thread_count,
                         .is_closing = env->group->is_closing};
    list_append(&env->group->threadsafe_functions, &channel->link);
    hold_loop(channel, !channel->is_closing);
    return env_status(env, napi_ok);
}

napi_status napi_get_threadsafe_function_context(napi_threadsafe_function channel, void **result)
{
    if (!channel || !result)
        return napi_invalid_arg;
    *result = channel->finalizer.hint;
    return napi_ok;
}

// Needs the lock. A thread that is told napi_closing has let go.
static napi_status enqueue(Channel *channel, void *data, bool may_wait)
{
    while (!channel->is_closing && channel->queue_limit && channel->queue.count >= channel->queue_limit) {
        if (!may_wait)
            return napi_queue_full;
        if (channel->thread == os_thread_id())
            return napi_would_deadlock;
        uint32_t seen = channel->room_made;
        channel->waiter_count++;
        os_unlock(&channel->lock);
        os_wait(&channel->room_made, seen, LONGEST_WAIT_NANOSECONDS);
        os_lock(&channel->lock);
        channel->waiter_count--;
    }
    if (channel->is_closing) {
        wake_waiter(channel); // which wakes the next
        if (channel->thread_count == 0)
            return napi_invalid_arg;
        channel->thread_count--;
        return napi_closing;
    }
    if (!ring_push(&channel->queue, data))
        return napi_generic_failure;
    post(channel);
    return napi_ok;
}

napi_status napi_call_threadsafe_function(napi_threadsafe_function channel, void *data,
                                          napi_threadsafe_function_call_mode mode)
{
    if (!channel)
        return napi_invalid_arg;
    os_lock(&channel->lock);
    napi_status status = enqueue(channel, data, mode == napi_tsfn_blocking);
    unlock_and_maybe_free(channel);
    return status;
}

napi_status napi_acquire_threadsafe_function(napi_threadsafe_function channel)
{
    if (!channel)
        return napi_invalid_arg;
    os_lock(&channel->lock);
    bool is_open = !channel->is_closing;
    channel->thread_count += is_open;
    os_unlock(&channel->lock);
    return is_open ? napi_ok : napi_closing;
}

napi_status napi_release_threadsafe_function(napi_threadsafe_function channel,
                                             napi_threadsafe_function_release_mode mode)
{
    if (!channel)
        return napi_invalid_arg;
    os_lock(&channel->lock);
    bool is_held = channel->thread_count > 0;
    channel->thread_count -= is_held;
    if (is_held && !channel->is_closing && (channel->thread_count == 0 || mode == napi_tsfn_abort)) {
        channel->is_closing = mode == napi_tsfn_abort;
        wake_waiter(channel);
        post(channel);
    }
    unlock_and_maybe_free(channel);
    return is_held ? napi_ok : napi_invalid_arg;
}

static napi_status set_holds_loop(Channel *channel, bool holds_loop)
{
    if (!channel)
        return napi_invalid_arg;
    if (!channel->is_finalized && !channel->group->is_closing)
        hold_loop(channel, holds_loop);
    return napi_ok;
}

napi_status napi_ref_threadsafe_function(napi_env env, napi_threadsafe_function channel)
{
    return set_holds_loop(channel, true);
}

napi_status napi_unref_threadsafe_function(napi_env env, napi_threadsafe_function channel)
{
    return set_holds_loop(channel, false);
}
