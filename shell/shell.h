// shell.h: one isolate with the shell's globals, and what the shell's files offer each other.
//
// Functions that return false or an empty handle have thrown.
#pragma once

#include <limits.h>
#include <math.h>

#include "host/support.h"
#include "shell/options.h"
#include "vtwin/napi.h"

typedef struct {
    struct TimerQueue **heap;
    size_t queue_count, heap_capacity;
    void *by_delay;         // the same queues, as a tsearch() tree
    struct RollEntry *roll; // the timers in the order of their ids
    size_t roll_count, roll_capacity, timer_count;
    double last_id;
} Timers;

typedef struct {
    vt_persistent **contexts; // null for one that was disposed of
    size_t count, capacity;
} Realms;

// Other threads write to it: see threads.c.
typedef struct {
    struct Message *first, *last;
    _Atomic size_t count;
    size_t bytes; // that the messages hold
    size_t busy_workers;
} Mailbox;

typedef struct {
    const Options *options;
    vt_platform *platform;
    vt_isolate *iso;
    vt_scope scope;
    vt_context context;        // the first
    bool is_closing;           // a worker has called close()
    bool wants_collection;     // $262.gc() has been called since the last turn
    bool has_failed;           // an exception was not caught
    vt_persistent *rejections; // an array of the promises that were rejected with no handler
    size_t rejection_limit;    // the length at which that array is pruned
    void *modules;             // a tsearch() tree
    struct Agents *agents;     // of $262.agent; an agent shares its starter's
    struct Agent *agent;       // null in the main isolate
    struct Worker *worker;     // null unless the isolate is a worker's
    struct Worker *workers;    // those that it has started, as a list
    struct Loop *_Atomic loop; // null until it first sleeps
    napi_env addons;           // null until it loads one
    double deadline;           // as loop_now() counts; zero if there is none
    Timers timers;
    Realms realms;
    Mailbox mailbox;
} Shell;

static inline Shell *shell_of(vt_isolate *iso) { return vt_isolate_get_data(iso, 0); }

// The handles that go along with the context in a snapshot. They are taken in the order in which they were
// put.
typedef struct {
    Shell *shell;
    const void **handles;
    size_t count, capacity;
} SavedState;

// shell.c
// Makes the isolate, and enters a scope and a context. Set `options` and `platform` first.
bool shell_open(Shell *shell);
// False if the input failed, which has been reported.
bool shell_run_input(Shell *shell, Input input);
// Runs the pending jobs, and reports an unhandled rejection. False if the isolate is to stop.
bool shell_run_jobs(Shell *shell);
// Reports it as uncaught, which stops the isolate. `message` may be empty.
void shell_report_exception(vt_isolate *iso, vt_value exception, vt_message message);
// Leaves the loop, which other threads may still wake, for loop_dispose().
void shell_close(Shell *shell);
// Flushes the output and ends the process at once, which is quicker than freeing a large heap.
_Noreturn void shell_exit(int code);

// main.c
// Says on stderr which limit has stopped the isolate, if any.
ExitCode shell_explain_failure(const Shell *shell);

// support.c
// Ends the process if `memory` is null.
__attribute__((returns_nonnull)) void *allocated(void *memory);
// The caller frees it.
__attribute__((format(printf, 1, 2))) char *format_text(const char *format, ...);
// Returns the array, grown if it has no room for one more item.
void *make_room(void *items, size_t count, size_t *capacity, size_t item_size);
bool array_append(vt_isolate *iso, vt_value array, vt_value value);

// loop.c
// Runs until `promise`, which may be empty, is settled or nothing more can happen. False if the isolate is to
// stop.
bool loop_run(Shell *shell, vt_value promise);
// Likewise, until standard input is readable.
bool loop_run_until_input(Shell *shell);
// Terminates the isolate after a time, and ends any sleep then. False if the system refuses.
bool loop_set_deadline(Shell *shell, uint32_t milliseconds);
// Makes the loop look for work. Safe from any thread.
void loop_wake(Shell *shell);
// In milliseconds.
double loop_now(void);
// libuv's loop, for addons.
struct uv_loop_s *loop_share(Shell *shell);
// Whether an addon's handle or request keeps that loop alive.
bool loop_is_held(Shell *shell);
// Sleeps in libuv until something has happened, and runs no turn.
void loop_wait(Shell *shell);
// Likewise until every request is done.
void loop_await_requests(Shell *shell);
// The loop can only be disposed of afterwards.
void loop_close_handles(Shell *shell);
void loop_dispose(Shell *shell);

// addons.c
vt_value addons_load(vt_isolate *iso, const char *path);
bool addons_may_bring_work(Shell *shell);
// Runs their cleanup hooks and finalizers.
void addons_dispose(Shell *shell);
// After a run that succeeded: does that for the workers too, and exits. Returns if no addon was ever loaded.
void addons_end_process(Shell *shell);

// timers.c
bool timers_install(vt_isolate *iso);
// Infinite if there is no timer.
double timers_next_due(const Timers *timers);
// False if none is due at `now`.
bool timers_fire_one(Shell *shell, double now);
void timers_dispose(Timers *timers);

// workers.c and threads.c
bool workers_install(Shell *shell);
size_t workers_message_count(Shell *shell);
// There must be a message.
void workers_deliver_one(Shell *shell);
// For an isolate that has nothing to do: whether a message may yet come.
bool workers_may_bring_work(Shell *shell);
// Sends a worker's uncaught exception to its parent.
void workers_forward_exception(Shell *shell, vt_value exception, vt_message message);
// Ends the isolate's workers.
void workers_dispose(Shell *shell);

// realms.c
bool realms_install(vt_isolate *iso);
// A context with the shell's globals. With `shares_access`, it and the current one can reach each other's.
vt_context shell_realm_new(Shell *shell, bool shares_access);
void realms_save(SavedState *state);
bool realms_restore(SavedState *state);

// repl.c
// False if the time limit ended it.
bool repl_run(Shell *shell);

// resolve.c
bool resolve_specifier(vt_isolate *iso, const char *specifier, const char *importer,
                       char real_path[PATH_MAX]);

// globals.c
bool globals_install(Shell *shell);
// Replaces what belongs to one run, in a context from a snapshot.
bool globals_renew(Shell *shell);

// sources.c
// `String(value)`, unless that can be no path. `bytes` is null if it threw.
vt_utf8 path_from(vt_isolate *iso, vt_value value);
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
// They come last among the saved handles.
void modules_save(SavedState *state);
void modules_restore(SavedState *state);

// snapshots.c. These report their own failures.
bool snapshot_make(Shell *shell, const char *path);
vt_context snapshot_context(vt_isolate *iso, const char *path);
// Takes back the shell's state, once that context is entered.
bool snapshot_resume(Shell *shell);
void saved_state_put(SavedState *state, const void *handle);
// Empty past the last.
const void *saved_state_take(SavedState *state);

// test262.c
// Adds $262 to the current context, and returns it.
vt_value test262_install(Shell *shell);

// agents.c
bool agents_install(Shell *shell, vt_value test262);
