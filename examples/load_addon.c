// load_addon.c: loads a native addon, gives its async work threads, and defines a function through Node-API.
//
//     load_addon bcrypt.node 'console.log(Object.keys(addon), twice(21))'
#include <pthread.h>

#include "support.h"
#include "vtwin/napi.h"

typedef struct {
    void (*run)(void *work);
    void *work;
} Errand;

static void *run_errand(void *data)
{
    Errand errand = *(Errand *)data;
    free(data);
    errand.run(errand.work);
    return NULL;
}

// A busier host would use a pool.
static bool run_in_background(void (*run)(void *work), void *work, void *data)
{
    Errand *errand = malloc(sizeof(*errand));
    if (!errand)
        return false;
    *errand = (Errand){run, work};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_errand, errand) == 0)
        return pthread_detach(thread) == 0;
    free(errand);
    return false;
}

static napi_value twice(napi_env env, napi_callback_info info)
{
    size_t count = 1;
    napi_value argument, result = NULL;
    double number;
    napi_get_cb_info(env, info, &count, &argument, NULL, NULL);
    if (napi_get_value_double(env, argument, &number) == napi_ok)
        napi_create_double(env, 2 * number, &result);
    else
        napi_throw_type_error(env, NULL, "twice() takes a number");
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: load_addon ADDON CODE\n", stderr);
        return 2;
    }
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = new_isolate(platform);
    vt_value global = enter_console_context(iso);

    napi_env env = vt_napi_env_new(iso, &(vt_napi_host){.run_in_background = run_in_background});
    napi_property_descriptor method = {.utf8name = "twice", .method = twice};
    vt_value addon = env ? vt_napi_load(env, argv[1]) : NULL;
    bool ok = addon && vt_object_set_named(iso, global, "addon", addon) &&
              napi_define_properties(env, vt_value_to_napi(global), 1, &method) == napi_ok &&
              run(iso, argv[2]) && vt_isolate_run_jobs(iso);
    while (ok && vt_napi_is_busy(env))
        ok = vt_isolate_run_tasks(iso, VT_WAIT_FOREVER);

    // This runs the addon's cleanup hooks and finalizers too.
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return ok ? 0 : 1;
}
