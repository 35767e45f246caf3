// array_iterator.h: what the builtins need of array iterators, beyond vm/iteration.h.
#pragma once

#include "vm/iteration.h"

// %ArrayIteratorPrototype%.next
Value array_iterator_next(Isolate *iso, Value receiver, Args args);
