// number.h: the global functions on numbers. parseInt and parseFloat are intrinsics of their own.
#pragma once

#include "vm/value.h"

Value global_is_finite(Isolate *iso, Value receiver, Args args);
Value global_is_nan(Isolate *iso, Value receiver, Args args);
