// threads.c: async work, thread-safe functions, and callbacks from libuv.
#include <uv.h>

#include "support.h"

typedef struct {
    napi_async_work work;
    napi_ref callback;
    int value, rounds;
} Squaring;

// Work for a negative number waits here, which fills the pool.
static uv_sem_t gate;
static uv_once_t gate_once = UV_ONCE_INIT;

static void make_gate(void) { uv_sem_init(&gate, 0); }

static void square(napi_env env, void *data)
{
    Squaring *squaring = data;
    if (squaring->value < 0)
        uv_sem_wait(&gate);
    squaring->value *= squaring->value;
}

static void finish_squaring(napi_env env, napi_status status, void *data)
{
    Squaring *squaring = data;
    if (--squaring->rounds > 0 && status == napi_ok) {
        MUST(napi_queue_async_work(env, squaring->work));
        return;
    }
    napi_value callback = GET(napi_value, napi_get_reference_value, env, squaring->callback);
    napi_call_function(env, callback, callback, 2,
                       (napi_value[]){number(env, status), number(env, squaring->value)}, NULL);
    MUST(napi_delete_reference(env, squaring->callback));
    MUST(napi_delete_async_work(env, squaring->work));
    free(squaring);
}

// squareLater(value, rounds, callback): gives the napi_async_work.
static napi_value square_later(napi_env env, napi_callback_info info)
{
    Squaring *squaring = malloc(sizeof *squaring);
    *squaring = (Squaring){GET(napi_async_work, napi_create_async_work, env, NULL, string(env, "square"),
                               square, finish_squaring, squaring),
                           GET(napi_ref, napi_create_reference, env, argument(env, info, 2), 1),
                           int_argument(env, info, 0), int_argument(env, info, 1)};
    MUST(napi_queue_async_work(env, squaring->work));
    return GET(napi_value, napi_create_bigint_uint64, env, (uintptr_t)squaring->work);
}

static napi_value open_gate(napi_env env, napi_callback_info info)
{
    uv_sem_post(&gate);
    return NULL;
}

enum { PRODUCER_COUNT = 3 };

typedef struct {
    napi_threadsafe_function function;
    uv_thread_t threads[PRODUCER_COUNT];
    int count;
} Stream;

static void produce(void *data)
{
    Stream *stream = data;
    for (intptr_t i = 1; i <= stream->count; i++) {
        if (napi_call_threadsafe_function(stream->function, (void *)i, napi_tsfn_blocking) == napi_closing)
            return;
    }
    MUST(napi_release_threadsafe_function(stream->function, napi_tsfn_release));
}

static void deliver(napi_env env, napi_value callback, void *context, void *item)
{
    if (env)
        napi_call_function(env, callback, callback, 1, (napi_value[]){number(env, (double)(intptr_t)item)},
                           NULL);
    else if (!context)
        SAY("dropped item %d", (int)(intptr_t)item);
}

static _Atomic int streams_ended;

static napi_value count_ended(napi_env env, napi_callback_info info) { return number(env, streams_ended); }

static void end_stream(napi_env env, void *data, void *context)
{
    Stream *stream = context;
    for (int i = 0; i < PRODUCER_COUNT; i++)
        uv_thread_join(&stream->threads[i]);
    free(stream);
    streams_ended++;
    SAY("the stream has ended");
}

// stream(count, queueLimit, callback): each of three threads sends the numbers from 1 to `count`.
static napi_value start_stream(napi_env env, napi_callback_info info)
{
    Stream *stream = malloc(sizeof *stream);
    stream->count = int_argument(env, info, 0);
    MUST(napi_create_threadsafe_function(env, argument(env, info, 2), NULL, string(env, "stream"),
                                         int_argument(env, info, 1), PRODUCER_COUNT, NULL, end_stream, stream,
                                         deliver, &stream->function));
    for (int i = 0; i < PRODUCER_COUNT; i++)
        uv_thread_create(&stream->threads[i], produce, stream);
    return NULL;
}

static void end_channel(napi_env env, void *data, void *context) { SAY("the channel has ended"); }

// channel(queueLimit, callback): a napi_threadsafe_function for the script to drive.
static napi_value open_channel(napi_env env, napi_callback_info info)
{
    // The last one stays reachable, since a test ends without releasing it.
    static napi_threadsafe_function function;
    MUST(napi_create_threadsafe_function(env, argument(env, info, 1), NULL, string(env, "channel"),
                                         int_argument(env, info, 0), 1, NULL, end_channel, NULL, deliver,
                                         &function));
    return GET(napi_value, napi_create_bigint_uint64, env, (uintptr_t)function);
}

typedef struct {
    uv_timer_t timer;
    napi_env env;
    napi_ref callback;
    napi_async_context context;
} Alarm;

static void free_alarm(uv_handle_t *timer) { free(timer); }

static void ring(uv_timer_t *timer)
{
    Alarm *alarm = (Alarm *)timer;
    napi_env env = alarm->env;
    napi_handle_scope handles = GET(napi_handle_scope, napi_open_handle_scope, env);
    napi_value callback = GET(napi_value, napi_get_reference_value, env, alarm->callback);
    MUST(napi_make_callback(env, alarm->context, callback, callback, 0, NULL, NULL));
    SAY("after the first callback");
    napi_callback_scope scope =
        GET(napi_callback_scope, napi_open_callback_scope, env, callback, alarm->context);
    MUST(napi_make_callback(env, alarm->context, callback, callback, 0, NULL, NULL));
    SAY("after the second, in a scope");
    MUST(napi_close_callback_scope(env, scope));
    SAY("after the scope");
    MUST(napi_async_destroy(env, alarm->context));
    MUST(napi_delete_reference(env, alarm->callback));
    MUST(napi_close_handle_scope(env, handles));
    uv_close((uv_handle_t *)timer, free_alarm);
}

static napi_value set_alarm(napi_env env, napi_callback_info info)
{
    Alarm *alarm = malloc(sizeof *alarm);
    alarm->env = env;
    alarm->callback = GET(napi_ref, napi_create_reference, env, argument(env, info, 0), 1);
    alarm->context = GET(napi_async_context, napi_async_init, env, NULL, string(env, "alarm"));
    uv_timer_init(GET(uv_loop_t *, napi_get_uv_event_loop, env), &alarm->timer);
    uv_timer_start(&alarm->timer, ring, 10, 0);
    return NULL;
}

void add_threads(napi_env env, napi_value exports)
{
    uv_once(&gate_once, make_gate);
    const napi_property_descriptor methods[] = {
        METHOD("squareLater", square_later), METHOD("openGate", open_gate),
        METHOD("stream", start_stream),      METHOD("channel", open_channel),
        METHOD("setAlarm", set_alarm),       METHOD("streamsEnded", count_ended),
    };
    MUST(napi_define_properties(env, exports, COUNT_OF(methods), methods));
}
