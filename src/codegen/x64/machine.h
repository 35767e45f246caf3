// machine.h: IR_MACHINE nodes, each of which is one instruction.
#pragma once

#include "codegen/passes.h"
#include "codegen/vector.h"
#include "codegen/x64/emit.h"

typedef enum {
    FORM_IN_PLACE, // the first input is also the destination
    FORM_UNARY,
    FORM_EXTRACT,   // the destination is the r/m operand
    FORM_SHIFT,     // the same, in place, and the register field holds `extension`
    FORM_HIGH_HALF, // of a product with RAX, in RDX
} MachineForm;

// An IR_MACHINE's immediate.
typedef union {
    struct {
        uint32_t encoding;
        uint8_t form : 4, extension : 4;
        uint8_t flags, has_byte, byte;
    };
    int64_t bits;
} Instruction;

#define P(opcode) (PREFIX_66 | 0x0F00 | (opcode))
#define P38(opcode) (PREFIX_66 | 0x0F3800 | (opcode))
#define P3A(opcode) (PREFIX_66 | 0x0F3A00 | (opcode))

// clang-format off
enum {
    PAND = P(0xDB), PANDN = P(0xDF), POR = P(0xEB), PXOR = P(0xEF), PSHUFB = P38(0x00), PSHUFD = P(0x70),
    PMULUDQ = P(0xF4), PMULDQ = P38(0x28), PMADDWD = P(0xF5), PMADDUBSW = P38(0x04), PMULHRSW = P38(0x0B),
    PMOVMSKB = P(0xD7), PALIGNR = P3A(0x0F), PBLENDW = P3A(0x0E), INSERTPS = P3A(0x21), SHUFPS = 0x0FC6,
    SHUFPD = P(0xC6), CVTTPS2DQ = PREFIX_F3 | 0x0F5B, CVTTPD2DQ = P(0xE6), POPCNT = PREFIX_F3 | 0x0FB8,
};
// clang-format on

// `b` may be null.
IrNode *ir_machine(IrFunction *fn, IrType type, Instruction instruction, IrNode *a, IrNode *b);

static inline IrNode *binary(IrFunction *fn, uint32_t encoding, IrNode *a, IrNode *b)
{
    return ir_machine(fn, a->type, (Instruction){.encoding = encoding}, a, b);
}

static inline IrNode *binary_with(IrFunction *fn, uint32_t encoding, IrNode *a, IrNode *b, uint8_t byte)
{
    return ir_machine(fn, a->type, (Instruction){.encoding = encoding, .has_byte = true, .byte = byte}, a, b);
}

static inline IrNode *unary(IrFunction *fn, IrType type, uint32_t encoding, IrNode *a)
{
    return ir_machine(fn, type, (Instruction){.encoding = encoding, .form = FORM_UNARY}, a, NULL);
}

static inline IrNode *unary_with(IrFunction *fn, IrType type, uint32_t encoding, IrNode *a, uint8_t byte)
{
    return ir_machine(fn, type,
                      (Instruction){.encoding = encoding, .form = FORM_UNARY, .has_byte = true, .byte = byte},
                      a, NULL);
}
