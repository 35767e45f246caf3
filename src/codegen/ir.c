// ir.c: the builder. Each operation is folded as it is added, so clients need no special cases for constants.
#include "codegen/passes.h"
#include "codegen/vector.h"

#define AS_INFO(name, flags, types) {#name, flags, types},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_INFO)};

IrCondition ir_swap_condition(IrCondition condition)
{
#define AS_SWAPPED(name, swapped) IR_##swapped,
    static const uint8_t swapped[] = {IR_CONDITIONS(AS_SWAPPED)};
    return swapped[condition];
}

IrType ir_access_type(IrAccess access) { return access <= MEM_I32 ? IR_I32 : IR_I32 + (access - MEM_I32); }

void ir_init(IrFunction *fn, Arena *arena)
{
    *fn = (IrFunction){.arena = arena};
    fn->current = ir_new_block(fn);
    fn->current->bound = true;
    ARENA_PUSH(arena, &fn->blocks, fn->current);
}

IrNode *ir_new_node(IrFunction *fn, IrOp op, IrType type, uint32_t input_count)
{
    fn->has_vectors |= type == IR_V128;
    IrNode *node = arena_alloc_uninitialized(fn->arena, sizeof(IrNode) + input_count * sizeof(IrNode *));
    *node = (IrNode){.op = op,
                     .type = type,
                     .id = fn->node_count++,
                     .input_count = input_count,
                     .inputs = (IrNode **)(node + 1)};
    return node;
}

void ir_append(IrBlock *block, IrNode *node)
{
    node->block = block;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

static IrNode *add(IrFunction *fn, IrNode *node)
{
    if (fn->current)
        ir_append(fn->current, node);
    return node;
}

static IrNode *add_folded(IrFunction *fn, IrNode *node)
{
    IrNode *same = ir_fold(fn, node);
    return same ? same : add(fn, node);
}

static IrNode *intern_floating(IrFunction *fn, WordMap *map, IrOp op, IrType type, int64_t immediate)
{
    uint64_t *entry = word_map_insert(fn->arena, map, (uint64_t)immediate);
    if (!*entry) {
        IrNode *node = ir_new_node(fn, op, type, 0);
        node->immediate = immediate;
        *entry = (uintptr_t)node;
    }
    return (IrNode *)*entry;
}

void ir_add_note(IrFunction *fn, const char *optimization)
{
    for (uint32_t i = 0; i < fn->notes.count; i++)
        if (!strcmp(fn->notes.items[i], optimization))
            return;
    ARENA_PUSH(fn->arena, &fn->notes, optimization);
}

IrNode *ir_constant(IrFunction *fn, IrType type, int64_t bits)
{
    bool narrow = type == IR_I32 || type == IR_F32;
    return intern_floating(fn, &fn->constants[type], IR_CONSTANT, type, narrow ? (int32_t)bits : bits);
}

IrNode *ir_f64(IrFunction *fn, double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ir_constant(fn, IR_F64, bits);
}

double ir_f64_value(const IrNode *constant)
{
    double value;
    memcpy(&value, &constant->immediate, sizeof value);
    return value;
}

IrNode *ir_parameter(IrFunction *fn, IrType type, uint32_t index)
{
    IrNode *node = ir_new_node(fn, IR_PARAMETER, type, 0);
    node->immediate = index;
    return add(fn, node);
}

IrNode *ir_stack_address(IrFunction *fn, uint32_t offset, uint32_t size)
{
    fn->stack_area_size = MAX(fn->stack_area_size, offset + size);
    return intern_floating(fn, &fn->stack_addresses, IR_STACK_ADDRESS, IR_I64, offset);
}

IrNode *ir_convert(IrFunction *fn, IrOp op, IrType to, IrNode *a)
{
    IrNode *node = ir_new_node(fn, op, to, 1);
    node->inputs[0] = a;
    node->operand_type = a->type;
    return add_folded(fn, node);
}

IrNode *ir_unary(IrFunction *fn, IrOp op, IrNode *a) { return ir_convert(fn, op, a->type, a); }

static IrNode *new_binary(IrFunction *fn, IrOp op, IrNode *a, IrNode *b)
{
    IrNode *node = ir_new_node(fn, op, a->type, 2);
    node->inputs[0] = a;
    node->inputs[1] = b;
    return node;
}

// Granlund and Montgomery's division by multiplication, for a signed dividend and a divisor above one.
static IrNode *divide_by_constant(IrFunction *fn, IrNode *a, uint32_t divisor)
{
    int shift = 63 - __builtin_clz(divisor - 1);
    int64_t multiplier = (int64_t)((1ULL << shift) / divisor + 1);
    IrNode *product = ir_binary_immediate(fn, IR_MUL, ir_convert(fn, IR_SIGN_EXTEND, IR_I64, a), multiplier);
    IrNode *rounded_down = ir_convert(fn, IR_WRAP, IR_I32, ir_binary_immediate(fn, IR_SAR, product, shift));
    return ir_binary(fn, IR_SUB, rounded_down, ir_binary_immediate(fn, IR_SAR, a, 31));
}

// The multiplier has 33 bits, so its top one is applied by an addition.
static IrNode *divide_unsigned_by_constant(IrFunction *fn, IrNode *a, uint32_t divisor)
{
    int shift = 32 - __builtin_clz(divisor - 1);
    int64_t multiplier = (int64_t)((((1ULL << shift) - divisor) << 32) / divisor + 1);
    IrNode *wide = ir_convert(fn, IR_ZERO_EXTEND, IR_I64, a);
    IrNode *high = ir_binary_immediate(fn, IR_SHR, ir_binary_immediate(fn, IR_MUL, wide, multiplier), 32);
    return ir_convert(fn, IR_WRAP, IR_I32,
                      ir_binary_immediate(fn, IR_SHR, ir_binary(fn, IR_ADD, high, wide), shift));
}

// The same for 64 bits, where that sum is halved early so that it fits. A signed dividend loses its sign
// meanwhile.
static IrNode *divide_wide_by_constant(IrFunction *fn, bool is_signed, IrNode *a, uint64_t divisor)
{
    int shift = 64 - __builtin_clzll(divisor - 1);
    uint64_t multiplier = (uint64_t)(((unsigned __int128)((1ULL << shift) - divisor) << 64) / divisor + 1);
    IrNode *sign = is_signed ? ir_binary_immediate(fn, IR_SAR, a, 63) : ir_i64(fn, 0);
    a = ir_binary(fn, IR_SUB, ir_binary(fn, IR_XOR, a, sign), sign);
    IrNode *high = ir_multiply_high(fn, a, ir_i64(fn, multiplier));
    IrNode *half =
        ir_binary(fn, IR_ADD, ir_binary_immediate(fn, IR_SHR, ir_binary(fn, IR_SUB, a, high), 1), high);
    return ir_binary(fn, IR_SUB,
                     ir_binary(fn, IR_XOR, ir_binary_immediate(fn, IR_SHR, half, shift - 1), sign), sign);
}

IrNode *ir_binary(IrFunction *fn, IrOp op, IrNode *a, IrNode *b)
{
    bool is_signed = op == IR_DIV || op == IR_REM;
    // An unsigned division by a power of two is folded.
    if (op >= IR_DIV && op <= IR_UREM && !ir_is_float(a->type) && ir_is_constant(b) && b->immediate > 1 &&
        !ir_is_constant(a) && (is_signed || b->immediate & (b->immediate - 1))) {
        IrNode *quotient = a->type == IR_I64
                               ? divide_wide_by_constant(fn, is_signed, a, (uint64_t)b->immediate)
                           : is_signed ? divide_by_constant(fn, a, (uint32_t)b->immediate)
                                       : divide_unsigned_by_constant(fn, a, (uint32_t)b->immediate);
        return op == IR_DIV || op == IR_UDIV ? quotient
                                             : ir_binary(fn, IR_SUB, a, ir_binary(fn, IR_MUL, quotient, b));
    }
    return add_folded(fn, new_binary(fn, op, a, b));
}

IrNode *ir_binary_immediate(IrFunction *fn, IrOp op, IrNode *a, int64_t b)
{
    return ir_binary(fn, op, a, ir_constant(fn, a->type, b));
}

IrNode *ir_decode_number(IrFunction *fn, IrNode *word, uint64_t tag)
{
    IrNode *node = new_binary(fn, IR_DECODE_NUMBER, word, ir_i64(fn, tag));
    node->type = IR_F64;
    return add_folded(fn, node);
}

IrNode *ir_encode_number(IrFunction *fn, IrNode *number, uint64_t tag)
{
    IrNode *node = new_binary(fn, IR_ENCODE_NUMBER, number, ir_i64(fn, tag));
    node->type = IR_I64;
    return add_folded(fn, node);
}

IrTest ir_test_immediate(IrFunction *fn, IrCondition condition, IrNode *a, int64_t b)
{
    return (IrTest){condition, a, ir_constant(fn, a->type, b)};
}

static IrNode *new_comparing(IrFunction *fn, IrOp op, IrType type, IrTest test, uint32_t input_count)
{
    IrNode *node = ir_new_node(fn, op, type, input_count);
    node->condition = test.condition;
    node->operand_type = test.a->type;
    node->inputs[0] = test.a;
    node->inputs[1] = test.b;
    return node;
}

IrNode *ir_set(IrFunction *fn, IrTest test)
{
    return add_folded(fn, new_comparing(fn, IR_SET, IR_I32, test, 2));
}

IrNode *ir_select(IrFunction *fn, IrTest test, IrNode *if_true, IrNode *if_false)
{
    IrNode *node = new_comparing(fn, IR_SELECT, if_true->type, test, 4);
    node->inputs[2] = if_true;
    node->inputs[3] = if_false;
    return add_folded(fn, node);
}

// The base and the index are the last inputs, after `leading` others.
static IrNode *new_addressing(IrFunction *fn, IrOp op, IrType type, IrAddress address, uint32_t leading)
{
    int64_t offset = address.offset;
    if (address.index && ir_is_constant(address.index) && (uint64_t)address.index->immediate < 1 << 24 &&
        offset < 1 << 30) {
        offset += address.index->immediate << address.scale;
        address.index = NULL;
    }
    IrNode *node = ir_new_node(fn, op, type, leading + (address.index ? 2 : 1));
    node->inputs[leading] = address.base;
    if (address.index) {
        node->inputs[leading + 1] = address.index;
        node->scale = address.scale;
    }
    node->immediate = offset;
    node->alias = address.alias;
    return node;
}

IrNode *ir_load(IrFunction *fn, IrAccess access, IrAddress address)
{
    IrNode *node = new_addressing(fn, IR_LOAD, ir_access_type(access), address, 0);
    node->access = access;
    return add(fn, node);
}

static IrNode *add_store(IrFunction *fn, IrAccess access, IrAddress address, IrNode *value)
{
    IrNode *node = new_addressing(fn, IR_STORE, IR_VOID, address, 1);
    node->access = access;
    node->inputs[0] = value;
    return add(fn, node);
}

void ir_store(IrFunction *fn, IrAccess access, IrAddress address, IrNode *value)
{
    add_store(fn, access, address, value);
}

void ir_initialize(IrFunction *fn, IrAccess access, IrAddress address, IrNode *value)
{
    add_store(fn, access, address, value)->initializing = true;
}

void ir_allow_fault(IrFunction *fn, uint32_t exit_id)
{
    if (fn->current)
        fn->current->last->tag = exit_id | IR_TAG_IS_ACCESS;
}

IrExit *ir_new_exit(IrFunction *fn, IrExit *parent, uint32_t count, uint32_t id)
{
    IrExit *exit = arena_alloc_uninitialized(fn->arena, sizeof(IrExit) + count * sizeof(IrNode *));
    *exit = (IrExit){.parent = parent, .values = (IrNode **)(exit + 1), .count = count, .id = id};
    return exit;
}

static IrNode *with_exit(IrNode *node, IrExit *exit, uint32_t tag)
{
    node->exit = exit;
    node->tag = tag;
    return node;
}

void ir_guard(IrFunction *fn, IrTest test, IrExit *exit, uint32_t tag)
{
    TestOutcome outcome = ir_fold_test(fn, &test);
    if (outcome == TEST_FAILS)
        ir_exit(fn, exit, tag);
    else if (outcome == TEST_UNKNOWN)
        add(fn, with_exit(new_comparing(fn, IR_GUARD, IR_VOID, test, 2), exit, tag));
}

IrNode *ir_checked(IrFunction *fn, IrOp op, IrNode *a, IrNode *b, IrExit *exit, uint32_t tag)
{
    return add_folded(fn, with_exit(new_binary(fn, op, a, b), exit, tag));
}

static IrNode *add_call(IrFunction *fn, IrOp op, IrCall call, IrNode *const *arguments, uint32_t count)
{
    IrNode *node = ir_new_node(fn, op, call.result, count + 1);
    node->inputs[0] = call.target;
    for (uint32_t i = 0; i < count; i++)
        node->inputs[i + 1] = arguments[i];
    node->writes = call.writes;
    node->tag = call.tag;
    node->entry_offset = call.entry_offset;
    node->is_optional = call.is_optional;
    return add(fn, node);
}

IrNode *ir_call(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count)
{
    return add_call(fn, IR_CALL, call, arguments, count);
}

IrNode *ir_call_preserving(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count)
{
    ASSERT(count <= IR_MAX_PRESERVING_ARGUMENTS);
    return add_call(fn, IR_CALL_PRESERVING, call, arguments, count);
}

IrNode *ir_allocate(IrFunction *fn, uint32_t size)
{
    IrNode *node = ir_new_node(fn, IR_ALLOCATE, IR_I64, 1);
    node->inputs[0] = fn->heap_base;
    fn->allocates = true;
    node->immediate = size;
    return add(fn, node);
}

void ir_barrier(IrFunction *fn, IrNode *owner, IrAddress slot, IrNode *value)
{
    IrNode *node = new_addressing(fn, IR_BARRIER, IR_VOID, slot, 2);
    node->inputs[0] = owner;
    node->inputs[1] = value;
    add(fn, node);
}

static IrNode *add_user(IrFunction *fn, IrOp op, IrNode *input)
{
    IrNode *node = ir_new_node(fn, op, IR_VOID, input != NULL);
    if (input)
        node->inputs[0] = input;
    return add(fn, node);
}

void ir_keep_alive(IrFunction *fn, IrNode *value) { add_user(fn, IR_KEEP_ALIVE, value); }

void ir_poll(IrFunction *fn, IrExit *exit, uint32_t tag)
{
    with_exit(add_user(fn, IR_POLL, NULL), exit, tag);
}

void ir_check_stack(IrFunction *fn, IrExit *exit, uint32_t tag)
{
    fn->checks_stack = true;
    with_exit(add_user(fn, IR_CHECK_STACK, NULL), exit, tag);
}

IrBlock *ir_new_block(IrFunction *fn)
{
    // Nearly every block has at most two edges each way.
    enum { INLINE_EDGES = 2 };
    IrBlock *block =
        arena_alloc_uninitialized(fn->arena, sizeof(IrBlock) + 2 * INLINE_EDGES * sizeof(IrBlock *));
    IrBlock **edges = (IrBlock **)(block + 1);
    *block = (IrBlock){.predecessors = {edges, 0, INLINE_EDGES},
                       .successors = {edges + INLINE_EDGES, 0, INLINE_EDGES}};
    return block;
}

IrBlock *ir_new_cold_block(IrFunction *fn)
{
    IrBlock *block = ir_new_block(fn);
    block->cold = true;
    return block;
}

void ir_bind(IrFunction *fn, IrBlock *block)
{
    ir_jump(fn, block);
    if (!block->predecessors.count)
        return;
    block->bound = true;
    block->index = fn->blocks.count;
    ARENA_PUSH(fn->arena, &fn->blocks, block);
    fn->current = block;
}

IrBlock *ir_suspend(IrFunction *fn)
{
    IrBlock *block = fn->current;
    fn->current = NULL;
    return block;
}

IrNode *ir_phi(IrFunction *fn, IrBlock *block, IrType type, uint32_t capacity)
{
    IrNode *phi = ir_new_node(fn, IR_PHI, type, capacity);
    phi->input_count = 0;
    phi->immediate = capacity;
    phi->block = block;
    phi->next = block->phis;
    block->phis = phi;
    return phi;
}

void ir_add_phi_input(IrFunction *fn, IrNode *phi, IrNode *input)
{
    if (phi->input_count == phi->immediate) {
        phi->immediate = phi->immediate * 2 + 2;
        IrNode **grown = ARENA_ARRAY(fn->arena, IrNode *, phi->immediate);
        phi->inputs = memcpy(grown, phi->inputs, phi->input_count * sizeof(IrNode *));
    }
    phi->inputs[phi->input_count++] = input;
}

static void add_edge(IrFunction *fn, IrBlock *to)
{
    ARENA_PUSH(fn->arena, &fn->current->successors, to);
    ARENA_PUSH(fn->arena, &to->predecessors, fn->current);
}

void ir_jump(IrFunction *fn, IrBlock *target)
{
    if (!fn->current)
        return;
    add_user(fn, IR_JUMP, NULL);
    add_edge(fn, target);
    fn->current = NULL;
}

void ir_branch(IrFunction *fn, IrTest test, IrBlock *if_true, IrBlock *if_false)
{
    TestOutcome outcome = if_true == if_false ? TEST_HOLDS : ir_fold_test(fn, &test);
    if (outcome != TEST_UNKNOWN || !fn->current) {
        ir_jump(fn, outcome == TEST_HOLDS ? if_true : if_false);
        return;
    }
    add(fn, new_comparing(fn, IR_BRANCH, IR_VOID, test, 2));
    add_edge(fn, if_true);
    add_edge(fn, if_false);
    fn->current = NULL;
}

void ir_jump_if(IrFunction *fn, IrTest test, IrBlock *target)
{
    if (ir_fold_test(fn, &test) == TEST_FAILS)
        return;
    IrBlock *next = ir_new_block(fn);
    ir_branch(fn, test, target, next);
    ir_bind(fn, next);
}

void ir_switch(IrFunction *fn, IrNode *index, IrBlock *const *targets, uint32_t count)
{
    if (!fn->current)
        return;
    IrNode *node = add_user(fn, IR_SWITCH, index);
    node->cases = ARENA_ARRAY(fn->arena, uint32_t, count);
    node->tag = count;
    WordMap edge_numbers = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t *number = word_map_insert(fn->arena, &edge_numbers, (uintptr_t)targets[i]);
        if (!*number) {
            add_edge(fn, targets[i]);
            *number = fn->current->successors.count;
        }
        node->cases[i] = (uint32_t)*number - 1;
    }
    fn->current = NULL;
}

void ir_return(IrFunction *fn, IrNode *value)
{
    add_user(fn, IR_RETURN, value);
    fn->current = NULL;
}

// A return with a tag.
void ir_tail_call(IrFunction *fn, IrCall call, IrNode *const *arguments, uint32_t count)
{
    call.tag = 1;
    add_call(fn, IR_RETURN, call, arguments, count);
    fn->current = NULL;
}

void ir_exit(IrFunction *fn, IrExit *exit, uint32_t tag)
{
    with_exit(add_user(fn, IR_EXIT, NULL), exit, tag);
    fn->current = NULL;
}

// Gives the phi an input for the edge that was just added, if one was.
static void bring_value(IrFunction *fn, IrBlock *target, IrNode *value)
{
    IrNode *phi = target->phis ? target->phis : ir_phi(fn, target, value->type, 2);
    if (phi->input_count < target->predecessors.count)
        ir_add_phi_input(fn, phi, value);
}

void ir_jump_with(IrFunction *fn, IrBlock *target, IrNode *value)
{
    ir_jump(fn, target);
    bring_value(fn, target, value);
}

void ir_jump_with_if(IrFunction *fn, IrTest test, IrBlock *target, IrNode *value)
{
    ir_jump_if(fn, test, target);
    bring_value(fn, target, value);
}

IrNode *ir_bind_value(IrFunction *fn, IrBlock *block, IrType type)
{
    ASSERT(!fn->current);
    ir_bind(fn, block);
    IrNode *phi = block->phis;
    if (block->predecessors.count > 1)
        return phi;
    block->phis = NULL;
    return block->predecessors.count ? phi->inputs[0] : ir_constant(fn, type, 0);
}
