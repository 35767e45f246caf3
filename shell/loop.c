// loop.c: the event loop. Each turn runs the due timers, the messages and the engine's tasks, with the jobs
// that each leaves, and then sleeps in libuv until there may be more.
//
// A script that never has to sleep never sets libuv up. Native addons share the loop, and may keep it alive.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <uv.h>

#include "shell/shell.h"

typedef struct Loop {
    uv_loop_t uv;
    int wake_event; // not a uv_async_t, whose receiver spins for as long as its sender is descheduled
    uv_poll_t wake;
    uv_timer_t alarm;
    uv_poll_t input;
    bool watches_input, has_input;
} Loop;

double loop_now(void) { return (double)uv_hrtime() / 1e6; }

static void check(int status)
{
    if (status >= 0)
        return;
    fprintf(stderr, "vtwin: the event loop failed: %s\n", uv_strerror(status));
    shell_exit(EXIT_UNCAUGHT);
}

static void on_wake(uv_poll_t *wake, int status, int events)
{
    eventfd_t count;
    eventfd_read(((Loop *)wake->data)->wake_event, &count);
}

// libuv would otherwise go on to sleep after an alarm that is due at once.
static void on_alarm(uv_timer_t *alarm) { uv_stop(alarm->loop); }

static void on_input(uv_poll_t *input, int status, int events) { ((Loop *)input->data)->has_input = true; }

static void on_post(vt_isolate *iso, void *shell) { loop_wake(shell); }

static void open_loop(Shell *shell)
{
    Loop *loop = allocated(calloc(1, sizeof(*loop)));
    check(uv_loop_init(&loop->uv));
    loop->wake_event = eventfd(0, EFD_CLOEXEC);
    check(loop->wake_event < 0 ? -errno : uv_poll_init(&loop->uv, &loop->wake, loop->wake_event));
    loop->wake.data = loop;
    check(uv_poll_start(&loop->wake, UV_READABLE, on_wake));
    check(uv_timer_init(&loop->uv, &loop->alarm));
    shell->loop = loop;
    vt_isolate_on_post(shell->iso, on_post, shell);
}

void loop_wake(Shell *shell)
{
    Loop *loop = shell->loop;
    if (loop)
        eventfd_write(loop->wake_event, 1);
}

bool loop_set_deadline(Shell *shell, uint32_t milliseconds)
{
    shell->deadline = loop_now() + milliseconds;
    return vt_isolate_set_deadline(shell->iso, milliseconds);
}

static void watch_input(Loop *loop)
{
    if (!loop->watches_input) {
        // libuv makes the terminal non-blocking, which would reach standard output too.
        int flags = fcntl(STDIN_FILENO, F_GETFL);
        check(uv_poll_init(&loop->uv, &loop->input, STDIN_FILENO));
        fcntl(STDIN_FILENO, F_SETFL, flags);
        loop->input.data = loop;
        loop->watches_input = true;
    }
    check(uv_poll_start(&loop->input, UV_READABLE, on_input));
}

// May return early. Returns whether standard input is readable, if that is wanted.
static bool sleep_for(Shell *shell, double milliseconds, bool wants_input)
{
    Loop *loop = shell->loop;
    if (!loop) {
        // A wake that came before now was lost, so the caller has to look for work again.
        open_loop(shell);
        return false;
    }
    fflush(stdout);
    // Past the deadline, the termination is about to come.
    if (shell->deadline)
        milliseconds = fmin(milliseconds, fmax(shell->deadline - loop_now(), 1));
    uv_update_time(&loop->uv);
    if (isfinite(milliseconds))
        uv_timer_start(&loop->alarm, on_alarm, milliseconds > 0 ? (uint64_t)ceil(milliseconds) : 0, 0);
    loop->has_input = false;
    if (wants_input)
        watch_input(loop);
    uv_run(&loop->uv, milliseconds > 0 ? UV_RUN_ONCE : UV_RUN_NOWAIT);
    uv_timer_stop(&loop->alarm);
    if (wants_input)
        uv_poll_stop(&loop->input);
    return loop->has_input;
}

// Comes before the timers, so that a timer sees what a collection before it has finalized.
static void run_addons(Shell *shell)
{
    // With no script on the stack, no stale word there keeps anything alive.
    if (shell->wants_collection)
        vt_isolate_collect_garbage(shell->iso);
    shell->wants_collection = false;
    if (shell->loop)
        uv_run(&shell->loop->uv, UV_RUN_NOWAIT);
    vt_isolate_run_tasks(shell->iso, VT_DO_NOT_WAIT);
}

// Work that a turn causes waits for the next, so that no source can starve the others.
static bool run_turn(Shell *shell)
{
    bool ok = shell_run_jobs(shell);
    if (ok && shell->addons) {
        run_addons(shell);
        ok = shell_run_jobs(shell);
    }
    for (double now = loop_now(); ok && timers_fire_one(shell, now);)
        ok = shell_run_jobs(shell);
    for (size_t count = workers_message_count(shell); ok && count > 0; count--) {
        workers_deliver_one(shell);
        ok = shell_run_jobs(shell);
    }
    if (ok && vt_isolate_run_tasks(shell->iso, VT_DO_NOT_WAIT))
        ok = shell_run_jobs(shell);
    return ok;
}

// Infinite if only another thread could bring work.
static double time_to_next_work(Shell *shell)
{
    if (workers_message_count(shell) > 0)
        return 0;
    double task_delay = vt_isolate_next_task_delay(shell->iso);
    return fmin(timers_next_due(&shell->timers) - loop_now(), task_delay < 0 ? INFINITY : task_delay);
}

static bool has_settled(vt_value promise) { return promise && vt_promise_get_state(promise) != VT_PENDING; }

bool loop_run(Shell *shell, vt_value promise)
{
    while (run_turn(shell) && !has_settled(promise)) {
        double delay = time_to_next_work(shell);
        if (isinf(delay) && !addons_may_bring_work(shell) && !workers_may_bring_work(shell))
            return true;
        if (delay > 0)
            sleep_for(shell, delay, false);
    }
    return !shell->has_failed && !vt_isolate_termination(shell->iso);
}

bool loop_run_until_input(Shell *shell)
{
    while (run_turn(shell)) {
        if (sleep_for(shell, time_to_next_work(shell), true))
            return true;
    }
    return false;
}

uv_loop_t *loop_share(Shell *shell)
{
    if (!shell->loop)
        open_loop(shell);
    return &shell->loop->uv;
}

bool loop_is_held(Shell *shell)
{
    Loop *loop = shell->loop;
    if (!loop)
        return false;
    uv_unref((uv_handle_t *)&loop->wake);
    bool is_held = uv_loop_alive(&loop->uv);
    uv_ref((uv_handle_t *)&loop->wake);
    return is_held;
}

void loop_wait(Shell *shell) { sleep_for(shell, INFINITY, false); }

void loop_await_requests(Shell *shell)
{
    while (shell->loop && shell->loop->uv.active_reqs.count > 0)
        loop_wait(shell);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void loop_close_handles(Shell *shell)
{
    if (!shell->loop)
        return;
    uv_walk(&shell->loop->uv, close_handle, NULL);
    uv_run(&shell->loop->uv, UV_RUN_DEFAULT);
}

void loop_dispose(Shell *shell)
{
    Loop *loop = shell->loop;
    if (!loop)
        return;
    loop_close_handles(shell);
    check(uv_loop_close(&loop->uv));
    close(loop->wake_event);
    free(loop);
}
