// deadline.h: a time limit for scripts.
#pragma once

#include "handles.h"

// Terminates the isolate's scripts, as vt_isolate_terminate() does, once this much wall time has passed.
// Replaces an earlier deadline. False if the platform lacks `allow_threads` or the system refuses a thread.
// Like other timers, a deadline does not pass to the child of a fork.
VT_API bool vt_isolate_set_deadline(vt_isolate *iso, double milliseconds);
// Withdraws the deadline. If it has passed, scripts stay terminated until vt_isolate_resume().
VT_API void vt_isolate_clear_deadline(vt_isolate *iso);
