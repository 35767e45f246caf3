// assembler.h: encodes x86-64 instructions, and lays them out.
//
// Jumps, padding and epilogues have no size until the end, so they are kept apart from the bytes, as gaps.
// Layout gives each jump its shortest form. Jumps to jumps and jumps over jumps vanish as they are added.
#pragma once

#include "codegen/code.h"

typedef uint32_t Label;

// clang-format off
typedef enum {
    CC_O, CC_NO, CC_B, CC_AE, CC_E, CC_NE, CC_BE, CC_A, CC_S, CC_NS, CC_P, CC_NP, CC_L, CC_GE, CC_LE, CC_G, CC_ALWAYS
} ConditionCode;
// clang-format on

// An opcode's bytes, with its mandatory prefix and these flags above them.
enum {
    PREFIX_66 = 0x66 << 24,
    PREFIX_F2 = 0x72 << 24,
    PREFIX_F3 = 0x73 << 24,
};
enum { WIDE = 1 << 0, BYTE_REGISTERS = 1 << 1 };

// clang-format off
typedef enum {
    X_ADD = 0x03, X_OR = 0x0B, X_AND = 0x23, X_SUB = 0x2B, X_XOR = 0x33, X_CMP = 0x3B, X_CMP_REVERSED = 0x39,
    X_MOVSXD = 0x63, X_IMUL_IMMEDIATE = 0x69, X_ALU_BYTE = 0x80, X_ALU_IMMEDIATE = 0x81, X_ALU_SHORT = 0x83,
    X_TEST_BYTE = 0x84, X_TEST = 0x85, X_STORE_BYTE = 0x88, X_STORE = 0x89, X_LOAD = 0x8B, X_LEA = 0x8D, X_SHIFT_IMMEDIATE = 0xC1,
    X_STORE_BYTE_IMMEDIATE = 0xC6, X_STORE_IMMEDIATE = 0xC7, X_SHIFT = 0xD3, X_UNARY_BYTE = 0xF6, X_UNARY = 0xF7,
    X_INDIRECT = 0xFF, X_CMOV = 0x0F40, X_SET = 0x0F90, X_IMUL = 0x0FAF, X_MOVZX_BYTE = 0x0FB6,
    X_MOVZX_WORD = 0x0FB7, X_BSF = 0x0FBC, X_BSR = 0x0FBD, X_MOVSX_BYTE = 0x0FBE, X_MOVSX_WORD = 0x0FBF,
    X_FLOAT_LOAD = 0x0F10, X_FLOAT_STORE = 0x0F11, X_MOVAPS = 0x0F28, X_INT_TO_FLOAT = 0x0F2A,
    X_FLOAT_TO_INT = 0x0F2C, X_UCOMIS = 0x0F2E, X_SQRT = 0x0F51, X_ANDPS = 0x0F54, X_XORPS = 0x0F57,
    X_FADD = 0x0F58, X_FMUL = 0x0F59, X_CONVERT_FLOAT = 0x0F5A, X_FSUB = 0x0F5C, X_FDIV = 0x0F5E,
    X_MOVQ_TO_FLOAT = PREFIX_66 | 0x0F6E, X_MOVQ_FROM_FLOAT = PREFIX_66 | 0x0F7E,
    X_ROUNDSS = PREFIX_66 | 0x0F3A0A, X_ROUNDSD = PREFIX_66 | 0x0F3A0B,
} Encoding;

// What stands in the register field of X_UNARY, X_SHIFT and X_INDIRECT.
enum { UNARY_TEST = 0, UNARY_NEG = 3, UNARY_MUL = 4, UNARY_DIV = 6, UNARY_IDIV = 7 };
enum { SHIFT_ROR = 1, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 };
enum { INDIRECT_CALL = 2, INDIRECT_JUMP = 4, INDIRECT_PUSH = 6 };
enum { X_PUSH = 0x50, X_POP = 0x58, X_SIGN_EXTEND_RAX = 0x99, X_RET = 0xC3, X_LEAVE = 0xC9, X_TRAP = 0xCC };
// clang-format on

typedef enum { OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_ABSOLUTE, OPERAND_DATA } OperandKind;

typedef struct {
    uint8_t kind, base, index, scale;
    uint32_t tag;   // of an access that may fault
    int64_t offset; // a displacement, an address within reach, or the number of a data word
} Operand;

static inline Operand in_register(Register reg)
{
    return (Operand){OPERAND_REGISTER, reg, .index = NO_REGISTER};
}
static inline Operand in_memory(Register base, int32_t offset)
{
    return (Operand){OPERAND_MEMORY, base, NO_REGISTER, .offset = offset};
}
static inline Operand at_address(intptr_t address)
{
    return (Operand){OPERAND_ABSOLUTE, NO_REGISTER, NO_REGISTER, .offset = address};
}

// A point in the code: so many bytes and so many gaps precede it.
typedef struct {
    uint32_t bytes, gaps;
} CodePoint;

typedef struct {
    CodePoint point;
    Label alias; // itself, unless it only leads to another label
} LabelInfo;

typedef enum { GAP_JUMP, GAP_ALIGN, GAP_EPILOGUE, GAP_EPILOGUE_WITHOUT_RETURN } GapKind;

typedef struct {
    uint32_t bytes; // before it
    uint8_t kind, condition, size;
    Label target;
    uint32_t shift; // the size of all gaps up to and including it
} Gap;

// A 32-bit displacement from the end of its instruction.
typedef struct {
    CodePoint point;
    uint8_t kind, trailing_bytes;
    int64_t target;
} Reference;

// Where a call returns to, or one byte into an access that may fault.
typedef struct {
    CodePoint point;
    uint32_t tag;
} Site;

typedef struct {
    uint64_t bits; // or a label, to be replaced by its address
    bool is_label;
} DataWord;

enum { MAX_CLEARED_FRAME_SIZE = 512 }; // each 16 bytes take an instruction of up to 8

typedef struct {
    Arena *arena;
    const CodeSpace *space;
    VECTOR(uint8_t) bytes;
    VECTOR(Gap) gaps;
    VECTOR(LabelInfo) labels;
    VECTOR(Label) bound; // in the order of binding
    VECTOR(Reference) references;
    VECTOR(Site) sites;
    VECTOR(DataWord) data;
    WordMap data_numbers, vector_numbers;
    uint8_t prologue[40 + MAX_CLEARED_FRAME_SIZE / 2], epilogue[32];
    uint32_t prologue_size, epilogue_size;
    uint32_t instruction_size; // set by asm_lay_out()
} Assembler;

static inline bool fits_int8(int64_t value) { return value == (int8_t)value; }
static inline bool fits_int32(int64_t value) { return value == (int32_t)value; }
static inline CodePoint asm_here(const Assembler *as) { return (CodePoint){as->bytes.count, as->gaps.count}; }

// The low `size` bytes of `value`.
void asm_bytes(Assembler *as, uint64_t value, uint32_t size);
// `reg` is a register or an opcode extension. An immediate of `immediate_size` bytes follows.
void asm_with_immediate(Assembler *as, uint32_t encoding, uint32_t flags, uint32_t reg, Operand operand,
                        int64_t immediate, uint32_t immediate_size);
static inline void asm_op(Assembler *as, uint32_t encoding, uint32_t flags, uint32_t reg, Operand operand)
{
    asm_with_immediate(as, encoding, flags, reg, operand, 0, 0);
}
// X_ADD to X_CMP.
void asm_alu_immediate(Assembler *as, Encoding encoding, uint32_t flags, Operand operand, int32_t immediate);
// X_PUSH or X_POP.
void asm_stack_op(Assembler *as, uint8_t opcode, Register reg);
void asm_swap_bytes(Assembler *as, uint32_t flags, Register reg);
// Leaves the flags alone.
void asm_load_immediate(Assembler *as, Register reg, uint64_t value);
void asm_call(Assembler *as, const void *target);

// Read-only data after the code.
Operand asm_constant(Assembler *as, uint64_t bits);
// Aligned. It is known by the address of its halves.
Operand asm_vector_constant(Assembler *as, const uint64_t halves[2]);
// Successive calls make a table.
Operand asm_label_address(Assembler *as, Label label);

Label asm_new_label(Assembler *as);
void asm_bind(Assembler *as, Label label);
void asm_jump(Assembler *as, ConditionCode condition, Label target);
void asm_gap(Assembler *as, GapKind kind);
// Moves the bytes since `start` out of the code, into `buffer`. Returns their count.
uint32_t asm_cut(Assembler *as, uint32_t start, uint8_t *buffer);

// Returns the size of the code with its data.
uint32_t asm_lay_out(Assembler *as);
uint32_t asm_offset(const Assembler *as, CodePoint point);
// Null if the space cannot take it.
uint8_t *asm_install(const Assembler *as, CodeSpace *space, uint32_t size);
