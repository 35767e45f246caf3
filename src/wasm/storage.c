// storage.c: the instructions on tables and globals, and on memories as a whole.
#include "wasm/body.h"
#include "wasm/opcodes.h"

static IrNode *narrowed(Body *b, Limits limits, IrNode *size)
{
    return limits.is_64 ? size : ir_convert(b->fn, IR_WRAP, IR_I32, size);
}

void store_with_barrier(Body *b, IrNode *owner, IrAddress address, ValType type, IrNode *value)
{
    ir_store(b->fn, access_of(type), address, value);
    if (!is_ref_type(type))
        return;
    b->fn->heap_base = pointer_node(b, &b->iso->heap);
    ir_barrier(b->fn, owner, address, value);
}

// A table that cannot grow keeps its length and its items.
static IrNode *load_from_table(Body *b, uint32_t index, size_t offset)
{
    const WasmTable *table = own_item(b, EXTERN_TABLE, index);
    if (table->limits.has_maximum && table->limits.maximum == table->length)
        return ir_i64(b->fn, *(const uint64_t *)((const char *)table + offset));
    return ir_load(b->fn, MEM_I64, ir_at(pointer_node(b, table), (int32_t)offset, ALIAS_SIZES));
}

static IrNode *table_length(Body *b, uint32_t table)
{
    return load_from_table(b, table, offsetof(WasmTable, length));
}

IrAddress table_item(Body *b, uint32_t table, IrNode *index)
{
    index = widened(b, index);
    trap_unless(b, ir_test(IR_BELOW, index, table_length(b, table)), TRAP_TABLE_BOUNDS);
    IrNode *items = load_from_table(b, table, offsetof(WasmTable, items));
    return (IrAddress){items, index, offsetof(ValueArray, items), 3, ALIAS_TABLES};
}

// One object may be imported under several indices, so the alias class comes from the object.
static IrAddress global_address(Body *b, WasmGlobal *global)
{
    return ir_at(pointer_node(b, global), offsetof(WasmGlobal, value),
                 ALIAS_GLOBALS + object_hash(b->iso, &global->object) % GLOBAL_ALIAS_COUNT);
}

static IrNode *load_global(Body *b, WasmGlobal *global, ValType type)
{
    if (global->is_mutable || type == WASM_V128)
        return ir_load(b->fn, access_of(type), global_address(b, global));
    return ir_constant(b->fn, ir_type_of(type), global->value.i64);
}

void translate_storage(Body *b, uint8_t opcode)
{
    uint32_t index;
    ExternKind kind = opcode <= W_GLOBAL_SET  ? EXTERN_GLOBAL
                      : opcode <= W_TABLE_SET ? EXTERN_TABLE
                                              : EXTERN_MEMORY;
    const Definition *definition = read_definition(&b->r, b->module, kind, &index);
    ValType type = definition->type, size_type = address_type(definition->limits);
    IrNode *value = opcode == W_GLOBAL_SET || opcode == W_TABLE_SET ? pop(b, type) : NULL;
    IrNode *number = kind == EXTERN_TABLE || opcode == W_MEMORY_GROW ? pop(b, size_type) : NULL;
    switch (opcode) {
    case W_GLOBAL_GET: push(b, type, BUILD(b, load_global(b, own_item(b, kind, index), type))); break;
    case W_GLOBAL_SET:
        if (require(&b->r, definition->is_mutable, "global is immutable") && is_live(b))
            store_with_barrier(b, item_node(b, kind, index), global_address(b, own_item(b, kind, index)),
                               type, value);
        break;
    case W_TABLE_GET: push(b, type, BUILD(b, ir_load(b->fn, MEM_I64, table_item(b, index, number)))); break;
    case W_TABLE_SET:
        if (is_live(b)) {
            IrAddress address = table_item(b, index, number);
            store_with_barrier(b, address.base, address, type, value);
        }
        break;
    default:
        if (is_live(b) && opcode == W_MEMORY_SIZE)
            value = ir_binary_immediate(b->fn, IR_SHR, memory_size(b, own_item(b, kind, index)),
                                        __builtin_ctz(WASM_PAGE_SIZE));
        else if (is_live(b))
            value =
                call_trapping(b, wasm_memory_grow, IR_I64,
                              NODES(pointer_node(b, b->iso), item_node(b, kind, index), widened(b, number)));
        push(b, size_type, BUILD(b, narrowed(b, definition->limits, value)));
    }
}

uint32_t read_segment_index(Body *b, bool is_data)
{
    uint32_t index = read_u32(&b->r);
    require(&b->r, !is_data || b->module->has_data_count, "data count section required");
    require(&b->r, index < (is_data ? b->module->data_count : b->module->elements.count), "unknown segment");
    return index;
}

static void translate_init(Body *b, ExternKind kind)
{
    uint32_t segment = read_segment_index(b, kind == EXTERN_MEMORY), index;
    const Definition *target = read_definition(&b->r, b->module, kind, &index);
    require(&b->r,
            b->r.error || kind == EXTERN_MEMORY ||
                is_subtype(b->module->elements.items[segment].type, target->type),
            "type mismatch");
    IrNode *count = pop(b, WASM_I32), *from = pop(b, WASM_I32), *to = pop(b, address_type(target->limits));
    if (is_live(b))
        call_trapping(b, kind == EXTERN_MEMORY ? (void *)wasm_memory_init : (void *)wasm_table_init, IR_VOID,
                      NODES(item_node(b, kind, index), widened(b, to), ir_i32(b->fn, (int32_t)segment),
                            widened(b, from), widened(b, count), pointer_node(b, b->instance)));
}

static void translate_drop(Body *b, bool is_data)
{
    uint32_t segment = read_segment_index(b, is_data);
    if (is_live(b) && is_data)
        ir_store(
            b->fn, MEM_I32,
            ir_at(pointer_node(b, (uint32_t *)b->instance->data_sizes->data + segment), 0, ALIAS_VOLATILE),
            ir_i32(b->fn, 0));
    else if (is_live(b))
        ir_store(b->fn, MEM_I64,
                 ir_at(pointer_node(b, b->instance->elements->items + segment), 0, ALIAS_VOLATILE),
                 pointer_node(b, &empty_value_array));
}

static void translate_copy(Body *b, ExternKind kind)
{
    uint32_t target_index, source_index;
    const Definition *target = read_definition(&b->r, b->module, kind, &target_index),
                     *source = read_definition(&b->r, b->module, kind, &source_index);
    require(&b->r, is_subtype(source->type, target->type), "type mismatch");
    IrNode *count = pop(b, address_type(target->limits.is_64 ? source->limits : target->limits));
    IrNode *from = pop(b, address_type(source->limits)), *to = pop(b, address_type(target->limits));
    if (is_live(b) &&
        (kind == EXTERN_TABLE || !build_short_move(b, own_item(b, kind, target_index), to,
                                                   own_item(b, kind, source_index), from, count)))
        call_trapping(b, kind == EXTERN_MEMORY ? (void *)wasm_memory_copy : (void *)wasm_table_copy, IR_VOID,
                      NODES(item_node(b, kind, target_index), widened(b, to),
                            item_node(b, kind, source_index), widened(b, from), widened(b, count),
                            pointer_node(b, b->iso)));
}

static void translate_fill(Body *b, ExternKind kind)
{
    uint32_t index;
    const Definition *target = read_definition(&b->r, b->module, kind, &index);
    IrNode *count = pop(b, address_type(target->limits)),
           *value = pop(b, kind == EXTERN_MEMORY ? WASM_I32 : target->type),
           *to = pop(b, address_type(target->limits));
    if (is_live(b) &&
        (kind == EXTERN_TABLE || !build_short_move(b, own_item(b, kind, index), to, NULL, value, count)))
        call_trapping(b, kind == EXTERN_MEMORY ? (void *)wasm_memory_fill : (void *)wasm_table_fill, IR_VOID,
                      NODES(item_node(b, kind, index), widened(b, to), value, widened(b, count),
                            pointer_node(b, b->iso)));
}

static void translate_table_size(Body *b, bool grows)
{
    uint32_t index;
    const Definition *table = read_definition(&b->r, b->module, EXTERN_TABLE, &index);
    IrNode *count = grows ? pop(b, address_type(table->limits)) : NULL,
           *value = grows ? pop(b, table->type) : NULL;
    IrNode *size =
        BUILD(b, grows ? call_trapping(b, wasm_table_grow, IR_I64,
                                       NODES(pointer_node(b, b->iso), item_node(b, EXTERN_TABLE, index),
                                             widened(b, count), value))
                       : table_length(b, index));
    push(b, address_type(table->limits), BUILD(b, narrowed(b, table->limits, size)));
}

void translate_bulk(Body *b, uint32_t opcode)
{
    ExternKind kind = opcode <= W_MEMORY_FILL ? EXTERN_MEMORY : EXTERN_TABLE;
    switch (opcode) {
    case 0 ... W_MEMORY_INIT - 1:
        translate_truncation(b, opcode & 2 ? WASM_F64 : WASM_F32,
                             TRUNCATE_SATURATES | (opcode & 1 ? TRUNCATE_UNSIGNED : 0) |
                                 (opcode & 4 ? TRUNCATE_TO_64 : 0));
        break;
    case W_MEMORY_INIT:
    case W_TABLE_INIT: translate_init(b, kind); break;
    case W_DATA_DROP:
    case W_ELEM_DROP: translate_drop(b, kind == EXTERN_MEMORY); break;
    case W_MEMORY_COPY:
    case W_TABLE_COPY: translate_copy(b, kind); break;
    case W_MEMORY_FILL:
    case W_TABLE_FILL: translate_fill(b, kind); break;
    case W_TABLE_GROW:
    case W_TABLE_SIZE: translate_table_size(b, opcode == W_TABLE_GROW); break;
    default: reader_fail(&b->r, "invalid opcode");
    }
}
