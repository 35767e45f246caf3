// frame.h: interpreter frames on the VM stack.
//
//   | Frame | registers | room for a Frame, the fixed registers and the longest argument list |
//
// A call writes its arguments into that room, where they already are the callee's first registers.
// The VM stack is scanned conservatively, so registers need no clearing.
#pragma once

#include "vm/execution.h"

typedef struct Frame {
    struct Frame *caller;
    Code *code;
    // The running instruction: saved before anything that can throw, call or walk the stack. Null hides the
    // frame from stack walks, while compiled code runs in its place.
    CodeUnit *pc;
    Value *arguments; // where they are if there are more than parameters; else they are in the registers
    uint32_t argument_count;
    uint16_t result_register; // of the caller
    uint16_t caller_advance;  // length of the caller's instruction; zero if a return leaves the interpreter
    Value registers[];
} Frame;

_Static_assert(REG_FIRST_PARAMETER - REG_NEW_TARGET == ARGS_HEADER_WORDS,
               "the registers are laid out as Args");

// One run of the interpreter. It lies on the native stack, so its address orders it among compiled frames.
typedef struct Activation {
    struct Activation *outer;
    Frame *entry;
} Activation;

// A result register that the caller never reads, for the frames of setters.
static inline uint16_t discarded_result_register(const Code *code) { return code->register_count; }

static inline Args frame_arguments(Frame *frame)
{
    bool in_registers = frame->argument_count <= frame->code->parameter_count;
    return (Args){in_registers ? frame->registers + REG_FIRST_PARAMETER : frame->arguments,
                  frame->argument_count};
}

// Pushes a frame for linked code, with `pc` at its start and a zero `caller_advance`. The caller fills the
// registers and the arguments. Null after throwing a stack overflow.
Frame *frame_push(Isolate *iso, Code *code);

// Lets go of a VM stack that has no frame. The next call takes another.
void vm_stack_release(Isolate *iso);

// Runs from the `pc` of the innermost frame until `entry` returns, and pops all down to and with `entry`.
// If `throwing`, that instruction first throws the isolate's exception. A frame above `entry` whose
// new.target is set returns its receiver in place of a primitive; for `entry` itself the caller does that.
Value interpreter_run(Isolate *iso, Frame *entry, bool throwing);

// execution.enter. It forwards to `code->entry` if that is another, and updates the closure.
Value interpreter_enter(Isolate *iso, Value receiver, Args args);
