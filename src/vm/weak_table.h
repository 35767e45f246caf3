// weak_table.h: the table behind WeakMap and WeakSet, whose entries last as long as their keys do.
#pragma once

#include "vm/object.h"

// CLASS_WeakMap and CLASS_WeakSet. The table is null until the first entry.
typedef struct {
    Object object;
    struct WeakTable *table;
} WeakCollection;

// A hole if absent. Takes any key.
Value weak_collection_get(const WeakCollection *collection, Value key);
// The key can be held weakly. Can fail.
Value weak_collection_set(Isolate *iso, WeakCollection *collection, Value key, Value value);
// Whether the key was there.
bool weak_collection_delete(WeakCollection *collection, Value key);
