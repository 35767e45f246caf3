// compiled_code.h: a function's machine code, with what it takes to leave that code for the interpreter.
//
// Invariants:
// - Compiled code is a watchpoint that depends on all that it assumes. It tests its alarm on entry and after
//   every call that can run a script.
// - It keeps alive the objects and environments that it embeds only while it runs, and is invalid once one of
//   them has died. It keeps all its other constants alive.
// - Discarded code is kept until no closure and no frame can still point into it.
#pragma once

#include "codegen/code.h"
#include "interpreter/tier.h"

// How a value is held. FORM_INT64 is a whole number that a double holds exactly.
typedef enum { FORM_TAGGED, FORM_INT32, FORM_BOOLEAN, FORM_INT64, FORM_DOUBLE } Form;

typedef enum { ENTRY_CALL, ENTRY_LOOP, ENTRY_RESUME } EntryKind;

typedef enum {
    // These resume at their instruction.
    EXIT_GUARD,      // a speculation on feedback failed
    EXIT_UNREACHED,  // the instruction had never run
    EXIT_LOOP_TYPES, // a variable entered a loop with an unexpected type
    EXIT_POLL,
    // These lie in the middle of their instruction.
    EXIT_AFTER_CALL, // the last value is its result, or a failure
    EXIT_INLINING,   // only ever a parent
    // Nothing has run yet. The values are the entry's own parameters.
    EXIT_ENTRY,
} ExitKind;

// The function that was compiled, which comes first, or one that was inlined.
typedef struct {
    Code *code;
    Value callee; // undefined unless it is a constant
    uint16_t argument_count;
    bool is_construct;
    bool has_receiver; // which its calls then leave in the outgoing area
} SourceFrame;

// Numbers from the frame's register count up stand for its arguments.
typedef struct {
    uint16_t reg;
    uint8_t form;
} SnapshotSlot;

// The live registers of one frame. Its index is the id of its IrExit, and that plus one the tag of its call.
typedef struct {
    uint32_t parent; // plus one
    uint32_t first_slot;
    uint32_t offset;
    uint16_t slot_count, frame;
    union {
        uint16_t feedback_digest; // of a guard's instruction, when it was compiled
        uint16_t receivers; // of a call: where in the outgoing area those of inlined frames lie, or zero
    };
    uint8_t kind : 4;
    uint8_t walk : 4; // a WalkKind, if it holds the state of the array method that its parent calls
    bool was_taken;
    bool lacks_handler; // an exception here goes to a handler that had never run
} Snapshot;

// The start of every compiled frame's stack area.
typedef struct {
    Value *arguments; // with their header
    uint32_t argument_count;
    Frame *interpreted; // of an ENTRY_LOOP
    Value outgoing[];   // the header and arguments of the call being made
} FrameArea;

typedef struct CompiledCode {
    Watchpoint validity;
    struct CompiledCode *next; // of the same function, or among the discarded
    ValueArray *constants;
    Bytes *tables; // holds the three arrays below
    Isolate *iso;
    MachineCode *machine;
    SourceFrame *frames;
    Snapshot *snapshots;
    SnapshotSlot *slots;
    uint32_t entry_offset;
    uint32_t failures;
    uint8_t entry_kind;
    bool is_discarded;
    bool outlived_collection; // a full one has ended since it was discarded
    uint32_t object_count;
    Value objects[]; // weak
} CompiledCode;

typedef struct JitState {
    CompiledCode *discarded;
    struct CompileJob *first_job, *last_job;
    uint32_t idle_checks; // how often no job was finished
} JitState;

// In Code.jit_flags.
enum { JIT_GAVE_UP = 1 << 0, JIT_DISTRUSTS_LOOP_TYPES = 1 << 1, JIT_COMPILING = 1 << 7 };

// Past these counts of discarded code, a function compiles what has never run, and then stops speculating.
enum { MAX_DISCARDS_FOR_UNREACHED = 8, MAX_DISCARDS_FOR_GUARDS = 24 };

// compiled_code.c
// Null if there is none. Discards code that is no longer valid.
CompiledCode *find_compiled_code(Isolate *iso, Code *code, EntryKind kind, uint32_t offset);
void install_compiled_code(Isolate *iso, CompiledCode *compiled);
void discard_compiled_code(Isolate *iso, CompiledCode *compiled);
// Makes the function warm up again, and for longer.
void note_discarded_code(Code *code);
void release_discarded_code(Isolate *iso);
void trace_running_code(Isolate *iso, Tracer *tracer);

// exits.c
ExitHandler take_exit;
// Changes when the feedback that the compiler reads for the instruction does.
uint16_t feedback_digest(CodeUnit *pc);

// stack_walk.c
bool walk_compiled_frames(Isolate *iso, NativeCursor *cursor, uintptr_t until, FrameVisitor visit,
                          void *context);

// compile.c. `frame` is for an ENTRY_LOOP, which starts at its `pc`. The code is installed now or later.
// False if the function cannot be compiled.
bool compile_function(Isolate *iso, Function *function, EntryKind kind, const Frame *frame);
