// weak_table.c: ephemerons in a hash table with linear probing.
//
// Invariants:
// - A key is a hole in an entry never used, and undefined in one that was deleted or collected.
// - At most half of the entries were ever used, so every probe ends.
// - Any allocation may remove entries, but nothing moves them.
#include "vm/weak_table.h"

#include "base/limits.h"
#include "vm/error.h"
#include "vm/long_pass.h"

enum { MIN_CAPACITY = 4 };

typedef struct {
    Value key, value;
} WeakEntry;

// `cell.aux` is the number of live entries.
typedef struct WeakTable {
    Cell cell;
    uint32_t used, capacity;
    WeakEntry entries[];
} WeakTable;

static bool is_live_entry(const WeakEntry *entry) { return is_reference(entry->key.bits); }

static void remove_entry(WeakTable *table, WeakEntry *entry)
{
    *entry = (WeakEntry){.key = VALUE_UNDEFINED};
    table->cell.aux--;
}

static void trace_table_range(void *cell, void *from, void *to, Tracer *tracer)
{
    WeakTable *table = cell;
    WeakEntry *first = MAX((WeakEntry *)from, table->entries);
    WeakEntry *end = MIN((WeakEntry *)to, table->entries + table->capacity);
    if (!trace_defer_weak(tracer, cell)) {
        trace_slots(tracer, first, first < end ? 2 * (size_t)(end - first) : 0);
        return;
    }
    for (WeakEntry *entry = first; entry < end; entry++)
        if (is_live_entry(entry))
            trace_ephemeron(tracer, &entry->key, &entry->value);
}
_Static_assert(sizeof(WeakTable) % sizeof(WeakEntry) == 0, "no entry straddles two cards");

static void trace_table(void *cell, Tracer *tracer)
{
    WeakTable *table = cell;
    trace_table_range(cell, cell, table->entries + table->capacity, tracer);
}

static void drop_dead_entries(Isolate *iso, void *cell)
{
    WeakTable *table = cell;
    for (WeakEntry *entry = table->entries; entry < table->entries + table->capacity; entry++)
        if (is_live_entry(entry) && !heap_is_live(&iso->heap, as_pointer(entry->key)))
            remove_entry(table, entry);
}

const CellInfo WeakTable_cell = {
    .trace = trace_table, .clear_weak = drop_dead_entries, .trace_range = trace_table_range};

static uint32_t key_hash(Value key) { return is_object(key) ? as_cell(key)->aux : as_symbol(key)->hash; }

static WeakEntry *find(WeakTable *table, Value key)
{
    if (!table || !(is_object(key) || is_symbol(key)))
        return NULL;
    for (uint32_t i = key_hash(key);; i++) {
        WeakEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (same_bits(entry->key, key))
            return entry;
        if (is_hole(entry->key))
            return NULL;
    }
}

// For a key that is absent. The caller fills the entry.
static WeakEntry *claim_entry(WeakTable *table, Value key)
{
    for (uint32_t i = key_hash(key);; i++) {
        WeakEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!is_live_entry(entry)) {
            table->used += is_hole(entry->key);
            table->cell.aux++;
            return entry;
        }
    }
}

static Value make_room(Isolate *iso, WeakCollection *collection)
{
    const WeakTable *old = collection->table;
    uint32_t count = old ? old->cell.aux : 0;
    if (count >= MAX_COLLECTION_SIZE)
        return throw_range_error(iso, "Weak collection maximum size exceeded");
    uint32_t capacity = MAX(MIN_CAPACITY, next_power_of_two(3 * count));
    size_t size = sizeof(WeakTable) + capacity * sizeof(WeakEntry);
    WeakTable *table = cell_try_new(iso, CELL_WeakTable, size);
    if (!table)
        return throw_allocation_failure(iso, size);
    table->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++) {
        TRY(poll_if_long(iso, capacity));
        if (is_live_entry(&old->entries[i]))
            *claim_entry(table, old->entries[i].key) = old->entries[i];
    }
    STORE(iso, collection, table, table);
    return VALUE_UNDEFINED;
}

Value weak_collection_get(const WeakCollection *collection, Value key)
{
    const WeakEntry *entry = find(collection->table, key);
    return entry ? entry->value : VALUE_HOLE;
}

Value weak_collection_set(Isolate *iso, WeakCollection *collection, Value key, Value value)
{
    if (is_object(key))
        object_hash(iso, as_object(key));
    WeakEntry *entry = find(collection->table, key);
    if (!entry) {
        if (!collection->table || collection->table->used >= collection->table->capacity / 2)
            TRY(make_room(iso, collection));
        entry = claim_entry(collection->table, key);
        store_value(iso, collection->table, &entry->key, key);
    }
    store_value(iso, collection->table, &entry->value, value);
    return VALUE_UNDEFINED;
}

bool weak_collection_delete(WeakCollection *collection, Value key)
{
    WeakEntry *entry = find(collection->table, key);
    if (entry)
        remove_entry(collection->table, entry);
    return entry;
}

const ClassInfo WeakMap_class = {.size = sizeof(WeakCollection),
                                 .gc.references = REFERENCES(WeakCollection, table, table)};
const ClassInfo WeakSet_class = {.size = sizeof(WeakCollection),
                                 .gc.references = REFERENCES(WeakCollection, table, table)};
