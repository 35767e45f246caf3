// collection.h: the hash table behind Map and Set, which keeps entries in order of insertion.
//
// Invariants:
// - Entries are only appended. A deleted one keeps its place, with a hole as its key, until the collection
//   moves to a new table.
// - A key is canonical: a whole number in range is an int32, zero has no sign, a string is flat and hashed.
// - A table that a collection has left never changes again, so a cursor can work out where it is in the next.
#pragma once

#include "vm/object.h"

// `cell.aux` is the number of live entries. After the entries comes an index of 2 * capacity slots.
typedef struct OrderedTable {
    Cell cell;
    uint32_t used, capacity;
    uint32_t first;       // no earlier entry is live
    uint16_t entry_words; // the key, and in a Map the value
    bool has_cursors;
    struct OrderedTable *successor; // null in a current table, and in one that was cleared
    Value entries[];
} OrderedTable;

// Of every collection that has no table of its own.
extern const OrderedTable empty_ordered_table;

static ALWAYS_INLINE uint32_t *ordered_table_index(const OrderedTable *table)
{
    return (uint32_t *)(table->entries + (size_t)table->capacity * table->entry_words);
}

// Fills the index, which is zero before. Strings among the keys may lack their hashes.
void ordered_table_build_index(OrderedTable *table);

// CLASS_Map and CLASS_Set.
typedef struct {
    Object object;
    OrderedTable *table;
} KeyedCollection;

// Empty, and of the current realm.
KeyedCollection *map_new(Isolate *iso);
KeyedCollection *set_new(Isolate *iso);
KeyedCollection *collection_with_prototype(Isolate *iso, ClassId class_id, Object *prototype);

static inline uint32_t collection_size(const KeyedCollection *collection)
{
    return collection->table->cell.aux;
}

// These run no script. Look-ups fail only if the key is a rope that cannot be flattened.

// The value, or `absent`.
Value map_get_or(Isolate *iso, const KeyedCollection *map, Value key, Value absent);
// The value, or undefined.
Value map_get(Isolate *iso, const KeyedCollection *map, Value key);
// Gives the map.
Value map_set(Isolate *iso, KeyedCollection *map, Value key, Value value);
// Whether the value is new.
Value set_add(Isolate *iso, KeyedCollection *set, Value value);
Value collection_has(Isolate *iso, const KeyedCollection *collection, Value key);
// Whether the key was there.
Value collection_delete(Isolate *iso, KeyedCollection *collection, Value key);
void collection_clear(KeyedCollection *collection);
// Fills an empty collection from another of its class. Can fail.
Value collection_copy(Isolate *iso, KeyedCollection *to, const KeyedCollection *from);

// A place in a collection, which may change meanwhile. `(CollectionCursor){.collection = c}` is the start.
typedef struct {
    KeyedCollection *collection;
    OrderedTable *table;
    uint32_t position;
} CollectionCursor;

// Moves the cursor to the collection's current table. In a cell, the caller then applies the barrier.
void cursor_catch_up(CollectionCursor *cursor);

// The words of the next entry, or null at the end. They hold until the collection changes.
static inline const Value *cursor_next(CollectionCursor *cursor)
{
    if (UNLIKELY(cursor->table != cursor->collection->table))
        cursor_catch_up(cursor);
    const OrderedTable *table = cursor->table;
    while (cursor->position < table->used) {
        const Value *entry = &table->entries[(size_t)cursor->position++ * table->entry_words];
        if (!is_hole(entry[0]))
            return entry;
    }
    return NULL;
}
