// function.h: what the four Function constructors share, and the methods that callers know by their entries.
#pragma once

#include "builtins/builtins.h"

// The constructor's variant.
enum { DYNAMIC_ASYNC = 1 << 0, DYNAMIC_GENERATOR = 1 << 1 };

// #sec-createdynamicfunction
Value function_constructor(Isolate *iso, Value receiver, Args args);

Value function_prototype_apply(Isolate *iso, Value receiver, Args args);
Value function_prototype_call(Isolate *iso, Value receiver, Args args);
Value call_bound_function(Isolate *iso, Value receiver, Args args);
// Calls with the elements of an array-like object.
Value call_with_array_like(Isolate *iso, Value function, Value receiver, Value list);
COLD Value throw_applied_non_function(Isolate *iso, const char *method, Value v);
