// collation_table.h: compares most Latin, Greek and Cyrillic text without calling ICU.
//
// The table ranks the simple characters: those that have exactly one primary weight, whatever surrounds them.
// It is derived from a collator, so it follows any locale and options. Where it cannot tell, ICU decides.
#pragma once

#include "builtins/intl/resource.h"

enum { TABLE_CHARACTERS = 0x500, ORDER_UNKNOWN = 2 };

// Each is equal for characters that are equal at that strength. All are zero for a character that is not
// simple.
typedef struct {
    uint16_t letter, accent, full;
} Rank;

// A Bytes cell.
typedef struct {
    Cell cell;
    bool is_numeric; // then a digit ranks as the run that it starts does against other characters
    Rank ranks[TABLE_CHARACTERS];
} CollationTable;

// Takes a few milliseconds. Can fail.
Value collation_table_new(Isolate *iso, UCollator *collator);
// Of flat strings: -1, 0, 1 or ORDER_UNKNOWN.
int collation_table_compare(const CollationTable *table, const String *a, const String *b);

// The same for narrow strings that differ early, in a letter, and else ORDER_UNKNOWN. Most comparisons of a
// sort end here.
static ALWAYS_INLINE int collation_table_glance(const CollationTable *table, const String *a, const String *b)
{
    if (UNLIKELY((a->cell.flags | b->cell.flags) & STRING_WIDE || table->is_numeric))
        return ORDER_UNKNOWN;
    const uint8_t *x = a->chars, *y = b->chars;
    uint32_t i = 0, last = MIN(MIN(string_length(a), string_length(b)), sizeof(uint64_t));
    while (i + 1 < last && x[i] == y[i])
        i++;
    if (i + 1 >= last)
        return ORDER_UNKNOWN;
    const Rank *ranks = table->ranks;
    int first = ranks[x[i]].letter, second = ranks[y[i]].letter;
    if (UNLIKELY(first == second || !first || !second || !ranks[x[i + 1]].letter || !ranks[y[i + 1]].letter))
        return ORDER_UNKNOWN;
    return 1 - 2 * (first < second);
}
