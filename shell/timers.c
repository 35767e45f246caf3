// timers.c: setTimeout and setInterval.
//
// Timers of one delay fall due in the order in which they were set, so each delay has a queue, and only the
// queues are in a heap, by their first timers. A queue is never empty.
#include <search.h>
#include <stdlib.h>

#include "shell/shell.h"

typedef struct Timer {
    struct Timer *previous, *next;
    struct TimerQueue *queue;
    size_t roll_index;
    double due;
    vt_persistent *work; // the function, or an array of it and its arguments
    bool repeats;
} Timer;

typedef struct TimerQueue {
    int32_t delay;
    size_t heap_index;
    Timer *first, *last;
} TimerQueue;

typedef struct RollEntry {
    double id;
    Timer *timer; // null once it is gone
} RollEntry;

// About what a timer takes, with its place in the roll and perhaps a queue of its own.
enum { TIMER_BYTES = 160 };

static void place(Timers *timers, size_t index, TimerQueue *queue)
{
    timers->heap[index] = queue;
    queue->heap_index = index;
}

// Puts `queue` where it belongs, starting from the free place at `index`.
static void sift(Timers *timers, size_t index, TimerQueue *queue)
{
    TimerQueue **heap = timers->heap;
    double due = queue->first->due;
    for (; index > 0 && due < heap[(index - 1) / 2]->first->due; index = (index - 1) / 2)
        place(timers, index, heap[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < timers->queue_count; index = child) {
        child += child + 1 < timers->queue_count && heap[child + 1]->first->due < heap[child]->first->due;
        if (heap[child]->first->due >= due)
            break;
        place(timers, index, heap[child]);
    }
    place(timers, index, queue);
}

static int compare_delays(const void *a, const void *b)
{
    return ((const TimerQueue *)a)->delay - ((const TimerQueue *)b)->delay;
}

static void schedule(Timers *timers, Timer *timer, int32_t delay)
{
    TimerQueue **found = tfind(&(TimerQueue){.delay = delay}, &timers->by_delay, compare_delays);
    TimerQueue *queue = timer->queue = found ? *found : allocated(calloc(1, sizeof(*queue)));
    timer->due = loop_now() + delay;
    timer->previous = queue->last;
    timer->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = timer;
    queue->last = timer;
    if (found)
        return;
    queue->delay = delay;
    allocated(tsearch(queue, &timers->by_delay, compare_delays));
    timers->heap = make_room(timers->heap, timers->queue_count, &timers->heap_capacity, sizeof(TimerQueue *));
    sift(timers, timers->queue_count++, queue);
}

static void unschedule(Timers *timers, Timer *timer)
{
    TimerQueue *queue = timer->queue;
    *(timer->previous ? &timer->previous->next : &queue->first) = timer->next;
    *(timer->next ? &timer->next->previous : &queue->last) = timer->previous;
    if (queue->first) {
        sift(timers, queue->heap_index, queue);
        return;
    }
    if (queue->heap_index != --timers->queue_count)
        sift(timers, queue->heap_index, timers->heap[timers->queue_count]);
    tdelete(queue, &timers->by_delay, compare_delays);
    free(queue);
}

// Gives the timer the next id. Closes the gaps in the roll first if they make up half of it.
static double enrol(Timers *timers, Timer *timer)
{
    if (timers->roll_count > 2 * timers->timer_count) {
        size_t kept = 0;
        for (size_t i = 0; i < timers->roll_count; i++) {
            if (!timers->roll[i].timer)
                continue;
            timers->roll[i].timer->roll_index = kept;
            timers->roll[kept++] = timers->roll[i];
        }
        timers->roll_count = kept;
    }
    timers->roll = make_room(timers->roll, timers->roll_count, &timers->roll_capacity, sizeof(RollEntry));
    timer->roll_index = timers->roll_count++;
    timers->roll[timer->roll_index] = (RollEntry){++timers->last_id, timer};
    timers->timer_count++;
    return timers->last_id;
}

static void remove_timer(Shell *shell, Timer *timer)
{
    unschedule(&shell->timers, timer);
    shell->timers.roll[timer->roll_index].timer = NULL;
    shell->timers.timer_count--;
    vt_persistent_dispose(shell->iso, timer->work);
    vt_isolate_refund_memory(shell->iso, TIMER_BYTES);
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
    Timers *timers = &shell_of(iso)->timers;

    vt_isolate_charge_memory(iso, TIMER_BYTES);
    Timer *timer = allocated(malloc(sizeof(*timer)));
    *timer = (Timer){.work = vt_persistent_new(iso, work), .repeats = repeats};
    schedule(timers, timer, delay >= 1 && delay <= INT32_MAX ? (int32_t)delay : 1);
    vt_call_return(call, vt_number_new(iso, enrol(timers, timer)));
}

static void set_timeout(vt_call *call) { set_timer(call, false); }

static void set_interval(vt_call *call) { set_timer(call, true); }

static int compare_ids(const void *id, const void *entry)
{
    return *(const double *)id < ((const RollEntry *)entry)->id
               ? -1
               : *(const double *)id != ((const RollEntry *)entry)->id;
}

static void clear_timer(vt_call *call)
{
    Shell *shell = shell_of(call->isolate);
    double id;
    if (!vt_to_number(call->isolate, vt_call_argument(call, 0), &id) || shell->timers.timer_count == 0)
        return;
    RollEntry *found =
        bsearch(&id, shell->timers.roll, shell->timers.roll_count, sizeof(*found), compare_ids);
    if (found && found->timer)
        remove_timer(shell, found->timer);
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

double timers_next_due(const Timers *timers)
{
    return timers->queue_count ? timers->heap[0]->first->due : INFINITY;
}

bool timers_fire_one(Shell *shell, double now)
{
    Timers *timers = &shell->timers;
    if (timers_next_due(timers) > now)
        return false;
    Timer *timer = timers->heap[0]->first;
    vt_scope scope = vt_scope_open(shell->iso);
    vt_value work = vt_persistent_get(shell->iso, timer->work);
    if (timer->repeats) {
        int32_t delay = timer->queue->delay;
        unschedule(timers, timer);
        schedule(timers, timer, delay);
    } else {
        remove_timer(shell, timer);
    }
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
    for (size_t i = 0; i < timers->roll_count; i++)
        free(timers->roll[i].timer);
    free(timers->roll);
    tdestroy(timers->by_delay, free);
    free(timers->heap);
}
