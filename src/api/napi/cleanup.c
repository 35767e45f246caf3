// cleanup.c: the hooks that addons want run when their environments end.
#include "api/napi/env.h"

// It has one of the two functions.
typedef struct napi_async_cleanup_hook_handle__ {
    Link link; // in the group's `cleanup_hooks`, until it has begun
    Event event;
    napi_env env;
    napi_cleanup_hook run;
    napi_async_cleanup_hook begin;
    void *data;
    bool has_begun;
} Hook;

static Hook *add_hook(Hook fields)
{
    Hook *hook = env_alloc(fields.env, sizeof *hook);
    *hook = fields;
    list_append(&fields.env->group->cleanup_hooks, &hook->link);
    return hook;
}

static void hook_free(Hook *hook)
{
    list_remove(&hook->link);
    env_free(hook->env, hook, sizeof *hook);
}

static void finish_hook(Event *event)
{
    Hook *hook = CONTAINER_OF(event, Hook, event);
    hook->env->group->cleanups_begun--;
    hook_free(hook);
}

bool group_run_cleanup_hook(AddonGroup *group)
{
    if (list_is_empty(&group->cleanup_hooks))
        return false;
    Hook *hook = CONTAINER_OF(group->cleanup_hooks.previous, Hook, link);
    napi_env env = hook->env;
    list_remove(&hook->link);
    Turn turn = turn_begin(env);
    if (hook->run) {
        hook->run(hook->data);
        hook_free(hook);
    } else {
        hook->has_begun = true;
        group->cleanups_begun++;
        hook->begin(hook, hook->data);
    }
    turn_end(env, turn);
    return true;
}

napi_status napi_add_env_cleanup_hook(napi_env env, napi_cleanup_hook run, void *data)
{
    ENV_CHECK(run);
    add_hook((Hook){.env = env, .run = run, .data = data});
    return env_status(env, napi_ok);
}

static bool remove_if_same(Link *link, napi_cleanup_hook run, const void *data)
{
    Hook *hook = CONTAINER_OF(link, Hook, link);
    bool is_same = hook->run == run && hook->data == data;
    if (is_same)
        hook_free(hook);
    return is_same;
}

// Searches from both ends, since hooks are mostly removed in their order or in its reverse.
napi_status napi_remove_env_cleanup_hook(napi_env env, napi_cleanup_hook run, void *data)
{
    ENV_CHECK(run);
    Link *hooks = &env->group->cleanup_hooks;
    for (Link *older = hooks->next, *newer = hooks->previous;
         older != hooks && !remove_if_same(newer, run, data) && !remove_if_same(older, run, data);
         older = older->next, newer = newer->previous)
        continue;
    return env_status(env, napi_ok);
}

napi_status napi_add_async_cleanup_hook(napi_env env, napi_async_cleanup_hook begin, void *data,
                                        napi_async_cleanup_hook_handle *result)
{
    ENV_CHECK(begin);
    Hook *hook = add_hook((Hook){.event.run = finish_hook, .env = env, .begin = begin, .data = data});
    SET_OPTIONAL(result, hook);
    return env_status(env, napi_ok);
}

// A hook that has begun may finish on any thread.
napi_status napi_remove_async_cleanup_hook(napi_async_cleanup_hook_handle hook)
{
    if (!hook)
        return napi_invalid_arg;
    if (hook->has_begun)
        group_post(hook->env->group, &hook->event);
    else
        hook_free(hook);
    return napi_ok;
}
