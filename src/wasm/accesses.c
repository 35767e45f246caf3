// accesses.c: loads and stores in linear memory, plain and atomic, and what keeps them within it.
//
// Where the host allows guard pages, an access that is out of bounds faults. Any other is checked first.
#include "codegen/vector.h"
#include "wasm/body.h"
#include "wasm/opcodes.h"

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
IrNode *memory_size(Body *b, const WasmMemory *memory)
{
    return ir_load(b->fn, MEM_I64,
                   ir_at(pointer_node(b, memory->store), offsetof(BackingStore, byte_length),
                         memory->limits.is_shared ? ALIAS_VOLATILE : ALIAS_SIZES));
}

// No memory is anywhere near this large, and sums of two such numbers do not overflow.
#define BEYOND_ANY_MEMORY (1ULL << 48)

enum { MAX_DISPLACEMENT = 1 << 30 };

static IrAddress address_in(Body *b, const WasmMemory *memory, IrNode *index, uint64_t offset)
{
    if (offset >= MAX_DISPLACEMENT) {
        index = ir_binary_immediate(b->fn, IR_ADD, index, (int64_t)offset);
        offset = 0;
    }
    return (IrAddress){pointer_node(b, memory->store->data), index, (int32_t)offset, 0, ALIAS_VOLATILE};
}

// A memory never shrinks.
static bool is_surely_inside(const WasmMemory *memory, const IrNode *index, uint64_t reach)
{
    return is_in_range(ir_upper_bound(index), reach, memory->store->byte_length);
}

static IrAddress checked_address(Body *b, const WasmMemory *memory, IrNode *index, uint64_t offset,
                                 uint32_t size)
{
    IrFunction *fn = b->fn;
    uint64_t reach = MIN(offset, BEYOND_ANY_MEMORY) + size;
    fn->is_optimized = false;
    if (index->type == IR_I64)
        trap_unless(b, ir_test_immediate(fn, IR_BELOW, index, BEYOND_ANY_MEMORY), TRAP_MEMORY_BOUNDS);
    index = widened(b, index);
    if (!is_surely_inside(memory, index, reach))
        trap_unless(b,
                    ir_test(IR_BELOW_EQ, ir_binary_immediate(fn, IR_ADD, index, (int64_t)reach),
                            memory_size(b, memory)),
                    TRAP_MEMORY_BOUNDS);
    return address_in(b, memory, index, offset);
}

static bool has_operand_up_to(const IrNode *node, IrOp op, uint64_t limit)
{
    return node->op == op && ir_is_constant(node->inputs[1]) && (uint64_t)node->inputs[1]->immediate <= limit;
}

// The index's last shift and addition move into the address, if they cannot wrap around.
static IrAddress unchecked_address(Body *b, const WasmMemory *memory, IrNode *index, uint64_t offset)
{
    bool adds = has_operand_up_to(index, IR_ADD, MAX_DISPLACEMENT / 2);
    IrNode *scaled = adds ? index->inputs[0] : index;
    bool shifts = has_operand_up_to(scaled, IR_SHL, 3);
    IrNode *inner = shifts ? scaled->inputs[0] : scaled;
    uint64_t addend = adds ? index->inputs[1]->immediate : 0,
             scale = shifts ? scaled->inputs[1]->immediate : 0;
    if ((ir_upper_bound(inner) << scale) + addend > UINT32_MAX)
        return address_in(b, memory, widened(b, index), offset);
    IrAddress address = address_in(b, memory, widened(b, inner), offset + addend);
    address.scale = (uint8_t)scale;
    return address;
}

static MemoryAddress memory_address(Body *b, const WasmMemory *memory, IrNode *index, uint64_t offset,
                                    uint32_t size)
{
    if (b->catches_faults && wasm_memory_has_guard_pages(memory) && offset < WASM_GUARD_SIZE - size)
        return (MemoryAddress){unchecked_address(b, memory, index, offset),
                               !is_surely_inside(memory, index, offset + size)};
    return (MemoryAddress){checked_address(b, memory, index, offset, size), false};
}

MemoryAddress pop_address(Body *b, MemoryArgument argument, uint32_t size_shift)
{
    IrNode *index = pop(b, address_type(argument.memory->limits));
    return is_live(b) ? memory_address(b, own_item(b, EXTERN_MEMORY, argument.index), index, argument.offset,
                                       1U << size_shift)
                      : (MemoryAddress){0};
}

IrNode *load_from_memory(Body *b, IrAccess access, MemoryAddress address)
{
    IrNode *value = ir_load(b->fn, access, address.at);
    if (address.may_fault)
        ir_allow_fault(b->fn, site_here(b));
    return value;
}

void store_to_memory(Body *b, IrAccess access, MemoryAddress address, IrNode *value)
{
    ir_store(b->fn, access, address.at, value);
    if (address.may_fault)
        ir_allow_fault(b->fn, site_here(b));
}

static IrNode *repeated_byte(Body *b, IrNode *byte, IrAccess access)
{
    if (access == MEM_V128)
        return ir_vector(b->fn, VECTOR_SPLAT, LANES_I8, byte, NULL, NULL);
    byte = ir_binary_immediate(b->fn, IR_AND, byte, UINT8_MAX);
    return ir_binary_immediate(b->fn, IR_MUL, access == MEM_I64 ? widened(b, byte) : byte,
                               0x0101010101010101);
}

// All is loaded before anything is stored, and the last piece is stored first, so a trap leaves memory
// unchanged. The first piece may overlap the second.
bool build_short_move(Body *b, const WasmMemory *target, IrNode *to, const WasmMemory *source,
                      IrNode *from_or_byte, IrNode *count)
{
    enum { MAX_PIECES = 8, LARGEST_SHIFT = 4 };
    static const uint8_t accesses[] = {MEM_U8, MEM_U16, MEM_I32, MEM_I64, MEM_V128};
    if (!ir_is_constant(count) || count->immediate <= 0 || count->immediate > MAX_PIECES << LARGEST_SHIFT)
        return false;
    int32_t size = (int32_t)count->immediate, shift = MIN(31 - __builtin_clz(size), LARGEST_SHIFT),
            step = 1 << shift;
    IrNode *pieces[MAX_PIECES], *filling = source ? NULL : repeated_byte(b, from_or_byte, accesses[shift]);
    for (int32_t i = 0, end = size; end > 0; i++, end -= step)
        pieces[i] = filling
                        ? filling
                        : load_from_memory(b, accesses[shift],
                                           memory_address(b, source, from_or_byte, MAX(end - step, 0), step));
    for (int32_t i = 0, end = size; end > 0; i++, end -= step)
        store_to_memory(b, accesses[shift], memory_address(b, target, to, MAX(end - step, 0), step),
                        pieces[i]);
    return true;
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
    bool is_unsigned = position == I64_LOAD32_U || access == MEM_U8 || access == MEM_U16;
    MemoryArgument argument = read_memory_argument(b, access_size_shift(access));
    IrNode *value = opcode >= W_I32_STORE ? pop(b, type) : NULL;
    MemoryAddress address = pop_address(b, argument, access_size_shift(access));
    if (opcode < W_I32_STORE) {
        value = BUILD(b, load_from_memory(b, access, address));
        push(b, type,
             changes_width
                 ? BUILD(b, ir_convert(b->fn, is_unsigned ? IR_ZERO_EXTEND : IR_SIGN_EXTEND, IR_I64, value))
                 : value);
    } else if (is_live(b)) {
        store_to_memory(b, access, address,
                        changes_width ? ir_convert(b->fn, IR_WRAP, IR_I32, value) : value);
    }
}

// Gives the offset in the memory, which is in bounds and aligned.
static IrNode *pop_atomic_offset(Body *b, MemoryArgument argument, uint32_t size_shift)
{
    require(&b->r, argument.align == size_shift, "an atomic access must have its natural alignment");
    IrNode *index = pop(b, address_type(argument.memory->limits));
    if (!is_live(b))
        return NULL;
    IrAddress address = checked_address(b, own_item(b, EXTERN_MEMORY, argument.index), index, argument.offset,
                                        1U << size_shift);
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
        IrNode *address = ir_binary(
            b->fn, IR_ADD, offset,
            pointer_node(b, ((WasmMemory *)own_item(b, EXTERN_MEMORY, argument.index))->store->data));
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
