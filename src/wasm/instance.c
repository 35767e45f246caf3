// instance.c: links a module's imports, makes its definitions, and runs its segments and start function.
#include "wasm/reader.h"
#include "wasm/runtime.h"

static Value span_to_key(Isolate *iso, Span name)
{
    return string_to_key(iso, as_string(TRY(span_to_string(iso, name))));
}

static Value throw_bad_imports(Isolate *iso)
{
    return throw_type_error(iso,
                            "WebAssembly.Instance(): Imports argument must be present and must be an object");
}

static const Definition *definition_of(const WasmInstance *instance, ExternKind kind, uint32_t index)
{
    return &instance->module->spaces[kind].items[index];
}

static void set_item(WasmInstance *instance, ExternKind kind, uint32_t index, Value item)
{
    STORE(instance->iso, instance->spaces[kind], items[index], item);
}

static Value global_new(Isolate *iso, const Definition *definition, const WasmValue *value)
{
    WasmGlobal *global = builtin_object_new(iso, CLASS_WasmGlobal, INTRINSIC_WasmGlobalPrototype);
    global->type = definition->type;
    global->is_mutable = definition->is_mutable;
    global->value = *value;
    return from_cell(global);
}

static bool limits_match(Limits actual, uint64_t size, Limits wanted)
{
    return actual.is_64 == wanted.is_64 && actual.is_shared == wanted.is_shared && size >= wanted.initial &&
           (!wanted.has_maximum || (actual.has_maximum && actual.maximum <= wanted.maximum));
}

// A hole if the value will not do.
static Value import_global(Isolate *iso, const Definition *wanted, Value value)
{
    const WasmGlobal *global = as_object_of(value, CLASS_WasmGlobal);
    if (global)
        return global->is_mutable == wanted->is_mutable &&
                       (wanted->is_mutable ? global->type == wanted->type
                                           : is_subtype(global->type, wanted->type))
                   ? value
                   : VALUE_HOLE;
    WasmValue converted;
    if (wanted->is_mutable ||
        !(is_ref_type(wanted->type) || (wanted->type == WASM_I64 ? is_bigint(value) : is_number(value))))
        return VALUE_HOLE;
    if (!is_exception(wasm_from_js(iso, value, wanted->type, &converted)))
        return global_new(iso, wanted, &converted);
    TRY(catch_exception(iso));
    return VALUE_HOLE;
}

static Value import_item(WasmInstance *instance, const Linkage *import, Value value)
{
    const Definition *wanted = definition_of(instance, import->kind, import->index);
    const WasmFunction *function = as_object_of(value, CLASS_WasmFunction);
    const WasmTable *table = as_object_of(value, CLASS_WasmTable);
    const WasmMemory *memory = as_object_of(value, CLASS_WasmMemory);
    const WasmTag *tag = as_object_of(value, CLASS_WasmTag);
    bool fits;
    switch (import->kind) {
    case EXTERN_FUNCTION:
        if (!function && is_callable(value))
            return from_cell(wasm_function_new(instance, import->index, value));
        fits = function && is_heap_subtype((uintptr_t)function->signature, (uintptr_t)wanted->signature);
        break;
    case EXTERN_TABLE:
        fits = table && table->type == wanted->type &&
               limits_match(table->limits, table->length, wanted->limits);
        break;
    case EXTERN_MEMORY:
        fits = memory &&
               limits_match(memory->limits, memory->store->byte_length / WASM_PAGE_SIZE, wanted->limits);
        break;
    case EXTERN_TAG: fits = tag && tag->signature == wanted->signature; break;
    default: return import_global(instance->iso, wanted, value);
    }
    return fits ? value : VALUE_HOLE;
}

static const char *describe_mismatch(ExternKind kind, Value value)
{
    static const struct {
        ClassId class_id;
        const char *other_class, *other_type;
    } causes[EXTERN_KIND_COUNT] = {
        {CLASS_WasmFunction, "function import requires a callable",
         "imported function does not match the expected type"},
        {CLASS_WasmTable, "table import requires a WebAssembly.Table",
         "imported table does not match the expected type or size"},
        {CLASS_WasmMemory, "memory import must be a WebAssembly.Memory object",
         "imported memory does not match the expected type or size"},
        {CLASS_WasmGlobal,
         "global import must be a number, valid Wasm reference, or WebAssembly.Global object",
         "imported global does not match the expected type"},
        {CLASS_WasmTag, "tag import requires a WebAssembly.Tag",
         "imported tag does not match the expected type"},
    };
    return is_object_of(value, causes[kind].class_id) ? causes[kind].other_type : causes[kind].other_class;
}

static Value look_up_import(Isolate *iso, const Linkage *import, uint32_t number, Value imports)
{
    if (!is_object(imports))
        return throw_bad_imports(iso);
    Key module_name = TRY_KEY(span_to_key(iso, import->module));
    Value module = TRY(object_get(iso, as_object(imports), module_name));
    if (!is_object(module))
        return throw_type_error(
            iso, "WebAssembly.Instance(): Import #%u \"%K\": module is not an object or function", number,
            module_name);
    return object_get(iso, as_object(module), TRY_KEY(span_to_key(iso, import->name)));
}

static Value link_import(WasmInstance *instance, uint32_t number, Value imports)
{
    Isolate *iso = instance->iso;
    const Linkage *import = &instance->module->imports.items[number];
    Value value =
        TRY(is_builtin_import(instance->module, import) ? builtin_import_value(iso, import)
                                                        : look_up_import(iso, import, number, imports));
    Value item = TRY(import_item(instance, import, value));
    if (is_hole(item))
        return throw_wasm_error(iso, INTRINSIC_LinkErrorPrototype,
                                format_string(iso, "WebAssembly.Instance(): Import #%u \"%V\" \"%V\": %s",
                                              number, TRY(span_to_string(iso, import->module)),
                                              TRY(span_to_string(iso, import->name)),
                                              describe_mismatch(import->kind, value)));
    set_item(instance, import->kind, import->index, item);
    return poll_interrupts(iso);
}

static Value evaluate_span(WasmInstance *instance, Span expression, WasmValue *result)
{
    WasmReader r = reader_of(expression);
    return expression.size ? wasm_evaluate(instance, &r, result) : VALUE_UNDEFINED;
}

static Value define_item(WasmInstance *instance, ExternKind kind, const Definition *definition)
{
    Isolate *iso = instance->iso;
    WasmValue value = wasm_default_value(definition->type);
    TRY(evaluate_span(instance, definition->code, &value));
    if (kind == EXTERN_GLOBAL)
        return global_new(iso, definition, &value);
    if (kind == EXTERN_TABLE)
        return wasm_table_new(iso, intrinsic(iso, INTRINSIC_WasmTablePrototype), definition->type,
                              definition->limits, value.ref);
    if (kind == EXTERN_MEMORY)
        return wasm_memory_new(iso, intrinsic(iso, INTRINSIC_WasmMemoryPrototype), definition->limits);
    WasmTag *tag = builtin_object_new(iso, CLASS_WasmTag, INTRINSIC_WasmTagPrototype);
    tag->signature = definition->signature;
    return from_cell(tag);
}

static Value evaluate_elements(WasmInstance *instance, const Segment *segment)
{
    ValueArray *items = value_array_try_new(instance->iso, segment->count);
    if (!items)
        return VALUE_EXCEPTION;
    WasmReader r = reader_of(segment->content);
    for (uint32_t i = 0; i < segment->count; i++) {
        WasmValue value;
        if (segment->has_expressions)
            TRY(wasm_evaluate(instance, &r, &value));
        else
            value.ref = from_cell(wasm_function_at(instance, read_u32(&r)));
        store_value(instance->iso, items, &items->items[i], value.ref);
    }
    return from_cell(items);
}

static Value apply_segment(WasmInstance *instance, const Segment *segment, uint32_t index, ExternKind kind)
{
    if (segment->mode == SEGMENT_ACTIVE) {
        WasmValue offset;
        TRY(evaluate_span(instance, segment->offset, &offset));
        uint64_t to = definition_of(instance, kind, segment->target)->limits.is_64 ? offset.halves[0]
                                                                                   : (uint32_t)offset.i32;
        if (kind == EXTERN_TABLE)
            wasm_table_init(instance_item(instance, kind, segment->target), to, index, 0, segment->count,
                            instance);
        else
            wasm_memory_init(instance_item(instance, kind, segment->target), to, index, 0,
                             segment->content.size, instance);
        if (!is_hole(instance->iso->exception))
            return VALUE_EXCEPTION;
    }
    if (segment->mode != SEGMENT_PASSIVE && kind == EXTERN_TABLE)
        instance->elements->items[index] = from_cell(&empty_value_array);
    else if (segment->mode != SEGMENT_PASSIVE)
        ((uint32_t *)instance->data_sizes->data)[index] = 0;
    return VALUE_UNDEFINED;
}

static Value run_segments(WasmInstance *instance)
{
    const WasmModule *module = instance->module;
    for (uint32_t i = 0; i < module->data.count; i++)
        ((uint32_t *)instance->data_sizes->data)[i] = module->data.items[i].content.size;
    for (uint32_t i = 0; i < module->elements.count; i++)
        instance->elements->items[i] = from_cell(&empty_value_array);
    for (uint32_t i = 0; i < module->elements.count; i++)
        STORE(instance->iso, instance->elements, items[i],
              TRY(evaluate_elements(instance, &module->elements.items[i])));
    for (uint32_t i = 0; i < module->elements.count; i++)
        TRY(apply_segment(instance, &module->elements.items[i], i, EXTERN_TABLE));
    for (uint32_t i = 0; i < module->data.count; i++)
        TRY(apply_segment(instance, &module->data.items[i], i, EXTERN_MEMORY));
    return VALUE_UNDEFINED;
}

static Value make_exports(WasmInstance *instance)
{
    Isolate *iso = instance->iso;
    Object *exports = object_new(iso, CLASS_Object, NULL);
    for (uint32_t i = 0; i < instance->module->exports.count; i++) {
        const Linkage *export = &instance->module->exports.items[i];
        void *item = export->kind == EXTERN_FUNCTION ? wasm_function_at(instance, export->index)
                                                     : instance_item(instance, export->kind, export->index);
        TRY(create_data_property(iso, exports, TRY_KEY(span_to_key(iso, export->name)), from_cell(item),
                                 OR_THROW));
    }
    STORE(iso, instance, exports, exports);
    return set_integrity_level(iso, exports, INTEGRITY_FROZEN);
}

static Value allocate_spaces(Isolate *iso, WasmInstance *instance)
{
    for (int kind = 0; kind < EXTERN_KIND_COUNT; kind++) {
        STORE(iso, instance, spaces[kind], value_array_try_new(iso, instance->module->spaces[kind].count));
        if (!instance->spaces[kind])
            return VALUE_EXCEPTION;
    }
    STORE(iso, instance, elements, value_array_try_new(iso, instance->module->elements.count));
    if (instance->elements)
        STORE(iso, instance, data_sizes, bytes_try_new(iso, instance->module->data.count * sizeof(uint32_t)));
    return instance->data_sizes ? VALUE_UNDEFINED : VALUE_EXCEPTION;
}

Value wasm_instantiate(Isolate *iso, Object *prototype, WasmModuleObject *owner, Value imports)
{
    // A table's value may name a global.
    static const ExternKind order[] = {EXTERN_TAG, EXTERN_GLOBAL, EXTERN_MEMORY, EXTERN_TABLE};
    const WasmModule *module = &owner->module;
    if (!is_object(imports) && !is_undefined(imports))
        return throw_bad_imports(iso);
    TRY(wasm_prepare_to_run(iso));
    WasmInstance *instance = object_new(iso, CLASS_WasmInstance, prototype);
    instance->owner = owner;
    instance->realm = iso->realm;
    instance->iso = iso;
    instance->module = module;
    heap_add_finalizer(&iso->heap, &instance->object.cell);
    TRY(allocate_spaces(iso, instance));
    for (uint32_t i = 0; i < module->imports.count; i++)
        TRY(link_import(instance, i, imports));
    for (const ExternKind *kind = order; kind < order + ARRAY_LENGTH(order); kind++)
        for (uint32_t i = module->import_counts[*kind]; i < module->spaces[*kind].count; i++)
            set_item(instance, *kind, i,
                     TRY(define_item(instance, *kind, definition_of(instance, *kind, i))));
    TRY(make_exports(instance));
    TRY(run_segments(instance));
    if (module->has_start)
        TRY(CALL(iso, from_cell(wasm_function_at(instance, module->start)), VALUE_UNDEFINED));
    return from_cell(instance);
}

static void free_code(Isolate *iso, void *cell)
{
    WasmInstance *instance = cell;
    // The newest first, since it is last in the tables of the space.
    for (uint32_t i = instance->code.count; i-- > 0;)
        machine_code_free(iso->code_space, instance->code.items[i]);
    VECTOR_FREE(&iso->guard, &instance->code);
}

const ClassInfo WasmInstance_class = {
    .size = sizeof(WasmInstance),
    .gc = {.references = REFERENCES(WasmInstance, owner, exports), .finalize = free_code}};
