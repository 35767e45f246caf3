// async_function.c: a host function that returns a promise, and does its work on another thread.
#include <pthread.h>

#include "support.h"

// The other thread touches nothing of the engine but vt_isolate_post_task().
typedef struct {
    vt_isolate *iso;
    vt_persistent *promise;
    pthread_t thread;
    int *pending_count;
    double number;
} Request;

// Runs on the isolate's thread again.
static void finish(vt_isolate *iso, void *data)
{
    Request *request = data;
    pthread_join(request->thread, NULL);
    vt_promise_resolve(iso, vt_persistent_get(iso, request->promise), vt_number_new(iso, request->number));
    vt_persistent_dispose(iso, request->promise);
    --*request->pending_count;
    free(request);
}

static void *compute(void *data)
{
    Request *request = data;
    request->number *= request->number;
    if (!vt_isolate_post_task(request->iso, (vt_task){.run = finish, .data = request}, 0))
        abort();
    return NULL;
}

static void square_later(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    double number;
    if (!vt_to_number(iso, vt_call_argument(call, 0), &number))
        return;
    vt_value promise = vt_promise_new(iso);
    Request *request = malloc(sizeof(*request));
    if (!request)
        abort();
    *request = (Request){iso, vt_persistent_new(iso, promise), .pending_count = call->data, .number = number};
    ++*request->pending_count;
    if (pthread_create(&request->thread, NULL, compute, request) != 0)
        abort();
    vt_call_return(call, promise);
}

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = new_isolate(platform);
    vt_value global = enter_console_context(iso);
    int pending_count = 0;
    bool ok = vt_object_define_methods(iso, global, 1, &(vt_method){"squareLater", 1, square_later},
                                       &pending_count) &&
              run(iso, "(async () => console.log(await squareLater(await squareLater(3))))();\n"
                       "console.log('waiting')");
    while (ok && pending_count > 0)
        ok = vt_isolate_run_tasks(iso, VT_WAIT_FOREVER);
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return ok ? 0 : 1;
}
