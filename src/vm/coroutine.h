// coroutine.h: a suspended call of a generator, async function or async generator.
//
// The interpreter only saves and restores registers. The rest is runtime calls that bytecode makes:
//
//   generator        g = NewCoroutine(callee), after the parameters are bound; Suspend g, g.
//     yield v        r = Suspend g, v; JumpIfResumedToReturn g.
//     yield*         Suspend with MarkDelegating(g) before it, and the inner result object as the value.
//     return v       Return v.
//   async function   g = NewCoroutine(callee) first of all, then the rest inside one handler.
//     await v        r = Suspend g, Await(g, v).
//     return, throw  Return AsyncResolve(g, v) or AsyncReject(g, e). These three calls give the promise.
//   async generator  starts as a generator does, and awaits as an async function does.
//     yield v        awaits v; r = Suspend g, AsyncYield(g, v); if resumed to return, awaits r and returns
//     it. return v       awaits v; Return v.
//
// A module with top-level await is an async function.
#pragma once

#include "vm/function.h"

typedef enum { RESUME_NEXT, RESUME_THROW, RESUME_RETURN } ResumeMode;

// The start of Generator, AsyncGenerator and AsyncFunctionState objects.
typedef struct Coroutine {
    Object object;
    Function *function;
    // As many as the function has. The interpreter clears a coroutine's registers on entry, so none is stale.
    ValueArray *registers;
    uint32_t suspended_at; // offset of the Suspend instruction
    uint8_t resume_mode;   // set by whoever resumes it
    bool is_suspended;  // set by Suspend and cleared by resuming: if still clear afterwards, the call ended
    bool is_delegating; // the value of this suspension is a result object already
    uint8_t state;      // for its driver
} Coroutine;

// Runs until the next Suspend, Return or uncaught throw, in the function's realm. Checks the stack.
Value resume_coroutine(Isolate *iso, Coroutine *coroutine, Value sent);
