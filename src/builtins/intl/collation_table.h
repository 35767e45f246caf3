// collation_table.h: compares most Latin, Greek and Cyrillic text without calling ICU.
//
// The table ranks the simple characters: those that have exactly one primary weight, whatever surrounds them.
// It is derived from a collator, so it follows any locale and options. Where it cannot tell, ICU decides.
#pragma once

#include "builtins/intl/resource.h"

enum { TABLE_CHARACTERS = 0x500, ORDER_UNKNOWN = 2, NOT_A_LETTER = 0x80 };

// Each is equal for characters that are equal at that strength. All are zero for a character that is not
// simple.
typedef struct {
    uint16_t letter, accent, full;
} Rank;

// A Bytes cell.
typedef struct {
    Cell cell;
    bool is_numeric;             // then a digit ranks as the run that it starts does against other characters
    uint8_t latin1_letters[256]; // the order of their `letter` ranks, counted from one, or NOT_A_LETTER
    Rank ranks[TABLE_CHARACTERS];
} CollationTable;

// Takes a few milliseconds. Can fail.
Value collation_table_new(Isolate *iso, UCollator *collator);
// Of flat strings: -1, 0, 1 or ORDER_UNKNOWN.
int collation_table_compare(const CollationTable *table, const String *a, const String *b);

// The letters of the first eight characters, the first in the top byte, and zeros past the end. It has no
// branch that depends on the text, since a sort would mispredict each.
static ALWAYS_INLINE uint64_t leading_letters(const CollationTable *table, const String *s)
{
    uint32_t count = MIN(string_length(s), 8);
    const uint8_t *first = s->chars, *last = first + count - 4, *letters = table->latin1_letters;
    uint64_t high = (uint32_t)letters[first[0]] << 24 | letters[first[1]] << 16 | letters[first[2]] << 8 |
                    letters[first[3]];
    uint64_t low =
        (uint32_t)letters[last[0]] << 24 | letters[last[1]] << 16 | letters[last[2]] << 8 | letters[last[3]];
    return high << 32 | low << 8 * (8 - count);
}

// As collation_table_compare(), for narrow strings that differ early, in a letter. Most comparisons of a sort
// end here.
static ALWAYS_INLINE int collation_table_glance(const CollationTable *table, const String *a, const String *b)
{
    if (UNLIKELY((a->cell.flags | b->cell.flags) & STRING_WIDE || string_length(a) < 4 ||
                 string_length(b) < 4))
        return ORDER_UNKNOWN;
    uint64_t x = leading_letters(table, a), y = leading_letters(table, b);
    // The eighth character only shows that nothing joins the seventh.
    if (UNLIKELY((x | y) & NOT_A_LETTER * 0x0101010101010101U || x >> 8 == y >> 8))
        return ORDER_UNKNOWN;
    return 1 - 2 * (x < y);
}
