// number.h: the global functions on numbers. parseInt and parseFloat are intrinsics of their own.
#pragma once

#include "base/text.h"
#include "vm/value.h"

// What parseInt does once its arguments are converted. A radix of zero stands for none.
Value text_to_integer(Isolate *iso, Text text, uint32_t radix);

Value global_is_finite(Isolate *iso, Value receiver, Args args);
Value global_is_nan(Isolate *iso, Value receiver, Args args);
