// shell.c: the life of one isolate: setting it up, draining its queues and reporting its failures.
#include "shell/shell.h"

#include <unistd.h>

static void on_uncaught(vt_isolate *iso, vt_value exception, vt_message message)
{
    shell_of(iso)->has_failed = true;
    vt_host_report_exception(iso, exception, message);
}

enum { REJECTIONS_BEFORE_PRUNING = 1024 };

static void append(vt_isolate *iso, vt_value array, vt_value value)
{
    vt_object_define(iso, array, vt_number_new(iso, vt_array_length(array)), value,
                     VT_WRITABLE | VT_ENUMERABLE | VT_CONFIGURABLE);
}

// Forgets the rejected promises that have gained a handler, and returns the others.
static vt_value prune_rejections(Shell *shell)
{
    vt_isolate *iso = shell->iso;
    vt_value unhandled = vt_array_new(iso, 0, NULL);
    vt_value all = shell->rejections ? vt_persistent_get(iso, shell->rejections) : NULL;
    for (uint32_t i = 0; all && i < vt_array_length(all); i++) {
        vt_value promise = vt_object_get_index(iso, all, i);
        if (promise && !vt_promise_has_handler(promise))
            append(iso, unhandled, promise);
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
    append(iso, list, promise);
}

void shell_report_rejection(Shell *shell, vt_value promise)
{
    vt_value reason = vt_promise_get_result(shell->iso, promise);
    on_uncaught(shell->iso, reason, vt_message_of_error(shell->iso, reason));
}

static void report_unhandled_rejection(Shell *shell)
{
    if (!shell->rejections)
        return;
    vt_scope scope = vt_scope_open(shell->iso);
    vt_value unhandled = prune_rejections(shell);
    vt_value first = vt_array_length(unhandled) ? vt_object_get_index(shell->iso, unhandled, 0) : NULL;
    if (first)
        shell_report_rejection(shell, first);
    vt_scope_close(shell->iso, scope);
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
    vt_isolate_on_uncaught(iso, on_uncaught);
    if (!shell->options->test262)
        vt_isolate_on_rejection(iso, on_rejection);
    modules_install(shell);
    shell->scope = vt_scope_open(iso);
    vt_context_enter(iso, vt_context_new(iso));
    return globals_install(shell) && (!shell->options->test262 || test262_install(shell));
}

bool shell_finish_work(Shell *shell)
{
    do {
        if (!vt_isolate_run_jobs(shell->iso))
            return false;
        report_unhandled_rejection(shell);
    } while (!shell->has_failed && vt_isolate_run_tasks(shell->iso, true));
    return !shell->has_failed && !vt_isolate_termination(shell->iso);
}

void shell_close(Shell *shell)
{
    modules_dispose(shell);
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
