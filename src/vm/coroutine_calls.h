// coroutine_calls.h: what bytecode calls for generators, async functions and `using`. Each is an Entry whose
// arguments are the call's operands. vm/coroutine.h has the protocol.
#pragma once

#include "vm/coroutine.h"
#include "vm/iteration.h"

// (callee)
Value runtime_new_coroutine(Isolate *iso, Value receiver, Args args);
// (coroutine)
Value runtime_mark_delegating(Isolate *iso, Value receiver, Args args);
// (coroutine, value). Await can throw, where the `await` stands.
Value runtime_await(Isolate *iso, Value receiver, Args args);
Value runtime_async_resolve(Isolate *iso, Value receiver, Args args);
Value runtime_async_reject(Isolate *iso, Value receiver, Args args);
Value runtime_async_yield(Isolate *iso, Value receiver, Args args);

// (iterable): the async iterator object, which may wrap a synchronous one. The caller then reads `next`.
Value runtime_get_async_iterator(Isolate *iso, Value receiver, Args args);
// The same for builtins, given a synchronous iterator.
IteratorRecord create_async_from_sync_iterator(Isolate *iso, IteratorRecord sync);

// (): the resources of one block.
Value runtime_new_dispose_scope(Isolate *iso, Value receiver, Args args);
// (scope, value): gives the value.
Value runtime_add_disposable(Isolate *iso, Value receiver, Args args);
Value runtime_add_async_disposable(Isolate *iso, Value receiver, Args args);
// (scope, the block's exception or a hole): disposes of all, then throws if the block or a resource did.
Value runtime_dispose(Isolate *iso, Value receiver, Args args);
// The same, but stops to give each value that must be awaited, and gives a hole at the end. Call it again
// after each `await`, with what that threw or a hole.
Value runtime_dispose_async(Isolate *iso, Value receiver, Args args);
