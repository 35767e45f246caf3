// simd.c: the vector instructions.
#include "codegen/vector.h"
#include "wasm/body.h"
#include "wasm/opcodes.h"

// By opcode: those that have no immediates.
#define V(op, lanes)               \
    {                              \
        VECTOR_##op, LANES_##lanes \
    }
// clang-format off
static const struct { uint8_t op, lanes; } operations[] = {
    [14] = V(SWIZZLE, I8), V(SPLAT, I8), V(SPLAT, I16), V(SPLAT, I32), V(SPLAT, I64), V(SPLAT, F32),
    V(SPLAT, F64),
    [35] = V(EQ, I8), V(NE, I8), V(LT_S, I8), V(LT_U, I8), V(GT_S, I8), V(GT_U, I8), V(LE_S, I8),
    V(LE_U, I8), V(GE_S, I8), V(GE_U, I8), V(EQ, I16), V(NE, I16), V(LT_S, I16), V(LT_U, I16), V(GT_S, I16),
    V(GT_U, I16), V(LE_S, I16), V(LE_U, I16), V(GE_S, I16), V(GE_U, I16), V(EQ, I32), V(NE, I32),
    V(LT_S, I32), V(LT_U, I32), V(GT_S, I32), V(GT_U, I32), V(LE_S, I32), V(LE_U, I32), V(GE_S, I32),
    V(GE_U, I32), V(EQ, F32), V(NE, F32), V(LT_S, F32), V(GT_S, F32), V(LE_S, F32), V(GE_S, F32),
    V(EQ, F64), V(NE, F64), V(LT_S, F64), V(GT_S, F64), V(LE_S, F64), V(GE_S, F64), V(NOT, I8), V(AND, I8),
    V(AND_NOT, I8), V(OR, I8), V(XOR, I8), V(SELECT, I8), V(ANY_TRUE, I8),
    [94] = V(CONVERT_FLOAT, F32), V(CONVERT_FLOAT, F64), V(ABS, I8), V(NEG, I8), V(POPCOUNT, I8),
    V(ALL_TRUE, I8), V(BITMASK, I8), V(NARROW_S, I8), V(NARROW_U, I8), V(CEIL, F32), V(FLOOR, F32),
    V(TRUNC, F32), V(NEAREST, F32), V(SHL, I8), V(SHR_S, I8), V(SHR_U, I8), V(ADD, I8), V(ADD_SAT_S, I8),
    V(ADD_SAT_U, I8), V(SUB, I8), V(SUB_SAT_S, I8), V(SUB_SAT_U, I8), V(CEIL, F64), V(FLOOR, F64),
    V(MIN_S, I8), V(MIN_U, I8), V(MAX_S, I8), V(MAX_U, I8), V(TRUNC, F64), V(AVERAGE, I8),
    V(PAIRWISE_S, I16), V(PAIRWISE_U, I16), V(PAIRWISE_S, I32), V(PAIRWISE_U, I32), V(ABS, I16),
    V(NEG, I16), V(Q15_MUL, I16), V(ALL_TRUE, I16), V(BITMASK, I16), V(NARROW_S, I16), V(NARROW_U, I16),
    V(EXTEND_LOW_S, I16), V(EXTEND_HIGH_S, I16), V(EXTEND_LOW_U, I16), V(EXTEND_HIGH_U, I16), V(SHL, I16),
    V(SHR_S, I16), V(SHR_U, I16), V(ADD, I16), V(ADD_SAT_S, I16), V(ADD_SAT_U, I16), V(SUB, I16),
    V(SUB_SAT_S, I16), V(SUB_SAT_U, I16), V(NEAREST, F64), V(MUL, I16), V(MIN_S, I16), V(MIN_U, I16),
    V(MAX_S, I16), V(MAX_U, I16),
    [155] = V(AVERAGE, I16), V(EXTMUL_LOW_S, I16), V(EXTMUL_HIGH_S, I16), V(EXTMUL_LOW_U, I16),
    V(EXTMUL_HIGH_U, I16), V(ABS, I32), V(NEG, I32),
    [163] = V(ALL_TRUE, I32), V(BITMASK, I32),
    [167] = V(EXTEND_LOW_S, I32), V(EXTEND_HIGH_S, I32), V(EXTEND_LOW_U, I32), V(EXTEND_HIGH_U, I32),
    V(SHL, I32), V(SHR_S, I32), V(SHR_U, I32), V(ADD, I32),
    [177] = V(SUB, I32),
    [181] = V(MUL, I32), V(MIN_S, I32), V(MIN_U, I32), V(MAX_S, I32), V(MAX_U, I32), V(DOT, I32),
    [188] = V(EXTMUL_LOW_S, I32), V(EXTMUL_HIGH_S, I32), V(EXTMUL_LOW_U, I32), V(EXTMUL_HIGH_U, I32),
    V(ABS, I64), V(NEG, I64),
    [195] = V(ALL_TRUE, I64), V(BITMASK, I64),
    [199] = V(EXTEND_LOW_S, I64), V(EXTEND_HIGH_S, I64), V(EXTEND_LOW_U, I64), V(EXTEND_HIGH_U, I64),
    V(SHL, I64), V(SHR_S, I64), V(SHR_U, I64), V(ADD, I64),
    [209] = V(SUB, I64),
    [213] = V(MUL, I64), V(EQ, I64), V(NE, I64), V(LT_S, I64), V(GT_S, I64), V(LE_S, I64), V(GE_S, I64),
    V(EXTMUL_LOW_S, I64), V(EXTMUL_HIGH_S, I64), V(EXTMUL_LOW_U, I64), V(EXTMUL_HIGH_U, I64), V(ABS, F32),
    V(NEG, F32),
    [227] = V(SQRT, F32), V(ADD, F32), V(SUB, F32), V(MUL, F32), V(DIV, F32), V(MIN_S, F32), V(MAX_S, F32),
    V(PSEUDO_MIN, F32), V(PSEUDO_MAX, F32), V(ABS, F64), V(NEG, F64),
    [239] = V(SQRT, F64), V(ADD, F64), V(SUB, F64), V(MUL, F64), V(DIV, F64), V(MIN_S, F64), V(MAX_S, F64),
    V(PSEUDO_MIN, F64), V(PSEUDO_MAX, F64), V(TRUNCATE_S, F32), V(TRUNCATE_U, F32), V(CONVERT_S, F32),
    V(CONVERT_U, F32), V(TRUNCATE_S, F64), V(TRUNCATE_U, F64), V(CONVERT_S, F64), V(CONVERT_U, F64),
    // The relaxed instructions take their deterministic meaning.
    [256] = V(SWIZZLE, I8), V(TRUNCATE_S, F32), V(TRUNCATE_U, F32), V(TRUNCATE_S, F64), V(TRUNCATE_U, F64),
    V(MUL_ADD, F32), V(NEGATED_MUL_ADD, F32), V(MUL_ADD, F64), V(NEGATED_MUL_ADD, F64), V(SELECT, I8),
    V(SELECT, I8), V(SELECT, I8), V(SELECT, I8), V(MIN_S, F32), V(MAX_S, F32), V(MIN_S, F64), V(MAX_S, F64),
    V(Q15_MUL, I16), V(DOT, I16), V(DOT_ADD, I32),
};
// clang-format on

static const uint8_t lane_types[] = {WASM_I32, WASM_I32, WASM_I32, WASM_I64, WASM_F32, WASM_F64};
static const uint8_t lane_accesses[] = {MEM_U8, MEM_U16, MEM_I32, MEM_I64};

static void translate_operation(Body *b, VectorOp op, Lanes lanes)
{
    IrNode *z = op >= VECTOR_SELECT ? pop(b, WASM_V128) : NULL;
    IrNode *y = op >= VECTOR_SHL ? pop(b, op <= VECTOR_SHR_U ? WASM_I32 : WASM_V128) : NULL;
    IrNode *x = pop(b, op == VECTOR_SPLAT ? lane_types[lanes] : WASM_V128);
    push(b, op >= VECTOR_ANY_TRUE && op <= VECTOR_BITMASK ? WASM_I32 : WASM_V128,
         BUILD(b, ir_vector(b->fn, op, lanes, x, y, z)));
}

static uint32_t read_lane(Body *b, Lanes lanes)
{
    static const uint8_t counts[] = {16, 8, 4, 2, 4, 2};
    uint8_t lane = read_byte(&b->r);
    require(&b->r, lane < counts[lanes], "invalid lane index");
    return lane;
}

// The narrow lanes have a signed and an unsigned extraction, the others one. Then each has a replacement.
static void translate_lane_access(Body *b, uint32_t position)
{
    bool is_narrow = position < 6, replaces = is_narrow ? position % 3 == 2 : position % 2;
    Lanes lanes = is_narrow ? position / 3 : position / 2 - 1;
    uint32_t lane = read_lane(b, lanes);
    IrNode *scalar = replaces ? pop(b, lane_types[lanes]) : NULL, *vector = pop(b, WASM_V128);
    IrNode *result = BUILD(b, replaces ? ir_replace_lane(b->fn, lanes, vector, lane, scalar)
                                       : ir_extract_lane(b->fn, lanes, vector, lane));
    if (result && is_narrow && position % 3 == 0)
        result = ir_extend_sign(b->fn, result, lanes == LANES_I8 ? 8 : 16);
    push(b, replaces ? WASM_V128 : lane_types[lanes], result);
}

static void translate_lane_memory(Body *b, Lanes lanes, bool stores)
{
    MemoryArgument argument = read_memory_argument(b, lanes);
    uint32_t lane = read_lane(b, lanes);
    IrNode *vector = pop(b, WASM_V128);
    MemoryAddress address = pop_address(b, argument, lanes);
    if (!stores)
        push(b, WASM_V128,
             BUILD(b, ir_replace_lane(b->fn, lanes, vector, lane,
                                      load_from_memory(b, lane_accesses[lanes], address))));
    else if (is_live(b))
        store_to_memory(b, lane_accesses[lanes], address, ir_extract_lane(b->fn, lanes, vector, lane));
}

// Loads one number, and makes a vector of it by `op`, or with zeros above it.
static void translate_partial_load(Body *b, uint32_t size_shift, VectorOp op, Lanes lanes)
{
    MemoryAddress address = pop_address(b, read_memory_argument(b, size_shift), size_shift);
    // As a float it goes straight to a vector register.
    bool is_float = size_shift >= 2 && op != VECTOR_NONE;
    IrAccess access = is_float ? MEM_F32 + (size_shift - 2) : lane_accesses[size_shift];
    IrNode *value = BUILD(b, load_from_memory(b, access, address));
    if (is_float && op == VECTOR_SPLAT)
        lanes += LANES_F32 - LANES_I32;
    push(b, WASM_V128,
         BUILD(b, op == VECTOR_NONE ? ir_vector_from_integer(b->fn, value)
                                    : ir_vector(b->fn, op, lanes, value, NULL, NULL)));
}

static void translate_whole_access(Body *b, bool stores)
{
    MemoryArgument argument = read_memory_argument(b, 4);
    IrNode *vector = stores ? pop(b, WASM_V128) : NULL;
    MemoryAddress address = pop_address(b, argument, 4);
    if (!stores)
        push(b, WASM_V128, BUILD(b, load_from_memory(b, MEM_V128, address)));
    else if (is_live(b))
        store_to_memory(b, MEM_V128, address, vector);
}

static void translate_with_bytes(Body *b, bool is_shuffle)
{
    const uint64_t bits_past_31 = 0xE0E0E0E0E0E0E0E0;
    uint64_t low = read_fixed(&b->r, 8), high = read_fixed(&b->r, 8);
    if (!is_shuffle) {
        push(b, WASM_V128, BUILD(b, ir_vector_constant(b->fn, low, high)));
        return;
    }
    require(&b->r, !((low | high) & bits_past_31), "invalid lane index");
    IrNode *y = pop(b, WASM_V128), *x = pop(b, WASM_V128);
    push(b, WASM_V128, BUILD(b, ir_shuffle(b->fn, x, y, (const uint8_t *)(uint64_t[]){low, high})));
}

void translate_simd(Body *b, uint32_t opcode)
{
    switch (opcode) {
    case W_V128_LOAD:
    case W_V128_STORE: translate_whole_access(b, opcode == W_V128_STORE); break;
    case W_V128_LOAD_EXTEND ... W_V128_LOAD_SPLAT - 1:
        translate_partial_load(b, 3, opcode % 2 ? VECTOR_EXTEND_LOW_S : VECTOR_EXTEND_LOW_U,
                               (opcode + 1) / 2);
        break;
    case W_V128_LOAD_SPLAT ... W_V128_STORE - 1:
        translate_partial_load(b, opcode - W_V128_LOAD_SPLAT, VECTOR_SPLAT, opcode - W_V128_LOAD_SPLAT);
        break;
    case W_V128_LOAD32_ZERO:
    case W_V128_LOAD64_ZERO:
        translate_partial_load(b, 2 + opcode - W_V128_LOAD32_ZERO, VECTOR_NONE, LANES_I8);
        break;
    case W_V128_CONST:
    case W_SHUFFLE: translate_with_bytes(b, opcode == W_SHUFFLE); break;
    case W_FIRST_LANE_ACCESS ... W_LAST_LANE_ACCESS:
        translate_lane_access(b, opcode - W_FIRST_LANE_ACCESS);
        break;
    case W_V128_LOAD_LANE ... W_V128_LOAD32_ZERO - 1:
        translate_lane_memory(b, opcode % 4, opcode >= W_V128_STORE_LANE);
        break;
    default:
        if (require(&b->r, opcode < ARRAY_LENGTH(operations) && operations[opcode].op, "invalid opcode"))
            translate_operation(b, operations[opcode].op, operations[opcode].lanes);
    }
}
