// disposal.h: the resources of a block with `using` declarations, or of a disposable stack.
#pragma once

#include "vm/cell.h"

typedef struct DisposeScope DisposeScope;

typedef enum { DISPOSE_SYNC, DISPOSE_ASYNC } DisposeHint;

DisposeScope *dispose_scope_new(Isolate *iso);
// #sec-adddisposableresource. Gives the value.
Value dispose_scope_use(Isolate *iso, DisposeScope *scope, Value value, DisposeHint hint);
// `callback` gets `argument`, unless that is a hole.
void dispose_scope_defer(Isolate *iso, DisposeScope *scope, Value callback, Value argument, DisposeHint hint);
// #sec-disposeresources, in steps: gives each value that must be awaited, and at the end a hole or the
// failure. `exception` is what the block or the last await threw, or a hole.
Value dispose_scope_step(Isolate *iso, DisposeScope *scope, Value exception);
