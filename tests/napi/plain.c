// plain.c: an addon that needs no libuv, for hosts that have none. It is one function, which squares a number
// as async work.
#include "support.h"

typedef struct {
    napi_async_work work;
    napi_deferred deferred;
    int value;
} Request;

static void execute(napi_env env, void *data) { ((Request *)data)->value *= ((Request *)data)->value; }

static void complete(napi_env env, napi_status status, void *data)
{
    Request *request = data;
    MUST(napi_resolve_deferred(env, request->deferred, number(env, request->value)));
    MUST(napi_delete_async_work(env, request->work));
    free(request);
}

static napi_value square(napi_env env, napi_callback_info info)
{
    Request *request = malloc(sizeof *request);
    request->value = int_argument(env, info, 0);
    request->work = GET(napi_async_work, napi_create_async_work, env, NULL, string(env, "square"), execute,
                        complete, request);
    MUST(napi_queue_async_work(env, request->work));
    return GET(napi_value, napi_create_promise, env, &request->deferred);
}

NAPI_MODULE_INIT() { return GET(napi_value, napi_create_function, env, NULL, 0, square, NULL); }
