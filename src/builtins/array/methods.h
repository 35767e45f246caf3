// methods.h: the functions of Array and its prototype. Those above the line serve typed arrays too.
#pragma once

#include "builtins/array/sequence.h"

// Variants.
enum { VISIT_ALL, VISIT_WHILE_TRUE, VISIT_UNTIL_TRUE };
enum { FIND_INDEX = 1 << 0, FIND_LAST = 1 << 1 };
enum { REDUCE_LEFT, REDUCE_RIGHT };
enum { JOIN_STRINGS, JOIN_LOCALE_STRINGS };
enum { SEARCH_FIRST, SEARCH_LAST, SEARCH_INCLUDES };

Value array_at(Isolate *iso, Value receiver, Args args);
Value array_visit(Isolate *iso, Value receiver, Args args);
Value array_find(Isolate *iso, Value receiver, Args args);
Value array_reduce(Isolate *iso, Value receiver, Args args);
Value array_join(Isolate *iso, Value receiver, Args args);

// The indices [*start, *end) that a search of this kind covers, given its arguments. Can fail.
Value search_range(Isolate *iso, Args args, uint64_t length, uint64_t *start, uint64_t *end);
// Gives how many elements copyWithin() copies. Can fail.
Value read_copy_within(Isolate *iso, Args args, uint64_t length, uint64_t *to, uint64_t *from);
// Throws unless `v` is undefined or callable.
Value check_comparator(Isolate *iso, Value v);
// Sorts values other than undefined, stably, and leaves them as they were if it fails.
Value sort_values(Isolate *iso, ValueList *values, Value comparator);

// ----

Value array_from_async(Isolate *iso, Value receiver, Args args);
// What Array.from and its like fill: made by `constructor` if that is one. `length` is a number or a hole.
Value array_create_by(Isolate *iso, Value constructor, Value length);

Value array_map(Isolate *iso, Value receiver, Args args);
Value array_filter(Isolate *iso, Value receiver, Args args);
Value array_search(Isolate *iso, Value receiver, Args args);

Value array_push(Isolate *iso, Value receiver, Args args);
Value array_pop(Isolate *iso, Value receiver, Args args);
Value array_shift(Isolate *iso, Value receiver, Args args);
Value array_unshift(Isolate *iso, Value receiver, Args args);
Value array_splice(Isolate *iso, Value receiver, Args args);
Value array_reverse(Isolate *iso, Value receiver, Args args);
Value array_fill(Isolate *iso, Value receiver, Args args);
Value array_copy_within(Isolate *iso, Value receiver, Args args);
Value array_sort(Isolate *iso, Value receiver, Args args);

// Where splice() and toSpliced() start, how many elements they remove, and what they insert.
typedef struct {
    uint64_t start, removed;
    Args inserted;
} Splice;

Value read_splice(Isolate *iso, Args args, uint64_t length, Splice *splice);
// What slice() gives for these elements.
Value copy_by_species(Isolate *iso, Sequence *s, uint64_t start, uint64_t count);

Value array_slice(Isolate *iso, Value receiver, Args args);
Value array_concat(Isolate *iso, Value receiver, Args args);
Value array_flat(Isolate *iso, Value receiver, Args args);
Value array_flat_map(Isolate *iso, Value receiver, Args args);
Value array_with(Isolate *iso, Value receiver, Args args);
Value array_to_reversed(Isolate *iso, Value receiver, Args args);
Value array_to_spliced(Isolate *iso, Value receiver, Args args);
Value array_to_sorted(Isolate *iso, Value receiver, Args args);
