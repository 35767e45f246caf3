// property_table.c: finding and adding keys.
//
// The index is open addressed, at most half full, and holds slots plus one. Deleting a key leaves its
// entry there, where it matches nothing.
#include "vm/property_table.h"

enum { LINEAR_SEARCH_LIMIT = 8 };

const PropertyTable empty_property_table = {.cell = {.kind = CELL_PropertyTable, .gc = GC_STATIC_CELL}};

static uint32_t *table_index(const PropertyTable *table)
{
    return (uint32_t *)(table_flags(table) + table->capacity);
}

int32_t shape_find(const Shape *shape, Key key)
{
    const PropertyTable *table = shape->table;
    uint32_t count = shape_count(shape);
    if (count <= LINEAR_SEARCH_LIMIT) {
        for (uint32_t slot = 0; slot < count; slot++)
            if (same_key(table->keys[slot], key))
                return (int32_t)slot;
        return NOT_FOUND;
    }
    const uint32_t *index = table_index(table);
    for (uint32_t probe = key_hash(key);; probe++) {
        uint32_t entry = index[probe & table->index_mask];
        if (entry == 0)
            return NOT_FOUND;
        if (same_key(table->keys[entry - 1], key))
            return entry <= count ? (int32_t)entry - 1 : NOT_FOUND;
    }
}

static void index_slot(PropertyTable *table, uint32_t slot)
{
    uint32_t *index = table_index(table);
    uint32_t probe = key_hash(table->keys[slot]);
    while (index[probe & table->index_mask])
        probe++;
    index[probe & table->index_mask] = slot + 1;
}

PropertyTable *table_copy(Isolate *iso, const PropertyTable *source, uint32_t count, uint32_t capacity)
{
    capacity = (uint32_t)ALIGN_UP(MAX(capacity, 1), 4);
    size_t index_size = capacity > LINEAR_SEARCH_LIMIT ? (size_t)next_power_of_two(capacity) * 2 : 0;
    size_t size = sizeof(PropertyTable) + capacity * (sizeof(Key) + 1) + index_size * sizeof(uint32_t);
    PropertyTable *table = capacity <= 2 * MAX_SHARED_PROPERTIES
                               ? cell_new(iso, CELL_PropertyTable, size)
                               : cell_try_new(iso, CELL_PropertyTable, size);
    if (!table) {
        throw_allocation_failure(iso, size);
        return NULL;
    }
    table->count = count;
    table->capacity = capacity;
    table->index_mask = index_size ? (uint32_t)(index_size - 1) : 0;
    memcpy(table->keys, source->keys, count * sizeof(Key));
    memcpy(table_flags(table), table_flags(source), count);
    for (uint32_t slot = 0; slot < count; slot++) {
        if (!table->keys[slot].bits)
            table->deleted++;
        else if (index_size)
            index_slot(table, slot);
    }
    return table;
}

void table_append(Isolate *iso, PropertyTable *table, Key key, uint8_t flags)
{
    ASSERT(table->count < table->capacity);
    uint32_t slot = table->count++;
    STORE(iso, table, keys[slot], key);
    table_flags(table)[slot] = flags;
    if (table->index_mask)
        index_slot(table, slot);
}

static void trace_table(void *cell, Tracer *tracer)
{
    PropertyTable *table = cell;
    trace_slots(tracer, table->keys, table->count);
}

const CellInfo PropertyTable_cell = {.trace = trace_table};
