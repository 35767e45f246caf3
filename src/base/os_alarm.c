// os_alarm.c: the thread that rings alarms.
//
// It is woken only for an alarm that is due before it would wake anyway, so a host that sets and cancels one
// around each short run makes no system call.
#include "base/os_alarm.h"

#include <pthread.h>

#include "base/os.h"
#include "base/os_sync.h"
#include "base/os_thread.h"

enum { IDLE_NANOSECONDS = 1000 * 1000 * 1000 };

static struct {
    OsLock lock;
    Alarm *alarms;
    uint64_t wakes_at; // zero if there is no thread
    _Atomic uint32_t wakeups;
} clock_state;

static void unlink_alarm(Alarm *alarm)
{
    if (!alarm->link)
        return;
    if ((*alarm->link = alarm->next))
        alarm->next->link = alarm->link;
    alarm->link = NULL;
}

// Gives the time of the next one.
static uint64_t ring_due_alarms(uint64_t now)
{
    uint64_t earliest = now + IDLE_NANOSECONDS;
    for (Alarm *alarm = clock_state.alarms; alarm; alarm = alarm->next) {
        if (alarm->due > now) {
            earliest = MIN(earliest, alarm->due);
            continue;
        }
        alarm->has_rung = true;
        guard_interrupt(alarm->guard, INTERRUPT_TERMINATE);
        os_wake(&alarm->guard->interrupts);
        unlink_alarm(alarm);
    }
    return earliest;
}

static void *watch(void *unused)
{
    os_lock(&clock_state.lock);
    for (bool was_idle = false; clock_state.alarms || !was_idle;) {
        was_idle = !clock_state.alarms;
        uint64_t now = os_monotonic_nanoseconds(), next = clock_state.wakes_at = ring_due_alarms(now);
        uint32_t wakeups = clock_state.wakeups;
        os_unlock(&clock_state.lock);
        os_wait(&clock_state.wakeups, wakeups, next - now);
        os_lock(&clock_state.lock);
    }
    clock_state.wakes_at = 0;
    os_unlock(&clock_state.lock);
    return NULL;
}

static void before_fork(void) { os_lock(&clock_state.lock); }
static void in_parent(void) { os_unlock(&clock_state.lock); }

static void in_child(void)
{
    while (clock_state.alarms)
        unlink_alarm(clock_state.alarms);
    clock_state.wakes_at = 0;
    os_unlock(&clock_state.lock);
}

static void prepare_for_forks(void) { pthread_atfork(before_fork, in_parent, in_child); }

bool alarm_set(Alarm *alarm, Guard *guard, uint64_t nanoseconds_from_now)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    os_lock(&clock_state.lock);
    unlink_alarm(alarm);
    pthread_t thread;
    bool was_running = clock_state.wakes_at;
    bool is_running = was_running || (os_start_thread(&thread, watch, NULL) && !pthread_detach(thread));
    if (is_running) {
        alarm->guard = guard;
        alarm->due = os_monotonic_nanoseconds() + nanoseconds_from_now;
        alarm->link = &clock_state.alarms;
        if ((alarm->next = clock_state.alarms))
            alarm->next->link = &alarm->next;
        clock_state.alarms = alarm;
    }
    if (is_running && (!was_running || alarm->due < clock_state.wakes_at)) {
        clock_state.wakes_at = alarm->due;
        clock_state.wakeups++;
        os_wake(&clock_state.wakeups);
    }
    os_unlock(&clock_state.lock);
    return is_running;
}

void alarm_cancel(Alarm *alarm)
{
    if (!alarm->guard)
        return;
    os_lock(&clock_state.lock);
    unlink_alarm(alarm);
    os_unlock(&clock_state.lock);
}
