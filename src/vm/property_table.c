// property_table.c: finding and adding keys.
//
// The index is open addressed, at most half full, and holds slots plus one. Deleting a key leaves its
// entry there, where it matches nothing.
#include "vm/property_table.h"
#include "vm/long_pass.h"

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

// False if `guard`, which may be null, says to stop.
static bool build_index(const Guard *guard, PropertyTable *table)
{
    table->deleted = 0;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (guard && guard_should_stop(guard))
            return false;
        if (!table->keys[slot].bits)
            table->deleted++;
        else
            index_slot(table, slot);
    }
    return true;
}

void table_build_index(PropertyTable *table) { build_index(NULL, table); }

PropertyTable *table_copy(Isolate *iso, const PropertyTable *source, uint32_t count, uint32_t capacity)
{
    PropertyTable layout = table_layout(capacity);
    size_t size = table_size_in_bytes(&layout);
    bool may_fail = layout.capacity > 2 * MAX_SHARED_PROPERTIES;
    PropertyTable *table =
        may_fail ? cell_try_new(iso, CELL_PropertyTable, size) : cell_new(iso, CELL_PropertyTable, size);
    if (!table) {
        throw_allocation_failure(iso, size);
        return NULL;
    }
    *table = layout;
    table->count = count;
    memcpy(table_flags(table), table_flags(source), count);
    bool is_complete = copy_in_slices(&iso->guard, table->keys, source->keys, count * sizeof(Key)) &&
                       build_index(may_fail ? &iso->guard : NULL, table);
    return is_exception(terminate_unless(iso, is_complete)) ? NULL : table;
}

void shape_copy_borrowed_table(Isolate *iso, Shape *shape)
{
    size_t size = table_size_in_bytes(shape->table);
    PropertyTable *table = cell_new(iso, CELL_PropertyTable, size);
    memcpy(&table->cell + 1, &shape->table->cell + 1, size - sizeof(Cell));
    STORE(iso, shape, table, table);
}

void table_append(Isolate *iso, PropertyTable *table, Key key, uint8_t flags)
{
    ASSERT(table->count < table->capacity && !(table->cell.flags & TABLE_BORROWED));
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
