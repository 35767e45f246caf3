// scopes.c: handle scopes. An addon knows one by its depth in its environment's stack of them.
#include "api/napi/env.h"

static napi_status open_scope(napi_env env, bool is_escapable, void **result)
{
    ENV_CHECK(result);
    vt_slot *escape = is_escapable ? (vt_slot *)vt_handle_new(env->isolate, *vt_undefined()) : NULL;
    VECTOR_PUSH(&engine_of(env)->guard, &env->scopes,
                (AddonScope){vt_scope_open(env->isolate), api_of(env->isolate)->call_out, escape});
    *result = (void *)(uintptr_t)env->scopes.count;
    return env_status(env, napi_ok);
}

// Null if it is not open.
static AddonScope *find_scope(napi_env env, const void *depth)
{
    return (uintptr_t)depth <= env->scopes.count ? &env->scopes.items[(uintptr_t)depth - 1] : NULL;
}

void env_drop_scopes(napi_env env, const CallOut *owner)
{
    while (env->scopes.count > 0 && VECTOR_LAST(&env->scopes).owner == owner)
        vt_scope_close(env->isolate, VECTOR_POP(&env->scopes).scope);
}

// Node counts scopes without telling them apart, and this closes the innermost likewise.
static napi_status close_scope(napi_env env, const void *depth)
{
    ENV_CHECK(depth);
    REQUIRE(env->scopes.count > 0 && VECTOR_LAST(&env->scopes).owner == api_of(env->isolate)->call_out,
            napi_handle_scope_mismatch);
    vt_scope_close(env->isolate, VECTOR_POP(&env->scopes).scope);
    return env_status(env, napi_ok);
}

napi_status napi_open_handle_scope(napi_env env, napi_handle_scope *result)
{
    return open_scope(env, false, (void **)result);
}

napi_status napi_open_escapable_handle_scope(napi_env env, napi_escapable_handle_scope *result)
{
    return open_scope(env, true, (void **)result);
}

napi_status napi_close_handle_scope(napi_env env, napi_handle_scope scope) { return close_scope(env, scope); }

napi_status napi_close_escapable_handle_scope(napi_env env, napi_escapable_handle_scope scope)
{
    return close_scope(env, scope);
}

napi_status napi_escape_handle(napi_env env, napi_escapable_handle_scope scope, napi_value value,
                               napi_value *result)
{
    ENV_CHECK(scope && value && result);
    AddonScope *open = find_scope(env, scope);
    REQUIRE(open, napi_handle_scope_mismatch);
    vt_slot *escape = open->escape;
    REQUIRE(escape, napi_escape_called_twice);
    open->escape = NULL;
    *escape = *local(value);
    return env_give(env, escape, result);
}
