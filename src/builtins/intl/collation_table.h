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
    Rank ranks[TABLE_CHARACTERS];
} CollationTable;

// Takes a few milliseconds. Can fail.
Value collation_table_new(Isolate *iso, UCollator *collator);
// -1, 0, 1 or ORDER_UNKNOWN.
int collation_table_compare(const CollationTable *table, Text a, Text b);
