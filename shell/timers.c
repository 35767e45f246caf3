// timers.c: setTimeout and setInterval. Timers lie in a heap by their time, and in a tree by their id.
#include <search.h>
#include <stdlib.h>

#include "shell/shell.h"

typedef struct Timer {
    uint64_t id;
    size_t heap_index;
    double interval;     // zero if it fires once
    vt_persistent *work; // the function, or an array of it and its arguments
} Timer;

// Kept beside the pointer, so that sifting compares without leaving the heap.
typedef struct TimerEntry {
    double due;
    uint64_t id; // timers that are due together fire in the order in which they were made
    Timer *timer;
} TimerEntry;

static bool is_earlier(TimerEntry a, TimerEntry b) { return a.due != b.due ? a.due < b.due : a.id < b.id; }

static void place(Timers *timers, size_t index, TimerEntry entry)
{
    timers->heap[index] = entry;
    entry.timer->heap_index = index;
}

// Puts `entry` where it belongs, starting from the free place at `index`.
static void sift(Timers *timers, size_t index, TimerEntry entry)
{
    TimerEntry *heap = timers->heap;
    for (; index > 0 && is_earlier(entry, heap[(index - 1) / 2]); index = (index - 1) / 2)
        place(timers, index, heap[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < timers->count; index = child) {
        child += child + 1 < timers->count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], entry))
            break;
        place(timers, index, heap[child]);
    }
    place(timers, index, entry);
}

static int compare_ids(const void *a, const void *b)
{
    uint64_t left = ((const Timer *)a)->id, right = ((const Timer *)b)->id;
    return (left > right) - (left < right);
}

static void remove_timer(Shell *shell, Timer *timer)
{
    Timers *timers = &shell->timers;
    if (timer->heap_index != --timers->count)
        sift(timers, timer->heap_index, timers->heap[timers->count]);
    tdelete(timer, &timers->by_id, compare_ids);
    vt_persistent_dispose(shell->iso, timer->work);
    free(timer);
}

static vt_value work_of_call(const vt_call *call)
{
    if (call->argument_count <= 2)
        return vt_call_argument(call, 0);
    vt_value work = vt_array_new(call->isolate, 1, (vt_value[]){vt_call_argument(call, 0)});
    for (uint32_t i = 2; work && i < call->argument_count; i++)
        work = array_append(call->isolate, work, &call->arguments[i]) ? work : NULL;
    return work;
}

static void set_timer(vt_call *call, bool repeats)
{
    vt_isolate *iso = call->isolate;
    if (!vt_is_callable(vt_call_argument(call, 0))) {
        vt_throw_error(iso, VT_TYPE_ERROR, "A timer's callback must be a function");
        return;
    }
    double delay;
    vt_value work = vt_to_number(iso, vt_call_argument(call, 1), &delay) ? work_of_call(call) : NULL;
    if (!work)
        return;
    delay = delay >= 1 && delay <= INT32_MAX ? (int32_t)delay : 1;
    Timers *timers = &shell_of(iso)->timers;
    if (timers->count == timers->capacity) {
        timers->capacity = 2 * timers->capacity + 16;
        timers->heap = allocated(reallocarray(timers->heap, timers->capacity, sizeof(TimerEntry)));
    }
    Timer *timer = allocated(malloc(sizeof(*timer)));
    *timer = (Timer){
        .id = ++timers->last_id, .interval = repeats ? delay : 0, .work = vt_persistent_new(iso, work)};
    allocated(tsearch(timer, &timers->by_id, compare_ids));
    sift(timers, timers->count++, (TimerEntry){loop_now() + delay, timer->id, timer});
    vt_call_return(call, vt_number_new(iso, (double)timer->id));
}

static void set_timeout(vt_call *call) { set_timer(call, false); }

static void set_interval(vt_call *call) { set_timer(call, true); }

static void clear_timer(vt_call *call)
{
    Shell *shell = shell_of(call->isolate);
    double id;
    if (!vt_to_number(call->isolate, vt_call_argument(call, 0), &id) ||
        !(id >= 1 && id <= (double)shell->timers.last_id))
        return;
    Timer **found = tfind(&(Timer){.id = (uint64_t)id}, &shell->timers.by_id, compare_ids);
    if (found)
        remove_timer(shell, *found);
}

static void call_work(vt_isolate *iso, vt_value work)
{
    if (vt_is_callable(work)) {
        vt_function_call(iso, work, vt_undefined(), 0, NULL);
        return;
    }
    uint32_t count = vt_array_length(work);
    vt_value *values = allocated(calloc(count, sizeof(vt_value)));
    uint32_t read = 0;
    while (read < count && (values[read] = vt_object_get_index(iso, work, read)))
        read++;
    if (read == count)
        vt_function_call(iso, values[0], vt_undefined(), count - 1, values + 1);
    free(values);
}

double timers_next_due(const Timers *timers) { return timers->count ? timers->heap[0].due : INFINITY; }

bool timers_fire_one(Shell *shell, double now)
{
    Timers *timers = &shell->timers;
    if (timers_next_due(timers) > now)
        return false;
    Timer *timer = timers->heap[0].timer;
    vt_scope scope = vt_scope_open(shell->iso);
    vt_value work = vt_persistent_get(shell->iso, timer->work);
    if (timer->interval > 0)
        sift(timers, 0, (TimerEntry){loop_now() + timer->interval, timer->id, timer});
    else
        remove_timer(shell, timer);
    call_work(shell->iso, work);
    vt_scope_close(shell->iso, scope);
    return true;
}

bool timers_install(vt_isolate *iso)
{
    static const vt_method functions[] = {
        {"setTimeout", 1, set_timeout},
        {"setInterval", 1, set_interval},
        {"clearTimeout", 0, clear_timer},
        {"clearInterval", 0, clear_timer},
    };
    return vt_object_define_methods(iso, vt_host_global(iso), COUNT_OF(functions), functions, NULL);
}

void timers_dispose(Timers *timers)
{
    tdestroy(timers->by_id, free);
    free(timers->heap);
}
