// tier.h: the table through which the interpreter reaches the JIT.
//
// A call spends `call_cost` of its code's budget, and a backward jump its distance in units. When the budget
// is gone the interpreter polls, adds BUDGET_SLICE to `warmth`, refills the budget with as much, and calls a
// hook, which may set a smaller budget.
#pragma once

#include "interpreter/frame.h"

// Small enough that polls are microseconds apart.
enum { BUDGET_SLICE = 8192 };

// Where a stack walk has got to on the native stack.
typedef struct {
    void *frame; // a frame address
    const NativeGap *gap;
} NativeCursor;

typedef struct Tier {
    // After linking. May set `budget`.
    void (*on_link)(Isolate *iso, Code *code);
    // Before a call or resumption starts. May set `entry` and `resume`, which that call then uses.
    void (*on_hot_function)(Isolate *iso, Function *function, bool is_resuming);
    // `frame` is innermost, and its `pc` is a loop header. Gives a hole to go on interpreting at `frame->pc`,
    // the function's result, or a failure. A failure is thrown at `frame->pc`, or past the frame if that is
    // null.
    Value (*on_hot_loop)(Isolate *iso, Frame *frame);
    // Visits the compiled frames from the cursor up to the address `until`. False if the visitor stopped it.
    bool (*walk_stack)(Isolate *iso, NativeCursor *cursor, uintptr_t until, FrameVisitor visit,
                       void *context);
    void (*trace_roots)(Isolate *iso, Tracer *tracer);
    void (*after_full_collection)(Isolate *iso);
    void (*destroy)(Isolate *iso);
} Tier;
