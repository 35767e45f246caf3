// property_table.c: finding and adding keys.
//
// The index is open addressed, at most half full, and holds slots plus one. Deleting a key leaves its
// entry there, where it matches nothing.
#include "vm/property_table.h"

const PropertyTable empty_property_table = {.cell = {.kind = CELL_PropertyTable, .gc = GC_STATIC_CELL}};

int32_t shape_find(const Shape *shape, Key key) { return shape_find_inline(shape, key); }

static void index_slot(PropertyTable *table, uint32_t slot)
{
    uint32_t *index = table_index(table);
    uint32_t probe = key_hash(table->keys[slot]);
    table->filter |= filter_bit(probe);
    if (!table->index_mask)
        return;
    while (index[probe & table->index_mask])
        probe++;
    index[probe & table->index_mask] = slot + 1;
}

void table_build_index(PropertyTable *table)
{
    table->deleted = 0;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (!table->keys[slot].bits)
            table->deleted++;
        else
            index_slot(table, slot);
    }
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
    table_build_index(table);
    return table;
}

void table_append(Isolate *iso, PropertyTable *table, Key key, uint8_t flags)
{
    ASSERT(table->count < table->capacity);
    uint32_t slot = table->count++;
    STORE(iso, table, keys[slot], key);
    table_flags(table)[slot] = flags;
    index_slot(table, slot);
}

static void trace_table(void *cell, Tracer *tracer)
{
    PropertyTable *table = cell;
    trace_slots(tracer, table->keys, table->count);
}

const CellInfo PropertyTable_cell = {.trace = trace_table};
