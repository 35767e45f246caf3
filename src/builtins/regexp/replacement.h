// replacement.h: builds a string from a subject and the matches in it that are to be replaced.
#pragma once

#include "builtins/regexp/regexp.h"

typedef struct {
    StringBuilder builder;
    String *subject; // flat
    Value with;      // a function, or a flat string
    bool is_literal; // a string with no `$`
    bool has_replaced;
    uint32_t copied; // how much of the subject is dealt with
} Replacement;

// A match is given by the bounds of its groups in the subject, or else by their values.
typedef struct {
    uint32_t position, group_count;
    const int32_t *bounds;
    const Value *values; // flat strings or undefined
    Value named_groups;
} ReplacedMatch;

// Converts `with` unless it is a function.
Value replacement_start(Isolate *iso, Replacement *replacement, String *subject, Value with);
// A match that overlaps an earlier one is evaluated but left out.
Value replacement_add(Replacement *replacement, const ReplacedMatch *match);
Value replacement_finish(Replacement *replacement);
