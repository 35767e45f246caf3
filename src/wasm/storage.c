// storage.c: the instructions on memories, tables and globals.
#include "wasm/body.h"
#include "wasm/opcodes.h"

static void *item(Body *b, ExternKind kind, uint32_t index)
{
    return instance_item(b->instance, kind, index);
}
static IrNode *item_node(Body *b, ExternKind kind, uint32_t index)
{
    return pointer_node(b, item(b, kind, index));
}
static IrNode *narrowed(Body *b, Limits limits, IrNode *size)
{
    return limits.is_64 ? size : ir_convert(b->fn, IR_WRAP, IR_I32, size);
}

MemoryArgument read_memory_argument(Body *b, uint32_t size_shift)
{
    enum { HAS_INDEX = 0x40 };
    uint32_t flags = read_u32(&b->r);
    MemoryArgument argument = {.align = flags & ~HAS_INDEX, .index = flags & HAS_INDEX ? read_u32(&b->r) : 0};
    argument.memory = find_definition(&b->r, b->module, EXTERN_MEMORY, argument.index);
    argument.offset = read_unsigned(&b->r, 64);
    require(&b->r, argument.align <= size_shift, "alignment must not be larger than natural");
    require(&b->r, argument.memory->limits.is_64 || argument.offset <= UINT32_MAX, "offset out of range");
    return argument;
}

// Another thread may grow a shared memory at any time.
static IrNode *memory_size(Body *b, const WasmMemory *memory)
{
    return ir_load(b->fn, MEM_I64,
                   ir_at(pointer_node(b, memory->store), offsetof(BackingStore, byte_length),
                         memory->limits.is_shared ? ALIAS_VOLATILE : ALIAS_SIZES));
}

// No memory is anywhere near this large, and sums of two such numbers do not overflow.
#define BEYOND_ANY_MEMORY (1ULL << 48)

static IrAddress checked_address(Body *b, const WasmMemory *memory, IrNode *index, uint64_t offset,
                                 uint32_t size)
{
    IrFunction *fn = b->fn;
    uint64_t reach = MIN(offset, BEYOND_ANY_MEMORY) + size;
    if (index->type == IR_I64)
        trap_unless(b, ir_test_immediate(fn, IR_BELOW, index, BEYOND_ANY_MEMORY), TRAP_MEMORY_BOUNDS);
    index = widened(b, index);
    // A memory never shrinks.
    if (!ir_is_constant(index) || (uint64_t)index->immediate + reach > memory->store->byte_length)
        trap_unless(b,
                    ir_test(IR_BELOW_EQ, ir_binary_immediate(fn, IR_ADD, index, (int64_t)reach),
                            memory_size(b, memory)),
                    TRAP_MEMORY_BOUNDS);
    if (offset >= 1 << 30) {
        index = ir_binary_immediate(fn, IR_ADD, index, (int64_t)offset);
        offset = 0;
    }
    return (IrAddress){pointer_node(b, memory->store->data), index, (int32_t)offset, 0, ALIAS_VOLATILE};
}

IrAddress pop_address(Body *b, MemoryArgument argument, uint32_t size_shift)
{
    IrNode *index = pop(b, address_type(argument.memory->limits));
    return is_live(b) ? checked_address(b, item(b, EXTERN_MEMORY, argument.index), index, argument.offset,
                                        1U << size_shift)
                      : (IrAddress){0};
}

IrNode *load_from_memory(Body *b, IrAccess access, IrAddress address)
{
    return ir_load(b->fn, access, address);
}

static uint32_t access_size_shift(IrAccess access)
{
    return access <= MEM_U16 ? access / 2 : access == MEM_I32 || access == MEM_F32 ? 2 : 3;
}

void translate_memory_access(Body *b, uint8_t opcode)
{
    enum { I32 = WASM_I32, I64 = WASM_I64, F32 = WASM_F32, F64 = WASM_F64, I64_LOAD32_U = 13 };
    // clang-format off
    static const struct { uint8_t type, access; } forms[] = {
        {I32, MEM_I32}, {I64, MEM_I64}, {F32, MEM_F32}, {F64, MEM_F64},
        {I32, MEM_I8}, {I32, MEM_U8}, {I32, MEM_I16}, {I32, MEM_U16},
        {I64, MEM_I8}, {I64, MEM_U8}, {I64, MEM_I16}, {I64, MEM_U16}, {I64, MEM_I32}, {I64, MEM_I32},
        {I32, MEM_I32}, {I64, MEM_I64}, {F32, MEM_F32}, {F64, MEM_F64},
        {I32, MEM_U8}, {I32, MEM_U16}, {I64, MEM_U8}, {I64, MEM_U16}, {I64, MEM_I32},
    };
    // clang-format on
    unsigned position = opcode - W_I32_LOAD;
    ValType type = forms[position].type;
    IrAccess access = forms[position].access;
    bool changes_width = type == I64 && access != MEM_I64;
    MemoryArgument argument = read_memory_argument(b, access_size_shift(access));
    IrNode *value = opcode >= W_I32_STORE ? pop(b, type) : NULL;
    IrAddress address = pop_address(b, argument, access_size_shift(access));
    if (opcode < W_I32_STORE) {
        value = BUILD(b, load_from_memory(b, access, address));
        push(b, type,
             changes_width
                 ? BUILD(b, ir_convert(b->fn, position == I64_LOAD32_U ? IR_ZERO_EXTEND : IR_SIGN_EXTEND,
                                       IR_I64, value))
                 : value);
    } else if (is_live(b)) {
        ir_store(b->fn, access, address, changes_width ? ir_convert(b->fn, IR_WRAP, IR_I32, value) : value);
    }
}

void store_with_barrier(Body *b, IrNode *owner, IrAddress address, ValType type, IrNode *value)
{
    ir_store(b->fn, access_of(type), address, value);
    if (is_ref_type(type))
        ir_barrier(b->fn, owner, address, value);
}

static IrNode *table_length(Body *b, uint32_t table)
{
    return ir_load(b->fn, MEM_I64,
                   ir_at(item_node(b, EXTERN_TABLE, table), offsetof(WasmTable, length), ALIAS_SIZES));
}

IrAddress table_item(Body *b, uint32_t table_index, IrNode *index)
{
    index = widened(b, index);
    trap_unless(b, ir_test(IR_BELOW, index, table_length(b, table_index)), TRAP_TABLE_BOUNDS);
    IrNode *items =
        ir_load(b->fn, MEM_I64,
                ir_at(item_node(b, EXTERN_TABLE, table_index), offsetof(WasmTable, items), ALIAS_SIZES));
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
    case W_GLOBAL_GET: push(b, type, BUILD(b, load_global(b, item(b, kind, index), type))); break;
    case W_GLOBAL_SET:
        if (require(&b->r, definition->is_mutable, "global is immutable") && is_live(b))
            store_with_barrier(b, item_node(b, kind, index), global_address(b, item(b, kind, index)), type,
                               value);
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
            value = ir_binary_immediate(b->fn, IR_SHR, memory_size(b, item(b, kind, index)),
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
    if (is_live(b))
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
    if (is_live(b))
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

// Gives the offset in the memory, which is in bounds and aligned.
static IrNode *pop_atomic_offset(Body *b, MemoryArgument argument, uint32_t size_shift)
{
    require(&b->r, argument.align == size_shift, "an atomic access must have its natural alignment");
    IrAddress address = pop_address(b, argument, size_shift);
    if (!is_live(b))
        return NULL;
    IrNode *offset = ir_binary_immediate(b->fn, IR_ADD, address.index, address.offset);
    trap_unless(b, ir_test_immediate(b->fn, IR_NO_BITS, offset, (1 << size_shift) - 1), TRAP_UNALIGNED);
    return offset;
}

static void translate_waiting(Body *b, uint32_t opcode)
{
    bool is_wide = opcode == W_WAIT64;
    MemoryArgument argument = read_memory_argument(b, 2 + is_wide);
    IrNode *timeout = opcode == W_NOTIFY ? NULL : pop(b, WASM_I64),
           *value = pop(b, is_wide ? WASM_I64 : WASM_I32);
    IrNode *offset = pop_atomic_offset(b, argument, 2 + is_wide), *result = NULL;
    if (is_live(b)) {
        IrNode *iso = pointer_node(b, b->iso), *memory = item_node(b, EXTERN_MEMORY, argument.index);
        result = timeout ? call_trapping(
                               b, wasm_wait, IR_I32,
                               NODES(iso, memory, offset, widened(b, value), timeout, ir_i32(b->fn, is_wide)))
                         : call_trapping(b, wasm_notify, IR_I32, NODES(iso, memory, offset, value));
    }
    push(b, WASM_I32, result);
}

static void translate_atomic_access(Body *b, uint32_t position)
{
    enum { LOAD, STORE, FIRST_UPDATE, SIZES = 7 };
    static const uint8_t size_shifts[SIZES] = {2, 3, 0, 1, 0, 1, 2},
                         accesses[] = {MEM_U8, MEM_U16, MEM_I32, MEM_I64};
    uint32_t family = position / SIZES, size = position % SIZES, size_shift = size_shifts[size];
    ValType type = size == 1 || size >= 4 ? WASM_I64 : WASM_I32;
    AtomicOp op = family == STORE ? ATOMIC_EXCHANGE : (AtomicOp)(family - FIRST_UPDATE);
    MemoryArgument argument = read_memory_argument(b, size_shift);
    IrNode *value = family == LOAD ? NULL : pop(b, type),
           *expected = op == ATOMIC_COMPARE_EXCHANGE ? pop(b, type) : value;
    IrNode *offset = pop_atomic_offset(b, argument, size_shift), *result = NULL;
    if (is_live(b)) {
        IrNode *address =
            ir_binary(b->fn, IR_ADD, offset,
                      pointer_node(b, ((WasmMemory *)item(b, EXTERN_MEMORY, argument.index))->store->data));
        result = family == LOAD
                     ? widened(b, ir_load(b->fn, accesses[size_shift], ir_at(address, 0, ALIAS_VOLATILE)))
                     : call_runtime(b, wasm_atomic, IR_I64, 0,
                                    NODES(address, ir_i32(b->fn, (int32_t)size_shift), ir_i32(b->fn, op),
                                          widened(b, value), widened(b, expected)));
    }
    if (family != STORE)
        push(b, type, type == WASM_I64 ? result : BUILD(b, ir_convert(b->fn, IR_WRAP, IR_I32, result)));
}

void translate_atomic(Body *b, uint32_t opcode)
{
    if (opcode < W_FENCE)
        translate_waiting(b, opcode);
    else if (opcode >= W_ATOMIC_LOAD && opcode <= W_LAST_ATOMIC)
        translate_atomic_access(b, opcode - W_ATOMIC_LOAD);
    else if (require(&b->r, opcode == W_FENCE && read_byte(&b->r) == 0, "invalid opcode") && is_live(b))
        call_runtime(b, wasm_fence, IR_VOID, 0, NULL, 0);
}
