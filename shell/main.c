// main.c: the `vtwin` command: runs the inputs in order and picks the exit code.
#include <stdlib.h>
#include <string.h>

#include "shell/shell.h"

// Top-level await that nothing can end any more is a failure too.
static bool run_module(Shell *shell, const char *path)
{
    vt_value promise = modules_run_file(shell->iso, path);
    if (!promise || (vt_promise_get_state(promise) == VT_PENDING && !shell_finish_work(shell)))
        return false;
    vt_promise_state state = vt_promise_get_state(promise);
    if (state == VT_REJECTED) {
        shell_report_rejection(shell, promise);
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

static bool run_input(Shell *shell, Input input)
{
    if (input.kind == INPUT_MODULE)
        return run_module(shell, input.text);
    if (input.kind == INPUT_CODE || input.kind == INPUT_EXPRESSION)
        return run_code(shell->iso, input.text, input.kind == INPUT_EXPRESSION);
    return source_run_file(shell->iso, input.text, input.kind == INPUT_STRICT_SCRIPT);
}

static bool run_all(Shell *shell)
{
    const Options *options = shell->options;
    if (options->timeout_milliseconds && !deadline_start(shell->iso, options->timeout_milliseconds)) {
        perror("vtwin: cannot set the time limit");
        return false;
    }
    for (size_t i = 0; i < options->input_count; i++) {
        if (!run_input(shell, options->inputs[i]))
            return false;
    }
    return shell_finish_work(shell);
}

static ExitCode explain_failure(const Shell *shell)
{
    fflush(stdout);
    switch (vt_isolate_termination(shell->iso)) {
    case VT_TERMINATED_BY_DEADLINE:
    case VT_TERMINATED_BY_HOST:
        fprintf(stderr, "vtwin: the time limit of %u ms was exceeded\n",
                shell->options->timeout_milliseconds);
        return EXIT_TIME_LIMIT;
    case VT_TERMINATED_BY_HEAP_LIMIT:
        fputs("vtwin: out of memory: the heap limit was exceeded\n", stderr);
        return EXIT_HEAP_LIMIT;
    default: return EXIT_UNCAUGHT;
    }
}

int main(int argc, char **argv)
{
    Options options = options_parse(argc, argv);
    options.engine.allow_threads = !options.is_single_threaded;
    Shell shell = {.options = &options, .platform = vt_platform_new(&options.engine)};
    if (!shell.platform)
        shell_exit(EXIT_HEAP_LIMIT);
    ExitCode code = shell_open(&shell) && run_all(&shell) ? EXIT_OK : explain_failure(&shell);

    // A run that checks the heap also checks that it can be freed, unless other threads still use it.
    if (!options.engine.verify_heap || shell.agents || options.timeout_milliseconds)
        shell_exit((int)code);
    shell_close(&shell);
    vt_platform_dispose(shell.platform);
    free(options.inputs);
    return (int)code;
}
