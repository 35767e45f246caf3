// allocator.h: linear-scan register allocation by second-chance binpacking (Traub, Holloway and Smith).
//
// It runs in step with the emitter, which asks for registers instruction by instruction. A value's interval
// is split wherever its register is needed, and the value that is used last is the one to go.
//
// Invariants:
// - A live value that is in no register is in its slot. One that is in a register is in its slot too unless
//   the register is dirty. Floating values have no slot.
// - The first edge into a block decides where values lie on entry, and later edges move them there. Cold
// blocks
//   come last, so what they spill or call never disturbs hot code.
// - No move changes the processor's flags once the emitter has asked for all of an instruction's registers.
#pragma once

#include "codegen/liveness.h"
#include "codegen/x64/target.h"

// A register, or REGISTER_COUNT plus a slot number.
typedef uint32_t Location;

static inline bool is_register(Location location) { return location < REGISTER_COUNT; }

typedef struct {
    LiveValue *holder[REGISTER_COUNT]; // meaningful for the registers in `occupied`
    RegisterSet occupied, dirty;
} RegisterState;

typedef struct {
    Location to, from;
    const IrNode *floating; // if not null, it stands for `from`
} Move;

typedef struct {
    uint32_t start, end;
} SlotUse;

typedef struct Allocator {
    IrFunction *fn;
    Liveness live;
    RegisterState state;
    RegisterState **entry_states; // by block
    VECTOR(RegisterState *) spare_states;
    const IrBlock *block;
    uint32_t position;
    RegisterSet locked; // in use by the current instruction
    RegisterSet used;   // by the function so far
    VECTOR(SlotUse) slots;
    VECTOR(Move) moves;
} Allocator;

// The target provides these two.
void target_move(Allocator *allocator, Location to, Location from);
void target_materialize(Allocator *allocator, Location to, const IrNode *floating);

MUST_USE bool allocator_init(Allocator *a, IrFunction *fn);
void allocator_begin_block(Allocator *a, const IrBlock *block);

static inline void allocator_next_node(Allocator *a)
{
    a->position++;
    a->locked = 0;
}

static inline LiveValue *live_value(const Allocator *a, const IrNode *node)
{
    return a->live.values[node->id];
}
static inline bool is_in_register(const Allocator *a, const IrNode *node)
{
    return live_value(a, node)->reg != NO_REGISTER;
}
// Whether the current instruction is the last to need `node`.
static inline bool dies_here(const Allocator *a, const IrNode *node)
{
    return live_value(a, node)->last_use <= a->position;
}

// Where a value that is not floating lies now.
Location location_of(Allocator *a, const IrNode *node);
// These lock the register that they return until the next node.
Register use_register(Allocator *a, const IrNode *node);
Location use_anywhere(Allocator *a, const IrNode *node);
// A register for the result that no input has.
Register define_register(Allocator *a, const IrNode *node);
// The same, but it may be that of an input which dies here.
Register define_over_inputs(Allocator *a, const IrNode *node);
// A register for the result that starts out with the value of `input`.
Register define_from(Allocator *a, const IrNode *node, const IrNode *input);
// Empties and locks registers, for an instruction that needs these very ones.
void reserve_registers(Allocator *a, RegisterSet set);
void define_fixed(Allocator *a, const IrNode *node, Register reg);

// Moves are gathered, and then made as if all at once.
void add_move(Allocator *a, Location to, const IrNode *from);
void perform_moves(Allocator *a);
// Saves what must outlive a call, performs the gathered moves, and forgets the caller-saved registers.
void prepare_call(Allocator *a);

// edges.c. Ends the current block with an edge to `target`. Only a block's sole edge needs any code.
void allocator_take_edge(Allocator *a, const IrBlock *target);

// For edges.c.
Location slot_of(Allocator *a, LiveValue *value);
Register preferred_register(const LiveValue *value);
Register pick_register(const Allocator *a, const LiveValue *value, RegisterSet candidates);

static inline RegisterSet registers_for(const LiveValue *value)
{
    return ir_is_float(value->node->type) ? FLOAT_REGISTERS : INTEGER_REGISTERS;
}
