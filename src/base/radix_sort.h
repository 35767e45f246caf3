// radix_sort.h: sorting unsigned integers in linear time.
#pragma once

#include "base/guard.h"

// Sorts keys of 1, 2, 4 or 8 bytes, using as much `scratch`. Returns the one of the two that holds the
// result, or null if the guard says to stop.
void *radix_sort(const Guard *guard, void *keys, void *scratch, size_t count, size_t key_size);
