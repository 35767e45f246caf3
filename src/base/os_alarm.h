// os_alarm.h: terminates scripts at their deadlines, from one thread that the process shares.
//
// The thread exists only while alarms are set, and a little longer. The child of a fork starts with none set.
#pragma once

#include "base/guard.h"

// A zeroed alarm is not set.
typedef struct Alarm {
    struct Alarm *next, **link;
    Guard *guard;
    uint64_t due; // on the monotonic clock
    _Atomic bool has_rung;
} Alarm;

// Replaces an earlier setting. False if the system refuses a thread.
MUST_USE bool alarm_set(Alarm *alarm, Guard *guard, uint64_t nanoseconds_from_now);
// Once this returns, the alarm does not ring and nothing touches it.
void alarm_cancel(Alarm *alarm);
