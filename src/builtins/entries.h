// entries.h: what Object and the collections share in reading iterables of entries, and in grouping.
#pragma once

#include "builtins/builtins.h"

// Takes one item of an iterable. Can fail.
typedef Value (*ItemConsumer)(Isolate *iso, Value item, void *context);
// Gives `consume` every item, and closes the iterator if it fails.
Value for_each_item(Isolate *iso, Value iterable, ItemConsumer consume, void *context);

// Reads the two elements of an entry object.
Value read_entry(Isolate *iso, Value entry, Value *key, Value *value);
static inline Value entry_new(Isolate *iso, Value key, Value value)
{
    return array_from_values(iso, ARGS(key, value));
}

typedef enum { GROUP_BY_PROPERTY_KEY, GROUP_BY_VALUE } Grouping;
// #sec-groupby: gives a Map of arrays. Property keys are in it as words.
Value group_by(Isolate *iso, Value items, Value callback, Grouping grouping);
