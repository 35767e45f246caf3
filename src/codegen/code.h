// code.h: compiling an IrFunction, and the executable memory and tables that result.
//
// Invariants:
// - A page of code is never writable and executable at once, and code is never patched.
// - Compiled frames keep a frame pointer, and follow the C convention both ways.
#pragma once

#include <stdio.h>

#include "base/os_fault.h"
#include "base/text.h"
#include "codegen/ir.h"
#include "codegen/x64/target.h"

typedef struct CodeSpace CodeSpace;
typedef struct MachineCode MachineCode;

// Where a value lies at an exit: the kind is in the low bits, under a register, slot or constant number.
typedef uint16_t ValueLocation;
enum { LOCATION_REGISTER, LOCATION_SLOT, LOCATION_CONSTANT, LOCATION_ELIDED, LOCATION_KIND_BITS = 2 };

enum { MAX_ELIDED_CELLS = 96 };

// One store to an elided cell. In a recipe each is followed by the value, and one with no size is the end.
typedef struct {
    uint8_t cell, cell_size, offset, size;
} RecipeStep;

typedef struct {
    uint32_t first_location;
    uint32_t id;     // of the IrExit
    uint16_t tag;    // of the check
    uint16_t recipe; // where among the locations it starts, or zero
} CodeExit;

typedef struct {
    uint32_t return_offset, tag;
} TaggedCall;

// The tag of the exit that a fault takes, which has no values.
enum { EXIT_TAG_FAULT = UINT16_MAX };

// A failed check. The compiled frame stays intact until the handler returns.
typedef struct {
    MachineCode *code;
    uint32_t id, tag;
    const ValueLocation *locations;
    const SavedRegisters *registers;
    void **elided_cells;
} TakenExit;

// Its result is what the compiled function returns. It may free the code once it has read the values.
typedef uint64_t ExitHandler(const TakenExit *exit);

struct MachineCode {
    uint8_t *entry;
    uint32_t size, instruction_size;
    uint32_t frame_size;      // from the frame pointer down to the stack area
    RegisterSet saved;        // the callee-saved registers that it pushes
    uint32_t exit_offset;     // where the row of exit stubs starts
    uint32_t call_site_count; // accesses that may fault are among them
    size_t table_size;
    uint64_t *constants;
    CodeExit *exits;
    TaggedCall *call_sites;
    ValueLocation *locations;
    ExitHandler *on_exit;
    void *owner;
    struct Heap *heap; // of its elided cells
};

typedef struct {
    uint32_t start, size;
} CodeRange;

// The code of one isolate: one reservation, so that all of it is within reach of relative jumps.
// `(CodeSpace){.guard = guard}` is an empty space, which reserves nothing until it is opened.
struct CodeSpace {
    Guard *guard;
    uint8_t *start;
    bool refused;    // the system gives no executable memory, or there is no back end for this processor
    bool names_code; // for a profiler: see machine_code_announce()
    uint8_t *exit_stub, *preserving_stub;
    FaultRegion *fault_region;
    VECTOR(MachineCode *) code;    // by address
    VECTOR(CodeRange) free_ranges; // by address
    uint64_t *next_word, *free_word;
};

// False if the space cannot hold code.
MUST_USE bool code_space_open(CodeSpace *space);
// Makes ir_allow_fault() work. For an open space; false if the system has no way.
MUST_USE bool code_space_catch_faults(CodeSpace *space);
// Frees all the code too.
void code_space_destroy(CodeSpace *space);
// The code that contains `address`, which may be any word, or null.
MachineCode *code_space_find(const CodeSpace *space, uintptr_t address);
// A writable, zeroed word that code in this open space addresses cheaply, or null if none is left.
uint64_t *code_space_new_word(CodeSpace *space);
void code_space_free_word(CodeSpace *space, uint64_t *word);

typedef struct {
    ExitHandler *on_exit;
    void *owner;
    FILE *listing; // if not null, gets the SSA form and the instructions
} CodegenOptions;

// Null if the code does not fit or cannot run here. Allocates in the function's arena, and consumes the
// function.
MachineCode *codegen_compile(CodeSpace *space, IrFunction *fn, CodegenOptions options);

// The same in two steps, for an open space. The first changes only the function and its arena, where its
// result lives, so it can run on another thread.
typedef struct Emitter PreparedCode;
PreparedCode *codegen_prepare(const CodeSpace *space, IrFunction *fn, FILE *listing);
MachineCode *codegen_install(CodeSpace *space, PreparedCode *prepared, CodegenOptions options);

// Tells profilers what the code is, if the space is to: `kind`, the start of `name`, and `line` unless zero.
void machine_code_announce(const CodeSpace *space, const MachineCode *code, const char *kind, Text name,
                           uint32_t line);
void machine_code_free(CodeSpace *space, MachineCode *code);
// The tag of the call that returns to `return_address`, or zero.
uint32_t machine_code_call_tag(const MachineCode *code, uintptr_t return_address);

// The id of the exit that is being taken with this return address, or else the client's part of the call's
// tag.
uint32_t machine_code_site(const MachineCode *code, uintptr_t return_address);

static inline void *machine_code_stack_area(const MachineCode *code, void *frame_pointer)
{
    return (char *)frame_pointer - code->frame_size;
}

// The bits of the exit's value number `index`. Of a 32-bit value, only the low half has meaning.
uint64_t exit_value(const TakenExit *exit, uint32_t index);

// For the back end.

// Whether code anywhere in the space reaches `address` with a 32-bit displacement.
bool code_space_reaches(const CodeSpace *space, uintptr_t address);
// Null if the space is full. The memory is writable until code_space_seal().
uint8_t *code_space_claim(CodeSpace *space, uint32_t size);
MUST_USE bool code_space_seal(CodeSpace *space, uint8_t *start, uint32_t size);
void code_space_register(CodeSpace *space, MachineCode *code);
// Called by the exit stub.
uint64_t code_space_take_exit(CodeSpace *space, SavedRegisters *registers);
void machine_code_disassemble(const MachineCode *code, FILE *out);
