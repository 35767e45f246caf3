// liveness.h: which registers are live at each instruction, and the shape of a function's control flow.
#pragma once

#include "base/bitset.h"
#include "bytecode/unit.h"

#define NO_HANDLER UINT32_MAX

// Loops nest, and each is entered only through its header.
typedef struct {
    uint32_t header;
    uint32_t end;    // just past the last jump back
    Bitset assigned; // registers written from `header` to `end`
} BytecodeLoop;

typedef struct {
    const Bytecode *bytecode;
    uint32_t word_count;
    uint64_t *live;      // a set for each offset
    uint32_t *handlers;  // by offset: where an exception there goes, or NO_HANDLER
    Bitset jump_targets; // offsets; handlers included
    BytecodeLoop *loops; // by header
    uint32_t loop_count;
} Liveness;

// Memory is in proportion to the function's length times its registers. A register that a handler reads is
// live at every instruction that can throw to it.
Liveness liveness_analyze(Arena *arena, const Bytecode *bytecode);

// Before the instruction at `offset` runs.
static inline Bitset live_at(const Liveness *liveness, uint32_t offset)
{
    return (Bitset){liveness->live + (size_t)offset * liveness->word_count, liveness->word_count};
}

// Null unless `offset` is a loop header.
const BytecodeLoop *loop_at(const Liveness *liveness, uint32_t offset);

// The number of labels in the instruction, and where each leads.
uint32_t instruction_label_count(const CodeUnit *pc);
int32_t instruction_label(const CodeUnit *pc, uint32_t index);
