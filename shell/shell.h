// shell.h: one isolate with the shell's globals, and what the shell's files offer each other.
//
// Functions that return false or an empty handle have thrown.
#pragma once

#include "host/support.h"
#include "shell/options.h"

typedef struct {
    const Options *options;
    vt_platform *platform;
    vt_isolate *iso;
    vt_scope scope;
    bool has_failed;           // an exception was not caught
    vt_persistent *rejections; // an array of the promises that were rejected with no handler
    size_t rejection_limit;    // the length at which that array is pruned
    void *modules;             // a tsearch() tree
    struct Agents *agents;     // of $262.agent; an agent shares its starter's
    struct Agent *agent;       // null in the main isolate
} Shell;

static inline Shell *shell_of(vt_isolate *iso) { return vt_isolate_get_data(iso, 0); }

// shell.c
// Makes the isolate, and enters a scope and a context. Set `options` and `platform` first.
bool shell_open(Shell *shell);
// Runs jobs and tasks until none is left, and reports an unhandled rejection. False if anything failed.
bool shell_finish_work(Shell *shell);
// Reports the reason of a rejected promise as uncaught.
void shell_report_rejection(Shell *shell, vt_value promise);
void shell_close(Shell *shell);
// Flushes the output and ends the process at once, which is quicker than freeing a large heap.
_Noreturn void shell_exit(int code);

// globals.c
bool globals_install(Shell *shell);

// sources.c
// The text of a source file, without its byte-order mark. `bytes` is null if that threw.
vt_utf8 source_read(vt_isolate *iso, const char *path);
vt_value source_read_string(vt_isolate *iso, const char *path);
vt_value source_run(vt_isolate *iso, const char *bytes, size_t length, vt_origin origin);
vt_value source_run_file(vt_isolate *iso, const char *path, bool strict);

// modules.c
void modules_install(Shell *shell);
// Returns the promise of the module's evaluation.
vt_value modules_run_file(vt_isolate *iso, const char *path);
void modules_dispose(Shell *shell);

// test262.c
// Adds $262 to the current context, and returns it.
vt_value test262_install(Shell *shell);

// agents.c
bool agents_install(Shell *shell, vt_value test262);

// deadline.c
// Terminates the isolate after a time. False if the system refuses the timer.
bool deadline_start(vt_isolate *iso, uint32_t milliseconds);
