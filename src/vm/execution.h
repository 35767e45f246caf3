// execution.h: the table through which the VM reaches the interpreter, and walking the call stack.
#pragma once

#include "vm/coroutine.h"

// One call of a function with bytecode, whether interpreted, compiled or inlined. Or one of a WebAssembly
// function: then there is no code, the receiver is the instance, and the offset is in the module.
typedef struct {
    Code *code;
    Value callee, receiver; // undefined where compiled code no longer knows them
    Args args;              // has no header, and holds only during the visit
    uint32_t offset;        // of the running instruction, in units
    bool is_construct;
} StackFrame;

// Returns false to stop the walk. It may allocate, but not run scripts.
typedef bool (*FrameVisitor)(void *context, const StackFrame *frame);

typedef struct {
    Entry enter; // the entry of every function that is not compiled
    Value (*resume)(Isolate *iso, Coroutine *coroutine, Value sent);
    void (*walk_stack)(Isolate *iso, FrameVisitor visit, void *context); // innermost first
    void (*trace_roots)(Isolate *iso, Tracer *tracer);
    void (*clear_weak_roots)(Isolate *iso, Collection collection);
    void (*destroy)(Isolate *iso);
} Execution;

extern const Execution execution;

static inline uint32_t frame_source_position(const StackFrame *frame)
{
    return bytecode_source_position(frame->code->info->bytecode, frame->offset);
}

// Of those with bytecode. False if no script is running. `frame->args` is left empty.
bool innermost_frame(Isolate *iso, StackFrame *frame);
