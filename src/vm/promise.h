// promise.h: promises, and waiting for them.
#pragma once

#include "vm/realm.h"

typedef enum { PROMISE_PENDING, PROMISE_FULFILLED, PROMISE_REJECTED } PromiseState;

// Most promises get one reaction, so that one lies in the promise itself: see promise.c.
typedef struct {
    Object object;
    Value result; // a hole while pending
    Value on_fulfilled, on_rejected, target;
    uint8_t state;
    bool is_handled;
} Promise;

// `promise` may be of any constructor. The functions are holes if it is an intrinsic promise that only the
// holder can settle.
typedef struct {
    Value promise, resolve, reject;
} PromiseCapability;

// Pending, of the current realm.
Promise *promise_new(Isolate *iso);
// What its resolve function does, for a pending promise that nothing else will settle. Fails only on
// termination.
Value promise_resolve(Isolate *iso, Promise *promise, Value resolution);
// These never run a script.
void promise_fulfill(Isolate *iso, Promise *promise, Value value);
void promise_reject(Isolate *iso, Promise *promise, Value reason);
// After a failure: rejects with the exception and gives the promise. Fails on termination.
Value promise_reject_with_exception(Isolate *iso, Promise *promise);
// Resolves with the result of an operation, or rejects if that failed. Gives the promise.
Value promise_settle(Isolate *iso, Promise *promise, Value result);

// #sec-createresolvingfunctions
PromiseCapability promise_resolving_functions(Isolate *iso, Promise *promise);
// #sec-newpromisecapability
Value new_promise_capability(Isolate *iso, Value constructor, PromiseCapability *capability);
// Makes the functions, if they are holes, so that a script can be given them.
void capability_expose(Isolate *iso, PromiseCapability *capability);
Value capability_resolve(Isolate *iso, PromiseCapability capability, Value resolution);
Value capability_reject(Isolate *iso, PromiseCapability capability, Value reason);

// #sec-performpromisethen. A handler that is not callable passes the result on. `derived` may be null.
void promise_then(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected, Promise *derived);
// Promise.prototype.then, whatever the promise's `then` property is.
Value promise_then_by_species(Isolate *iso, Promise *promise, Value on_fulfilled, Value on_rejected);
// #sec-promise-resolve
Value to_promise_of(Isolate *iso, Value constructor, Value value);
// The same with the current realm's Promise.
Value to_promise(Isolate *iso, Value value);
// Whether `v` is a promise whose `then`, `constructor` and species are the current realm's originals.
bool is_plain_promise(Isolate *iso, Value v);

// #sec-await. A later job resumes `waiter`, which is a Coroutine or one of these.
Value promise_await(Isolate *iso, Value value, Object *waiter);

// Cannot fail. A native waiter gets `tag`, which is no hole, as its third argument.
void promise_add_waiter(Isolate *iso, Promise *promise, Object *waiter, Value tag);
// The same for a value that stands for a fulfilled promise.
void resume_waiter_later(Isolate *iso, Value value, Object *waiter, Value tag);

// Makes a waiter for builtins. Its entry is called with the result, and with true if that is a rejection's
// reason; it finds `data` with callee_data(). It can wait any number of times.
static inline Object *native_waiter_new(Isolate *iso, Entry entry, Value data)
{
    return (Object *)native_function_new(iso, entry, ATOM_empty, 2, data);
}

// A record that holds a capability, for the `data` of functions.
typedef struct {
    Cell cell;
    PromiseCapability capability;
} CapabilityRecord;

// For stack traces: the target of the only reaction to the promise that this target settles. A hole if there
// is no such one. A native waiter may name its promise in `extra`.
Value next_reaction_target(Value target);

// For the job queue.
Value run_reaction_job(Isolate *iso, Value handler, Value target, Value result, bool is_rejection);
Value run_adoption_job(Isolate *iso, Promise *promise, Value thenable, Value then);
