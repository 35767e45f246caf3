// cell.c: the plain containers, and what happens when one cannot be allocated.
#include "vm/error.h"
#include "vm/long_pass.h"
#include "vm/value_list.h"

const ValueArray empty_value_array = {{.kind = CELL_ValueArray, .gc = GC_STATIC_CELL}};

Value throw_allocation_failure(Isolate *iso, size_t size)
{
    if (size > iso->guard.memory_limit)
        return throw_range_error(iso, "Allocation failed: the request is larger than the heap limit");
    guard_note_refusal(&iso->guard);
    return rethrow(iso, VALUE_TERMINATION);
}

ValueArray *value_array_try_new(Isolate *iso, size_t count)
{
    size_t size = count <= UINT32_MAX ? sizeof(ValueArray) + count * sizeof(Value) : SIZE_MAX / 2;
    ValueArray *array = cell_try_new(iso, CELL_ValueArray, size);
    if (array)
        array->cell.aux = (uint32_t)count;
    else
        throw_allocation_failure(iso, size);
    return array;
}

Bytes *bytes_try_new(Isolate *iso, size_t size)
{
    Bytes *bytes = cell_try_new(iso, CELL_Bytes, sizeof(Bytes) + size);
    if (!bytes)
        throw_allocation_failure(iso, size);
    return bytes;
}

Value value_list_reserve(Isolate *iso, ValueList *list, size_t extra)
{
    size_t capacity = list->storage ? value_array_count(list->storage) : 0;
    if (list->count + extra <= capacity)
        return VALUE_UNDEFINED;
    ValueArray *grown = value_array_try_new(iso, MAX(list->count + extra, MAX(capacity * 2, 7)));
    if (!grown)
        return VALUE_EXCEPTION;
    if (list->storage)
        TRY(copy_memory(iso, grown->items, list->storage->items, list->count * sizeof(Value)));
    list->storage = grown;
    return VALUE_UNDEFINED;
}

static void trace_value_array(void *cell, Tracer *tracer)
{
    ValueArray *array = cell;
    trace_slots(tracer, array->items, value_array_count(array));
}

const CellInfo ValueArray_cell = {.trace = trace_value_array};
const CellInfo Bytes_cell = {0};
