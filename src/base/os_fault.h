// os_fault.h: lets generated code recover from faults on guard pages, for hosts that allow a signal handler.
//
// The handler is installed with the first region, and stays. It passes every fault that no region claims to
// the handler that was there before it.
#pragma once

#include "base/compiler.h"

// Runs in the signal handler, on the thread whose instruction at `address` faulted. Gives the code that the
// instruction is to call, as if it were one byte long, or null if it was not meant to fault.
typedef void *FaultResolver(void *context, uintptr_t address);

typedef struct FaultRegion FaultRegion;

// Claims the faults of the code in this range. Null if the system has no way to.
FaultRegion *os_catch_faults(const void *code, size_t size, FaultResolver *resolve, void *context);
// No thread is running its code. Takes null.
void os_stop_catching_faults(FaultRegion *region);
