// objects.c: structs and arrays. To JavaScript they are opaque: they have no properties and take none.
#include "base/limits.h"
#include "wasm/runtime.h"

static ValType element_type(const WasmObject *array) { return array->type->fields.items[0].type; }

WasmObject *wasm_object_new(Isolate *iso, const DefinedType *type, uint32_t length)
{
    size_t size = type->form == DEFINES_ARRAY ? (size_t)length * type->size : type->size;
    if (size > MAX_WASM_ARRAY_SIZE) {
        wasm_trap(iso, TRAP_ARRAY_SIZE);
        return NULL;
    }
    WasmObject *object = wasm_sized_object_new(iso, wasm_state(iso)->object_shape, sizeof(WasmObject) + size);
    if (object) {
        object->type = type;
        object->length = length;
    }
    return object;
}

void wasm_store_field(Isolate *iso, WasmObject *object, size_t offset, ValType type, const WasmValue *value)
{
    memcpy(object->data + offset, value, 1U << type_size_shift(type));
    if (is_ref_type(type))
        heap_barrier(&iso->heap, object, object->data + offset, value->ref.bits);
}

static bool check_range(Isolate *iso, uint64_t start, uint64_t count, uint64_t length)
{
    return is_in_range(start, count, length) || !is_exception(wasm_trap(iso, TRAP_ARRAY_BOUNDS));
}

// What is filled so far is copied onto the rest.
void wasm_array_fill(WasmObject *target, uint64_t to, const WasmValue *value, uint64_t count, Isolate *iso)
{
    if (!check_range(iso, to, count, target->length) || count == 0)
        return;
    size_t unit = target->type->size, size = count * unit;
    uint8_t *first = target->data + to * unit;
    wasm_store_field(iso, target, to * unit, element_type(target), value);
    for (size_t filled = unit; filled < size; filled *= 2)
        memcpy(first + filled, first, MIN(filled, size - filled));
    if (is_ref_type(element_type(target)))
        heap_barrier_cell(&iso->heap, target);
}

static void copy_in(Isolate *iso, WasmObject *target, uint64_t to, const void *source, uint64_t source_size,
                    uint64_t byte_offset, uint64_t count)
{
    size_t unit = target->type->size;
    if (!check_range(iso, to, count, target->length) ||
        !check_range(iso, byte_offset, count * unit, source_size))
        return;
    memmove(target->data + to * unit, (const char *)source + byte_offset, count * unit);
    if (is_ref_type(element_type(target)))
        heap_barrier_cell(&iso->heap, target);
}

void wasm_array_copy(WasmObject *target, uint64_t to, const WasmObject *source, uint64_t from, uint64_t count,
                     Isolate *iso)
{
    copy_in(iso, target, to, source->data, source->length * source->type->size, from * source->type->size,
            count);
}

void wasm_array_init(WasmObject *target, uint64_t to, uint32_t segment, uint64_t from, uint64_t count,
                     WasmInstance *instance)
{
    if (is_ref_type(element_type(target))) {
        const ValueArray *source = as_pointer(instance->elements->items[segment]);
        copy_in(instance->iso, target, to, source->items, value_array_count(source) * sizeof(Value),
                from * sizeof(Value), count);
    } else {
        copy_in(instance->iso, target, to, instance->module->data.items[segment].content.bytes,
                ((uint32_t *)instance->data_sizes->data)[segment], from, count);
    }
}

static void trace_fields(void *cell, Tracer *tracer)
{
    WasmObject *object = cell;
    Fields fields = object->type->fields;
    for (uint32_t i = 0; i < fields.count; i++)
        if (is_ref_type(fields.items[i].type))
            trace_slots(tracer, object->data + fields.items[i].offset,
                        object->type->form == DEFINES_ARRAY ? object->length : 1);
}

static Value throw_opaque(Isolate *iso) { return throw_type_error(iso, "WebAssembly objects are opaque"); }
static bool claims_all(Key key) { return true; }
static Value refuse_define(Isolate *iso, Object *o, Key key, const PropertyDescriptor *descriptor,
                           OnRefusal refusal)
{
    return throw_opaque(iso);
}
static Value refuse_set(Isolate *iso, Object *o, Key key, Value value, Value receiver, OnRefusal refusal)
{
    return throw_opaque(iso);
}
static Value refuse_delete(Isolate *iso, Object *o, Key key, OnRefusal refusal) { return throw_opaque(iso); }
static Value refuse_prototype(Isolate *iso, Object *o, Object *prototype, OnRefusal refusal)
{
    return throw_opaque(iso);
}
static Value refuse_restriction(Isolate *iso, Object *o, OnRefusal refusal) { return throw_opaque(iso); }
static Value is_never_extensible(Isolate *iso, Object *o) { return VALUE_FALSE; }

static const ExoticMethods opaque_methods = {
    .claims_key = claims_all,
    .define_own_property = refuse_define,
    .set = refuse_set,
    .delete_property = refuse_delete,
    .set_prototype = refuse_prototype,
    .is_extensible = is_never_extensible,
    .prevent_extensions = refuse_restriction,
};

const ClassInfo WasmObject_class = {
    .size = sizeof(WasmObject), .gc.trace = trace_fields, .exotic = &opaque_methods};
