// analysis.h: what can be known of a pattern's matches beforehand.
#pragma once

#include "regexp/program.h"

#define ANY_NEXT_UNIT ((NextUnits){{~0ULL, ~0ULL, ~0ULL, ~0ULL}, true, true})

// A repeat is written out if that takes at most this many nodes.
enum { MAX_UNROLLED_SIZE = 32 };

NextUnits next_units_of_set(const CharSet *set);
void next_units_add(NextUnits *units, const NextUnits *other);
bool next_units_overlap(const NextUnits *a, const NextUnits *b);
// What may come next where `node` begins, if `follow` may come after it.
NextUnits next_units_before(const PatternNode *node, const NextUnits *follow);

// How many copies of its body a repeat takes if it is written out.
static inline uint32_t repeat_copies(const PatternNode *node)
{
    return node->max == REPEAT_UNBOUNDED ? node->min + 1 : node->max;
}

// Fills the derived fields of each node. False if the stack ran out.
MUST_USE bool pattern_analyze(const Guard *guard, PatternNode *node);
// The rest need an analyzed tree. An anchor is AT_INPUT_START or AT_INPUT_END.
bool pattern_is_anchored(const Guard *guard, const PatternNode *node, Assertion anchor);
// What every match begins with, inside any groups and sequences.
const PatternNode *pattern_first_element(const PatternNode *node);
