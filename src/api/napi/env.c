// env.c: the life of environments, and what they tell of themselves.
//
// A group ends in the order that Node documents: async work, cleanup hooks, thread-safe functions, and then
// the finalizers, each kind with the newest first.
#include "api/napi/env.h"

#include <stdlib.h>

static vt_value env_cell_new(vt_isolate *isolate)
{
    API_ENTER(isolate);
    return wrap(iso, from_cell(cell_new(iso, CELL_Bytes, sizeof(struct napi_env__))));
}

napi_env env_new(AddonGroup *group, int32_t version)
{
    vt_isolate *isolate = group->isolate;
    vt_scope scope = vt_scope_open(isolate);
    vt_value cell = env_cell_new(isolate);
    napi_env env = as_pointer((Value){cell->bits});
    env->isolate = isolate;
    env->group = group;
    env->realm = engine_of(env)->realm;
    env->version = version;
    env->self = vt_persistent_new(isolate, cell);
    env->context = vt_persistent_new(isolate, vt_context_current(isolate));
    list_init(&env->references);
    list_init(&env->finalizing_references);
    env->next = group->envs;
    vt_scope_close(isolate, scope);
    return group->envs = env;
}

napi_env vt_napi_env_new(vt_isolate *isolate, const vt_napi_host *host)
{
    ApiIsolate *api = API_USE(isolate);
    API_REQUIRE(api->engine.realm, "there is no current context: call vt_context_enter() first");
    AddonGroup *group = malloc(sizeof *group);
    if (!group)
        return NULL;
    *group = (AddonGroup){.next = api->addon_groups, .isolate = isolate, .references = 1};
    if (host)
        group->host = *host;
    list_init(&group->cleanup_hooks);
    list_init(&group->works);
    list_init(&group->threadsafe_functions);
    api->addon_groups = group;
    return env_new(group, LATEST_NAPI_VERSION);
}

#define REQUIRE_OPEN(env) API_REQUIRE((env) && (env)->group, "'env' is null, or has been disposed of")

bool vt_napi_is_busy(napi_env env)
{
    REQUIRE_OPEN(env);
    return env->group->busy_count > 0;
}

// Takes one step, which may give the others more to do. False once the group has closed.
static bool wind_down(AddonGroup *group)
{
    if (group_run_cleanup_hook(group))
        return true;
    group_drain(group, &group->busy_count);
    if (group_finalize_threadsafe_function(group))
        return true;
    group_drain(group, &group->cleanups_begun);
    if (group->busy_count > 0 || !list_is_empty(&group->cleanup_hooks))
        return true;
    for (napi_env env = group->envs; env; env = env->next) {
        if (env_finalize_newest(env))
            return true;
    }
    return !list_is_empty(&group->threadsafe_functions) || !group_try_close(group);
}

static void env_close(napi_env env)
{
    env_free_references(env);
    VECTOR_FREE(&engine_of(env)->guard, &env->scopes);
    free(env->file_url);
    env->group = NULL;
    vt_persistent *handles[] = {env->exception, env->exports, env->context, env->self};
    for (size_t i = 0; i < ARRAY_LENGTH(handles); i++)
        vt_persistent_dispose(env->isolate, handles[i]);
}

static void group_close(AddonGroup *group)
{
    group->is_closing = true;
    group_abort_threadsafe_functions(group);
    group_cancel_work(group);
    while (wind_down(group))
        continue;
    group_free_work(group);
    for (napi_env env = group->envs; env; env = env->next)
        env_close(env);
    AddonGroup **link = &api_of(group->isolate)->addon_groups;
    while (*link != group)
        link = &(*link)->next;
    *link = group->next;
    group_release(group);
}

void vt_napi_env_dispose(napi_env env)
{
    REQUIRE_OPEN(env);
    API_REQUIRE(!env->next, "'env' is an addon's, not the one from vt_napi_env_new()");
    API_REQUIRE(!API_USE(env->isolate)->call_out && !env->group->callback_depth,
                "a script, a task or an addon is running");
    group_close(env->group);
}

void api_close_addons(ApiIsolate *api)
{
    while (api->addon_groups)
        group_close(api->addon_groups);
}

napi_status napi_get_version(napi_env env, uint32_t *result)
{
    ENV_CHECK(result);
    *result = LATEST_NAPI_VERSION;
    return env_status(env, napi_ok);
}

// Addons ask in order to learn what they may rely on, so this names the release that the tests agree with.
napi_status napi_get_node_version(napi_env env, const napi_node_version **result)
{
    static const napi_node_version version = {26, 0, 0, "node"};
    ENV_CHECK(result);
    *result = &version;
    return env_status(env, napi_ok);
}

napi_status node_api_get_module_file_name(napi_env env, const char **result)
{
    ENV_CHECK(result);
    *result = env->file_url ? env->file_url : "";
    return env_status(env, napi_ok);
}

napi_status napi_get_uv_event_loop(napi_env env, struct uv_loop_s **result)
{
    ENV_CHECK(result);
    const vt_napi_host *host = &env->group->host;
    *result = host->event_loop ? host->event_loop(host->data) : NULL;
    return env_status(env, *result ? napi_ok : napi_generic_failure);
}

napi_status napi_adjust_external_memory(napi_env env, int64_t change, int64_t *result)
{
    ENV_CHECK(result);
    *result = vt_isolate_adjust_external_memory(env->isolate, change);
    return env_status(env, napi_ok);
}
