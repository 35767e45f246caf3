// properties.h: the sets of code points that patterns can name, and the case variants of code points.
#pragma once

#include "base/text.h"

// The two ways in which patterns ignore case: by upper case without the `u` and `v` flags, else by folding.
typedef enum { CASE_RULES_LEGACY, CASE_RULES_FOLDING } CaseRules;

// Code points that differ only in case form a cycle. Returns the next one, which is `c` if there is no other.
uint32_t unicode_next_case_variant(uint32_t c, CaseRules rules);
// Reports every variant outside `first`..`last` of the code points inside.
void unicode_visit_case_variants(uint32_t first, uint32_t last, CaseRules rules,
                                 void (*visit)(void *context, uint32_t variant), void *context);

enum { MAX_PROPERTY_SEQUENCE_LENGTH = 16 };

// A cursor over a property's members: ranges of code points, and longer sequences for a property of strings.
typedef struct {
    const char *ranges, *ranges_end, *sequences, *sequences_end;
    bool is_of_strings;
    uint32_t first, last;
    uint32_t sequence[MAX_PROPERTY_SEQUENCE_LENGTH], sequence_length;
} UnicodeProperty;

// `name` is empty for the form \p{value}. False if ECMA-262 knows no such property.
MUST_USE bool unicode_find_property(Text name, Text value, UnicodeProperty *property);
// Sets `first` and `last`, in rising order. False after the last range.
bool unicode_property_next_range(UnicodeProperty *property);
// Sets `sequence` and `sequence_length`. False after the last sequence.
bool unicode_property_next_sequence(UnicodeProperty *property);
