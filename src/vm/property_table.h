// property_table.h: the keys and flags behind a shape. For the object model and the hottest look-ups.
#pragma once

#include "base/hash.h"
#include "vm/shape.h"

extern const PropertyTable empty_property_table;

static ALWAYS_INLINE uint32_t key_hash(Key key)
{
    return key_is_index(key) ? hash_word(key.bits) : key_name(key)->string.hash;
}

enum { LINEAR_SEARCH_LIMIT = 8 };

static ALWAYS_INLINE uint64_t filter_bit(uint32_t hash) { return 1ULL << (hash >> 26); }

static ALWAYS_INLINE uint32_t *table_index(const PropertyTable *table)
{
    return (uint32_t *)(table_flags(table) + table->capacity);
}

// The body of shape_find().
static ALWAYS_INLINE int32_t shape_find_inline(const Shape *shape, Key key)
{
    const PropertyTable *table = shape->table;
    uint32_t count = shape_count(shape), hash = key_hash(key);
    if (!(table->filter & filter_bit(hash)))
        return NOT_FOUND;
    if (count <= LINEAR_SEARCH_LIMIT) {
        for (uint32_t slot = 0; slot < count; slot++)
            if (same_key(table->keys[slot], key))
                return (int32_t)slot;
        return NOT_FOUND;
    }
    const uint32_t *index = table_index(table);
    for (uint32_t probe = hash;; probe++) {
        uint32_t entry = index[probe & table->index_mask];
        if (entry == 0)
            return NOT_FOUND;
        if (same_key(table->keys[entry - 1], key))
            return entry <= count ? (int32_t)entry - 1 : NOT_FOUND;
    }
}

// A table with room for at least `capacity`, holding the first `count` entries of `source`.
// Cannot fail up to twice MAX_SHARED_PROPERTIES; above that, null after throwing.
PropertyTable *table_copy(Isolate *iso, const PropertyTable *source, uint32_t count, uint32_t capacity);
// In a table's `cell.flags`: dictionaries of several contexts have it. No table over MAX_BORROWED_TABLE_SIZE
// does.
enum { TABLE_BORROWED = 1 << 0, MAX_BORROWED_TABLE_SIZE = 64 * 1024 };

// The start of an empty table with room for at least `capacity`.
static inline PropertyTable table_layout(uint32_t capacity)
{
    capacity = (uint32_t)ALIGN_UP(MAX(capacity, 1), 4);
    return (PropertyTable){.cell.kind = CELL_PropertyTable,
                           .capacity = capacity,
                           .index_mask =
                               capacity > LINEAR_SEARCH_LIMIT ? next_power_of_two(capacity) * 2 - 1 : 0};
}

static inline size_t table_size_in_bytes(const PropertyTable *table)
{
    size_t index_size = table->index_mask ? (size_t)table->index_mask + 1 : 0;
    return sizeof(PropertyTable) + table->capacity * (sizeof(Key) + 1) + index_size * sizeof(uint32_t);
}

void shape_copy_borrowed_table(Isolate *iso, Shape *shape);

// A dictionary's table, for changing it. Cannot fail, but may allocate.
static ALWAYS_INLINE PropertyTable *shape_own_table(Isolate *iso, Shape *shape)
{
    if (UNLIKELY(shape->table->cell.flags & TABLE_BORROWED))
        shape_copy_borrowed_table(iso, shape);
    return shape->table;
}

// Fills the index and the filter, which are zero before.
void table_build_index(PropertyTable *table);
// The table has room.
void table_append(Isolate *iso, PropertyTable *table, Key key, uint8_t flags);
