// emitter.h: appends instructions, and keeps their registers, labels, constants and handlers.
//
// Invariants:
// - Registers are taken and released as a stack.
// - Code that nothing can reach is dropped as it is emitted.
// - A jump backwards goes only to a label that was bound while code was reachable.
#pragma once

#include "bytecode/places.h"
#include "bytecode/runtime_calls.h"
#include "bytecode/unit_internal.h"

typedef int32_t Reg;
typedef int32_t LabelId;
enum { NO_REG = -1 };

// The first registers, one bit each.
typedef __uint128_t RegisterMask __attribute__((aligned(8)));
enum { MASKED_REGISTERS = 128 };

typedef struct {
    uint32_t offset;
    bool is_used, is_bound;
    RegisterMask written; // on every jump to it
} LabelState;

typedef struct {
    LabelId label;
    uint32_t instruction, operand;
} Fixup;

typedef struct {
    Parse *parse;
    Arena *arena;
    VECTOR(CodeUnit) code;
    VECTOR(Constant) constants;
    VECTOR(SourceName *) constant_names; // null where a constant is no name
    VECTOR(LabelState) labels;
    VECTOR(Fixup) fixups;
    VECTOR(ExceptionHandler) handlers;
    VECTOR(EvalSite) eval_sites;
    VECTOR(Variable *) registers; // those in use, each with its variable or null
    PlaceWriter places;
    Place place; // of the next instruction that can throw
    uint32_t register_count, longest_list;
    uint32_t last_instruction, last_boundary;
    uint32_t throw_count; // instructions that can throw out of the innermost open range
    bool is_reachable;
    // `starts_undefined` registers get that value on entry, but only those that some path reads first.
    RegisterMask starts_undefined, written, read_unwritten;
} Emitter;

// A range of code whose exceptions are caught.
typedef struct {
    uint32_t start, outer_throw_count;
    int32_t handler; // -1 if nothing in the range can throw
    RegisterMask written;
} TryRange;

// Makes the emitter ready for a function, keeping the memory of the one before.
void emitter_reset(Emitter *e);
const Bytecode *emitter_finish(Emitter *e, uint32_t parameter_count, uint32_t position);

// `operands` has no entries for the roles that are always zero, nor for a list.
void emitter_add(Emitter *e, Opcode op, const int32_t *operands, const Reg *list, uint32_t count);
void emitter_add_switch(Emitter *e, Reg value, int32_t first, const LabelId *labels, uint32_t count);
void emitter_mark_strict(Emitter *e);

LabelId emitter_new_label(Emitter *e);
void emitter_bind(Emitter *e, LabelId label);

TryRange emitter_begin_try(Emitter *e);
void emitter_end_try(Emitter *e, TryRange *range);
// Starts the handler, at a point that is not reachable otherwise.
void emitter_catch(Emitter *e, const TryRange *range, Reg exception);

// Each gives the constant's index.
int32_t emitter_constant(Emitter *e, Constant constant);
int32_t emitter_name(Emitter *e, SourceName *name);

static inline Constant string_constant(Emitter *e, Text text)
{
    return (Constant){.kind = CONSTANT_STRING,
                      .text = text_preserve(e->parse->lasting, text, e->parse->source)};
}
static inline Constant number_constant(double number)
{
    return (Constant){.kind = CONSTANT_NUMBER, .number = number};
}
static inline Constant *new_constants(Emitter *e, size_t count)
{
    return ARENA_ARRAY(e->parse->lasting, Constant, count);
}
static inline Constant list_of_constants(const Constant *items, uint32_t count)
{
    return (Constant){.kind = CONSTANT_LIST, .count = count, .items = items};
}
