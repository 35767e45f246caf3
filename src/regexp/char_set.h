// char_set.h: sets of code points, and of the strings that classes may hold under the `v` flag.
//
// Adding leaves a set unordered. Every other operation orders its operands first and leaves them ordered.
#pragma once

#include "base/vector.h"
#include "unicode/properties.h"

typedef struct {
    uint32_t first, last;
} CharRange;

// Never of length one: that is a range.
typedef struct {
    uint32_t *code_points;
    uint32_t length;
} ClassString;

// A zeroed set is empty.
typedef struct {
    VECTOR(CharRange) ranges;
    VECTOR(ClassString) strings;
} CharSet;

void char_set_add_range(Arena *arena, CharSet *set, uint32_t first, uint32_t last);
void char_set_add_string(Arena *arena, CharSet *set, const uint32_t *code_points, uint32_t length);
void char_set_add_all(Arena *arena, CharSet *set, const CharSet *other);

// Sorts, and merges what touches or repeats.
void char_set_order(CharSet *set);
// Of the code points only.
void char_set_invert(Arena *arena, CharSet *set);
void char_set_intersect(Arena *arena, CharSet *set, CharSet *other);
void char_set_subtract(Arena *arena, CharSet *set, CharSet *other);
// Adds each code point's variants, and spells each string with its least ones, so that equal means identical.
void char_set_close_over_case(Arena *arena, CharSet *set, CaseRules rules);
