// property_table.h: the keys and flags behind a shape. For shape.c and object.c.
#pragma once

#include "base/hash.h"
#include "vm/shape.h"

extern const PropertyTable empty_property_table;

static ALWAYS_INLINE uint32_t key_hash(Key key)
{
    return key_is_index(key) ? hash_word(key.bits) : key_name(key)->string.hash;
}

// A table with room for at least `capacity`, holding the first `count` entries of `source`.
// Cannot fail up to twice MAX_SHARED_PROPERTIES; above that, null after throwing.
PropertyTable *table_copy(Isolate *iso, const PropertyTable *source, uint32_t count, uint32_t capacity);
// The table has room.
void table_append(Isolate *iso, PropertyTable *table, Key key, uint8_t flags);
