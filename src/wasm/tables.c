// tables.c: tables and globals.
#include "base/limits.h"
#include "base/slices.h"
#include "wasm/runtime.h"

Value wasm_table_new(Isolate *iso, Object *prototype, ValType type, Limits limits, Value initial)
{
    WasmTable *table = object_new(iso, CLASS_WasmTable, prototype);
    table->items = (ValueArray *)&empty_value_array;
    table->type = type;
    table->limits = limits;
    return wasm_table_grow(iso, table, limits.initial, initial) < 0
               ? throw_range_error(iso, "WebAssembly.Table(): the table is too large")
               : from_cell(table);
}

// False if a termination has cut it short.
static bool fill_items(Isolate *iso, ValueArray *items, uint64_t start, Value value, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        if (pass_should_stop(&iso->guard, i))
            return false;
        store_value(iso, items, &items->items[start + i], value);
    }
    return true;
}

int64_t wasm_table_grow(Isolate *iso, WasmTable *table, uint64_t count, Value value)
{
    uint64_t length = table->length,
             limit =
                 MIN(table->limits.has_maximum ? table->limits.maximum : UINT64_MAX, MAX_WASM_TABLE_LENGTH);
    if (count > limit - length)
        return -1;
    if (length + count > value_array_count(table->items)) {
        uint64_t capacity = MIN(MAX(length + count, length * 2), limit);
        ValueArray *items = cell_try_new(iso, CELL_ValueArray, sizeof(ValueArray) + capacity * sizeof(Value));
        if (!items)
            return -1;
        items->cell.aux = (uint32_t)capacity;
        if (!copy_in_slices(&iso->guard, items->items, table->items->items, length * sizeof(Value)))
            return -1;
        STORE(iso, table, items, items);
    }
    if (!fill_items(iso, table->items, length, value, count))
        return -1;
    table->length += count;
    return (int64_t)length;
}

static bool check_range(Isolate *iso, uint64_t start, uint64_t count, uint64_t length)
{
    return is_in_range(start, count, length) || !is_exception(wasm_trap(iso, TRAP_TABLE_BOUNDS));
}

void wasm_table_fill(WasmTable *target, uint64_t to, Value value, uint64_t count, Isolate *iso)
{
    if (check_range(iso, to, count, target->length) && !fill_items(iso, target->items, to, value, count))
        throw_guard_failure(iso);
}

static void copy_items(Isolate *iso, WasmTable *target, uint64_t to, const ValueArray *source,
                       uint64_t length, uint64_t from, uint64_t count)
{
    if (!check_range(iso, to, count, target->length) || !check_range(iso, from, count, length) || count == 0)
        return;
    Value *first = memmove(target->items->items + to, source->items + from, count * sizeof(Value));
    heap_barrier_range(&iso->heap, target->items, first, first + count);
}

void wasm_table_copy(WasmTable *target, uint64_t to, const WasmTable *source, uint64_t from, uint64_t count,
                     Isolate *iso)
{
    copy_items(iso, target, to, source->items, source->length, from, count);
}

void wasm_table_init(WasmTable *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                     WasmInstance *instance)
{
    const ValueArray *source = as_pointer(instance->elements->items[segment]);
    copy_items(instance->iso, target, to, source, value_array_count(source), from, count);
}

static void trace_global(void *cell, Tracer *tracer)
{
    WasmGlobal *global = cell;
    if (is_ref_type(global->type))
        trace_slot(tracer, &global->value.ref);
}

const ClassInfo WasmTable_class = {.size = sizeof(WasmTable),
                                   .gc.references = REFERENCES(WasmTable, items, items)};
const ClassInfo WasmGlobal_class = {.size = sizeof(WasmGlobal), .gc.trace = trace_global};
