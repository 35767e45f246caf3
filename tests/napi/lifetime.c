// lifetime.c: scopes, memory that finalizers free, cleanup hooks, and callbacks that go on for ever.
#include <string.h>
#include <uv.h>

#include "support.h"

// Gives the value that escapes from beneath many others.
static napi_value use_scopes(napi_env env, napi_callback_info info)
{
    napi_escapable_handle_scope outer =
        GET(napi_escapable_handle_scope, napi_open_escapable_handle_scope, env);
    napi_value escaped = GET(napi_value, napi_escape_handle, env, outer, string(env, "escaped")), again;
    SAY("a second escape: %d", napi_escape_handle(env, outer, escaped, &again));
    MUST(napi_close_escapable_handle_scope(env, outer));
    napi_handle_scope inner;
    for (int i = 0; i < 300; i++) {
        MUST(napi_open_handle_scope(env, &inner));
        for (int j = 0; j < i; j++)
            string(env, "garbage");
        MUST(napi_close_handle_scope(env, inner));
    }
    SAY("a second close: %d", napi_close_handle_scope(env, inner));
    return escaped;
}

// Holds its objects only in memory that the collector does not scan, while `callback` collects.
static napi_value hold_handles(napi_env env, napi_callback_info info)
{
    enum { COUNT = 500 };
    napi_value *held = malloc(COUNT * sizeof(napi_value));
    for (int i = 0; i < COUNT; i++)
        held[i] = GET(napi_value, napi_create_date, env, i);
    MUST(napi_call_function(env, held[0], argument(env, info, 0), 0, NULL, NULL));
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += GET(double, napi_get_date_value, env, held[i]);
    free(held);
    return number(env, sum);
}

static void free_text(napi_env env, void *text, void *hint)
{
    SAY("freed the %s", (char *)text);
    free(text);
}

// own(kind): a value that owns memory from malloc().
static napi_value own(napi_env env, napi_callback_info info)
{
    char kind[32];
    size_t length = GET(size_t, napi_get_value_string_utf8, env, argument(env, info, 0), kind, sizeof kind);
    char *text = strdup(kind);
    if (strcmp(kind, "external") == 0)
        return GET(napi_value, napi_create_external, env, text, free_text, NULL);
    if (strcmp(kind, "buffer") == 0)
        return GET(napi_value, napi_create_external_buffer, env, length, text, free_text, NULL);
    if (strcmp(kind, "array buffer") == 0)
        return GET(napi_value, napi_create_external_arraybuffer, env, text, length, free_text, NULL);
    napi_value object = GET(napi_value, napi_create_object, env);
    if (strcmp(kind, "instance data") == 0)
        MUST(napi_set_instance_data(env, text, free_text, NULL));
    else if (strcmp(kind, "wrap") == 0)
        MUST(napi_wrap(env, object, text, free_text, NULL, NULL));
    else
        MUST(napi_add_finalizer(env, object, text, free_text, NULL, NULL));
    return object;
}

static void free_quietly(napi_env env, void *bytes, void *hint) { free(bytes); }

// litter(size): an external buffer, or for zero an external.
static napi_value litter(napi_env env, napi_callback_info info)
{
    size_t size = int_argument(env, info, 0);
    void *bytes = malloc(size + 1);
    napi_value result = NULL;
    napi_status status = size ? napi_create_external_buffer(env, size, bytes, free_quietly, NULL, &result)
                              : napi_create_external(env, bytes, free_quietly, NULL, &result);
    if (status != napi_ok)
        free(bytes);
    return result;
}

static void call_from_finalizer(napi_env env, void *callback, void *hint)
{
    napi_value function = GET(napi_value, napi_get_reference_value, env, callback);
    napi_status status = napi_call_function(env, function, function, 0, NULL, NULL);
    SAY("a finalizer's call: %d", status);
    MUST(napi_delete_reference(env, callback));
}

// whenDead(object, callback)
static napi_value when_dead(napi_env env, napi_callback_info info)
{
    napi_ref callback = GET(napi_ref, napi_create_reference, env, argument(env, info, 1), 1);
    MUST(napi_add_finalizer(env, argument(env, info, 0), callback, call_from_finalizer, NULL, NULL));
    return NULL;
}

static void announce_hook(void *id) { SAY("cleanup hook %d", (int)(intptr_t)id); }

static napi_value add_hook(napi_env env, napi_callback_info info)
{
    MUST(napi_add_env_cleanup_hook(env, announce_hook, (void *)(intptr_t)int_argument(env, info, 0)));
    return NULL;
}

static napi_value remove_hook(napi_env env, napi_callback_info info)
{
    MUST(napi_remove_env_cleanup_hook(env, announce_hook, (void *)(intptr_t)int_argument(env, info, 0)));
    return NULL;
}

static void finish_async_hook(uv_handle_t *timer)
{
    SAY("the async hook finishes");
    MUST(napi_remove_async_cleanup_hook(timer->data));
    free(timer);
}

static void close_timer(uv_timer_t *timer) { uv_close((uv_handle_t *)timer, finish_async_hook); }

static void begin_async_hook(napi_async_cleanup_hook_handle handle, void *loop)
{
    SAY("the async hook begins");
    uv_timer_t *timer = malloc(sizeof *timer);
    uv_timer_init(loop, timer);
    timer->data = handle;
    uv_timer_start(timer, close_timer, 5, 0);
}

static napi_value add_async_hook(napi_env env, napi_callback_info info)
{
    uv_loop_t *loop = GET(uv_loop_t *, napi_get_uv_event_loop, env);
    MUST(napi_add_async_cleanup_hook(env, begin_async_hook, loop, NULL));
    MUST(napi_remove_async_cleanup_hook(
        GET(napi_async_cleanup_hook_handle, napi_add_async_cleanup_hook, env, begin_async_hook, loop)));
    return NULL;
}

// Calls its argument, or makes objects if it has none, until that fails. Then tries to make the failure an
// ordinary error, as bindings do.
static napi_value persist(napi_env env, napi_callback_info info)
{
    napi_value function = argument(env, info, 0), ignored;
    bool makes_objects = GET(napi_valuetype, napi_typeof, env, function) != napi_function;
    while (napi_ok == (makes_objects ? napi_create_object(env, &ignored)
                                     : napi_call_function(env, function, function, 0, NULL, NULL)))
        continue;
    napi_value error = GET(napi_value, napi_get_and_clear_last_exception, env);
    MUST(napi_delete_reference(env, GET(napi_ref, napi_create_reference, env, error, 1)));
    MUST(napi_throw(env, error));
    SAY("the addon returns");
    return NULL;
}

static napi_value die(napi_env env, napi_callback_info info)
{
    napi_fatal_error("here and not there", 4, "it is over", NAPI_AUTO_LENGTH);
}

void add_lifetime(napi_env env, napi_value exports)
{
    const napi_property_descriptor methods[] = {
        METHOD("useScopes", use_scopes),
        METHOD("holdHandles", hold_handles),
        METHOD("own", own),
        METHOD("whenDead", when_dead),
        METHOD("addHook", add_hook),
        METHOD("removeHook", remove_hook),
        METHOD("addAsyncHook", add_async_hook),
        METHOD("persist", persist),
        METHOD("die", die),
        METHOD("litter", litter),
    };
    MUST(napi_define_properties(env, exports, COUNT_OF(methods), methods));
}
