// slices.h: long passes over memory, in pieces between which a termination is noticed.
#pragma once

#include "base/guard.h"

// About a millisecond's work at most. A multiple of three, for base64.
enum { SLICE_LENGTH = 3 << 15 };

// Covers [0, count) with ranges [start, end), but gives up if the guard says to stop: poll afterwards.
#define FOR_EACH_SLICE(start, end, count, guard)                                                    \
    for (size_t start = 0, end; ((end) = MIN((start) + SLICE_LENGTH, (size_t)(count))) > (start) && \
                                (!(start) || !guard_should_stop(guard));                            \
         (start) = (end))
