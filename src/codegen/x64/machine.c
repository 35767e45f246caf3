// machine.c: emits IR_MACHINE nodes, and builds those that move lanes or work on scalars.
//
// A vector operand in memory must be aligned, which only constants and the slots of vectors are.
#include "codegen/x64/machine.h"

enum { VECTOR_SIZE = 16 };

void emit_machine_instruction(Emitter *e, const IrNode *node)
{
    Allocator *a = &e->allocator;
    Instruction instruction = {.bits = node->immediate};
    const IrNode *last = node->inputs[node->input_count - 1];
    Operand operand;
    uint32_t reg;
    if (instruction.form == FORM_SHIFT) {
        reg = instruction.extension;
        operand = in_register(define_from(a, node, last));
    } else if (instruction.form == FORM_HIGH_HALF) {
        reserve_registers(a, REGISTER_BIT(RAX) | REGISTER_BIT(RDX));
        reg = instruction.extension;
        operand = use_operand(e, last);
        asm_op(&e->as, X_LOAD, WIDE, RAX, use_operand(e, node->inputs[0]));
        define_fixed(a, node, RDX);
    } else if (instruction.form == FORM_EXTRACT) {
        reg = use_register(a, last);
        operand = in_register(define_over_inputs(a, node));
    } else {
        operand = last->type == IR_V128 && node->type == IR_V128 ? use_operand(e, last)
                                                                 : in_register(use_register(a, last));
        reg = instruction.form == FORM_UNARY ? define_over_inputs(a, node)
                                             : define_from(a, node, node->inputs[0]);
    }
    asm_with_immediate(&e->as, instruction.encoding, instruction.flags, reg, operand, instruction.byte,
                       instruction.has_byte);
}

IrNode *ir_machine(IrFunction *fn, IrType type, Instruction instruction, IrNode *a, IrNode *b)
{
    IrNode *node = ir_new_node(fn, IR_MACHINE, type, b ? 2 : 1);
    node->inputs[0] = a;
    if (b)
        node->inputs[1] = b;
    node->immediate = instruction.bits;
    if (fn->current)
        ir_append(fn->current, node);
    return node;
}

static IrNode *from_integer(IrFunction *fn, IrType type, uint32_t encoding, uint8_t flags, IrNode *integer)
{
    flags |= width_of(integer->type);
    return ir_machine(fn, type, (Instruction){.encoding = encoding, .form = FORM_UNARY, .flags = flags},
                      integer, NULL);
}

IrNode *ir_popcount(IrFunction *fn, IrNode *integer)
{
    return from_integer(fn, integer->type, POPCNT, 0, integer);
}

IrNode *ir_count_trailing_zeros(IrFunction *fn, IrNode *integer)
{
    IrNode *lowest = from_integer(fn, integer->type, X_BSF, 0, integer);
    return ir_select(fn, ir_test_immediate(fn, IR_EQ, integer, 0),
                     ir_constant(fn, integer->type, integer->type == IR_I64 ? 64 : 32), lowest);
}

IrNode *ir_multiply_high(IrFunction *fn, IrNode *a, IrNode *b)
{
    return ir_machine(fn, IR_I64, (Instruction){{X_UNARY, FORM_HIGH_HALF, UNARY_MUL, .flags = WIDE}}, a, b);
}

IrNode *ir_extend_sign(IrFunction *fn, IrNode *integer, unsigned bits)
{
    uint32_t encoding = bits == 8 ? X_MOVSX_BYTE : bits == 16 ? X_MOVSX_WORD : X_MOVSXD;
    return from_integer(fn, integer->type, encoding, bits == 8 ? BYTE_REGISTERS : 0, integer);
}

IrNode *ir_vector_from_integer(IrFunction *fn, IrNode *integer)
{
    return from_integer(fn, IR_V128, X_MOVQ_TO_FLOAT, 0, integer);
}

IrNode *ir_vector_constant(IrFunction *fn, uint64_t low, uint64_t high)
{
    uint64_t key = (uint64_t)ir_i64(fn, low)->id << 32 | ir_i64(fn, high)->id;
    uint64_t *entry = word_map_insert(fn->arena, &fn->vector_constants, key);
    if (!*entry) {
        IrNode *node = ir_new_node(fn, IR_VECTOR_CONSTANT, IR_V128, 0);
        node->halves = memcpy(ARENA_ARRAY(fn->arena, uint64_t, 2), (uint64_t[]){low, high}, VECTOR_SIZE);
        *entry = (uintptr_t)node;
    }
    return (IrNode *)*entry;
}

IrNode *ir_extract_lane(IrFunction *fn, Lanes lanes, IrNode *vector, uint32_t lane)
{
    if (lanes == LANES_F32)
        return unary_with(fn, IR_F32, PSHUFD, vector, lane);
    if (lanes == LANES_F64)
        return unary_with(fn, IR_F64, PSHUFD, vector, lane ? 0xEE : 0x44);
    IrType type = lanes == LANES_I64 ? IR_I64 : IR_I32;
    Instruction instruction = {
        {P3A(0x14 + MIN(lanes, LANES_I32)), FORM_EXTRACT, 0, width_of(type), true, (uint8_t)lane}};
    return ir_machine(fn, type, instruction, vector, NULL);
}

IrNode *ir_replace_lane(IrFunction *fn, Lanes lanes, IrNode *vector, uint32_t lane, IrNode *scalar)
{
    if (lanes == LANES_F32)
        return binary_with(fn, INSERTPS, vector, scalar, lane << 4);
    if (lanes == LANES_F64)
        return binary_with(fn, lane ? SHUFPD : PBLENDW, vector, scalar, lane ? 0 : 0x0F);
    uint32_t encoding = lanes == LANES_I8 ? P3A(0x20) : lanes == LANES_I16 ? P(0xC4) : P3A(0x22);
    return ir_machine(
        fn, IR_V128, (Instruction){{encoding, FORM_IN_PLACE, 0, width_of(scalar->type), true, (uint8_t)lane}},
        vector, scalar);
}

static bool moves_whole_lanes(const uint8_t *bytes, unsigned lane_size)
{
    for (unsigned i = 0; i < VECTOR_SIZE; i++)
        if (bytes[i] % lane_size != i % lane_size || (i % lane_size && bytes[i] != bytes[i - 1] + 1))
            return false;
    return true;
}

// Two bits for each 32-bit lane, as PSHUFD and SHUFPS take them.
static uint8_t lane_choices(const uint8_t *bytes)
{
    uint8_t choices = 0;
    for (size_t lane = 0; lane < 4; lane++)
        choices |= (bytes[4 * lane] / 4 % 4) << 2 * lane;
    return choices;
}

// The bytes that come from the vector whose first is number `first`. The others are zero.
static IrNode *pick_bytes(IrFunction *fn, IrNode *vector, const uint8_t *bytes, uint8_t first)
{
    uint64_t halves[2];
    for (unsigned i = 0; i < VECTOR_SIZE; i++)
        ((uint8_t *)halves)[i] = (bytes[i] & VECTOR_SIZE) == first ? bytes[i] - first : 0x80;
    return binary(fn, PSHUFB, vector, ir_vector_constant(fn, halves[0], halves[1]));
}

// Whether lanes alternate between the vectors, from byte `start` of each.
static bool interleaves(const uint8_t *bytes, unsigned lane_size, unsigned start)
{
    for (unsigned i = 0; i < VECTOR_SIZE; i++) {
        unsigned lane = i / lane_size;
        if (bytes[i] != start + lane % 2 * VECTOR_SIZE + lane / 2 * lane_size + i % lane_size)
            return false;
    }
    return true;
}

// The first byte comes from `a`, and bit i of `from_b` tells where byte i does.
static IrNode *shuffle_two(IrFunction *fn, IrNode *a, IrNode *b, const uint8_t *bytes, unsigned from_b)
{
    static const uint32_t unpacks[][2] = {
        {P(0x60), P(0x68)}, {P(0x61), P(0x69)}, {P(0x62), P(0x6A)}, {P(0x6C), P(0x6D)}};
    for (unsigned shift = 0; shift < ARRAY_LENGTH(unpacks); shift++)
        if (bytes[0] % 8 == 0 && interleaves(bytes, 1 << shift, bytes[0]))
            return binary(fn, unpacks[shift][bytes[0] / 8], a, b);
    if (from_b == 0xFF00 && moves_whole_lanes(bytes, 4))
        return binary_with(fn, SHUFPS, a, b, lane_choices(bytes));
    bool slides = true, blends = moves_whole_lanes(bytes, 2);
    uint8_t words_from_b = 0;
    for (unsigned i = 0; i < VECTOR_SIZE; i++) {
        slides &= bytes[i] == bytes[0] + i;
        blends &= bytes[i] % VECTOR_SIZE == i;
        words_from_b |= (from_b >> i & 1) << i / 2;
    }
    if (slides)
        return binary_with(fn, PALIGNR, b, a, bytes[0]);
    if (blends)
        return binary_with(fn, PBLENDW, a, b, words_from_b);
    IrNode *part_of_a = pick_bytes(fn, a, bytes, 0);
    return binary(fn, POR, part_of_a, pick_bytes(fn, b, bytes, VECTOR_SIZE));
}

IrNode *ir_shuffle(IrFunction *fn, IrNode *a, IrNode *b, const uint8_t given[16])
{
    uint8_t bytes[VECTOR_SIZE], exchange = given[0] & VECTOR_SIZE;
    unsigned from_b = 0;
    for (unsigned i = 0; i < VECTOR_SIZE; i++) {
        bytes[i] = a == b ? given[i] % VECTOR_SIZE : given[i] ^ exchange;
        from_b |= (unsigned)(bytes[i] / VECTOR_SIZE) << i;
    }
    IrNode *first = exchange ? b : a;
    if (from_b)
        return shuffle_two(fn, first, exchange ? a : b, bytes, from_b);
    return moves_whole_lanes(bytes, 4) ? unary_with(fn, IR_V128, PSHUFD, first, lane_choices(bytes))
                                       : pick_bytes(fn, first, bytes, 0);
}
