// main.c: the `vtwin` command: runs the inputs in order and picks the exit code.
#include <stdlib.h>

#include "shell/shell.h"

static bool run_all(Shell *shell)
{
    const Options *options = shell->options;
    if (options->timeout_milliseconds && !loop_set_deadline(shell, options->timeout_milliseconds)) {
        fputs("vtwin: cannot start a thread for the time limit\n", stderr);
        return false;
    }
    for (size_t i = 0; i < options->input_count; i++) {
        if (!shell_run_input(shell, options->inputs[i]))
            return false;
    }
    if (!(options->is_interactive ? repl_run(shell) : loop_run(shell, NULL)))
        return false;
    return !options->snapshot_to_make || snapshot_make(shell, options->snapshot_to_make);
}

ExitCode shell_explain_failure(const Shell *shell)
{
    fflush(stdout);
    switch (vt_isolate_termination(shell->iso)) {
    case VT_TERMINATED_BY_DEADLINE:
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
    options.engine.allow_threads = true;
    options.engine.compile_in_place = options.is_single_threaded;
    options.engine.allow_guard_pages = !options.checks_wasm_bounds;
    Shell shell = {.options = &options, .platform = vt_platform_new(&options.engine)};
    if (!shell.platform)
        shell_exit(EXIT_HEAP_LIMIT);
    ExitCode code = shell_open(&shell) && run_all(&shell) ? EXIT_OK : shell_explain_failure(&shell);

    // A run that checks the heap also checks that it can be freed, unless other threads still use it.
    if (!options.engine.verify_heap || shell.agents || options.is_interactive) {
        if (code == EXIT_OK)
            addons_end_process(&shell);
        shell_exit((int)code);
    }
    shell_close(&shell);
    loop_dispose(&shell);
    vt_platform_dispose(shell.platform);
    free(options.inputs);
    return (int)code;
}
