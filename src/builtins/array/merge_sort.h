// merge_sort.h: a stable sort of words that takes advantage of order in its input.
#pragma once

#include "vm/isolate.h"

typedef struct Ordering Ordering;

struct Ordering {
    Isolate *iso;
    // Whether `a` must come before `b`: true, false or a failure. It need not be consistent: the result is
    // a permutation of the input whatever it answers.
    Value (*precedes)(const Ordering *ordering, Value a, Value b);
    const void *context;
};

// `scratch` has room for half of the items. After a failure the items are garbage.
Value merge_sort(const Ordering *ordering, Value *items, size_t count, Value *scratch);
