// runtime.h: the functions behind CallRuntime. Each takes the operands of bytecode/runtime_calls.h as its
// arguments, which have no header.
#pragma once

#include "bytecode/runtime_calls.h"
#include "vm/realm.h"

#define AS_RUNTIME_FUNCTION(name, function) Value runtime_##function(Isolate *iso, Value receiver, Args args);
RUNTIME_CALLS(AS_RUNTIME_FUNCTION)

extern const Entry runtime_entries[RUNTIME_CALL_COUNT];
