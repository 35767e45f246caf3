// collections.h: what Map, Set and their weak forms share.
#pragma once

#include "builtins/entries.h"
#include "vm/collection.h"

// CLASS_MapIterator and CLASS_SetIterator.
typedef struct {
    Object object;
    CollectionCursor cursor; // its collection is null once it is done
    IterationKind kind;
} CollectionIterator;

Value collection_iterator_new(Isolate *iso, KeyedCollection *collection, IterationKind kind);
// The collection, if iterating `v` would only list the entries of one of this class. Else null.
KeyedCollection *as_plain_collection(Isolate *iso, Value v, ClassId class_id);

// The constructor of Map or Set, up to reading its argument.
Value collection_construct(Isolate *iso, Args args, ClassId class_id);
// The rest of all four constructors: calls `set` with each entry, or `add` with each value. Gives the
// collection.
Value collection_add_all(Isolate *iso, Value collection, Key adder_name, Value iterable);
// The body of both forEach methods.
Value collection_for_each(Isolate *iso, KeyedCollection *collection, Args args);

// Callers know these by their entries.
Value map_prototype_get(Isolate *iso, Value receiver, Args args);
Value map_prototype_set(Isolate *iso, Value receiver, Args args);
Value map_prototype_has(Isolate *iso, Value receiver, Args args);
Value set_prototype_add(Isolate *iso, Value receiver, Args args);
Value set_prototype_has(Isolate *iso, Value receiver, Args args);

// The variant of set_combine(), which serves all methods that take a second set.
typedef enum {
    SET_UNION,
    SET_INTERSECTION,
    SET_DIFFERENCE,
    SET_SYMMETRIC_DIFFERENCE,
    SET_IS_SUBSET,
    SET_IS_SUPERSET,
    SET_IS_DISJOINT,
} SetOperation;

Value set_combine(Isolate *iso, Value receiver, Args args);
