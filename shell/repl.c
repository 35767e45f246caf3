// repl.c: reads entries from the terminal, runs them and shows their values.
//
// Ctrl-C terminates whatever runs. The isolate then resumes with its state, so no failure ends the session.
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shell/repl.h"

typedef struct {
    Shell *shell;
    char *entry; // the lines so far of one that is unfinished
    char *typed; // every line of the session
    unsigned entry_count;
    bool has_colour;
} Repl;

// For the signal handler.
static Shell *interruptible_shell;

static void interrupt(int number)
{
    int saved_errno = errno;
    vt_isolate_terminate(interruptible_shell->iso);
    loop_wake(interruptible_shell);
    errno = saved_errno;
}

static void catch_interrupts(Shell *shell)
{
    interruptible_shell = shell;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
}

// Makes the isolate usable again. False if the time limit has passed, which nothing undoes.
static bool recover(Shell *shell, const char *interruption_notice)
{
    vt_termination reason = vt_isolate_termination(shell->iso);
    shell->has_failed = false;
    if (reason == VT_NOT_TERMINATED)
        return true;
    if (reason == VT_TERMINATED_BY_DEADLINE)
        return false;
    puts(reason == VT_TERMINATED_BY_HEAP_LIMIT ? "The heap limit was exceeded" : interruption_notice);
    vt_isolate_resume(shell->iso);
    return true;
}

// The errors of timers and handlers that run meanwhile have been reported, and do not disturb the line.
static bool await_input(void *context)
{
    Shell *shell = ((Repl *)context)->shell;
    while (!loop_run_until_input(shell)) {
        if (vt_isolate_termination(shell->iso))
            return false;
        shell->has_failed = false;
    }
    return true;
}

static char *complete(void *context, const char *line)
{
    Repl *repl = context;
    return repl_completions(repl->shell->iso, line, repl->typed);
}

// Empty if it failed, which has been reported.
static vt_value await_value(Shell *shell, vt_value promise)
{
    vt_isolate *iso = shell->iso;
    while (!loop_run(shell, promise) && vt_promise_get_state(promise) == VT_PENDING &&
           !vt_isolate_termination(iso))
        shell->has_failed = false;
    if (vt_promise_get_state(promise) == VT_FULFILLED)
        return vt_object_get_index(iso, vt_promise_get_result(iso, promise), 0);
    if (vt_promise_get_state(promise) == VT_PENDING && !vt_isolate_termination(iso))
        puts("Nothing is left that could end the await");
    return NULL;
}

static void run_entry(Repl *repl, const char *source, bool awaits)
{
    vt_isolate *iso = repl->shell->iso;
    char *name = format_text("[repl %u]", ++repl->entry_count);
    vt_value value = source_run(iso, source, strlen(source), (vt_origin){.name = name, .line_offset = -1});
    free(name);
    if (value && awaits)
        value = await_value(repl->shell, value);
    if (value &&
        vt_host_inspect_with(iso, value, stdout, &(vt_inspect_options){.colors = repl->has_colour})) {
        putchar('\n');
        vt_host_define(iso, vt_host_global(iso), "_", value);
    }
}

static void append(char **text, const char *more)
{
    char *joined = format_text("%s%s", *text, more);
    free(*text);
    *text = joined;
}

static void take_line(Repl *repl, const char *line)
{
    vt_isolate *iso = repl->shell->iso;
    append(&repl->entry, line);
    append(&repl->typed, line);
    vt_scope scope = vt_scope_open(iso);
    char *source;
    EntryKind kind = repl_prepare(iso, repl->entry, &source);
    if (kind != ENTRY_UNFINISHED) {
        if (repl->entry[strspn(repl->entry, " \t\n")])
            run_entry(repl, source, kind == ENTRY_AWAITS);
        repl->entry[0] = '\0';
        shell_run_jobs(repl->shell);
    }
    free(source);
    vt_scope_close(iso, scope);
}

static bool wants_colour(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return isatty(STDOUT_FILENO) && !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0;
}

// Null for none. The caller frees it.
static char *history_path(void)
{
    const char *chosen = getenv("VTWIN_HISTORY"), *home = getenv("HOME");
    if (chosen)
        return *chosen ? format_text("%s", chosen) : NULL;
    return home ? format_text("%s/.vtwin_history", home) : NULL;
}

bool repl_run(Shell *shell)
{
    Repl repl = {shell, allocated(strdup("")), allocated(strdup("")), .has_colour = wants_colour()};
    char *history = history_path();
    LineEditor *editor = line_editor_new((LineEditorClient){&repl, await_input, complete}, history);
    catch_interrupts(shell);
    printf("vtwin %s. Ctrl-D leaves.\n", vt_version());
    bool ok = true;
    for (LineOutcome outcome = LINE_READ; ok && outcome != LINE_END;) {
        const char *line;
        outcome = line_editor_read(editor, repl.entry[0] ? "... " : "> ", &line);
        if (outcome == LINE_READ)
            take_line(&repl, line);
        else
            repl.entry[0] = '\0';
        ok = recover(shell, outcome == LINE_READ ? "\nInterrupted" : "");
    }
    putchar('\n');
    line_editor_dispose(editor);
    free(history);
    free(repl.entry);
    free(repl.typed);
    return ok;
}
