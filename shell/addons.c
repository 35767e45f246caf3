// addons.c: `loadAddon`, and libuv as the thread pool and the event loop of native addons.
#include <stdlib.h>
#include <uv.h>

#include "shell/shell.h"

// By any isolate of the process.
static _Atomic bool has_loaded_addon;

typedef struct {
    uv_work_t request;
    void (*run)(void *work);
    void *work;
} Errand;

static void run_errand(uv_work_t *request) { ((Errand *)request)->run(((Errand *)request)->work); }

static void free_errand(uv_work_t *request, int status) { free(request); }

static bool run_in_background(void (*run)(void *work), void *work, void *shell)
{
    Errand *errand = allocated(malloc(sizeof(*errand)));
    *errand = (Errand){.run = run, .work = work};
    // It fails only for a null callback.
    uv_queue_work(loop_share(shell), &errand->request, run_errand, free_errand);
    return true;
}

static uv_loop_t *event_loop(void *shell) { return loop_share(shell); }

// A cleanup hook that never finishes does not outlast the time limit.
static void wait_for_cleanup(void *data)
{
    Shell *shell = data;
    if (!shell->worker && vt_isolate_termination(shell->iso))
        shell_exit((int)shell_explain_failure(shell));
    loop_wait(shell);
}

static void warn(vt_value exception, void *data)
{
    fflush(stdout);
    fputs("vtwin: warning: an addon's thread-safe function ignored this exception: ", stderr);
    vt_host_inspect(((Shell *)data)->iso, exception, stderr);
    fputc('\n', stderr);
}

// An addon can report an exception while scripts are running, and go on to call more.
static void report_and_stop(vt_isolate *iso, vt_value exception, vt_message message)
{
    shell_report_exception(iso, exception, message);
    vt_isolate_terminate(iso);
}

vt_value addons_load(vt_isolate *iso, const char *path)
{
    Shell *shell = shell_of(iso);
    if (!shell->addons) {
        vt_napi_host host = {run_in_background, event_loop, wait_for_cleanup, warn, shell};
        shell->addons = allocated(vt_napi_env_new(iso, &host));
        has_loaded_addon = true;
        if (shell->worker || !shell->options->is_interactive)
            vt_isolate_on_uncaught(iso, report_and_stop);
    }
    return vt_napi_load(shell->addons, path);
}

bool addons_may_bring_work(Shell *shell)
{
    return shell->addons && (vt_napi_is_busy(shell->addons) || loop_is_held(shell));
}

// Addons may have queued requests of their own, whose callbacks need their environments.
static void await_requests(void *shell) { loop_await_requests(shell); }

void addons_dispose(Shell *shell)
{
    if (!shell->addons)
        return;
    napi_add_env_cleanup_hook(shell->addons, await_requests, shell);
    vt_napi_env_dispose(shell->addons);
    shell->addons = NULL;
    loop_close_handles(shell);
}

void addons_end_process(Shell *shell)
{
    if (!has_loaded_addon)
        return;
    workers_dispose(shell);
    addons_dispose(shell);
    // Unlike shell_exit(), which reports a failure to write, this runs the addons' destructors.
    if (fflush(stdout) == 0 && !ferror(stdout))
        exit(EXIT_OK);
}
