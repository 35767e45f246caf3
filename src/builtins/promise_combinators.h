// promise_combinators.h: Promise.all, allSettled, any and race.
#pragma once

#include "vm/promise.h"

typedef enum { COMBINE_ALL, COMBINE_ALL_SETTLED, COMBINE_ANY, COMBINE_RACE } Combinator;

// The capability has its functions. The caller rejects it if this fails.
Value combine_promises(Isolate *iso, Combinator kind, Value constructor, PromiseCapability capability,
                       Value iterable);
// Calls the `then` method of any value.
Value invoke_then(Isolate *iso, Value thenable, Args handlers);
