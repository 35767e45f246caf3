// entries.c: reads iterables of entries, and groups items by key.
#include "builtins/entries.h"

#include "vm/collection.h"

Value for_each_item(Isolate *iso, Value iterable, ItemConsumer consume, void *context)
{
    IteratorRecord record;
    TRY(get_iterator(iso, iterable, &record));
    for (Value item; !is_hole(item = TRY(iterator_step(iso, record)));)
        TRY_OR_CLOSE(iso, record.iterator, consume(iso, item, context));
    return VALUE_UNDEFINED;
}

Value read_entry(Isolate *iso, Value entry, Value *key, Value *value)
{
    if (!is_object(entry))
        return throw_type_error(iso, "Iterator value %V is not an entry object", entry);
    *key = TRY(get_index(iso, as_object(entry), 0));
    *value = TRY(get_index(iso, as_object(entry), 1));
    return VALUE_UNDEFINED;
}

typedef struct {
    KeyedCollection *groups;
    Value callback;
    int64_t index;
    Grouping grouping;
} Grouper;

static Value add_to_group(Isolate *iso, Value item, void *context)
{
    Grouper *grouper = context;
    Value key = TRY(CALL(iso, grouper->callback, VALUE_UNDEFINED, item, from_int64(grouper->index++)));
    if (grouper->grouping == GROUP_BY_PROPERTY_KEY)
        key = TRY(to_property_key(iso, key));
    Value group = TRY(map_get(iso, grouper->groups, key));
    if (is_undefined(group))
        return map_set(iso, grouper->groups, key, TRY(array_from_values(iso, ARGS(item))));
    return array_append(iso, as_object(group), item);
}

Value group_by(Isolate *iso, Value items, Value callback, Grouping grouping)
{
    if (is_nullish(items))
        return throw_type_error(iso, "%s.groupBy called on null or undefined",
                                grouping == GROUP_BY_VALUE ? "Map" : "Object");
    TRY(require_callable(iso, callback));
    Grouper grouper = {.groups = map_new(iso), .callback = callback, .grouping = grouping};
    TRY(for_each_item(iso, items, add_to_group, &grouper));
    return from_cell(grouper.groups);
}
