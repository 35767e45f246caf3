// snapshots.c: --make-snapshot and --snapshot.
//
// The shell's callbacks are named by their place in the executable. What the shell itself knows of the
// context, its realms and modules, goes along as the context's saved handles.
#include <stdlib.h>

#include "shell/shell.h"

static const vt_references references = {.program = &references};

void saved_state_put(SavedState *state, const void *handle)
{
    state->handles = make_room(state->handles, state->count, &state->capacity, sizeof(void *));
    state->handles[state->count++] = handle;
}

const void *saved_state_take(SavedState *state)
{
    return vt_context_take_saved_handle(state->shell->iso, state->shell->context, state->count++);
}

static bool report(const char *action, const char *path, const vt_snapshot_error *error)
{
    fflush(stdout);
    fprintf(stderr, "vtwin: cannot %s the snapshot '%s': %s\n", action, path, error->message);
    return false;
}

bool snapshot_make(Shell *shell, const char *path)
{
    SavedState state = {.shell = shell};
    saved_state_put(&state, vt_number_new(shell->iso, shell->timers.last_id));
    realms_save(&state);
    modules_save(&state);
    vt_saved_context context = {.context = shell->context, .handles = {state.handles, state.count}};
    vt_snapshot_plan plan = {.contexts = &context, .context_count = 1, .references = references};
    vt_snapshot_error error;
    bool ok = vt_snapshot_save_file(shell->iso, &plan, path, &error);
    free(state.handles);
    return ok || report("make", path, &error);
}

vt_context snapshot_context(vt_isolate *iso, const char *path)
{
    vt_snapshot_error error;
    vt_snapshot *snapshot = vt_snapshot_load_file(path, &references, &error);
    if (snapshot && vt_snapshot_context_count(snapshot) == 0)
        error = (vt_snapshot_error){VT_SNAPSHOT_OTHER_HOST, "The snapshot has no context"};
    vt_context context =
        error.status == VT_SNAPSHOT_OK ? vt_context_from_snapshot(iso, snapshot, 0, NULL) : NULL;
    vt_snapshot_dispose(snapshot);
    if (error.status != VT_SNAPSHOT_OK)
        report("use", path, &error);
    return context;
}

bool snapshot_resume(Shell *shell)
{
    SavedState state = {.shell = shell};
    vt_value last_timer_id = saved_state_take(&state);
    if (!last_timer_id) {
        vt_snapshot_error error = {VT_SNAPSHOT_OTHER_HOST, "The snapshot was made by another program"};
        return report("use", shell->options->snapshot, &error);
    }
    shell->timers.last_id = vt_number_value(last_timer_id);
    if (!realms_restore(&state))
        return false;
    modules_restore(&state);
    return globals_renew(shell);
}
