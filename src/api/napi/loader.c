// loader.c: loads an addon's library, finds how it registers, and runs its initializer.
//
// A library that proves to be an addon is never unloaded: its threads and its destructors may outlive every
// isolate.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/napi/env.h"
#include "base/os_library.h"

// What older addons have registered. Their constructors run only once in a process, so the list lasts as
// long.
typedef struct Registration {
    struct Registration *next;
    const napi_module *module;
} Registration;

static _Atomic(Registration *) registrations;

void napi_module_register(napi_module *module)
{
    Registration *registration = module ? malloc(sizeof *registration) : NULL;
    if (!registration)
        return;
    *registration = (Registration){registrations, module};
    while (!atomic_compare_exchange_weak(&registrations, &registration->next, registration))
        continue;
}

// Null if the library is no addon.
static napi_addon_register_func find_initializer(void *library)
{
    for (const Registration *r = registrations; r; r = r->next) {
        if (os_library_contains(library, r->module) ||
            os_library_contains(library, (const void *)r->module->nm_register_func))
            return r->module->nm_register_func;
    }
    return (napi_addon_register_func)os_find_symbol(library, "napi_register_module_v1");
}

static int32_t find_version(void *library)
{
    int32_t (*get_version)(void) =
        (int32_t(*)(void))os_find_symbol(library, "node_api_module_get_api_version_v1");
    return get_version ? get_version() : DEFAULT_NAPI_VERSION;
}

// Null if memory is short.
static char *file_url_of(const char *path)
{
    char *url = malloc(sizeof "file://" + 3 * strlen(path)), *end = url;
    if (url)
        end += sprintf(url, "file://");
    for (const unsigned char *c = (const unsigned char *)path; url && *c; c++)
        end += sprintf(end, *c <= ' ' || *c >= '{' || strchr("\"#%<>?[\\]^`", *c) ? "%%%02X" : "%c", *c);
    return url;
}

static vt_value refuse(vt_isolate *isolate, const char *path, const char *cause)
{
    vt_throw_error(isolate, VT_PLAIN_ERROR, "Cannot load the addon '%s': %s", path, cause);
    return NULL;
}

static napi_value call_initializer(napi_env env, napi_callback_info info)
{
    void *initialize;
    napi_value exports;
    napi_get_cb_info(env, info, NULL, NULL, &exports, &initialize);
    napi_value result = ((napi_addon_register_func)initialize)(env, exports);
    return result ? result : exports;
}

// It is called as any function of the addon is, on its exports. Throws.
static vt_value run_initializer(napi_env env, napi_addon_register_func initialize)
{
    vt_isolate *isolate = env->isolate;
    vt_value function = env_function_new(env, NULL, call_initializer, (void *)initialize, NULL);
    vt_value exports = vt_function_call(isolate, function, vt_object_new(isolate), 0, NULL);
    env->exports = exports ? vt_persistent_new(isolate, exports) : NULL;
    return exports;
}

static vt_value load_library(AddonGroup *group, const char *path, const char *real_path)
{
    vt_isolate *isolate = group->isolate;
    const char *cause;
    void *library = os_load_library(real_path, &cause);
    if (!library && strstr(cause, "undefined symbol: _ZN") &&
        (strstr(cause, "2v8") || strstr(cause, "4node"))) {
        vt_throw_error(isolate, VT_PLAIN_ERROR,
                       "Cannot load the addon '%s': it uses the C++ API of V8 or Node, not Node-API (%s)",
                       path, cause);
        return NULL;
    }
    if (!library)
        return refuse(isolate, path, cause);
    for (napi_env env = group->envs; env; env = env->next) {
        if (env->library == library && env->exports && env->realm == engine_of(env)->realm)
            return vt_persistent_get(isolate, env->exports);
    }
    napi_addon_register_func initialize = find_initializer(library);
    if (!initialize) {
        os_unload_library(library);
        return refuse(isolate, path,
                      "it is no Node-API addon, since it neither defines napi_register_module_v1 nor calls "
                      "napi_module_register");
    }
    int32_t version = find_version(library);
    if (version > LATEST_NAPI_VERSION && version != EXPERIMENTAL_NAPI_VERSION) {
        vt_throw_error(isolate, VT_PLAIN_ERROR,
                       "Cannot load the addon '%s': it needs Node-API version %d, and this is version %d",
                       path, version, LATEST_NAPI_VERSION);
        return NULL;
    }
    napi_env env = env_new(group, version);
    env->library = library;
    env->file_url = file_url_of(real_path);
    return run_initializer(env, initialize);
}

vt_value vt_napi_load(napi_env env, const char *path)
{
    API_REQUIRE(env && env->group, "'env' is null, or has been disposed of");
    API_REQUIRE(path, "'path' is null");
    API_REQUIRE(engine_of(env)->realm, "there is no current context: call vt_context_enter() first");
    char *real_path = os_real_path(path);
    vt_value exports =
        real_path ? load_library(env->group, path, real_path) : refuse(env->isolate, path, strerror(errno));
    free(real_path);
    return exports;
}
