// target.h: the registers and frames of x86-64 under the System V convention.
//
// A frame, from the frame pointer down: room for the callee-saved registers, spill slots, the stack area.
#pragma once

#include "base/compiler.h"

// clang-format off
typedef enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM15 = XMM0 + 15, REGISTER_COUNT, NO_REGISTER = REGISTER_COUNT
} Register;
// clang-format on

typedef uint32_t RegisterSet;

// Never allocated: any instruction's code may use them.
#define SCRATCH R11
#define FLOAT_SCRATCH XMM15

#define CALL_TARGET RAX

#define REGISTER_BIT(reg) ((RegisterSet)1 << (reg))
#define CALLEE_SAVED (REGISTER_BIT(RBX) | 0xF000U)
#define INTEGER_REGISTERS (0xFFFFU & ~(REGISTER_BIT(RSP) | REGISTER_BIT(RBP) | REGISTER_BIT(SCRATCH)))
#define FLOAT_REGISTERS 0x7FFF0000U

#define FOR_EACH_REGISTER(reg, set)                                                                \
    for (RegisterSet rest_ = (set), reg; rest_ && (reg = (RegisterSet)__builtin_ctz(rest_), true); \
         rest_ &= rest_ - 1)

enum { CALLEE_SAVED_COUNT = 5, EXIT_STUB_SIZE = 5 };

static inline Register argument_register(bool is_float, uint32_t index)
{
    static const uint8_t integers[] = {RDI, RSI, RDX, RCX, R8, R9, CALL_TARGET};
    ASSERT(index < (is_float ? 8 : ARRAY_LENGTH(integers)));
    return is_float ? XMM0 + index : integers[index];
}

// From the frame pointer.
static inline int32_t slot_offset(uint32_t slot) { return -8 * (int32_t)(CALLEE_SAVED_COUNT + 1 + slot); }

// What the exit stub pushes.
typedef struct {
    uint64_t of[REGISTER_COUNT];
    uintptr_t frame_pointer, return_address;
} SavedRegisters;

static inline char *saved_frame_pointer(const SavedRegisters *registers)
{
    return (char *)registers->frame_pointer;
}

struct CodeSpace;
bool target_is_supported(void);
// Writes the stubs that all code in the space shares.
MUST_USE bool target_install_stubs(struct CodeSpace *space);
