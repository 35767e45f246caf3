// threads.h: sharing one isolate between threads or fibers.
//
// An isolate that has no local handle and runs no script may simply be handed to another thread. Otherwise
// the thread that takes it over must lock it.
#pragma once

#include "handles.h"

// Waits until no other thread holds the lock, and takes it. A thread may take it again. Safe from any thread.
VT_API void vt_isolate_lock(vt_isolate *iso);
// Undoes one vt_isolate_lock().
VT_API void vt_isolate_unlock(vt_isolate *iso);
// Whether this thread holds the lock. Safe from any thread.
VT_API bool vt_isolate_is_locked(vt_isolate *iso);

// All that one thread or fiber has open in an isolate: scopes, contexts, try-catches, running scripts, the
// lock.
typedef struct vt_visit vt_visit;

// Sets all that aside, even in a host function, so that others can use the isolate meanwhile. V8's Unlocker.
VT_API vt_visit *vt_isolate_step_out(vt_isolate *iso);
// Takes the lock again if it was held, and restores and frees the visit. Visits may end in any order, each on
// the stack where it began. Whoever came between has closed what it opened, or has stepped out too.
VT_API void vt_isolate_step_in(vt_isolate *iso, vt_visit *visit);

// Names the memory of the stack that later calls run on, for a host with fibers, so that runaway recursion is
// a RangeError there too. Calls from any other stack are not affected.
VT_API void vt_isolate_set_stack(vt_isolate *iso, const void *lowest, size_t size);
