// link.h: a function's own copy of its bytecode, with its constants and caches.
//
// A CodeBody is laid out as | header | property caches | call feedback | strong words | bytecode |.
// Offsets are the same as in the unit's bytecode. After a store to its data, call code_body_barrier().
#pragma once

#include "vm/binding.h"
#include "vm/function.h"

typedef struct {
    Cell cell;
    uint32_t cache_count, call_count, strong_count, unused;
} CodeBody;

// Compiles and links, if that is not done yet. Can fail.
Value code_link(Isolate *iso, Code *code);

// The data of a CONST, PROP, KEYED, GLOBAL, SITE or SLOT operand.
static ALWAYS_INLINE void *operand_data(Opcode op, CodeUnit *pc, int index)
{
    return (char *)pc + operand_of(op, pc, index);
}
static inline void *instruction_data(CodeUnit *pc, int index)
{
    return operand_data(instruction_opcode(pc), pc, index);
}
static inline Value instruction_constant(CodeUnit *pc, int index)
{
    return *(Value *)instruction_data(pc, index);
}

static inline void code_body_barrier(Isolate *iso, CodeBody *body) { heap_barrier_cell(&iso->heap, body); }

// A GLOBAL operand, shared by all in the function with that name. A hole in the binding means: look again.
typedef struct {
    Binding *binding; // never null
    Key name;
    Code *code;
} GlobalCache;

// A SLOT operand. NewObject keeps its shape here, with all properties inline.
typedef struct {
    Value value;
    CodeBody *body;
} SlotCache;

// A SITE operand. `target` is a hole if the call never ran; the callee if there was only one; a Code if all
// callees were its closures; and undefined otherwise. For ApplyArguments it is the function applied.
typedef struct {
    Value target;
    CodeBody *body;
} CallFeedback;
