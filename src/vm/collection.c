// collection.c: the insertion-ordered hash table.
//
// The index is probed linearly and is at most half full. A slot is zero, or holds an entry's number plus one
// in its low bits and the top of the key's hash in the rest, so a probe seldom reads an entry in vain. The
// slot of a deleted entry stays until the same hash comes back, which keeps churn on one key constant-time.
#include "vm/collection.h"

#include "base/hash.h"
#include "base/limits.h"
#include "vm/bigint.h"
#include "vm/long_pass.h"
#include "vm/operators.h"
#include "vm/realm.h"

enum { MIN_CAPACITY = 4, SET_ENTRY_WORDS = 1, MAP_ENTRY_WORDS = 2 };

const OrderedTable empty_ordered_table = {.cell = {.kind = CELL_OrderedTable, .gc = GC_STATIC_CELL}};

static size_t table_word_count(const OrderedTable *table) { return (size_t)table->used * table->entry_words; }

static void trace_table(void *cell, Tracer *tracer)
{
    OrderedTable *table = cell;
    trace_slots(tracer, &table->successor, 1 + table_word_count(table));
}

static void trace_table_range(void *cell, void *from, void *to, Tracer *tracer)
{
    OrderedTable *table = cell;
    Value *first = MAX((Value *)from, (Value *)&table->successor);
    Value *end = MIN((Value *)to, table->entries + table_word_count(table));
    if (first < end)
        trace_slots(tracer, first, (size_t)(end - first));
}

const CellInfo OrderedTable_cell = {.trace = trace_table, .trace_range = trace_table_range};

static ALWAYS_INLINE uint32_t index_mask(const OrderedTable *table) { return 2 * table->capacity - 1; }

static ALWAYS_INLINE Value *table_entry(const OrderedTable *table, uint32_t number)
{
    return (Value *)&table->entries[(size_t)number * table->entry_words];
}

static NOINLINE Value prepare_unusual_key(Isolate *iso, Value key)
{
    if (is_double(key))
        return from_number(as_double(key) + 0.0);
    String *s = as_string(TRY(string_flatten(iso, as_string(key))));
    string_hash(s);
    return from_cell(s);
}

static ALWAYS_INLINE Value canonical_key(Isolate *iso, Value key)
{
    if (is_cell(key)
            ? as_cell(key)->kind == CELL_String && (!as_string(key)->hash || !string_is_flat(as_string(key)))
            : is_double(key))
        return prepare_unusual_key(iso, key);
    return key;
}

// Of a canonical key. An object that was never a key has none yet, and gives zero.
static ALWAYS_INLINE uint32_t key_hash(Value key)
{
    if (!is_cell(key))
        return hash_word(key.bits);
    const Name *name = as_pointer(key);
    if (name->cell.kind == CELL_Object)
        return name->cell.aux;
    return UNLIKELY(name->cell.kind == CELL_BigInt) ? bigint_hash(as_bigint(key)) : name->string.hash;
}

// For canonical keys with different bits, where `b` may be a hole.
static NOINLINE bool have_same_content(Isolate *iso, Value a, Value b)
{
    if (is_hole(b) || !is_cell(a) || !is_cell_of(b, as_cell(a)->kind))
        return false;
    if (is_string(a))
        return is_true(string_equals(iso, as_string(a), as_string(b)));
    return is_bigint(a) && is_true(strictly_equal(iso, a, b));
}

// The entry or null. `*vacancy` gets the slot where a new entry for the key belongs.
static ALWAYS_INLINE Value *probe(Isolate *iso, const OrderedTable *table, Value key, uint32_t hash,
                                  uint32_t **vacancy)
{
    uint32_t *index = ordered_table_index(table), *reusable = NULL, mask = index_mask(table);
    for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
        uint32_t slot = index[i];
        if (!slot) {
            *vacancy = reusable ? reusable : &index[i];
            return NULL;
        }
        if ((slot ^ hash) > mask)
            continue;
        Value *entry = table_entry(table, (slot & mask) - 1);
        if (LIKELY(same_bits(*entry, key)) || have_same_content(iso, key, *entry))
            return entry;
        if (is_hole(*entry))
            reusable = &index[i];
    }
}

static ALWAYS_INLINE Value *find(Isolate *iso, const OrderedTable *table, Value key)
{
    uint32_t *vacancy;
    return table->cell.aux ? probe(iso, table, key, key_hash(key), &vacancy) : NULL;
}

static ALWAYS_INLINE uint32_t *find_vacancy(const OrderedTable *table, uint32_t hash)
{
    uint32_t *index = ordered_table_index(table), mask = index_mask(table), i = hash & mask;
    while (index[i])
        i = (i + 1) & mask;
    return &index[i];
}

// The caller fills the entry.
static ALWAYS_INLINE Value *append_entry(OrderedTable *table, uint32_t hash, uint32_t *vacancy)
{
    table->cell.aux++;
    *vacancy = (hash & ~index_mask(table)) | ++table->used;
    return table_entry(table, table->used - 1);
}

void ordered_table_build_index(OrderedTable *table)
{
    for (uint32_t number = table->first; number < table->used; number++) {
        Value key = *table_entry(table, number);
        if (is_hole(key))
            continue;
        uint32_t hash = is_string(key) ? string_hash(as_string(key)) : key_hash(key);
        *find_vacancy(table, hash) = (hash & ~index_mask(table)) | (number + 1);
    }
}

static size_t table_size(uint32_t capacity, uint32_t entry_words)
{
    return sizeof(OrderedTable) + (size_t)capacity * (entry_words * sizeof(Value) + 2 * sizeof(uint32_t));
}

static uint16_t entry_words_of(const KeyedCollection *collection)
{
    return object_class(&collection->object) == CLASS_Map ? MAP_ENTRY_WORDS : SET_ENTRY_WORDS;
}

// Gives the collection a new table with the live entries of `from`. False, with nothing thrown, if it does
// not fit or the script must stop.
static bool try_rebuild(Isolate *iso, KeyedCollection *collection, const OrderedTable *from,
                        uint32_t capacity)
{
    uint16_t words = entry_words_of(collection);
    OrderedTable *table = cell_try_new(iso, CELL_OrderedTable, table_size(capacity, words));
    if (!table)
        return false;
    table->capacity = capacity;
    table->entry_words = words;
    for (uint32_t number = from->first; number < from->used; number++) {
        if (long_pass_should_stop(&iso->guard, from->used))
            return false;
        const Value *old = table_entry(from, number);
        if (is_hole(*old))
            continue;
        uint32_t hash = key_hash(*old);
        Value *entry = append_entry(table, hash, find_vacancy(table, hash));
        entry[0] = old[0];
        entry[words - 1] = old[words - 1];
    }
    if (collection->table->has_cursors) {
        table->has_cursors = true;
        STORE(iso, collection->table, successor, table);
    }
    STORE(iso, collection, table, table);
    return true;
}

static Value rebuild(Isolate *iso, KeyedCollection *collection, const OrderedTable *from, uint32_t capacity)
{
    if (!try_rebuild(iso, collection, from, capacity))
        return throw_allocation_failure(iso, table_size(capacity, entry_words_of(collection)));
    return VALUE_UNDEFINED;
}

// A third of the new table at least is free, which pays for the next move.
static uint32_t capacity_for(uint32_t count)
{
    return MAX(MIN_CAPACITY, next_power_of_two(count + count / 2));
}

static NOINLINE Value make_room(Isolate *iso, KeyedCollection *collection)
{
    uint32_t count = collection_size(collection);
    if (count >= MAX_COLLECTION_SIZE)
        return throw_range_error(iso, "%s maximum size exceeded",
                                 entry_words_of(collection) == MAP_ENTRY_WORDS ? "Map" : "Set");
    return rebuild(iso, collection, collection->table, capacity_for(count));
}

// Finds or adds the key, and tells which. A new entry's value is still to be stored.
static ALWAYS_INLINE Value insert(Isolate *iso, KeyedCollection *collection, Value key, Value **entry)
{
    key = TRY(canonical_key(iso, key));
    uint32_t hash = is_object(key) ? object_hash(iso, as_object(key)) : key_hash(key), *vacancy = NULL;
    OrderedTable *table = collection->table;
    if (table->capacity && (*entry = probe(iso, table, key, hash, &vacancy)))
        return VALUE_FALSE;
    if (UNLIKELY(table->used == table->capacity || table->cell.aux == MAX_COLLECTION_SIZE)) {
        TRY(make_room(iso, collection));
        table = collection->table;
        vacancy = find_vacancy(table, hash);
    }
    *entry = append_entry(table, hash, vacancy);
    store_value(iso, table, *entry, key);
    return VALUE_TRUE;
}

Value map_set(Isolate *iso, KeyedCollection *map, Value key, Value value)
{
    Value *entry = NULL;
    TRY(insert(iso, map, key, &entry));
    store_value(iso, map->table, &entry[1], value);
    return from_cell(map);
}

Value set_add(Isolate *iso, KeyedCollection *set, Value value)
{
    Value *entry;
    return insert(iso, set, value, &entry);
}

Value map_get_or(Isolate *iso, const KeyedCollection *map, Value key, Value absent)
{
    key = TRY(canonical_key(iso, key));
    const Value *entry = find(iso, map->table, key);
    return entry ? entry[1] : absent;
}

Value map_get(Isolate *iso, const KeyedCollection *map, Value key)
{
    return map_get_or(iso, map, key, VALUE_UNDEFINED);
}

Value collection_has(Isolate *iso, const KeyedCollection *collection, Value key)
{
    key = TRY(canonical_key(iso, key));
    return from_bool(find(iso, collection->table, key));
}

Value collection_delete(Isolate *iso, KeyedCollection *collection, Value key)
{
    key = TRY(canonical_key(iso, key));
    OrderedTable *table = collection->table;
    Value *entry = find(iso, table, key);
    if (!entry)
        return VALUE_FALSE;
    entry[0] = entry[table->entry_words - 1] = VALUE_HOLE;
    table->cell.aux--;
    while (table->first < table->used && is_hole(*table_entry(table, table->first)))
        table->first++;
    // Walking a table should cost in proportion to what it holds. If there is no memory, it stays as it is.
    if (table->cell.aux < table->capacity / 8 && table->capacity > 4 * MIN_CAPACITY)
        try_rebuild(iso, collection, table, capacity_for(table->cell.aux));
    return VALUE_TRUE;
}

void collection_clear(KeyedCollection *collection)
{
    // Cursors start again from here, so they need none of the entries.
    if (collection->table->has_cursors)
        collection->table->used = 0;
    collection->table = (OrderedTable *)&empty_ordered_table;
}

Value collection_copy(Isolate *iso, KeyedCollection *to, const KeyedCollection *from)
{
    uint32_t count = collection_size(from);
    return count ? rebuild(iso, to, from->table, MAX(MIN_CAPACITY, next_power_of_two(count)))
                 : VALUE_UNDEFINED;
}

static uint32_t count_live_entries_before(const OrderedTable *table, uint32_t position)
{
    if (table->cell.aux == table->used)
        return position;
    uint32_t count = 0;
    for (uint32_t number = table->first; number < position; number++)
        count += !is_hole(*table_entry(table, number));
    return count;
}

void cursor_catch_up(CollectionCursor *cursor)
{
    OrderedTable *current = cursor->collection->table, *table = cursor->table;
    for (; table && table != current; table = table->successor)
        cursor->position = table->successor ? count_live_entries_before(table, cursor->position) : 0;
    cursor->table = current;
    cursor->position = MAX(cursor->position, current->first);
    if (current != &empty_ordered_table)
        current->has_cursors = true;
}

static KeyedCollection *collection_with_shape(Isolate *iso, Shape *shape)
{
    KeyedCollection *collection = object_with_shape(iso, shape);
    collection->table = (OrderedTable *)&empty_ordered_table;
    return collection;
}

KeyedCollection *collection_with_prototype(Isolate *iso, ClassId class_id, Object *prototype)
{
    return collection_with_shape(iso, shape_root(iso, class_id, prototype, 0));
}

static void *make_map_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_Map, intrinsic(iso, INTRINSIC_MapPrototype), 0);
}
static void *make_set_shape(Isolate *iso)
{
    return shape_root(iso, CLASS_Set, intrinsic(iso, INTRINSIC_SetPrototype), 0);
}

KeyedCollection *map_new(Isolate *iso)
{
    return collection_with_shape(iso, realm_cached(iso, CACHE_map_shape, make_map_shape));
}
KeyedCollection *set_new(Isolate *iso)
{
    return collection_with_shape(iso, realm_cached(iso, CACHE_set_shape, make_set_shape));
}

const ClassInfo Map_class = {.size = sizeof(KeyedCollection),
                             .gc.references = REFERENCES(KeyedCollection, table, table)};
const ClassInfo Set_class = {.size = sizeof(KeyedCollection),
                             .gc.references = REFERENCES(KeyedCollection, table, table)};
