// liveness.h: what can be learned from bytecode alone: live registers and loops.
#pragma once

#include "base/bitset.h"
#include "bytecode/unit.h"

typedef struct {
    uint32_t end;    // past its last instruction; loops nest
    Bitset assigned; // the registers that it writes
    bool has_inner_loop;
} Loop;

typedef struct {
    const Bytecode *bytecode;
    uint32_t *indices; // by offset: the instruction's number
    uint64_t *live_words;
    uint32_t word_count;
    Loop **loops; // by instruction; null unless it is a loop header
    bool reads_arguments, has_loops;
} Analysis;

// Takes memory in proportion to the instructions times the registers.
Analysis *analyze_bytecode(Arena *arena, const Bytecode *bytecode);

// The registers that may be read from this instruction on, by its handler too.
static inline Bitset live_before(const Analysis *analysis, uint32_t offset)
{
    return (Bitset){analysis->live_words + (size_t)analysis->indices[offset] * analysis->word_count,
                    analysis->word_count};
}

// Sets `live` to the registers whose values still matter once the instruction has read its operands.
void find_live_across(const Analysis *analysis, uint32_t offset, Bitset live);
// Null if the instruction is in no `try`.
const ExceptionHandler *find_handler(const Bytecode *bytecode, uint32_t offset);

static inline bool defines_register(const CodeUnit *pc)
{
    return op_info[instruction_opcode(pc)].role[0] == ROLE_DEF;
}

static inline bool has_label(const CodeUnit *pc)
{
    const uint8_t *roles = op_info[instruction_opcode(pc)].role;
    return roles[0] == ROLE_LABEL || roles[1] == ROLE_LABEL || roles[2] == ROLE_LABEL;
}

// A label is its instruction's last operand.
static inline int32_t label_distance(const CodeUnit *pc) { return read_int32(instruction_items(pc) - 2); }
