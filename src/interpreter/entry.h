// entry.h: what the dispatch loop shares with the code that enters it.
#pragma once

#include "interpreter/frame.h"

static ALWAYS_INLINE Frame *frame_end(const Frame *frame)
{
    return (Frame *)((char *)frame + frame->code->frame_size);
}

static ALWAYS_INLINE bool frame_fits(const Isolate *iso, const Frame *frame, const Code *code)
{
    return (uintptr_t)frame + code->frame_size <= (uintptr_t)iso->vm_stack_end;
}

// The bottom of the VM stack, which is mapped on first use. Null if the system refuses.
Frame *first_frame(Isolate *iso);

// frame_push(), inlined.
static ALWAYS_INLINE Frame *push_frame(Isolate *iso, Code *code)
{
    Frame *frame = iso->frame ? frame_end(iso->frame) : first_frame(iso);
    if (UNLIKELY(!frame_fits(iso, frame, code))) {
        throw_stack_overflow(iso);
        return NULL;
    }
    *frame = (Frame){.caller = iso->frame, .code = code, .pc = code->bytecode};
    iso->frame = frame;
    return frame;
}

// Interprets a call of a linked function, even if it has compiled code.
Value interpret_call(Isolate *iso, Value receiver, Args args);
Value interpreter_resume(Isolate *iso, Coroutine *coroutine, Value sent);
// When a backward jump has spent the budget or finds an interrupt. Gives what Tier.on_hot_loop does.
Value loop_spent_budget(Isolate *iso, Frame *frame);
// Moves the frame's `pc` to the handler for the current exception. False if it has none.
bool enter_handler(const Isolate *iso, Frame *frame);
// What Suspend does before it returns.
void suspend_frame(Isolate *iso, Frame *frame, Coroutine *coroutine);
