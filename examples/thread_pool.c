// thread_pool.c: a pool of threads, each with an isolate of its own, that share out a list of inputs.
#include <pthread.h>
#include <stdatomic.h>

#include "support.h"

enum { THREADS = 4, INPUTS = 12 };

typedef struct {
    vt_platform *platform;
    _Atomic int next_input;
    double results[INPUTS];
} Pool;

static void *work(void *argument)
{
    Pool *pool = argument;
    vt_isolate *iso = new_isolate(pool->platform);
    enter_console_context(iso);
    vt_value fibonacci = run(iso, "(function f(n) { return n < 2 ? n : f(n - 1) + f(n - 2) })");
    for (int input; fibonacci && (input = pool->next_input++) < INPUTS;) {
        vt_scope scope = vt_scope_open(iso);
        vt_value n = vt_int32_new(iso, 15 + input);
        vt_value result = vt_function_call(iso, fibonacci, vt_undefined(), 1, &n);
        if (result)
            pool->results[input] = vt_number_value(result);
        vt_scope_close(iso, scope);
    }
    vt_isolate_dispose(iso);
    return NULL;
}

int main(void)
{
    Pool pool = {.platform = vt_platform_new(NULL)};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[i], NULL, work, &pool) != 0)
            return 1;
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < INPUTS; i++)
        printf("%g%c", pool.results[i], i + 1 < INPUTS ? ' ' : '\n');
    vt_platform_dispose(pool.platform);
    return 0;
}
