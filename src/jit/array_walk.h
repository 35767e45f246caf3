// array_walk.h: an array method that calls a function for each element, stopped midway.
//
// Compiled code runs these methods as loops of its own. If it has to leave inside one, the walk is finished
// from its state, for any array and whatever the callback has done.
#pragma once

#include "vm/value.h"

typedef enum {
    WALK_NONE,
    WALK_FOR_EACH,
    WALK_MAP,
    WALK_FILTER,
    WALK_REDUCE,
    WALK_SOME,
    WALK_EVERY,
    WALK_FIND,
    WALK_FIND_INDEX
} WalkKind;

// `total` is the accumulator, or the array being filled. `element` is what the callback was given.
enum {
    WALK_ARRAY,
    WALK_CALLBACK,
    WALK_THIS,
    WALK_LENGTH,
    WALK_INDEX,
    WALK_TOTAL,
    WALK_ELEMENT,
    WALK_STATE_SIZE
};

// `returned` is the callback's result for the current index, or a hole if it has yet to be called.
Value finish_array_walk(Isolate *iso, WalkKind kind, Value *state, Value returned);
// The method's result if it reaches the end, for those that build no total.
Value array_walk_default(WalkKind kind);
