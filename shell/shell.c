// shell.c: the life of one isolate: setting it up, draining its queues and reporting its failures.
#include "shell/shell.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void shell_report_exception(vt_isolate *iso, vt_value exception, vt_message message)
{
    Shell *shell = shell_of(iso);
    shell->has_failed = true;
    if (shell->worker)
        workers_forward_exception(shell, exception, message);
    else
        vt_host_report_exception(iso, exception, message);
}

enum { REJECTIONS_BEFORE_PRUNING = 1024 };

// Forgets the rejected promises that have gained a handler, and returns the others.
static vt_value prune_rejections(Shell *shell)
{
    vt_isolate *iso = shell->iso;
    vt_value unhandled = vt_array_new(iso, 0, NULL);
    vt_value all = shell->rejections ? vt_persistent_get(iso, shell->rejections) : NULL;
    for (uint32_t i = 0; all && i < vt_array_length(all); i++) {
        vt_value promise = vt_object_get_index(iso, all, i);
        if (promise && !vt_promise_has_handler(promise))
            array_append(iso, unhandled, promise);
    }
    vt_persistent_dispose(iso, shell->rejections);
    shell->rejections = vt_persistent_new(iso, unhandled);
    shell->rejection_limit = 2 * (size_t)vt_array_length(unhandled) + REJECTIONS_BEFORE_PRUNING;
    return unhandled;
}

static void on_rejection(vt_isolate *iso, vt_rejection_event event, vt_value promise)
{
    if (event != VT_REJECTED_WITHOUT_HANDLER)
        return;
    Shell *shell = shell_of(iso);
    vt_value list = shell->rejections ? vt_persistent_get(iso, shell->rejections) : NULL;
    if (!list || vt_array_length(list) >= shell->rejection_limit)
        list = prune_rejections(shell);
    array_append(iso, list, promise);
}

static void report_rejection(Shell *shell, vt_value promise)
{
    vt_value reason = vt_promise_get_result(shell->iso, promise);
    shell_report_exception(shell->iso, reason, vt_message_of_error(shell->iso, reason));
}

static void report_unhandled_rejection(Shell *shell)
{
    if (!shell->rejections)
        return;
    vt_scope scope = vt_scope_open(shell->iso);
    vt_value unhandled = prune_rejections(shell);
    vt_value first = vt_array_length(unhandled) ? vt_object_get_index(shell->iso, unhandled, 0) : NULL;
    vt_persistent_dispose(shell->iso, shell->rejections);
    shell->rejections = NULL;
    if (first)
        report_rejection(shell, first);
    vt_scope_close(shell->iso, scope);
}

static void apply_setting(vt_isolate *iso, bool (*set)(vt_isolate *, const char *), const char *kind,
                          const char *value)
{
    if (value && !set(iso, value)) {
        fprintf(stderr, "vtwin: '%s' is no %s.\n", value, kind);
        shell_exit(EXIT_USAGE);
    }
}

bool shell_open(Shell *shell)
{
    vt_isolate_options options = {.heap_limit = (size_t)shell->options->heap_megabytes << 20};
    vt_isolate *iso = shell->iso = vt_isolate_new(shell->platform, &options);
    if (!iso) {
        fputs("vtwin: there is not enough memory to start\n", stderr);
        shell_exit(EXIT_HEAP_LIMIT);
    }
    vt_isolate_set_data(iso, 0, shell);
    apply_setting(iso, vt_isolate_set_locale, "language tag", shell->options->locale);
    apply_setting(iso, vt_isolate_set_time_zone, "time zone", shell->options->time_zone);
    vt_isolate_on_uncaught(iso, shell_report_exception);
    if (!shell->options->test262)
        vt_isolate_on_rejection(iso, on_rejection);
    modules_install(shell);
    shell->scope = vt_scope_open(iso);
    const char *snapshot = shell->worker || shell->agent ? NULL : shell->options->snapshot;
    vt_context restored = snapshot ? snapshot_context(iso, snapshot) : NULL;
    shell->context = restored ? restored : vt_context_new(iso);
    vt_context_enter(iso, shell->context);
    return (snapshot ? restored && snapshot_resume(shell) : globals_install(shell)) &&
           (!shell->options->test262 || test262_install(shell));
}

// Top-level await that nothing can end any more is a failure too.
static bool run_module(Shell *shell, const char *path)
{
    vt_value promise = modules_run_file(shell->iso, path);
    if (!promise || (vt_promise_get_state(promise) == VT_PENDING && !loop_run(shell, promise)))
        return false;
    vt_promise_state state = vt_promise_get_state(promise);
    if (state == VT_REJECTED) {
        report_rejection(shell, promise);
    } else if (state == VT_PENDING) {
        fflush(stdout);
        fprintf(stderr, "vtwin: a top-level await of '%s' never ended\n", path);
    }
    return state == VT_FULFILLED;
}

static bool run_code(vt_isolate *iso, const char *code, bool print_value)
{
    vt_value value = source_run(iso, code, strlen(code), (vt_origin){.name = "[eval]"});
    if (!value || !print_value)
        return value;
    bool ok = vt_is_string(value) ? vt_host_write(iso, value, stdout) : vt_host_inspect(iso, value, stdout);
    putchar('\n');
    return ok;
}

bool shell_run_input(Shell *shell, Input input)
{
    if (input.kind == INPUT_MODULE)
        return run_module(shell, input.text);
    if (input.kind == INPUT_CODE || input.kind == INPUT_EXPRESSION)
        return run_code(shell->iso, input.text, input.kind == INPUT_EXPRESSION);
    return source_run_file(shell->iso, input.text, input.kind == INPUT_STRICT_SCRIPT);
}

bool shell_run_jobs(Shell *shell)
{
    if (!shell->has_failed && vt_isolate_run_jobs(shell->iso))
        report_unhandled_rejection(shell);
    return !shell->has_failed && !shell->is_closing && !vt_isolate_termination(shell->iso);
}

void shell_close(Shell *shell)
{
    workers_dispose(shell);
    addons_dispose(shell);
    modules_dispose(shell);
    timers_dispose(&shell->timers);
    free(shell->realms.contexts);
    vt_context_exit(shell->iso);
    vt_scope_close(shell->iso, shell->scope);
    vt_isolate_dispose(shell->iso);
}

void shell_exit(int code)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && code == EXIT_OK) {
        perror("vtwin: cannot write the output");
        code = EXIT_UNCAUGHT;
    }
    _exit(code);
}
