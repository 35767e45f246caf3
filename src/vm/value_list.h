// value_list.h: a growable list of values or keys. It lives on the native stack or in a cell that traces
// `storage`, and needs no freeing. `(ValueList){0}` is empty.
#pragma once

#include "vm/cell.h"

typedef struct {
    ValueArray *storage;
    uint32_t count;
} ValueList;

// Makes room for `extra` more items. Can fail.
Value value_list_reserve(Isolate *iso, ValueList *list, size_t extra);

static inline Value value_list_push(Isolate *iso, ValueList *list, Value value)
{
    if (UNLIKELY(!list->storage || list->count == value_array_count(list->storage)))
        TRY(value_list_reserve(iso, list, 1));
    store_value(iso, list->storage, &list->storage->items[list->count++], value);
    return VALUE_UNDEFINED;
}

static inline Value value_list_at(const ValueList *list, uint32_t index)
{
    ASSERT(index < list->count);
    return list->storage->items[index];
}

// Holds until the list grows.
static inline Args value_list_args(const ValueList *list)
{
    return (Args){list->storage ? list->storage->items : NULL, list->count};
}
